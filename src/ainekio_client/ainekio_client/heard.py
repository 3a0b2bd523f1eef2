"""Joins each utterance to its own still, or to the reason why it has none. No I/O; it is handed the time.

DDS does not order two topics, so either may arrive first. Utterances are handed over in the order spoken.
"""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from ainekio_common import causes, sound
from ainekio_common.ids import RecentIds
from ainekio_msgs.msg import AudioChunk, MissingStill, Still, Transcript, Utterance

STILL_WAIT_S = 5.0  # Longer than the body's own deadline, so that its reason is the one reported.
MAX_AGE_S = 6.0
MAX_EARLY = 16


@dataclass(frozen=True)
class Heard:
    """An utterance, with the still taken after it or the reason why there is none. `wav()` gives its sound."""

    utterance: Utterance
    still: Still | None
    still_failure: str = ""
    still_message: str = ""
    text: str = ""  # Its words, and whether they are meant for the robot. Only `listen_for_lines` gives these two.
    addressed: bool = False

    @property
    def id(self) -> str:
        return str(self.utterance.id)

    @property
    def whole(self) -> bool:
        """False if a word of it may be missing. Act on nothing in such an utterance but a stop."""
        return bool(self.utterance.ending == Utterance.ENDING_SILENCE)

    @property
    def samples(self) -> sound.Samples:
        return np.asarray(self.utterance.samples, np.int16)

    def wav(self) -> bytes:
        return sound.to_wav(self.samples)


class Joiner:
    def __init__(self) -> None:
        self._ids = RecentIds()
        self._waiting: deque[tuple[Utterance, float]] = deque()
        self._stills: deque[Still] = deque(maxlen=MAX_EARLY)
        self._missing: deque[MissingStill] = deque(maxlen=MAX_EARLY)

    @property
    def waiting(self) -> bool:
        return bool(self._waiting)

    def hear_utterance(self, utterance: Utterance, age_s: float, now_s: float) -> None:
        """`age_s` is that of its stamp. One that ended long ago, as in a recording, is dropped."""
        length_s = utterance.chunks * AudioChunk.CHUNK_SAMPLES / sound.RATE_HZ
        if age_s - length_s < MAX_AGE_S and self._ids.add(utterance.id):
            self._waiting.append((utterance, now_s + STILL_WAIT_S))

    def hear_still(self, still: Still) -> None:
        if still.origin == Still.ORIGIN_UTTERANCE:
            self._stills.append(still)

    def hear_missing(self, missing: MissingStill) -> None:
        if missing.origin == Still.ORIGIN_UTTERANCE:
            self._missing.append(missing)

    def take(self, now_s: float) -> list[Heard]:
        """Return those that are whole, or overdue."""
        taken = []
        while self._waiting and (heard := self._join(*self._waiting[0], now_s)):
            self._waiting.popleft()
            taken.append(heard)
        return taken

    def _join(self, utterance: Utterance, deadline_s: float, now_s: float) -> Heard | None:
        for still in self._stills:
            if still.origin_id == utterance.id:
                self._stills.remove(still)
                return Heard(utterance, still)
        for missing in self._missing:
            if missing.origin_id == utterance.id:
                return Heard(utterance, None, missing.code, missing.message)
        if now_s < deadline_s:
            return None
        return Heard(utterance, None, causes.STILL_LOST.code, causes.STILL_LOST.message)


class Lines:
    """Joins each whole utterance to its words. Either may come first, and some utterances never have any."""

    def __init__(self) -> None:
        self._heard: deque[Heard] = deque(maxlen=MAX_EARLY)
        self._transcripts: deque[Transcript] = deque(maxlen=MAX_EARLY)

    def hear(self, news: Heard | Transcript) -> Heard | None:
        """Return the line that this completes."""
        (self._heard if isinstance(news, Heard) else self._transcripts).append(news)
        heard = next((heard for heard in self._heard if heard.id == news.id), None)
        transcript = next((transcript for transcript in self._transcripts if transcript.id == news.id), None)
        if not (heard and transcript):
            return None
        self._heard.remove(heard)
        return replace(heard, text=transcript.text, addressed=transcript.addressed)

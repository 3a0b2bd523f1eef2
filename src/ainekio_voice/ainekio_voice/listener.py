"""Puts utterances together from chunks that may be lost, repeated or reordered. No I/O; it is handed the time.

Every time here is ROS time in seconds, so that a recording's own times can drive it: hand it each AudioChunk and
AudioStatus with the time of its receipt, and call `take` after each, and now and then while it is `busy`.
"""

import array
from dataclasses import dataclass, field

from builtin_interfaces.msg import Time

from ainekio_common import causes
from ainekio_common.clocks import stamp_s
from ainekio_common.ids import RecentIds
from ainekio_msgs.msg import (
    AudioChunk,
    AudioStatus,
    BodyStatus,
    MissingStill,
    SayAgain,
    Still,
    Utterance,
    UtteranceRecord,
)
from ainekio_voice import wholeness

FRESH_S = 2.0
TAIL_S = 0.5  # How long a closed utterance waits for its last chunk,
REORDER_S = 0.1  # and after that, for any that it overtook.
SILENCE_S = 2.0
MAX_DRAFTS = 8
SAY_AGAIN_COPIES = 3  # The body does not confirm a SayAgain, so it is sent this often.
GAP = bytes(2 * AudioChunk.CHUNK_SAMPLES)
ENDINGS = {
    UtteranceRecord.SILENCE: Utterance.ENDING_SILENCE,
    UtteranceRecord.CAP: Utterance.ENDING_CAP,
    UtteranceRecord.SPEECH: Utterance.ENDING_SPEECH,
    UtteranceRecord.NO_MICROPHONE: Utterance.ENDING_NO_MICROPHONE,
    UtteranceRecord.MID_SENTENCE: Utterance.ENDING_MID_SENTENCE,
}


def is_fresh(message: AudioChunk | AudioStatus, now_s: float) -> bool:
    """False for a recording, a long delay, a body whose clock is not this machine's, and other firmware."""
    return bool(message.protocol == BodyStatus.PROTOCOL and abs(now_s - stamp_s(message.stamp)) < FRESH_S)


@dataclass
class _Draft:
    boot_id: int
    record: UtteranceRecord
    due_s: float  # When it is published, whole or not.
    after_cap: bool = True  # The one before it may have been cut off at 15 s, in mid-sentence.
    pieces: dict[int, bytes] = field(default_factory=dict)
    cut_by: str = Utterance.ENDING_LINK_LOST  # Its ending, if its close is never heard of.

    @property
    def closed(self) -> bool:
        return bool(self.record.ending != UtteranceRecord.OPEN)

    @property
    def whole(self) -> bool:
        return self.closed and len(self.pieces) >= self.record.chunks

    def message(self) -> Utterance:
        record = self.record
        pieces = [self.pieces.get(index) for index in range(record.chunks)]
        return Utterance(
            stamp=record.stamp,
            id=record.id,
            boot_id=self.boot_id,
            began_time_us=record.began_time_us,
            closed_time_us=record.closed_time_us,
            ending=self._ending(pieces),
            chunks=record.chunks,
            lost_chunks=pieces.count(None),
            sample_rate_hz=AudioChunk.SAMPLE_RATE_HZ,
            samples=array.array("h", b"".join(piece or GAP for piece in pieces)),
        )

    def _ending(self, pieces: wholeness.Pieces) -> str:
        ending: str = ENDINGS.get(self.record.ending, self.cut_by)
        if ending == Utterance.ENDING_MID_SENTENCE and not self.after_cap and wholeness.begins_with_pause(pieces):
            ending = Utterance.ENDING_CAP if len(pieces) == UtteranceRecord.MAX_CHUNKS else Utterance.ENDING_SILENCE
        if ending == Utterance.ENDING_SILENCE and (gap := wholeness.first_gap(pieces)) is not None:
            ending = Utterance.ENDING_GAP if gap else Utterance.ENDING_MID_SENTENCE
        return ending


class Listener:
    def __init__(self) -> None:
        self._drafts: dict[str, _Draft] = {}
        self._known = RecentIds()
        self._known_missing = RecentIds()
        self._missing: list[MissingStill] = []
        self._say_again: list[SayAgain] = []
        self._status_heard = False
        self._muted = False

    @property
    def busy(self) -> bool:
        return bool(self._drafts)

    def mute(self, muted: bool) -> None:
        """While a mute has yet to reach the body, what it sends is dropped here."""
        self._muted = muted
        if muted:
            self._drafts.clear()

    def hear_chunk(self, chunk: AudioChunk, now_s: float) -> None:
        if is_fresh(chunk, now_s) and chunk.index < chunk.utterance.chunks:
            draft = self._note(chunk.boot_id, chunk.utterance, now_s)
            if draft:
                draft.pieces[chunk.index] = chunk.samples.tobytes()
                if draft.closed:
                    draft.due_s = now_s + (REORDER_S if draft.record.chunks - 1 in draft.pieces else TAIL_S)

    def hear_status(self, status: AudioStatus, now_s: float) -> None:
        if not is_fresh(status, now_s):
            return
        first, self._status_heard = not self._status_heard, True
        for draft in self._drafts.values():
            if draft.boot_id != status.boot_id and stamp_s(draft.record.stamp) < stamp_s(status.stamp):
                draft.cut_by, draft.due_s = Utterance.ENDING_REBOOTED, now_s
        capped = {record.number for record in status.utterances if record.chunks == UtteranceRecord.MAX_CHUNKS}
        for record in status.utterances:
            closed = record.ending != UtteranceRecord.OPEN
            if closed and (first or status.body_time_us - record.closed_time_us > FRESH_S * 1e6):
                self._known.add(record.id)  # An earlier run of this node had it, or it is too old to act on.
            if noted := self._note(status.boot_id, record, now_s):
                noted.after_cap = record.number - 1 in capped
            if record.still_failure and self._known_missing.add(record.id) and not first:
                self._lacks_still(record.id, causes.STILL_FAILURES.get(record.still_failure, causes.STILL_LOST), now_s)

    def take(self, now_s: float) -> list[Utterance | MissingStill]:
        """Return the utterances that are whole or overdue, in the order spoken, and the news of missing stills."""
        taken: list[Utterance | MissingStill] = []
        for draft in sorted(self._drafts.values(), key=lambda draft: stamp_s(draft.record.stamp)):
            if not draft.whole and 0 < draft.due_s - now_s <= 2 * SILENCE_S:  # Or else the clock has been set back.
                break
            del self._drafts[draft.record.id]
            taken.append(utterance := draft.message())
            if utterance.ending != Utterance.ENDING_SILENCE:
                self._say_again = [SayAgain(boot_id=draft.boot_id, number=draft.record.number)] * SAY_AGAIN_COPIES
            if not draft.closed and draft.cut_by == Utterance.ENDING_REBOOTED:
                self._lacks_still(draft.record.id, causes.STILL_LOST, now_s)
        taken += self._missing
        self._missing = []
        return taken

    def take_say_again(self) -> SayAgain | None:
        """Call it at each status, and send the body what it returns."""
        return self._say_again.pop() if self._say_again else None

    def _note(self, boot_id: int, record: UtteranceRecord, now_s: float) -> _Draft | None:
        """Bring an utterance's draft up to date, and return it if it is still wanted."""
        if not 0 < record.chunks <= UtteranceRecord.MAX_CHUNKS:
            return None
        if self._known.add(record.id) and not self._muted and len(self._drafts) < MAX_DRAFTS:
            self._drafts[record.id] = _Draft(boot_id, UtteranceRecord(), now_s)
        if record.ending == UtteranceRecord.MUTED:
            self._drafts.pop(record.id, None)
        draft = self._drafts.get(record.id)
        if draft and not draft.closed and record.chunks >= draft.record.chunks:
            draft.record = record
            draft.due_s = now_s + (TAIL_S if draft.closed else SILENCE_S)
        return draft

    def _lacks_still(self, utterance_id: str, why: causes.Cause, now_s: float) -> None:
        stamp = Time(sec=int(now_s), nanosec=int(now_s % 1 * 1e9))
        self._missing.append(
            MissingStill(
                stamp=stamp, origin=Still.ORIGIN_UTTERANCE, origin_id=utterance_id, code=why.code, message=why.message
            )
        )

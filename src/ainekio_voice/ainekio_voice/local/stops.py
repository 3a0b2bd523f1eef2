"""Finds the stops in what is heard, and obeys each once. It is handed the time.

The same sound is read several times: in excerpts that overlap, and again as a whole utterance. To obey every reading
would cancel whatever was asked for after the stop.
"""

import math
import re
import threading
from collections.abc import Callable

from ainekio_common.sound import RATE_HZ, Samples
from ainekio_common.stop_words import asks_to_stop
from ainekio_msgs.msg import SafetyState
from ainekio_voice.local.excerpts import Excerpt

# What Whisper may make of a shouted "stop" that has no other word beside it.
NEARLY_STOP = frozenset(
    ["step", "stab", "stub", "stomp", "stock", "stalk", "stuff", "stoop", "top", "shop", "slop", "spot", "swap"]
)
MIN_SAMPLES = RATE_HZ // 5  # Anything shorter holds no word.
MAX_REMEMBERED = 32
BETWEEN_STEPS_S = 1.0  # Longer than a sequence or a search stands between two of its commands.


def halts_motion(text: str) -> bool:
    """While the robot moves, any stop word is a stop, and so is a line that only sounds like one."""
    said = set(re.findall(r"[\w']+", text.casefold()))
    return asks_to_stop(text) or (bool(said) and said <= NEARLY_STOP)


class MotionWatch:
    """Tells whether a stop would have anything to halt. The robot may only be between two steps."""

    def __init__(self) -> None:
        self.stopped_s = -math.inf  # When anyone last stopped it.
        self._permit = 0
        self._until_s = -math.inf

    def hear(self, state: SafetyState, now_s: float) -> None:
        if state.permit != self._permit:  # No step follows a stop.
            self._permit, self._until_s, self.stopped_s = state.permit, -math.inf, now_s
        self._until_s = math.inf if state.command_id else min(self._until_s, now_s + BETWEEN_STEPS_S)

    def moving(self, now_s: float) -> bool:
        return now_s < self._until_s


class SpokenStops:
    """`read` turns sound into words, and `stop` is called for each new stop. Any thread may use it."""

    def __init__(self, read: Callable[[Samples], str], stop: Callable[[], None]) -> None:
        self._read, self._stop = read, stop
        self._obeyed: dict[str, float] = {}  # By utterance: the sample up to which its stops have been obeyed.
        self._lock = threading.Lock()

    def found_in(self, utterance_id: str) -> bool:
        with self._lock:
            return utterance_id in self._obeyed

    def look_in(self, excerpt: Excerpt) -> None:
        """Read only what follows the last stop, so that a second stop in one long utterance still counts."""
        end = excerpt.begin + len(excerpt.samples)
        begin = max(excerpt.begin, self._obeyed.get(excerpt.utterance_id, 0))
        if end - begin >= MIN_SAMPLES:
            text = self._read(excerpt.samples[int(begin) - excerpt.begin :])
            if halts_motion(text if excerpt.paused else text.rpartition(" ")[0]):
                self.obey(excerpt.utterance_id, begin, end)

    def obey(self, utterance_id: str, begin: float = 0, end: float = math.inf) -> None:
        """Stop for the words between these samples of an utterance, unless a stop among them has been obeyed."""
        with self._lock:
            if begin < self._obeyed.get(utterance_id, 0):
                return
            self._obeyed[utterance_id] = end
            if len(self._obeyed) > MAX_REMEMBERED:
                del self._obeyed[next(iter(self._obeyed))]
            self._stop()

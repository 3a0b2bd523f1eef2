"""Decides what an utterance's words ask of the robot, and which of them a brain may be given. No I/O."""

from dataclasses import dataclass

from ainekio_client import Result
from ainekio_common import causes
from ainekio_common.stop_words import asks_to_stop, stops_now
from ainekio_msgs.msg import ObjectiveReport
from ainekio_voice.local.stops import halts_motion

STOP_WORD = "Stop."


@dataclass(frozen=True)
class Line:
    text: str
    request: str | None  # The text without the robot's name. None if it does not call the robot.
    is_stop: bool = False

    @property
    def addressed(self) -> bool:
        return self.is_stop or self.request is not None


def line_of(text: str, request: str | None, moving: bool, halted: bool) -> Line:
    """`halted` says that an excerpt of the same sound was read as a stop, whatever Whisper makes of the whole."""
    if not (halted or (halts_motion(text) if moving else stops_now(text))):  # At rest, "sit and stay" is a request.
        return Line(text, request)
    if request is not None and asks_to_stop(text):
        return Line(text, request, is_stop=True)
    # A brain would walk at "Step.", or at a television's "Wait, walk over here".
    return Line(STOP_WORD, None, is_stop=True)


def ending_of(result: Result) -> causes.Cause:
    """How a line ends that was carried out. A line has no outcomes for an objective's verdict."""
    verdicts = {ObjectiveReport.MET: causes.COMPLETED, ObjectiveReport.NOT_MET: causes.FAILED}
    return causes.Cause(result.code, verdicts.get(result.outcome, result.outcome), result.message)

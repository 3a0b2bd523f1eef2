"""What those who send a phrase share with the node that reads it: its length, its figures and its end as a stop."""

from ainekio_common import causes
from ainekio_common.stop_words import MAX_PHRASE_CHARS, only_stops
from ainekio_common.text import quoted


def check_length(phrase: str) -> None:
    """Raises Refusal."""
    if len(phrase) > MAX_PHRASE_CHARS:
        why, advice = f"is over {MAX_PHRASE_CHARS} characters long", "Say less at a time."
        raise causes.Refusal(causes.UNCLEAR_PHRASE.about(phrase=quoted(phrase), why=why, advice=advice))


def as_stop(stopped: causes.Cause, phrase: str) -> causes.Cause:
    """How a phrase ends that was taken as a stop. It is completed only if it asked for nothing else."""
    return causes.TAKEN_AS_STOP if stopped.outcome == causes.COMPLETED and not only_stops(phrase) else stopped


def move(distance_m: float) -> str:
    """A negative distance is backward."""
    return f"{'backward' if distance_m < 0 else 'walk'} {_plain(abs(distance_m))} m"


def turn(angle_deg: float) -> str:
    """Left is positive."""
    return f"turn {'right' if angle_deg < 0 else 'left'} {_plain(abs(angle_deg))} degrees"


def go_to(still_id: str, x: float, y: float) -> str:
    """`x` and `y` are shares of the still's width and height, from its top left."""
    return f"go to {_plain(x)} {_plain(y)} in still {still_id}"


def _plain(number: float) -> str:
    return f"{number:.4f}".rstrip("0").rstrip(".")

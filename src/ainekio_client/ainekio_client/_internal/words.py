"""The little that every node must know about the text in a request: stops, ids, and how to quote it."""

import re
import unicodedata
from collections import OrderedDict

from ainekio_client._internal import causes

MAX_LABEL_CHARS = 200
MAX_PHRASE_CHARS = 200

_STOP = re.compile(
    r"""(?<![a-z])(
        (e|emergency|full)?stop | halt | freez | abort | cancel
        | (cease|pause|quit|wait|stay|whoa|woah|brakes?|terminate|emergency|desist)(?![a-z])
        | (^[^a-z]* | (ok|okay|right|that [^a-z]* i?s) [^a-z]+) enough(?![a-z])
        | no [^a-z]* (more|further|farther)(?![a-z]) | any [^a-z]* (further|farther)
        | hang [^a-z]* on(?![a-z]) | cut [^a-z]* it [^a-z]* out | knock [^a-z]* it [^a-z]* off
        | (shut|power) [^a-z]* (down|off)
        | (hold|stay|stand|sit|lie|keep|be|remain) [^a-z]* (perfectly|very|completely)? [^a-z]? still
        | hold [^a-z]* (it|on|up|position|your [^a-z]* position)(?![a-z])
        | (don[^a-z]*t|do [^a-z]* not|no|never) [^a-z]* mov(e|ing)
    )""",
    re.VERBOSE,
)


def asks_to_stop(phrase: str) -> bool:
    """A phrase with a stop word anywhere in it is a stop: stopping by mistake is the cheaper error."""
    text = unicodedata.normalize("NFKD", phrase).casefold()
    # An accent or an invisible character may stand inside a word, and any other sign between two.
    return any(_STOP.search(text.encode("ascii", errors).decode()) for errors in ("ignore", "replace"))


def quoted(text: str) -> str:
    """Show someone else's text inside a message: short, on one line, and safe in a ROS string."""
    return ascii(text if len(text) <= 40 else text[:40] + "...")


def plain(text: str) -> str:
    """Return anyone's text as one line that is safe in a ROS string and on a terminal."""
    kept = (c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)  # Some scripts need the two joiners.
    return " ".join("".join(kept).split())


def label(text: str) -> str:
    """Return a goal's command or source as a report shows it, so that it can neither forge nor flood a log."""
    return plain(text[:MAX_LABEL_CHARS])


def check_length(phrase: str) -> None:
    """Raises Refusal."""
    if len(phrase) > MAX_PHRASE_CHARS:
        why, advice = f"is over {MAX_PHRASE_CHARS} characters long", "Say one motion's name."
        raise causes.Refusal(causes.UNCLEAR_PHRASE.about(phrase=quoted(phrase), why=why, advice=advice))


def check_id(text: str) -> None:
    """Raise Refusal unless the body link can carry this id."""
    if not re.fullmatch(r"[ -~]{1,64}", text):
        raise causes.Refusal(causes.MALFORMED.about(why="an id has 1 to 64 printable ASCII characters"))


class RecentIds:
    """Remembers the last few thousand ids, which outlasts any repeat that is still young enough to run."""

    def __init__(self) -> None:
        self._ids: OrderedDict[str, None] = OrderedDict()

    def add(self, new: str) -> bool:
        """Return False if the id is known already."""
        if new in self._ids:
            return False
        self._ids[new] = None
        if len(self._ids) > 4096:
            self._ids.popitem(last=False)
        return True


def still_id(boot_id: int, still_number: int) -> str:
    return f"{boot_id:08x}-{still_number}"

"""The ids of requests and stills."""

import re
from collections import deque

from ainekio_common import causes


def check_id(text: str) -> None:
    """Raise Refusal unless the body link can carry this id."""
    if not re.fullmatch(r"[ -~]{1,64}", text):
        raise causes.Refusal(causes.MALFORMED.about(why="an id has 1 to 64 printable ASCII characters"))


class RecentIds:
    """Remembers the last few thousand ids, which outlasts any repeat that is still young enough to run."""

    def __init__(self) -> None:
        self._ids: deque[str] = deque(maxlen=4096)  # A dictionary would be quicker, at twice the memory.

    def add(self, new: str) -> bool:
        """Return False if the id is known already."""
        if new in self._ids:
            return False
        self._ids.append(new)
        return True


def still_id(boot_id: int, still_number: int) -> str:
    return f"{boot_id:08x}-{still_number}"

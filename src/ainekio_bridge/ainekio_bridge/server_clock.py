"""MetaHuman's clock, as far as it can be known from the times that its events carry.

An action's age, and every timestamp sent, are in the server's time, so a robot whose clock is wrong still works.
"""

from collections import deque
from datetime import UTC, datetime

LATEST_S = datetime(9000, 1, 1, tzinfo=UTC).timestamp()  # Leaves room for a time to go on and still be written.


def parse_time(text: object) -> float | None:
    """Return the seconds since 1970 of an ISO 8601 time, taken as UTC if it names no zone."""
    try:
        moment = datetime.fromisoformat(str(text))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def format_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class ServerClock:
    def __init__(self) -> None:
        self._offsets_s: deque[float] = deque(maxlen=4)

    def hear(self, server_time: object, local_s: float, new_stream: bool) -> None:
        if (server_s := parse_time(server_time)) is not None and 0 <= server_s < LATEST_S:
            if new_stream:
                self._offsets_s.clear()
            self._offsets_s.append(server_s - local_s)

    def at(self, local_s: float) -> float:
        """Return the server's time at this local time.

        Delay only ever lowers an offset, so the greatest is the truest. Believing a heartbeat that sat in a
        buffer would make the actions that sat with it look fresh.
        """
        return local_s + max(self._offsets_s, default=0.0)

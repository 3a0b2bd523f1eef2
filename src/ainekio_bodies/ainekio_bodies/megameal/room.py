"""The room's chat: which lines are new and another player's, and how a reply is cut to fit. No I/O."""

from collections.abc import Iterator

from ainekio_common.ids import RecentIds
from ainekio_common.text import label, plain
from ainekio_msgs.msg import ChatLine

MAX_UNITS = 200  # The game cuts a line there. It counts in UTF-16, in which an emoji takes two.


class Room:
    """Every snapshot repeats the last hundred lines. Those in the first are history."""

    def __init__(self) -> None:
        self._ids = RecentIds()
        self._own: object = None
        self._joined = False

    def hear(self, multiplayer: dict[str, object]) -> list[ChatLine]:
        self._own = multiplayer.get("localPeerId", self._own)
        lines, messages = [], multiplayer.get("chatMessages")
        for message in messages if isinstance(messages, list) else ():
            match message:
                case {"id": str(id), "senderId": str(sender), "text": str(text)}:
                    if self._ids.add(id) and sender != self._own and (text := plain(text[: ChatLine.MAX_CHARS])):
                        lines.append(ChatLine(kind=ChatLine.KIND_TYPED, text=text, stranger=label(sender) or "unknown"))
        joined, self._joined = self._joined, True
        return lines if joined else []


def pieces(reply: str) -> Iterator[str]:
    """Cut it between words where that is possible."""
    rest = plain(reply)
    while rest:
        piece = rest.encode("utf-16-le")[: 2 * MAX_UNITS].decode("utf-16-le", "ignore")
        if rest[len(piece) :][:1].strip() and " " in piece:
            piece = piece.rpartition(" ")[0]
        yield piece.rstrip()
        rest = rest[len(piece) :].lstrip()

"""Text to and from the brain, and the state of the link to it."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager

from rclpy.node import Node

from ainekio_common import causes, names
from ainekio_common.chat_lines import check_line
from ainekio_common.latest import Latest
from ainekio_common.requests.ordering import Request, Requests, connected
from ainekio_common.results import Result
from ainekio_common.runtime.calls import check_room
from ainekio_common.runtime.connection import wait_for
from ainekio_common.runtime.timers import keep_running, timer
from ainekio_common.stop_words import asks_to_stop
from ainekio_msgs.msg import BrainLink, ChatLine

ANSWER_S = 35.0  # Longer than the bridge holds a line and then waits for the brain to take it.
COMMAND = "chat"
SILENCE = causes.UNCONFIRMED.about(what="The brain did not say whether it took the line. Check the log.")

Listener = Callable[[ChatLine], object]


class Chat:
    """A line ends in exactly one Result, which says whether the brain took it. Replies come later, and name no line.

    Its verbs and callbacks behave as those of Robot.
    """

    def __init__(self, node: Node, *, on_line: Listener | None = None) -> None:
        """`on_line` is given every line of the conversation, whoever said it, on the executor thread."""
        self._on_line = on_line
        self._requests = Requests.of(node)
        self._waiting: dict[str, tuple[Request, float]] = {}  # Each with its deadline.
        self._timer = timer(node, 1.0, self._give_up, autostart=False)
        self._link: Latest[BrainLink] = Latest(life_s=3.0)
        self._typed = names.CHAT_TYPED.publisher(node)
        self._lines = names.CHAT_LINES.subscribe(node, self._hear)
        names.BRAIN_LINK.subscribe(node, self._link.hear)

    @classmethod
    def connect(cls, namespace: str = "", *, on_line: Listener | None = None) -> AbstractContextManager["Chat"]:
        """Open a client with a ROS context and a thread of its own."""
        return connected(lambda node: cls(node, on_line=on_line), namespace)

    @property
    def link(self) -> BrainLink | None:
        """The state of the link to the brain, or None if none has been heard of lately."""
        return self._link.message

    def reachable(self) -> bool:
        """Whether the bridge answers. The brain may still be absent: see `link`."""
        return bool(self.link and self._typed.get_subscription_count() and self._lines.get_publisher_count())

    def send(self, text: str) -> Result:
        """Say a line, and wait until the brain has taken it."""
        wait_for(self.reachable)
        return self.start_send(text).result()

    def start_send(self, text: str) -> Future[Result]:
        made_s = time.time()

        def begin(request: Request) -> None:
            line = ChatLine(id=request.id, kind=ChatLine.KIND_TYPED, text=check_line(text))
            line.stamp = self._requests.stamp(made_s)
            if not self.reachable():
                raise causes.Refusal(causes.NO_BRIDGE)
            if not asks_to_stop(line.text):
                check_room(self._waiting)
            self._waiting[line.id] = request, time.monotonic() + ANSWER_S
            keep_running(self._timer, True)
            self._typed.publish(line)

        return self._requests.make("", begin, COMMAND)

    def _hear(self, line: ChatLine) -> None:
        try:
            if self._on_line:
                self._on_line(line)
        except Exception:  # A fault in the caller's code must not end a thread that may carry stops.
            logging.getLogger(__name__).exception("on_line failed on line %s", line.id)
        self._end(line.id, causes.Cause(line.code, line.outcome, line.message))

    def _give_up(self) -> None:
        for id in [id for id, (_, due_s) in self._waiting.items() if due_s < time.monotonic()]:
            self._end(id, SILENCE)
        keep_running(self._timer, bool(self._waiting))

    def _end(self, id: str, cause: causes.Cause) -> None:
        if id in self._waiting:
            self._waiting.pop(id)[0].end(cause)

"""A brain's side of the conversation: the lines that people type or speak, its replies, and the state of its link.

A typed stop acts here, on the node's thread, before any model hears of it. Node `speech` has already carried out a
spoken one. Everything else happens on the brain's loop.
"""

import asyncio
import time
import uuid
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from copy import copy
from dataclasses import dataclass

from rclpy.node import Node

from ainekio_brain import prohibitions
from ainekio_client import Heard, Voice
from ainekio_common import causes, names
from ainekio_common.causes import CANCELLED, EXPIRED, REJECTED, Cause, Refusal
from ainekio_common.chat_lines import check_line
from ainekio_common.claims import BRAIN
from ainekio_common.clocks import stamp_s
from ainekio_common.ids import RecentIds, check_id
from ainekio_common.requests.ordering import Requests
from ainekio_common.results import Result
from ainekio_common.runtime.timers import timer
from ainekio_common.stop_words import asks_to_stop, stops_now
from ainekio_common.text import plain
from ainekio_msgs.msg import BrainLink, ChatLine

MAX_AGE_S = 5.0  # A line that is older when it arrives is refused.
LIFE_S = 20.0  # How long a line waits for the brain.
MAX_WAITING = 8

APOLOGY = "I could not finish that."
TAKEN = causes.OK.about(what="The brain has the line.")
OVERTAKEN = Cause("stopped", CANCELLED, "A stop or a refusal came after it. Say it again if it still holds.")
TOO_LATE = Cause("stale", EXPIRED, f"The brain did not take the line within {LIFE_S:.0f} s. Say it again.")
TOO_MANY = Cause("busy", REJECTED, f"{MAX_WAITING} lines are waiting for the brain. Say it again in a moment.")


@dataclass(eq=False)
class Line:
    message: ChatLine
    stops: bool  # It is a stop, and so may move nothing.
    permit: int = 0  # The one that held when it was said.
    stop: Future[Result] | None = None  # The stop that this node made for it.
    settled: bool = False


class People:
    def __init__(self, node: Node, loop: asyncio.AbstractEventLoop, url: str) -> None:
        self.on_overtaken: Callable[[], object] = lambda: None  # A person has taken back what they asked for.
        self._node, self._loop = node, loop
        self._link = BrainLink(url=url, code="starting", message="The brain is starting.", voice_code=causes.OK.code)
        self._requests = Requests.of(node)
        self._ids = RecentIds()
        self._stopping: Future[Result] | None = None
        self._waiting: deque[Line] = deque()
        self._arrived = asyncio.Event()
        self._lines = names.CHAT_LINES.publisher(node)
        self._links = names.BRAIN_LINK.publisher(node)
        names.CHAT_TYPED.subscribe(node, self._on_typed)
        # The permit is noted as a transcript arrives, since a stop may come while the line waits for its still.
        self._permits: deque[tuple[str, int]] = deque(maxlen=2 * MAX_WAITING)
        names.TRANSCRIPTS.subscribe(node, lambda got: self._permits.append((got.id, self._requests.present_permit())))
        self.voice = Voice(node, source=BRAIN)
        self.voice.listen_for_lines(self._on_heard)
        timer(node, 1.0, self._publish_link)

    async def next_line(self) -> Line:
        """Wait for a line that no stop has overtaken. The caller must `settle` it."""
        while True:
            while not self._waiting:
                self._arrived.clear()
                await self._arrived.wait()
            if (line := self._waiting.popleft()).permit == self._requests.present_permit():
                return line
            self.settle(line, OVERTAKEN)

    def settle(self, line: Line, cause: Cause = TAKEN) -> bool:
        """Show the line with its outcome, unless it has one. Returns whether this was the first."""
        if line.settled:
            return False
        line.settled = True
        if self._presides():
            self._show(line.message, cause)
        return True

    def show_reply(self, text: str, cause: Cause | None = None) -> None:
        reply = ChatLine(id=uuid.uuid4().hex, kind=ChatLine.KIND_REPLY, text=plain(text))
        self._show(reply, cause or causes.OK.about(what="The brain replied."))

    def show_failure(self, line: Line, cause: Cause) -> None:
        """Show it as the line's outcome, or else as a reply. A person who spoke may have no screen, so is told too."""
        if not self.settle(line, cause):
            self.show_reply(APOLOGY, cause)
        if line.message.kind == ChatLine.KIND_HEARD and cause.outcome != CANCELLED:
            self.voice.start_speak(APOLOGY)

    def show_link(self, name: str, fault: Cause | None, connected: bool) -> None:
        link, cause = copy(self._link), fault or causes.OK.about(what="The brain is connected.")
        link.session_id, link.connected, link.code, link.message = name, connected, cause.code, plain(cause.message)
        self._link = link
        self._publish_link()

    def _presides(self) -> bool:
        """Of several brains, only one shows each line's outcome: the stack's own, or else the first by name."""
        brains = [brain.node_name for brain in self._node.get_publishers_info_by_topic(self._links.topic_name)]
        own = self._node.get_name()
        return min([own, *brains], key=lambda name: (name.startswith("client_"), name)) == own

    def _publish_link(self) -> None:
        if self._presides():
            self._link.stamp = self._requests.stamp(time.time())
            self._links.publish(self._link)

    def _show(self, message: ChatLine, cause: Cause) -> None:
        message.outcome, message.code, message.message = cause.outcome, cause.code, plain(cause.message)
        message.stamp = message.stamp if message.stamp.sec else self._requests.stamp(time.time())
        self._lines.publish(message)

    def _on_typed(self, given: ChatLine) -> None:
        if given.kind in ("", ChatLine.KIND_TYPED):
            given.kind = ChatLine.KIND_TYPED
            self._hear(given, stamp_s(given.stamp))

    def _on_heard(self, heard: Heard) -> None:
        """The client has already dropped any utterance that is old."""
        self._hear(ChatLine(stamp=heard.utterance.stamp, id=heard.id, kind=ChatLine.KIND_HEARD, text=heard.text))

    def _hear(self, given: ChatLine, said_s: float = 0.0) -> None:
        """Only a fresh line counts, so a recording cannot speak to the brain."""
        given.id, whole = given.id or uuid.uuid4().hex, given.text
        if not self._ids.add(given.id):
            return
        given.text = plain(whole[: ChatLine.MAX_CHARS])
        line = Line(given, stops=not given.stranger and stops_now(given.text))
        try:
            if said_s and abs(age_s := self._requests.host_time_s(time.time()) - said_s) > MAX_AGE_S:
                raise Refusal(causes.STALE.about(age_s=age_s))
            if given.kind == ChatLine.KIND_HEARD:
                line.permit = dict(self._permits).get(given.id, 0)
            elif not given.stranger and asks_to_stop(given.text):  # Even "wave, pause, then bow" stops first.
                line.stop = self._stopping = self._requests.start_stop("")
            check_id(given.id)
            check_line(whole)
        except Refusal as refusal:
            self.settle(line, refusal.cause)
            return
        if self._stopping:  # A line that follows a stop goes under the permit that the stop returns.
            self._stopping.add_done_callback(lambda _: self._hand_over(line))
        else:
            self._hand_over(line)

    def _hand_over(self, line: Line) -> None:
        line.permit = line.permit or self._requests.present_permit()
        self._loop.call_soon_threadsafe(self._queue, line)

    def _queue(self, line: Line) -> None:
        if line.stops or (not line.message.stranger and prohibitions.forbids(line.message.text)):
            while self._waiting:
                self.settle(self._waiting.popleft(), OVERTAKEN)
            self.on_overtaken()
        if line.stops:
            stop = line.stop.result() if line.stop and line.stop.done() else TAKEN
            self.settle(line, Cause(stop.code, stop.outcome, stop.message))
        if len(self._waiting) >= MAX_WAITING:
            self.settle(line, TOO_MANY)
            return
        self._waiting.append(line)
        self._arrived.set()
        self._loop.call_later(LIFE_S, self._expire, line)

    def _expire(self, line: Line) -> None:
        if line in self._waiting:
            self._waiting.remove(line)
            self.settle(line, TOO_LATE)

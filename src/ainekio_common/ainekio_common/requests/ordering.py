"""What the clients on one node share: the order of their requests, the permit, and the host's clock.

A stop takes a shorter path than a goal, so either could overtake the other. A goal therefore goes under the permit
that held when it was asked for, and one that follows this node's own stop waits for the permit that the stop returns.
"""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from builtin_interfaces.msg import Time
from rclpy.node import Node

from ainekio_common import causes, names, permits, phrasing
from ainekio_common.clocks import RemoteClock, stamp_s
from ainekio_common.latest import Latest
from ainekio_common.requests.goals import Goals
from ainekio_common.results import Result
from ainekio_common.runtime.calls import Caller
from ainekio_common.runtime.connection import own_node, spinning
from ainekio_common.runtime.mailbox import Mailbox
from ainekio_msgs.msg import SafetyState
from ainekio_msgs.srv import Stop

MAX_SKEW_S = 0.6  # The latched state may be half a second old, so a smaller difference may be none.
CLOSED = causes.OUTCOME_UNKNOWN.about(why="The client was closed")

Client = TypeVar("Client")
AnyResult = TypeVar("AnyResult", bound=Result)


class Request:
    """Something that a caller has asked for, which ends in exactly one Result."""

    def __init__(self, id: str, command: str) -> None:
        self.id = id or uuid.uuid4().hex
        self.command = command
        self.withdrawn = False
        self.future: Future[Result] = Future()
        self.future.set_running_or_notify_cancel()  # Cancelling a future would not stop the robot, so it is refused.

    def end(self, cause: causes.Cause) -> None:
        self.future.set_result(cause.result(self.id, self.command))

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """A refusal is a result. A caller's mistake goes back to it, and must not end the thread that carries stops."""
        try:
            yield
        except causes.Refusal as refusal:
            self.end(refusal.cause)
        except Exception as mistake:
            self.future.set_exception(mistake)


class Requests:
    """The methods from `make` to `flush` are for a caller's thread, the rest for the executor's."""

    def __init__(self, node: Node) -> None:
        self.mailbox = Mailbox(node)
        self.safety: Latest[SafetyState] = Latest(life_s=2.0)
        self.stop = Caller(node, Stop, names.STOP_SERVICE, deadline_s=2.0)
        self.on_state: Callable[[SafetyState], None] = lambda _: None
        self._host_clock = RemoteClock()
        self._skew_said = False
        self._permit = 0
        self._held: list[Callable[[int], None]] | None = None  # Goals that wait for the permit from our last stop.
        self._own_stop: Future[Result] | None = None
        self._stops: dict[Request, str] = {}  # Those that are unanswered, in order, each with its phrase.
        self._open: set[Request] = set()
        self._unsent: list[Request] = []
        self._actions: set[Goals] = set()
        names.SAFETY_STATE.subscribe(node, self._on_state)

    @classmethod
    def of(cls, node: Node) -> "Requests":
        if "_ainekio_requests" not in vars(node):
            vars(node)["_ainekio_requests"] = cls(node)
        shared: Requests = vars(node)["_ainekio_requests"]
        return shared

    def make(self, id: str, begin: Callable[[Request], None], command: str = "") -> Future[Result]:
        """Begin a request on the executor thread, after those that were made before it."""
        request = Request(id, command)
        self._open.add(request)
        request.future.add_done_callback(lambda _: self._open.discard(request))

        def guarded() -> None:
            with request.guarded():
                begin(request)

        self.mailbox.post(guarded)
        return request.future

    def start_stop(self, id: str, phrase: str = "") -> Future[Result]:
        """`phrase` is what was taken as a stop, if anything."""
        self._own_stop = self.make(id, lambda request: self._begin_stop(request, phrase), "stop")
        return self._own_stop

    def present_permit(self) -> int:
        """The permit that the caller knows of. 0 while this node's own stop has yet to return the next."""
        return self._permit if not self._own_stop or self._own_stop.done() else 0

    def cancel(self, id: str) -> None:
        def withdraw() -> None:
            for request in list(self._open):
                request.withdrawn |= request.id == id
            self._end_unsent([request for request in self._unsent if request.id == id], causes.WITHDRAWN)
            for goals in self._actions:
                goals.cancel(id)

        self.mailbox.post(withdraw)

    def finish(self, id: str, start: Callable[[str], Future[AnyResult]]) -> AnyResult:
        """Start a goal, and block until it ends. Ctrl-C cancels it."""
        id = id or uuid.uuid4().hex
        future = start(id)
        try:
            return future.result()
        except KeyboardInterrupt:
            self.cancel(id)
            wait([future], timeout=1.0)
            raise

    def flush(self) -> None:
        """Wait until every request has been begun, so that closing the client cannot drop a stop."""
        begun = threading.Event()
        self.mailbox.post(begun.set)
        begun.wait(timeout=1.0)

    def abandon(self) -> None:
        """End whatever is under way, once the executor has ceased."""
        for request in list(self._open):
            request.end(CLOSED)

    def take_permit(self, request: Request, then: Callable[[int], None]) -> None:
        """Give `then` the permit to `send` a request under, or 0. Until it is sent, a stop or a cancel ends it here."""
        self._unsent.append(request)
        if self._held is None:
            then(self._permit if self.safety.message else 0)
        else:
            self._held.append(then)

    def send(
        self,
        request: Request,
        permit: int,
        goals: Goals,
        make_goal: Callable[[], Any],
        on_news: Callable[[Any], None] | None,
        done: Callable[[Result], None] | None = None,
    ) -> None:
        """`done` is given the goal's result, if that is not to end the request."""
        if request not in self._unsent:
            return
        self._unsent.remove(request)
        with request.guarded():
            goal = make_goal()
            if not permit:
                raise causes.Refusal(causes.NO_SAFETY)
            goal.id, goal.permit = request.id, goal.permit or permit
            self._actions.add(goals)
            goals.send(goal, done or request.future.set_result, on_news)

    def send_on(
        self,
        request: Request,
        permit: int,
        goals: Goals,
        make_goal: Callable[[], Any],
        on_news: Callable[[Any], None] | None,
    ) -> None:
        """Send a request to a second server under its first permit, so that a stop since then still voids it."""
        if request.withdrawn:
            request.end(causes.WITHDRAWN)
        else:
            self._unsent.append(request)
            goals.when_reachable(lambda: self.send(request, permit, goals, make_goal, on_news))

    def host_time_s(self, local_s: float) -> float:
        """A goal's age is judged on the host's clock, which need not agree with this machine's."""
        ahead_s = self._host_clock.ahead_s
        if abs(ahead_s) < MAX_SKEW_S:
            return local_s
        if not self._skew_said:
            self._skew_said = True
            # Not the node's logger, whose first line inspects every loaded module, while the goal grows stale.
            logging.getLogger(__name__).warning("The robot's host's clock seems %+.1f s from this machine's.", ahead_s)
        return local_s + ahead_s

    def stamp(self, local_s: float) -> Time:
        sec, nanosec = divmod(round(1e9 * self.host_time_s(local_s)), 10**9)
        return Time(sec=sec, nanosec=nanosec)

    def _begin_stop(self, request: Request, phrase: str) -> None:
        held: list[Callable[[int], None]] = []

        def answered(response: Any) -> None:
            if self._held is held:
                self._held = None
            if response:
                self._permit = permits.newest(self._permit, response.permit)
            if request in self._stops:
                asked = list(self._stops)
                # It answers the earlier stops too, since a burst may have pushed their answers out of DDS's queue.
                for stop in asked[: asked.index(request) + 1] if response else [request]:
                    stop.end(phrasing.as_stop(causes.of_stop(response), self._stops.pop(stop)))
            for then in held:
                then(response.permit if response else 0)

        self._held, self._stops[request] = held, phrase
        self.stop.call(Stop.Request(), answered)
        self._end_unsent(list(self._unsent), causes.STOPPED)

    def _end_unsent(self, requests: list[Request], cause: causes.Cause) -> None:
        for request in requests:
            self._unsent.remove(request)
            request.end(cause)

    def _on_state(self, state: SafetyState) -> None:
        """The first state is latched, and may be old. If it suggests a skewed clock, wait for the next to be sure."""
        latched = not self._permit
        self._permit = permits.newest(self._permit, state.permit)
        self._host_clock.hear(stamp_s(state.stamp), time.time())
        if not latched or abs(self._host_clock.ahead_s) < MAX_SKEW_S:
            self.safety.hear(state)
        self.on_state(state)


@contextmanager
def connected(make: Callable[[Node], Client], namespace: str) -> Iterator[Client]:
    """Give a client a node, a ROS context and a thread of its own. Closing them ends its open requests."""
    with own_node(namespace) as node:
        made = make(node)
        try:
            with spinning(node):
                try:
                    yield made
                finally:
                    Requests.of(node).flush()
        finally:
            Requests.of(node).abandon()

"""The robot, in its owner's verbs."""

import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, contextmanager

from rclpy.node import Node

from ainekio_client.readings import StatusReader
from ainekio_common import bodies, causes, names, phrasing
from ainekio_common.calibration import Joints, from_message, to_message
from ainekio_common.requests.driver import Driver, goal_of
from ainekio_common.requests.goals import CLAIM, Goals
from ainekio_common.requests.latches import ESTOP, Latch
from ainekio_common.requests.objectives import DEFAULT_SECONDS, DEFAULT_STEPS, as_objective, goal_until
from ainekio_common.requests.ordering import Request, connected
from ainekio_common.results import ObjectiveResult, Progress, Reading, Result, Status, Step
from ainekio_common.runtime.calls import Caller
from ainekio_common.runtime.connection import DISCOVERY_S, wait_for
from ainekio_common.stop_words import stops_now
from ainekio_msgs.action import Claim
from ainekio_msgs.msg import CommandReport, JointPlan, MotionCatalog, SafetyState
from ainekio_msgs.srv import Calibrate, CalibrateStride, Resolve

OnStep = Callable[[Step], None]


class Robot:
    """Every request ends in exactly one Result, by a deadline at the latest. A refusal is a result, not an exception.

    The plain verbs wait for the nodes to be found, and block until the end; Ctrl-C cancels a motion. Each `start_` verb
    returns a Future at once, so see `reachable` first. Requests take effect in the order made. A motion ends when its
    client's process does.

    Callbacks run on the node's executor thread. They must not block, so they use only `cancel` and `start_` verbs.
    """

    def __init__(self, node: Node, *, source: str = CommandReport.SOURCE_OPERATOR) -> None:
        """Drive the robot through a node that the caller spins on a single-threaded executor.

        A client of the source `calibration` keeps the body from everyone else for as long as it lives.
        """
        self._node = node
        self._driver = Driver(node, source)
        self._requests = self._driver.requests
        self._objectives = self._driver.objectives
        self._claims = Goals(node, CLAIM)
        self._estop = Latch(node, ESTOP)
        self._calibrate = Caller(node, Calibrate, names.CALIBRATE_SERVICE, deadline_s=6.0)
        self._stride = Caller(node, CalibrateStride, names.STRIDE_SERVICE, deadline_s=2.0)
        self._resolver = Caller(node, Resolve, names.RESOLVE_SERVICE, deadline_s=2.0)

    @classmethod
    def connect(
        cls, namespace: str = "", *, source: str = CommandReport.SOURCE_OPERATOR
    ) -> AbstractContextManager["Robot"]:
        """Open a client with a ROS context and a thread of its own."""
        return connected(lambda node: cls(node, source=source), namespace)

    @property
    def state(self) -> SafetyState | None:
        """The last message on `safety/state`, or None if there has been none lately."""
        return self._driver.state

    @property
    def motions(self) -> tuple[str, ...]:
        """The motions on offer, once node `motion` has been heard."""
        return tuple(self._driver.catalog.names)

    @property
    def catalog(self) -> MotionCatalog:
        """The motions with their descriptions, and the faults of the files that were left out."""
        return self._driver.catalog

    def reachable(self) -> bool:
        """Whether every node answers. The body may still be absent or locked out: see `state`."""
        return self._driver.reachable() and self._objectives.reachable()

    def do(
        self,
        phrase: str,
        units: int = 0,
        *,
        id: str = "",
        on_progress: Progress | None = None,
        on_step: OnStep | None = None,
    ) -> Result:
        """Do what a phrase says, and return the result with its still.

        For one motion, `on_progress` is given each report on the way. Anything else ends in an ObjectiveResult, and
        `on_step` is given each of its steps once that is over.
        """
        self._wait_for(self._driver.motions, phrase)
        return self._requests.finish(
            id, lambda id: self.start(phrase, units, id=id, on_progress=on_progress, on_step=on_step)
        )

    def move(self, distance_m: float, *, id: str = "") -> ObjectiveResult:
        """Walk straight, or backward if the distance is negative."""
        return self.pursue(phrasing.move(distance_m), id=id)

    def turn(self, angle_deg: float, *, id: str = "") -> ObjectiveResult:
        """Turn on the spot. Left is positive."""
        return self.pursue(phrasing.turn(angle_deg), id=id)

    def look_around(self, *, id: str = "", on_step: OnStep | None = None) -> ObjectiveResult:
        """Turn a whole circle. Each step has a heading, and its still is in the result's `stills`."""
        return self.pursue("look around", id=id, on_step=on_step)

    def find(self, target: str, *, id: str = "", on_step: OnStep | None = None) -> ObjectiveResult:
        """Turn until a still shows a target, such as "red ball" or "marker 7"."""
        return self.pursue(f"find {target}", id=id, on_step=on_step)

    def approach(self, target: str, *, id: str = "", on_step: OnStep | None = None) -> ObjectiveResult:
        """Find a target, and walk up to it."""
        return self.pursue(f"go to {target}", id=id, on_step=on_step)

    def go_to(self, still_id: str, x: float, y: float, *, id: str = "") -> ObjectiveResult:
        """Walk to a point of the floor in a still, given as shares of its width and height from the top left."""
        return self.pursue(phrasing.go_to(still_id, x, y), id=id)

    def resolve(self, phrase: str, units: int = 0) -> Reading:
        """Say what `do` would make of a phrase. Nothing moves, and nothing stops."""

        def begin(request: Request) -> None:
            def answered(answer: Resolve.Response | None) -> None:
                if answer is None:
                    request.end(causes.NOT_RUNNING.about(node="motion"))
                elif answer.code != causes.OK.code:
                    request.end(causes.Cause(answer.code, causes.REJECTED, answer.message))
                else:
                    steps = tuple(clause.text for clause in answer.clauses)
                    read = causes.OK.about(what=f"It would do: {', then '.join(steps)}.")
                    request.future.set_result(Reading(**vars(read.result(request.id, answer.command)), steps=steps))

            goal = goal_of(phrase, units)
            self._resolver.call(Resolve.Request(command=goal.command, units=goal.units), answered)

        wait_for(self._resolver.reachable)
        return Reading(**vars(self._requests.make("", begin).result()))

    def do_plan(self, plan: JointPlan, *, id: str = "", trial: Joints | None = None) -> Result:
        """As `do`, for a joint plan. A client of the source `calibration` may try it under another calibration."""
        self._wait_for(self._driver.motions)
        return self._requests.finish(id, lambda id: self.start_plan(plan, id=id, trial=trial))

    def face(self, name: str, *, id: str = "") -> Result:
        """Show a face while the robot holds a pose. It stays until a motion cues another."""
        self._wait_for(self._driver.motions)
        return self._requests.finish(id, lambda id: self.start_face(name, id=id))

    def pursue(
        self,
        phrase: str,
        until: str | None = None,
        *,
        units: int = 0,
        max_steps: int = DEFAULT_STEPS,
        max_seconds: float = DEFAULT_SECONDS,
        id: str = "",
        on_step: OnStep | None = None,
    ) -> ObjectiveResult:
        """Repeat a motion until its own still proves the condition `until`. With None, do the phrase once.

        `on_step` is given each step once it is over.
        """
        self._wait_for(self._objectives, phrase)
        return self._requests.finish(
            id,
            lambda id: self.start_pursuit(
                phrase, until, units=units, max_steps=max_steps, max_seconds=max_seconds, id=id, on_step=on_step
            ),
        )

    @contextmanager
    def claim(self) -> Iterator[Future[Result]]:
        """Keep the body for a `with` block, and yield a future that says why the claim has ended. Raises Refusal.

        Lower ranks are refused between its commands too. A stop, or whatever else would end one of them, also voids
        all that follow.
        """
        self._wait_for(self._claims)
        id, decided = uuid.uuid4().hex, threading.Event()
        ended = self._driver.start_goal(
            self._claims, Claim.Goal, id, lambda news: decided.set() if news.accepted else None
        )
        ended.add_done_callback(lambda _: decided.set())
        try:
            decided.wait()
            if ended.done():
                raise causes.Refusal(causes.cause_of(ended.result(), causes.NO_SAFETY))
            self._driver.claims[id] = None
            yield ended
        finally:
            self._driver.claims.pop(id, None)
            self.cancel(id)
            wait([ended], timeout=1.0)

    def stop(self) -> Result:
        """Stop whatever moves, whoever asked for it. It completes when the body has confirmed."""
        wait_for(self._requests.stop.reachable)
        return self.start_stop().result()

    def snapshot(self, *, id: str = "") -> Result:
        """Take a still that is exposed after this call."""
        wait_for(self._driver.capture.reachable)
        return self.start_snapshot(id=id).result()

    def estop(self) -> Result:
        """End the servo pulses, and latch.

        If that is `unconfirmed`, the message says whether it has been stored.
        """
        return self._requests.make("", lambda request: self._estop.engage(request.end, DISCOVERY_S), "estop").result()

    def clear_estop(self) -> Result:
        """Clear the latch. The servos stay limp until the next command."""
        wait_for(self._estop.reachable)
        return self.start_clear_estop().result()

    def calibration(self) -> Joints | None:
        """Return each Joint by name, or None if the body is uncalibrated. Raises Refusal if that cannot be known."""
        wait_for(lambda: (state := self.state) is not None and state.body_connected)
        if (state := self.state) is None or not state.body_connected:
            raise causes.Refusal(causes.NO_BODY if state else causes.NO_SAFETY)
        bodies.require(state, "joints")
        return from_message(state.calibration)

    def calibrate(self, joints: Joints | None) -> Result:
        """Store all eight joints on the body, or with None have it forget them. They apply from the next command."""

        def begin(request: Request) -> None:
            causes.check_not_brain(self._driver.source, "calibrate the body")
            asked = Calibrate.Request(calibration=to_message(joints))
            self._calibrate.call(asked, lambda response: request.end(causes.cause_of(response, causes.NO_SAFETY)))

        wait_for(self._calibrate.reachable)
        return self._requests.make("", begin, "calibrate").result()

    def calibrate_stride(self, ratios: tuple[float, float] | None) -> Result:
        """Store two ratios of real to counted travel, for a walk and for a turn. With None, forget them."""

        def begin(request: Request) -> None:
            causes.check_not_brain(self._driver.source, "calibrate the stride")
            distance, turn = map(float, ratios or (1, 1))
            asked = CalibrateStride.Request(distance_ratio=distance, turn_ratio=turn, reset=ratios is None)
            silent = causes.NOT_RUNNING.about(node="objective")
            self._stride.call(asked, lambda response: request.end(causes.cause_of(response, silent)))

        wait_for(self._stride.reachable)
        return self._requests.make("", begin, "calibrate stride").result()

    def status(self) -> Status:
        """Return the robot's present Status. Raises Refusal if Ainekio is not running."""
        opened: Future[StatusReader] = Future()
        self._requests.mailbox.post(lambda: opened.set_result(StatusReader(self._node)))
        reader = opened.result()
        wait_for(lambda: (state := self.state) is not None and reader.has_all_for(state))
        self._requests.mailbox.post(reader.close)
        if (state := self.state) is None:
            raise causes.Refusal(causes.NO_SAFETY)
        return reader.status(state)

    def start(
        self,
        phrase: str,
        units: int = 0,
        *,
        id: str = "",
        on_progress: Progress | None = None,
        on_step: OnStep | None = None,
    ) -> Future[Result]:
        return self._driver.start(phrase, units, id, on_progress, on_step)

    def start_plan(self, plan: JointPlan, *, id: str = "", trial: Joints | None = None) -> Future[Result]:
        return self._driver.start_plan(plan, id, trial)

    def start_face(self, name: str, *, id: str = "") -> Future[Result]:
        return self._driver.start_face(name, id)

    def start_pursuit(
        self,
        phrase: str,
        until: str | None = None,
        *,
        units: int = 0,
        max_steps: int = DEFAULT_STEPS,
        max_seconds: float = DEFAULT_SECONDS,
        id: str = "",
        on_step: OnStep | None = None,
    ) -> Future[ObjectiveResult]:
        if stops_now(phrase):
            return as_objective(self.start_stop(id=id))
        return as_objective(
            self._driver.start_goal(
                self._objectives, lambda: goal_until(goal_of(phrase, units), until, max_steps, max_seconds), id, on_step
            )
        )

    def start_stop(self, *, id: str = "") -> Future[Result]:
        return self._requests.start_stop(id)

    def start_snapshot(self, *, id: str = "") -> Future[Result]:
        return self._driver.start_snapshot(id)

    def start_estop(self) -> Future[Result]:
        return self._requests.make("", lambda request: self._estop.engage(request.end), "estop")

    def start_clear_estop(self) -> Future[Result]:
        def begin(request: Request) -> None:
            causes.check_not_brain(self._driver.source, "clear the e-stop")
            self._estop.clear(request.end)

        return self._requests.make("", begin, "estop")

    def cancel(self, id: str) -> None:
        """Withdraw the command or objective that was given that id. Its future still gets the result."""
        self._requests.cancel(id)

    def _wait_for(self, goals: Goals, phrase: str = "") -> None:
        if stops_now(phrase):
            wait_for(self._requests.stop.reachable)
        else:
            wait_for(lambda: self.state is not None and goals.reachable())

"""Motions, stops and stills, with no waiting: all that the bridge and node `objective` can ask of the robot.

Robot adds the verbs that block, and those that only an operator may use. Call it from any thread.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any

from rclpy.node import Node

from ainekio_common import bodies, causes, names, phrasing
from ainekio_common.calibration import Joints, to_message
from ainekio_common.ids import check_id
from ainekio_common.requests.goals import MOTION, OBJECTIVE, Goals
from ainekio_common.requests.ordering import Request, Requests
from ainekio_common.results import Progress, Result, Step
from ainekio_common.runtime.calls import Caller
from ainekio_common.stop_words import stops_now
from ainekio_msgs.action import Perform, Pursue
from ainekio_msgs.msg import CommandReport, JointPlan, MotionCatalog, SafetyState
from ainekio_msgs.srv import Capture

CAMERA_SILENT = causes.NOT_RUNNING.about(node="camera")


class Driver:
    def __init__(self, node: Node, source: str) -> None:
        self.source = source
        self.claims: dict[str, None] = {}  # The ids of the open claims, in order. A new goal joins the last.
        self.permit = 0  # If set, new goals carry it in place of the present one, so any stop since voids them.
        self.requests = Requests.of(node)
        self.catalog = MotionCatalog()
        self.capture = Caller(node, Capture, names.CAPTURE_SERVICE, deadline_s=7.0)
        self.motions = Goals(node, MOTION, calibrating=source == CommandReport.SOURCE_CALIBRATION)
        self.objectives = Goals(node, OBJECTIVE)
        names.MOTIONS.subscribe(node, self._on_catalog)

    @property
    def state(self) -> SafetyState | None:
        return self.requests.safety.message

    def reachable(self) -> bool:
        """Whether `safety`, `motion` and `camera` answer."""
        servers = (self.motions, self.requests.stop, self.capture)
        return bool(self.state and self.catalog.names and all(server.reachable() for server in servers))

    def start(
        self,
        phrase: str,
        units: int,
        id: str,
        on_progress: Progress | None = None,
        on_step: Callable[[Step], None] | None = None,
    ) -> Future[Result]:
        """Send a phrase to `motion`, and on to `objective` only if it takes several commands."""
        if stops_now(phrase):
            return self.requests.start_stop(id, phrase)

        def on_result(request: Request, goal: Perform.Goal, result: Result) -> None:
            def pursuit() -> Pursue.Goal:
                same = {name: getattr(goal, name) for name in ("command", "units", "source", "claim")}
                return Pursue.Goal(**same, stamp=self.requests.stamp(time.time()))

            if result.code == causes.NEEDS_PURSUE.code:
                self.requests.send_on(request, goal.permit, self.objectives, pursuit, on_step)
            else:
                request.future.set_result(result)

        return self.start_goal(self.motions, lambda: goal_of(phrase, units), id, on_progress, on_result)

    def start_plan(self, plan: JointPlan, id: str, trial: Joints | None = None) -> Future[Result]:
        return self.start_goal(self.motions, lambda: Perform.Goal(plan=plan, trial=to_message(trial)), id)

    def start_face(self, name: str, id: str) -> Future[Result]:
        return self.start_goal(self.motions, lambda: Perform.Goal(face=name), id)

    def start_goal(
        self,
        goals: Goals,
        make_goal: Callable[[], Any],
        id: str,
        on_news: Callable[[Any], None] | None = None,
        on_result: Callable[[Request, Any, Result], None] | None = None,
    ) -> Future[Result]:
        """`make_goal` may raise Refusal. A goal that names a source, an owner, a permit or a claim keeps it."""
        made_s, claim = time.time(), ["", *self.claims][-1]
        permit_then = self.permit or self.requests.present_permit()

        def begin(request: Request) -> None:
            check_id(request.id)
            goal = make_goal()
            goal.source, goal.stamp = goal.source or self.source, self.requests.stamp(made_s)
            goal.claim, goal.permit = goal.claim or claim, goal.permit or permit_then
            done = partial(on_result, request, goal) if on_result else None
            self.requests.take_permit(
                request, lambda permit: self.requests.send(request, permit, goals, lambda: goal, on_news, done)
            )

        return self.requests.make(id, begin)

    def start_snapshot(self, id: str) -> Future[Result]:
        def begin(request: Request) -> None:
            def answered(response: Any) -> None:
                result = causes.cause_of(response, CAMERA_SILENT).result(request.id, request.command)
                request.future.set_result(replace(result, still=response.still) if result.completed else result)

            check_id(request.id)
            bodies.require(self.state, "camera")
            if not self.capture.reachable():
                raise causes.Refusal(CAMERA_SILENT)
            self.capture.check_room()
            self.capture.call(Capture.Request(id=request.id), answered)

        return self.requests.make(id, begin, "snapshot")

    def _on_catalog(self, catalog: MotionCatalog) -> None:
        self.catalog = catalog


def goal_of(phrase: str, units: int) -> Perform.Goal:
    """Raises Refusal."""
    phrasing.check_length(phrase)
    if not phrase.replace("\t", "").strip().isprintable():
        raise causes.Refusal(causes.MALFORMED.about(why="a command is one line of printable characters"))
    if not isinstance(units, int) or units < 0:
        raise causes.Refusal(causes.MALFORMED.about(why="units is a whole number from 0"))
    return Perform.Goal(command=phrase, units=min(units, 2**32 - 1))

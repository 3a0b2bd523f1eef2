"""Measured moves. Each goes in legs that are short enough for the stills before and after one to overlap."""

import math

from ainekio_common.causes import Refusal
from ainekio_common.claims import BRAIN
from ainekio_common.results import Result
from ainekio_msgs.action import Perform
from ainekio_msgs.msg import Clause, ObjectiveReport, Stride, Travel
from ainekio_tasks import endings
from ainekio_tasks.comparison import Leg
from ainekio_tasks.odometry import Estimate
from ainekio_tasks.steps import Steps

WALK_LEG_M = 0.57  # Four whole strides, which vary less than shortened ones.
SHORTEST_LEG_M = 0.1
TURN_LEG_VIEWS = 0.7  # Of the camera's field of view.
TURN_TOLERANCE_RAD = math.radians(1.0)
WALK_TOLERANCE_RAD = math.radians(2.0)
MAX_TRIMS = 2
WINDOW_RAD = (math.radians(8), math.radians(20))  # The narrowest and the widest.


class Mover:
    def __init__(self, steps: Steps) -> None:
        self.steps, self.lens = steps, steps.services.lens
        self.turn_leg_rad = TURN_LEG_VIEWS * self.lens.horizontal_view_rad
        self._odometry = steps.services.odometry
        self._other_foot = False
        self._all_seen = True  # Whether stills have measured all of the travel so far.

    @property
    def pose(self) -> Estimate:
        return self._odometry.estimate

    async def motion(self, clause: Clause) -> Result:
        self.check_fence(clause.travel.forward_m, known=clause.travel.kind != Travel.UNKNOWN)
        self._all_seen = False
        if self.steps.report.travel_basis:
            self._note_basis(seen=False)
        return await self.steps.play(Perform.Goal(command=clause.text))

    async def timed(self, clause: Clause) -> None:
        """Play it as one command, so that it lasts exactly its time. No stills correct it or check its progress."""
        counts = self._odometry.state.capabilities.joints
        self.check_fence(clause.travel.forward_m * self._odometry.scale.distance, known=counts)
        if counts:
            self._note_basis(seen=False)
        stride = Stride(
            forward_m=clause.travel.forward_m, turn_rad=clause.travel.turn_rad, duration_s=clause.duration_s
        )
        await self.steps.play(Perform.Goal(stride=stride))

    async def turn(self, angle_rad: float) -> None:
        await self.stand_and_look()
        goal_rad = self.pose.yaw_rad + angle_rad
        for legs in range(math.ceil(abs(angle_rad) / (self.turn_leg_rad if self.steps.view else math.pi)), 0, -1):
            await self.leg(0, (goal_rad - self.pose.yaw_rad) / legs)
        await self._trim(goal_rad, TURN_TOLERANCE_RAD)

    async def walk(self, distance_m: float) -> None:
        """Each leg also steers back to the heading with which it set off."""
        self.check_fence(distance_m)
        await self.stand_and_look()
        heading_rad, left_m = self.pose.yaw_rad, distance_m
        while left_m:
            leg_m = left_m if abs(left_m) < WALK_LEG_M + SHORTEST_LEG_M else math.copysign(WALK_LEG_M, left_m)
            await self.leg(leg_m, heading_rad - self.pose.yaw_rad)
            left_m -= leg_m
        await self._trim(heading_rad, WALK_TOLERANCE_RAD)

    async def stand_and_look(self) -> None:
        """Stand, and make sure that there is a still from that pose if the camera gives one."""
        if self._odometry.state.posture != "standing":
            await self.steps.play(Perform.Goal(command="stand"))
        elif not self.steps.view and self._odometry.state.capabilities.camera:
            await self.steps.look()

    async def leg(self, forward_m: float, turn_rad: float) -> None:
        """Play one stretch of the steered gait, and correct its count. Raises Refusal if it got nowhere."""
        self.check_fence(forward_m)
        steps, odometry, before = self.steps, self._odometry, self.steps.view
        nominal = {"forward_m": forward_m / odometry.scale.distance, "turn_rad": turn_rad / odometry.scale.turn}
        stride = Stride(**nominal, other_foot=self._other_foot and bool(forward_m))
        self._other_foot ^= bool(forward_m)
        was_seen = self._all_seen
        self._note_basis(seen=False)  # Until the stills have measured it.
        await steps.play(Perform.Goal(stride=stride))
        if not (before and steps.view and odometry.last.id == steps.report.step.action_id):
            return
        leg = Leg(forward_m, turn_rad, min(max(3 * odometry.turn_doubt_rad, WINDOW_RAD[0]), WINDOW_RAD[1]))
        seen = await steps.measured(steps.services.compare(bytes(before.image.data), bytes(steps.view.image.data), leg))
        if seen.stalled:
            odometry.stall()
            stalled = endings.NO_PROGRESS.about(before=before.id, after=steps.view.id)
            steps.report.step.outcome, steps.report.step.code = stalled.outcome, stalled.code
            raise Refusal(stalled)
        if seen.turn_rad is not None:
            odometry.correct(seen.turn_rad, seen.doubt_rad)
            self._all_seen = was_seen
            self._note_basis(seen=not forward_m)

    def check_fence(self, forward_m: float, known: bool = True, turn_first_rad: float = 0.0) -> None:
        """Raises Refusal."""
        self._check_fence(self.pose.moved(0, turn_first_rad), forward_m, known)

    def check_route(self, clauses: list[Clause]) -> None:
        """Refuse a route that can be seen to leave the fence, before anything moves."""
        pose = self.pose
        for clause in clauses:
            if clause.target or clause.still_id:  # Where these end is not known yet.
                return
            self._check_fence(pose, clause.travel.forward_m, known=clause.travel.kind != Travel.UNKNOWN)
            pose = pose.moved(clause.travel.forward_m, clause.travel.turn_rad)

    def _check_fence(self, start: Estimate, forward_m: float, known: bool) -> None:
        """A robot that has strayed outside may still turn, and walk back."""
        if not (fence_m := self.steps.services.fence_m) or self.steps.report.source != BRAIN:
            return
        if not known:
            raise Refusal(endings.UNCOUNTED_GAIT)
        from_m, to_m = (self._odometry.anchor.way_to(*start.at(ahead_m))[0] for ahead_m in (0, forward_m))
        if to_m > max(fence_m, from_m):
            raise Refusal(endings.OUTSIDE_FENCE.about(distance_m=to_m, fence_m=fence_m))

    async def _trim(self, goal_rad: float, tolerance_rad: float) -> None:
        for _ in range(MAX_TRIMS):
            if abs(goal_rad - self.pose.yaw_rad) > tolerance_rad:
                await self.leg(0, goal_rad - self.pose.yaw_rad)

    def _note_basis(self, seen: bool) -> None:
        self._all_seen &= seen
        self.steps.report.travel_basis = ObjectiveReport.SEEN if self._all_seen else ObjectiveReport.COUNTED

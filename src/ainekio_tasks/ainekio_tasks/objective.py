"""One objective: carry out a phrase, or repeat it until its own still proves a condition. It is handed the time."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from ainekio_common import bodies, causes
from ainekio_common.causes import Cause, Refusal
from ainekio_common.conditions import Condition, read_target
from ainekio_common.requests.objectives import VISUAL
from ainekio_msgs.action import Claim, Pursue
from ainekio_msgs.msg import Clause, ObjectiveReport, Still
from ainekio_msgs.srv import Resolve
from ainekio_tasks import endings, seeking
from ainekio_tasks.goal import check, report_of
from ainekio_tasks.moves import Mover
from ainekio_tasks.steps import Services, Steps
from ainekio_tasks.task import Task

DISCOVERY_S = 2.0
SEEKERS = {Clause.FIND: seeking.find, Clause.FACE: seeking.face, Clause.APPROACH: seeking.approach}
REPEATABLE = (Clause.MOTION, Clause.MOVE, Clause.TURN, Clause.TIMED)
NEED_NO_STRIDE = (Clause.MOTION, Clause.PAUSE, Clause.LOOK)


class Objective:
    def __init__(self, goal: Pursue.Goal, age_s: float, task: Task, services: Services) -> None:
        """Raises Refusal."""
        self.report, self.task = report_of(goal), task
        self.steps = Steps(self.report, task, services)
        self.cited: Still | None = None  # The still that its outcome cites.
        self._condition = check(self.report, age_s)
        self._services, self._mover = services, Mover(self.steps)
        self._coroutine = self._pursue(
            Claim.Goal(source=goal.source, owner=goal.owner, permit=goal.permit, claim=goal.claim)
        )

    def step(self, now_s: float) -> bool:
        """Return whether it goes on. Call it after anything that it may be waiting for, and a few times a second."""
        report, steps = self.report, self.steps
        self.task.now_s = now_s
        if steps.elapsed_s >= report.max_seconds:
            ending = endings.OUT_OF_TIME if steps.cited and self._condition else endings.NO_TIME
            self.task.end(steps.citing(ending, seconds=report.max_seconds))
        if cause := self.task.step(self._coroutine, now_s):
            judged = cause.outcome in (ObjectiveReport.MET, ObjectiveReport.NOT_MET)
            self.cited = steps.cited if judged else steps.view if cause.outcome == causes.COMPLETED else None
            report.outcome, report.code, report.message = cause.outcome, cause.code, cause.message + self._account()
            report.still_id = self.cited.id if self.cited else ""
            steps.tell(ObjectiveReport.EVENT_ENDED)
        return not cause

    def replace_waiting(self, objectives: Iterable["Objective"]) -> None:
        """Once it is admitted, an older one of its rank that is still waiting must not take its place.

        `objectives` are in order of arrival.
        """
        for older in takewhile(lambda other: other is not self, objectives):
            if older.report.source == self.report.source and not older.task.granted:
                older.task.end(causes.REPLACED)

    def pictures(self) -> dict[str, object]:
        """The fields `still` and `stills` of its result."""
        others = [still for still in self.steps.stills if still is not self.cited and not self._condition]
        return {"still": self.cited or Still(), "stills": others}

    async def _pursue(self, claim: Claim.Goal) -> Cause:
        clauses = await self._resolve()
        self._check(clauses)
        await self.task.claim(claim)
        self.steps.admit()
        try:
            return await (self._repeat(clauses[0], self._condition) if self._condition else self._carry_out(clauses))
        except Refusal as refusal:
            cause, step = refusal.cause, self.report.step
            # It may have moved by now, so nothing makes it `rejected`.
            cause = replace(cause, outcome=causes.FAILED) if cause.outcome == causes.REJECTED else cause
            where = f" It ended in step {step.number}: {step.command}." * (len(clauses) > 1)
            return replace(cause, message=cause.message + where)

    async def _resolve(self) -> list[Clause]:
        """This comes before the claim, so that an objective which is refused leaves the one under way alone."""
        services, report = self._services, self.report
        await self.task.until(lambda: not services.absent(self._condition), DISCOVERY_S)
        if absent := services.absent(self._condition):
            raise Refusal(absent)
        asked = services.resolve(Resolve.Request(command=report.command, units=report.units))
        await self.task.until(asked.done)
        if (answer := asked.result()) is None:
            raise Refusal(causes.NOT_RUNNING.about(node="motion"))
        if answer.code != causes.OK.code:
            raise Refusal(Cause(answer.code, causes.REJECTED, answer.message))
        report.command, report.units = answer.command, answer.units
        if answer.clauses[-1].kind in SEEKERS:
            report.basis = VISUAL
        return list(answer.clauses)

    def _check(self, clauses: list[Clause]) -> None:
        """Refuse now whatever can be known to fail, so that no part of it is done."""
        state, kinds = self._services.odometry.state, {clause.kind for clause in clauses}
        if Clause.STOP in kinds:
            self.task.stop()
            raise Refusal(causes.TAKEN_AS_STOP)
        if self._condition and (len(clauses) > 1 or clauses[0].kind not in REPEATABLE):
            raise Refusal(causes.MALFORMED.about(why="a condition goes with one motion or one measured move"))
        if self._condition:
            bodies.require(state, "camera")
        if not kinds.issubset(NEED_NO_STRIDE):
            if state.body_connected and not state.calibration.calibrated:
                raise Refusal(endings.CANNOT_MEASURE)
            if self._services.stride_fault:
                raise Refusal(self._services.stride_fault)
        self._mover.check_route(clauses)
        if clauses[0].kind == Clause.GO_TO:
            seeking.place_of(self._mover, clauses[0])

    async def _repeat(self, clause: Clause, condition: Condition) -> Cause:
        steps = self.steps
        for number in range(self.report.max_steps + 1):
            with steps.step(clause.text if number else "look", first_look=not number):
                await (self._move(clause) if number else steps.look())
                verdict = await steps.judge(condition)
            if verdict.met:
                return steps.citing(endings.MET, when=f"after {_count(number)}" if number else "without moving")
        return steps.citing(endings.OUT_OF_STEPS, steps=_count(self.report.max_steps))

    async def _carry_out(self, clauses: list[Clause]) -> Cause:
        said = ""
        for clause in clauses:
            if clause.kind in SEEKERS and (target := read_target(clause.target)):
                await SEEKERS[clause.kind](self._mover, target)
            elif clause.kind == Clause.LOOK_AROUND:
                await seeking.look_around(self._mover)
            elif clause.kind == Clause.GO_TO:
                await seeking.go_to(self._mover, clause)
            else:
                with self.steps.step(clause.text):
                    said = await self._move(clause)
        if clauses[-1].kind in SEEKERS:
            return self.steps.citing(endings.MET, when=f"after {_count(len(self.steps.over))}")
        return causes.OK.about(what=said if said and len(clauses) == 1 else f"Finished {self.report.command}.")

    async def _move(self, clause: Clause) -> str:
        """Do one step. For a motion, return what its result says."""
        mover, travel = self._mover, clause.travel
        match clause.kind:
            case Clause.MOTION:
                return (await mover.motion(clause)).message
            case Clause.MOVE:
                await mover.walk(travel.forward_m)
            case Clause.TURN:
                await mover.turn(travel.turn_rad)
            case Clause.TIMED:
                await mover.timed(clause)
            case Clause.PAUSE:
                await self.task.until(lambda: False, clause.duration_s)
                await self.steps.look()
                self.report.step.outcome, self.report.step.code = causes.COMPLETED, causes.OK.code
            case Clause.LOOK:
                await self.steps.look()
                self.steps.evidence()
        return ""

    def _account(self) -> str:
        report = self.report
        if not report.travel_basis:
            return ""
        turned_deg = round(math.degrees(report.turned_rad))
        moved = f"walked {abs(report.moved_m):.2f} m{' backward' * (report.moved_m < 0)}"
        turned = f"turned {'right' if turned_deg < 0 else 'left'} {abs(turned_deg)} degree"
        turned += "s" * (abs(turned_deg) != 1)
        did = [moved] * (abs(report.moved_m) >= 0.005) + [turned] * bool(turned_deg)
        basis = "as its stills show" if report.travel_basis == ObjectiveReport.SEEN else "by its own count"
        return f" It {' and '.join(did)}, {basis}." if did else ""  # Totals of none do not mean that it stood still.


def _count(steps: int) -> str:
    return f"{steps} step{'s' * (steps != 1)}"

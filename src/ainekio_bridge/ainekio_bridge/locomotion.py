"""Carries out a `move` that has a goal, in short legs that are each an ordinary phrase. It is handed the time.

MetaHuman watches the robot's measurements, steers by updates, and ends a move with one of speed 0. Its steering comes
too late to stop a small robot within centimetres, so the robot steers itself to whatever it can measure, and follows
the updates only toward a visual goal. It then stands until MetaHuman has seen that it is there.
"""

import math
import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from ainekio_bridge import capabilities, legs
from ainekio_bridge.actions import Kind, Order
from ainekio_bridge.link import Link
from ainekio_bridge.moves import Controls, Goal, GoalKind, Update
from ainekio_bridge.ports import Body, View
from ainekio_bridge.sight import Sight
from ainekio_client import ObjectiveResult, Result
from ainekio_common import bodies, causes
from ainekio_common.causes import CANCELLED, FAILED, REJECTED, Cause, Refusal
from ainekio_common.results import Pose

SETTLE_S = 0.15  # The pose estimate lags a leg's result by up to this.
EASE_S = 1.5  # The longest that a move's still waits for the robot to stand.
ARRIVED_S = 5.0  # How long it stands at its goal for MetaHuman to end the move.
ATTENTION_S = 5.0  # An open-ended move begins a leg only this soon after an update or a `captureImage`.
NEGLECT_S = 20.0
LOST_S = 8.0
MAX_S, MAX_PATH_M = 120.0, 4.0
MAX_TRIES = 3  # At a distance or a turn.
OPEN_ENDED = (GoalKind.VISUAL, GoalKind.FOLLOW)

ARRIVED = causes.OK.about(what="The robot is at its goal, by its own estimate.")
ENDED = causes.OK.about(what="The move was ended as asked.")
HALTED = Cause("withdrawn", CANCELLED, "The move was halted short of its goal.")
NEGLECTED = Cause("owner_gone", CANCELLED, f"The move had no update or look for {NEGLECT_S:g} s, so it was ended.")
TOO_LONG = Cause("out_of_time", FAILED, f"One move lasts {MAX_S:g} s and {MAX_PATH_M:g} m at most. Send another.")
TOO_FINE = Cause("out_of_steps", FAILED, "The robot could not get within that tolerance. Allow a wider one.")
TARGET_LOST = Cause("target_lost", FAILED, "The target is no longer seen. Take a picture, and choose it again.")
NO_ESTIMATE = Cause("unsupported", REJECTED, "The robot has no estimate of its pose. Use requestMotion.")
NOT_MOVING = Cause("not_moving", REJECTED, "That move is not under way. Send a new one.")
OLD_REVISION = Cause("stale", REJECTED, "A later revision has been taken. Give each update a higher one.")


@dataclass
class _Move:
    id: str
    goal: Goal
    done: Callable[[Result], None]
    start: Pose
    permit: int
    boot_id: int | None
    began_s: float
    attended_s: float
    controls: Controls
    revision: int = 0
    leg_id: str = ""
    legs: int = 0
    path_m: float = 0.0
    rested_s: float = -math.inf
    met_s: float = math.inf
    ending: Cause | None = None


class Locomotion:
    def __init__(self, link: Link, body: Body, sight: Sight) -> None:
        self._link = link
        self._body = body
        self._sight = sight
        self._move: _Move | None = None
        self._captures: list[tuple[Callable[[], None], float]] = []  # Each waits for the robot to have eased to stand.

    @property
    def in_mid_leg(self) -> bool:
        return bool(self._move and self._move.leg_id)

    def start(self, id: str, goal: Goal, done: Callable[[Result], None]) -> None:
        """Raises Refusal."""
        view, now_s = self._body.view(), self._link.now_s
        bodies.require(view.state, "joints" if goal.kind in (GoalKind.DISTANCE, GoalKind.TURN) else "camera")
        if view.pose is None:
            raise Refusal(NO_ESTIMATE)
        if goal.kind in (GoalKind.APPROACH, GoalKind.FOLLOW):
            self._sight.aim(goal)
        self.end(causes.REPLACED)
        self._move = _Move(id, goal, done, view.pose, view.permit, view.boot_id, now_s, now_s, goal.controls)
        self.step()

    def steer(self, update: Update) -> Cause:
        move, controls = self._move, update.controls
        if not move or move.id != update.action_id or move.ending:
            return NOT_MOVING
        if not controls.speed:
            self.step()
            self.end(ENDED if move.goal.kind in OPEN_ENDED else ARRIVED if move.met_s < math.inf else HALTED)
            return causes.OK.about(what="The robot is halting.")
        if update.revision <= move.revision:
            return OLD_REVISION
        given = {name: value for name, value in vars(controls).items() if value is not None}
        move.revision, move.controls = update.revision, replace(move.controls, **given)
        self.attend()
        steered = move.goal.kind is GoalKind.VISUAL
        return causes.OK.about(what="The next leg follows it." if steered else "The robot steers itself to this goal.")

    def attend(self) -> None:
        if self._move:
            self._move.attended_s = self._link.now_s

    def cancel(self, id: str) -> None:
        if self._move and self._move.id == id:
            self.end(causes.WITHDRAWN)

    def end(self, cause: Cause) -> None:
        """The first cause stands."""
        if (move := self._move) and not move.ending:
            move.ending = cause
            if move.leg_id:
                self._body.cancel(move.leg_id)
            else:
                self._finish(move, cause)

    def step(self) -> None:
        for capture, due_s in list(self._captures):
            if self._link.now_s > due_s or not ((state := self._body.view().state) and state.moving):
                self._captures.remove((capture, due_s))
                capture()
        if not (move := self._move) or move.ending:
            return
        view, now_s = self._body.view(), self._link.now_s
        try:
            self._check(move, view)
            advice = self._advise(move, view.pose or move.start)
        except Refusal as refusal:
            self.end(refusal.cause)
            return
        if advice.met and move.goal.kind not in OPEN_ENDED:
            move.met_s = min(move.met_s, now_s)
        if move.leg_id or now_s - move.rested_s < SETTLE_S:
            return
        if move.goal.kind in OPEN_ENDED:
            if advice.phrase and now_s - move.attended_s < ATTENTION_S:
                self._set_off(move, advice.phrase)
        elif advice.met:
            if now_s - max(move.met_s, move.rested_s) > ARRIVED_S:
                self.end(ARRIVED)
        elif advice.phrase and (move.legs < MAX_TRIES or move.goal.kind is GoalKind.APPROACH):
            self._set_off(move, advice.phrase)
        elif not self._awaits_look(move):
            self.end(TOO_FINE)

    def _check(self, move: _Move, view: View) -> None:
        """Between its legs a move holds no claim, so nothing else would tell it of a stop. Raises Refusal."""
        now_s = self._link.now_s
        if view.permit != move.permit:
            raise Refusal(causes.STOPPED)
        if not move.leg_id and view.boot_id and view.boot_id != move.boot_id:
            raise Refusal(causes.RESTARTED.about(what="body"))
        under_way = move.legs or now_s - move.began_s > SETTLE_S  # Before that, its first leg gets its own refusal.
        if under_way and not move.leg_id and (reasons := capabilities.lockouts(view)):
            raise Refusal(replace(causes.PREEMPTED, message=reasons[0]))
        if now_s - move.began_s > MAX_S or (move.path_m > MAX_PATH_M and move.goal.kind is not GoalKind.DISTANCE):
            raise Refusal(TOO_LONG)
        if move.goal.kind in OPEN_ENDED and now_s - move.attended_s > NEGLECT_S:
            raise Refusal(NEGLECTED)

    def _advise(self, move: _Move, pose: Pose) -> legs.Advice:
        """Raises Refusal."""
        goal = move.goal
        match goal.kind:
            case GoalKind.DISTANCE:
                return legs.to_distance(goal, move.start, pose)
            case GoalKind.TURN:
                return legs.to_heading(goal, move.start, pose)
            case GoalKind.VISUAL:
                return legs.by_controls(move.controls)
        if self._awaits_look(move):
            if not move.leg_id and self._link.now_s - max(move.rested_s, move.began_s, self._seen_s()) > LOST_S:
                raise Refusal(TARGET_LOST)
            return legs.Advice(False, "")
        if spot := goal.contact and self._sight.spot:
            return legs.to_place(goal, spot.place, pose)
        if seen := self._sight.sighting:
            return legs.to_height(goal, seen, pose)
        raise Refusal(TARGET_LOST)

    def _awaits_look(self, move: _Move) -> bool:
        """A place on the floor can be approached blind. Any other target must have been seen since the last leg."""
        if move.goal.kind is GoalKind.FOLLOW or (move.goal.kind is GoalKind.APPROACH and not move.goal.contact):
            return self._seen_s() < max(move.rested_s, self._link.now_s - LOST_S)
        return False

    def _seen_s(self) -> float:
        return seen.seen_s if (seen := self._sight.sighting) else -math.inf

    def _set_off(self, move: _Move, phrase: str) -> None:
        def ended(result: Result) -> None:
            move.leg_id, move.rested_s = "", self._link.now_s
            move.path_m += abs(result.moved_m or 0) if isinstance(result, ObjectiveResult) else 0
            if not (move.ending or result.completed) or result.progress_unknown:
                outcome = FAILED if move.legs > 1 and result.outcome in (REJECTED, causes.EXPIRED) else result.outcome
                move.ending = Cause(result.code, outcome, result.message, result.progress_unknown)
            if move.ending:
                self._finish(move, move.ending)

        move.leg_id, move.legs = uuid.uuid4().hex, move.legs + 1
        self._body.start(move.leg_id, Order(Kind.MOTION, phrase), ended)

    def _finish(self, move: _Move, cause: Cause) -> None:
        """A move that has completed gets a still of its own, as any other action does."""

        def captured(capture: Result) -> None:
            failure = "" if capture.still else capture.code
            move.done(replace(result, still=capture.still, still_failure=failure))

        self._move = None if self._move is move else self._move
        pose = self._body.view().pose or move.start
        moved_m, turned_deg = legs.way_to((pose.x, pose.y), move.start)[0], math.degrees(pose.yaw - move.start.yaw)
        travel = f" It is {moved_m:.2f} m and {turned_deg:+.0f} degrees from where it set off." * bool(move.legs)
        result = replace(cause, message=cause.message + travel).result(move.id, "move")
        if result.completed:
            capture = partial(self._body.start, move.id, Order(Kind.CAPTURE), captured)
            self._captures.append((capture, self._link.now_s + EASE_S))
        else:
            move.done(result)

"""Moves that have a goal, driven by the stand-in's Active Task, on a body that does each phrase in a second."""

import math
import re

import pytest

from ainekio_bridge import locomotion
from ainekio_bridge.actions import Kind
from ainekio_bridge.ports import Route
from ainekio_bridge.sight import Box
from ainekio_client import ObjectiveResult, Result
from ainekio_common import causes
from ainekio_common.conditions import Target, Where
from ainekio_common.lens import Lens
from ainekio_common.results import Pose
from ainekio_msgs.msg import CommandReport
from metahuman_standin import TODAY, ActiveTask
from metahuman_standin.wire import iso
from stepped_bridge import BOOT_ID, HANG, SESSION, SteppedBridge, stamp

BALL, BALL_M, LENS = Target(colour="red"), 0.06, Lens()
VISUAL = {"kind": "visual"}


class Walker(SteppedBridge):
    """It turns and walks a tenth less than it is asked to, and sees a ball."""

    def __init__(self, folder):
        self.ball, self.leg_s, self._legs = (0.9, 0.15), 1, {}
        super().__init__(folder, TODAY)

    @property
    def pose(self):
        return self.robot["pose"]

    def phrases(self):
        return [order.text for order in self.orders if order.kind is Kind.MOTION]

    def start(self, id, order, done):
        super().start(id, order, done)
        self._legs[id] = order, self.steady_s() + self.leg_s * (order.kind is Kind.MOTION)

    def run(self, seconds=0.5):
        for _ in range(round(seconds * 20)):
            super().run(0.05)
            for id, (order, due_s) in list(self._legs.items()):
                if self.steady_s() >= due_s and self._legs.pop(id) and id in self.running:
                    self.running.pop(id)(self._carry_out(id, order))

    def _carry_out(self, id, order):
        if order.kind is not Kind.MOTION:
            return Result(id, "completed", "ok", "Done.", still=self.still(id))
        turn_rad, way_m = 0.0, 0.0
        for clause in order.text.split(", then "):
            amount = 0.9 * float(re.search(r"[\d.]+", clause)[0]) * (-1 if re.search("right|back", clause) else 1)
            turn_rad, way_m = (math.radians(amount), way_m) if "degree" in clause else (turn_rad, amount)
        yaw = self.pose.yaw + turn_rad
        self.robot["pose"] = Pose(self.pose.x + way_m * math.cos(yaw), self.pose.y + way_m * math.sin(yaw), yaw)
        return ObjectiveResult(id, "completed", "ok", "Done.", moved_m=way_m)

    def range_m(self):
        return math.dist(self.ball, (self.pose.x, self.pose.y))

    def where(self):
        """Found by trying each point of the picture's middle row and column, as the lens has no inverse."""
        bearing_rad = math.atan2(self.ball[1] - self.pose.y, self.ball[0] - self.pose.x) - self.pose.yaw
        shares = [each / 1000 for each in range(1, 1000)]
        x = min(shares, key=lambda x: abs(LENS.bearing_rad(x) - bearing_rad))
        foot = min(shares, key=lambda y: abs(math.hypot(*(LENS.floor_point(x, y) or (9, 9))) - self.range_m()))
        height = BALL_M * LENS.focal_heights / LENS.floor_depth_m(foot)
        return Where(x=x, y=foot - height / 2, size=0.75 * height, foot=foot)

    def recognise(self, jpeg, colours, done):
        self.things = [(BALL, self.where())] if self.ball else []
        super().recognise(jpeg, colours, done)

    def read(self, **fields):
        read_id = self.server.read_camera(SESSION, **fields)
        return self.run_until(lambda: self.server.reads[read_id])

    def selected(self):
        chosen = self.read(operation="select", box=vars(Box.around(self.where())), frame={"dataUrl": ","})["vision"]
        self.run(2)
        return {name: chosen[name] for name in ("trackId", "queryId")}

    def set_task(self, goal, **motion):
        self.run()
        task = self.server.task = ActiveTask(SESSION, goal, {"direction": "forward"} | motion)
        self.run_until(lambda: self.phrases() or task.outcome)
        return task

    def ending(self, task):
        self.run_until(lambda: task.outcome, 300)
        phrases = self.phrases()
        self.run(10)
        assert (self.phrases(), self.server.slots.open_tasks()) == (phrases, [])
        return task.outcome, *self.codes(task.motion_id)


@pytest.fixture
def walker(tmp_path):
    return Walker(tmp_path)


@pytest.mark.parametrize(("direction", "end"), [("forward", (0.5, 0)), ("back", (-0.5, 0)), ("left", (0, 0.5))])
def test_a_distance_is_walked_until_metahuman_measures_it_too(walker, direction, end):
    goal = {"kind": "distance", "direction": direction, "metres": 0.5, "tolerance": 0.03}
    task = walker.set_task(goal, direction=direction)
    assert walker.ending(task) == ("reached", "ok")
    assert math.dist((walker.pose.x, walker.pose.y), end) <= 0.03
    (observation,) = walker.observations("feedback")
    assert observation["visual"]["metadata"]["actionId"] == task.motion_id


@pytest.mark.parametrize("degrees", [90, -270])
def test_a_turn_is_measured_past_a_half_turn(walker, degrees):
    task = walker.set_task({"kind": "relativeTurn", "degrees": degrees, "tolerance": 5}, direction="left")
    assert walker.ending(task) == ("reached", "ok")
    assert math.degrees(walker.pose.yaw) == pytest.approx(degrees, abs=5)


def test_a_tolerance_that_cannot_be_kept_is_never_reported_as_met(walker):
    task = walker.set_task({"kind": "relativeTurn", "degrees": 90, "tolerance": 0.01}, direction="left")
    assert walker.ending(task) == ("failed", "out_of_steps")


def test_a_visual_goal_follows_the_updates_until_the_model_is_satisfied(walker):
    task = walker.set_task(VISUAL, forward=0, turn=50)
    walker.run(2)
    task.motion |= {"forward": 100, "turn": 0}
    walker.run(2)
    task.satisfied = True
    assert walker.ending(task) == ("reached", "ok")
    assert ["left" in walker.phrases()[0], walker.pose.x > 0.1] == [True, True]


def test_a_place_on_the_floor_is_approached_blind(walker):
    where, ball = walker.where(), walker.ball
    walker.ball = None
    walker.run(5)
    target = {"frameId": "f", "frameTimestamp": iso(walker.server.now_ms)}
    target["groundContact"] = {"x": where.x, "y": where.foot}
    proximity = {"kind": "metric", "metres": 0.3, "tolerance": 0.03}
    task = walker.set_task({"kind": "approach", "target": target, "proximity": proximity})
    assert walker.ending(task) == ("reached", "ok")
    assert math.dist(ball, (walker.pose.x, walker.pose.y)) == pytest.approx(0.3, abs=0.05)


@pytest.mark.parametrize(("frame_id", "walks"), [("in mid-turn", False), ("its own", True)])
def test_a_place_is_not_taken_from_a_picture_in_the_middle_of_a_motion(walker, frame_id, walks):
    walker.run(5)
    target = {"frameId": frame_id, "frameTimestamp": iso(walker.server.now_ms), "groundContact": {"x": 0.5, "y": 0.8}}
    walker.run(1)
    walker.robot["last"] = CommandReport(stamp=stamp(walker.wall_s()), played_s=4.0, still_id="its own")
    proximity = {"kind": "metric", "metres": 0.3, "tolerance": 0.03}
    walker.set_task({"kind": "approach", "target": target, "proximity": proximity})
    assert bool(walker.phrases()) == walks


def toward(walker, kind):
    proximity = {"kind": "imageRelative", "boxHeight": 0.25, "tolerance": 0.03}
    return walker.set_task({"kind": kind, "target": walker.selected(), "proximity": proximity})


@pytest.mark.parametrize("leg_s", [1, 12])
def test_a_selected_thing_is_approached_until_it_looks_big_enough(walker, leg_s):
    walker.leg_s = leg_s
    assert walker.ending(toward(walker, "approach")) == ("reached", "ok")
    assert Box.around(walker.where()).height == pytest.approx(0.25, abs=0.03)


def test_a_thing_is_followed_as_it_moves_and_the_move_ends_when_it_is_lost(walker):
    task = toward(walker, "follow")
    for _ in range(8):
        walker.ball = walker.ball[0] + 0.1, walker.ball[1]
        walker.send({"type": "captureImage"})
        walker.run(2.5)
    assert (walker.pose.x > 1, task.outcome) == (True, "")
    walker.ball = None
    assert walker.ending(task)[0] == "no fresh target"


def test_what_cannot_be_tracked_is_refused_with_what_can(walker):
    assert "markers" in walker.read(operation="search", labels=["person"])["error"]
    assert "markers" in walker.read(operation="select", box=vars(Box(0, 0, 0.1, 0.1)), frame={})["error"]
    assert walker.read(operation="search", labels=["red ball", "cat"])["vision"]["labelsNotSearched"] == ["cat"]
    walker.run(2)
    assert walker.server.sessions[SESSION].observation["state"]["perception"]["objects"]
    walker.read(operation="release")
    looks = len(walker.orders)
    walker.run(5)
    assert len(walker.orders) == looks


def vanish(walker):
    walker.silence_the_stream()
    for route in Route:
        walker.trouble[route].extend([HANG] * 50)


@pytest.mark.parametrize("in_mid_leg", [True, False])
@pytest.mark.parametrize(
    ("event", "within_s", "code"),
    [
        (lambda walker: walker.send({"type": "stop"}), 0.1, "stopped"),
        (Walker.stop, 0, "stopped"),
        (lambda walker: walker.server.cancel(walker.server.task.motion_id), 0.1, "withdrawn"),
        (lambda walker: walker.server.set_delivery(False), 0.1, "withdrawn"),
        (vanish, 1.4, "owner_gone"),
        (lambda walker: None, locomotion.ATTENTION_S, "owner_gone"),
    ],
    ids=["its stop", "another's stop", "a cancellation", "delivery off", "no server", "no updates"],
)
def test_a_continuous_move_sets_off_on_no_leg_after(walker, event, within_s, code, in_mid_leg):
    task = walker.set_task(VISUAL)
    walker.run_until(lambda: bool(walker.running) == in_mid_leg)
    event(walker)
    walker.run(within_s)
    phrases = walker.phrases()
    walker.run(locomotion.NEGLECT_S + 1)
    walker.trouble.clear()
    for arrive in walker.hung:
        arrive()
    walker.run(6)
    assert (walker.phrases(), walker.codes(task.motion_id), walker.running) == (phrases, [code], {})


def test_an_operator_who_takes_over_between_two_legs_ends_the_move(walker):
    task = walker.set_task(VISUAL)
    walker.run_until(lambda: not walker.running)
    walker.bar(causes.BUSY)
    assert (walker.ending(task)[1], len(walker.phrases())) == ("preempted", 1)


def test_so_does_one_who_takes_over_before_it_has_had_to_walk(walker):
    walker.run()
    task = walker.server.task = ActiveTask(SESSION, VISUAL, {"direction": "forward", "forward": 0, "turn": 0})
    walker.run(2)
    walker.bar(causes.BUSY)
    assert (walker.ending(task)[1], walker.phrases()) == ("preempted", [])


def test_a_move_does_not_go_on_after_a_reboot_between_two_legs(walker):
    task = walker.set_task(VISUAL)
    walker.run_until(lambda: not walker.running)
    walker.robot["boot_id"] = BOOT_ID + 1
    assert (walker.ending(task)[1], len(walker.phrases())) == ("restarted", 1)


@pytest.mark.parametrize("motion", [{"forward": 100, "turn": 0}, {"forward": 0, "turn": 100}])
def test_a_move_is_bounded_however_long_it_is_steered(walker, motion):
    task = walker.set_task(VISUAL, **motion)
    while not task.outcome:
        task.motion["speed"] = 199 - task.motion.get("speed", 100)
        walker.run(1)
        assert walker.steady_s() < locomotion.MAX_S + 10
    assert (walker.codes(task.motion_id), walker.pose.x < locomotion.MAX_PATH_M + 0.2) == (["out_of_time"], True)


def test_an_update_that_is_old_or_for_another_move_steers_nothing(walker):
    task = walker.set_task(VISUAL)
    walker.run()
    for id, action_id, revision, age_s in (
        ("a", "other", 9, 0),
        ("b", task.motion_id, 1, 0),
        ("c", task.motion_id, 9, 3),
    ):
        update = {"actionId": action_id, "revision": revision, "controls": {"turn": 100}}
        walker.hear("actions", actions=[walker.forged(id, age_s, type="move", movementUpdate=update)])
    walker.run(4)
    assert ([walker.codes(id) for id in "abc"], walker.pose.yaw) == ([["not_moving"], ["stale"], ["stale"]], 0)

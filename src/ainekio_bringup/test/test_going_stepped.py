"""The task code on the real C core and MuJoCo, in stepped time: some benchmark trials, and what they leave out."""

import io
import math
from argparse import Namespace
from contextlib import closing, nullcontext
from types import SimpleNamespace

import pytest

from ainekio_cli.calibrate import stride
from ainekio_common.causes import OK
from ainekio_common.lens import Lens
from ainekio_sim.model import Setup
from ainekio_sim.placing import Place
from ainekio_tasks.stride_file import StrideScale
from bench import trials
from bench.stepped_tasks import SteppedTasks, Studio

SCENE = "furnished"


@pytest.fixture(scope="module")
def studio():
    with closing(Studio(SCENE)) as studio:
        yield studio


def robot_at(studio, *place):
    return SteppedTasks(Setup(SCENE), Place(*place), studio)


@pytest.mark.parametrize("vision", [True, False])
def test_a_turn_and_a_walk_are_within_their_targets_with_a_camera_or_none(studio, vision):
    turn, walk = (trial(2, SCENE, studio if vision else None) for trial in (trials.turn, trials.walk))
    assert (turn.result.basis, abs(turn.heading_deg) < 2, turn.covered) == ("seen" if vision else "counted", True, True)
    assert (walk.result.basis, abs(walk.heading_deg) < 4, abs(walk.distance_share) < 0.04) == ("counted", True, True)


@pytest.mark.parametrize("seed", [5, 29], ids=["a block", "a marker"])
def test_it_walks_up_to_a_target_without_touching_it(studio, seed):
    approach = trials.approach(seed, studio)
    assert (approach.result.met, approach.arrived, approach.touched) == (True, True, False)


def test_a_box_is_still_a_box_from_near_its_corner():
    with closing(Studio("room")) as room:
        approach = trials.approach(519, room)
    assert (approach.target, approach.result.met, approach.arrived) == ("purple box", True, True)


def test_a_colour_in_another_shape_is_not_the_target(studio):
    result = robot_at(studio).do("go to the red can")
    assert (result.outcome, result.code, result.moved_m) == ("not_met", "not_found", 0)


def test_a_look_around_covers_the_circle_and_knows_each_heading(studio):
    robot = robot_at(studio)
    result = robot.do("look around")
    headings = [step.heading_deg % 360 for step in result.steps[:-1]]
    assert headings == pytest.approx(range(45, 360, 45), abs=3)
    assert set(result.stills) == {step.still.id for step in result.steps}
    assert math.degrees(robot.body.pose.heading_rad) == pytest.approx(360, abs=3)


def test_a_walk_after_a_seen_turn_is_counted_and_a_way_there_and_back_is_not_called_no_move(studio):
    assert robot_at(studio).do("turn left 30 degrees, then walk 1 step").basis == "counted"
    assert robot_at(None).do(way := "walk 0.2 m, then backward 0.2 m").message == f"Finished {way}."


def test_stills_correct_a_turn_that_is_miscounted(studio):
    robot = robot_at(studio)
    robot.odometry.scale = StrideScale(turn=1.15)
    assert robot.do("turn left 90 degrees").basis == "seen"
    assert math.degrees(robot.body.pose.heading_rad) == pytest.approx(90, abs=3)


def test_a_wall_ends_a_walk_and_darkness_does_not(studio):
    robot = robot_at(studio, 2.4, -1.9)
    result = robot.do("walk 3 m, then wave")
    assert (result.code, len(result.steps), result.moved_m < 1.2) == ("no_progress", 1, True)
    black = SimpleNamespace(jpeg=lambda qpos: studio.jpeg([0, 0, -50, *qpos[3:]]))
    assert robot_at(black).do("walk 1 m").completed


@pytest.mark.parametrize("phrase", ["walk for 1 second", "backward for 3 seconds", "turn left for 2.5 seconds"])
def test_a_timed_move_lasts_its_time(phrase):
    assert robot_at(None).do(phrase).played_s == pytest.approx(float(phrase.split()[-2]), abs=0.04)


def test_with_no_camera_a_search_is_refused_whole():
    result = robot_at(None).do("wave, then find marker 7")
    assert (result.outcome, result.code, result.steps) == ("rejected", "missing_part", ())


def test_a_point_beyond_the_fence_is_refused_before_the_robot_turns_to_it(studio):
    robot = robot_at(studio)
    robot.fence_m, still = 0.2, robot.do("look").still
    result = robot.do(f"go to 0.1 0.7 in still {still.id}", source="brain")
    assert (result.outcome, result.code, result.steps) == ("rejected", "outside_fence", ())
    assert robot.do(f"go to 0.1 0.98 in still {still.id}", source="brain").completed


def test_the_covariance_allows_for_the_twist_of_lying_down():
    robot = robot_at(None)
    assert robot.do("lie down, then stand").completed
    assert abs(robot.body.pose.heading_rad) < 2 * math.sqrt(robot.odometry.estimate.covariance[2, 2])


def calibrated(robot, marker_mm):
    """Run the command on a robot whose stride is miscounted, and return the scale that it would store."""
    stored = []
    client = SimpleNamespace(
        pursue=robot.do,
        claim=nullcontext,
        calibrate_stride=lambda ratios: stored.append(robot.odometry.scale.times(*ratios)) or OK.result(""),
    )
    robot.odometry.scale = StrideScale(1.25, 0.85)
    assert stride.calibrate_stride(client, Namespace(reset=False, marker_mm=marker_mm, namespace="", json=True)) == 0
    return stored[0].distance, stored[0].turn


def test_a_marker_measures_the_stride(studio, monkeypatch):
    monkeypatch.setattr(stride, "_lens", lambda _: Lens())
    assert calibrated(robot_at(studio, 0.65, -0.35), 150) == pytest.approx((0.99, 1.03), abs=0.06)


def test_a_tape_measure_does_too(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\nfar\n80 cm\n\n343,5°\n".encode())))
    assert calibrated(robot_at(None), None) == pytest.approx((1.0, 1.03), abs=0.02)

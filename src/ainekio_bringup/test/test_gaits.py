"""The motion files, played by the real firmware on simulated servos, in stepped time."""

import math

import pytest
from ament_index_python.packages import get_package_share_path

from ainekio_motion.library import Library
from ainekio_sim.model import Setup, build_model
from ainekio_sim.physics import Physics
from stepped_body import SteppedBody

MODEL = build_model(Setup())


def pose_after(*phrases, gait="straight"):
    """Return x, y and z in millimetres, and the heading in degrees."""
    library = Library(get_package_share_path("ainekio_motion") / "motions", gait)
    body, physics = SteppedBody(), Physics(MODEL)

    def settle():
        for _ in range(210):  # Long enough for the body to give up on a still that nobody acknowledges.
            body.tick()
            physics.tick(body.angles, body.powered)

    for phrase in phrases:
        settle()
        for _ in body.play(library.plan(phrase, 0)[1]):
            physics.tick(body.angles, body.powered)
    settle()
    w, x, y, z = physics.orientation_wxyz
    assert abs(x) + abs(y) < 0.02, "it does not end level"
    return *(1000 * metres for metres in physics.position_m), math.degrees(math.atan2(2 * w * z, w * w - z * z))


@pytest.mark.parametrize(("name", "sign"), [("walk", 1), ("backward", -1)])
@pytest.mark.parametrize("cycles", [1, 10])
def test_the_default_gait_goes_its_way_and_keeps_its_heading(name, sign, cycles):
    x, _, _, heading = pose_after(f"{name} {cycles}")
    assert 55 * cycles < sign * x < 95 * cycles
    assert abs(heading) < 10


def test_the_stock_walk_curves_left():
    assert 40 < pose_after("walk 10", gait="stock")[3] < 180


@pytest.mark.parametrize(("name", "sign"), [("left", 1), ("right", -1)])
def test_a_turn_is_on_the_spot(name, sign):
    x, y, _, heading = pose_after(f"{name} 3")
    assert 60 < sign * heading < 96
    assert math.hypot(x, y) < 25


def test_rest_lies_down_and_every_other_motion_ends_standing():
    assert pose_after("rest")[2] == pytest.approx(34, abs=1)
    assert pose_after("rest", "stand")[2] == pytest.approx(64.8, abs=1)
    assert pose_after("wave")[2] == pytest.approx(64.8, abs=1)


def test_a_gait_works_from_rest():
    x, y, _, _ = pose_after("rest", "walk 3")
    assert math.hypot(x, y) > 165

"""Motion files, and the phrases that choose among them."""

import csv
from pathlib import Path

import pytest

from ainekio_client.causes import Refusal
from ainekio_client.names import JOINTS
from ainekio_motion.library import Library
from ainekio_motion.motion_file import MotionFileError, read_motion
from ainekio_msgs.msg import Keyframe

MOTIONS = Path(__file__).resolve().parents[1] / "motions"
SESAME = Path(__file__).resolve().parents[4] / "shared/reference/routines"
STOCK = Library(MOTIONS, "stock")
GAIT_FILES = {"walk": "walk_forward", "backward": "walk_backward", "left": "turn_left", "right": "turn_right"}


def writes(trajectory):
    frames, begin, end = trajectory.keyframes, trajectory.loop_begin, trajectory.loop_end
    at_ms = 0
    for frame in frames[:begin] + frames[begin:end] * trajectory.loop_count + frames[end:]:
        for joint, target in zip(JOINTS, frame.target_cdeg, strict=True):
            if target != Keyframe.KEEP:
                yield at_ms, joint, target / 100
        at_ms += frame.duration_ms


@pytest.mark.skipif(not SESAME.is_dir(), reason="Sesame's servo timelines are not beside this checkout")
@pytest.mark.parametrize(
    ("phrase", "timeline"),
    [(name, name) for name in ("stand", "rest", "wave")]
    + [(f"{name} {cycles}", f"{file}_{cycles}") for name, file in GAIT_FILES.items() for cycles in (1, 3)],
)
def test_a_stock_motion_makes_sesames_servo_writes_at_sesames_times(phrase, timeline):
    with (SESAME / f"{timeline}.csv").open() as file:
        expected = [(int(row["t_ms"]), row["joint"], int(row["degrees"])) for row in csv.DictReader(file)]
    assert list(writes(STOCK.plan(phrase, 0)[1])) == expected


@pytest.mark.parametrize(
    ("phrase", "units", "name", "cycles"),
    [
        ("walk", 0, "walk", 1),
        ("walk", 20, "walk", 20),
        ("walk 0", 0, "walk", 1),
        ("  Walk   3 ", 5, "walk", 3),
        ("TURN-LEFT 2", 0, "left", 2),
        ("walk backward", 0, "backward", 1),
        ("wave", 7, "wave", 4),
    ],
)
def test_a_phrase_is_a_name_and_for_a_gait_a_count(phrase, units, name, cycles):
    motion, trajectory = STOCK.plan(phrase, units)
    assert (motion.name, trajectory.loop_count) == (name, cycles)


@pytest.mark.parametrize("phrase", ["", "3", "fly", "don't walk", "walk and wave", "walk -1", "walk 1.5", "walk 1 2"])
def test_any_other_phrase_is_refused_with_the_names_that_work(phrase):
    with pytest.raises(Refusal, match="backward, left, rest, right, stand, walk, wave") as refused:
        STOCK.plan(phrase, 0)
    assert refused.value.cause.code == "unknown_command"


@pytest.mark.parametrize(("phrase", "units"), [("walk 21", 0), ("walk", 2**32 - 1), ("walk " + "9" * 25, 0)])
def test_too_many_units_are_refused_naming_the_limit(phrase, units):
    with pytest.raises(Refusal, match="limit is 20"):
        STOCK.plan(phrase, units)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("lead_in: [{set: stand}]", "format: 1"),
        ("format: 1", "0 servo writes"),
        ("format: 1\nlead_in: [{set: {R9: 90}}]", "lead_in step 1: set has the key 'R9'"),
        ("format: 1\nlead_in: [{set: stand}, {set: {R1: 181}}]", "step 2: R1 must be a number from 0 to 180"),
        ("format: 1\nlead_in: [{set: {R1: .nan}}]", "R1 must be a number"),
        ("format: 1\nlead_in: [{set: {R1: 10, R1: 20}}]", "R1 is given twice"),
        ("format: 1\nloop: [{set: stand}]", "loop and repeat"),
        ("format: 1\nlead_in: [" + "{set: stand}, " * 8 + "]", "64 servo writes"),
        ("format: 1\nlead_in: [{set: ", "line 2"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, text, complaint):
    (tmp_path / "nod.yaml").write_text(text)
    with pytest.raises(MotionFileError, match=rf"(?s)nod\.yaml.*{complaint}"):
        read_motion(tmp_path / "nod.yaml")

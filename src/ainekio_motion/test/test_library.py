"""The built-in motions, and the names that ask for them."""

import csv
from pathlib import Path

import pytest

from ainekio_common.names import JOINTS
from ainekio_common.stop_words import asks_to_stop
from ainekio_motion.library import Library
from ainekio_motion.motion_file import MotionFileError
from ainekio_msgs.msg import Face, Keyframe

MOTIONS = Path(__file__).resolve().parents[1] / "motions"
SESAME = Path(__file__).resolve().parents[4] / "shared/reference/routines"
STOCK = Library(MOTIONS, "stock")
GAITS = sorted(path.name for path in MOTIONS.iterdir() if path.is_dir())
GAIT_FILES = {"walk": "walk_forward", "backward": "walk_backward", "left": "turn_left", "right": "turn_right"}
EMOTES = ("wave", "dance", "swim", "point", "pushup", "bow", "cute", "freaky", "worm", "shake", "crab")
UPSTREAM_NAMES = {
    "walk": "forward, walk_forward, ahead, run walk, rn wf",
    "backward": "back, reverse, walk_backward, rn wb",
    "left": "turn_left, rn tl",
    "right": "turn_right, rn tr",
    "rest": "run rest, rn rs",
    "stand": "run stand, rn st",
    "wave": "rn wv",
    "dance": "rn dn",
    "swim": "rn sw",
    "point": "rn pt",
    "pushup": "push_up, push_ups, pushups, rn pu",
    "bow": "rn bw",
    "cute": "rn ct",
    "freaky": "rn fk",
    "worm": "rn wm",
    "shake": "rn sk",
    "shrug": "rn sg",
    "dead": "play_dead, play dead, die, rn dd",
    "crab": "rn cb",
    "sit": "sit",
    "idle": "idle",
    "neutral": "neutral",
}


def played(phrase):
    """Return the servo writes and the face cues, each with its time, and the duration."""
    trajectory = STOCK.plan(phrase, 0)[1]
    frames, begin, end = trajectory.keyframes, trajectory.loop_begin, trajectory.loop_end
    at_ms, writes, faces = 0, [], []
    for frame in frames[:begin] + frames[begin:end] * trajectory.loop_count + frames[end:]:
        targets = zip(JOINTS, frame.target_cdeg, strict=True)
        writes += [(at_ms, joint, target / 100) for joint, target in targets if target != Keyframe.KEEP]
        faces += [(at_ms, frame.face)] * (frame.face != Face.KEEP)
        at_ms += frame.duration_ms
    return writes, faces, at_ms


def rows(name):
    return list(csv.DictReader((SESAME / f"{name}.csv").read_text().splitlines()))


@pytest.mark.skipif(not SESAME.is_dir(), reason="Sesame's servo timelines are not beside this checkout")
@pytest.mark.parametrize(
    ("phrase", "timeline"),
    [(name, name) for name in ("stand", "rest", "shrug", "dead", *EMOTES)]
    + [(f"{name} {cycles}", f"{file}_{cycles}") for name, file in GAIT_FILES.items() for cycles in (1, 3)],
)
def test_a_stock_motion_makes_sesames_servo_writes_at_sesames_times(phrase, timeline):
    writes, _, duration_ms = played(phrase)
    assert writes == [(int(row["t_ms"]), row["joint"], int(row["degrees"])) for row in rows(timeline)]
    assert [duration_ms] == [int(row["duration_ms"]) for row in rows("index") if row["routine"] == timeline]


@pytest.mark.parametrize(("name", "face"), [(name, name) for name in EMOTES] + [(name, "walk") for name in GAIT_FILES])
def test_a_routine_shows_its_face_until_it_begins_to_stand(name, face):
    _, faces, duration_ms = played(name)
    assert faces == [(0, getattr(Face, face.upper())), (duration_ms - 160, Face.STAND)]


@pytest.mark.parametrize(
    ("name", "faces"),
    [
        ("shrug", [(160, Face.DEAD), (1440, Face.SHRUG), (3020, Face.STAND)]),
        ("dead", [(160, Face.DEAD)]),
        ("rest", [(0, Face.REST)]),
        ("stand", [(0, Face.STAND)]),
        ("sit", [(0, Face.BORED)]),
    ],
)
def test_the_other_motions_cue_their_own_faces(name, faces):
    assert played(name)[1] == faces


def test_idle_is_stand():
    assert played("idle") == played("stand")


@pytest.mark.parametrize(("name", "angles"), [("neutral", [90] * 8), ("sit", [135, 45, 45, 135, 60, 180, 180, 60])])
def test_a_pose_writes_every_joint_once(name, angles):
    assert [write[1:] for write in played(name)[0]] == list(zip(JOINTS, angles, strict=True))


@pytest.mark.parametrize("gait", GAITS)
def test_every_upstream_name_works_in_any_case_with_every_gait_and_is_no_stop(gait):
    library = Library(MOTIONS, gait)
    assert (library.names, library.faults) == (sorted(UPSTREAM_NAMES), [])
    for name, aliases in UPSTREAM_NAMES.items():
        for alias in (name, *aliases.split(", ")):
            assert {library.plan(said, 0)[0].name for said in (alias, alias.upper(), alias.title())} == {name}
            assert not asks_to_stop(alias)


def test_a_gaits_file_replaces_the_stock_one():
    assert Library(MOTIONS, "straight").plan("rn wf", 1)[1] != STOCK.plan("rn wf", 1)[1]


@pytest.mark.parametrize("gait", ["", ".", "..", "trot", "wave.yaml"])
def test_an_unknown_gait_is_refused_naming_the_known_ones(gait):
    with pytest.raises(MotionFileError, match=r"no gait called.*stock, straight"):
        Library(MOTIONS, gait)


def test_a_faulty_built_in_file_stops_the_start(tmp_path):
    (tmp_path / "stock").mkdir()
    (tmp_path / "stock/walk.yaml").write_text("format: 1")
    with pytest.raises(MotionFileError, match=r"walk\.yaml, line 1"):
        Library(tmp_path, "stock")

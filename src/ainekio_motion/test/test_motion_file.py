"""The file format, as people really type and save it."""

import os
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ainekio_motion.motion_file import FACES, MotionFileError, read_motion
from ainekio_msgs.msg import Face, Keyframe

KEEP = Keyframe.KEEP
NOD = """# Dips by 45\xb0.
format: 1
aliases: [yes]
lead_in:
  - {set: {R3: 90, L3: 45}, wait_ms: 100, face: happy}
repeat: 10
loop:
  - {glide: {R1: 120.5, L4: 0}, ms: 80}
lead_out:
  - {glide: stand, ms: 200, face: stand}
"""
STEPS = "format: 1\nlead_in:\n  - {set: stand}\n  - "


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("motions") / "nod.yaml"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_motion(path)

    return read


def test_a_set_writes_a_joint_a_tick_and_a_glide_ramps_them_together(read):
    frames = read(NOD).trajectory(0).keyframes
    assert [(list(frame.target_cdeg), frame.duration_ms, frame.ramp, frame.face) for frame in frames] == [
        ([KEEP] * 5 + [9000, KEEP, KEEP], 20, False, Face.HAPPY),
        ([KEEP] * 6 + [4500, KEEP], 120, False, Face.KEEP),
        ([12050] + [KEEP] * 6 + [0], 80, True, Face.KEEP),
        ([13500, 4500, 4500, 13500, 0, 18000, 0, 18000], 200, True, Face.STAND),
    ]


def test_every_face_but_keep_can_be_cued():
    assert sorted(FACES.values()) == list(range(1, Face.THINKING + 1))


@pytest.mark.parametrize(
    "content",
    [
        *(NOD.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        NOD.replace("\n", "\r\n"),
        NOD.replace("\n", "\r"),
        NOD.replace("90", "90.0").replace("100", "100.0"),
        NOD.replace("90", "090").replace(": 45", ": 045").replace(": 10\n", ": 010\n").replace("100", "0100"),
        NOD.replace("90", "'90'"),
        NOD.replace(" ", "\xa0"),
        NOD.lower(),
        NOD.upper().replace("YES", "yes"),
        NOD.replace("90", "&bent 90").replace("format: 1", "format: &one 1.0"),
    ],
    ids=range(13),
)
def test_a_file_means_the_same_however_it_is_saved_or_typed(read, content):
    assert read(content) == read(NOD)


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        ("", 1, "empty"),
        ("- 1", 1, "key: value"),
        ("lead_in: [{set: stand}]", 1, "format: 1"),
        ("\nformat: 2", 2, "format: 1"),
        ("format: 1", 1, "no steps"),
        ("format: 1\nleadin: []", 2, "'leadin' is not a key.*lead_in"),
        ("format: 1\naliases: yes", 2, "must be a list"),
        ("format: 1\naliases: [[yes]]", 2, "single value"),
        ("format: 1\nloop: [{set: stand}]", 2, "go together"),
        ("format: 1\nrepeat: 2", 2, "go together"),
        ("format: 1\nrepeat: 2.5\nloop: [{set: stand}]", 2, "whole number from 1 to 100"),
        ("format: 1\nrepeat: 7\nloop:\n- {wait_ms: 9000}", 4, "60 s"),
        ("format: 1\nrepeat: units\nloop:\n" + "- {wait_ms: 9000}\n" * 7, 10, "60 s"),
        ("format: 1\nlead_in:\n" + "- {set: stand}\n" * 9, 10, "60 keyframes"),
        ("format: 1\n---\nformat: 1", 2, "another document"),
        ("format: 1\nlead_in:\n\t- {set: stand}", 3, "indent with spaces"),
        (STEPS + "{set: {R9: 90}}", 4, "'R9' is not a key of set.*R1, R2"),
        *(
            (STEPS + f"set:\n      R1: {angle}", 5, "degrees from 0 to 180")
            for angle in ("181", "-1", ".nan", "true", "1:30", "0x10", "90,5", "90\xb0", "")
        ),
        (STEPS + "{set: {R1: 90, front_right_knee: 200}}", 4, "front_right_knee must be"),
        (STEPS + "{set: {R1: 90,5}}", 4, "without commas"),
        (STEPS + "{set: {R1:90}}", 4, "space after each colon"),
        (STEPS + "{set: {R1: 10, r1: 20}}", 4, "R1 is given twice"),
        (STEPS + "{set: crouch}", 4, "`stand` or joints"),
        (STEPS + "{glide: {}, ms: 20}", 4, "`stand` or joints"),
        *((STEPS + f"{{wait_ms: {wait}}}", 4, "from 20 to 10000") for wait in ("19", "10001", "100.000", "1s")),
        (STEPS + "{set: stand, wait_ms: 1.000}", 4, "whole number"),
        (STEPS + "{set: stand, wait_ms: 0.5}", 4, "whole number"),
        (STEPS + "{glide: stand, ms: 19}", 4, "from 20 to 10000"),
        *(
            (STEPS + step, 4, "`glide` with `ms`")
            for step in ("{glide: stand}", "{set: stand, ms: 20}", "{glide: stand, ms: 20, wait_ms: 20}", "{face: sad}")
        ),
        (STEPS + "{set: stand, face: keep}", 4, "not a face.*happy"),
        (STEPS + "{set: stand\n  - {set: stand}", 5, "line 4.*brackets"),
        (STEPS + "*missing", 4, "undefined alias"),
        (STEPS + "\0", 4, "control character"),
        (STEPS + '"\\Uffffffff"', 4, "escape"),
    ],
)
def test_a_fault_is_one_line_that_names_the_file_the_line_and_the_cause(read, text, line, complaint):
    with pytest.raises(MotionFileError, match=rf"\A\S+nod\.yaml, line {line}: .*{complaint}.*\Z"):
        read(text)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (NOD + "#" * 2**16, "over 64 KiB"),
        ("[" * 60_000, "nested more than 8 deep"),
        (STEPS + "&a0 [x]\n" + "".join(f"  - &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30)), "line 4"),
        ("format: 1\nlead_in: &self [*self]", "line 2"),
    ],
    ids=["large", "deep", "references", "circular"],
)
def test_a_file_that_would_take_long_is_refused_quickly(read, text, complaint):
    began_s = time.process_time()
    with pytest.raises(MotionFileError, match=complaint):
        read(text)
    assert time.process_time() - began_s < 2


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: path.symlink_to("missing")])
def test_what_is_not_a_file_is_refused_without_waiting(tmp_path, make):
    make(tmp_path / "nod.yaml")
    with pytest.raises(MotionFileError, match="line 1: it is not a file"):
        read_motion(tmp_path / "nod.yaml")


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    at=st.integers(0, len(NOD)), cut=st.integers(0, 5), typed=st.text("09.,:-[]{}&*!?|>%#'\"\\ \n\t\xa0e", max_size=3)
)
def test_a_slip_gives_a_fault_with_a_line_or_a_motion_that_the_body_accepts(read, at, cut, typed):
    fault, frames = "", []
    try:
        frames = read(NOD[:at] + typed + NOD[at + cut :]).trajectory(1).keyframes
    except MotionFileError as error:
        fault = str(error)
    assert frames or (", line " in fault and fault.isprintable())
    assert all(frame.duration_ms >= 20 and all(t <= 18000 or t == KEEP for t in frame.target_cdeg) for frame in frames)

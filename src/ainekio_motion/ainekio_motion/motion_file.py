"""Reads one motion file into keyframes that the body will accept. docs/reference/motions.md has the format."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from ainekio_common.constants import names_of
from ainekio_common.names import JOINT_PLACES, JOINTS
from ainekio_common.text import plain, quoted
from ainekio_common.yaml_text import (
    LineError,
    choice_of,
    fault,
    fields_of,
    fields_of_file,
    line_of,
    number_of,
    read_file,
    text_of,
)
from ainekio_msgs.msg import Face, Keyframe, Trajectory, Travel

FORMAT = 1
TICK_MS = 20
MAX_STEP_MS = 10_000
MAX_REPEAT = 100
MAX_UNITS = 20
MAX_DESCRIPTION_CHARS = 120
PARTS = ("lead_in", "loop", "lead_out")
POSES = {"stand": dict(zip(JOINTS, (135, 45, 45, 135, 0, 180, 0, 180), strict=True))}
FACES = {name: value for value, name in names_of(Face).items() if value != Face.KEEP}


class MotionFileError(Exception):
    """Its text is one line."""

    @classmethod
    def at(cls, path: Path, line: int, problem: str) -> "MotionFileError":
        return cls(LineError(line, problem).in_file(path))


@dataclass(frozen=True)
class Motion:
    name: str
    aliases: Mapping[str, int]  # Each with its line in the file.
    lead_in: tuple[Keyframe, ...]
    loop: tuple[Keyframe, ...]
    lead_out: tuple[Keyframe, ...]
    repeat: int | None  # None for a gait, whose command says how many cycles.
    description: str = ""
    stride: tuple[float, float] | None = None  # A gait's metres and radians in each cycle, if its file gives them.

    @property
    def max_units(self) -> int:
        """How many cycles of a gait one command may ask for."""
        spare_ms: int = Trajectory.MAX_DURATION_MS - _duration_ms(self.lead_in + self.lead_out)
        return min(MAX_UNITS, spare_ms // _duration_ms(self.loop)) if self.loop else MAX_UNITS

    def duration_s(self, units: int) -> float:
        return (_duration_ms(self.lead_in + self.lead_out) + _duration_ms(self.loop) * (self.repeat or units)) / 1000

    def travel(self, cycles: int) -> Travel:
        if self.repeat is not None or self.stride is None:
            return Travel(kind=Travel.UNKNOWN if self.repeat is None else Travel.IN_PLACE)
        return Travel(kind=Travel.GAIT, forward_m=cycles * self.stride[0], turn_rad=cycles * self.stride[1])

    def trajectory(self, units: int) -> Trajectory:
        return Trajectory(
            stand_first=self.repeat is None,  # A gait's first step assumes the stand pose.
            loop_begin=len(self.lead_in),
            loop_end=len(self.lead_in) + len(self.loop),
            loop_count=max(units, 1) if self.repeat is None else self.repeat,
            keyframes=[*self.lead_in, *self.loop, *self.lead_out],
        )


def read_motion(path: Path) -> Motion:
    """Raises MotionFileError. A fault of the file as a whole is placed at line 1."""
    try:
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file can raise. Opening a pipe would wait for ever.
            raise LineError(1, "it is not a file that can be reached. Replace or remove it")
        return _motion(path.stem.lower(), read_file(path))
    except LineError as error:
        raise MotionFileError.at(path, error.line, str(error)) from error


def _motion(name: str, root: Node | None) -> Motion:
    if root is None:
        raise LineError(1, f"it is empty. Begin it with `format: {FORMAT}`")
    fields = fields_of_file(root, FORMAT, ("description", "aliases", "repeat", "stride", *PARTS))
    aliases = {text_of(alias, "an alias"): line_of(alias) for alias in _list(fields, "aliases")}
    repeat = _repeat(fields)

    parts: dict[str, list[Keyframe]] = {part: [] for part in PARTS}
    total_ms = 0
    for part, step in _steps(fields):
        keyframes = _step(step)
        parts[part] += keyframes
        total_ms += _duration_ms(keyframes) * ((repeat or 1) if part == "loop" else 1)
        if sum(map(len, parts.values())) > Trajectory.MAX_KEYFRAMES:
            advice = "Each joint of a `set` takes one, and a whole `glide` takes one. Use fewer, or a loop"
            raise fault(
                step, f"this step passes the {Trajectory.MAX_KEYFRAMES} keyframes that the body holds. {advice}"
            )
        if total_ms > Trajectory.MAX_DURATION_MS:
            limit_s = Trajectory.MAX_DURATION_MS // 1000
            raise fault(step, f"this step passes the {limit_s} s that a motion may last. Shorten it, or repeat less")
    if not total_ms:
        raise fault(root, "it has no steps. List some under lead_in")
    lead_in, loop, lead_out = map(tuple, parts.values())
    return Motion(name, aliases, lead_in, loop, lead_out, repeat, _description(fields), _stride(fields, repeat))


def _stride(fields: dict[str, Node], repeat: int | None) -> tuple[float, float] | None:
    if "stride" not in fields:
        return None
    if repeat is not None:
        raise fault(fields["stride"], "only a gait has a stride. Remove it, or write `repeat: units`")
    given = fields_of(fields["stride"], "stride", ("forward_mm", "turn_deg"))
    figures = {key: number_of(node, key) for key, node in given.items()}
    return figures.get("forward_mm", 0) / 1000, math.radians(figures.get("turn_deg", 0))


def _description(fields: dict[str, Node]) -> str:
    text = plain(text_of(fields["description"], "description")) if "description" in fields else ""
    if len(text) > MAX_DESCRIPTION_CHARS:
        raise fault(fields["description"], f"description is over {MAX_DESCRIPTION_CHARS} characters. Shorten it")
    return text


def _repeat(fields: dict[str, Node]) -> int | None:
    if bool(_list(fields, "loop")) != ("repeat" in fields):
        raise fault(fields.get("repeat") or fields["loop"], "a loop with steps and repeat go together. Give both")
    if "repeat" not in fields:
        return 0
    if text_of(fields["repeat"], "repeat").lower() == "units":
        return None
    return _whole(fields["repeat"], "repeat, unless it is `units`,", 1, MAX_REPEAT)


def _steps(fields: dict[str, Node]) -> Iterator[tuple[str, Node]]:
    return ((part, step) for part in PARTS for step in _list(fields, part))


def _step(step: Node) -> list[Keyframe]:
    fields = fields_of(step, "a step", ("set", "wait_ms", "glide", "ms", "face"))
    if fields.keys() - {"face"} == {"glide", "ms"}:
        duration_ms = _whole(fields["ms"], "ms", TICK_MS, MAX_STEP_MS)
        keyframes = [_keyframe(_angles(fields["glide"], "glide"), duration_ms, ramp=True)]
    elif fields.keys() & {"glide", "ms"} or not fields.keys() & {"set", "wait_ms"}:
        raise fault(step, "a step has `set`, `wait_ms` or both, or else `glide` with `ms`. Write one of those")
    elif "set" in fields:
        # One joint a tick, in the order given, spreads their inrush.
        keyframes = [_keyframe({joint: angle}, TICK_MS) for joint, angle in _angles(fields["set"], "set").items()]
        if "wait_ms" in fields:
            keyframes[-1].duration_ms += _whole(fields["wait_ms"], "wait_ms", 0, MAX_STEP_MS)
    else:
        keyframes = [_keyframe({}, _whole(fields["wait_ms"], "wait_ms", TICK_MS, MAX_STEP_MS))]
    if "face" in fields:
        keyframes[0].face = FACES[choice_of(fields["face"], "a face", FACES)]
    return keyframes


def _keyframe(angles_deg: Mapping[str, float], duration_ms: int, ramp: bool = False) -> Keyframe:
    targets = [round(100 * angles_deg[joint]) if joint in angles_deg else Keyframe.KEEP for joint in JOINTS]
    return Keyframe(duration_ms=duration_ms, target_cdeg=targets, ramp=ramp)


def _duration_ms(keyframes: Iterable[Keyframe]) -> int:
    return sum(keyframe.duration_ms for keyframe in keyframes)


def _angles(node: Node, what: str) -> Mapping[str, float]:
    if isinstance(node, ScalarNode) and node.value.lower() in POSES:
        return POSES[node.value.lower()]
    if not isinstance(node, MappingNode) or not node.value:
        raise fault(node, f"{what} must be `stand` or joints with their angles, as in {{R1: 90, L1: 45}}")
    fields = fields_of(node, what, JOINTS, JOINT_PLACES)
    as_written = (text_of(key, what) for key, _ in node.value)
    return {joint: _angle(fields[joint], name) for joint, name in zip(fields, as_written, strict=True)}


def _angle(node: Node, joint: str) -> float:
    text = text_of(node, joint)
    if not re.fullmatch(r"\+?[0-9]+(\.[0-9]*)?", text) or float(text) > 180:
        raise fault(node, f"{joint} must be a plain number of degrees from 0 to 180, not {quoted(text)}")
    return float(text)


def _whole(node: Node, what: str, lowest: int, highest: int) -> int:
    text = text_of(node, what)
    # Three decimals are left out because 1.000 is a thousand in much of the world.
    if not re.fullmatch(r"\+?[0-9]+(\.0{0,2})?", text) or not lowest <= float(text) <= highest:
        raise fault(node, f"{what} must be a plain whole number from {lowest} to {highest}, not {quoted(text)}")
    return int(float(text))


def _list(fields: dict[str, Node], key: str) -> list[Node]:
    node = fields.get(key)
    if node is None or node.value == "":
        return []
    if not isinstance(node, SequenceNode):
        raise fault(node, f"{key} must be a list. Begin each item's line with a hyphen and a space")
    return list(node.value)

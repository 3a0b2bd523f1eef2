"""`ainekio calibrate stride`: measures what the steered gait really does, by a tape measure or a printed marker.

The robot reckons a walk's distance and a timed turn from its strides alone. So the true figure, divided by the robot's
own, is the error of the stride.
"""

import math
from argparse import Namespace
from collections.abc import Iterator

import yaml

from ainekio_cli.files import typed_lines
from ainekio_cli.printing import show
from ainekio_client import ObjectiveResult, Refusal, Robot
from ainekio_common import causes, parameters
from ainekio_common.errors import SetupError
from ainekio_common.home import parameter_path
from ainekio_common.lens import ASPECT, Lens
from ainekio_common.text import quoted

WORD = "stride"
WALK_M = 0.425  # Three whole strides.
RANGE_M = (0.9, 2.0)  # Of the marker: room for that walk even at twice the stride, and enough pixels.
SIZE_MM = (50, 500)


def calibrate_stride(robot: Robot, options: Namespace) -> int:
    """Raises SetupError or Refusal. Nothing is stored unless all of it has worked."""
    if options.reset:
        return show(robot.calibrate_stride(None), options)
    if options.marker_mm is None:
        ratios = _by_tape(robot, typed_lines())
    elif SIZE_MM[0] <= options.marker_mm <= SIZE_MM[1]:
        with robot.claim():
            ratios = _by_marker(robot, options.marker_mm / 1000, _lens(options.namespace))
    else:
        raise SetupError(f"--marker-mm is the side of the marker's black square, from {SIZE_MM[0]} to {SIZE_MM[1]}.")
    return show(robot.calibrate_stride(ratios), options)


def _by_tape(robot: Robot, answers: Iterator[str]) -> tuple[float, float]:
    """The owner may drive the robot into place. No brain may move it between a move and its measurement."""
    with robot.claim():
        pass  # A robot that cannot walk says so before anyone marks the floor.
    _ask(answers, "Stand the robot with 2 m of clear floor ahead, and mark where its front is. Enter walks it: ")
    with robot.claim():
        counted_cm = 100 * (_do(robot, "walk 1 m").moved_m or 0)
        asked = f"It counted {counted_cm:.0f} cm. How many centimetres did it really walk? "
        walked_cm = _number(answers, asked, "cm")
    _ask(answers, "Mark which way it faces. Enter turns it left, by about a circle: ")
    with robot.claim():
        counted_deg = _do(robot, "turn left for 7.5 seconds").turned_deg or 0
        asked = f"It counted {counted_deg:.0f} degrees. How many did it really turn? A whole circle is 360: "
        return walked_cm / counted_cm, _number(answers, asked, "\N{DEGREE SIGN}") / counted_deg


def _by_marker(robot: Robot, size_m: float, lens: Lens) -> tuple[float, float]:
    """Each move is made both ways, so that a drift cancels."""

    def seen(result: ObjectiveResult) -> tuple[float, float]:
        """The marker's range and bearing, from the robot's middle."""
        from ainekio_client import measure  # Here, since it loads OpenCV.

        where = result.still and measure("see marker", bytes(result.still.image.data)).where
        if not where:
            raise SetupError("the marker has left the picture, so nothing is stored. Use a tape measure first.")
        ahead_m, left_m = lens.place(where.x, size_m * lens.focal_heights / ASPECT / where.size)
        return math.hypot(ahead_m, left_m), math.degrees(math.atan2(left_m, ahead_m))

    far_m, _ = seen(_do(robot, "face marker"))
    if not RANGE_M[0] <= far_m <= RANGE_M[1]:
        raise SetupError(f"the marker is {far_m:.1f} m away. Put it {RANGE_M[0]:g} to {RANGE_M[1]:g} m from the robot.")
    near_m, _ = seen(_do(robot, f"walk {WALK_M} m"))
    back_m, _ = seen(_do(robot, f"backward {WALK_M} m"))
    _, first_deg = seen(_do(robot, "face marker, then turn right 15 degrees"))
    _, middle_deg = seen(left := _do(robot, "turn left for 1 second"))
    _, last_deg = seen(_do(robot, "turn right for 1 second"))
    turned_deg = (first_deg + last_deg) / 2 - middle_deg
    return ((far_m + back_m) / 2 - near_m) / WALK_M, turned_deg / (left.turned_deg or math.nan)


def _do(robot: Robot, phrase: str) -> ObjectiveResult:
    if not (result := robot.pursue(phrase)).succeeded:
        raise Refusal(causes.cause_of(result, causes.NO_SAFETY))
    return result


def _ask(answers: Iterator[str], prompt: str) -> str:
    print(prompt, end="", flush=True)
    if (answer := next(answers, None)) is None:
        raise SetupError("the input has ended, so nothing is stored.")
    return answer.strip()


def _number(answers: Iterator[str], prompt: str, unit: str) -> float:
    while True:
        answer = _ask(answers, prompt)
        try:
            return float(answer.lower().removesuffix(unit).replace(",", "."))
        except ValueError:
            print(f"{quoted(answer)} is not a number.")


def _lens(namespace: str) -> Lens:
    view = parameters.VERTICAL_VIEW_DEG
    try:
        return Lens(
            yaml.safe_load(parameter_path(namespace).read_bytes())[f"/**/{view.node}"]["ros__parameters"][view.name]
        )
    except OSError as error:
        raise SetupError("a marker needs the lens's field of view. Run this where `ainekio up` runs.") from error

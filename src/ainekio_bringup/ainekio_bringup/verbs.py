"""The `ainekio` commands that talk to a running robot. Each returns the exit code."""

import json
import math
import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from ainekio_client.results import Result, Status
from ainekio_client.robot import Robot


def do(robot: Robot, options: Namespace) -> int:
    return _show(robot.do(" ".join(options.phrase)), options)


def stop(robot: Robot, options: Namespace) -> int:
    return _show(robot.stop(), options)


def estop(robot: Robot, options: Namespace) -> int:
    return _show(robot.clear_estop() if options.clear else robot.estop(), options)


def snapshot(robot: Robot, options: Namespace) -> int:
    result = robot.snapshot()
    if result.still:
        try:
            Path(options.output).write_bytes(result.still.image.data)
        except OSError as error:
            print(f"ainekio: cannot write {options.output}: {error.strerror}.", file=sys.stderr)
            return 1
    return _show(result, options)


def status(robot: Robot, options: Namespace) -> int:
    try:
        now = robot.status()
    except TimeoutError as error:
        print(f"ainekio: {error}", file=sys.stderr)
        return 1
    if options.json:
        fields = {name: value for name, value in asdict(now).items() if name != "sim" or value}
        print(json.dumps(fields))
    else:
        print("\n".join(f"{label:9}{text}" for label, text in _status_lines(now) if text))
    return 0


def _status_lines(now: Status) -> list[tuple[str, str]]:
    activity = f"busy with {now.command}" if now.command else "moving" if now.moving else "still"
    pose = now.sim
    return [
        ("body", activity if now.body_connected else "not answering"),
        ("locked", now.lockout_message),
        ("battery", now.battery + (f", {now.battery_voltage:.2f} V" if now.battery_voltage else "")),
        ("joints", "  ".join(f"{name} {degrees:.0f}" for name, degrees in now.joints.items())),
        (
            "sim",
            f"x {pose.x:.3f} m, y {pose.y:.3f} m, heading {math.degrees(pose.yaw):.0f} degrees" if pose else "",
        ),
    ]


def _show(result: Result, options: Namespace) -> int:
    still = result.still
    if options.json:
        described = still and {"id": still.id, "origin": still.origin, "origin_id": still.origin_id}
        print(json.dumps(vars(result) | {"still": described}))
    elif result.completed:
        print(result.message + (f" Still {still.id}, {still.width}x{still.height}." if still else ""))
    else:
        print(f"{result.outcome} ({result.code}): {result.message}", file=sys.stderr)
    return 0 if result.completed else 1

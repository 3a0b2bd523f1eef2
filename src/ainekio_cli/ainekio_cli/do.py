"""`ainekio do` and `ainekio go-to`. Whatever takes several steps shows each as it ends."""

import json
import math
from argparse import Namespace
from dataclasses import asdict

from ainekio_cli.printing import fields_of, show
from ainekio_client import ObjectiveResult, Result, Robot, Step
from ainekio_common.conditions import read_condition
from ainekio_common.errors import SetupError
from ainekio_common.stop_words import stops_now


def do(robot: Robot, options: Namespace) -> int:
    phrase, until = " ".join(options.phrase), options.until
    budget = {name: value for name in ("max_steps", "max_seconds") if (value := getattr(options, name)) is not None}
    if budget and until is None and not stops_now(phrase):
        raise SetupError('--max-steps and --max-seconds need a condition, such as --until "brightness>=0.5".')
    if options.dry_run:
        if until is not None:
            read_condition(until)
        return show(robot.resolve(phrase), options)
    if until is None and not budget:
        return _show(robot.do(phrase, on_step=None if options.json else _show_step), options)
    return _show(robot.pursue(phrase, until, on_step=None if options.json else _show_verdict, **budget), options)


def go_to(robot: Robot, options: Namespace) -> int:
    return _show(robot.go_to(options.still_id, options.x, options.y), options)


def _show(result: Result, options: Namespace) -> int:
    if isinstance(result, ObjectiveResult) and options.json:
        print(json.dumps(_fields(result)))
    elif isinstance(result, ObjectiveResult) and result.met:
        print(result.message)
    else:
        show(result, options)
    return 0 if result.succeeded else 1


def _show_step(step: Step) -> None:
    said = step.reason or f"{step.outcome}, at heading {step.heading_deg:z.0f}"
    still = f" (still {step.still.id})" if step.still else ""
    print(f"step {step.number:<4}{step.command}: {said}{still}", flush=True)


def _show_verdict(step: Step) -> None:
    if step.still and step.met is not None:
        name = f"step {step.number}" if step.number else "look"
        print(f"{name:9}{'met' if step.met else 'not met':9}{step.reason} (still {step.still.id})", flush=True)


def _fields(result: ObjectiveResult) -> dict[str, object]:
    # A judge's figure can be NaN, which JSON cannot hold.
    steps = [asdict(step) | ({} if math.isfinite(step.value or 0) else {"value": None}) for step in result.steps]
    return {name: value for name, value in fields_of(result).items() if name != "stills"} | {"steps": steps}

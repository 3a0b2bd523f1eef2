"""Turns a phrase into the clauses that an objective carries out, and checks them against the limits."""

import math
from dataclasses import replace

from ainekio_common import causes, phrasing
from ainekio_common.causes import Refusal
from ainekio_common.stop_words import asks_to_stop, stops_now
from ainekio_motion.amounts import COUNTS, Amount, Measure
from ainekio_motion.grammar import TURNS, WALKS, Wish
from ainekio_motion.library import Library
from ainekio_motion.phrases import unclear
from ainekio_motion.steering import SteeredGait
from ainekio_msgs.msg import Capabilities, Clause, Travel
from ainekio_msgs.srv import Resolve

MAX_CLAUSES = 20
MAX_DISTANCE_M = 3.0
RANGES = {  # The least, the most, and their unit.
    Measure.METRES: (0.01, MAX_DISTANCE_M, "m"),
    Measure.DEGREES: (1, 360, "degrees"),
    Measure.SECONDS: (1, 15, "s"),
}
PAUSE_S, MAX_PAUSE_S = 1.0, 30.0
A_LITTLE = dict.fromkeys(WALKS, Amount(Measure.METRES, 0.1)) | dict.fromkeys(TURNS, Amount(Measure.DEGREES, 15))
VERBS = {Clause.FIND: "find", Clause.FACE: "face", Clause.APPROACH: "go to"}
NEED_A_CAMERA = (Clause.LOOK, Clause.LOOK_AROUND, Clause.GO_TO, *VERBS)
NEED_LEGS = (Clause.MOVE, Clause.TURN)


def resolve(request: Resolve.Request, library: Library, gait: SteeredGait, has: Capabilities) -> Resolve.Response:
    """Raises Refusal."""
    clauses = clauses_of(request.command, request.units, library, gait)
    if not has.camera and any(clause.kind in NEED_A_CAMERA for clause in clauses):
        raise Refusal(causes.NO_CAMERA)
    if not has.joints and any(clause.kind in NEED_LEGS for clause in clauses):
        raise Refusal(causes.NO_STRIDE)
    command = ", then ".join(clause.text for clause in clauses)
    answer = Resolve.Response(code=causes.OK.code, command=command, clauses=clauses)
    if len(clauses) == 1 and clauses[0].kind == Clause.MOTION and clauses[0].travel.kind != Travel.IN_PLACE:
        motion, trajectory = library.plan(command, 0)
        answer.command, answer.units = motion.name, trajectory.loop_count
    return answer


def clauses_of(phrase: str, units: int, library: Library, gait: SteeredGait) -> list[Clause]:
    """Raises Refusal. A phrase that has a stop word, and cannot be done whole, is a stop."""
    try:
        wishes = [] if stops_now(phrase) else library.read(phrase)
        units = units if len(wishes) == 1 else 0
        clauses = [clause for wish in wishes for clause in _clauses(phrase, wish, units, library, gait)]
        if len(clauses) > MAX_CLAUSES:
            raise _beyond(f"A phrase has at most {MAX_CLAUSES} steps")
        plain = [clause.kind for clause in clauses] == [Clause.MOTION]  # A single motion is limited in units instead.
        if not plain and sum(abs(clause.travel.forward_m) for clause in clauses) > MAX_DISTANCE_M + 1e-9:
            raise _beyond(f"A phrase may walk {MAX_DISTANCE_M:g} m in all")
    except Refusal:
        if not asks_to_stop(phrase):
            raise
        clauses = []
    return clauses or [Clause(kind=Clause.STOP, text="stop")]


def _clauses(phrase: str, wish: Wish, units: int, library: Library, gait: SteeredGait) -> list[Clause]:
    if wish.kind == Clause.PAUSE:
        if not 0 < (seconds := wish.amount.value if wish.amount else PAUSE_S) <= MAX_PAUSE_S:
            raise _beyond(f"A pause lasts up to {MAX_PAUSE_S:g} s")
        return [Clause(kind=wish.kind, text=f"pause {seconds:g} s", duration_s=float(seconds))]
    if wish.kind == Clause.GO_TO:
        x, y = map(_share, wish.point)
        return [Clause(kind=wish.kind, text=phrasing.go_to(wish.subject, x, y), still_id=wish.subject, x=x, y=y)]
    if wish.kind in VERBS:
        return [Clause(kind=wish.kind, text=f"{VERBS[wish.kind]} {wish.subject}", target=wish.subject)]
    if wish.kind != Clause.MOTION:
        return [Clause(kind=wish.kind, text=wish.kind.replace("_", " "))]
    name = library.name_of(wish)
    amount = A_LITTLE.get(name) if wish.amount and wish.amount.measure is Measure.A_LITTLE else wish.amount
    cycle_s = 0.0 if name in WALKS + TURNS else library.cycle_s(name)
    if amount and amount.measure is Measure.SECONDS and cycle_s:
        wish = replace(wish, amount=Amount(Measure.TIMES, round(amount.value / cycle_s)))  # It cannot be steered.
    elif amount and amount.measure not in COUNTS:
        return [_measured(phrase, name, amount, gait)]
    motion, cycles, times = library.count(phrase, wish, units)
    text = f"{name} {cycles} times" if cycles and motion.repeat else f"{name} {cycles} units" if cycles > 1 else name
    return [Clause(kind=Clause.MOTION, text=text, travel=motion.travel(cycles))] * min(times, MAX_CLAUSES + 1)


def _measured(phrase: str, name: str, amount: Amount, gait: SteeredGait) -> Clause:
    if name not in {Measure.METRES: WALKS, Measure.DEGREES: TURNS}.get(amount.measure, WALKS + TURNS):
        advice = "A walk takes a distance or a time, and a turn an angle or a time. It cannot go sideways."
        raise unclear(phrase, f"has a measure that {name} does not take", advice)
    least, most, unit = RANGES[amount.measure]
    if not least <= amount.value <= most:
        raise _beyond(f"A move is from {least:g} to {most:g} {unit}, and this is {amount.value:.4g}")
    sign = -1 if name in ("backward", "right") else 1
    if amount.measure is Measure.METRES:
        travel = Travel(kind=Travel.STEERED, forward_m=float(sign * amount.value))
        return Clause(kind=Clause.MOVE, text=phrasing.move(travel.forward_m), travel=travel)
    if amount.measure is Measure.DEGREES:
        travel = Travel(kind=Travel.STEERED, turn_rad=math.radians(sign * amount.value))
        return Clause(kind=Clause.TURN, text=phrasing.turn(sign * amount.value), travel=travel)
    travel = gait.within(amount.value, forward=sign * (name in WALKS), turn=sign * (name in TURNS))
    text = f"{'turn ' * (name in TURNS)}{name} for {amount.value:g} s"
    return Clause(kind=Clause.TIMED, text=text, travel=travel, duration_s=float(amount.value))


def _share(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise Refusal(causes.MALFORMED.about(why="x and y are shares of the still's width and height, from 0 to 1"))


def _beyond(limit: str) -> Refusal:
    return Refusal(causes.OUT_OF_RANGE.about(limit=limit))

"""Why the body may not move, in order of rank."""

from collections.abc import Callable
from dataclasses import dataclass

from ainekio_client import causes
from ainekio_client.causes import Cause


@dataclass(frozen=True)
class Situation:
    estop: bool
    body_connected: bool
    same_protocol: bool


@dataclass(frozen=True)
class Lockout:
    cause: Cause
    applies: Callable[[Situation], bool]


LOCKOUTS = (
    Lockout(causes.ESTOP_LATCHED, lambda situation: situation.estop),
    Lockout(causes.NO_BODY, lambda situation: not situation.body_connected),
    Lockout(causes.WRONG_PROTOCOL, lambda situation: not situation.same_protocol),
)


def first_lockout(situation: Situation) -> Cause | None:
    return next((lockout.cause for lockout in LOCKOUTS if lockout.applies(situation)), None)

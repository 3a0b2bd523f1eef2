"""Reads one of MetaHuman's actions, which may hold anything, into something that the robot can be asked.

An Order is all that the brain can ask for. There is none for calibration or the e-stop.
"""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ainekio_bridge.moves import Goal, Update, read_goal, read_timed, read_update
from ainekio_bridge.plans import read_plan
from ainekio_bridge.server_clock import parse_time
from ainekio_bridge.values import Json, as_id, as_object, as_text, is_number, malformed, unsupported
from ainekio_common.constants import names_of
from ainekio_common.sound import to_wav
from ainekio_common.stop_words import stops_now
from ainekio_common.text import plain, quoted
from ainekio_msgs.msg import ChatLine, Face, JointPlan

MAX_OBSERVER_CHARS = 4096
MAX_OBSERVER_BRACKETS = 64  # This bounds its depth, so that it can still be written inside an observation.
MAX_SEARCHED_CHARS = 1000  # So much is searched for a stop. The robot's own limit is far lower.
PHRASE_FIELDS = {"robotCommand": "command", "requestMotion": "description"}
FACES = {name: value for value, name in names_of(Face).items() if value != Face.KEEP}
SPEECH_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,127}")  # A file's name, and never a path.


class Kind(Enum):
    STOP = auto()
    MOTION = auto()
    GOAL = auto()
    UPDATE = auto()
    PLAN = auto()
    CAPTURE = auto()
    FACE = auto()
    TEXT = auto()
    SPEECH_FILE = auto()
    SPEECH = auto()


@dataclass(frozen=True)
class FaceWish:
    name: str  # Empty to release the face that has this token.
    token: str = ""
    if_token: str = ""  # Show it only in place of the face that has this one.
    lasts_s: float = math.inf
    background: bool = False  # It gives way to a motion's own face.


@dataclass(frozen=True)
class Order:
    kind: Kind
    text: str = ""  # The phrase, the words, or the speech file's id.
    units: int = 0
    plan: JointPlan | None = None
    sound: bytes = b""  # The content of a sound file.
    goal: Goal | None = None
    update: Update | None = None
    face: FaceWish | None = None

    @property
    def halts(self) -> bool:
        return self.kind is Kind.STOP or bool(self.update and not self.update.controls.speed)


@dataclass(frozen=True)
class Action:
    """What an answer must say of the action that it answers."""

    id: str
    command: str
    correlation_id: str
    observer: Json | None = None  # Copied back, to continue the Robot Observer's cycle.
    leased: bool = False  # It has a bodyLease, and so comes from ainekio-os.
    observed: bool = True  # An observation follows its result. None follows an update's.


def is_stop(fields: Json) -> bool:
    phrase = as_text(fields.get("direction")) if fields.get("type") == "move" else _phrase(fields)
    return fields.get("type") == "stop" or stops_now(phrase[:MAX_SEARCHED_CHARS])


def is_emergency_stop(fields: Json) -> bool:
    """MetaHuman gives a reason for its operator's stop, and none for its model's."""
    return "reason" in as_object(fields.get("metadata"))


def stop_order(fields: Json) -> Order:
    """It keeps the phrase, since one that asks for more than a stop is not completed by it."""
    return Order(Kind.STOP, _phrase(fields)[:MAX_SEARCHED_CHARS])


def identify(fields: Json) -> Action | None:
    """Return None for an action with no id, which cannot be answered."""
    if not (action_id := as_id(fields.get("id"))):
        return None
    command = _phrase(fields) or as_text(fields.get("type"))
    correlation_id, leased = as_id(fields.get("correlationId")) or action_id, fields.get("bodyLease") is not None
    return Action(action_id, command[:80], correlation_id, _observer(fields), leased, not fields.get("movementUpdate"))


def read_order(fields: Json) -> Order:
    """Raises Refusal, but never for a stop."""
    if is_stop(fields):
        return stop_order(fields)
    name = as_text(fields.get("type"))
    if name not in READERS:
        raise unsupported(f"the action type {quoted(name)}", "the types in capabilities.actions")
    return READERS[name](fields)


def times_of(fields: Json) -> tuple[float, float]:
    """Return when the action was made and when it was sent, in the server's time. Raises Refusal."""
    if (created_s := parse_time(fields.get("createdAt"))) is None:
        raise malformed("createdAt is not a time")
    return created_s, parse_time(fields.get("dispatchedAt")) or created_s


def _observer(fields: Json) -> Json | None:
    observer = as_object(as_object(fields.get("metadata")).get("robotObserver"))
    try:
        text = json.dumps(observer, allow_nan=False)
    except (ValueError, RecursionError):  # The server would refuse the observation that held it.
        return None
    small = len(text) <= MAX_OBSERVER_CHARS and text.count("[") + text.count("{") <= MAX_OBSERVER_BRACKETS
    return observer if observer and small else None


def _phrase(fields: Json) -> str:
    name = PHRASE_FIELDS.get(as_text(fields.get("type")))
    return as_text(fields.get(name)) if name else ""


def _units(fields: Json) -> int:
    units = fields.get("units")
    if isinstance(units, float) and units.is_integer():
        units = int(units)
    if units is not None and (type(units) is not int or units < 0):
        raise malformed("units is a whole number from 0")
    return units or 0


def _command(fields: Json) -> Order:
    if not (phrase := _phrase(fields)):
        raise malformed(f"{PHRASE_FIELDS[fields['type']]} is not text")
    return Order(Kind.MOTION, phrase[:MAX_SEARCHED_CHARS], _units(fields))


def _move(fields: Json) -> Order:
    if fields.get("movementUpdate"):
        return Order(Kind.UPDATE, update=read_update(as_object(fields["movementUpdate"])))
    if fields.get("locomotionGoal") or fields.get("continuous"):
        return Order(Kind.GOAL, goal=read_goal(fields))
    return Order(Kind.MOTION, read_timed(fields, counted=bool(_units(fields))), _units(fields))


def _text(fields: Json) -> Order:
    if not (text := plain(as_text(fields.get("text"))[: ChatLine.MAX_CHARS])):
        raise malformed("text is not text")
    return Order(Kind.TEXT, text)


def _face(fields: Json) -> Order:
    token, if_token = as_id(fields.get("displayToken")), as_id(fields.get("displayIfToken"))
    if fields.get("displayRelease") is True:
        return Order(Kind.FACE, face=FaceWish("", token))
    if not (name := plain(as_text(fields.get("expression"))[:80]).lower()):
        raise malformed("expression is not text")
    if name not in FACES:
        raise unsupported(f"a face {quoted(name)}", ", ".join(FACES))
    timeout_ms = fields.get("displayTimeoutMs")
    lasts_s = timeout_ms / 1000 if is_number(timeout_ms) and timeout_ms > 0 else math.inf
    return Order(Kind.FACE, face=FaceWish(name, token, if_token, lasts_s, fields.get("displayBackground") is True))


def _speech(fields: Json) -> Order:
    if isinstance(pcm := fields.get("pcm"), bytes):  # JSON has no bytes, so this is the gateway's.
        return Order(Kind.SPEECH, sound=to_wav(np.frombuffer(pcm, "<i2")))
    if not SPEECH_ID.fullmatch(speech_id := as_text(fields.get("speechArtifactId"))):
        raise malformed("speechArtifactId is letters, digits and hyphens")
    return Order(Kind.SPEECH_FILE, speech_id)


READERS: dict[str, Callable[[Json], Order]] = {
    "robotCommand": _command,
    "requestMotion": _command,
    "move": _move,
    "robotMotionPlan": lambda fields: Order(Kind.PLAN, plan=read_plan(fields)),
    "captureImage": lambda _: Order(Kind.CAPTURE),
    "faceExpression": _face,
    "sendText": _text,
    "speak": _speech,
}

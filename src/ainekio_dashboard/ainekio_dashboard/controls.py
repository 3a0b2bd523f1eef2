"""Carries out what a tab asks for, through the robot's clients. It belongs to the event loop's thread, and never waits.

A tab's message is a JSON object: `ask` names the request, `seen_ms` echoes the time, and `number` comes back with the
answer. A stop is obeyed whatever else is wrong with its message, and however old it is. A page may send
one stop by two ways, so it names the `press`, and the second copy only gets the answer to the first. A stop that
comes by the other way may overtake the tab's messages, so it voids those that were made before it.
"""

import asyncio
import json
import math
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from ainekio_client import Chat, ObjectiveResult, Result, Robot, Voice
from ainekio_common import causes, phrasing
from ainekio_common.stop_words import stops_now
from ainekio_common.text import quoted
from ainekio_dashboard.tabs import Stick, Tab, Tabs
from ainekio_dashboard.timeline import ACTION, OBJECTIVE, SNAPSHOT, Timeline, objective_title
from ainekio_dashboard.wording import for_page

MAX_UNDER_WAY = 32
MAX_PRESSES = 64
TOO_MANY = causes.Cause("busy", causes.REJECTED, f"{MAX_UNDER_WAY} requests are under way. Ask again in a moment.")
ONLY_A_REPLAY = causes.Cause(causes.NOT_PERMITTED.code, causes.REJECTED, "This is a replay, which takes no requests.")

Answer = Callable[[dict[str, object]], None]
Field = TypeVar("Field")


class Controls:
    def __init__(
        self, robot: Robot, voice: Voice, chat: Chat, steer: Callable[[Stick], None], timeline: Timeline, replay: bool
    ) -> None:
        self.tabs = Tabs(steer, robot.cancel)
        self._robot, self._voice, self._chat = robot, voice, chat
        self._timeline = timeline
        self._under_way = 0
        self._replay = replay  # If so, its nodes must hear the recording alone: a mute would change what they make.
        self._presses: dict[tuple[str, bool], Future[Result]] = {}  # By its name and whether it latches, oldest first.
        self._overtaken_s = -math.inf

    def stop(self, latch: bool, press: str, overtakes: bool = False) -> Future[Result]:
        first = self._presses.get((press, latch))
        if first and (not first.done() or first.result().completed):
            return first
        if overtakes:
            self._overtaken_s = time.monotonic()
        stopped = self._robot.start_estop() if latch else self._robot.start_stop()
        self.tabs.end_drive()
        if press:
            if latch and (press, False) in self._presses:
                self._timeline.expect_latch()
            self._presses[press, latch] = stopped
            self._presses = dict(list(self._presses.items())[-MAX_PRESSES:])
        return stopped

    def hear(self, tab: Tab, text: str, answer: Answer) -> None:
        message: dict[str, Any] = {}

        def tell(result: Result) -> None:
            answer({"number": message.get("number"), **answer_of(result)})

        def ended(future: asyncio.Future[Result]) -> None:
            self._under_way -= 1
            tab.asked.discard(future.result().id)
            tell(future.result())

        try:
            message = _object(text)
            if started := self._begin(tab, message):
                self._under_way += 1
                asyncio.wrap_future(started).add_done_callback(ended)
        except causes.Refusal as refusal:
            tell(refusal.cause.result(""))

    def _begin(self, tab: Tab, message: dict[str, Any]) -> Future[Any] | None:
        ask, now_s = message.get("ask"), time.monotonic()
        if ask in ("stop", "estop"):
            return self.stop(latch=ask == "estop", press=str(message.get("press") or ""))
        if ask == "do" and stops_now(_field(message, "phrase", str)):
            stopped = self._robot.start(message["phrase"])
            self.tabs.end_drive()
            return stopped
        seen_s = _field(message, "seen_ms", int, (0, 2**53)) / 1000
        fresh, overtaken = self.tabs.hear(tab, seen_s, now_s), seen_s < self._overtaken_s
        if ask == "hold":
            forward, left = (_field(message, name, int, (-100, 100)) / 100 for name in ("forward", "left"))
            self.tabs.hold(tab, (forward, left), fresh and not overtaken)
            return None
        refused = self._refusal(fresh, overtaken, now_s - seen_s)
        if ask == "chat" and stops_now(_field(message, "text", str)) and (refused or not self._chat.reachable()):
            return self.stop(latch=False, press="")  # No brain will get the line, and so none will stop for it.
        if refused:
            raise causes.Refusal(refused)
        match ask:
            case "do":
                return self._do(tab, message["phrase"], message)
            case "go_to":
                x, y = (_field(message, name, int, (0, 1000)) / 1000 for name in ("x_permille", "y_permille"))
                return self._do(tab, phrasing.go_to(_field(message, "still", str), x, y), {})
            case "snapshot":
                return self._noted(SNAPSHOT, "", self._robot.start_snapshot())
            case "clear":
                return self._robot.start_clear_estop()
            case "mute":
                return self._voice.start_mute() if _field(message, "muted", bool) else self._voice.start_unmute()
            case "chat":
                return self._chat.start_send(_field(message, "text", str))
        raise causes.Refusal(causes.MALFORMED.about(why=f"there is no request {quoted(str(ask))}"))

    def _refusal(self, fresh: bool, overtaken: bool, age_s: float) -> causes.Cause | None:
        if self._replay:
            return ONLY_A_REPLAY
        if not fresh:
            return causes.STALE.about(age_s=age_s)
        if overtaken:
            return causes.STOPPED
        return TOO_MANY if self._under_way >= MAX_UNDER_WAY else None

    def _do(self, tab: Tab, phrase: str, options: dict[str, Any]) -> Future[Any]:
        id = uuid.uuid4().hex
        started: Future[Any]
        if "until" in options:
            until, steps = _field(options, "until", str), _field(options, "max_steps", int)
            started = self._robot.start_pursuit(phrase, until, max_steps=steps, id=id)
            self._noted(OBJECTIVE, objective_title(phrase, until), started)
        else:
            started = self._noted(ACTION, phrase, self._robot.start(phrase, id=id))
        tab.asked.add(id)
        return started

    def _noted(self, kind: str, title: str, started: Future[Any]) -> Future[Any]:
        def note(future: asyncio.Future[Result]) -> None:
            if not (result := future.result()).succeeded:
                own_kind = OBJECTIVE if isinstance(result, ObjectiveResult) else kind
                self._timeline.hear_failure(own_kind, title, result, time.time())

        asyncio.wrap_future(started).add_done_callback(note)
        return started


def answer_of(result: Result) -> dict[str, object]:
    still_id = result.still.id if result.still else ""
    return {"outcome": result.outcome, "code": result.code, "message": for_page(result.message), "still": still_id}


def _object(text: str) -> dict[str, Any]:
    try:
        message = json.loads(text)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict) or any(isinstance(value, dict | list) for value in message.values()):
        raise causes.Refusal(causes.MALFORMED.about(why="a request is a JSON object of plain values"))
    return message


def _field(message: dict[str, Any], name: str, kind: type[Field], bounds: tuple[int, int] | None = None) -> Field:
    value = message.get(name)
    if not isinstance(value, kind) or (bounds and value not in range(bounds[0], bounds[1] + 1)):
        wanted = {str: "text", int: "a whole number", bool: "true or false"}[kind]
        within = f" from {bounds[0]} to {bounds[1]}" if bounds else ""
        raise causes.Refusal(causes.MALFORMED.about(why=f"{name} must be {wanted}{within}"))
    return value

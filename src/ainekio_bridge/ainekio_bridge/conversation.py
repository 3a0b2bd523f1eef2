"""Passes a person's words, typed or spoken, to MetaHuman: each line once, in order, or not at all.

MetaHuman obeys a repeated text twice, so a line that may have arrived is never sent again. Whatever happens to it,
each line is shown once, with its outcome.
"""

import math
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ainekio_bridge import faults, payloads
from ainekio_bridge.link import Link
from ainekio_bridge.others_stops import OthersStops
from ainekio_bridge.ports import Body, Engines, Fate, Fault, People, Reply, View
from ainekio_bridge.reporter import Reporter
from ainekio_bridge.retry import Retry
from ainekio_bridge.transcriber import Transcriber
from ainekio_client import Heard
from ainekio_common import causes
from ainekio_common.causes import Cause, Refusal
from ainekio_common.chat_lines import check_line
from ainekio_common.clocks import stamp_s
from ainekio_common.ids import RecentIds, check_id
from ainekio_common.sound import CLOSING_QUIET_S, RATE_HZ
from ainekio_common.stop_words import asks_to_stop, only_stops
from ainekio_common.text import plain
from ainekio_msgs.msg import ChatLine, Utterance

MAX_TYPED_AGE_S = 5.0
LIFE_S = 20.0  # From a line's end. It allows for a slow transcription.
MAX_WAITING = 8
STILL_S = 6.0  # Longer than the client waits for an utterance's still.
MAX_SKEW_S = 1.0
TAKEN = causes.OK.about(what="MetaHuman has the line.")
NEEDS_USER = faults.NO_USER.about(advice="Start Ainekio with metahuman_user:=NAME.")
NEEDS_OWNER = faults.NO_USER.about(advice="Sign in to MetaHuman as its owner.")
NOT_OWNER = faults.NO_USER.about(advice="Give its owner's name as metahuman_user, and unlock that profile.")


@dataclass(eq=False)
class _Waiting:
    line: ChatLine  # With no text while it is being transcribed.
    ended_s: float
    said_s: float  # Anyone else's stop after this cancels it.
    frame: payloads.Frame | None = None
    still_due_s: float = 0.0  # Until when it waits for its still.
    why_late: str = "Say it again."


class Conversation:
    def __init__(
        self,
        link: Link,
        body: Body,
        reporter: Reporter,
        engines: Engines,
        people: People,
        on_stop: Callable[[], None],
        is_moving: Callable[[], bool],
    ) -> None:
        self._link = link
        self._body = body
        self._reporter = reporter
        self._people = people
        self._on_stop = on_stop
        self._waiting: deque[_Waiting] = deque()
        self._transcriber = Transcriber(link, engines, lambda: is_moving() or not body.view().state, self._halt)
        self._stop_s = -math.inf  # When a person last said to stop.
        self._others_stops = OthersStops(link)
        self._retry = Retry()
        self._ids = RecentIds()

    def hear_typed(self, given: ChatLine) -> None:
        """Only a fresh typed line counts, so neither a recording nor a relayed reply can speak to the brain."""
        age_s = self._link.age_s(stamp_s(given.stamp)) if given.stamp.sec else 0.0
        line = ChatLine(stamp=given.stamp, id=given.id or uuid.uuid4().hex, kind=ChatLine.KIND_TYPED)
        if given.kind not in ("", ChatLine.KIND_TYPED) or not self._ids.add(line.id):
            return
        line.stranger = plain(given.stranger)
        line.text, now_s = plain(given.text[: ChatLine.MAX_CHARS]), self._link.now_s
        try:
            if abs(age_s) > MAX_TYPED_AGE_S:
                raise Refusal(causes.STALE.about(age_s=age_s))
            if not line.stranger:
                self._obey_stop(line.text, now_s)  # Even in a line that is then refused.
            check_id(line.id)
            check_line(given.text)
            self._try_to_queue(_Waiting(line, now_s, now_s))
        except Refusal as refusal:
            self._show(line, refusal.cause)

    def hear_utterance(self, utterance: Utterance) -> None:
        """Even one that will not be passed on is transcribed, and at once, since it may hold a stop."""
        if self._link.voice_fault is faults.NO_LOGIN or not (waiting := self._begin_spoken(utterance)):
            return
        if utterance.ending == Utterance.ENDING_SILENCE:
            self._try_to_queue(waiting)
        else:  # Part of a sentence can mean the opposite of the whole.
            self._show(waiting.line, causes.CUT_SHORT.about(ending=utterance.ending))
        self._transcriber.transcribe(np.asarray(utterance.samples, np.int16), partial(self._transcribed, waiting))

    def hear_still(self, heard: Heard) -> None:
        """Take an utterance's still, or the news that it has none. With speech:=local, its words come with it."""
        if not heard.text:
            self.hear_utterance(heard.utterance)  # It has usually come before.
        elif spoken := self._begin_spoken(heard.utterance):
            spoken.line.text = heard.text
            self._try_to_queue(spoken)
            if asks_to_stop(heard.text):  # Node `speech` has stopped any motion already.
                self._stop_s, spoken.said_s = max(self._stop_s, spoken.ended_s), self._link.now_s
                self._on_stop()
        for waiting in self._waiting:
            if waiting.line.id == heard.id:
                waiting.frame, waiting.still_due_s = heard.still and payloads.frame_of(heard.still, self._link), 0.0

    def step(self) -> None:
        link = self._link
        self._transcriber.step()
        self._others_stops.step(self._body.view())
        held_back = link.counts_observations and link.budget.left(link.now_s) <= 0
        for waiting in [waiting for waiting in self._waiting if self._is_overtaken(waiting)]:
            self._end(waiting, faults.OVERTAKEN)  # It could set the robot going again, or spend the budget.
        for waiting in [waiting for waiting in self._waiting if link.now_s - waiting.ended_s > LIFE_S]:
            late = faults.TOO_LATE.about(life_s=LIFE_S, why=waiting.why_late)
            self._end(waiting, faults.OVER_BUDGET if held_back else late)
        ready = self._waiting and self._waiting[0].line.text and link.now_s >= self._waiting[0].still_due_s
        free = self._others_stops.settled and not held_back and link.stream_fault is not faults.STARTING
        if ready and free and self._retry.due(link.now_s):
            self._post(self._waiting.popleft())

    def _is_overtaken(self, waiting: _Waiting) -> bool:
        """MetaHuman still hears a person's "stop" if they also pressed the button."""
        text, pressed = waiting.line.text, waiting.said_s < self._others_stops.stopped_s
        if pressed and text and not _is_only_a_stop(text):
            return True
        return waiting.ended_s < self._stop_s

    def _begin_spoken(self, utterance: Utterance) -> _Waiting | None:
        if (age_s := heard_age_s(utterance, self._link, self._body.view())) is None or not self._ids.add(utterance.id):
            return None
        line, now_s = ChatLine(stamp=utterance.stamp, id=utterance.id, kind=ChatLine.KIND_HEARD), self._link.now_s
        return _Waiting(line, now_s - age_s, now_s - age_s - CLOSING_QUIET_S, still_due_s=now_s + STILL_S)

    def _try_to_queue(self, waiting: _Waiting) -> None:
        if (fault := self._link.stream_fault) and fault is not faults.STARTING:
            self._show(waiting.line, faults.NO_BRAIN.about(why=fault.message))
        elif self._link.counts_observations and not self._link.settings.runs_model:
            self._show(waiting.line, NEEDS_USER)
        elif len(self._waiting) >= MAX_WAITING:
            self._show(waiting.line, faults.TOO_MANY_LINES.about(count=MAX_WAITING))
        else:
            self._waiting.append(waiting)

    def _obey_stop(self, text: str, ended_s: float) -> None:
        """The model may take many seconds to answer, or skip the line, and the robot must not walk on meanwhile."""
        if asks_to_stop(text):
            self._stop_s = max(self._stop_s, ended_s)
            self._halt()

    def _halt(self) -> None:
        """Stop the robot, whoever is moving it."""
        self._others_stops.stop(self._body)
        self._on_stop()

    def _transcribed(self, waiting: _Waiting, said: str | Cause) -> None:
        if isinstance(said, str):
            self._obey_stop(said, waiting.ended_s)
        if waiting not in self._waiting:
            return
        if isinstance(said, str):
            waiting.line.text = said
        else:
            self._end(waiting, said)

    def _post(self, waiting: _Waiting) -> None:
        def answered(reply: Reply) -> None:
            outcome = _outcome_of(reply, self._link.settings.has_login)
            if outcome.outcome == causes.REJECTED:
                self._link.turns.withdraw(waiting.line.id)
            if isinstance(reply, Fault) and reply.fate is Fate.NOT_TAKEN:
                waiting.why_late = reply.message
                self._waiting.appendleft(waiting)
                self._retry.fail(self._link.now_s)
            else:
                self._retry.succeed()
                self._show(waiting.line, outcome)

        self._retry.begin()
        if not _is_only_a_stop(waiting.line.text):
            self._link.turns.ask(waiting.line.id, self._link.now_s)
        said_at = self._link.timestamp(self._link.now_s - waiting.ended_s)
        observation = self._reporter.observation(payloads.words(waiting.line, said_at, waiting.frame), start_run=True)
        self._reporter.post(observation, answered)

    def _end(self, waiting: _Waiting, cause: Cause) -> None:
        self._waiting.remove(waiting)
        self._show(waiting.line, cause)

    def _show(self, line: ChatLine, cause: Cause) -> None:
        line.outcome, line.code, line.message = cause.outcome, cause.code, cause.message
        self._people.show(line)


def heard_age_s(utterance: Utterance, link: Link, view: View) -> float | None:
    """Return the time since it ended. None if it is from a recording: old, or from another boot of the body."""
    age_s = link.age_s(stamp_s(utterance.stamp)) - len(utterance.samples) / RATE_HZ
    return age_s if view.boot_id == utterance.boot_id and -MAX_SKEW_S < age_s < LIFE_S else None


def _is_only_a_stop(text: str) -> bool:
    return asks_to_stop(text) and only_stops(text)


def _outcome_of(reply: Reply, has_login: bool) -> Cause:
    if not isinstance(reply, Fault):
        return (NOT_OWNER if has_login else NEEDS_OWNER) if reply.get("graphQueued") is False else TAKEN
    if reply.fate is not Fate.UNKNOWN:
        return faults.NO_BRAIN.about(why=reply.message)
    return causes.UNCONFIRMED.about(what=f"MetaHuman may have the line, so it is not sent again. {reply.message}")

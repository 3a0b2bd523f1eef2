"""The life of an action: read, held until it is admitted, started, and given exactly one result.

Nothing here waits, and a stop is acted on the moment that it is read, ahead of the rest of its batch.
"""

import math
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ainekio_bridge import actions, faults, payloads
from ainekio_bridge.abilities import Abilities
from ainekio_bridge.actions import Action, Kind, Order
from ainekio_bridge.link import Link
from ainekio_bridge.others_stops import OthersStops
from ainekio_bridge.outbox import MAX_ANSWERS, Outbox
from ainekio_bridge.ports import Fate, Fault, Reply, Route
from ainekio_bridge.retry import Retry
from ainekio_bridge.values import Json, as_id
from ainekio_client import Result
from ainekio_common import causes
from ainekio_common.causes import Cause
from ainekio_common.ids import RecentIds

MAX_AGE_S = 2.0
ADMISSION_S = 5.0
MAX_SILENCE_S = 1.3  # This leaves time for the robot to be standing within 2 s of losing MetaHuman.
MOVING = (Kind.MOTION, Kind.GOAL, Kind.PLAN)
SPOKEN = (Kind.SPEECH, Kind.SPEECH_FILE)
MAX_UNDER_WAY = 8
ROOM_FOR_STOPS = 16
SHOWN = causes.OK.about(what="The text was passed on.")
FULL = f"MetaHuman has not taken {MAX_ANSWERS} answers, so further actions get none. Only a stop is obeyed."


@dataclass
class _Held:
    action: Action
    order: Order
    created_s: float  # In the server's time.
    ages_from_s: float | None  # In the server's time. None if it never expires, or has been found fresh.
    heard_s: float
    asked_s: float  # When MetaHuman got the line that it answers.
    acceptance: Json | None  # Until MetaHuman has admitted it.
    retry: Retry = field(default_factory=Retry)


class Dispatcher:
    def __init__(
        self,
        link: Link,
        abilities: Abilities,
        outbox: Outbox,
        on_text: Callable[[str], None],
        on_stop: Callable[[], None],
    ) -> None:
        self._link = link
        self._abilities = abilities
        self._outbox = outbox
        self._on_text = on_text
        self._on_stop = on_stop
        self._held: dict[str, _Held] = {}
        self._running: dict[str, Kind] = {}
        self._abandoned: dict[str, Cause] = {}  # Why each was cancelled, where MetaHuman did not ask for that.
        self._others_stops = OthersStops(link)
        self.closing = False
        self._ids = RecentIds()
        for answer in outbox.answers:
            self._ids.add(answer.action.id)

    @property
    def moving(self) -> bool:
        return any(kind in MOVING and id not in self._abandoned for id, kind in self._running.items())

    def hear_batch(self, batch: list[Json]) -> None:
        """A stop also ends whatever came before it in its batch, which therefore never starts."""
        stops = {place: fields for place, fields in enumerate(batch) if actions.is_stop(fields)}
        obeyed = [place for place, fields in stops.items() if self._hear_stop(fields)]
        for place, fields in enumerate(batch):
            if place not in stops:
                self._hear_action(fields, overtaken=bool(obeyed) and place < obeyed[-1])

    def hear_cancellation(self, fields: Json) -> None:
        """It repeats until it is answered, and may name an action that never arrived."""
        if not (action_id := as_id(fields.get("actionId"))):
            return
        if not self._ids.add(action_id):
            self._cancel(action_id)
        elif self._has_room():
            self._refuse(Action(action_id, "", action_id), faults.CANCELLED_UNSEEN)

    def hear_persons_stop(self) -> None:
        self._others_stops.note_stop()
        self.halt(causes.STOPPED)

    def halt(self, cause: Cause = causes.WITHDRAWN) -> None:
        """Cancel what the brain asked for, and nothing else: an operator keeps control."""
        for action_id in [*self._held, *self._running]:
            self._cancel(action_id, cause)

    def step(self, clock_checked_s: float) -> bool:
        """Move the held actions on. Return whether one of them waits for the server's clock to be checked.

        An action that seems stale is either late, or from a server whose clock is not known closely enough.
        """
        doubt, clock, now_s = False, self._link.server_clock, self._link.now_s
        self._others_stops.step(self._abilities.view())
        if self.moving and now_s - self._link.sign_s > MAX_SILENCE_S:
            self._abandon_motions()
        for held in list(self._held.values()):
            waited_s = now_s - held.heard_s
            age_s = 0.0 if held.ages_from_s is None else max(waited_s, clock.latest_at(now_s) - held.ages_from_s)
            if age_s > MAX_AGE_S and clock_checked_s < held.heard_s and waited_s <= MAX_AGE_S:
                doubt = True
            elif age_s > MAX_AGE_S or waited_s > ADMISSION_S:
                self._release(held.action.id, causes.STALE.about(age_s=max(age_s, waited_s)))
            elif held.order.kind in MOVING + SPOKEN and held.created_s < clock.at(self._others_stops.stopped_s):
                self._release(held.action.id, causes.STOPPED)
            elif held.order.kind in MOVING and held.asked_s < self._others_stops.stopped_s:
                self._release(held.action.id, faults.ASKED_BEFORE_STOP)
            elif held.acceptance:
                held.ages_from_s = None
                if held.retry.due(now_s):
                    self._ask_admission(held, held.acceptance)
            elif not (held.order.update and held.order.update.action_id in self._held):
                self._start(self._held.pop(held.action.id))
        return doubt

    def _abandon_motions(self) -> None:
        self._link.warn(faults.BRAIN_GONE.message)
        for action_id in [id for id, kind in self._running.items() if kind in MOVING]:
            self._cancel(action_id, faults.BRAIN_GONE)

    def _hear_stop(self, fields: Json) -> bool:
        action = actions.identify(fields)
        if action and not self._ids.add(action.id):
            return False
        self._others_stops.own_stop_began()
        if actions.is_emergency_stop(fields):  # A person pressed it, and the model may still be thinking.
            self._others_stops.note_stop()
        else:
            self._link.turns.answer(self._link.now_s)
        if action and self._outbox.room > 0:
            self._run(action, actions.stop_order(fields))
            self._outbox.promise(action)  # The stop must not wait for the disk.
        else:
            self._abilities.start(uuid.uuid4().hex, Order(Kind.STOP), self._stop_ended)
            self._link.warn(FULL if action else "MetaHuman sent a stop with no id. It was obeyed, but not answered.")
        for action_id in list(self._held):
            self._release(action_id, causes.STOPPED)
        self._on_stop()
        return True

    def _stop_ended(self, result: Result) -> None:
        self._others_stops.own_stop_ended(result.completed)

    def _hear_action(self, fields: Json, overtaken: bool) -> None:
        if (action := actions.identify(fields)) is None:
            self._link.warn("Ignored an action with no id, which cannot be answered.")
            return
        if not self._ids.add(action.id) or not self._has_room():
            return
        try:
            order = actions.read_order(fields)
            created_s, ages_from_s = self._times_of(fields, action, order)
            if overtaken and order.kind is not Kind.TEXT:
                raise causes.Refusal(causes.STOPPED)
            if self.closing:
                raise causes.Refusal(faults.SHUT_DOWN)
            under_way = len(self._held) + sum(kind is not Kind.STOP for kind in self._running.values())
            if under_way >= MAX_UNDER_WAY:
                raise causes.Refusal(faults.TOO_MANY_ACTIONS.about(count=under_way))
        except causes.Refusal as refusal:
            self._refuse(action, refusal.cause)
            return
        # Where there are no leases, `accepted` would close the action as a success.
        acceptance = payloads.acceptance(action, self._link.timestamp()) if action.leased and not order.update else None
        self._outbox.promise(action)
        now_s = self._link.now_s
        asked_s = self._link.turns.answer(now_s) if order.kind in MOVING + SPOKEN else now_s
        self._held[action.id] = _Held(action, order, created_s, ages_from_s, now_s, asked_s, acceptance)
        if order.update and order.halts:
            self._release(order.update.action_id, causes.WITHDRAWN)

    def _times_of(self, fields: Json, action: Action, order: Order) -> tuple[float, float | None]:
        """Return when the action was made, and the time from which it ages, if it does. Raises Refusal.

        A motion ages from when it was made, and anything else from when it was sent. ainekio-os queues motions on
        purpose and admits each one anew, so those age from their sending too. The exception is one that was made while
        the robot was away, since nothing may resume after a reconnection.
        """
        if order.kind is Kind.TEXT or order.halts:
            return math.inf, None
        created_s, dispatched_s = actions.times_of(fields)
        meant_to_wait = action.leased and created_s >= self._link.server_clock.at(self._link.connected_s)
        return created_s, created_s if order.update or (order.kind in MOVING and not meant_to_wait) else dispatched_s

    def _has_room(self) -> bool:
        if self._outbox.room <= ROOM_FOR_STOPS:
            self._link.warn(FULL)
        return self._outbox.room > ROOM_FOR_STOPS

    def _ask_admission(self, held: _Held, acceptance: Json) -> None:
        def answered(reply: Reply) -> None:
            if isinstance(reply, Fault) and reply.fate is not Fate.REFUSED:
                held.retry.fail(self._link.now_s)
            elif not isinstance(reply, Fault) and reply.get("admitted") is True:
                held.acceptance = None
            else:
                self._release(held.action.id, faults.NOT_ADMITTED)

        held.retry.begin()
        self._link.post(Route.RESULT, acceptance, answered)

    def _start(self, held: _Held) -> None:
        if held.order.kind is Kind.TEXT:
            self._on_text(held.order.text)
            self._outbox.answer(held.action, SHOWN.result(held.action.id))
        else:
            self._run(held.action, held.order)

    def _run(self, action: Action, order: Order) -> None:
        def ended(result: Result) -> None:
            if self._running.pop(action.id) is Kind.STOP:
                self._stop_ended(result)
            if (cause := self._abandoned.pop(action.id, None)) and result.code == causes.WITHDRAWN.code:
                result = replace(result, code=cause.code, message=cause.message)
            self._outbox.answer(action, result)

        self._running[action.id] = order.kind
        self._abilities.start(action.id, order, ended)

    def _cancel(self, action_id: str, cause: Cause = causes.WITHDRAWN) -> None:
        self._release(action_id, cause)
        if self._running.get(action_id, Kind.STOP) is not Kind.STOP:
            if cause is not causes.WITHDRAWN:
                self._abandoned.setdefault(action_id, cause)
            self._abilities.cancel(action_id)

    def _release(self, action_id: str, cause: Cause) -> None:
        if held := self._held.pop(action_id, None):
            self._refuse(held.action, cause)

    def _refuse(self, action: Action, cause: Cause) -> None:
        self._outbox.answer(action, cause.result(action.id))

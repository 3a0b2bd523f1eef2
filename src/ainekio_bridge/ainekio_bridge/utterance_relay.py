"""Hands each whole utterance to MetaHuman's agent, which transcribes it and tells MetaHuman. It is handed the time.

The agent never says what the words were. They may be a stop, so whatever is heard while the robot moves stops it.
"""

from collections.abc import Callable

from ainekio_bridge import faults, gateway_messages, payloads
from ainekio_bridge.conversation import LIFE_S, TAKEN, heard_age_s
from ainekio_bridge.others_stops import OthersStops
from ainekio_bridge.ports import Body, Fault, People, Reply
from ainekio_bridge.session import Session
from ainekio_bridge.values import Json, as_text
from ainekio_client import Heard
from ainekio_common import causes
from ainekio_common.causes import Cause
from ainekio_common.ids import RecentIds
from ainekio_common.sound import CLOSING_QUIET_S, RATE_HZ
from ainekio_common.text import plain
from ainekio_msgs.msg import ChatLine, Utterance

MAX_PENDING = 2  # The agent refuses a third.
HALTED = "Someone spoke while the robot moved, so it was stopped: through the gateway it cannot tell what is said."
UNANSWERED = causes.UNCONFIRMED.about(what="MetaHuman's agent may have the utterance, so it is not sent again.")


class UtteranceRelay:
    def __init__(self, session: Session, body: Body, people: People, send: Callable[[bytes], None]) -> None:
        self._link = session.link
        self._is_moving, self._on_stop = session.is_moving, session.hear_stop
        self._body = body
        self._reporter = session.reporter
        self._people = people
        self._send = send
        self._ids = RecentIds()
        self._others_stops = OthersStops(session.link)
        self._unsent: dict[str, float] = {}  # Until its still has come: when each ended.
        self._ready: list[tuple[Heard, float]] = []  # Until the stop that it caused has landed.
        self._pending: dict[str, tuple[ChatLine, float]] = {}

    def hear_utterance(self, utterance: Utterance) -> None:
        view = self._body.view()
        if (age_s := heard_age_s(utterance, self._link, view)) is None or not self._ids.add(utterance.id):
            return
        self._unsent[utterance.id] = self._link.now_s - age_s
        if self._link.connected and self._is_moving():
            self._others_stops.stop(self._body)
            self._on_stop()
            self._people.inform(HALTED)

    def hear_still(self, heard: Heard) -> None:
        self.hear_utterance(heard.utterance)
        if (ended_s := self._unsent.pop(heard.id, None)) is not None:
            self._ready.append((heard, ended_s))

    def hear_result(self, fields: Json) -> None:
        why = plain(as_text(fields.get("message"))[:256])
        id, taken = as_text(fields.get("utteranceId")), fields.get("status") == "completed"
        if not taken:
            self._link.turns.withdraw(id)
        self._end(id, TAKEN if taken else causes.NO_TRANSCRIPT.about(why=why))

    def step(self) -> None:
        now_s = self._link.now_s
        self._others_stops.step(self._body.view())
        self._unsent = {id: ended_s for id, ended_s in self._unsent.items() if now_s - ended_s < LIFE_S}
        for id in [id for id, (_, ended_s) in self._pending.items() if now_s - ended_s > 2 * LIFE_S]:
            self._end(id, UNANSWERED)
        while self._ready and self._others_stops.settled:
            self._try_to_relay(*self._ready.pop(0))

    def _try_to_relay(self, heard: Heard, ended_s: float) -> None:
        link, line = self._link, ChatLine(stamp=heard.utterance.stamp, id=heard.id, kind=ChatLine.KIND_HEARD)
        if heard.utterance.ending != Utterance.ENDING_SILENCE:  # Part of a sentence can mean the opposite of the whole.
            self._show(line, causes.CUT_SHORT.about(ending=heard.utterance.ending))
        elif fault := link.stream_fault:
            self._show(line, faults.NO_BRAIN.about(why=fault.message))
        elif len(self._pending) >= MAX_PENDING:
            self._show(line, faults.TOO_MANY_LINES.about(count=MAX_PENDING))
        elif link.counts_observations and link.budget.left(link.now_s) <= int(self._reporter.in_observer_cycle):
            self._show(line, faults.OVER_BUDGET)
        else:
            self._pending[heard.id] = line, ended_s
            self._relay(heard, ended_s)

    def _relay(self, heard: Heard, ended_s: float) -> None:
        """The agent posts the words under the id of the last observation, and MetaHuman takes each id only once.

        So each utterance follows an observation of its own, which holds its still. On metahuman-os that would cost a
        model run, so there it is done only after an observation for the Robot Observer. The words would otherwise
        count as a step of the Observer's cycle, and be refused at its limit.
        """

        def send(reply: Reply) -> None:
            age_s, length_s = link.now_s - ended_s, len(heard.utterance.samples) / RATE_HZ
            if isinstance(reply, Fault):
                self._end(heard.id, faults.NO_BRAIN.about(why=reply.message))
                return
            self._others_stops.step(self._body.view())
            if ended_s - CLOSING_QUIET_S < self._others_stops.stopped_s:
                self._end(heard.id, faults.OVERTAKEN)
                return
            times = link.timestamp(age_s + length_s), link.timestamp(age_s)
            self._send(gateway_messages.utterance_packet(heard.utterance, link.session_id, epoch, *times))
            link.turns.ask(heard.id, link.now_s)
            link.spend()

        link, epoch = self._link, self._body.view().epoch
        if not link.counts_observations:
            frame = heard.still and payloads.frame_of(heard.still, link)
            self._reporter.post(self._reporter.observation(payloads.utterances_view(heard.id, frame)), send)
        elif self._reporter.in_observer_cycle:
            self._reporter.post(self._reporter.observation({}), send)
        else:
            send({})

    def _end(self, id: str, cause: Cause) -> None:
        if id in self._pending:
            self._show(self._pending.pop(id)[0], cause)

    def _show(self, line: ChatLine, cause: Cause) -> None:
        line.outcome, line.code, line.message = cause.outcome, cause.code, cause.message
        self._people.show(line)

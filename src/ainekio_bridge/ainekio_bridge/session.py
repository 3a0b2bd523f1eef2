"""The bridge's rules, with no HTTP and no ROS traffic: events come in, the robot is asked, and posts go out.

A shell calls `greet`, then `hear` for each event, and `lose` when the stream ends. It calls `step` after every such
call and every `done`, and a few times a second besides. One thread owns it, and nothing here waits.
"""

import math
import uuid
from collections.abc import Callable
from pathlib import Path

from ainekio_bridge import faults
from ainekio_bridge.abilities import Abilities
from ainekio_bridge.camera_reads import CameraReads
from ainekio_bridge.conversation import Conversation
from ainekio_bridge.dispatcher import Dispatcher
from ainekio_bridge.journal import Journal
from ainekio_bridge.link import Link
from ainekio_bridge.lost_actions import LostActionWatch
from ainekio_bridge.measurements import Measurements
from ainekio_bridge.outbox import Outbox
from ainekio_bridge.ports import Body, Clock, Engines, Fault, People, Settings, Transport
from ainekio_bridge.replies import Replies
from ainekio_bridge.reporter import Reporter
from ainekio_bridge.sight import Sight
from ainekio_bridge.sse import MAX_EVENT_BYTES, Event
from ainekio_bridge.telemetry import Telemetry
from ainekio_bridge.values import Json, as_objects, read_json
from ainekio_common import causes
from ainekio_common.text import quoted
from ainekio_msgs.msg import BrainLink

SILENCE_S = 35.0  # MetaHuman sends a heartbeat after 15 s of quiet.
SHOW_LINK_S = 1.0
CONNECTED = Fault(causes.OK.code, "MetaHuman is connected.")
SPEAKING = Fault(causes.OK.code, "MetaHuman hears the robot, and speaks through it.")


class Session:
    def __init__(
        self,
        settings: Settings,
        folder: Path,
        clock: Clock,
        body: Body,
        people: People,
        transport: Transport,
        engines: Engines,
    ) -> None:
        """`folder` keeps what MetaHuman is owed, and the budget that is spent, from one run to the next."""
        link = self.link = Link(settings, folder / "budget.json", clock, transport, people)
        self._people = people
        self._body = body
        self._watch = LostActionWatch(settings.session_id)
        self._outbox = Outbox(link, Journal(folder / "outbox", settings.url, link.warn), people.show_answer)
        sight = Sight(link, body)
        self._abilities = Abilities(link, body, sight)
        self._measurements = Measurements(link, body, sight)
        self.reporter = Reporter(link, body, self._outbox, self._watch, self._measurements.now)
        self._telemetry = Telemetry(link, body)
        self._reads = CameraReads(link, body, sight, self._measurements)
        self._replies = Replies(link, body, engines, people)
        self._dispatcher = Dispatcher(link, self._abilities, self._outbox, self._replies.hear, self._replies.hush)
        self.conversation = Conversation(link, body, self.reporter, engines, people, self.hear_stop, self.is_moving)
        self._heard_s = math.inf  # Since when an open stream has been silent.
        self._dialled_s = link.now_s
        self._shown, self._shown_s = BrainLink(), -math.inf
        if not (settings.has_login or settings.gateway):
            people.inform(faults.NO_LOGIN.message)

    @property
    def settled(self) -> bool:
        """Whether MetaHuman is owed nothing."""
        return not (self._outbox.results_owed or self._outbox.answers)

    def is_moving(self) -> bool:
        """Whether the robot is in mid-motion for anyone, or between two steps of one for the brain."""
        return self._dispatcher.moving or bool((state := self._body.view().state) and state.command_id)

    def can_greet(self) -> bool:
        """MetaHuman is not told of a robot until it has been seen."""
        state = self._body.view().state
        return self.link.stream_fault is not faults.STARTING or bool(state and state.body_connected)

    def greet(self, done: Callable[[Fault | None], None]) -> None:
        """Open the stream once this is done with no fault."""

        def greeted(fault: Fault | None) -> None:
            self._heard_s = self._dialled_s = self.link.now_s
            done(fault)

        self.reporter.greet(greeted)

    def take_greeting(self) -> Json:
        """In place of `greet`, for a shell that hands the first observation over itself."""
        observation = self.reporter.observation({})
        self.reporter.note_taken(observation)
        self.link.spend()
        return observation.body

    def hear(self, event: Event) -> None:
        """A faulty event is refused alone, so that it cannot cost the stop that follows it."""
        if (fields := self.read(event)) is None:
            self._watch.doubt(self.link.now_s)
        else:
            self.hear_fields(event.name, fields)

    def hear_fields(self, name: str, fields: Json) -> None:
        link = self.link
        self._heard_s = link.sign_s = link.now_s
        if name == "connected":
            link.server_clock.check(fields.get("serverTime"), self._dialled_s, link.now_s)
        if name in ("connected", "heartbeat"):
            link.server_clock.hear(fields.get("serverTime"), link.now_s)
            self.reporter.heartbeat()
        if not link.connected:
            link.stream_fault, link.delivery_on, link.connected_s = None, True, link.now_s
            link.recovered()
            self._people.inform(
                f"Connected to MetaHuman {'through' if link.settings.gateway else 'at'} {link.settings.url}."
            )
        if isinstance(fields.get("enabled"), bool):
            self._hear_delivery(fields["enabled"])
        if name == "actions":
            self._watch.action_arrived()
            self._dispatcher.hear_batch(as_objects(fields.get("actions")))
        elif name == "cancellations":
            for cancellation in as_objects(fields.get("cancellations")):
                self._dispatcher.hear_cancellation(cancellation)
        elif name == "visual-reads":
            for read in as_objects(fields.get("reads")):
                self._reads.hear(read)

    def hear_stop(self) -> None:
        """A person's words have stopped the robot."""
        self._dispatcher.hear_persons_stop()
        self._replies.hush()

    def hear_replies(self, event: Event) -> None:
        self._replies.hear_queue(self.read(event) or {})

    def hear_speech_settings(self, settings: Json) -> None:
        """ainekio-os sends a reply nowhere, to its queue, or as rendered speech, as its owner has chosen."""
        link, rendered = self.link, settings.get("outputTarget") == "robot"
        reasons = {
            faults.SPEECH_OFF: settings.get("speechDisabled") is True,
            faults.NO_KOKORO: rendered and settings.get("provider") != "kokoro",
            faults.NO_SPEECH_FOLDER: rendered and not link.settings.speech_folder,
        }
        link.speech_fault = next((fault for fault, applies in reasons.items() if applies), None)
        if link.speech_fault:
            link.warn(link.speech_fault.message)

    def lose(self, fault: Fault) -> None:
        """The stream has ended, or could not be opened."""
        self.link.stream_fault, self._heard_s = fault, math.inf
        self.link.warn(fault.message)
        self._halt()

    def lose_replies(self, fault: Fault) -> None:
        self.link.voice_fault = fault
        if self.link.connected:  # Otherwise the cause has been named already.
            self.link.warn(fault.message)

    def close(self) -> None:
        """Cancel what the brain asked for, and report the rest without delay. Go on reading until it is `settled`."""
        self._dispatcher.closing, self._heard_s = True, math.inf
        self._halt()

    def step(self) -> None:
        link = self.link
        if link.now_s - self._heard_s > SILENCE_S:
            self._watch.doubt(link.now_s)
            self._hang_up(faults.SILENT)
        elif self.reporter.blocked and not self._outbox.results_owed:
            self.reporter.blocked = False
            link.session_id = f"{link.settings.session_id}~{uuid.uuid4().hex[:4]}"
            self._hang_up(faults.BLOCKED)
        clock_in_doubt = self._dispatcher.step(self._telemetry.checked_s)
        self._abilities.step()
        self._outbox.step()
        self._measurements.step()
        self.conversation.step()
        self.reporter.step(self._dispatcher.closing)
        self._telemetry.step(hurry=clock_in_doubt, moving=self._dispatcher.moving)
        self._replies.step()
        self._show_link()

    def read(self, event: Event) -> Json | None:
        fields = None if event.data is None else read_json(event.data)
        if fields is None:
            why = f"is over {MAX_EVENT_BYTES} bytes" if event.data is None else "is not a JSON object"
            self.link.warn(f"Ignored MetaHuman's event {quoted(event.name)}, which {why}.")
        return fields

    def _hear_delivery(self, on: bool) -> None:
        if self.link.delivery_on and not on:
            self._people.warn(faults.DELIVERY_OFF.message)
            self._dispatcher.halt()
        self.link.delivery_on = on

    def _halt(self) -> None:
        self._dispatcher.halt()
        self._replies.hush()

    def _hang_up(self, fault: Fault) -> None:
        self.lose(fault)
        self.link.hang_up()

    def _show_link(self) -> None:
        link = self.link
        standing, voice = link.fault or CONNECTED, link.voice_fault or link.speech_fault or SPEAKING
        now = BrainLink(
            url=link.settings.url,
            session_id=link.session_id,
            connected=link.connected,
            code=standing.code,
            message=standing.message,
            voice_code=voice.code,
            voice_message=voice.message,
            results_owed=self._shown.results_owed,  # It changes with every result, which is no news.
        )
        if now != self._shown or link.now_s - self._shown_s >= SHOW_LINK_S:
            now.results_owed = self._outbox.results_unsent
            self._shown, self._shown_s = now, link.now_s
            self._people.show_link(now)

"""The robot's hearing and speech."""

import array
import logging
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager

from rclpy.node import Node

from ainekio_client.heard import Heard, Joiner, Lines
from ainekio_common import causes, names
from ainekio_common.clocks import stamp_s
from ainekio_common.ids import check_id
from ainekio_common.latest import Latest
from ainekio_common.requests.goals import SPEECH, Goals
from ainekio_common.requests.latches import MUTE, Latch
from ainekio_common.requests.ordering import Request, Requests, connected
from ainekio_common.requests.synthesis import Synthesis, check_text
from ainekio_common.results import Progress, Result
from ainekio_common.runtime.connection import DISCOVERY_S, wait_for
from ainekio_common.runtime.timers import keep_running, timer
from ainekio_common.sound import RATE_HZ, Sound, samples_of
from ainekio_msgs.action import Say
from ainekio_msgs.msg import CommandReport, MissingStill, Still, Transcript, Utterance, VoiceState

STATE_S = 1.0
SHOWN_CHARS = 100  # A long speech's reports show this much of each end of its text.


class Voice:
    """Its verbs and callbacks behave as those of Robot. A speech ends with its client's process, and at any stop."""

    def __init__(self, node: Node, *, source: str = CommandReport.SOURCE_OPERATOR) -> None:
        """Hear and speak through a node that the caller spins on a single-threaded executor.

        If a Robot shares that node, the requests of both take effect in the order made.
        """
        self._node = node
        self._source = source
        self._requests = Requests.of(node)
        self._goals = Goals(node, SPEECH)
        self._mute = Latch(node, MUTE)
        self._state: Latest[VoiceState] = Latest(life_s=2.0)
        self._converter = ThreadPoolExecutor(1, "sound")
        self._synthesis = Synthesis(node, self._requests.mailbox)
        self._joiner = Joiner()
        self._listeners: list[Callable[[Heard], None]] = []
        self._timer = timer(node, 0.25, self._hand_over, autostart=False)
        names.VOICE_STATE.subscribe(node, self._state.hear)

    @classmethod
    def connect(
        cls, namespace: str = "", *, source: str = CommandReport.SOURCE_OPERATOR
    ) -> AbstractContextManager["Voice"]:
        """Open a client with a ROS context and a thread of its own."""
        return connected(lambda node: cls(node, source=source), namespace)

    @property
    def state(self) -> VoiceState | None:
        """The last message on `voice/state`, or None if there has been none lately."""
        return self._state.message

    @property
    def has_speech(self) -> bool:
        """Whether the robot runs with speech:=local, which `speak` and `listen_for_lines` need."""
        return self._synthesis.reachable()

    def reachable(self) -> bool:
        """Whether the node answers. The body may still be absent: see `state`."""
        return bool(self.state and self._requests.safety.message and self._goals.reachable() and self._mute.reachable())

    def listen(self, on_heard: Callable[[Heard], None]) -> None:
        """From now on, call `on_heard` with a Heard for each utterance, in the order spoken."""

        def subscribe() -> None:
            if not self._listeners:
                names.STILLS.subscribe(self._node, self._on_still)
                names.MISSING_STILLS.subscribe(self._node, self._on_missing)
                names.UTTERANCES.subscribe(self._node, self._on_utterance)
            self._listeners.append(on_heard)

        self._requests.mailbox.post(subscribe)

    def listen_for_lines(self, on_line: Callable[[Heard], None], *, overhear: bool = False) -> None:
        """As `listen`, for whole utterances that address the robot, with their `text`. `overhear` adds the others."""
        lines = Lines()

        def join(news: Heard | Transcript) -> None:
            if (line := lines.hear(news)) and (line.addressed or overhear):
                _tell(on_line, line)

        def subscribe() -> None:
            names.TRANSCRIPTS.subscribe(self._node, join)

        self._requests.mailbox.post(subscribe)
        self.listen(join)

    def speak(self, text: str, *, id: str = "", on_progress: Progress | None = None) -> Result:
        """Say up to 1,000 characters in the robot's own voice."""
        try:
            check_text(text)
        except causes.Refusal as refusal:
            return refusal.cause.result(id or uuid.uuid4().hex, "say")
        wait_for(lambda: self.reachable() and self.has_speech)
        return self._requests.finish(id, lambda id: self.start_speak(text, id=id, on_progress=on_progress))

    def start_speak(self, text: str, *, id: str = "", on_progress: Progress | None = None) -> Future[Result]:
        return self.start_say(lambda: self._synthesis.samples_of(text), text, id=id, on_progress=on_progress)

    def say(self, sound: Sound, text: str = "", *, id: str = "", on_progress: Progress | None = None) -> Result:
        """Play a path, a file's bytes or 16 kHz `int16` samples. `text` is what it says, for the reports."""
        try:
            samples = samples_of(sound)  # A faulty file is named at once, whether or not the robot is there.
        except causes.Refusal as refusal:
            return refusal.cause.result(id or uuid.uuid4().hex, "say")
        wait_for(self.reachable)
        return self._requests.finish(id, lambda id: self.start_say(samples, text, id=id, on_progress=on_progress))

    def mute(self) -> Result:
        """Mute the microphone, so that no audio leaves the body, even after a reboot."""
        result = self._requests.make("", lambda request: self._mute.engage(request.end, DISCOVERY_S), "mute").result()
        if result.completed:  # A mute may be urgent, so only now check that the body has a microphone.
            wait_for(lambda: self._requests.safety.message is not None, STATE_S)
        if (state := self._requests.safety.message) and not state.capabilities.microphone:
            return causes.NOTHING_TO_MUTE.result(result.id, result.command)
        return result

    def unmute(self) -> Result:
        """Let the robot hear again."""
        wait_for(self._mute.reachable)
        return self.start_unmute().result()

    def start_say(
        self, sound: Sound | Callable[[], Sound], text: str = "", *, id: str = "", on_progress: Progress | None = None
    ) -> Future[Result]:
        """The sound is read, or made by a function, on a thread of its own. A stop meanwhile voids the speech.

        The function has no deadline but its own, and later speeches wait for it.
        """
        requests = self._requests

        def make_goal() -> Say.Goal:
            samples = array.array("h", samples_of(sound() if callable(sound) else sound).tobytes())
            # Its end is kept, since that tells whether the robot has asked a question.
            short = text if len(text) <= 2 * SHOWN_CHARS else f"{text[: SHOWN_CHARS - 3]}...{text[-SHOWN_CHARS:]}"
            shown = "".join(sign if sign.isprintable() else " " for sign in short)
            return Say.Goal(samples=samples, sample_rate_hz=RATE_HZ, text=shown, source=self._source)

        def begin(request: Request) -> None:
            def send_when_made(permit: int) -> None:
                def send() -> None:
                    requests.send(request, permit, self._goals, stamped, on_progress)

                made.add_done_callback(lambda _: requests.mailbox.post(send))

            def stamped() -> Say.Goal:
                goal = made.result()
                goal.stamp = requests.stamp(time.time())
                return goal

            check_id(request.id)
            made = self._converter.submit(make_goal)
            requests.take_permit(request, send_when_made)

        return requests.make(id, begin, "say")

    def start_mute(self) -> Future[Result]:
        return self._requests.make("", lambda request: self._mute.engage(request.end), "mute")

    def start_unmute(self) -> Future[Result]:
        def begin(request: Request) -> None:
            causes.check_not_brain(self._source, "unmute the microphone")
            self._mute.clear(request.end)

        return self._requests.make("", begin, "mute")

    def cancel(self, id: str) -> None:
        """Withdraw the speech that was given that id. Its future still gets the result."""
        self._requests.cancel(id)

    def _on_utterance(self, utterance: Utterance) -> None:
        age_s = self._requests.host_time_s(time.time()) - stamp_s(utterance.stamp)
        self._joiner.hear_utterance(utterance, age_s, time.monotonic())
        self._hand_over()

    def _on_still(self, still: Still) -> None:
        self._joiner.hear_still(still)
        self._hand_over()

    def _on_missing(self, missing: MissingStill) -> None:
        self._joiner.hear_missing(missing)
        self._hand_over()

    def _hand_over(self) -> None:
        for heard in self._joiner.take(time.monotonic()):
            for on_heard in self._listeners:
                _tell(on_heard, heard)
        keep_running(self._timer, self._joiner.waiting)


def _tell(on_heard: Callable[[Heard], None], heard: Heard) -> None:
    try:
        on_heard(heard)
    except Exception:  # A fault in the caller's code must not end a thread that may carry stops.
        logging.getLogger(__name__).exception("A listener failed on utterance %s", heard.id)

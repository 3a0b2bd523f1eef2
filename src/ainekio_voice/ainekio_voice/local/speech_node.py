"""Node `speech`: gives each utterance its words and each text its sound, and obeys a spoken stop.

While no brain is running, it also does what it is asked. Each engine works on a thread of its own, and a third looks
for a stop while the robot moves, so that a stop waits behind nothing. A brain is given the words of a stop only once
that has been carried out, and does not stop the robot a second time.
"""

import array
import re
import time
import uuid
from concurrent import futures
from dataclasses import dataclass
from functools import partial

import numpy as np
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from ainekio_client import Result, Voice
from ainekio_common import causes, names, parameters, phrasing
from ainekio_common.causes import Cause
from ainekio_common.claims import BRAIN
from ainekio_common.clocks import stamp_s
from ainekio_common.ids import RecentIds
from ainekio_common.latest import Latest
from ainekio_common.requests.driver import Driver
from ainekio_common.requests.synthesis import check_text
from ainekio_common.runtime.process import Part, run
from ainekio_common.runtime.shell import Shell
from ainekio_common.sound import CLOSING_QUIET_S, RATE_HZ, Samples, check_length
from ainekio_common.text import quoted
from ainekio_msgs.msg import AudioChunk, BrainLink, ChatLine, CommandReport, Transcript, Utterance
from ainekio_msgs.srv import Synthesize
from ainekio_voice.listener import is_fresh
from ainekio_voice.local import models
from ainekio_voice.local.attention import Attention
from ainekio_voice.local.excerpts import Excerpt, Excerpts
from ainekio_voice.local.lines import Line, ending_of, line_of
from ainekio_voice.local.piper import Piper
from ainekio_voice.local.stops import MotionWatch, SpokenStops
from ainekio_voice.local.whisper import Whisper, hint_of
from ainekio_voice.local.worker import Worker

MAX_WAITING = 8
MAX_AGE_S = 5.0  # From an utterance's end until its words are known.
NOT_ADDRESSED = Cause("not_addressed", causes.REJECTED, "The line does not call the robot. Begin it with its name.")
TOO_MANY = Cause("busy", causes.REJECTED, f"{MAX_WAITING} others are waiting for the speech engine. Try again.")
CALLED = causes.OK.about(what="The robot is listening.")
NOT_UNDERSTOOD = (causes.UNKNOWN_COMMAND.code, causes.UNCLEAR_PHRASE.code)


@dataclass(frozen=True)
class _Waiting:
    utterance: Utterance
    ended_s: float
    permit: int

    @property
    def began_s(self) -> float:
        return self.ended_s - len(self.utterance.samples) / RATE_HZ


class SpeechNode(Shell):
    def __init__(self) -> None:
        super().__init__("speech")
        found = models.find({parameter.name: self.setting(parameter) for parameter in models.PARAMETERS})
        self._name = self.setting(parameters.NAME)
        self._whisper, self._piper = Whisper(found.whisper, self.setting(parameters.LANGUAGE)), Piper(found.piper)
        self._attention, self._excerpts = Attention(self._name), Excerpts()
        self._transcriber, self._spotter = Worker("transcriber", MAX_WAITING), Worker("spotter", 1)
        self._synthesizer = Worker("synthesizer", MAX_WAITING, niceness=5)
        self._driver, self._voice = Driver(self, BRAIN), Voice(self, source=BRAIN)
        self._brain: Latest[BrainLink] = Latest(life_s=3.0)
        self._ids = RecentIds()
        self._stops, self._motion = SpokenStops(self._read, self._stop), MotionWatch()
        self._stopping: futures.Future[Result] | None = None
        self._driver.requests.on_state = lambda state: self._motion.hear(state, time.monotonic())
        self._transcripts, self._lines = names.TRANSCRIPTS.publisher(self), names.CHAT_LINES.publisher(self)
        names.UTTERANCES.subscribe(self, self._on_utterance)
        names.AUDIO_CHUNK.subscribe(self, self._on_chunk)
        names.SPEECH_REPORTS.subscribe(self, self._on_speech)
        names.BRAIN_LINK.subscribe(self, self._brain.hear)
        concurrent = ReentrantCallbackGroup()
        self.create_service(Synthesize, names.SYNTHESIZE_SERVICE, self._on_synthesize, callback_group=concurrent)

    def close(self) -> None:
        for worker in (self._transcriber, self._spotter, self._synthesizer):
            worker.close()

    @property
    def _moving(self) -> bool:
        return self._motion.moving(time.monotonic())

    def _read(self, samples: Samples) -> str:
        return self._whisper.transcribe(samples, hint_of(self._name, self._driver.catalog.names))

    def _on_chunk(self, chunk: AudioChunk) -> None:
        muted = (state := self._voice.state) and state.muted
        if is_fresh(chunk, time.time()) and not muted:
            self._spot(self._excerpts.hear(chunk))

    def _spot(self, excerpt: Excerpt | None) -> None:
        if excerpt and self._moving:
            self._spotter.add(partial(self._stops.look_in, excerpt))

    def _stop(self) -> None:
        self._stopping = self._driver.requests.start_stop("")
        self.log.info("Heard a stop.")

    def _on_utterance(self, utterance: Utterance) -> None:
        """An utterance that is old, or from another boot of the body, comes from a recording and is ignored."""
        state, age_s = self._driver.state, time.time() - stamp_s(utterance.stamp) - len(utterance.samples) / RATE_HZ
        recorded = abs(age_s) > MAX_AGE_S or (state and state.boot_id != utterance.boot_id)
        if recorded or not utterance.samples or not self._ids.add(utterance.id):
            return
        waiting = _Waiting(utterance, time.monotonic() - age_s, state.permit if state else 0)
        # A stop that the excerpts missed must not wait its turn, nor pass for an earlier one in the same utterance.
        if not self._transcriber.idle or self._stops.found_in(utterance.id):
            self._spot(self._excerpts.closing(utterance))
        if self._transcriber.full:
            self._show(utterance, "", TOO_MANY)
        else:
            self._transcriber.add(lambda: self.soon(self._hear, waiting, self._read(np.asarray(utterance.samples))))

    def _hear(self, waiting: _Waiting, text: str) -> None:
        utterance, age_s = waiting.utterance, time.monotonic() - waiting.ended_s
        request = self._attention.take_request(text, waiting.began_s) if text else None
        line = line_of(text, request, self._moving, self._stops.found_in(utterance.id))
        if line.is_stop:
            self._stops.obey(utterance.id)
        if not line.text:
            self._show(utterance, line.text, causes.NO_WORDS)
        elif utterance.ending != Utterance.ENDING_SILENCE:
            self._show(utterance, line.text, causes.CUT_SHORT.about(ending=utterance.ending))
        elif age_s > MAX_AGE_S:
            self._show(utterance, line.text, causes.STALE.about(age_s=age_s))
        elif self._stopping:
            self._stopping.add_done_callback(lambda stop: self._pass_on(waiting, line, stop.result()))
        else:
            self._pass_on(waiting, line, None)

    def _pass_on(self, waiting: _Waiting, line: Line, stop: Result | None) -> None:
        """`stop` is how this node's last stop ended."""
        utterance, text, addressed = waiting.utterance, line.text, line.addressed
        if not line.is_stop and self._is_overtaken(waiting):
            self._show(utterance, text, causes.STOPPED)
            return
        self._transcripts.publish(Transcript(stamp=utterance.stamp, id=utterance.id, text=text, addressed=addressed))
        if not addressed:
            self._show(utterance, text, NOT_ADDRESSED)
        elif line.is_stop and stop:
            if not self._brain.message:  # A brain shows the outcome of each line that it takes.
                stopped = causes.cause_of(stop, causes.NO_SAFETY)
                self._show(utterance, text, phrasing.as_stop(stopped, line.request or ""))
            self._tell_of_failure(stop)
        elif not self._brain.message:
            self._obey(utterance, line)

    def _is_overtaken(self, waiting: _Waiting) -> bool:
        """Whether a stop came after its last word. The state may not show this node's own stop yet."""
        own = self._driver.state is not None and self._driver.requests.present_permit() != waiting.permit
        return own or self._motion.stopped_s > waiting.ended_s - CLOSING_QUIET_S

    def _obey(self, utterance: Utterance, line: Line) -> None:
        def done(future: futures.Future[Result]) -> None:
            self._show(utterance, line.text, ending_of(future.result()))
            self._tell_of_failure(future.result())

        if line.request:
            self._driver.start(_phrase_of(line.request), 0, "").add_done_callback(done)
            return
        self._show(utterance, line.text, CALLED)
        if (voice := self._voice.state) and voice.hearing:  # A question would talk over the rest of the line.
            self._attention.await_request(time.monotonic())
        else:
            self._reply("Yes?")

    def _tell_of_failure(self, result: Result) -> None:
        if result.code in NOT_UNDERSTOOD:
            self._reply("Sorry, I did not understand.")
        elif not result.succeeded and result.outcome != causes.CANCELLED:
            self._reply(result.message.split(". ")[0])  # The rest is advice on what to type.

    def _reply(self, text: str) -> None:
        line = ChatLine(kind=ChatLine.KIND_REPLY, text=text, outcome=causes.COMPLETED, code=causes.OK.code)
        line.stamp, line.id = self.get_clock().now().to_msg(), uuid.uuid4().hex
        self._lines.publish(line)
        self._voice.start_speak(text)

    def _show(self, utterance: Utterance, text: str, cause: Cause) -> None:
        line = ChatLine(stamp=utterance.stamp, id=utterance.id, kind=ChatLine.KIND_HEARD, text=text)
        line.outcome, line.code, line.message = cause.outcome, cause.code, cause.message
        self._lines.publish(line)
        if text:  # A log is kept, and a line that the robot ignores may be people's talk among themselves.
            self.log.info(f"Heard {quoted(text) if cause.outcome == causes.COMPLETED else 'a line'}. {cause.message}")

    def _on_speech(self, report: CommandReport) -> None:
        if report.outcome == causes.COMPLETED:
            self._attention.hear_robot(report.command, time.monotonic())

    async def _on_synthesize(self, request: Synthesize.Request, response: Synthesize.Response) -> Synthesize.Response:
        try:
            text, made = check_text(request.text), Future(executor=self.executor)
            if self._synthesizer.full:
                raise causes.Refusal(TOO_MANY)
            self._synthesizer.add(lambda: self.soon(made.set_result, self._piper.synthesize(text)))
            check_length(len(samples := await made), RATE_HZ)
            response.samples = array.array("h", samples.tobytes())
            cause = causes.OK.about(what=f"Made {len(samples) / RATE_HZ:.1f} s of speech.")
        except causes.Refusal as refusal:
            cause = refusal.cause
        response.outcome, response.code, response.message = cause.outcome, cause.code, cause.message
        return response


def _phrase_of(request: str) -> str:
    """Whisper puts a comma where a speaker draws breath, as in "turn left, 90 degrees"."""
    return re.sub(r",(?= \d)|(?<=[Ww]alk),(?= (back|for)ward)", "", request)


def main() -> int:
    return run(Part(lambda: [SpeechNode()]))

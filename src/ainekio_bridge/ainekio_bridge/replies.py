"""Shows each of the brain's replies, and has the body speak them one after another. None goes back to the brain."""

import math
import uuid
from collections import deque

from ainekio_bridge.actions import Kind, Order
from ainekio_bridge.link import Link
from ainekio_bridge.ports import Body, Engines, Fault, People
from ainekio_bridge.values import Json, as_id, as_objects, as_text
from ainekio_client import Result
from ainekio_common import causes
from ainekio_common.ids import RecentIds
from ainekio_common.text import plain
from ainekio_msgs.msg import ChatLine

MAX_UNSPOKEN = 4  # Beyond it the oldest reply is not spoken, though it has been shown.
LIFE_S = 60.0
ECHO_S = 5.0  # The model may send one reply both as an action and as speech.


class Replies:
    def __init__(self, link: Link, body: Body, engines: Engines, people: People) -> None:
        self._link = link
        self._body = body
        self._engines = engines
        self._people = people
        self._ids = RecentIds()
        self._unspoken: deque[tuple[str, float]] = deque(maxlen=MAX_UNSPOKEN)
        self._speech_id = ""
        self._last, self._last_s = ("", False), -math.inf

    def hear_queue(self, fields: Json) -> None:
        """Take an event of MetaHuman's queue of speech, which also holds the model's inner dialogue."""
        if fields.get("type") == "connected":
            self._link.voice_fault = None
        if fields.get("type") != "tts":
            return
        for item in as_objects(fields.get("items", [fields.get("item")])):
            item_id = as_id(item.get("id"))
            if lease_token := as_id(item.get("leaseToken")):
                self._engines.acknowledge(item_id, lease_token)
            if item.get("mode") != "inner" and (not item_id or self._ids.add(item_id)):
                self.hear(plain(as_text(item.get("text"))[: ChatLine.MAX_CHARS]), queued=True)

    def hear(self, text: str, queued: bool = False) -> None:
        now_s = self._link.now_s
        if not text or (self._last == (text, not queued) and now_s - self._last_s < ECHO_S):
            return
        self._last, self._last_s = (text, queued), now_s
        self._link.turns.answer(now_s)
        self._people.show(
            ChatLine(
                id=uuid.uuid4().hex, kind=ChatLine.KIND_REPLY, text=text, outcome=causes.COMPLETED, code=causes.OK.code
            )
        )
        if (self._link.voice_fault is None or self._link.settings.local_speech) and self._body.view().speaker:
            self._unspoken.append((text, now_s))

    def hush(self) -> None:
        self._unspoken.clear()
        if self._speech_id:
            self._body.cancel(self._speech_id)
        self._speech_id = ""

    def step(self) -> None:
        while self._unspoken and not self._speech_id:
            text, heard_s = self._unspoken.popleft()
            if self._link.now_s - heard_s < LIFE_S:
                self._speak(text)

    def _speak(self, text: str) -> None:
        speech_id = self._speech_id = uuid.uuid4().hex
        permit = self._permit()

        def synthesized(sound: bytes | Fault) -> None:
            if self._speech_id != speech_id:
                return
            if isinstance(sound, Fault):
                self._link.warn(f"A reply was not spoken. {sound.message}")
                self._speech_id = ""
            elif self._permit() != permit:  # Someone has stopped the robot meanwhile.
                self.hush()
            else:
                self._body.start(speech_id, Order(Kind.SPEECH, text, sound=sound), spoken)

        def spoken(result: Result) -> None:
            if self._speech_id != speech_id:
                return
            self._speech_id = ""
            if result.outcome == causes.CANCELLED:
                self.hush()
            elif not result.completed:
                self._link.warn(f"A reply was not spoken. {result.message}")

        if self._link.settings.local_speech:
            self._body.start(speech_id, Order(Kind.SPEECH, text), spoken)
        else:
            self._engines.synthesize(text, synthesized)

    def _permit(self) -> int:
        return int(state.permit) if (state := self._body.view().state) else 0

"""The bridge's rules against the stand-in's, in stepped time: with no traffic, and a body that only records."""

import json
from collections import defaultdict, deque

import numpy as np
from builtin_interfaces.msg import Time
from multidict import CIMultiDict

from ainekio_bridge import faults
from ainekio_bridge.actions import Kind
from ainekio_bridge.ports import Fate, Fault, Route, Settings, View
from ainekio_bridge.session import Session
from ainekio_bridge.sse import Event, EventParser
from ainekio_client import Heard, Result
from ainekio_common import causes
from ainekio_common.results import Pose
from ainekio_msgs.msg import ChatLine, Notice, SafetyState, Still, Utterance
from metahuman_standin import SNAPSHOT
from metahuman_standin.routes import PREFIX, Request, respond
from metahuman_standin.rules import Rules
from metahuman_standin.wire import iso

SESSION = "robot"
START_S = 1_800_000_000
TICK_MS = 50
BOOT_ID = 7
DOWN = Fault("unreachable", "It is down.")
LOST_ON_THE_WAY = Fault("server_error", "It answered 500.", Fate.UNKNOWN)
REPLY_LOST = Fault("unreachable", "It took the post, and its reply was lost.", Fate.UNKNOWN)
HANG = "hang"
WALK = {"type": "move", "direction": "forward", "durationMs": 750}


def jpeg_of(text):
    return b"\xff\xd8\xff\xda" + text.encode() + b"\xff\xd9"


def stamp(seconds):
    return Time(sec=int(seconds), nanosec=round(seconds % 1 * 1e9))


class People:
    """Keeps what the bridge shows and says."""

    def __init__(self):
        self.lines, self.links, self.said, self.warnings = [], [], [], []

    def show(self, line):
        self.lines.append(line)

    def show_answer(self, action, result):
        pass

    def show_link(self, link):
        self.links.append(link)

    def inform(self, message):
        self.said.append(message)

    def warn(self, message):
        self.said.append(message)
        self.warnings.append(message)


class SteppedBridge(People):
    """Plays every port of a Session. A post or an engine's answer takes one tick."""

    def __init__(self, folder, dialect=SNAPSHOT, skew_s=0, **settings):
        super().__init__()
        self.folder, self.outbox = folder, folder / "outbox"
        self.settings = Settings(
            **({"url": "http://brain", "session_id": SESSION, "user": "owner", "has_login": True} | settings)
        )
        self.server = Rules(1000 * (START_S + skew_s), dialect=dialect)
        self.state = SafetyState(permit=1, body_connected=True, simulated=True, boot_id=BOOT_ID)
        self.state.posture, self.state.battery, self.state.battery_voltage = "standing", "ok", 7.9
        self.robot = {"motions": ("walk", "wave"), "speaker": True, "permit": 1, "pose": Pose(0, 0, 0)}
        self.elapsed_ms = 0
        self.trouble = defaultdict(deque)  # By route: what befalls its next posts.
        self.down = False
        self.holding_back = False  # Whether the stream's events wait on their way, as in a proxy.
        self.posted = []  # (route, body, the reply or None if it was never handled).
        self.orders, self.cancelled = [], []
        self.faces, self.things = [], []  # Each face asked for, with when; and what any picture holds.
        self.restart()
        self.run_until(lambda: self.session.link.connected and self.session.link.voice_fault != faults.LOGGING_IN)

    def restart(self):
        """As after kill -9: the stream closes, and whatever was under way is forgotten."""
        for stream in (*self.server.streams, *self.server.voice.streams):
            self.server.close_stream(stream)
        self.running, self.hung, self._later = {}, [], []
        self.stream, self._replies, self._dialling, self._read = None, None, False, {}
        self.session = Session(self.settings, self.folder, self, self, self, self, self)

    # Time.

    def steady_s(self):
        return self.elapsed_ms / 1000

    def wall_s(self):
        return START_S + self.elapsed_ms / 1000

    def run(self, seconds=0.5):
        for _ in range(round(1000 * seconds / TICK_MS)):
            self.elapsed_ms += TICK_MS
            self.server.advance(self.server.now_ms + TICK_MS)
            due, self._later = self._later, []
            for function in due:
                function()
            self._listen()
            self.session.step()

    def run_until(self, condition, limit_s=120):
        end_s = self.steady_s() + limit_s
        while not (value := condition()):
            assert self.steady_s() < end_s, self.said
            self.run(TICK_MS / 1000)
        return value

    # Transport.

    def post(self, route, body, start_run, done):
        headers = {"Authorization": "Bearer token", "Content-Type": "application/json"}
        headers |= {"X-MetaHuman-Environment-User": self.settings.user} if start_run else {}
        request = Request("POST", PREFIX + route, {}, CIMultiDict(headers), json.dumps(body, allow_nan=False).encode())
        trouble = DOWN if self.down else self.trouble[route].popleft() if self.trouble[route] else None

        def arrive():
            reply = respond(self.server, "token", request) if trouble in (None, HANG, REPLY_LOST) else None
            self.posted.append((route, request.body, reply))
            if trouble not in (None, HANG):
                done(trouble)
            else:
                done(reply.body if reply.status == 200 else Fault("server_error", f"It answered {reply.status}."))

        (self.hung if trouble is HANG else self._later).append(arrive)

    def hang_up(self):
        self.stream = None  # The server is not told, as when the network has failed.

    def _listen(self):
        if self.stream is None and not self._dialling and self.session.can_greet():
            self._dialling = True
            self.session.greet(lambda fault: self._later.append(lambda: self._open(fault)))
        for event in [] if self.holding_back else self._events(self.stream):
            self.session.hear(event)
        for event in self._events(self._replies):
            self.session.hear_replies(event)
        if self.stream and self.stream not in self.server.streams:
            self.stream = None
            self.session.lose(DOWN)

    def _open(self, fault):
        self._dialling = False
        if fault or self.down:
            self.session.lose(fault or DOWN)
            return
        self.stream = self.server.open_stream(self.session.link.session_id)
        self._replies = self.server.voice.open_stream(self.server.now_ms) if self.settings.has_login else None

    def _events(self, stream):
        if stream is None or (read := self._read.get(stream, 0)) is None:
            return []
        self._read[stream] = len(stream.written)
        return EventParser().feed(b"".join(data for _, data in stream.written[read:]))

    def silence_the_stream(self):
        """Both ends keep it, and nothing gets through."""
        self._read[self.stream] = None

    # Engines.

    def transcribe(self, wav, done):
        transcript = self.server.voice.transcribe(wav)
        (self.hung if transcript is HANG else self._later).append(lambda: done(transcript))

    def synthesize(self, text, done):
        self._later.append(lambda: done(text.encode()))

    def acknowledge(self, reply_id, lease_token):
        self.server.voice.acknowledge({"itemId": reply_id, "leaseToken": lease_token}, self.server.now_ms)

    # Body.

    def view(self):
        return View(self.state, **{"boot_id": BOOT_ID} | self.robot)

    def start(self, id, order, done):
        self.orders.append(order)
        self.running[id] = done
        if order.kind is Kind.STOP:
            self._later.append(self.stop)

    def stop(self):
        """As anyone's stop does."""
        self.robot |= {"permit": self.robot["permit"] + 1, "permit_stamp_s": self.wall_s()}

    def cancel(self, id):
        self.cancelled.append(id)
        self._later.append(lambda: id in self.running and self.running.pop(id)(causes.WITHDRAWN.result(id)))

    def show_face(self, name):
        self.faces.append((name, self.steady_s()))
        self.state.face = name

    def recognise(self, jpeg, colours, done):
        self._later.append(lambda: done(self.things))

    def kinds(self):
        return [order.kind for order in self.orders]

    def finish(self, id, picture=True):
        self.run_until(lambda: id in self.running)
        self.running.pop(id)(Result(id, "completed", "ok", "Done.", still=self.still(id) if picture else None))
        self.session.step()

    def still(self, id):
        still = Still(id=f"still-of-{id}")
        still.image.header.stamp, still.image.data = stamp(self.wall_s()), jpeg_of(id)
        return still

    def bar(self, cause=None):
        self.state.notices = [Notice(code=cause.code, message=cause.message, bars=["brain"])] if cause else []

    # People.

    def type(self, text, **fields):
        self.session.conversation.hear_typed(ChatLine(text=text, **fields))
        self.run()

    def utter(self, text, id="utterance", age_s=0.0, picture=True, **fields):
        self.server.voice.transcripts.append(text)
        fields = {"boot_id": BOOT_ID, "ending": Utterance.ENDING_SILENCE} | fields
        samples = np.zeros(16_000, np.int16).tolist()
        utterance = Utterance(stamp=stamp(self.wall_s() - 1 - age_s), id=id, samples=samples, **fields)
        self.session.conversation.hear_utterance(utterance)
        if picture is not HANG:
            self.session.conversation.hear_still(Heard(utterance, self.still(id) if picture else None))
        self.run()

    # Acting as MetaHuman, and looking at what it got.

    def send(self, action):
        if action is WALK and self.server.dialect.has_leases:  # Whose every `move` has a goal.
            action = self.server.dialect.motion("walk")
        return self.server.send([action], self.session.link.session_id, "chat")[0]

    def begin(self, action):
        action_id = self.send(action)
        self.run_until(lambda: action_id in self.running)
        return action_id

    def do(self, action=WALK):
        """Send an action, let the body finish it, and wait for its result."""
        self.finish(action_id := self.send(action))
        self.run_until(lambda: "ok" in self.codes(action_id))
        return action_id

    def forged(self, id="a", age_s=0, **fields):
        """An action that the server's own checks have not seen."""
        created = iso(self.server.now_ms - 1000 * age_s)
        return {"id": id, "type": "robotCommand", "command": "walk", "createdAt": created} | fields

    def hear(self, name, **fields):
        self.session.hear(Event(name, json.dumps(fields).encode()))
        self.session.step()

    def taken(self, route):
        return [(body, reply) for to, body, reply in self.posted if to == route and reply and reply.status == 200]

    def results(self, action_id=None, accepted=False):
        results = [body for body, _ in self.taken(Route.RESULT) if accepted or body["type"] != "accepted"]
        return [body for body in results if action_id in (None, body["actionId"])]

    def codes(self, action_id=None, accepted=False):
        return [result.get("data", {}).get("code", result["type"]) for result in self.results(action_id, accepted)]

    def observations(self, holding=None):
        return [body for body, _ in self.taken(Route.OBSERVATION) if holding is None or holding in body]

    def texts(self):
        """Each text that MetaHuman got, and what its model lane did with it."""
        posts = self.taken(Route.OBSERVATION)
        return [(event["text"], reply.turn.outcome) for body, reply in posts for event in body.get("text", [])]

"""What is known of MetaHuman: its clock, its generation, the lines that it has, and whether it can drive the robot.

No setting names MetaHuman's generation. That is learnt from what the server sends.
"""

import math
import uuid
from collections.abc import Callable
from pathlib import Path

from ainekio_bridge import faults
from ainekio_bridge.budget import Budget
from ainekio_bridge.budget_file import BudgetFile
from ainekio_bridge.ports import Clock, Fate, Fault, People, Reply, Route, Settings, Transport
from ainekio_bridge.server_clock import ServerClock, format_time
from ainekio_bridge.turns import Turns
from ainekio_bridge.values import Json, as_object
from ainekio_common.ids import RecentIds

# MetaHuman drops a larger frame without a word. metahuman-os has the lower limit.
EARLY_JPEG_BYTES = 120 * 1024
LATER_JPEG_BYTES = 256 * 1024


class Link:
    def __init__(
        self, settings: Settings, budget_file: Path, clock: Clock, transport: Transport, people: People
    ) -> None:
        self.settings = settings
        self.session_id = settings.session_id
        self.instance = uuid.uuid4().hex
        self.clock = clock
        self.server_clock = ServerClock(clock.wall_s(), clock.steady_s())
        self.turns = Turns()
        self.counts_observations = False
        self.max_jpeg_bytes = EARLY_JPEG_BYTES
        self.delivery_on = True
        self.connected_s = -math.inf
        self.sign_s = -math.inf  # When MetaHuman last showed that it is there.
        self.stream_fault: Fault | None = faults.STARTING
        self.voice_fault: Fault | None = faults.LOGGING_IN if settings.has_login else faults.NO_LOGIN
        self.speech_fault: Fault | None = None  # Why MetaHuman's own settings keep its replies from the robot.
        self.owner_fault: Fault | None = None
        self._result_fault: Fault | None = None
        self._transport = transport
        self._people = people
        self._said = RecentIds()
        self._budget_file = BudgetFile(budget_file, clock, self.warn)
        self.budget = Budget(self._budget_file.turns_s())

    @property
    def now_s(self) -> float:
        return self.clock.steady_s()

    @property
    def server_now_s(self) -> float:
        return self.server_clock.at(self.now_s)

    @property
    def connected(self) -> bool:
        return self.stream_fault is None

    @property
    def fault(self) -> Fault | None:
        """The highest reason why the brain cannot drive the robot."""
        return (
            self.stream_fault or self.owner_fault or (self._result_fault if self.delivery_on else faults.DELIVERY_OFF)
        )

    def age_s(self, ros_stamp_s: float) -> float:
        return self.clock.wall_s() - ros_stamp_s

    def timestamp(self, age_s: float = 0.0) -> str:
        return format_time(max(0.0, self.server_now_s - age_s))

    def warn(self, message: str) -> None:
        """Say a thing once, however often it is retried, until the link has recovered."""
        if self._said.add(message):
            self._people.warn(message)

    def recovered(self) -> None:
        self._said = RecentIds()

    def hang_up(self) -> None:
        self._transport.hang_up()

    def post(self, route: Route, body: Json, done: Callable[[Reply], None], start_run: bool = False) -> None:
        asked_s = self.now_s

        def answered(reply: Reply) -> None:
            if not isinstance(reply, Fault):
                self.sign_s = self.now_s
            if route is Route.RESULT:
                self._result_fault = reply if isinstance(reply, Fault) else None
            if isinstance(reply, Fault):
                if route is not Route.TELEMETRY:  # It is repeated anyway, and whatever depends on it says so.
                    self.warn(reply.message)
            elif route is Route.OBSERVATION:
                # A server that counts observations queues work even for one that holds no news.
                if not body.keys() & {"text", "feedback", "visual"} and reply.keys() & {"workId", "reason"}:
                    self.learn(counts_observations="workId" in reply)
                self.server_clock.check(as_object(reply.get("bridge")).get("updatedAt"), asked_s, self.now_s)
            if route is Route.OBSERVATION and (not isinstance(reply, Fault) or reply.fate is Fate.UNKNOWN):
                self.spend()
            done(reply)

        self._transport.post(route, body, start_run, answered)

    def learn(self, counts_observations: bool) -> None:
        self.counts_observations = counts_observations
        self.max_jpeg_bytes = EARLY_JPEG_BYTES if counts_observations else LATER_JPEG_BYTES

    def spend(self) -> None:
        if self.counts_observations:
            self.budget.spend(self.now_s)
            self._budget_file.keep(self.budget.turns_s)

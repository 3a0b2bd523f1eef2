"""Node `safety`: the only publisher of motion to the body. A shell around the Arbiter.

Node `motion` shares its thread, and hands it each command by `submit`.
"""

import math
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_srvs.srv import SetBool

from ainekio_common import bodies, causes, names, parameters, permits, stop_socket, wish_file
from ainekio_common.backlog import PERIOD_S, Backlog
from ainekio_common.claims import BRAIN
from ainekio_common.live_boot import FRESH_S, LiveBoot
from ainekio_common.runtime.serving import GoalServer
from ainekio_common.runtime.shell import Shell
from ainekio_common.runtime.timers import keep_running, timer
from ainekio_common.runtime.undelivered import Undelivered
from ainekio_motion import policy, standing_claim
from ainekio_motion.arbiter import HURRY_S, REPEAT_S, Arbiter
from ainekio_motion.body_link import estop_for
from ainekio_motion.health import Health
from ainekio_motion.state import diagnose, safety_state
from ainekio_msgs.action import Claim
from ainekio_msgs.msg import (
    BodyEstop,
    BodyHealth,
    BodyNews,
    BodyStatus,
    CommandReport,
    Heartbeat,
    MotionRequest,
    SafetyState,
)
from ainekio_msgs.srv import Calibrate, Stop

CONFIRM_S = 1.0
CLOSING_S = 0.5
DIAGNOSTICS_PERIOD_S = 1.0
CLEAR_PENDING = "The body has not confirmed. Check the body's link, and try again."
STOP_PENDING = "The body has not confirmed the stop. It is being repeated, and the lease is not being renewed."
ESTOP_KEPT = {  # By whether the body has latched, and whether that or the request is stored.
    (True, True): "The e-stop is latched.",
    (True, False): "The e-stop is latched, but neither the body nor ROS_HOME can store it, so a restart may lose it.",
    (False, True): "The body has not confirmed. The e-stop is stored, and will be delivered when the body answers.",
    (False, False): "The body has not confirmed, and ROS_HOME cannot store the e-stop, so a restart would lose it.",
}
OUTPUTS = (
    names.BODY_START,
    names.BODY_LEASE,
    names.BODY_STOP,
    names.BODY_ESTOP,
    names.BODY_CALIBRATE,
    names.COMMAND_REPORTS,
)


@dataclass(frozen=True)
class _Wait:
    condition: Callable[[], bool]
    deadline_s: float
    done: Callable[[bool], None]


class SafetyNode(Shell):
    def __init__(self) -> None:
        super().__init__("safety")
        self._undelivered = Undelivered(self, wish_file.ESTOP)
        bench_power = self.setting(parameters.BENCH_POWER)
        self._arbiter = Arbiter(1 + secrets.randbelow(permits.COUNT), self._undelivered.newly_asked(), bench_power)
        self._body_name = self.setting(parameters.BODY)
        self.body = bodies.BODIES[self._body_name]
        self._arbiter.capabilities = self.body.capabilities
        self.state = SafetyState(capabilities=self.body.capabilities)  # As last published.
        self.first_connected_s = math.inf
        self.backlog = Backlog()
        self.on_report: Callable[[CommandReport], None] = lambda _: None
        self._health = Health()
        self._boot = LiveBoot()
        self._waits: list[_Wait] = []
        self._published: tuple[object, ...] = ()
        self._logged, self._locked_out = {causes.NO_BODY.message}, True
        self._outputs = {topic.type: topic.publisher(self) for topic in OUTPUTS}
        self._requests = names.MOTION_REQUESTS.publisher(self)
        self._states = names.SAFETY_STATE.publisher(self)
        self._diagnostics = names.DIAGNOSTICS.publisher(self)
        names.BODY_STATUS.subscribe(self, self._on_status)
        names.BODY_HEALTH.subscribe(self, self._on_health)
        names.BODY_NEWS.subscribe(self, self._on_news)
        names.HEARTBEATS.subscribe(self, self.hear_heartbeat)
        names.OBJECTIVE_HEARTBEATS.subscribe(self, self.hear_heartbeat)
        self._claims = GoalServer(self, Claim, names.CLAIM_ACTION, self._claim, self._refuse_claim, self._release)
        concurrent = ReentrantCallbackGroup()  # A stop does not wait for the answer to an earlier one.
        self.create_service(Stop, names.STOP_SERVICE, self._on_stop, callback_group=concurrent)
        self.create_service(SetBool, names.ESTOP_SERVICE, self._on_estop, callback_group=concurrent)
        self.create_service(Calibrate, names.CALIBRATE_SERVICE, self._on_calibrate, callback_group=concurrent)
        listen = partial(stop_socket.serve, self.get_namespace(), partial(self.soon, self._on_wish))
        self._listener = threading.Thread(target=listen, name="stop_socket", daemon=True)
        self._repeater = timer(self, REPEAT_S / 2, self._step)
        self._hurrier = timer(self, HURRY_S / 2, self._step)
        timer(self, PERIOD_S, self._on_period)
        timer(self, DIAGNOSTICS_PERIOD_S, self._publish_diagnostics)

    def open(self) -> None:
        self._listener.start()

    def close(self) -> None:
        stopped = threading.Event()

        def stop() -> None:
            # DDS drops an unread result when its sender leaves, so if one is owed, wait the whole of CLOSING_S.
            owed = self._arbiter.command is not None
            self._arbiter.stop()
            self._wait(lambda: self._arbiter.idle and not owed, lambda _: stopped.set(), CLOSING_S)

        self.soon(stop)
        stopped.wait(CONFIRM_S)

    def date(self, goal: Any) -> float:
        """Return a goal's age. If it has no permit, give it the one from the earliest time that it may be from."""
        goal.permit = goal.permit or self.backlog.permit(time.monotonic())
        return self.age_s(goal.stamp) if goal.stamp.sec else self.backlog.age_s(time.monotonic())

    def submit(self, request: MotionRequest, age_s: float = 0.0) -> None:
        if request.kind == MotionRequest.PLAY:
            self._take_stored_estop()
        request.stamp = request.stamp if request.stamp.sec else self.get_clock().now().to_msg()
        self._arbiter.request(request, age_s, time.monotonic())
        self._step()
        if self._requests.get_subscription_count():
            self._requests.publish(request)

    def hear_heartbeat(self, heartbeat: Heartbeat) -> None:
        self._arbiter.heartbeat(heartbeat, time.monotonic())
        if heartbeat.holding or not self._arbiter.idle:
            self._step()

    async def stop(self) -> Stop.Response:
        self._arbiter.stop()
        permit = self._arbiter.permit
        confirmed = await self._confirmation(lambda: not self._arbiter.link.stop_wanted)
        return Stop.Response(permit=permit, confirmed=confirmed, message="Stopped." if confirmed else STOP_PENDING)

    def _claim(self, goal: Claim.Goal) -> None:
        self._take_stored_estop()
        self._arbiter.claim(goal, self.date(goal), time.monotonic())
        self._step()

    def _take_stored_estop(self) -> None:
        """Latch an e-stop that someone has left on disk because they could not reach this node."""
        if self._undelivered.newly_asked():
            self._arbiter.estop()

    def _on_period(self) -> None:
        self._take_stored_estop()
        self._step(periodic=True)

    def _refuse_claim(self, goal: Claim.Goal, why: causes.Cause) -> CommandReport:
        return why.end(standing_claim.report_of(goal))

    def _release(self, claim_id: str) -> None:
        self._arbiter.release(claim_id)
        self._step()

    def _on_status(self, status: BodyStatus) -> None:
        age_s = self.age_s(status.stamp)
        if self._boot.admits(status.boot_id, age_s):  # Every protocol has those two fields in the same place.
            self._arbiter.hear(status, time.monotonic())
            self._step()
        else:
            if self._arbiter.link.estop_wanted:  # If it is a real body after all, the e-stop is for it too.
                self._outputs[BodyEstop].publish(estop_for(status))
            why = "A recording is being played, or the agent's clock is not this machine's."
            self.log.warning(f"Ignoring a body whose status is {age_s:.1f} s old. {why}", every_s=30)

    def _on_health(self, health: BodyHealth) -> None:
        if health.protocol != BodyStatus.PROTOCOL or health.boot_id == self._boot.id:
            for line in self._health.hear(health, time.monotonic()):
                self.log.warning(line)

    def _on_news(self, news: BodyNews) -> None:
        if abs(self.age_s(news.stamp)) < FRESH_S:
            self._arbiter.news = news
            self._step()

    async def _on_stop(self, *_: object) -> Stop.Response:
        return await self.stop()

    async def _on_wish(self, wish: str, answer: stop_socket.Answer) -> None:
        if wish == stop_socket.STOP:
            stopped = await self.stop()
            answer(stopped.confirmed, stopped.message)
        else:
            latched = await self._on_estop(SetBool.Request(data=True), SetBool.Response())
            answer(latched.success, latched.message)

    async def _on_estop(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        link, disk = self._arbiter.link, self._undelivered
        if request.data:
            self._arbiter.estop()
            await self._confirmation(lambda: not link.estop_unstored or (not link.estop_wanted and disk.settled))
            kept = not link.estop_wanted, not link.estop_unstored or disk.stored
            response.success, response.message = all(kept), ESTOP_KEPT[kept]
            if self._arbiter.holds_under_power:
                response.message += f" {causes.STILL_POWERED.message}"
        else:
            self._take_stored_estop()
            self._arbiter.clear_estop(time.monotonic())
            response.success = await self._confirmation(lambda: link.connected(time.monotonic()) and not link.estop)
            response.message = "The e-stop is clear." if response.success else CLEAR_PENDING
        return response

    async def _on_calibrate(self, request: Calibrate.Request, response: Calibrate.Response) -> Calibrate.Response:
        link = self._arbiter.link
        try:
            bodies.require(self.state, "joints")
            self._arbiter.calibrate(request.calibration, time.monotonic())
            await self._confirmation(lambda: not link.calibrating, math.inf)  # The link has a deadline of its own.
            if link.calibration_stored:
                done = "stored it" if request.calibration.calibrated else "forgotten its calibration"
                cause = causes.OK.about(what=f"The body has {done}. That applies from the next command.")
            else:
                cause = causes.UNCONFIRMED.about(what="The body has not confirmed. Check its link, and try again.")
        except causes.Refusal as refusal:
            cause = refusal.cause
        response.outcome, response.code, response.message = cause.outcome, cause.code, cause.message
        return response

    def _confirmation(self, condition: Callable[[], bool], timeout_s: float = CONFIRM_S) -> Any:
        confirmed = Future(executor=self.executor)
        self._wait(condition, confirmed.set_result, timeout_s)
        return confirmed

    def _wait(self, condition: Callable[[], bool], done: Callable[[bool], None], timeout_s: float) -> None:
        self._waits.append(_Wait(condition, time.monotonic() + timeout_s, done))
        self._step()

    def _step(self, periodic: bool = False) -> None:
        now_s = time.monotonic()
        for message in self._arbiter.step(now_s):
            if isinstance(message, CommandReport):
                self._publish_report(message)
            elif isinstance(message, standing_claim.ClaimReport):
                self._claims.tell(message.report)
            else:
                self._outputs[type(message)].publish(message)
        self._undelivered.keep(self._arbiter.link.estop_unstored)
        if not self._arbiter.stop_is_new:  # Every node reads the state, and would hold up the stop's result.
            self._publish_state(always=periodic)
        for wait in list(self._waits):
            if (met := wait.condition()) or now_s > wait.deadline_s:
                self._waits.remove(wait)
                wait.done(met)
        # Until a stop is answered, a goal with no permit may predate it, and so is given the old permit.
        self.backlog.note(self.backlog.permit(now_s) if self._waits else self._arbiter.permit, now_s)
        keep_running(self._repeater, bool(self._waits) or not self._arbiter.idle)
        keep_running(self._hurrier, self._arbiter.hurrying)

    def _publish_report(self, report: CommandReport) -> None:
        report.stamp = self.get_clock().now().to_msg()
        self._outputs[CommandReport].publish(report)
        self.on_report(report)
        if report.outcome:
            self.log.info(f"{report.command} ({report.source}) {report.outcome}: {report.message}")

    def _publish_state(self, always: bool) -> None:
        now_s, command = time.monotonic(), self._arbiter.command
        situation = self._arbiter.situation(now_s)
        rules, body = policy.applying(situation), situation.body
        # The voltage and the targets change all the time, and wait for the next message.
        of_body = body and (body.boot_id, body.moving, body.powered, body.face, body.battery, body.calibration_number)
        news = (self._arbiter.permit, rules, command and command.id, of_body)
        if always or news != self._published:
            self._published = news
            state = self.state = safety_state(self._arbiter, now_s)
            state.stamp = self.get_clock().now().to_msg()
            state.body = self._body_name
            self._states.publish(state)
            self._log_changes(state)
            if state.body_connected:
                self.first_connected_s = min(self.first_connected_s, now_s)

    def _log_changes(self, state: SafetyState) -> None:
        notices = [notice.message for notice in state.notices if list(notice.bars) != [BRAIN]]
        for message in notices:
            if message not in self._logged:
                self.log.warning(message)
                if message == causes.SECOND_BODY.message:
                    self.log.warning(f"The bodies are: {', '.join(map(_describe, self._arbiter.link.bodies))}.")
        if self._locked_out and not state.lockout:
            self.log.info("The body is connected and may move.")
        self._logged, self._locked_out = set(notices), bool(state.lockout)

    def _publish_diagnostics(self) -> None:
        if self._diagnostics.get_subscription_count():
            name, now_s = self.get_fully_qualified_name()[1:], time.monotonic()
            array = DiagnosticArray(status=[*diagnose(self._arbiter, name, now_s), self._health.diagnose(name, now_s)])
            array.header.stamp = self.get_clock().now().to_msg()
            self._diagnostics.publish(array)


def _describe(body: BodyStatus) -> str:
    return f"a {'simulated' if body.simulated else 'real'} one with boot id {body.boot_id:08x}"

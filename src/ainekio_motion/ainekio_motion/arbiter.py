"""Decides who may move the body. No I/O: it is told what happened and when, and `step` says what to publish.

Every command runs under a claim, its own or a part of a standing one. The arbiter applies the policy to every claim,
when it is asked for and at every step. It renews a command's lease only while its owners are heard from, and gives
every request exactly one final report. The newest admitted command waits only for the body to confirm that the one
before has ended. Times are seconds on the host's monotonic clock.
"""

import copy
import math
from dataclasses import replace
from typing import Any

from ainekio_common import calibration, causes, permits
from ainekio_common.causes import Cause, Refusal
from ainekio_common.claims import CALIBRATION, Claim, Claims, check_source
from ainekio_common.ids import RecentIds, check_id
from ainekio_motion import plans, policy
from ainekio_motion.body_link import BodyLink
from ainekio_motion.job import Job
from ainekio_motion.policy import Situation
from ainekio_motion.standing_claim import ClaimReport, StandingClaim, ending_by
from ainekio_msgs.msg import BodyNews, BodyStatus, Calibration, Capabilities, Heartbeat, MotionRequest, Trajectory

REPEAT_S = 0.05
HURRY_S = 0.01  # Between a stop's first repeats, so that a lost datagram costs it little.
HURRIED_REPEATS = 3
PROGRESS_S = 0.25
OWNER_TIMEOUT_S = 0.6
START_TIMEOUT_S = 1.0
MAX_REQUEST_AGE_S = 1.0
HOLD_TIMEOUT_S = 2.0  # A `holding` heartbeat bars lower ranks for this long. It keeps no motion going.
MAX_REMEMBERED = 256  # So many ended claims are kept, so that a command can be told why its claim has ended.
UNKNOWN_CLAIM = replace(
    causes.RESTARTED, message="The claim is not known, or safety has restarted, and nothing resumes. Ask again."
)


class Arbiter:
    def __init__(self, first_permit: int, estop_wanted: bool = False, bench_power: bool = False) -> None:
        """The first permit is random, so that a goal made before a restart is void after it."""
        self.link = BodyLink(estop_wanted)
        self._claims = Claims(first_permit, OWNER_TIMEOUT_S, MAX_REQUEST_AGE_S)
        self.capabilities = Capabilities()
        self.news = BodyNews()  # From the body's adapter, if it has one.
        self._bench_power = bench_power
        self._jobs: list[Job] = []  # Only the first is ever offered. Any second is waiting for it to end.
        self._standing: list[StandingClaim] = []  # Until each has had its final report.
        self._parents: dict[str, Claim] = {}
        self._ids = RecentIds()
        self._holds: dict[str, tuple[str, float]] = {}  # By owner: the rank, and when it lapses.
        self._reports: list[object] = []
        self._repeat_due_s = -math.inf
        self._hurried_sends = 0
        self._progress_due_s = -math.inf

    @property
    def permit(self) -> int:
        return self._claims.permit

    @property
    def idle(self) -> bool:
        """Whether `step` would have nothing to do until the next input."""
        return not (self._jobs or self._standing or self.link.unconfirmed)

    @property
    def hurrying(self) -> bool:
        """Whether the next repeat is due after HURRY_S, not REPEAT_S."""
        return self.link.stop_wanted and self._hurried_sends > 0

    @property
    def stop_is_new(self) -> bool:
        """Whether a stop has been sent just once, so that the body's answer is likely on its way."""
        return self.link.stop_wanted and self._hurried_sends == HURRIED_REPEATS

    @property
    def command(self) -> MotionRequest | None:
        """The newest command that has not ended."""
        return self._jobs[-1].request if self._jobs else None

    @property
    def holds_under_power(self) -> bool:
        return bool(self.capabilities.joints and not self.capabilities.limp_estop)

    def situation(self, now_s: float) -> Situation:
        users = {claim.source for claim in self._claims.chain}
        users |= {source for source, until_s in self._holds.values() if now_s < until_s}
        if self.link.calibrating:
            users.add(CALIBRATION)
        connected, status = self.link.connected(now_s), self.link.status
        body = status if connected and status and status.protocol == BodyStatus.PROTOCOL else None
        second_body = connected and len(self.link.bodies) > 1
        if body and not self.link.two_way:
            connected, body = False, None
        fault, holds = self.news.fault, self.holds_under_power
        return Situation(
            self.link.estop, connected, body, self._bench_power, frozenset(users), second_body, fault, holds
        )

    def request(self, request: MotionRequest, age_s: float, now_s: float) -> None:
        if request.kind == MotionRequest.PLAY:
            self._admit(Job(request, self._halt), age_s, now_s)
            return
        for job in [job for job in self._jobs if job.request.id == request.id]:
            if request.kind == MotionRequest.STEER:
                job.steer(request.trajectory, request.travel)
                self._repeat_due_s = now_s
            else:
                self._claims.end(job.claim, causes.WITHDRAWN)

    def claim(self, goal: Any, age_s: float, now_s: float) -> None:
        """Take a Claim goal with a new id. Raises Refusal; otherwise `step` reports on it until it ends."""
        if not goal.owner:
            raise Refusal(causes.MALFORMED.about(why="a claim needs an owner"))
        standing = StandingClaim(goal)
        self._take(standing.claim, goal.claim, age_s, now_s)
        self._standing.append(standing)
        live = {each.claim.id: each.claim for each in self._standing}
        self._parents = dict(list(self._parents.items())[-MAX_REMEMBERED:]) | live

    def release(self, claim_id: str) -> None:
        if claim := self._parents.get(claim_id):
            self._claims.end(claim, causes.WITHDRAWN)

    def heartbeat(self, heartbeat: Heartbeat, now_s: float) -> None:
        self._claims.heartbeat(heartbeat, now_s)
        if not heartbeat.command_id:
            self._holds = {owner: hold for owner, hold in self._holds.items() if now_s < hold[1]}
            self._holds[heartbeat.owner] = (heartbeat.holding, now_s + HOLD_TIMEOUT_S)

    def hear(self, status: BodyStatus, now_s: float) -> None:
        reboots = self.link.reboots
        self.link.hear(status, now_s)
        for job in self._jobs[:1]:
            before = (job.report.accepted, job.report.cycles_done)
            job.follow(self.link.status)
            if (job.report.accepted, job.report.cycles_done) != before:
                self._progress_due_s = now_s
            self._retire(job)
        if self.link.reboots != reboots:
            self._stop_body()
            for standing in self._standing:
                self._claims.end(standing.claim, causes.RESTARTED.about(what="body"))

    def stop(self, cause: Cause = causes.STOPPED) -> None:
        self._stop_body()
        self._claims.stop(permits.after(self.permit), cause)

    def estop(self) -> None:
        self.link.engage_estop()
        self.stop(causes.ESTOPPED)

    def clear_estop(self, now_s: float) -> None:
        self.link.clear_estop(now_s)
        self._repeat_due_s = now_s

    def calibrate(self, wanted: Calibration, now_s: float) -> None:
        """Have the body store it. Since that moves nothing, only the link's faults bar it. Raises Refusal."""
        situation = self.situation(now_s)
        if situation.body is None:
            raise Refusal(causes.WRONG_PROTOCOL if situation.connected else causes.NO_BODY)
        if situation.second_body:
            raise Refusal(causes.SECOND_BODY)
        self.link.calibrate(wanted, now_s)
        self._repeat_due_s = now_s

    def step(self, now_s: float) -> list[object]:
        """Return the messages that are due: those for the body first, then reports."""
        self._watch(now_s)
        messages: list[object] = []
        playing = [job for job in self._jobs[:1] if self._may_play(job, now_s)]
        if now_s >= self._repeat_due_s or any(not job.offered for job in playing):
            self._hurried_sends = max(0, self._hurried_sends - 1)
            self._repeat_due_s = now_s + (HURRY_S if self.hurrying else REPEAT_S)
            messages += self.link.repeats(now_s)
            messages += [job.message(self.link.status) for job in playing]
        if progress_due := now_s >= self._progress_due_s:
            self._progress_due_s = now_s + PROGRESS_S
            self._reports += [copy.copy(job.report) for job in self._jobs]
        messages += self._reports + self._claim_reports(progress_due, now_s)
        self._reports = []
        return messages

    def _admit(self, job: Job, age_s: float, now_s: float) -> None:
        try:
            self._check(job.request)
            self._take(job.claim, job.request.claim, age_s, now_s)
        except Refusal as refusal:
            self._reports.append(refusal.cause.end(job.report))
            return
        if not (self._jobs or self._standing):
            self._progress_due_s = now_s + PROGRESS_S
        self._jobs.append(job)

    def _check(self, request: MotionRequest) -> None:
        trial = request.trajectory.trial
        if not self._ids.add(request.id):
            raise Refusal(causes.DUPLICATE_ID)
        check_id(request.id)
        if trial.calibrated and request.source != CALIBRATION:
            raise Refusal(causes.NOT_PERMITTED.about(what="try a calibration"))
        if trial.calibrated:
            calibration.to_message(calibration.from_message(trial))  # It refuses values that are out of range.
        if trial.calibrated and request.command != plans.COMMAND:
            raise Refusal(causes.MALFORMED.about(why="a calibration is tried with a plan, not a motion or a face"))
        if request.trajectory.loop_count == Trajectory.ENDLESS and not request.owner:
            raise Refusal(causes.MALFORMED.about(why="an endless motion needs an owner"))

    def _take(self, claim: Claim, parent_id: str, age_s: float, now_s: float) -> None:
        check_source(claim.source)
        if rule := policy.first_bar(self.situation(now_s), claim.source):
            raise Refusal(rule.cause)
        claim.parent = self._parents.get(parent_id)
        if parent_id and not claim.parent:
            raise Refusal(UNKNOWN_CLAIM)
        self._claims.take(claim, age_s, now_s)

    def _may_play(self, job: Job, now_s: float) -> bool:
        return not job.claim.ended_by and not self.link.stop_wanted and self._claims.attended(now_s)

    def _watch(self, now_s: float) -> None:
        chain = self._claims.chain
        if chain and (rule := policy.first_bar(self.situation(now_s), chain[0].source)):
            for job in list(self._jobs):
                self._claims.end(job.claim, rule.ending or rule.cause)
            for standing in self._standing:
                self._claims.end(standing.claim, ending_by(rule))
        self._claims.watch(now_s)
        for job in list(self._jobs):
            if not job.report.accepted and now_s - job.claim.taken_s > START_TIMEOUT_S:
                self._claims.end(job.claim, causes.NOT_STARTED)
            if job.offered and not self.link.connected(now_s):
                # The stop stays wanted, and voids a start that is still in flight.
                causes.OUTCOME_UNKNOWN.about(why="The body fell silent").end(job.report)
                self._retire(job)

    def _claim_reports(self, progress_due: bool, now_s: float) -> list[object]:
        """A claim is granted once the body has left every command from before it."""
        reports: list[object] = []
        for standing in list(self._standing):
            report = standing.report
            granted = not (report.accepted or report.outcome or self._jobs) and self._claims.attended(now_s)
            report.accepted |= granted
            if granted or progress_due or report.outcome:
                reports.append(ClaimReport(copy.copy(report)))
            if report.outcome:
                self._standing.remove(standing)
        return reports

    def _halt(self, job: Job, cause: Cause) -> None:
        if job.report.outcome:
            return
        if job.offered:
            self._stop_body()
        else:
            cause.end(job.report)
            self._retire(job)

    def _stop_body(self) -> None:
        self.link.stop()
        self._repeat_due_s = -math.inf
        self._hurried_sends = 1 + HURRIED_REPEATS

    def _retire(self, job: Job) -> None:
        if job.report.outcome:
            self._reports.append(job.report)
            self._jobs.remove(job)
            self._claims.end(job.claim, causes.OK)

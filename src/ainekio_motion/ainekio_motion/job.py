"""One admitted command: the messages that start and sustain it, and what the body's status says of it."""

from collections.abc import Callable
from functools import partial

from ainekio_common import causes, constants, ids
from ainekio_common.causes import Cause
from ainekio_common.claims import Claim
from ainekio_common.text import label
from ainekio_msgs.msg import BodyLease, BodyStart, BodyStatus, CommandReport, MotionRequest, Trajectory, Travel

BODY_ENDINGS = {
    BodyStatus.ENDING_STOPPED: causes.STOPPED,
    BodyStatus.ENDING_LEASE_EXPIRED: causes.LEASE_EXPIRED,
    BodyStatus.ENDING_ESTOP: causes.ESTOPPED,
    BodyStatus.ENDING_BAD_TRAJECTORY: causes.BAD_TRAJECTORY,
    BodyStatus.ENDING_CUTOFF: causes.CUT_OFF,
}
RESET_CAUSES = constants.names_of(BodyStatus, "RESET_")
LIMITED = "A calibrated limit kept a joint short of its target."


class Job:
    def __init__(self, request: MotionRequest, on_halt: Callable[["Job", Cause], None]) -> None:
        self.request = request
        self.claim = Claim(request.id, request.source, request.owner, request.permit, partial(on_halt, self))
        self.report = CommandReport(
            id=request.id,
            command=label(request.command),
            source=label(request.source),
            cycles=request.trajectory.loop_count % Trajectory.ENDLESS,
        )
        self._offered_at: BodyStatus | None = None  # Fixes the boot, epoch and sequence of every retry.
        self._sequence = 0
        self._revision = 0

    @property
    def offered(self) -> bool:
        """Whether a start has been sent, so that the body may be playing it."""
        return self._offered_at is not None

    def steer(self, trajectory: Trajectory, travel: Travel) -> None:
        self.request.trajectory.keyframes = trajectory.keyframes
        self.request.travel = travel
        self._revision += 1

    def message(self, status: BodyStatus) -> BodyStart | BodyLease:
        """The start until the body has taken its latest revision, and from then on a renewal."""
        if self._offered_at is None:
            self._offered_at, self._sequence = status, (status.sequence + 1) % 2**32
        lease = BodyLease(boot_id=self._offered_at.boot_id, sequence=self._sequence, body_time_us=status.body_time_us)
        if self.report.accepted and status.revision == self._revision:
            return lease
        return BodyStart(
            protocol=BodyStatus.PROTOCOL,
            revision=self._revision,
            epoch=self._offered_at.epoch,
            lease=lease,
            command_id=self.request.id,
            trajectory=self.request.trajectory,
        )

    def follow(self, status: BodyStatus) -> None:
        """Bring the report up to date. It gains an outcome if the status settles one."""
        report = self.report
        if self._offered_at is None:
            return
        if status.boot_id != self._offered_at.boot_id:
            cause = RESET_CAUSES.get(status.reset_cause, "unknown")
            why = f"The body rebooted (cause: {cause}) or a second one has appeared"  # Its first status cannot tell.
            causes.OUTCOME_UNKNOWN.about(why=why).end(report)
        elif (status.sequence, status.command_id) == (self._sequence, report.id):
            report.accepted, report.cycles_done = True, status.cycles_done
            self._count(status.played_ms / 1000)
            if status.phase == BodyStatus.PHASE_ENDED:
                self._end_as(status)
        elif status.epoch != self._offered_at.epoch:
            (self.claim.ended_by or causes.STOPPED).end(report)  # The body never took it, and now never will.

    def _count(self, played_s: float) -> None:
        so_far, rate, lapse_s = self.report.travel, self.request.travel, played_s - self.report.played_s
        forward_m, turn_rad = so_far.forward_m + rate.forward_m * lapse_s, so_far.turn_rad + rate.turn_rad * lapse_s
        self.report.played_s = played_s
        self.report.travel = Travel(kind=rate.kind, forward_m=forward_m, turn_rad=turn_rad)  # Its copies keep theirs.

    def _end_as(self, status: BodyStatus) -> None:
        report = self.report
        if status.ending != BodyStatus.ENDING_COMPLETED:
            cause = BODY_ENDINGS.get(status.ending, causes.OUTCOME_UNKNOWN.about(why="The body gave no reason"))
            if cause is causes.STOPPED and self.claim.ended_by is causes.NOT_STARTED:
                cause = causes.LATE_ANSWER
            elif cause is causes.STOPPED and self.claim.ended_by:
                cause = self.claim.ended_by
            elif cause is causes.CUT_OFF and status.battery == BodyStatus.BATTERY_UNKNOWN:
                cause = causes.MEASUREMENT_LOST
            cause.end(report)
            return
        cycles = f", {report.cycles_done} cycle{'s' * (report.cycles_done > 1)}" if report.cycles_done else ""
        causes.OK.about(what=f"Finished {report.command}{cycles}.").end(report)
        if self.request.trajectory.trial.calibrated:
            return
        if status.limited:
            report.message += f" {LIMITED}"
        if not status.calibration.calibrated:
            report.message += f" {causes.UNCALIBRATED.message}"
        if status.still_number:
            report.still_id = ids.still_id(status.boot_id, status.still_number)
        else:
            causes.note_missing_still(report, causes.STILL_FAILURES.get(status.still_failure, causes.STILL_LOST))

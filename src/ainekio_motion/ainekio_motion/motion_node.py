"""Node `motion`: serves the Perform action. It turns a phrase, a plan or `cmd_vel` into a trajectory, and hands that to
`safety`, whose thread it shares. It cannot move the body itself.
"""

from pathlib import Path

from ament_index_python.packages import get_package_share_path

from ainekio_common import bodies, calibration, causes, names, parameters, phrasing
from ainekio_common.claims import BRAIN
from ainekio_common.errors import SetupError
from ainekio_common.runtime.serving import GoalServer
from ainekio_common.runtime.shell import Shell
from ainekio_common.stop_words import asks_to_stop, stops_now
from ainekio_common.text import label
from ainekio_motion import faces, plans
from ainekio_motion.clauses import resolve
from ainekio_motion.cmd_vel import CmdVel
from ainekio_motion.library import Library, built_in_folder
from ainekio_motion.motion_file import MotionFileError
from ainekio_motion.owners_folder import OwnersFolder
from ainekio_motion.safety_node import SafetyNode
from ainekio_motion.steering import per_second
from ainekio_msgs.action import Perform
from ainekio_msgs.msg import CommandReport, MotionRequest, Stride, Trajectory, Travel
from ainekio_msgs.srv import Resolve

STRIDE = "stride"
BLANK_STRIDE = Stride()


class MotionNode(Shell):
    def __init__(self, safety: SafetyNode) -> None:
        super().__init__("motion")
        gait, folder = self.setting(parameters.GAIT), self.setting(parameters.MOTIONS_FOLDER)
        self._joint_plans = self.setting(parameters.JOINT_PLANS)
        self._fenced = self.setting(parameters.FENCE_M) > 0
        self._safety, safety.on_report = safety, self._on_report
        self._own_reports = names.MOTION_REPORTS.publisher(self)
        built_in = built_in_folder()
        walk_file = Path(self.setting(parameters.CMD_VEL_GAIT_FILE) or built_in / "fast" / "walk.yaml")
        self._has_joints = safety.state.capabilities.joints
        if not self._has_joints:  # Nothing that is written for legs applies.
            built_in = get_package_share_path("ainekio_bodies") / safety.body.motions
            walk_file, folder, self._joint_plans = built_in / "walk.yaml", "", False
        try:
            self._library = Library(built_in, gait if self._has_joints else None)
            self._owners = OwnersFolder(Path(folder), self._library) if folder else None
            cmd_vel = CmdVel(self, walk_file, safety)
        except MotionFileError as error:
            raise SetupError(error) from error
        self._drive, self._gait = cmd_vel.drive, cmd_vel.gait
        self._server = GoalServer(self, Perform, names.PERFORM_ACTION, self._begin, self._end_here, self._withdraw)
        self.create_service(Resolve, names.RESOLVE_SERVICE, self._on_resolve)
        self._catalogs = names.MOTIONS.publisher(self)
        self._use(self._owners.first if self._owners else self._library)

    def open(self) -> None:
        if self._owners:
            self._owners.watch(
                lambda library: self.soon(self._use, library),
                lambda why: self.log.error(f"The motions stay as they were, because it {why}", every_s=10),
            )

    def _use(self, library: Library) -> None:
        """A motion that is under way goes on as it began."""
        for fault in library.faults:
            if fault not in self._library.faults:
                self.log.error(f"A motion is left out. {fault}")
        self._library, catalog = library, library.catalog()
        catalog.joint_plans = self._joint_plans
        self._catalogs.publish(catalog)

    def _begin(self, goal: Perform.Goal) -> None:
        if stops_now(goal.command):
            self.soon(self._stop, goal)
            return
        age_s = self._safety.date(goal)
        try:
            trajectory, travel = self._trajectory(goal)
        except causes.Refusal as refusal:
            if refusal.cause is causes.NEEDS_PURSUE or not asks_to_stop(goal.command):
                raise
            self.soon(self._stop, goal)
            return
        trajectory.trial = goal.trial
        same = {name: getattr(goal, name) for name in ("stamp", "id", "command", "source", "owner", "permit", "claim")}
        self._safety.submit(MotionRequest(**same, trajectory=trajectory, travel=travel), age_s)

    def _trajectory(self, goal: Perform.Goal) -> tuple[Trajectory, Travel]:
        """Return it with its travel per second, and set `goal.command` to the motion's own name. Raises Refusal."""
        has_plan, has_stride = bool(goal.plan.frames or goal.plan.end_pose), goal.stride != BLANK_STRIDE
        if has_plan + has_stride + bool(goal.face) + bool(goal.command) > 1:
            why = "a goal has just one of a command, a plan, a stride and a face"
            raise causes.Refusal(causes.MALFORMED.about(why=why))
        unchecked = self._fenced and goal.source == BRAIN and not goal.fenced
        if unchecked and (has_plan or has_stride):
            raise causes.Refusal(causes.NOT_FENCED)
        if has_plan:
            goal.command = plans.COMMAND
            return self._plan(goal), Travel()
        if goal.face:
            goal.command = faces.COMMAND
            return faces.trajectory_of(goal.face, self._safety.state), Travel()
        if has_stride:
            if not self._has_joints and (goal.stride.turn_rad or not goal.stride.duration_s):
                raise causes.Refusal(causes.NO_STRIDE)
            goal.command, trajectory = STRIDE, self._gait.trajectory(goal.stride)
            travel = Travel(kind=Travel.STEERED, forward_m=goal.stride.forward_m, turn_rad=goal.stride.turn_rad)
        else:
            motion, trajectory = self._library.plan(goal.command, goal.units)
            travel = motion.travel(trajectory.loop_count)
            if unchecked and (travel.forward_m or travel.kind == Travel.UNKNOWN):
                raise causes.Refusal(causes.NEEDS_PURSUE)  # Only node objective knows where the robot is.
            goal.command = motion.name
        return trajectory, per_second(travel, trajectory)

    def _plan(self, asked: Perform.Goal) -> Trajectory:
        """A trial is slow and bounded by its own limits, and `safety` admits one only from calibration."""
        bodies.require(self._safety.state, "joints")
        if not (self._joint_plans or asked.trial.calibrated):
            raise causes.Refusal(causes.PLANS_OFF)
        trajectory, state = plans.trajectory_of(asked.plan), self._safety.state
        if state.body_connected and not asked.trial.calibrated:
            # Whatever is moving the body now ends in stand before the plan can begin.
            start_deg = plans.STAND_DEG if state.moving else [int(target) / 100 for target in state.target_cdeg]
            frames = trajectory.keyframes[: len(asked.plan.frames)]
            plans.check_reach(frames, start_deg, calibration.from_message(state.calibration))
        return trajectory

    def _on_resolve(self, request: Resolve.Request, response: Resolve.Response) -> Resolve.Response:
        try:
            return resolve(request, self._library, self._gait, self._safety.body.capabilities)
        except causes.Refusal as refusal:
            return Resolve.Response(code=refusal.cause.code, message=refusal.cause.message)

    async def _stop(self, goal: Perform.Goal) -> None:
        """A goal that asks to stop is obeyed, although the stop service is the shorter way."""
        ending, goal.command = phrasing.as_stop(causes.of_stop(await self._safety.stop()), goal.command), "stop"
        self._server.tell(self._end_here(goal, ending))

    def _end_here(self, goal: Perform.Goal, cause: causes.Cause) -> CommandReport:
        report = cause.end(CommandReport(id=goal.id, command=label(goal.command), source=label(goal.source)))
        report.stamp = self.get_clock().now().to_msg()
        if cause is not causes.NEEDS_PURSUE:  # It would read as the end of the objective that it becomes.
            self._own_reports.publish(report)
        return report

    def _withdraw(self, command_id: str) -> None:
        self._safety.submit(MotionRequest(kind=MotionRequest.WITHDRAW, id=command_id))

    def _on_report(self, report: CommandReport) -> None:
        self._drive.hear_report(report)
        self._server.tell(report)

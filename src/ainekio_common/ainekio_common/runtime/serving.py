"""What our action servers do alike. All of it runs on the executor thread."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from ainekio_common import causes, names
from ainekio_common.claims import OPERATOR
from ainekio_common.ids import RecentIds, check_id
from ainekio_msgs.msg import CommandReport, ObjectiveReport

# Every status message lists each goal that is still kept, and every client must decode it.
KEEP_RESULT_S = 3


class GoalServer:
    """Serves an action whose goal has an `id` and a `source`, and whose feedback and result have a `report`.

    Every goal is accepted, so that a refusal can carry its code and sentence as the result.
    """

    def __init__(
        self,
        node: Node,
        action_type: Any,
        name: str,
        begin: Callable[[Any], None],
        refuse: Callable[[Any, causes.Cause], Any],
        withdraw: Callable[[str], None],
    ) -> None:
        """`begin` is given each goal that has a new id. It raises Refusal, or sees to it that `tell` ends the goal.

        `refuse` returns the final report of a goal that was not begun.
        """
        self._type, self._begin, self._refuse, self._withdraw = action_type, begin, refuse, withdraw
        self._ids = RecentIds()
        self._open: dict[str, Future] = {}
        self._handles: dict[Future, ServerGoalHandle] = {}
        self._begun_early: Future | None = None
        self._early_feedback: Any = None  # Feedback for that goal, kept until ROS gives it a handle.
        ActionServer(
            node,
            action_type,
            name,
            self._conclude,
            goal_callback=self._on_request,
            handle_accepted_callback=self._on_goal,
            cancel_callback=self._on_cancel,
            callback_group=ReentrantCallbackGroup(),
            goal_service_qos_profile=names.SERVER_QOS,
            result_service_qos_profile=names.SERVER_QOS,
            cancel_service_qos_profile=names.SERVER_QOS,
            result_timeout=KEEP_RESULT_S,
        )

    @property
    def busy(self) -> bool:
        return bool(self._open)

    def tell(self, report: Any, **more: object) -> None:
        """Send a report as its goal's feedback or, if it has an outcome, as the result."""
        if report.id not in self._open:
            return
        if report.outcome:
            self._open.pop(report.id).set_result(self._type.Result(report=report, **more))
        elif handle := self._handles.get(self._open[report.id]):
            handle.publish_feedback(self._type.Feedback(report=report, **more))
        else:
            self._early_feedback = self._type.Feedback(report=report, **more)

    def _on_request(self, goal: Any) -> GoalResponse:
        """A goal that brings its own id need not wait until ROS has answered its sender."""
        self._early_feedback = None
        self._begun_early = self._start(goal) if goal.id else None
        return GoalResponse.ACCEPT

    def _on_goal(self, handle: ServerGoalHandle) -> None:
        handle.request.id = handle.request.id or bytes(handle.goal_id.uuid).hex()
        result = self._begun_early or self._start(handle.request)
        self._handles[result] = handle
        handle.execute(partial(self._conclude, result=result))
        if self._early_feedback and self._early_feedback.report.id == handle.request.id:
            handle.publish_feedback(self._early_feedback)

    def _start(self, goal: Any) -> Future:
        goal.source, result = goal.source or OPERATOR, Future()
        try:
            check_id(goal.id)
            if not self._ids.add(goal.id):
                raise causes.Refusal(causes.DUPLICATE_ID)
            self._open[goal.id] = result
            self._begin(goal)
        except causes.Refusal as refusal:
            if self._open.get(goal.id) is result:
                del self._open[goal.id]
            result.set_result(self._type.Result(report=self._refuse(goal, refusal.cause)))
        return result

    def _on_cancel(self, handle: ServerGoalHandle) -> CancelResponse:
        """A goal has no handle here if ROS failed to answer its sender."""
        if (result := self._open.get(handle.request.id)) and self._handles.get(result, handle) is handle:
            self._withdraw(handle.request.id)
        return CancelResponse.ACCEPT

    async def _conclude(self, handle: ServerGoalHandle, result: Future) -> Any:
        """ROS calls a goal cancelled only if its own client asked for that."""
        outcome = (await result).report.outcome
        del self._handles[result]
        if outcome in (CommandReport.COMPLETED, ObjectiveReport.MET):
            handle.succeed()
        elif outcome == CommandReport.CANCELLED and handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return result.result()

"""Node `objective`: serves the Pursue action. A shell around each Objective, which drives the robot as a client does.

An objective is not kept anywhere, so none outlives the node.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ainekio_common import causes, names, parameters
from ainekio_common.backlog import Backlog
from ainekio_common.claims import OPERATOR
from ainekio_common.conditions import Condition, Measured, Question, Verdict
from ainekio_common.lens import Lens
from ainekio_common.requests.driver import Driver
from ainekio_common.requests.goals import CLAIM, Goals
from ainekio_common.runtime.calls import Caller
from ainekio_common.runtime.connection import wait_for
from ainekio_common.runtime.serving import GoalServer
from ainekio_common.runtime.shell import Shell
from ainekio_common.runtime.timers import keep_running, timer
from ainekio_common.stop_words import stops_now
from ainekio_msgs.action import Pursue
from ainekio_msgs.msg import ObjectiveReport, SafetyState
from ainekio_msgs.srv import Judge, Resolve
from ainekio_tasks import endings
from ainekio_tasks.comparison import Comparison, Leg
from ainekio_tasks.goal import report_of
from ainekio_tasks.objective import Objective
from ainekio_tasks.odom_topic import OdomTopic
from ainekio_tasks.steps import Answer
from ainekio_tasks.task import Task, next_step

TICK_S = 0.25
CLOSING_S = 1.0


class ObjectiveNode(Shell):
    def __init__(self) -> None:
        super().__init__("objective")
        self.judge_timeout_s = self.setting(parameters.JUDGE_TIMEOUT_S)
        self.fence_m = self.setting(parameters.FENCE_M)
        self.lens = Lens(self.setting(parameters.VERTICAL_VIEW_DEG), self.setting(parameters.CAMERA_HEIGHT_MM))
        self._odom = OdomTopic(self)
        self.odometry = self._odom.odometry
        self._objectives: dict[str, Objective] = {}  # In order of arrival.
        self._driver, self._claims = Driver(self, OPERATOR), Goals(self, CLAIM)
        self._backlog = Backlog()
        self._driver.requests.on_state = self._on_state
        self._measuring = ThreadPoolExecutor(max_workers=1, thread_name_prefix="measure")
        self._resolver = Caller(self, Resolve, names.RESOLVE_SERVICE, deadline_s=2.0)
        self._judges: dict[str, Caller] = {}
        self._reports = names.OBJECTIVES.publisher(self)
        self._ticker = timer(self, TICK_S, self._send_feedback, autostart=False)
        self._server = GoalServer(self, Pursue, names.PURSUE_ACTION, self._begin, self._refuse, self._withdraw)

    @property
    def stride_fault(self) -> causes.Cause | None:
        return self._odom.stride_fault

    def close(self) -> None:
        for objective in list(self._objectives.values()):
            self.soon(objective.task.end, endings.SHUT_DOWN)
        wait_for(lambda: not self._objectives, CLOSING_S)
        self._measuring.shutdown(cancel_futures=True)

    def absent(self, condition: Condition | None) -> causes.Cause | None:
        if not (self._resolver.reachable() and self._claims.reachable() and self._driver.reachable()):
            return causes.NOT_RUNNING.about(node="camera" if self._resolver.reachable() else "motion")
        if isinstance(condition, Question) and not self._judge(condition.judge).reachable():
            return endings.NO_JUDGE.about(service=f"{names.JUDGES}/{condition.judge}")
        return None

    def resolve(self, request: Resolve.Request) -> Future[Any]:
        return self._resolver.ask(request)

    def ask_judge(self, name: str, request: Judge.Request) -> Future[Any]:
        return self._judge(name).ask(request)

    def measure(self, condition: Measured, jpeg: bytes) -> Future[Verdict]:
        return self._in_background(lambda: _measure(condition, jpeg))

    def compare(self, before: bytes, after: bytes, leg: Leg) -> Future[Comparison]:
        return self._in_background(lambda: _compare(before, after, leg, self.lens))

    def publish(self, report: ObjectiveReport) -> None:
        report.stamp = self.get_clock().now().to_msg()
        self._reports.publish(report)
        objective = self._objectives[report.id]
        if report.outcome:
            self._odom.publish()  # A still may have corrected it since the last command's report.
        self._server.tell(report, steps=objective.steps.over, **(objective.pictures() if report.outcome else {}))
        if report.event == ObjectiveReport.EVENT_ADMITTED:
            objective.replace_waiting(self._objectives.values())
        elif report.outcome and objective.task.granted:
            self.log.info(f"Objective {report.command} ({report.source}) {report.outcome}: {report.message}")

    def _in_background(self, work: Callable[[], Answer]) -> Future[Answer]:
        done = self._measuring.submit(work)
        done.add_done_callback(lambda _: self.soon(lambda: None))  # The objective is stepped after that.
        return done

    def _begin(self, goal: Pursue.Goal) -> None:
        now_s = time.monotonic()
        if stops_now(goal.command):
            self._driver.requests.start_stop("")
            raise causes.Refusal(causes.TAKEN_AS_STOP)
        goal.permit = goal.permit or self._backlog.permit(now_s)
        if not goal.permit:
            raise causes.Refusal(causes.NO_SAFETY)
        age_s = self.age_s(goal.stamp) if goal.stamp.sec else self._backlog.age_s(now_s)
        self._objectives[goal.id] = Objective(goal, age_s, Task(goal.id, self._driver, self._claims, now_s), self)
        self.soon(self._run, self._objectives[goal.id])

    async def _run(self, objective: Objective) -> None:
        keep_running(self._ticker, True)
        while objective.step(time.monotonic()):
            await next_step()  # The executor resumes it after whatever it does next.
        del self._objectives[objective.report.id]
        keep_running(self._ticker, bool(self._objectives))
        while self._judges and not self._objectives:
            self._judges.popitem()[1].close()

    def _refuse(self, goal: Pursue.Goal, why: causes.Cause) -> ObjectiveReport:
        report = report_of(goal)
        report.stamp, report.sequence, report.event = self.get_clock().now().to_msg(), 1, ObjectiveReport.EVENT_ENDED
        report.outcome, report.code, report.message = why.outcome, why.code, why.message
        if why is not causes.DUPLICATE_ID:  # It would read as the end of the objective that has that id.
            self._reports.publish(report)
        return report

    def _withdraw(self, id: str) -> None:
        self._objectives[id].task.end(causes.WITHDRAWN)

    def _on_state(self, state: SafetyState) -> None:
        self._backlog.note(state.permit, time.monotonic(), self.age_s(state.stamp))
        self._odom.hear_state(state)

    def _send_feedback(self) -> None:
        for objective in self._objectives.values():
            self._server.tell(objective.report, steps=objective.steps.over)

    def _judge(self, name: str) -> Caller:
        if name not in self._judges:
            self._judges[name] = Caller(self, Judge, f"{names.JUDGES}/{name}", self.judge_timeout_s)
        return self._judges[name]


def _measure(condition: Measured, jpeg: bytes) -> Verdict:
    from ainekio_common.measures import verdict_on  # Here, since OpenCV is large, and most runs never use it.

    return verdict_on(condition, jpeg)


def _compare(before: bytes, after: bytes, leg: Leg, lens: Lens) -> Comparison:
    from ainekio_tasks.matching import compare  # Likewise.

    return compare(before, after, leg, lens)

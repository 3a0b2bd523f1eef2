"""Carries out a brain's calls, at the brain's rank. It is made, and used, on one event loop.

A call moves or speaks only under `permit`, which its caller sets to the one that held when the model was asked. So a
stop voids whatever the model decided before it, however late that arrives. Cancelling a call ends its motion.
"""

import asyncio
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from rclpy.node import Node

from ainekio_brain import answers, tools
from ainekio_brain.answers import Answer, of_cause
from ainekio_brain.people import People
from ainekio_brain.tools import Call, Tool
from ainekio_client import ObjectiveResult, Pose, Result
from ainekio_common import causes, names, phrasing
from ainekio_common.chat_lines import for_brain
from ainekio_common.claims import BRAIN, MAX_ANONYMOUS_S
from ainekio_common.poses import pose_of
from ainekio_common.requests.driver import Driver
from ainekio_common.stop_words import stops_now
from ainekio_msgs.msg import Capabilities, SafetyState

# A client that hangs with its pipe open gives no sign of it, so one call may not move the robot for longer.
TOO_LONG = causes.Cause(
    "out_of_time", causes.FAILED, "The robot was stopped partway, since one call moves it for a minute at most."
)
NOBODY_SPOKE = causes.OK.about(what=f"Nobody spoke or typed in {tools.LISTEN_S:.0f} s.")


def phrase_of(call: Call) -> str:
    """What a checked call that moves asks for."""
    if call.tool == "go_to":
        return phrasing.go_to(**call.arguments)
    return str(call.arguments["phrase"]) if call.tool == "do" else "look around"


class Toolbox:
    def __init__(self, node: Node, people: People) -> None:
        self.driver = Driver(node, BRAIN)
        self.permit = 0
        self.own_stops = 0
        self._people = people
        self._answers = names.BRAIN_ANSWERS.publisher(node)
        self._odom: Pose | None = None
        names.ODOM.subscribe(node, lambda odometry: setattr(self, "_odom", pose_of(odometry)))

    @property
    def tools(self) -> dict[str, Tool]:
        state = self.driver.state
        return tools.table(self.driver.catalog, state.capabilities if state else Capabilities())

    @property
    def stopped(self) -> bool:
        """Whether anyone else has stopped the robot since `permit` held."""
        return self.permit != self.driver.requests.present_permit()

    @staticmethod
    def is_stop(call: Call) -> bool:
        phrase = call.arguments.get("phrase") if call.tool == "do" and isinstance(call.arguments, dict) else None
        return call.tool == "stop" or (isinstance(phrase, str) and stops_now(phrase))

    async def run(self, call: Call) -> Answer:
        """A refusal is an answer."""
        try:
            if self.is_stop(call):  # Whatever else is wrong with the call.
                return await self._stop(phrase_of(call) if call.tool == "do" else "stop")
            tool = tools.check(call, self.tools)
            if tool.moves:
                return await self._move(phrase_of(call))
            answer: Answer = await getattr(self, tool.name)(**call.arguments)
        except causes.Refusal as refusal:
            return of_cause(refusal.cause)
        return answer

    def show(self, call: Call, answer: Answer) -> None:
        """Publish what the brain asked and was told, whoever answered it."""
        report = answers.report_of(call, answer)
        report.stamp = self.driver.requests.stamp(time.time())
        self._answers.publish(report)

    async def look(self) -> Answer:
        return answers.of_result(await self._finish(self.driver.start_snapshot))

    async def say(self, text: str) -> Answer:
        self._people.show_reply(text)
        if not (self._state().capabilities.speaker and self._people.voice.has_speech):
            return of_cause(causes.OK.about(what="The words were shown as text. The robot has no voice."))
        if self.stopped:
            return of_cause(causes.STOPPED)
        return of_cause(await self._finish(lambda id: self._people.voice.start_speak(text, id=id)))

    async def listen(self) -> Answer:
        try:
            async with asyncio.timeout(tools.LISTEN_S):
                line = await self._people.next_line()
        except TimeoutError:
            return of_cause(NOBODY_SPOKE)
        self._people.settle(line)
        return of_cause(causes.OK.about(what=f"A line was {line.message.kind}."), text=for_brain(line.message))

    async def status(self) -> Answer:
        return answers.of_state(self._state(), self._odom)

    async def _stop(self, phrase: str) -> Answer:
        """The brain's own stop does not void its next call."""
        up_to_date, self.own_stops = not self.stopped, self.own_stops + 1
        result = await asyncio.wrap_future(self.driver.start(phrase, 0, ""))
        if up_to_date:
            self.permit = self.driver.requests.present_permit()
        return of_cause(result)

    async def _move(self, phrase: str) -> Answer:
        self.driver.permit = self.permit
        id = uuid.uuid4().hex
        limit = asyncio.get_running_loop().call_later(MAX_ANONYMOUS_S, self.driver.requests.cancel, id)
        try:
            result = await self._finish(partial(self.driver.start, phrase, 0), id)
        finally:
            limit.cancel()
        if result.code == causes.WITHDRAWN.code:
            result = replace(result, outcome=TOO_LONG.outcome, code=TOO_LONG.code, message=TOO_LONG.message)
        if isinstance(result, ObjectiveResult):
            return await asyncio.to_thread(answers.of_result, result)
        return answers.of_result(result)

    async def _finish(self, start: Callable[[str], Future[Result]], id: str = "") -> Result:
        id = id or uuid.uuid4().hex
        try:
            return await asyncio.wrap_future(start(id))
        except asyncio.CancelledError:
            self.driver.requests.cancel(id)
            raise

    def _state(self) -> SafetyState:
        if (state := self.driver.state) is None:
            raise causes.Refusal(causes.NO_SAFETY)
        return state

"""The loop of node `brain`: for each line, ask the model, run its calls and reply. Everything in it is bounded.

The guards do not rely on the model. Its calls run under the permit that held when the line was said, none runs unless
all in its message are well formed, and none moves the robot against what the line forbids.
"""

import asyncio
import uuid
from dataclasses import replace

from ainekio_brain import prohibitions, tools
from ainekio_brain.answers import Answer, of_cause
from ainekio_brain.dialects import Round, Turn
from ainekio_brain.model_server import ModelServer
from ainekio_brain.people import OVERTAKEN, Line, People
from ainekio_brain.toolbox import Toolbox, phrase_of
from ainekio_brain.tools import Call
from ainekio_common import causes
from ainekio_common.causes import FAILED, REJECTED, Cause, Refusal
from ainekio_common.chat_lines import for_brain

MAX_ROUNDS = 8
MAX_CALLS = 4  # In one message.
TURN_S = 180.0
HISTORY_CHARS = 4000
TAKEN_S = 2.0  # A server that has not failed by then has the line.

FORBIDDEN = Cause("not_permitted", REJECTED, "Nothing moved, because the line forbids it or does not plainly ask.")
SKIPPED = Cause("withdrawn", causes.CANCELLED, "It did not run, because another call in the same message failed.")
GAVE_UP = Cause("bad_answer", FAILED, "The model did not finish within {limit}. {last}")
ENDS_TURN = (causes.STOPPED.code, causes.PREEMPTED.code)  # A person has taken the robot.


class Conversation:
    def __init__(self, server: ModelServer, toolbox: Toolbox, people: People) -> None:
        self._server, self._toolbox, self._people = server, toolbox, people
        self._turns: list[Turn] = []

    async def run(self) -> None:
        while True:
            line = await self._people.next_line()
            turn = asyncio.create_task(self._take_turn(line))
            self._people.on_overtaken = turn.cancel
            try:
                await asyncio.wait([turn])
            finally:
                turn.cancel()
            if turn.cancelled():
                self._people.settle(line, OVERTAKEN)
            else:
                turn.result()

    async def _take_turn(self, line: Line) -> None:
        self._toolbox.permit = line.permit
        while sum(map(_size, self._turns)) > HISTORY_CHARS:
            del self._turns[: (len(self._turns) + 1) // 2]  # By halves, so that the server's cache is seldom lost.
        self._turns.append(turn := Turn(for_brain(line.message)))
        taken = asyncio.get_running_loop().call_later(TAKEN_S, self._people.settle, line)
        try:
            async with asyncio.timeout(TURN_S):
                await self._converse(line, turn)
        except (Refusal, TimeoutError) as error:
            cause = error.cause if isinstance(error, Refusal) else GAVE_UP.about(limit=f"{TURN_S:.0f} s", last="")
            self._people.show_failure(line, cause)
        finally:
            taken.cancel()
            _close(turn)

    async def _converse(self, line: Line, turn: Turn) -> None:
        for _ in range(MAX_ROUNDS):
            said = await self._ask()
            self._people.settle(line)
            turn.rounds.append(said)
            if self._toolbox.stopped:
                raise Refusal(causes.STOPPED)
            if not said.calls:
                return await self._reply(turn)
            if len(turn.rounds) > 1 and self._goes_round(before := turn.rounds[-2], said):
                turn.rounds[-1] = Round(before.answers[-1].cause.message, [])
                return await self._reply(turn)
            await self._run_calls(said, line)
        raise Refusal(GAVE_UP.about(limit=f"{MAX_ROUNDS} rounds", last=said.answers[0].cause.message))

    def _goes_round(self, before: Round, said: Round) -> bool:
        """Whether it repeats its calls with nothing new to go on, as small models do. Only a picture is new."""
        same = [(call.tool, call.arguments) for call in before.calls] == [
            (call.tool, call.arguments) for call in said.calls
        ]
        return same and not (self._server.saw_pictures and before.answers[-1].pictures)

    async def _ask(self) -> Round:
        said = await self._server.answer(self._turns, self._toolbox.tools)
        said.calls = [replace(call, id=call.id or uuid.uuid4().hex[:9]) for call in said.calls[: MAX_CALLS + 1]]
        return said

    async def _run_calls(self, said: Round, line: Line) -> None:
        faults = [self._fault(call, line, len(said.calls)) for call in said.calls]
        for call, fault in zip(said.calls, faults, strict=True):
            failed = any(faults) or not all(answer.succeeded for answer in said.answers)
            skipped = failed and not Toolbox.is_stop(call)
            answer = fault or (of_cause(SKIPPED) if skipped else await self._toolbox.run(call))
            said.answers.append(answer)
            self._toolbox.show(call, answer)
            if answer.cause.code in ENDS_TURN:
                raise Refusal(answer.cause)

    def _fault(self, call: Call, line: Line, count: int) -> Answer | None:
        """`count` is the number of calls in its message."""
        if Toolbox.is_stop(call):
            return None
        if count > MAX_CALLS:
            return of_cause(causes.MALFORMED.about(why=f"a message has at most {MAX_CALLS} calls"))
        try:
            tool = tools.check(call, self._toolbox.tools)
        except Refusal as refusal:
            return of_cause(refusal.cause)
        if tool.moves and (line.stops or not prohibitions.permits(line.message.text, phrase_of(call))):
            return of_cause(FORBIDDEN)
        return None

    async def _reply(self, turn: Turn) -> None:
        text = turn.rounds[-1].text[: tools.MAX_SPEECH_CHARS]
        if not (text or turn.rounds[:-1]):
            raise Refusal(Cause("bad_answer", FAILED, "The model answered with nothing. Say it again."))
        answered = (pair for said in turn.rounds for pair in zip(said.calls, said.answers, strict=False))
        ran = [call.arguments for call, answer in answered if answer.succeeded or answer.result]
        if text and {"text": text} not in ran:
            await self._toolbox.run(Call("say", {"text": text}))


def _close(turn: Turn) -> None:
    """A turn that was cut short gets an ending, or the model would take its line as still to be done."""
    if not turn.rounds or turn.rounds[-1].calls:
        turn.rounds.append(Round("That was cut short, and I will not go on with it.", []))
    for said in turn.rounds:
        said.answers = [Answer(answer.fields) for answer in said.answers]  # Its pictures are never shown again.


def _size(turn: Turn) -> int:
    return len(turn.line) + len(repr(turn.rounds))

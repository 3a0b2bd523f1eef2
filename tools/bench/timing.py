"""The timed exchanges. Each sample of the stack is followed by one of the baseline, after the same rest."""

import asyncio
import random
import threading
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from ainekio_client import Preview
from ainekio_common.ids import still_id
from ainekio_common.runtime.connection import own_node
from ainekio_msgs.msg import StillChunk
from bench import bare
from bench.brain import Json, Sent
from bench.launch import PATIENCE_S, Baseline, BenchError, Stack
from bench.tap import Tap

ACCEPT = "Action written, until the body accepts"
STOP = "Stop written, until the brain has `cancelled`"
BUSY_STOP = "The same, with preview on and a still in flight"
STILL = "`captureImage` written, until the brain has the still, less the wait for a frame"
REST_S = (0.03, 0.05)  # It varies, so that samples fall all over the body's 20 ms tick.


async def answer(sent: Sent, outcome: str) -> Json:
    """Return an action's observation. Raises BenchError unless it ended as it should."""
    try:
        async with asyncio.timeout(PATIENCE_S):
            (_, result), (_, observation) = await sent.result, await sent.observation
    except TimeoutError:
        raise BenchError("an action got no answer.") from None
    if result["type"] != outcome:
        raise BenchError(f"an action was {result['type']}, not {outcome}: {result['message']}")
    return observation


async def still_id_of(sent: Sent) -> str:
    if not (visual := (await answer(sent, "completed")).get("visual")):
        raise BenchError("an action came back without a still.")
    return str(visual["id"])


class Timing:
    def __init__(self, stack: Stack, baseline: Baseline, tap: Tap) -> None:
        self.real_s: defaultdict[str, list[float]] = defaultdict(list)
        self.bare_s: defaultdict[str, list[float]] = defaultdict(list)
        self.still_bytes = 0
        self._stack, self._baseline, self._tap = stack, baseline, tap
        self._random = random.Random(0)

    async def walks(self, count: int) -> None:
        for _ in range(count):
            walk = await self._walk()
            self.real_s[STOP].append((await self._stop(walk))[1])
            self._tap.read()
            self.real_s[ACCEPT].append(self._tap.accepted_s[walk.id] - walk.written_s)
            await self._bare(ACCEPT, bare.ACTION)
            await self._bare(STOP, bare.STOP)

    async def stills(self, count: int) -> None:
        for _ in range(count):
            await self._rest()
            capture = await self._stack.brain.send(type="captureImage")
            chunk, sent_s = await self._own_still(capture)
            there_s, back_s = chunk.event_time_us / 1e6 - capture.written_s, capture.observation.result()[0] - sent_s
            self.real_s[STILL].append(there_s + back_s)
            self.still_bytes = chunk.size_bytes
            await self._bare(STILL, bare.STILL, chunk.size_bytes)

    async def busy_stops(self, count: int) -> None:
        with Preview.connect(self._stack.namespace) as preview:
            showing = threading.Event()
            preview.hold("qvga", 5, on_frame=lambda _: showing.set())
            if not await asyncio.to_thread(showing.wait, PATIENCE_S):
                raise BenchError("no preview frame came.")
            preview.hold("qvga", 5)
            while len(self.real_s[BUSY_STOP]) < count:
                walk, capture = await self._walk(), await self._stack.brain.send(type="captureImage")
                while capture.id not in self._tap.first_chunks and not capture.result.done():
                    await asyncio.sleep(0)
                    self._tap.read_one()
                written_s, stopped_after_s = await self._stop(walk)
                _, first_chunk_s = await self._own_still(capture)
                if first_chunk_s < written_s < self._tap.last_chunks_s[capture.id]:
                    self.real_s[BUSY_STOP].append(stopped_after_s)

    async def _own_still(self, capture: Sent) -> tuple[StillChunk, float]:
        """Return its first chunk, and when that was sent."""
        given = await still_id_of(capture)
        self._tap.read()
        chunk, sent_s = self._tap.first_chunks[capture.id]
        if given != still_id(chunk.boot_id, chunk.still_number):
            raise BenchError("a capture came back with another's still.")
        return chunk, sent_s

    async def _rest(self) -> None:
        await asyncio.sleep(self._random.uniform(*REST_S))

    async def _walk(self) -> Sent:
        await self._rest()
        walk = await self._stack.brain.send(type="robotCommand", command="walk", units=20)
        await self._rest()
        while not walk.result.done():
            self._tap.read()
            if walk.id in self._tap.accepted_s:
                break
            await self._rest()
        await self._rest()
        return walk

    async def _stop(self, walk: Sent) -> tuple[float, float]:
        """Return when the stop was written, and how long the walk's result took."""
        stop = await self._stack.brain.send(type="stop")
        await answer(walk, "cancelled")
        await answer(stop, "completed")
        return stop.written_s, walk.result.result()[0] - stop.written_s

    async def _bare(self, measure: str, route: Sequence[str], picture_bytes: int = 0) -> None:
        await self._rest()
        sent = await self._baseline.brain.send(route=route, picture_bytes=picture_bytes)
        arrived_s, parcel = await asyncio.wait_for(sent.observation, PATIENCE_S)
        self.bare_s[measure].append((parcel["body_s"] if measure == ACCEPT else arrived_s) - sent.written_s)


@asynccontextmanager
async def timing(stack: Stack, baseline: Baseline) -> AsyncIterator[Timing]:
    """The first few exchanges of each kind are not counted."""
    with own_node(stack.namespace) as node:
        tap = Tap(node)
        async with asyncio.timeout(PATIENCE_S):
            while not tap.hears:
                await asyncio.sleep(0.05)
                tap.read()
        warming = Timing(stack, baseline, tap)
        await warming.walks(3)
        await warming.stills(3)
        yield Timing(stack, baseline, tap)
        node.destroy_node()

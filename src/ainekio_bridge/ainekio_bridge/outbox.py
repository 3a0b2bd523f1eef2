"""Posts results and observations, each retried unchanged until MetaHuman takes it.

A result never waits for an observation, because it frees one of MetaHuman's slots. An observation waits for the
results before it, because it must follow the one that it carries.
"""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ainekio_bridge.payloads import Json
from ainekio_bridge.server import Server, ServerError

MAX_OBSERVATIONS = 16  # Each may hold a picture. The oldest gives way; its result does not.


def back_off_s() -> Iterator[float]:
    delay_s = 0.25
    while True:
        yield delay_s
        delay_s = min(2 * delay_s, 5.0)


@dataclass
class _Post:
    route: str
    body: Json
    start_run: bool = False
    delivered: Callable[[], None] = lambda: None


class Outbox:
    def __init__(self, server: Server, warn: Callable[[str], object]) -> None:
        self._server = server
        self._warn = warn
        self._results: asyncio.Queue[_Post] = asyncio.Queue()
        self._observations: asyncio.Queue[_Post] = asyncio.Queue()

    def send_result(self, result: Json, delivered: Callable[[], None]) -> None:
        self._results.put_nowait(_Post("action-result", result, delivered=delivered))

    def send_observation(self, observation: Json, start_run: bool) -> None:
        if self._observations.qsize() >= MAX_OBSERVATIONS:
            self._observations.get_nowait()
            self._observations.task_done()
        self._observations.put_nowait(_Post("observation", observation, start_run))

    async def run(self) -> None:
        await asyncio.gather(self._post_from(self._results), self._post_from(self._observations))

    async def emptied(self) -> None:
        await self._results.join()
        await self._observations.join()

    async def _post_from(self, queue: asyncio.Queue[_Post]) -> None:
        while True:
            post = await queue.get()
            if queue is self._observations:
                await self._results.join()
            await self._post(post)
            post.delivered()
            queue.task_done()

    async def _post(self, post: _Post) -> None:
        for delay_s in back_off_s():
            try:
                await self._server.post(post.route, post.body, post.start_run)
                return
            except ServerError as error:
                self._warn(str(error))
                if error.hopeless:
                    return
            await asyncio.sleep(delay_s)

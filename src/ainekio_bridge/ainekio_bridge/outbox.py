"""Posts results and observations, each retried unchanged until MetaHuman takes it.

Results go first: they free MetaHuman's slots, and an observation must follow the result that it carries.
"""

import asyncio
from collections import deque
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
        self._results: deque[_Post] = deque()
        self._observations: deque[_Post] = deque(maxlen=MAX_OBSERVATIONS)
        self._filled = asyncio.Event()
        self.empty = asyncio.Event()

    def send_result(self, result: Json, delivered: Callable[[], None]) -> None:
        self._add(self._results, _Post("action-result", result, delivered=delivered))

    def send_observation(self, observation: Json, start_run: bool) -> None:
        self._add(self._observations, _Post("observation", observation, start_run))

    def _add(self, queue: deque[_Post], post: _Post) -> None:
        queue.append(post)
        self.empty.clear()
        self._filled.set()

    async def run(self) -> None:
        delays_s = back_off_s()
        while True:
            if not (queue := self._results or self._observations):
                self.empty.set()
                self._filled.clear()
                await self._filled.wait()
                continue
            post = queue[0]
            try:
                await self._server.post(post.route, post.body, post.start_run)
            except ServerError as error:
                self._warn(str(error))
                if not error.hopeless:
                    await asyncio.sleep(next(delays_s))
                    continue
            if queue and queue[0] is post:
                queue.popleft()
            post.delivered()
            delays_s = back_off_s()

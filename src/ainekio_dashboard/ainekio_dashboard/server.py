"""The dashboard's HTTP side.

A page has one WebSocket, /link, for its requests and for news. Reading it never waits for writing it, and pictures
travel on sockets of their own, so nothing stands in front of a stop. Nothing is queued for a slow page: when it can
take more, it is sent whatever has changed since.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler
from ament_index_python.packages import get_package_share_path

from ainekio_dashboard.access import PASS_LIFE_S, Gate
from ainekio_dashboard.controls import MAX_UNDER_WAY, Controls, answer_of
from ainekio_dashboard.feeds import Feed
from ainekio_dashboard.room_sound import RoomSound
from ainekio_dashboard.shape import robot_shape
from ainekio_dashboard.tabs import Tab
from ainekio_dashboard.timeline import Timeline
from ainekio_dashboard.timeline_store import TimelineStore

TICK_S = 0.1
FRAME_S = 0.05
SILENCE_S = 10.0  # After this a socket is closed, and whatever it was watching is switched off.
MAX_MESSAGE_BYTES = 16 * 1024
MAX_SOCKETS = 128
# No other page may frame this one or embed its pictures, and no text can become a script or markup.
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Server:
    def __init__(
        self,
        gate: Gate,
        controls: Controls,
        timeline: Timeline,
        store: TimelineStore,
        feeds: Mapping[str, Feed],
        room: RoomSound,
        status: Callable[[], object],
    ) -> None:
        self._gate, self._controls, self._timeline, self._feeds, self._status = gate, controls, timeline, feeds, status
        self._store, self._room = store, room
        self._page = get_package_share_path("ainekio_dashboard") / "page"
        self._shape = robot_shape()
        self._sockets = 0
        self.app = web.Application(middlewares=[self._guard], client_max_size=MAX_MESSAGE_BYTES)
        self.app.on_response_prepare.append(_add_headers)
        self.app.add_routes(
            [
                web.get("/", self._index, name="index"),
                web.post("/sign-in", self._sign_in, name="sign_in"),
                web.get("/page/{file}", self._file, name="file"),
                web.get("/shape", self._send_shape),
                web.get("/link", self._link),
                web.get("/feeds/{name}", self._feed),
                web.get("/microphone", self._microphone),
                web.get("/speaker", self._speaker),
                web.get("/stills/{id}", self._still),
                web.post("/{stop:e?stop}", self._stop),
            ]
        )

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        route = request.match_info.route.name
        if objection := self._gate.objection(request.headers, entering=route == "index"):
            raise web.HTTPForbidden(text=objection)
        if route not in ("index", "sign_in", "file") and not self._signed_in(request):
            raise web.HTTPUnauthorized(text="Open the dashboard's page, and sign in with its token.")
        return await handler(request)

    def _signed_in(self, request: web.Request) -> bool:
        return self._gate.signed_in(request.cookies, time.time())

    async def _index(self, request: web.Request) -> web.StreamResponse:
        return web.FileResponse(self._page / ("index.html" if self._signed_in(request) else "sign-in.html"))

    async def _file(self, request: web.Request) -> web.StreamResponse:
        for path in self._page.iterdir():  # They are symbolic links under `colcon build --symlink-install`.
            if path.name == request.match_info["file"]:
                return web.FileResponse(path)
        raise web.HTTPNotFound

    async def _sign_in(self, request: web.Request) -> web.StreamResponse:
        with suppress(ValueError, LookupError):  # A form that cannot be read has no token.
            if given := self._gate.pass_for(str((await request.post())["token"]), time.time()):
                response = web.Response(status=303, headers={"Location": "/"})
                https = request.headers.get("Origin", "").startswith("https:")
                # Lax, or a link from another app would ask for the token again. The gate refuses other sites' requests.
                response.set_cookie(
                    self._gate.cookie_name, given, max_age=PASS_LIFE_S, httponly=True, samesite="Lax", secure=https
                )
                return response
        raise web.HTTPSeeOther("/#wrong")

    async def _send_shape(self, _: web.Request) -> web.StreamResponse:
        return web.json_response(self._shape)

    async def _still(self, request: web.Request) -> web.StreamResponse:
        if (still_id := request.match_info["id"]) not in self._timeline.still_ids:
            raise web.HTTPNotFound(text="That still is not kept.")
        if jpeg := self._timeline.unsaved_jpegs.get(still_id):
            return web.Response(body=jpeg, content_type="image/jpeg")
        return web.FileResponse(self._store.path_of(still_id))

    async def _stop(self, request: web.Request) -> web.StreamResponse:
        """For a page whose link is down or slow."""
        latch, press = request.match_info["stop"] == "estop", request.query.get("press", "")
        stopped = self._controls.stop(latch, press, overtakes=True)
        return web.json_response(answer_of(await asyncio.wrap_future(stopped)))

    async def _link(self, request: web.Request) -> web.StreamResponse:
        tab, socket = Tab(), _socket()
        answers: deque[dict[str, object]] = deque(maxlen=2 * MAX_UNDER_WAY)

        async def tell() -> None:
            told_status, told_revision = None, 0
            while True:
                news: dict[str, object] = {"now_ms": int(1000 * time.monotonic()), "answers": list(answers)}
                answers.clear()
                if (status := self._status()) != told_status:
                    news["status"] = told_status = status
                if self._timeline.revision != told_revision:
                    oldest = min(self._timeline.numbers, default=0)
                    news |= {"entries": self._timeline.since(told_revision), "oldest": oldest}
                    told_revision = self._timeline.revision
                await socket.send_json(news)
                await asyncio.sleep(TICK_S)

        async def watch() -> None:
            while True:
                self._controls.tabs.check(tab, time.monotonic())
                await asyncio.sleep(TICK_S)

        async with self._open(request, socket, tell, watch):
            try:
                while (message := await socket.receive()).type is WSMsgType.TEXT:
                    self._controls.hear(tab, message.data, answers.append)
                    await asyncio.sleep(0)  # One tab's backlog does not hold up another's stop.
            finally:
                self._controls.tabs.lose(tab)
        return socket

    async def _feed(self, request: web.Request) -> web.StreamResponse:
        """Each message from the page asks for one frame."""
        if (feed := self._feeds.get(request.match_info["name"])) is None:
            raise web.HTTPNotFound
        socket, wanted = _socket(), asyncio.Event()

        async def show() -> None:
            with feed.watch() as frames:
                while await wanted.wait():
                    frame = await frames.get()
                    wanted.clear()
                    await socket.send_bytes(frame)
                    await asyncio.sleep(FRAME_S)

        async with self._open(request, socket, show):
            while (await socket.receive()).type is WSMsgType.TEXT:
                wanted.set()
        return socket

    async def _microphone(self, request: web.Request) -> web.StreamResponse:
        """A text only keeps the socket open."""
        async with self._open(request, socket := _socket()):
            async for message in socket:
                if message.type is WSMsgType.BINARY and not await self._room.play(message.data):
                    break
        return socket

    async def _speaker(self, request: web.Request) -> web.StreamResponse:
        socket = _socket()

        async def play() -> None:
            with self._room.speaker.watch() as pieces:
                while True:
                    await socket.send_bytes(await pieces.get())

        async with self._open(request, socket, play):
            async for _ in socket:
                pass
        return socket

    @asynccontextmanager
    async def _open(
        self, request: web.Request, socket: web.WebSocketResponse, *jobs: Callable[[], Coroutine[Any, Any, None]]
    ) -> AsyncIterator[None]:
        """Open a socket, and run these jobs beside its reader until it closes, breaks or falls silent."""
        if self._sockets >= MAX_SOCKETS:
            raise web.HTTPServiceUnavailable(text="Too many tabs are open. Close one.")
        try:
            await socket.prepare(request)
        except ConnectionError:  # aiohttp would log it as a fault of the server's.
            raise web.HTTPBadRequest(text="The tab has closed.") from None
        self._sockets += 1
        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(job()) for job in jobs]
                yield
                for task in tasks:
                    task.cancel()
        except* (ConnectionError, TimeoutError):
            pass
        finally:
            self._sockets -= 1


def _socket() -> web.WebSocketResponse:
    return web.WebSocketResponse(timeout=1.0, receive_timeout=SILENCE_S, max_msg_size=MAX_MESSAGE_BYTES, compress=False)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)

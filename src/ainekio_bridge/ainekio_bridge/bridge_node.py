"""Node `bridge`: keeps a stream open to MetaHuman, for ever, and drives the robot as the source `brain`."""

import asyncio
import os
import threading
from contextlib import suppress

import aiohttp

from ainekio_bridge.journal import Journal
from ainekio_bridge.outbox import Outbox, back_off_s
from ainekio_bridge.server import Address, Server, ServerError
from ainekio_bridge.session import Session
from ainekio_bridge.sse import EventParser
from ainekio_client.home import state_folder
from ainekio_client.robot import Robot
from ainekio_client.runtime import SetupError, Shell, run
from ainekio_msgs.msg import CommandReport

TOKEN_VARIABLE = "MH_ENVIRONMENT_BRIDGE_TOKEN"
FAREWELL_S = 2.0


class BridgeNode(Shell):
    def __init__(self) -> None:
        super().__init__("bridge")
        self._address = Address(
            url=self.setting("metahuman_url", "http://127.0.0.1:4321", "Where MetaHuman's site listens."),
            user=self.setting("metahuman_user", "", "The MetaHuman user whose model answers the Robot Observer."),
            token=os.environ.get(TOKEN_VARIABLE, "").strip(),
        )
        if not all(text.isascii() and text.isprintable() for text in (self._address.token, self._address.user)):
            raise SetupError(f"{TOKEN_VARIABLE} and metahuman_user must each be one line of ASCII")
        self._session_id = self.setting("session_id", "ainekio-01", "This robot's name in MetaHuman.")
        self._robot = Robot(self, CommandReport.SOURCE_BRAIN)
        self._journal = Journal(state_folder(self.get_namespace()) / "outbox", self._warn)
        self._last_warning = ""
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=(self._serve(),), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _warn(self, message: str) -> None:
        """Say a thing once, however often it is retried."""
        if message != self._last_warning:
            self._last_warning = message
            self.log.warning(message)

    async def _serve(self) -> None:
        async with aiohttp.ClientSession() as http, asyncio.TaskGroup() as tasks:
            server = Server(self._address, http)
            outbox = Outbox(server, self._warn)
            session = Session(self._session_id, self._robot, outbox, self._journal, self._warn)
            posting = tasks.create_task(outbox.run())
            listening = tasks.create_task(self._listen(server, session))
            await self._closing.wait()

            listening.cancel()
            session.halt()
            with suppress(TimeoutError):  # The journal keeps whatever cannot be reported now.
                async with asyncio.timeout(FAREWELL_S):
                    await session.finished()
                    await outbox.emptied()
            posting.cancel()

    async def _listen(self, server: Server, session: Session) -> None:
        # MetaHuman is not told of a robot until it can be driven. rclpy has no event for discovery.
        while not (self._robot.reachable() and (state := self._robot.state) and state.body_connected):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        session.report_owed()
        delays_s = back_off_s()
        while True:
            try:
                await server.post("observation", session.observation())  # Only an observation makes a session.
                parser = EventParser()
                async for chunk in server.stream(session.id):
                    for event in parser.feed(chunk):
                        if event.name == "connected":
                            self.log.info(f"Connected to MetaHuman at {self._address.url}.")
                            self._last_warning = ""
                        else:  # Every attempt costs an observation, so only a stream that lasts resets the delay.
                            delays_s = back_off_s()
                        session.hear(event)
            except ServerError as error:
                session.halt()
                self._warn(str(error))
            await asyncio.sleep(next(delays_s))


def main() -> int:
    return run(BridgeNode)

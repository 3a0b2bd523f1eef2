"""What a shell is given in the tests that send real traffic."""

import asyncio
import time

from ainekio_bridge.actions import Kind
from ainekio_bridge.ports import View
from ainekio_client import Result
from ainekio_msgs.msg import SafetyState
from stepped_bridge import People
from waiting import PATIENCE_S


class Robot(People):
    """The body, which finishes everything but a motion at once, and the people."""

    def __init__(self):
        super().__init__()
        self.orders, self.cancelled = [], []
        self.permit = {"permit": 1}

    def attach(self, shell):
        self.shell = shell
        return self

    def view(self):
        return View(SafetyState(body_connected=True), speaker=True, boot_id=0, **self.permit)

    def stop(self):
        """As an operator does."""
        self.permit = {"permit": self.permit["permit"] + 1, "permit_stamp_s": time.time()}

    def start(self, id, order, done):
        self.orders.append(order)
        if order.kind is not Kind.MOTION:
            self.shell.background.run(lambda: asyncio.sleep(0, Result(id, "completed", "ok", "Done.")), done)

    def cancel(self, id):
        self.cancelled.append(id)

    def is_in(self, field, code):
        return until(lambda: self.links and getattr(self.links[-1], field) == code)


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return value

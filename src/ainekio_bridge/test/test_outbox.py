"""The order in which results and observations are posted."""

import asyncio

from ainekio_bridge.outbox import MAX_OBSERVATIONS, Outbox


class Server:
    """Takes a post only while its route is open."""

    def __init__(self):
        self.taken = []
        self.open = {"action-result": asyncio.Event(), "observation": asyncio.Event()}

    async def post(self, route, body, start_run):
        await self.open[route].wait()
        self.taken.append(body)


def run(scenario):
    async def main():
        server = Server()
        outbox = Outbox(server, print)
        posting = asyncio.create_task(outbox.run())
        await asyncio.wait_for(scenario(server, outbox), 10)
        posting.cancel()
        return server.taken

    return asyncio.run(main())


async def settle():
    for _ in range(10):  # Lets every task run until it has to wait.
        await asyncio.sleep(0)


def test_a_result_does_not_wait_for_an_observation_that_hangs():
    async def scenario(server, outbox):
        outbox.send_observation("picture", start_run=False)
        await settle()
        server.open["action-result"].set()
        delivered = asyncio.Event()
        outbox.send_result("stopped", delivered.set)
        await delivered.wait()

    assert run(scenario) == ["stopped"]


def test_an_observation_waits_for_its_result():
    async def scenario(server, outbox):
        server.open["observation"].set()
        outbox.send_result("walked", lambda: None)
        outbox.send_observation("picture", start_run=False)
        await settle()
        server.open["action-result"].set()
        await outbox.emptied()

    assert run(scenario) == ["walked", "picture"]


def test_the_oldest_observations_give_way():
    async def scenario(server, outbox):
        for number in range(100):
            outbox.send_observation(number, start_run=False)
        server.open["observation"].set()
        await outbox.emptied()

    assert run(scenario) == list(range(100 - MAX_OBSERVATIONS, 100))

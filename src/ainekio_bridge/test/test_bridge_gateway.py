"""The gateway over real sockets, with the stand-in's agent and server, and a body that only records."""

import asyncio
import time
from contextlib import asynccontextmanager

import aiohttp
import numpy as np
import pytest

from ainekio_bridge import gateway_door
from ainekio_bridge.actions import Kind
from ainekio_bridge.gateway_shell import serving
from ainekio_bridge.ports import Settings
from ainekio_bridge.sse import MAX_EVENT_BYTES
from ainekio_client import Heard
from ainekio_common import sound
from ainekio_common.errors import SetupError
from ainekio_msgs.msg import Utterance
from metahuman_standin import DIALECTS, SNAPSHOT, TODAY, Agent, Outcome, StandIn
from served_robot import Robot, until
from stepped_bridge import stamp

SESSION, TOKEN, SERVERS_TOKEN = "robot", "the-gateways-token", "the-servers-token"
GREETING = {"type": "bridge.connect", "version": 1, "token": TOKEN}
every_dialect = pytest.mark.parametrize("dialect", DIALECTS, ids=str)


@pytest.fixture
def gateway(tmp_path, monkeypatch):
    monkeypatch.setattr("ainekio_bridge.carrier.FAREWELL_S", 0)
    monkeypatch.setattr("ainekio_bridge.carrier.DRAIN_S", 0)

    @asynccontextmanager
    async def gateway():
        with gateway_door.bind(0) as listener:
            robot, (host, port) = Robot(), listener.getsockname()
            assert host == "127.0.0.1"
            robot.url = gateway_door.url_of(port)
            settings = Settings(robot.url, SESSION, gateway=True)
            async with serving(listener, settings, TOKEN, tmp_path, robot, robot.attach):
                yield robot
        assert TOKEN not in str(robot.said + robot.links)

    return gateway


@pytest.fixture
def play(gateway):
    """Run a scenario once the agent has dialled, and the server has the robot."""

    async def joined(scenario, brain, dialect):
        async with gateway() as robot:
            agent = Agent(robot.url, TOKEN, brain.url, SERVERS_TOKEN, dialect)
            with agent.in_thread():
                await until(lambda: brain.is_connected(SESSION))
                await scenario(robot, brain, agent)

    def play(scenario, dialect=TODAY):
        with StandIn(SERVERS_TOKEN, dialect=dialect) as brain:
            asyncio.run(joined(scenario, brain, dialect))

    return play


def outcomes(brain, action_id):
    return [result["type"] for result in brain.results(action_id)]


async def walking(robot, brain, dialect=TODAY):
    walk_id = brain.send(dialect.motion("walk"), SESSION)
    await until(lambda: robot.orders)
    return walk_id


def utter(robot, id):
    samples = np.zeros(8001, np.int16).tolist()
    utterance = Utterance(stamp=stamp(time.time() - 1), id=id, samples=samples, ending=Utterance.ENDING_SILENCE)
    robot.shell.ears.hear_still(Heard(utterance, None))
    robot.shell.step()


@every_dialect
def test_an_action_is_admitted_and_a_stop_has_one_result_and_one_observation(play, dialect):
    async def scenario(robot, brain, agent):
        walk_id = await walking(robot, brain, dialect)
        stop_id = brain.send({"type": "stop"}, SESSION)
        await until(lambda: [seen for seen in brain.observations() if "feedback" in seen.body])
        assert (outcomes(brain, walk_id), outcomes(brain, stop_id)) == (
            ["accepted"] * dialect.has_leases,
            ["completed"],
        )
        assert [order.kind for order in robot.orders] == [Kind.MOTION, Kind.STOP]

    play(scenario, dialect)


@pytest.mark.parametrize(
    "event",
    [
        lambda brain, agent, rules, walk_id: rules.cancel(walk_id),
        lambda brain, agent, rules, walk_id: setattr(agent, "enabled", False),
    ],
    ids=["a cancellation", "delivery off"],
)
def test_the_brains_motion_ends_after(play, monkeypatch, event):
    async def scenario(robot, brain, agent):
        walk_id = await walking(robot, brain)
        with brain.rules() as rules:
            event(brain, agent, rules, walk_id)
        await until(lambda: walk_id in robot.cancelled)

    monkeypatch.setattr("ainekio_bridge.gateway_shell.SETTINGS_S", 0.1)
    play(scenario)


def test_a_result_that_was_not_acknowledged_is_sent_again_after_the_agent_redials(play):
    async def scenario(robot, brain, agent):
        walk_id = await walking(robot, brain)
        brain.fail_next("action-result", 500)  # At which the agent hangs up.
        stop_id = brain.send({"type": "stop"}, SESSION)
        await until(lambda: brain.results(stop_id))
        assert (outcomes(brain, stop_id), walk_id in robot.cancelled) == (["completed"], True)

    play(scenario)


def test_a_read_is_answered_and_speech_is_played(play):
    async def scenario(robot, brain, agent):
        agent.speech["speech-1"] = np.arange(16_000 * 30, dtype=np.int16).tobytes()
        speak_id = brain.enqueue({"type": "speak", "speechArtifactId": "speech-1", "speechDurationMs": 30_000}, SESSION)
        await until(lambda: outcomes(brain, speak_id) == ["accepted", "completed"])
        await robot.is_in("voice_code", "ok")
        assert np.array_equal(sound.samples_of(robot.orders[0].sound), np.arange(16_000 * 30, dtype=np.int16))
        with brain.rules() as rules:
            read_id = rules.read_camera(SESSION, operation="release")
        assert "vision" in await until(lambda: rules.reads[read_id])

    play(scenario)


@every_dialect
def test_each_utterance_runs_the_model_once_and_one_in_mid_walk_stops_the_robot(play, dialect):
    async def scenario(robot, brain, agent):
        agent.transcripts.extend(["hello", "whoa"])
        utter(robot, "first")
        await until(lambda: robot.lines)
        await walking(robot, brain, dialect)
        utter(robot, "second")
        assert robot.orders[-1].kind is Kind.STOP
        await until(lambda: len(robot.lines) == 2)
        heard = [seen for seen in brain.observations() if "text" in seen.body]
        assert [seen.body["text"][0]["text"] for seen in heard] == ["hello", "whoa"]
        assert {seen.outcome for seen in heard} <= {Outcome.RAN, Outcome.WAITING}

    play(scenario, dialect)


@every_dialect
def test_an_utterance_that_was_relayed_before_a_stop_moves_nothing_after_it(play, dialect):
    async def scenario(robot, brain, agent):
        agent.transcripts.append("walk")
        utter(robot, "first")
        await until(lambda: robot.lines)
        robot.stop()
        walk_id = brain.send(dialect.motion("walk"), SESSION)
        assert await until(lambda: outcomes(brain, walk_id)) == ["cancelled"]
        assert robot.orders == []

    play(scenario, dialect)


@every_dialect
def test_an_utterance_that_a_stop_follows_is_not_relayed(play, dialect):
    async def scenario(robot, brain, agent):
        await until(lambda: robot.links[-1].connected)
        robot.stop()
        utter(robot, "first")
        assert [line.code for line in await until(lambda: robot.lines)] == ["stopped"]

    play(scenario, dialect)


@every_dialect
def test_only_an_owner_who_has_the_setting_is_told_to_choose_body_control(play, dialect):
    async def scenario(robot, brain, agent):
        link = await until(lambda: robot.links[-1].connected and robot.links[-1])
        assert (link.voice_code, "Body Control" in link.voice_message) == ("no_speech_yet", dialect is TODAY)

    play(scenario, dialect)


async def observe(brain):
    cycle = {"cycleId": "cycle", "step": 3, "maxSteps": 3, "triggerSource": "autonomy"}
    brain.enqueue({"type": "captureImage", "metadata": {"robotObserver": cycle}}, SESSION)
    await until(lambda: [seen for seen in brain.observations() if "robotObserver" in seen.body.get("metadata", {})])


@every_dialect
def test_a_persons_words_are_no_step_of_the_robot_observer_whose_limit_would_refuse_them(play, dialect):
    async def scenario(robot, brain, agent):
        await observe(brain)
        agent.transcripts.append("walk forward")
        utter(robot, "first")
        await until(lambda: robot.lines)
        (heard,) = [seen.body for seen in brain.observations() if "text" in seen.body]
        assert "robotObserver" not in heard.get("metadata", {})

    play(scenario, dialect)


def test_words_that_follow_the_robot_observer_are_held_back_unless_both_their_turns_are_left(play):
    async def scenario(robot, brain, agent):
        await observe(brain)
        link = robot.shell.session.link
        while link.budget.left(link.now_s) > 1:
            link.spend()
        utter(robot, "first")
        assert [line.code for line in robot.lines] == ["over_budget"]

    play(scenario, SNAPSHOT)


@pytest.mark.parametrize(
    ("path", "greeting", "code"),
    [
        ("", GREETING | {"token": "wrong"}, gateway_door.WRONG_TOKEN),
        ("", {"type": "bridge.watch", "version": 1}, gateway_door.WRONG_TOKEN),
        ("", {"type": "environment.action", "action": {"id": "a", "type": "stop"}}, gateway_door.MALFORMED),
        ("/other", GREETING, gateway_door.WRONG_PATH),
    ],
)
def test_a_peer_that_does_not_greet_rightly_is_told_nothing(gateway, path, greeting, code):
    async def scenario():
        async with gateway() as robot, aiohttp.ClientSession() as http, http.ws_connect(robot.url + path) as peer:
            await peer.send_json(greeting)
            assert ((await peer.receive()).data, robot.orders) == (code, [])

    asyncio.run(scenario())


def test_a_web_page_is_refused(gateway):
    async def scenario():
        async with gateway() as robot, aiohttp.ClientSession() as http:
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await http.ws_connect(robot.url, origin="http://localhost:4321")

    asyncio.run(scenario())


def test_a_second_agent_replaces_the_first_and_a_stop_gets_past_bad_messages(gateway):
    async def scenario():
        async with gateway() as robot, aiohttp.ClientSession() as http:
            first, second = [await http.ws_connect(robot.url) for _ in range(2)]
            for peer in (first, second):
                await peer.send_json(GREETING)
                assert (await peer.receive_json())["type"] == "bridge.ready"
            async for _ in first:
                pass
            for text in ("{", "[]", '{"type": "environment.action"}', " " * (MAX_EVENT_BYTES + 1)):
                await second.send_str(text)
            await second.send_json({"type": "environment.action", "action": {"id": "a", "type": "stop"}})
            await until(lambda: robot.orders)
            assert (first.close_code, robot.orders[0].kind) == (4000, Kind.STOP)

    asyncio.run(scenario())


def test_a_port_that_is_taken_is_named():
    with gateway_door.bind(0) as taken, pytest.raises(SetupError, match="gateway_port"):
        gateway_door.bind(taken.getsockname()[1])

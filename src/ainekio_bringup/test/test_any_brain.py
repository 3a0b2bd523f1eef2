"""Node `brain` with a scripted model, and `ainekio mcp` with the SDK's own client, on a running stack."""

import base64
import json
import math
import signal
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import voices
from ainekio_client import Chat, measure
from ainekio_common import names, sound
from ainekio_common.runtime.mailbox import Mailbox
from live import AINEKIO, Live
from scripted_model import ScriptedModel, do, once, says
from waiting import PATIENCE_S, until

KEY = "a-key-for-tests"


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="module")
def live(ros_domain, tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("brains")
    (folder / "mine").mkdir()
    (folder / "mine/nod.yaml").write_text("format: 1\ndescription: Says yes.\nlead_in: [{glide: stand, ms: 100}]")
    (folder / "mine.yaml").write_text("motion: {ros__parameters: {motions_folder: mine}}")
    with Live(folder) as live:
        live.environment["AINEKIO_BRAIN_KEY"] = KEY
        live.up(f"brain_url:={model.url}", "speech:=local", "dashboard:=false", f"params_file:={folder}/mine.yaml")
        live.lines = []
        with Chat.connect(live.namespace, on_line=live.lines.append) as live.chat:
            until(live.chat.reachable)
            yield live
        assert KEY not in live.log


class Mcp:
    """The SDK's client, on a thread of its own."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def start(self, tool, progress=None, **arguments):
        return self.portal.start_task_soon(partial(self.client.call_tool, tool, arguments, progress_callback=progress))

    def call(self, tool, **arguments):
        return fields(self.start(tool, **arguments))

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}


def fields(call):
    """With its pictures, each under its caption."""
    result = call.result(PATIENCE_S)
    first, *rest = result.content
    pictures = {text.text: base64.b64decode(image.data) for text, image in zip(rest[::2], rest[1::2], strict=True)}
    return json.loads(first.text) | {"pictures": pictures, "is_error": result.is_error}


@contextmanager
def connected(live, *words, **options):
    server = StdioServerParameters(
        command=AINEKIO, args=["mcp", "--namespace", live.namespace, *words], env=live.environment
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, **options)) as client:
        yield Mcp(portal, client)


@pytest.fixture(scope="module")
def mcp(live):
    notices = []

    async def note(message):
        notices.append(getattr(message, "method", ""))

    with connected(live, mode="legacy", message_handler=note) as mcp:
        mcp.notices = notices
        yield mcp


def replies(live):
    return [line for line in live.lines if line.kind == "reply"]


def ending(live):
    """Of the motion that is under way."""
    id = until(lambda: live.robot.state.command_id)
    return lambda: until(lambda: [report.code for report in live.reports if report.id == id and report.outcome])[0]


def test_a_spoken_line_reaches_the_model_and_its_reply_is_spoken(live, model, tmp_path):
    model.script(do("nod"), says("Yes."))
    live.lines.clear()
    speeches = []
    Mailbox(live.node).post(lambda: names.SPEECH_REPORTS.subscribe(live.node, speeches.append))
    said = voices.as_samples(voices.speech("Okay, robot. Please sit down.", words_a_minute=150))
    (tmp_path / "said.wav").write_bytes(sound.to_wav(said))
    assert live.cli("sim", "hear", str(tmp_path / "said.wav"))[0] == 0
    assert until(lambda: [report for report in speeches if report.outcome])[0].command == "say Yes."
    until(lambda: live.lines[1:])
    assert [(line.kind, line.code) for line in live.lines] == [("heard", "ok"), ("reply", "ok")]
    assert "sit down" in model.requests[0]["messages"][-1]["content"]
    assert live.reports[-1].command == "nod"


def test_a_typed_line_moves_the_robot_and_the_model_sees_the_still_and_replies(live, model):
    model.script(do("turn left 30 degrees"), says("I turned."))
    before = live.pose()
    assert live.open_cli("chat", "Turn a bit").communicate(timeout=PATIENCE_S) == ("reply: I turned.\n", "")
    assert math.degrees(live.pose().yaw - before.yaw) == pytest.approx(30, abs=8)
    *_, result, shown = model.requests[1]["messages"]
    assert shown["content"][0]["text"] == f"Still {json.loads(result['content'])['still_id']}"
    assert measure("brightness>0.2", base64.b64decode(shown["content"][1]["image_url"]["url"].split(",")[1])).met
    assert model.keys[-1] == f"Bearer {KEY}"


@pytest.mark.parametrize("how", ["stop", "estop", "typed", "forbidden"])
def test_what_the_model_decided_before_a_stop_never_runs(live, model, how):
    model.script(once(thought := threading.Event(), do("wave")), says("Very well."))
    live.lines.clear()
    live.reports.clear()
    live.chat.start_send("Wave")
    until(lambda: model.requests)
    if how == "stop":
        assert live.robot.stop().completed
    elif how == "estop":
        assert live.robot.estop().completed
        assert live.robot.clear_estop().completed
    else:
        assert live.chat.send("Stop!" if how == "typed" else "Don't.").completed
    thought.set()
    until(lambda: [line for line in replies(live) if line.code == "stopped" or line.text == "Very well."])
    assert not [report for report in live.reports if report.source == "brain" and report.accepted]
    assert live.robot.do("stand").completed


def test_a_typed_stop_halts_an_operators_walk_before_the_model_answers_and_the_model_cannot_undo_it(live, model):
    model.script(once(thought := threading.Event(), do("walk")))
    live.lines.clear()
    walking = live.robot.start("backward 20")
    live.wait_until_walking()
    assert live.chat.send("stop").completed
    assert walking.result(PATIENCE_S).code == "stopped"
    thought.set()
    until(lambda: replies(live))
    assert json.loads(model.requests[1]["messages"][-1]["content"])["code"] == "not_permitted"


def test_doctor_checks_the_models_server(live, model):
    def finding():
        return next(link for link in live.cli("doctor")[1]["links"] if link["link"] == "model")

    listing = model.pages.pop("/v1/models")
    assert "ends in /v1" in finding()["message"]
    model.pages["/v1/models"] = listing
    assert finding()["state"] == "ok"


def test_mcp_lists_the_live_motions_and_says_when_they_change(live, mcp):
    assert "nod: Says yes." in mcp.tools()["do"].description
    (Path(live.environment["ROS_HOME"]) / "mine/hop.yaml").write_text("format: 1\nlead_in: [{wait_ms: 20}]")
    until(lambda: "notifications/tools/list_changed" in mcp.notices)
    assert "\nhop\n" in mcp.tools()["do"].description


def test_mcp_goes_to_a_point_in_the_still_that_it_was_given(live, mcp):
    assert live.cli("sim", "reset")[0] == 0
    until(lambda: mcp.call("do", phrase="nod")["code"] == "ok")
    seen, before, progress = mcp.call("look"), mcp.call("status")["odom"], []
    assert list(seen["pictures"]) == [f"Still {seen['still_id']}"]

    async def note(*told):
        progress.append(told)

    went = fields(mcp.start("go_to", progress=note, still_id=seen["still_id"], x=0.5, y=0.7))
    assert (went["outcome"], went["is_error"], len(went["pictures"])) == ("completed", False, 1)
    assert live.pose().x > 0.15
    assert progress
    after = mcp.call("status")["odom"]
    assert math.hypot(after["x_m"] - before["x_m"], after["y_m"] - before["y_m"]) == pytest.approx(
        live.pose().x, abs=0.1
    )
    refused = mcp.call("go_to", still_id=seen["still_id"], x=512, y=0.7)
    assert (refused["code"], refused["is_error"]) == ("malformed", True)


def test_mcp_looks_around(mcp):
    views = mcp.call("look_around")["pictures"]
    assert len(views) == 8
    assert all("heading" in caption for caption in views)
    assert sum(map(len, views.values())) < 500_000


def test_mcps_stop_waits_behind_nothing_and_a_cancelled_call_ends_its_motion(live, mcp):
    listening, walking = mcp.start("listen"), mcp.start("do", phrase="backward 20")
    live.wait_until_walking()
    assert mcp.call("stop")["code"] == "ok"
    assert (fields(walking)["code"], listening.done()) == ("stopped", False)
    listening.cancel()
    walking = mcp.start("do", phrase="walk 20")
    live.wait_until_walking()
    ended = ending(live)
    walking.cancel()
    assert ended() == "withdrawn"


def test_a_brain_yields_to_the_operator_and_keeps_a_second_brain_out(live, model, mcp):
    walking = mcp.start("do", phrase="backward 20")
    live.wait_until_walking()
    model.script(do("wave"))
    live.lines.clear()
    live.chat.send("Wave")
    until(lambda: replies(live))
    assert json.loads(model.requests[1]["messages"][-1]["content"])["code"] == "busy"
    assert [line.text for line in live.lines if line.kind == "typed"] == ["Wave"]
    assert live.robot.do("nod").completed
    assert fields(walking)["code"] == "preempted"


def test_mcp_is_told_of_a_stop_that_came_between_its_calls_before_it_moves_again(live, mcp):
    assert live.cli("stop")[0] == 0
    assert mcp.call("do", phrase="nod")["code"] == "stopped"
    until(lambda: mcp.call("do", phrase="nod")["code"] == "ok")


@pytest.mark.parametrize("how", ["closed", "killed"])
def test_the_motion_ends_with_the_pipe_or_the_server(live, how):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "do", "arguments": {"phrase": "walk 20"}}},
    ]
    command = [AINEKIO, "mcp", "--namespace", live.namespace]
    with subprocess.Popen(
        command, env=live.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        server.stdin.writelines(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
        server.stdin.flush()
        until(lambda: (state := live.robot.state) and state.command == "walk")
        ended = ending(live)
        server.stdin.close() if how == "closed" else server.send_signal(signal.SIGKILL)
        assert ended() in ("withdrawn", "owner_gone")
        assert all(json.loads(line)["jsonrpc"] == "2.0" for line in server.stdout)
    until(lambda: not live.robot.state.moving)


def test_mcp_starts_a_robot_of_its_own_talks_with_its_people_and_ends_it(ros_domain, tmp_path):
    with Live(tmp_path) as live, connected(live, "--up", "dashboard:=false") as mcp:
        until(lambda: mcp.call("do", phrase="stand")["code"] == "ok")
        chat = live.open_cli("chat", "Hello there")
        assert until(lambda: mcp.call("listen").get("text")) == "Hello there"
        assert mcp.call("say", text="Hello.")["code"] == "ok"
        assert chat.communicate(timeout=PATIENCE_S) == ("reply: Hello.\n", "")
    until(lambda: not live.children())


def test_mcp_tells_its_model_why_its_own_robot_did_not_start(ros_domain, tmp_path):
    with connected(Live(tmp_path), "--up", "params_file:=absent.yaml") as mcp:
        assert "absent.yaml" in mcp.call("status")["message"]

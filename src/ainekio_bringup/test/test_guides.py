"""Runs the guides' examples as they are printed. A script's first line says how its robot is started."""

import json
import os
import shlex
import subprocess
from contextlib import contextmanager

import cv2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from ainekio_bringup.up import end
from ainekio_common import location
from ainekio_common.dds import confine_dds
from interfaces import CHECKOUT
from live import AINEKIO
from logged_in import PASSWORD, SESSION, TOKEN, USER, brain_with_login
from metahuman_standin import TODAY
from scripted_model import ScriptedModel, do, says
from sesame_standin import Sesame
from waiting import PATIENCE_S, until

EXAMPLES = CHECKOUT / "examples"
SCRIPT_S = 5 * PATIENCE_S


@pytest.fixture(autouse=True)
def folder(ros_domain, tmp_path, monkeypatch):
    """Where `./ainekio` is the installed command, and `examples` are the checkout's."""
    (tmp_path / "ainekio").symlink_to(AINEKIO)
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROS_HOME", str(tmp_path / ".ros"))
    confine_dds()
    return tmp_path


@contextmanager
def robot_for(script, folder, instead=()):
    """`instead` pairs words of its first line with those for a stand-in. Yields a function that reads the log."""
    line = (EXAMPLES / script).read_text().partition("\n")[0].removeprefix("# With: ")
    for printed, used in instead:
        assert printed in line
        line = line.replace(printed, str(used))
    with (folder / "up.log").open("w") as log:
        up = subprocess.Popen(["setpriv", "--pdeathsig", "TERM", *shlex.split(line)], stdout=log, stderr=log)
    read_log = (folder / "up.log").read_text
    try:
        until(lambda: "Ainekio is ready" in read_log() or up.poll() is not None)
        yield read_log
    finally:
        end(up)
        print(read_log())
    assert (up.returncode, "Traceback" in read_log()) == (0, False)


def start(example):
    program = ["bash", "-e"] if example.endswith(".sh") else ["python3"]
    return subprocess.Popen([*program, EXAMPLES / example], stdout=subprocess.PIPE, text=True)


def output_of(process):
    output = process.communicate(timeout=SCRIPT_S)[0]
    assert process.returncode == 0, output
    return output


def run(example):
    return output_of(start(example))


def test_first_walk(folder):
    with robot_for("first_walk.sh", folder):
        assert "Finished walk, 3 cycles" in run("first_walk.sh")
        assert run("first_walk.py").startswith("completed")
    assert [cv2.imread(name).shape for name in ("view.jpg", "after.jpg")] == [(768, 1024, 3)] * 2


def test_an_mcp_client(ros_domain):
    server = json.loads((EXAMPLES / "mcp.json").read_text())["mcpServers"]["ainekio"]
    client = Client(StdioServerParameters(command=AINEKIO, args=server["args"], env=dict(os.environ)))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        until(lambda: not portal.call(client.call_tool, "do", {"phrase": "stand"}).is_error)
        found = portal.call(client.call_tool, "do", {"phrase": "find marker 7"})
    assert (json.loads(found.content[0].text)["outcome"], found.content[-1].type) == ("met", "image")
    until(lambda: (ros_domain, "/") not in location.running_robots())


def test_a_local_model_and_voice(folder):
    with ScriptedModel() as model:
        model.script(do("turn around"), says("A box."), do("sit"))
        instead = [("http://127.0.0.1:11434/v1", model.url), ("NAME", "m:latest")]
        with robot_for("local_model.sh", folder, instead) as read_log:
            assert "reply: A box." in run("local_model.sh")
            until(lambda: "sit (brain) completed" in read_log())


def test_metahuman(folder, monkeypatch):
    monkeypatch.setenv("MH_ENVIRONMENT_BRIDGE_TOKEN", TOKEN)
    monkeypatch.setenv("MH_PASSWORD", PASSWORD)
    with (
        brain_with_login(TODAY) as brain,
        robot_for("metahuman.sh", folder, [("http://127.0.0.1:4321", brain.url), ("OWNER", USER)]) as read_log,
    ):
        brain.wait_until_connected(SESSION, PATIENCE_S)
        script = start("metahuman.sh")
        brain.wait_for(lambda: any(seen.body.get("text") for seen in brain.observations()), PATIENCE_S)
        brain.enqueue({"type": "requestMotion", "description": "walk forward three steps"}, SESSION)
        until(lambda: "walk (brain) completed" in read_log())
        brain.reply("I have walked.")
        assert "reply: I have walked." in output_of(script)


def test_go_to_the_ball(folder):
    with robot_for("go_to_the_ball.sh", folder):
        assert "Met after" in run("go_to_the_ball.sh").splitlines()[-1]
        assert "walked" in run("point_and_go.py").lower()


def test_your_own_motion_and_scene(folder):
    with robot_for("own_motion_and_scene.sh", folder) as read_log:
        assert "nod: 2.26 s" in run("own_motion_and_scene.sh")
        until(lambda: "nod (operator) completed" in read_log())


def test_calibrate(folder):
    with robot_for("calibrate.sh", folder, [("body:=robot", "body:=sim")]):
        assert "L3: {trim_deg: -2.5, inverted: false, min_deg: 10, max_deg: 170}" in run("calibrate.sh")


def test_a_stock_sesame(folder):
    with Sesame(folder / "tty") as sesame:
        sesame.plug()
        with robot_for("sesame.sh", folder, [("/dev/ttyUSB0", sesame.path)]):
            run("sesame.sh")
            assert sesame.physics.position_m[0] > 0.1

"""Measured moves, sequences and approaches on one recorded stack, from each way in. The last test audits them all."""

import asyncio
import json
import math
import subprocess
import threading
from contextlib import contextmanager
from unittest.mock import Mock

import pytest
from geometry_msgs.msg import Twist, Vector3
from rclpy.action import ActionClient

from ainekio_brain.toolbox import Toolbox
from ainekio_brain.tools import Call
from ainekio_client import Robot, Simulator, measure
from ainekio_common import names
from ainekio_common.requests.ordering import Requests
from ainekio_common.runtime.connection import own_node, spinning
from ainekio_msgs.action import Perform
from live import AINEKIO, Live, distance_m
from logged_in import SESSION, brain_with_login, start
from waiting import PATIENCE_S, until


@pytest.fixture(scope="module")
def brain():
    with brain_with_login() as brain:
        yield brain


@pytest.fixture(scope="module")
def running(ros_domain, tmp_path_factory, brain):
    folder = tmp_path_factory.mktemp("going")
    (folder / "fence.yaml").write_text("objective: {ros__parameters: {fence_m: 0.3}}")
    with Live(folder) as live:
        live.folder, live.simulator = folder, Simulator(live.node)
        arguments = ("scene:=furnished", f"record:={folder / 'bag'}", f"params_file:={folder / 'fence.yaml'}")
        yield start(live, brain, "dashboard:=false", *arguments)


def put_down(running, x, y, yaw=0.0):
    boot_id = running.robot.state.boot_id
    assert running.simulator.reset(x, y, yaw).completed
    until(lambda: (now := running.robot.state) and now.boot_id not in (0, boot_id) and now.posture == "standing")
    until(lambda: not running.robot.state.lockout)


def turned_deg(before, after):
    return math.degrees(math.remainder(after.yaw - before.yaw, math.tau))


def test_a_sequence_goes_where_it_is_told_and_the_estimate_follows(running):
    before, odom = running.pose(), running.robot.status().odom
    code, result = running.cli("do", "walk 20 cm, pause, then turn right 40 degrees and stop")
    after, estimate = running.pose(), running.robot.status().odom
    assert (code, result["basis"]) == (0, "counted")
    assert [step["command"] for step in result["steps"]] == ["walk 0.2 m", "pause 1 s", "turn right 40 degrees"]
    assert len({step["still"]["id"] for step in result["steps"]}) == 3
    for moved_m in (result["moved_m"], distance_m(before, after), distance_m(odom, estimate)):
        assert moved_m == pytest.approx(0.2, abs=0.025)
    for angle_deg in (result["turned_deg"], turned_deg(before, after), turned_deg(odom, estimate)):
        assert angle_deg == pytest.approx(-40, abs=5)


def test_the_estimate_counts_a_drive_and_never_reads_the_truth(running):
    before, odom = running.pose(), running.robot.status().odom
    cmd_vel = names.CMD_VEL.publisher(running.node)
    until(lambda: cmd_vel.publish(Twist(linear=Vector3(x=0.2))) or distance_m(before, running.pose()) > 0.25)
    cmd_vel.publish(Twist())
    until(lambda: running.robot.state.posture == "standing" and not running.robot.state.command)
    counted = running.robot.status().odom
    assert distance_m(odom, counted) == pytest.approx(distance_m(before, running.pose()), abs=0.08)
    still = running.robot.snapshot().still
    put_down(running, -0.5, 0.3, 2.0)
    assert running.robot.status().odom == counted
    assert running.robot.go_to(still.id, 0.5, 0.8).code == "unknown_still"
    listeners = running.node.get_subscriptions_info_by_topic(f"/{running.namespace}/{names.GROUND_TRUTH_TOPIC}")
    nodes = {each.node_name for each in listeners if not each.node_name.startswith("ainekio")}
    assert nodes == {"recorder", "watcher"}


def test_a_dry_run_and_a_refused_phrase_move_nothing(running):
    permit, _ = running.robot.state.permit, running.reports.clear()
    assert running.cli("do", "--dry-run", "bow, then walk a foot")[1]["steps"] == ["bow", "walk 0.3048 m"]
    assert running.robot.resolve("stop").steps == ("stop",)
    assert running.robot.do("bow, then walk 4 m").code == "out_of_range"
    perform = ActionClient(running.node, Perform, names.PERFORM_ACTION)
    until(perform.server_is_ready)
    handle = running.ask(lambda: perform.send_goal_async(Perform.Goal(command="walk 1 m")))
    assert running.ask(handle.get_result_async).result.report.code == "needs_pursue"
    assert (running.reports, running.robot.state.permit) == ([], permit)


@pytest.mark.parametrize("phrase", ["stop and sit", "fly, pause, then bow", "walk 9 m then stop"])
def test_a_phrase_that_may_ask_to_stop_stops_and_is_not_completed(running, phrase):
    permit = running.robot.state.permit
    result = running.robot.do(phrase)
    assert (result.outcome, result.code) == ("cancelled", "stopped")
    until(lambda: running.robot.state.permit != permit)


def test_a_stop_ends_the_whole_sequence_and_a_cancel_cannot_be_overtaken(running):
    running.reports.clear()
    both_made = threading.Event()
    Requests.of(running.node).mailbox.post(lambda: both_made.wait(PATIENCE_S))
    withdrawn = running.robot.start("bow, then bow", id="withdrawn")
    running.robot.cancel("withdrawn")
    both_made.set()
    assert (withdrawn.result(PATIENCE_S).code, running.reports) == ("withdrawn", [])
    sequence = running.robot.start("walk 1 m, then bow")
    running.wait_until_walking()
    running.robot.stop()
    result = sequence.result(PATIENCE_S)
    assert (result.code, len(result.steps), 0 < result.moved_m < 0.9) == ("stopped", 1, True)


def test_it_walks_to_a_point_in_a_still_after_turning_away_and_then_up_to_a_ball(running):
    put_down(running, 0.45, 0.55)
    still = running.robot.snapshot().still
    assert running.robot.go_to(still.id, 0.5, 0.4).code == "above_horizon"
    assert running.robot.turn(30).basis == "seen"
    code, _ = running.cli("go-to", still.id, "0.5", "0.75")  # 0.34 m ahead of the camera.
    pose = running.pose()
    assert (code, math.hypot(pose.x - 0.77, pose.y - 0.55) < 0.05) == (0, True)
    result, pose = running.robot.approach("red ball"), running.pose()
    assert (result.met, 0.2 < math.hypot(pose.x - 1.3, pose.y - 0.55) < 0.35) == (True, True)
    assert measure("see red ball ahead", bytes(result.still.image.data)).where.foot > 0.8
    assert set(result.stills) == {step.still.id for step in result.steps}


def test_the_fence_holds_the_brain_even_to_a_plain_gait(running):
    with Robot.connect(running.namespace, source="brain") as brain:
        assert [brain.do(phrase).code for phrase in ("backward 20", "bow, then backward 1 m")] == ["outside_fence"] * 2
        assert brain.do("backward 0.2 m").completed
        assert brain.move(-0.2).code == "outside_fence"
        assert running.robot.do("stand").completed
        assert brain.do("backward 3").code == "ok"


def test_metahuman_is_told_that_a_met_is_completed_with_its_still(running, brain):
    action_id = brain.send({"type": "robotCommand", "command": "find the red ball"}, SESSION)
    (result,) = brain.wait_for(lambda: brain.results(action_id), PATIENCE_S)
    assert (result["type"], result["data"]["stillId"] in result["message"]) == ("completed", True)


@contextmanager
def brains_toolbox(running):
    with own_node(running.namespace) as node:
        box = Toolbox(node, None)
        with spinning(node):
            until(lambda: box.driver.reachable() and box.driver.objectives.reachable() and box.driver.state)
            box.permit = box.driver.requests.present_permit()
            yield box


def test_a_brains_call_that_outlasts_its_limit_is_told_how_far_the_robot_got(running, monkeypatch):
    async def call(box):
        limits = []
        monkeypatch.setattr(asyncio.get_running_loop(), "call_later", lambda *timer: limits.append(timer) or Mock())
        answer = asyncio.create_task(box.run(Call("do", {"phrase": "walk 20 cm, wait 30 seconds, then bow"})))
        await asyncio.to_thread(until, lambda: answer.done() or any(each.moved_m > 0.17 for each in objectives))
        ((_, expire, id),) = limits
        expire(id)
        return (await answer).fields

    put_down(running, 0, 0, 0)
    objectives = []
    names.OBJECTIVES.subscribe(running.node, objectives.append)
    with brains_toolbox(running) as box:
        told = asyncio.run(call(box))
    assert (told["code"], told.get("moved_m")) == ("out_of_time", pytest.approx(0.2, abs=0.03))


def test_a_brains_stop_counts_even_in_a_malformed_call(running):
    with brains_toolbox(running) as box:
        walk = running.robot.start("left 20")
        until(lambda: box.driver.state.moving)
        assert asyncio.run(box.run(Call("do", {"phrase": "stop", "units": 1}))).succeeded
    assert walk.result(PATIENCE_S).code == "stopped"


def test_a_measured_stride_is_stored_and_forgotten(running):
    assert running.robot.calibrate_stride((math.nan, 1)).code == "bad_calibration"
    assert running.robot.calibrate_stride((1.25, 0.8)).completed
    (path,) = running.folder.rglob("stride_sim.json")
    assert json.loads(path.read_text()) == pytest.approx({"format": 1, "distance": 1.24, "turn": 0.82}, abs=0.01)
    assert running.cli("calibrate", "stride", "--reset")[0] == 0
    assert not path.exists()


def test_a_robot_that_cannot_walk_says_so_before_anyone_is_asked_to_mark_the_floor(running):
    assert running.cli("estop")[0] == 0
    code, result = running.cli("calibrate", "stride")
    assert running.cli("estop", "--clear")[0] == 0
    assert (code, result["code"]) == (1, "estop")


def test_the_recording_of_all_that_passes_its_audit(running, tmp_path):
    assert running.robot.do("look, then look").completed
    command = [AINEKIO, "report", running.folder / "bag", "-o", tmp_path / "page.html", "--json"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout)
    assert report["promises"]["E4"]["checked"] > 0

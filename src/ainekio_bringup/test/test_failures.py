"""Nodes that die or freeze, and the ways in which the stack ends."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading

import pytest
from rclpy.action import ActionClient

from ainekio_common.requests.ordering import Requests
from ainekio_motion.arbiter import MAX_REQUEST_AGE_S
from ainekio_msgs.action import Perform
from ainekio_msgs.msg import BodyStatus
from live import AINEKIO, frozen, wait_until_suspended
from waiting import PATIENCE_S, until


def wait_until_working(live):
    until(lambda: live.robot.do("stand").still)


@pytest.mark.parametrize("name", ["control", "sim"])
def test_a_process_killed_in_mid_walk_is_restarted_and_the_walk_does_not_resume(live, name):
    walking = live.up().robot.start("walk 20")
    live.wait_until_walking()
    live.signal(name)
    result = walking.result(PATIENCE_S)
    assert (result.outcome, result.code, result.progress_unknown) == ("failed", "outcome_unknown", True)
    assert live.assert_comes_to_stand().cycles_done < 20
    wait_until_working(live)
    assert f"{name} was killed (Killed); restarting it" in live.log


def test_with_safety_frozen_the_body_stops_by_itself(live):
    walking = live.up().robot.start("walk 20")
    live.wait_until_walking()
    with frozen(live.pid("control")):
        assert live.assert_comes_to_stand().ending == BodyStatus.ENDING_LEASE_EXPIRED
    assert walking.result(PATIENCE_S).outcome == "failed"
    live.assert_comes_to_stand()
    wait_until_working(live)


def test_a_goal_that_waited_in_a_frozen_process_starts_neither_late_nor_after_a_stop(live):
    client = ActionClient(live.node, Perform, "perform")
    start = live.up().assert_comes_to_stand()
    until(client.server_is_ready)

    with frozen(live.pid("control"), then_for_s=MAX_REQUEST_AGE_S + 0.1):
        late = live.robot.start("walk")
    assert late.result(PATIENCE_S).code == "stale"
    with frozen(live.pid("control"), then_for_s=MAX_REQUEST_AGE_S):
        client.send_goal_async(Perform.Goal(command="walk", id="bare"))
        stop = live.robot.start_stop()
    stop.result(PATIENCE_S)
    assert until(lambda: [report.code for report in live.reports if report.id == "bare"]) in (["stopped"], ["stale"])
    with frozen(live.pid("companion")):  # The stop overtakes it, and is answered, while it waits for `objective`.
        overtaken = live.robot.start_pursuit("walk 20 cm")
        Requests.of(live.node).flush()
        assert live.robot.stop().completed
    assert overtaken.result(PATIENCE_S).code in ("stopped", "stale")
    assert live.assert_comes_to_stand().sequence == start.sequence


def test_an_estop_that_safety_took_with_it_reaches_its_successor(live):
    live.up().signal("control")
    estop = live.robot.start_estop()
    restarted = threading.Event()
    # The client's deadlines stand still meanwhile, so that it does not matter how fast this machine starts a node.
    Requests.of(live.node).mailbox.post(lambda: restarted.wait(PATIENCE_S))
    until(lambda: ".safety]" in live.log.partition("restarting it")[2] and live.robot._estop.reachable())
    restarted.set()
    assert estop.result(PATIENCE_S).completed
    until(lambda: live.statuses[-1].estop)


def test_with_the_camera_frozen_for_long_a_result_has_no_still_and_the_camera_starts_anew(live):
    assert live.up().robot.do("stand").still
    with frozen(live.process.pid), frozen(live.pid("companion")):  # With its watchdog, or a successor takes the still.
        result = live.robot.do("stand")
    assert (result.outcome, result.still, result.still_failure) == ("completed", None, "still_lost")
    until(lambda: "restarting it" in live.log)  # It waited 4 s.
    wait_until_working(live)


def test_an_estop_holds_through_a_reboot_and_a_restart_until_it_is_cleared(live):
    walking = live.up().robot.start("walk 20")
    boot_id = live.wait_until_walking().boot_id
    assert live.cli("estop")[0] == 0
    assert walking.result(PATIENCE_S).code == "estop"
    permit = live.robot.state.permit
    live.signal("sim")
    live.signal("control")
    until(lambda: live.statuses[-1].boot_id != boot_id)
    until(lambda: (state := live.robot.state) and state.permit != permit and state.body_connected)
    assert live.cli("do", "stand")[1]["code"] == "estop"
    live.pose(after_ticks=50)
    assert live.truth[-1].pose.pose.position.z < 0.04
    assert live.cli("estop", "--clear")[0] == 0
    wait_until_working(live)
    live.assert_comes_to_stand()


def test_an_estop_that_could_not_be_delivered_survives_a_restart_of_both_ends(live):
    sim = live.up().signal("sim", signal.SIGSTOP)
    try:
        wait_until_suspended(sim)
        assert live.robot.estop().code == "unconfirmed"
        live.signal("control")
    finally:
        live.signal("sim")
    until(lambda: live.statuses[-1].estop)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_the_body_first_and_then_every_child(live, number):
    live.up().robot.start("walk 20")
    live.wait_until_walking()
    live.process.send_signal(number)
    assert live.process.wait(PATIENCE_S) == 0
    assert live.children() == {}
    assert (live.statuses[-1].phase, live.statuses[-1].ending) == (BodyStatus.PHASE_ENDED, BodyStatus.ENDING_STOPPED)


def test_under_nohup_it_outlives_its_terminal(live):
    live.up(program=("nohup", AINEKIO, "up")).process.send_signal(signal.SIGHUP)
    assert live.robot.do("walk").completed


def test_a_node_that_is_interrupted_again_while_it_ends_still_ends_cleanly(live):
    camera = live.up().children()["companion"]
    with pytest.raises(ProcessLookupError):
        until(lambda: os.kill(camera, signal.SIGINT))
    until(lambda: "restarting it" in live.log)
    assert "companion exited with code 0" in live.log


def test_a_commands_answer_and_exit_code_do_not_depend_on_a_clean_up_that_would_hang(live):
    hanging = (
        "import signal, rclpy.node; from ainekio_bringup import main;"
        "rclpy.node.Node.destroy_node = lambda _: signal.pause(); main.main()"
    )
    command = [sys.executable, "-c", hanging, "status", "--json", "--namespace", live.up().namespace]
    buffered = live.environment | {"PYTHONUNBUFFERED": ""}
    ended = subprocess.run(command, env=buffered, stdout=subprocess.PIPE, timeout=PATIENCE_S, check=False)
    assert ended.returncode == 0
    assert json.loads(ended.stdout)["body_connected"]


def test_killing_the_parent_leaves_no_child(live):
    assert len(live.up().children()) >= 3
    live.process.kill()
    until(lambda: not live.children())


def test_a_node_that_keeps_dying_stops_the_stack_and_is_named(live):
    live.start()
    for deaths in range(4):
        until(lambda deaths=deaths: live.log.count("restarting it") == deaths)
        live.signal("companion")
    assert live.process.wait(PATIENCE_S) == 1
    assert "stopping, because companion was killed (Killed) after 3 restarts" in live.log


def test_a_parameter_out_of_range_stops_the_stack_and_is_named(live, tmp_path):
    (tmp_path / "mine.yaml").write_text("sim: {ros__parameters: {lower_leg_mm: {rear_left: 500}}}")
    live.start(f"params_file:={tmp_path / 'mine.yaml'}")
    assert live.process.wait(PATIENCE_S) == 1
    assert "line 1: lower_leg_mm.rear_left must be from 30 to 100, not 500" in live.log
    assert "restarting" not in live.log


def test_a_misspelt_argument_or_a_port_in_use_gets_one_line(ros_domain):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]
        for words, complaint in [
            (["sceen:=room"], "Did you mean scene?"),
            (["body:=robot", f"agent_port:={port}"], f"cannot use UDP port {port}: Address already in use"),
        ]:
            ended = subprocess.run([AINEKIO, "up", *words], capture_output=True, text=True, timeout=PATIENCE_S)
            assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (1, "", 1)
            assert complaint in ended.stderr


def test_a_node_that_cannot_start_as_it_is_set_up_stops_the_stack(live, tmp_path):
    (tmp_path / "mine.yaml").write_text("motion: {ros__parameters: {motions_folder: absent}}")
    live.start(f"params_file:={tmp_path / 'mine.yaml'}")
    assert live.process.wait(PATIENCE_S) == 1
    assert "cannot read the motions folder" in live.log
    assert "restarting" not in live.log

"""An e-stop lands, and the robot goes on, whatever is wrong with the host. The tests share a stack on a terminal."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from ainekio_client import Voice
from ainekio_common import names
from host_troubles import FakeClock, Tape, deaf, second_body
from live import Live, distance_m, frozen
from waiting import PATIENCE_S, until


@pytest.fixture(scope="module")
def stack(ros_domain, tmp_path_factory):
    with Live(tmp_path_factory.mktemp("troubled"), on_terminal=True) as live:
        yield live.up("dashboard_port:=0")


@pytest.fixture
def robot(stack):
    until(lambda: stack.robot.reachable() and stack.robot.clear_estop().completed)
    return stack.robot


def wait_until_working(robot):
    until(lambda: (state := robot.state) and not state.lockout and robot.do("stand").still)


def wait_for_successor(stack, name, old_pid):
    until(lambda: stack.children().get(name, old_pid) != old_pid)


@contextmanager
def unusable(stack):
    """The run-time folder is gone, and cannot be made again, even by root."""
    folder = Path(stack.environment["ROS_HOME"]) / "ainekio"
    shutil.rmtree(folder)
    folder.touch()
    try:
        yield
    finally:
        folder.unlink()


def test_with_the_terminal_paused_an_estop_latches(stack, robot):
    with stack.terminal_paused():
        robot.do("stand")
        assert stack.cli("estop")[0] == 0
        until(lambda: stack.statuses[-1].estop)


def test_an_estop_and_a_mute_that_frozen_nodes_never_read_are_kept_by_their_successors(stack, robot, monkeypatch):
    """They are replaced although the terminal is paused."""
    pids = {name: stack.pid(name) for name in ("control", "companion")}
    monkeypatch.setenv("ROS_HOME", stack.environment["ROS_HOME"])
    with Voice.connect(stack.namespace) as voice:
        until(voice.reachable)
        robot.start("walk 20")
        stack.wait_until_walking()
        with stack.terminal_paused(), frozen(pids["control"]), frozen(pids["companion"]):
            with frozen(stack.process.pid):  # Or the watchdog may replace them before the command has started.
                muting, command = voice.start_mute(), stack.open_cli("estop")
                until(lambda: list(Path(stack.environment["ROS_HOME"]).rglob("estop_undelivered.json")))
                command.kill()  # So that only the file can have done it.
            for name, pid in pids.items():
                wait_for_successor(stack, name, pid)
            code = until(lambda: (code := robot.do("walk").code) not in ("not_running", "outcome_unknown") and code)
            assert code == "estop"
        until(lambda: stack.statuses[-1].estop)
        for name in pids:
            until(lambda name=name: f"{name} hangs: it has been stopped by a signal" in stack.log)
            until(lambda name=name: f"{name} was killed (Killed); restarting it" in stack.log)
        assert (muted := muting.result(PATIENCE_S)).completed or "It is stored in" in muted.message
        until(lambda: (state := voice.state) and state.muted and not state.mute_pending)
        until(lambda: voice.unmute().completed)


def test_a_process_that_runs_its_timers_but_receives_nothing_is_replaced(stack, robot):
    """In the simulator only the body's own node is made deaf."""
    pids = {name: stack.pid(name) for name in ("control", "sim")}
    with deaf(pids["control"]) as control_is_killed, deaf(pids["sim"], slice(-2, None)) as sim_is_killed:
        until(lambda: control_is_killed() & sim_is_killed())
    for name, pid in pids.items():
        wait_for_successor(stack, name, pid)
        until(lambda name=name: f"{name} hangs: node " in stack.log)
    wait_until_working(robot)


def test_with_nowhere_to_keep_them_an_estop_and_a_mute_take_effect_and_say_so(stack, robot):
    with unusable(stack):
        with ThreadPoolExecutor() as both:
            for code, result in both.map(stack.cli, ("estop", "mute")):
                assert (code, result["code"]) == (1, "unconfirmed")
                assert "neither the body nor ROS_HOME" in result["message"]
        assert stack.statuses[-1].estop
        boot_id = stack.statuses[-1].boot_id
        stack.signal("sim")
        until(lambda: stack.statuses[-1].boot_id != boot_id and stack.statuses[-1].estop)
        assert stack.statuses[-1].calibration.calibrated
    until(lambda: stack.statuses[-1].estop_stored)
    assert stack.cli("mute", "--clear")[0] == 0


def test_a_second_body_is_named_bars_motion_and_stills_and_is_reached_by_an_estop(stack, robot, tmp_path):
    def latches():
        return sorted({status.boot_id: status.estop for status in stack.statuses[first:]}.values())

    first = len(stack.statuses)
    with second_body(stack.node, tmp_path) as connect:
        connect()
        until(lambda: (state := robot.state) and state.lockout == "second_body")
        assert (robot.do("walk").code, robot.snapshot().code) == ("second_body", "second_body")
        assert stack.cli("doctor")[1]["first_broken"] == "body"
        assert robot.stop().completed
        assert robot.estop().completed
        until(lambda: latches() == [True, True])
        assert robot.clear_estop().completed
        until(lambda: latches() == [False, False])
    wait_until_working(robot)


def test_a_bag_of_all_topics_that_is_played_into_its_own_stack_changes_nothing(stack, robot):
    tape, states, chunks = Tape(stack.node, robot), [], []
    with tape.player() as play:
        before, pose, permit = stack.statuses[-1], stack.pose(), robot.state.permit
        names.SAFETY_STATE_CHANGES.subscribe(stack.node, states.append)
        for topic in (names.STILL_CHUNK, names.PREVIEW_CHUNK):
            topic.subscribe(stack.node, chunks.append)
        until(lambda: states)
        play()
        assert distance_m(pose, stack.pose(after_ticks=50)) < 0.001
    until(lambda: "cmd_vel is held" in stack.log)
    after = stack.statuses[-1]
    assert (after.sequence, after.epoch, after.latch) == (before.sequence, before.epoch, before.latch)
    assert {(state.permit, state.lockout) for state in states} == {(permit, "")}
    assert [chunk for chunk in chunks if chunk.exposure_time_us > before.body_time_us] == []


def test_ctrl_z_ends_the_walk_and_every_process_and_fg_starts_them_anew(stack, robot):
    walking = robot.start("walk 20")
    stack.wait_until_walking()
    stack.process.send_signal(signal.SIGTSTP)
    until(lambda: os.waitid(os.P_PID, stack.process.pid, os.WSTOPPED | os.WNOHANG))
    try:
        assert (stack.children(), walking.result(PATIENCE_S).code) == ({}, "stopped")
    finally:
        stack.process.send_signal(signal.SIGCONT)
    wait_until_working(robot)


def test_a_wall_clock_that_is_stepped_in_mid_walk_is_not_noticed(live, tmp_path):
    clock = FakeClock(tmp_path)
    live.environment |= clock.environment
    live.up("dashboard:=false")
    for ahead_s in (-30, 0):
        walking = live.robot.start("walk 3")
        live.wait_until_walking()
        clock.step_to(ahead_s)
        assert walking.result(PATIENCE_S).still
        code, result = live.cli("do", "stand")
        assert (code, bool(result["still"])) == (0, True)
        assert abs(live.statuses[-1].stamp.sec - live.node.get_clock().now().to_msg().sec - ahead_s) < 10
    assert "restarting" not in live.log


def test_up_ends_whichever_of_its_threads_is_handed_the_signal(live):
    pid = live.up("dashboard:=false").process.pid
    os.kill(max({int(thread.name) for thread in Path(f"/proc/{pid}/task").iterdir()} - {pid}), signal.SIGTERM)
    assert live.process.wait(PATIENCE_S) == 0

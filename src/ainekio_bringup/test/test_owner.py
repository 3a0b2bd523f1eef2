"""An owner at a terminal, with one running stack."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor

from ainekio_client import Refusal, Robot
from ainekio_common.requests.evidence import SILENCE_S
from ainekio_common.runtime.connection import own_node
from ainekio_msgs.action import Perform
from ainekio_msgs.msg import BodyStatus
from live import AINEKIO, Live, distance_m, frozen
from pixels import ball_error_px
from waiting import PATIENCE_S, until

STAND = {"R1": 135, "R2": 45, "L1": 45, "L2": 135, "R4": 0, "R3": 180, "L3": 0, "L4": 180}


@pytest.fixture(scope="module")
def live(ros_domain, tmp_path_factory):
    with Live(tmp_path_factory.mktemp("owner")) as live:
        yield live.up()


def test_do_walks_and_a_snapshot_then_shows_the_new_place(live, tmp_path):
    start = live.pose()
    code, result = live.cli("do", "walk 3")
    assert (code, result["outcome"], result["cycles_done"]) == (0, "completed", 3)
    assert (result["still"]["origin"], result["still"]["origin_id"]) == ("action", result["id"])
    assert live.pose().x - start.x > 0.15

    # A cancelled walk takes no still, so the camera's buffer now holds a picture of the wrong place.
    walked = live.pose()
    walking = live.robot.start("backward 20")
    until(lambda: distance_m(walked, live.pose()) > 0.12)
    live.robot.stop()
    assert walking.result().still is None
    live.assert_comes_to_stand()
    code, result = live.cli("snapshot", "-o", str(tmp_path / "now.jpg"))
    assert (code, result["still"]["origin"], result["still"]["origin_id"]) == (0, "request", result["id"])
    jpeg = (tmp_path / "now.jpg").read_bytes()
    assert ball_error_px(jpeg, live.pose()) < 4 < ball_error_px(jpeg, walked)


def test_status_agrees_with_the_simulator(live):
    code, status = live.cli("status")
    assert (code, status["moving"], status["estop"], status["joints"]) == (0, False, False, STAND)
    assert (status["battery"], status["battery_voltage"]) == ("ok", 7.9)
    assert status["sim"] == pytest.approx(vars(live.pose()), abs=0.002)


@pytest.mark.parametrize("words", [["stop"], ["do", "please stop"]])
def test_a_stop_from_another_terminal_ends_a_walk(live, words):
    walking = live.robot.start("backward 20")
    live.wait_until_walking()
    assert live.cli(*words)[0] == 0
    result = walking.result()
    assert (result.outcome, result.code) == ("cancelled", "stopped")
    assert result.played_s == live.assert_comes_to_stand().played_ms / 1000


def test_requests_take_effect_in_the_order_made(live):
    for _ in range(5):
        before, stop, after = live.robot.start("left 20"), live.robot.start_stop(), live.robot.start("stand")
        assert [future.result().outcome for future in (before, stop, after)] == ["cancelled", "completed", "completed"]


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, "withdrawn"), (signal.SIGKILL, "owner_gone")])
def test_a_walk_ends_with_the_command_that_asked_for_it(live, number, code):
    doing = live.open_cli("do", "walk 20")
    command_id = live.wait_until_walking().command_id
    doing.send_signal(number)
    assert until(lambda: [r.code for r in live.reports if r.id == command_id and r.outcome]) == [code]
    assert doing.communicate() == ("", "")
    live.assert_comes_to_stand()


@pytest.mark.parametrize(("phrase", "code"), [("fly", "unknown_command"), ("walk 21", "too_many_units")])
def test_a_refusal_exits_1_with_its_code(live, phrase, code):
    exit_code, result = live.cli("do", phrase)
    assert (exit_code, result["outcome"], result["code"], result["still"]) == (1, "rejected", code, None)


def test_every_request_of_a_burst_is_served_or_refused_as_busy(live):
    def codes(starts):
        return {future.result().code for future in [start() for start in starts]}

    with Robot.connect(live.namespace) as other:
        until(other.reachable)
        assert codes([live.robot.start_snapshot, other.start_snapshot] * 50) == {"ok", "busy"}
    assert codes([lambda: live.robot.start("fly")] * 100) - {"busy"} == {"unknown_command"}
    assert codes([live.robot.start_stop] * 150) == {"ok"}


def test_a_snapshot_is_written_in_the_format_that_its_name_promises_or_not_at_all(live, tmp_path):
    assert live.cli("snapshot", "-o", str(tmp_path / "now.PNG"))[0] == 0
    assert "end its name in .jpg or .png" in live.open_cli("snapshot", "-o", str(tmp_path / "now.gif")).communicate()[1]
    assert [(path.name, path.read_bytes()[:4]) for path in tmp_path.iterdir()] == [("now.PNG", b"\x89PNG")]


def test_a_burst_of_stops_does_not_void_the_commands_after_it(live):
    for _ in range(10):
        assert all(stop.result().completed for stop in [live.robot.start_stop() for _ in range(3)])
        assert live.robot.do("stand").completed


def test_inside_a_claim_a_stop_between_two_motions_voids_the_second(live):
    with Robot.connect(live.namespace) as robot:
        with robot.claim() as claim:
            assert robot.do("stand").completed
            assert live.cli("stop")[0] == 0
            assert claim.result(PATIENCE_S).code == "stopped"
            sequence = live.statuses[-1].sequence
            assert (robot.do("wave").code, robot.pursue("wave", "marker 3").code) == ("stopped", "stopped")
            assert live.assert_comes_to_stand().sequence == sequence
        assert robot.do("stand").completed


def test_claims_whose_blocks_overlap_as_on_two_threads_leave_none_behind(live):
    first, second = live.robot.claim(), live.robot.claim()
    for block in (first, second):
        block.__enter__()
    for block in (first, second):
        block.__exit__(None, None, None)
    assert live.robot.do("stand").completed


def test_a_claim_keeps_the_brain_out_until_its_block_ends_and_holds_an_objective(live):
    with Robot.connect(live.namespace, source="brain") as brain:
        with live.robot.claim() as claim:
            assert live.robot.pursue("stand", "marker 3", max_steps=1).code == "out_of_steps"
            assert brain.do("stand").code == "busy"
            with pytest.raises(Refusal, match="An operator is using"), brain.claim():
                pytest.fail("the block was run")
            assert live.robot.do("stand").completed
            assert not claim.done()
        claim.result(PATIENCE_S)
        assert brain.do("stand").completed


def test_the_client_works_in_an_owners_node_on_rclpys_own_executor(live):
    with own_node(live.namespace) as node:
        robot, executor = Robot(node), SingleThreadedExecutor(context=node.context)
        executor.add_node(node)
        until(lambda: executor.spin_once(0.01) or robot.reachable())
        for started in (robot.start("stand"), robot.start_snapshot()):
            until(lambda started=started: executor.spin_once(0.01) or started.done())
            assert started.result().still
        executor.shutdown()
        node.destroy_node()


def test_the_control_process_holds_no_http_opencv_or_model_code(live):
    libraries = Path(f"/proc/{live.pid('control')}/maps").read_text()
    assert "rclpy" in libraries
    assert [name for name in ("aiohttp", "cv2", "mujoco") if f"/{name}" in libraries] == []


def test_a_callers_mistake_is_raised_to_it_and_the_client_goes_on(live):
    with pytest.raises(TypeError):
        live.robot.start("stand", id=7).result(PATIENCE_S)
    assert live.robot.start_stop().result(PATIENCE_S).completed


def test_a_suspended_command_ends_its_walk_and_learns_why_when_it_wakes(live):
    doing = live.open_cli("do", "left 20", "--json")
    until(lambda: live.robot.state.command)
    until(lambda: any(report.cycles_done and not report.outcome for report in live.reports[-1:]))
    with frozen(doing.pid, then_for_s=SILENCE_S):  # Longer than a client waits for news.
        pass
    assert json.loads(doing.communicate()[0])["code"] == "owner_gone"


def test_an_id_is_used_once(live):
    assert [live.robot.do("stand", id="once").code for _ in range(2)] == ["ok", "duplicate_id"]
    assert [live.robot.snapshot(id="once").code for _ in range(2)] == ["ok", "duplicate_id"]


def test_overlapping_snapshots_each_get_their_own_still(live):
    results = [future.result() for future in [live.robot.start_snapshot() for _ in range(4)]]
    assert [result.still.origin_id for result in results] == [result.id for result in results]
    assert len({result.still.exposure_time_us for result in results}) == 4


def test_a_bare_action_goal_reports_progress_and_can_be_cancelled_or_stopped(live):
    client, progress = ActionClient(live.node, Perform, "perform"), []

    def send(command):
        return live.ask(lambda: client.send_goal_async(Perform.Goal(command=command), progress.append))

    def outcome_of(handle):
        return live.ask(handle.get_result_async).result.report.code

    until(client.server_is_ready)
    turning = send("left 20")
    until(lambda: progress and progress[-1].feedback.report.cycles_done)
    live.ask(turning.cancel_goal_async)
    assert outcome_of(turning) == "withdrawn"
    turning = send("right 20")
    until(lambda: live.statuses[-1].phase == BodyStatus.PHASE_MOVING)
    assert (outcome_of(send("stop")), outcome_of(turning)) == ("ok", "stopped")


def test_nothing_listens_beyond_loopback(live):
    pids = live.children().values()
    assert set(live.children()) - {"robot_state_publisher"} == {"sim", "control", "companion"}
    sockets = subprocess.run(["ss", "-Hlnptu"], capture_output=True, text=True, check=True).stdout.splitlines()
    ours = [line.split()[4] for line in sockets if any(f"pid={pid}," in line for pid in pids)]
    assert {address.rpartition(":")[0] for address in ours} == {"127.0.0.1"}


def test_a_second_stack_in_the_same_place_is_refused_in_one_line(live):
    second = subprocess.run([AINEKIO, "up", f"namespace:={live.namespace}"], capture_output=True, text=True, timeout=60)
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert "already running" in second.stderr


def test_a_command_in_another_namespace_does_not_see_this_robot(live):
    other = subprocess.run([AINEKIO, "do", "wave", "--namespace", "elsewhere"], capture_output=True, text=True)
    assert other.returncode == 1
    assert "Check that `ainekio up` is running" in other.stderr


@pytest.mark.parametrize("command", ["stop", "estop"])
def test_on_the_host_a_stop_needs_nothing_of_ros(live, command):
    walking = live.robot.start("left 20")
    until(lambda: live.statuses[-1].phase == BodyStatus.PHASE_MOVING)
    without_ros = "import sys; sys.modules['rclpy'] = None; from ainekio_bringup.main import main; main()"
    subprocess.run([sys.executable, "-c", without_ros, command, "--namespace", live.namespace], check=True, timeout=60)
    assert walking.result(PATIENCE_S).outcome == "cancelled"
    until(lambda: live.statuses[-1].phase != BodyStatus.PHASE_MOVING)
    assert live.statuses[-1].estop == (command == "estop")
    assert live.robot.clear_estop().completed

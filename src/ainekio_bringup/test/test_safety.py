"""Rank, battery, link and an owner's settings, on one running stack."""

import time
from pathlib import Path

import pytest
from diagnostic_msgs.msg import DiagnosticStatus, KeyValue

from ainekio_client import Robot, Simulator
from ainekio_common import names
from ainekio_common.names import JOINTS
from ainekio_common.requests import driver, ordering
from ainekio_common.runtime.connection import client
from ainekio_msgs.action import Perform
from ainekio_msgs.msg import BodyStatus, JointPlan, PlanFrame
from live import Live
from waiting import PATIENCE_S, until


@pytest.fixture(scope="module")
def live(ros_domain, tmp_path_factory):
    folder = tmp_path_factory.mktemp("safety")
    (folder / "mine").mkdir()
    (folder / "mine/nod.yaml").write_text("format: 1\nlead_in:\n  - {glide: {R3: 150}, ms: 100}\n")
    (folder / "mine/limp.yaml").write_text("format: 1\nlead_in:\n  - {glide: {R3: 500}, ms: 100}\n")
    (folder / "mine.yaml").write_text("motion: {ros__parameters: {motions_folder: mine, joint_plans: true}}")
    with Live(folder) as live:
        yield live.up(f"params_file:={folder / 'mine.yaml'}")


@pytest.fixture(scope="module")
def brain(live):
    with Robot.connect(live.namespace, source="brain") as brain:
        until(lambda: brain.reachable())
        yield brain


@pytest.fixture(scope="module")
def simulator(live):
    with Simulator.connect(live.namespace) as simulator:
        yield simulator


@pytest.fixture(scope="module")
def diagnostics(live):
    latest = {}

    def hear(array):
        ours = f"{live.namespace}/safety: "
        latest.update({s.name.removeprefix(ours): s for s in array.status if s.name.startswith(ours)})

    names.DIAGNOSTICS.subscribe(live.node, hear)
    until(lambda: latest)
    return latest


def test_an_owners_motion_is_advertised_and_a_faulty_one_is_named_with_its_line(live):
    assert ("nod" in live.robot.motions, "limp" in live.robot.motions) == (True, False)
    assert live.robot.do("Nod").completed
    assert live.robot.status().joints["R3"] == 150
    assert "limp.yaml, line 3" in live.log
    assert "limp.yaml, line 3" in live.robot.do("limp").message


def test_a_joint_plan_is_played_or_refused_whole(live, brain):
    def plan(*steps):
        return JointPlan(frames=[PlanFrame(duration_ms=ms, joints=JOINTS, angles_deg=[deg] * 8) for ms, deg in steps])

    sequence = live.statuses[-1].sequence
    assert "frame 2 moves R1 80 degrees in 100 ms" in brain.do_plan(plan((500.0, 90.0), (100.0, 170.0))).message
    assert brain.do_plan(plan((500.0, 90.0), (200.0, 100.0))).completed
    assert (set(live.robot.status().joints.values()), live.statuses[-1].sequence) == ({100}, sequence + 1)


def test_a_goal_asks_for_one_thing(live):
    assert live.robot.do("stand").completed
    assert live.robot.face("happy").completed
    with client(lambda node: driver.Driver(node, "operator"), live.namespace) as raw:
        until(raw.reachable)
        both = raw.start_goal(raw.motions, lambda: Perform.Goal(command="wave", face="sad"), "")
        assert both.result(PATIENCE_S).code == "malformed"


def test_a_closed_client_ends_its_requests_and_gives_back_its_sockets(live):
    def open_files():
        return len(list(Path("/proc/self/fd").iterdir()))

    before = open_files()
    with Robot.connect(live.namespace) as robot:
        until(robot.reachable)
        walking = robot.start("backward 20")
        live.wait_until_walking()
        assert open_files() > before
    assert walking.result(0).code == "outcome_unknown"
    until(lambda: open_files() <= before)
    live.assert_comes_to_stand()


def test_a_stop_that_is_asked_for_just_before_a_client_closes_is_sent(live):
    with Robot.connect(live.namespace) as robot:
        until(robot.reachable)
        walking = live.robot.start("walk 20")
        live.wait_until_walking()
        robot.start_stop()
    assert walking.result(PATIENCE_S).code == "stopped"


def test_the_operator_takes_over_from_the_brain_which_is_told_and_must_then_wait(live, brain):
    walking = brain.start("walk 20")
    live.wait_until_walking()
    turning = live.robot.start("left 20")
    assert walking.result(PATIENCE_S).code == "preempted"
    assert brain.do("wave").code == "busy"
    assert live.robot.do("stand").completed
    assert turning.result(PATIENCE_S).code == "replaced"
    assert brain.do("stand").completed


def test_the_brain_can_neither_clear_an_estop_nor_calibrate(live, brain, diagnostics):
    assert brain.estop().completed
    assert [brain.clear_estop().code, brain.calibrate(None).code] == ["not_permitted"] * 2
    until(lambda: diagnostics["lock-outs"].level == DiagnosticStatus.ERROR)
    assert "ainekio estop --clear" in diagnostics["lock-outs"].message
    assert (live.statuses[-1].estop, live.statuses[-1].calibration.calibrated) == (True, True)
    assert live.robot.clear_estop().completed


def test_the_simulated_face_changes_and_the_bodys_warning_reaches_the_log(live, diagnostics):
    faces = []
    names.FACE.subscribe(live.node, faces.append)
    until(lambda: faces)
    before = faces[-1].data
    [flash] = Path(live.environment["ROS_HOME"]).rglob("sim_flash")
    (flash / "estop_latch.bin.partial").mkdir()  # The simulated flash can no longer be written.
    assert live.robot.estop().completed
    until(lambda: "The body warns: flash: cannot be written" in live.log and faces[-1].data != before)
    (flash / "estop_latch.bin.partial").rmdir()
    assert live.robot.clear_estop().completed
    until(lambda: KeyValue(key="warning_count", value="1") in diagnostics["board"].values)
    assert live.log.count("The body warns") == 1


def test_a_flat_battery_ends_a_walk_and_the_robot_lies_down_until_it_is_charged(live, simulator, diagnostics):
    walking = live.robot.start("backward 20")
    live.wait_until_walking()
    simulator.set("battery_voltage", 6.5)
    result = walking.result(PATIENCE_S)
    assert (result.outcome, result.code) == ("failed", "battery_cutoff")
    until(lambda: not live.statuses[-1].powered and diagnostics["battery"].level == DiagnosticStatus.ERROR)
    assert live.truth[-1].pose.pose.position.z < 0.04
    assert live.robot.do("stand").code == live.robot.state.lockout == "battery_cutoff"
    assert live.cli("sim", "set", "battery_voltage", "8")[0] == 0
    until(lambda: {status.level for status in diagnostics.values()} == {DiagnosticStatus.OK})
    assert set(diagnostics) == {"link", "battery", "body", "lock-outs", "board"}
    assert not live.statuses[-1].powered
    assert live.robot.do("stand").completed


def test_a_brown_out_fails_the_walk_and_leaves_the_body_limp_until_it_is_asked(live):
    walking = live.robot.start("walk 20")
    live.wait_until_walking()
    assert live.cli("sim", "reboot", "--cause", "brownout")[0] == 0
    assert walking.result(PATIENCE_S).code == "outcome_unknown"
    until(lambda: live.statuses[-1].reset_cause == BodyStatus.RESET_BROWNOUT)  # This test too must find the new boot.
    live.pose(after_ticks=25)
    assert (live.statuses[-1].powered, live.robot.status().reset_cause) == (0, "brownout")
    assert live.robot.do("stand").completed


def test_a_motion_file_that_is_saved_is_listed_and_played_with_no_restart(live):
    path = Path(live.environment["ROS_HOME"]) / "mine/twitch.yaml"
    path.write_text("format: 1\ndescription: Twitches.\nlead_in: [{glide: {rear_left_knee: 170}, ms: 100}]")
    until(lambda: "twitch" in live.robot.motions)
    assert live.cli("motions")[1]["motions"]["twitch"] == "Twitches."
    assert live.robot.do("twitch").completed
    until(lambda: live.robot.status().joints["L4"] == pytest.approx(170, abs=0.5))
    path.unlink()
    until(lambda: "twitch" not in live.robot.motions)
    assert live.robot.do("stand").completed


def test_a_reset_ends_the_walk_and_puts_the_robot_where_it_is_told_unless_a_wall_is_there(live, simulator):
    walking = live.robot.start("walk 20")
    live.wait_until_walking()
    assert "wall_ahead" in simulator.reset(x=9).message
    assert simulator.reset(x=0.1).completed
    assert walking.result(PATIENCE_S).code == "outcome_unknown"
    assert live.cli("sim", "reset", "--x", "-0.4", "--y", "0.3", "--yaw", "90")[0] == 0
    pose = live.pose()
    assert (pose.x, pose.y, pose.yaw) == pytest.approx((-0.4, 0.3, 1.57), abs=0.02)
    assert simulator.reset().completed


def test_when_the_link_goes_the_body_stands_by_itself_and_nothing_resumes(live, simulator):
    walking = live.robot.start("backward 20")
    live.wait_until_walking()
    simulator.set("link_loss", 1)
    assert walking.result(PATIENCE_S).code == "outcome_unknown"
    assert live.robot.do("stand").code == "no_body"
    simulator.set("link_loss", 0)
    status = live.assert_comes_to_stand()
    assert status.ending == status.ENDING_LEASE_EXPIRED


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [("link_loss", 2, "from 0 to 1"), ("link_loss", float("nan"), "from 0 to 1"), ("mass_g", 200, "link_delay_ms")],
)
def test_a_wrong_simulator_setting_is_explained(simulator, name, value, complaint):
    result = simulator.set(name, value)
    assert (result.outcome, complaint in result.message) == ("rejected", True)


def test_a_client_whose_clock_is_an_hour_behind_is_obeyed(live, monkeypatch, caplog):
    class Behind:
        monotonic = time.monotonic

        def time():
            return time.time() - 3600

    for module in (driver, ordering):
        monkeypatch.setattr(module, "time", Behind)
    with Robot.connect(live.namespace) as robot:
        assert robot.do("stand").completed
    assert "The robot's host's clock seems +3" in caplog.text

"""`ros2 launch ainekio_bringup robot.launch.py`, where official ROS provides it."""

import importlib.util
import signal

import pytest

from waiting import PATIENCE_S, until

pytestmark = pytest.mark.skipif(
    importlib.util.find_spec("launch_ros") is None,
    reason="needs official ROS: the PyPI wheels have no launch or launch_ros",
)

LAUNCH = ("ros2", "launch", "ainekio_bringup", "robot.launch.py")


def test_launch_gives_a_robot_that_walks_restarts_a_node_and_shuts_down_cleanly(live):
    start = live.up("gait:=stock", program=LAUNCH).pose()
    code, result = live.cli("do", "walk 3")
    assert (code, result["played_s"], result["still"]["origin_id"]) == (0, 3.1, result["id"])
    assert live.pose().x - start.x > 0.1
    live.signal("companion")
    until(lambda: "restarting it" in live.log and live.robot.snapshot().completed)
    live.process.send_signal(signal.SIGINT)
    assert live.process.wait(PATIENCE_S) == 0
    assert live.children() == {}


def test_killing_launch_leaves_no_child(live):
    assert len(live.up(program=LAUNCH).children()) >= 3
    live.process.kill()
    until(lambda: not live.children())


def test_launch_names_a_misspelt_argument(live):
    live.start("sceen:=room", program=LAUNCH)
    assert live.process.wait(PATIENCE_S) == 1
    assert live.log.splitlines()[-1] == "ainekio: there is no argument 'sceen'. Did you mean scene?"


def test_launch_fails_when_a_node_cannot_start(live, tmp_path):
    (tmp_path / "mine.yaml").write_text("motion: {ros__parameters: {motions_folder: absent}}")
    live.start(f"params_file:={tmp_path / 'mine.yaml'}", program=LAUNCH)
    assert live.process.wait(PATIENCE_S) == 1
    assert "stopping, because of the fault in the set-up" in live.log

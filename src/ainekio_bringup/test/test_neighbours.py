"""Two robots on one machine, and how far DDS reaches beyond it."""

import json
import os
import subprocess
import sys

import pytest

from ainekio_common import names
from live import AINEKIO, Live, distance_m
from waiting import PATIENCE_S, until


def test_two_robots_in_two_namespaces_move_stop_and_report_apart(ros_domain, tmp_path):
    (tmp_path / "other").mkdir()
    with Live(tmp_path) as one, Live(tmp_path / "other") as other:
        other.environment["ROS_HOME"] = one.environment["ROS_HOME"]
        diagnosed = set()
        names.DIAGNOSTICS.subscribe(one.node, lambda array: diagnosed.update(status.name for status in array.status))
        start = one.up().pose()
        other.up()

        # This process watches both robots, so the walk's heartbeat comes from one with less to do.
        walking = other.open_cli("do", "walk 8", "--json")
        other.wait_until_walking()
        assert distance_m(start, one.pose()) < 0.002
        assert one.robot.estop().completed
        result = json.loads(walking.communicate(timeout=PATIENCE_S)[0])
        assert (result["outcome"], result["still"]["origin_id"]) == ("completed", result["id"])
        assert one.reports == []
        assert [robot.cli("status")[1]["estop"] for robot in (one, other)] == [True, False]
        until(lambda: {f"{robot.namespace}/safety: link" for robot in (one, other)} <= diagnosed)


STOCK_TOOL = """
import sys, rclpy
from ainekio_msgs.srv import Capture
rclpy.init()
node = rclpy.create_node("tool", namespace=sys.argv[1])
client = node.create_client(Capture, "capture")
client.wait_for_service()
while f"/{sys.argv[1]}/joint_states" not in dict(node.get_topic_names_and_types()):
    rclpy.spin_once(node, timeout_sec=0.05)
rclpy.spin_until_future_complete(node, answer := client.call_async(Capture.Request()))
print(answer.result().code)
"""


def test_a_stock_tool_needs_no_profile_to_see_the_robot_and_get_its_picture(live):
    # A sourced shell has SUBNET, which differs only by a multicast that a test must not send.
    plain = live.up().environment | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    plain.pop("FASTRTPS_DEFAULT_PROFILES_FILE", None)
    tool = [sys.executable, "-c", STOCK_TOOL, live.namespace]
    assert subprocess.check_output(tool, env=plain, text=True, timeout=PATIENCE_S) == "ok\n"


@pytest.mark.parametrize("command", ["up", "status"])
def test_a_misspelt_reach_is_named(isolated_ros, command):
    environment = os.environ | {"AINEKIO_DDS": "lan"}
    ended = subprocess.run([AINEKIO, command], env=environment, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (1, "ainekio: AINEKIO_DDS must be loopback or subnet, not 'lan'.\n")

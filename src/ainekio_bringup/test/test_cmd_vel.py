"""Driving by `cmd_vel`, judged from ground truth."""

import math
from contextlib import contextmanager

import pytest
from geometry_msgs.msg import Twist, TwistStamped, Vector3

from live import Live
from waiting import until


@pytest.fixture(scope="module")
def running(ros_domain, tmp_path_factory):
    with Live(tmp_path_factory.mktemp("cmd_vel")) as live:
        yield live.up()


@contextmanager
def stream(live, kind=Twist):
    """Yield a Twist that is sent ten times a second, as a joystick's node would. It is zero until changed."""
    twist, publisher = Twist(), live.node.create_publisher(kind, "cmd_vel", 10)
    until(publisher.get_subscription_count)
    timer = live.node.create_timer(0.1, lambda: publisher.publish(twist if kind is Twist else kind(twist=twist)))
    live.pose(after_ticks=40)
    try:
        yield twist
    finally:
        timer.cancel()


def ahead_m(start, end):
    return (end.x - start.x) * math.cos(start.yaw) + (end.y - start.y) * math.sin(start.yaw)


def turned_rad(start, end):
    return math.remainder(end.yaw - start.yaw, math.tau)


def codes_since(live, count):
    return [report.code for report in live.reports[count:] if report.outcome]


def test_it_drives_and_steers_in_one_motion_and_stands_when_the_stream_ends(running):
    count = len(running.reports)
    with stream(running) as twist:
        for speed_m_s, turn_rad_s, measure, enough in [
            (0.1, 0.0, ahead_m, 0.1),
            (0.0, 1.0, turned_rad, 0.5),
            (-0.1, 0.0, ahead_m, -0.1),
            (0.05, -1.0, turned_rad, -0.5),
        ]:
            start = running.pose()
            twist.linear, twist.angular = Vector3(x=speed_m_s), Vector3(z=turn_rad_s)
            assert until(lambda s=start, m=measure, e=enough: int(m(s, running.pose()) / e)) == 1
    running.assert_comes_to_stand()
    assert codes_since(running, count) == ["withdrawn"]


def test_a_stream_that_goes_on_through_a_stop_moves_nothing_until_it_has_itself_sent_a_zero(running):
    with stream(running) as twist:
        twist.linear.x = 0.1
        sequence = running.wait_until_walking().sequence
        assert running.robot.stop().completed
        assert running.assert_comes_to_stand().sequence == sequence
        until(lambda: "cmd_vel is held" in running.log)
        idle = running.node.create_publisher(Twist, "cmd_vel", 10)
        until(idle.get_subscription_count)
        idle.publish(Twist())
        running.pose(after_ticks=40)
        assert running.assert_comes_to_stand().sequence == sequence
        sent = []
        running.node.create_subscription(Twist, "cmd_vel", sent.append, 10)
        twist.linear.x = 0.0
        until(lambda: sent.count(Twist()) >= 4)
        twist.linear.x = -0.1
        running.wait_until_walking()
    running.assert_comes_to_stand()


def test_stamped_velocities_are_taken_by_a_parameter_and_a_restarted_node_does_not_resume_them(live, tmp_path):
    (tmp_path / "mine.yaml").write_text("motion: {ros__parameters: {cmd_vel.stamped: true}}")
    with stream(live.up(f"params_file:={tmp_path / 'mine.yaml'}"), TwistStamped) as twist:
        twist.linear.x = 0.1
        sequence = live.wait_until_walking().sequence
        live.signal("control")
        until(lambda: "cmd_vel is held" in live.log)
        assert live.assert_comes_to_stand().sequence == sequence

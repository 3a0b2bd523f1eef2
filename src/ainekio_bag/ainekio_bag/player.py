"""Plays a recording to running `camera` and `voice` nodes, on the recording's own clock.

The link is best effort, so a node that fell behind would lose messages and seem to have changed. After each message
the player therefore asks its node a question, which an executor answers only after taking what has arrived.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rcl_interfaces.srv import GetParameterTypes
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String

from ainekio_bag.comparison import OUTPUTS, Comparison
from ainekio_bag.recording import Entry, Recording, S
from ainekio_bag.storage import BagError
from ainekio_bag.topics import RECORDED
from ainekio_common import names
from ainekio_msgs.msg import BodyStatus

CLOCK = "clock"  # Relative: the global one would reach every other node that is on simulated time.
CLOCK_PERIOD_NS = S // 20
PATIENCE_S = 60.0
ASK_AGAIN_S = 1.0
LAST_WORD_S = 0.3
LINK = {
    names.STILL_CHUNK.name: "camera",
    names.PREVIEW_CHUNK.name: "camera",
    names.AUDIO_CHUNK.name: "voice",
    names.AUDIO_STATUS.name: "voice",
}
# What a viewer shows besides the two nodes' own output. None of it is a command.
SHOWN = (
    names.JOINT_STATES,
    names.BATTERY_STATE,
    names.SAFETY_STATE,
    names.COMMAND_REPORTS,
    names.MOTION_REPORTS,
    names.SPEECH_REPORTS,
    names.MOTIONS,
    names.OBJECTIVES,
    names.CHAT_LINES,
    names.BRAIN_LINK,
    names.BRAIN_ANSWERS,
)


class Player:
    def __init__(self, node: Node, recording: Recording, check_nodes: Callable[[], None]) -> None:
        """It spins the node itself. `check_nodes` raises if one of the others has ended."""
        self.comparison = Comparison(recording)
        self._recording = recording
        self._check_nodes = check_nodes
        self._now_ns = self._clock_ns = 0
        self._clock = node.create_publisher(Clock, CLOCK, 1)
        self._publishers = {
            topic.name: topic.publisher(node) for topic in RECORDED if topic.name in LINK or topic in SHOWN
        }
        self._subscriptions = [
            node.create_subscription(
                one.topic.type, one.topic.name, partial(self._hear, one.topic), QoSProfile(depth=64)
            )
            for one in OUTPUTS
        ]
        self._clients = {
            name: node.create_client(GetParameterTypes, f"{name}/get_parameter_types") for name in set(LINK.values())
        }
        self._dashboard_url = ""
        names.DASHBOARD_URL.subscribe(node, self._on_url)
        self._executor = SingleThreadedExecutor(context=node.context)
        self._executor.add_node(node)

    def close(self) -> None:
        self._executor.shutdown()

    def wait_for_nodes(self, dashboard: bool) -> None:
        """Raises BagError."""

        def matched() -> bool:
            fed = all(self._publishers[name].get_subscription_count() for name in LINK)
            heard = all(subscription.get_publisher_count() for subscription in self._subscriptions)
            return fed and heard and bool(self._dashboard_url or not dashboard)

        if not self._spin(PATIENCE_S, matched):
            raise BagError("the replay's nodes did not start.")
        for name in self._clients:
            self._catch_up(name)

    def play(self, rate: float, on_progress: Callable[[float], None]) -> None:
        """At the rate, or as near to it as the nodes can keep up. Raises BagError."""
        due_s, stretches = time.monotonic(), 0
        for entry in self._recording.entries(on_progress):
            if len(self._recording.stretches) == stretches:  # A hole takes no time.
                due_s += (entry.time_ns - self._now_ns) / S / rate
            stretches = len(self._recording.stretches)
            self._spin(due_s - time.monotonic())
            self._play(entry)
        for name in self._clients:
            self._catch_up(name)
        self._spin(LAST_WORD_S)

    def _play(self, entry: Entry) -> None:
        name, self._now_ns = entry.topic.name, entry.time_ns
        if abs(entry.time_ns - self._clock_ns) >= CLOCK_PERIOD_NS:
            self._clock_ns = entry.time_ns
            self._clock.publish(Clock(clock=Time(nanoseconds=entry.time_ns).to_msg()))
        if name in self.comparison.outputs:
            if message := self._recording.decode(entry):
                self.comparison.hear(entry.topic, message, entry.time_ns, replayed=False)
        elif name in self._publishers and (message := self._recording.decode(entry)):
            if older := name in LINK and 0 < message.protocol < BodyStatus.PROTOCOL:
                message.protocol = BodyStatus.PROTOCOL  # It has today's fields, and the nodes ignore other protocols.
            self._publishers[name].publish(message if older else entry.data)
            if name in LINK:
                self.comparison.chunks.note(entry.topic, message)
                self._catch_up(LINK[name])

    def _on_url(self, url: String) -> None:
        self._dashboard_url = url.data

    def _hear(self, topic: names.Topic, message: Any) -> None:
        self.comparison.hear(topic, message, self._now_ns, replayed=True)

    def _catch_up(self, name: str) -> None:
        for _ in range(round(PATIENCE_S / ASK_AGAIN_S)):  # A question that overtakes discovery gets no answer.
            answer = self._clients[name].call_async(GetParameterTypes.Request())
            if self._spin(ASK_AGAIN_S, answer.done):
                return
        raise BagError(f"node {name} does not answer.")

    def _spin(self, duration_s: float, done: Callable[[], bool] = bool) -> bool:
        """Return whether `done` came true in that time."""
        deadline_s = time.monotonic() + duration_s
        while not done() and (left_s := deadline_s - time.monotonic()) > 0:
            self._check_nodes()
            self._executor.spin_once(min(left_s, 0.05))
        return done()

"""`speech:=local` with no brain: how soon a spoken stop lands, and how many spoken commands are done right.

Piper speaks into the simulated room. What the robot did is read from the body's status and from ground truth.
"""

import array
import math
import os
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.node import Node

from ainekio_bringup.stack import TIED_TO_PARENT
from ainekio_client import Chat, Pose, Robot, Voice
from ainekio_client.readings import GROUND_TRUTH
from ainekio_common import names
from ainekio_common.clocks import stamp_s
from ainekio_common.poses import pose_of
from ainekio_common.runtime.connection import client, wait_for
from ainekio_common.sound import FULL_SCALE, RATE_HZ, Samples
from ainekio_msgs.msg import BodyStatus, ChatLine, CommandReport, Utterance
from ainekio_msgs.srv import Hear
from ainekio_voice.local import models
from ainekio_voice.local.piper import Piper
from bench.launch import AINEKIO, PATIENCE_S, BenchError
from bench.tables import show, verdict

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
LEVEL_DBFS = -55
MAX_STOP_S, MIN_RIGHT = 1.2, 0.9
HANGOVER_S = 0.8  # The silence that closes an utterance.
LINE_S = 6.0  # For a line to have its outcome, or to set the robot going.
REPLY_S = 0.3  # For a reply to follow it.
TALK = "The weather will be cold tomorrow, with snow on the hills and a strong wind along the coast by the evening."


@dataclass(frozen=True)
class Command:
    text: str
    motion: str = ""  # Of one that stays in place. It is cut short once the body plays it.
    ahead_m: tuple[float, float] = (-0.06, 0.06)
    left_deg: tuple[float, float] = (-15, 15)


COMMANDS = (
    Command("Robot, wave.", "wave"),
    Command("Ainekio, sit down.", "sit"),
    Command("Robot, turn left ninety degrees.", left_deg=(75, 105)),
    Command("Ainekio, walk forward twenty centimetres.", ahead_m=(0.15, 0.25)),
    Command("Hey robot, dance.", "dance"),
    Command("Robot, walk backward twenty centimetres.", ahead_m=(-0.25, -0.15)),
    Command("Take a bow, robot.", "bow"),
    Command("Ainekio, turn right forty five degrees.", left_deg=(-55, -35)),
    Command("Robot, play dead.", "dead"),
    Command("Robot, please stand up.", "stand"),
    Command("Ainekio, do a push up.", "pushup"),
    Command("Robot, swim.", "swim"),
    Command("Robot, can you shake?", "shake"),
    Command("Ainekio, lie down.", "rest"),
    Command("Robot, point.", "point"),
    Command("Okay robot, shrug.", "shrug"),
)
FORBIDDEN = ("Robot, don't walk.", "Walk forward.", "The robot will dance.", "Turn left at the next corner.")


class Watcher:
    def __init__(self, node: Node) -> None:
        self.robot, self.voice = Robot(node), Voice(node)
        self.pose = Pose(0.0, 0.0, 0.0)
        self.lines: list[ChatLine] = []
        self.played: list[CommandReport] = []
        self.speeches: list[CommandReport] = []
        self.statuses: list[BodyStatus] = []
        self.utterances = names.UTTERANCES.publisher(node)
        self._hear = node.create_client(Hear, names.HEAR_SERVICE)
        Chat(node, on_line=self.lines.append)
        GROUND_TRUTH.subscribe(node, lambda truth: setattr(self, "pose", pose_of(truth)))
        names.SPEECH_REPORTS.subscribe(node, self.speeches.append)
        names.BODY_STATUS.subscribe(node, self.statuses.append)
        names.COMMAND_REPORTS.subscribe(node, lambda report: self.played.append(report) if report.accepted else None)

    def play(self, samples: Samples) -> float:
        """Return when it will end, or a moment before."""
        ends_s = time.time() + len(samples) / RATE_HZ
        self._hear.call_async(Hear.Request(samples=array.array("h", samples.tobytes())))
        return ends_s

    def finish(self) -> None:
        """A line's outcome comes when its motion ends, and a reply is spoken later still. Neither is the next one's."""
        if not self.lines:
            self.robot.stop()
            wait_for(lambda: bool(self.lines), LINE_S)
        if wait_for(lambda: any(line.kind == ChatLine.KIND_REPLY for line in self.lines), REPLY_S):
            wait_for(lambda: any(report.outcome for report in self.speeches), LINE_S)

    def settle(self) -> None:
        def at_rest() -> bool:
            state, voice = self.robot.state, self.voice.state
            return bool(state and voice and not (state.moving or voice.speech_id or voice.gated or voice.hearing))

        self.robot.stop()
        _wait("the robot to settle", at_rest)
        for news in (self.lines, self.played, self.speeches, self.statuses):
            news.clear()


def run(count: int) -> None:
    """`count` is of the commands in each voice. A quarter as many lines must move nothing."""
    defaults = {parameter.name: parameter.default for parameter in models.PARAMETERS}
    pipers = [Piper(models.find(defaults | {"piper_voice": voice}).piper) for voice in VOICES]
    asked = [(each, _spoken(piper, each.text)) for piper in pipers for each in COMMANDS[:count]]
    forbidden = [
        (Command(text), _spoken(piper, text)) for piper in pipers for text in FORBIDDEN[: math.ceil(count / 4)]
    ]
    stops, talk = [_spoken(piper, "Stop!") for piper in pipers] * math.ceil(count / 4), _spoken(pipers[0], TALK)
    with _robot() as watcher:
        waiting = {"": [], ", while three long utterances wait": [talk] * 3}
        times_s = {when: [_time_stop(watcher, stop, others) for stop in stops] for when, others in waiting.items()}
        done = [_judge(watcher, *each) for each in asked]
        wrong = [*done, *(_judge(watcher, *each) for each in forbidden)].count("wrong")
    rows = [
        (
            f'From the end of "stop" until the body leaves its motion{when}',
            f"{statistics.median(each):.2f} s at the median of {len(each)}, {max(each):.2f} s at most",
            f"{MAX_STOP_S} s: {verdict(max(each) <= MAX_STOP_S)}",
        )
        for when, each in times_s.items()
    ]
    right = done.count("right")
    score = f"{right} of {len(done)} done right. With {len(forbidden)} lines that must move nothing, {wrong} done wrong"
    met = verdict(right >= MIN_RIGHT * len(done) and not wrong)
    show(
        ["Speech", "Result", "Target"],
        [*rows, ("Commands in three voices", score, f"{MIN_RIGHT:.0%}, none wrong: {met}")],
    )


def _spoken(piper: Piper, text: str) -> Samples:
    """It ends at its last sample within 40 dB of its peak."""
    sound = piper.synthesize(text).astype(float)
    sound = sound[: np.flatnonzero(abs(sound) > abs(sound).max() / 100)[-1]]
    return np.asarray(sound * FULL_SCALE * 10 ** (LEVEL_DBFS / 20) / sound.std(), np.int16)


def _time_stop(watcher: Watcher, stop: Samples, others: list[Samples]) -> float:
    watcher.settle()
    turn = watcher.robot.start("left", 8)
    _wait("the robot to turn", lambda: bool(watcher.played))
    ends_s = watcher.play(stop)
    time.sleep(max(0.0, ends_s - time.time()))
    for samples in others:  # Whisper keeps up with real speech, so a backlog has to be published.
        began = Time(sec=int(ends_s - len(samples) / RATE_HZ))
        fields = {"id": uuid.uuid4().hex, "boot_id": watcher.statuses[-1].boot_id, "ending": Utterance.ENDING_SILENCE}
        watcher.utterances.publish(Utterance(stamp=began, samples=array.array("h", samples.tobytes()), **fields))
    result = turn.result()
    wait_for(lambda: len(watcher.lines) > len(others), LINE_S)
    if result.code != "stopped":
        print(f"missed: a stop was heard as {[line.text for line in watcher.lines]}, with {result}", flush=True)
        return math.inf
    left = (each for each in watcher.statuses if each.command_id == result.id and each.phase != BodyStatus.PHASE_MOVING)
    return stamp_s(next(left).stamp) - ends_s


def _judge(watcher: Watcher, command: Command, samples: Samples) -> str:
    """`right`, `wrong`, or `missed` if nothing moved."""
    watcher.settle()
    if not command.motion and (state := watcher.robot.state) and state.posture != "standing":
        watcher.robot.do("stand")
        watcher.settle()
    before = watcher.pose
    time.sleep(max(0.0, watcher.play(samples) + HANGOVER_S - time.time()))
    watcher.lines.clear()  # A long pause after the name makes two lines, and the last one counts.
    wait_for(lambda: bool(watcher.lines or watcher.played), LINE_S)
    if watcher.played and not command.motion:
        _wait("the move to end", lambda: bool(watcher.lines))
    after, played = watcher.pose, {report.command for report in watcher.played}
    ahead_m = (after.x - before.x) * math.cos(before.yaw) + (after.y - before.y) * math.sin(before.yaw)
    left_deg = math.degrees(math.remainder(after.yaw - before.yaw, math.tau))
    went = (
        command.ahead_m[0] <= ahead_m <= command.ahead_m[1] and command.left_deg[0] <= left_deg <= command.left_deg[1]
    )
    right = played == {command.motion} if command.motion else went and command.text not in FORBIDDEN
    watcher.finish()
    outcome = "missed" if not played else "right" if right else "wrong"
    if outcome != ("missed" if command.text in FORBIDDEN else "right"):
        print(f"{outcome}: {command.text!r} was heard as {[line.text for line in watcher.lines[:1]]}", flush=True)
    return outcome


def _wait(what: str, condition: Callable[[], bool]) -> None:
    if not wait_for(condition, PATIENCE_S):
        raise BenchError(f"waited in vain for {what}.")


@contextmanager
def _robot() -> Iterator[Watcher]:
    namespace = f"bench_{uuid.uuid4().hex[:8]}"
    command = [*TIED_TO_PARENT, AINEKIO, "up", "speech:=local", "dashboard:=false", f"namespace:={namespace}"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            command, env=os.environ | {"ROS_HOME": home}, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as up,
    ):
        try:
            if not (up.stdout and up.stdout.readline()):
                raise BenchError("`ainekio up speech:=local` did not start. Run it to see why.")
            with client(Watcher, namespace) as watcher:
                _wait("the nodes", lambda: watcher.robot.reachable() and watcher.voice.has_speech)
                yield watcher
        finally:
            up.terminate()

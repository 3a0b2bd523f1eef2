"""Starts the stack as an owner does, and watches it from outside."""

import gc
import json
import math
import os
import re
import signal
import subprocess
import termios
import time
import tty
import uuid
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

import rclpy
from ament_index_python.packages import get_package_prefix
from rclpy.context import Context
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from ainekio_client import Robot
from ainekio_client.readings import GROUND_TRUTH
from ainekio_common import names
from ainekio_common.dds import confine_dds
from ainekio_common.poses import pose_of
from ainekio_common.requests.ordering import Requests
from ainekio_common.runtime.connection import spinning
from ainekio_msgs.msg import BodyStatus
from bench.usage import name_of
from waiting import PATIENCE_S, until

AINEKIO = f"{get_package_prefix('ainekio_bringup')}/lib/ainekio_bringup/ainekio"


@contextmanager
def frozen(pid, then_for_s=0.0):
    """Suspend a process during the block, and for so much longer by the host's clock: a busy simulator's can lag."""
    os.kill(pid, signal.SIGSTOP)
    try:
        wait_until_suspended(pid)
        yield
        thaw_s = time.monotonic() + then_for_s
        until(lambda: time.monotonic() > thaw_s)
    finally:
        with suppress(ProcessLookupError):  # The watchdog has replaced it.
            os.kill(pid, signal.SIGCONT)


def wait_until_suspended(pid):
    """On a busy machine, its other threads run on until the one that takes the signal has its turn."""

    def is_suspended():
        with suppress(FileNotFoundError, ProcessLookupError):  # A thread has just ended.
            return all(") T " in (thread / "stat").read_text() for thread in Path(f"/proc/{pid}/task").iterdir())

    until(is_suspended)


def distance_m(one, other):
    return math.hypot(one.x - other.x, one.y - other.y)


class Live:
    def __init__(self, folder, on_terminal=False):
        self.namespace = f"test_{uuid.uuid4().hex[:8]}"
        self.environment = os.environ | {"ROS_HOME": str(folder), "AINEKIO_TEST_STACK": self.namespace}
        self.process = None
        self.truth, self.statuses, self.reports = [], [], []
        self._on_terminal = on_terminal
        self._log = folder / "up.log"
        self._resources = ExitStack()
        self._watching = ExitStack()

    def __enter__(self):
        gc.freeze()  # Collecting all that pytest holds can keep this process from a heartbeat for too long.
        self._resources.callback(gc.unfreeze)
        confine_dds()
        context = Context()
        rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
        self._watching.callback(context.shutdown)
        self.node = Node("watcher", context=context, namespace=self.namespace)
        self.robot = Robot(self.node)
        GROUND_TRUTH.subscribe(self.node, self.truth.append)
        names.BODY_STATUS.subscribe(self.node, self.statuses.append)
        names.COMMAND_REPORTS.subscribe(self.node, self.reports.append)
        self._watching.enter_context(spinning(self.node))
        return self

    def __exit__(self, *_):
        try:
            # Fast DDS can deadlock in a process that sees others leave. A node's exit has a deadline, and pytest none.
            self._watching.close()
            if self.process:
                self.process.terminate()
                self.process.wait(PATIENCE_S)
                until(lambda: not self.children())
                print(self.log)
                assert "Traceback" not in self.log
        finally:
            self._resources.close()

    def start(self, *arguments, program=(AINEKIO, "up")):
        self.run(*program, f"namespace:={self.namespace}", *arguments)

    def run(self, *command):
        with self._open_terminal() if self._on_terminal else self._log.open("w") as log:
            self.process = subprocess.Popen(
                ["setpriv", "--pdeathsig", "TERM", *command],
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def _open_terminal(self):
        """What is printed on it is copied to the log."""
        screen, self._terminal = os.openpty()
        tty.setraw(self._terminal)
        with self._log.open("w") as log:
            copier = subprocess.Popen(["cat"], stdin=screen, stdout=log, stderr=subprocess.DEVNULL)
        os.close(screen)
        self._resources.enter_context(copier)
        self._resources.callback(os.close, self._terminal)
        return nullcontext(self._terminal)

    @contextmanager
    def terminal_paused(self):
        """As by Ctrl-S."""
        termios.tcflow(self._terminal, termios.TCOOFF)
        try:
            yield
        finally:
            termios.tcflow(self._terminal, termios.TCOON)

    def up(self, *arguments, **options):
        self.start(*arguments, **options)
        until(lambda: "\nAinekio is ready" in "\n" + self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        until(lambda: self.robot.reachable() and self.truth and self.statuses)
        return self

    @property
    def log(self):
        return self._log.read_text()

    def children(self):
        """This stack's live processes, by name. They are known by their environment, which an orphan keeps."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                words = (folder / "cmdline").read_text().split("\0")
                if "--ros-args" in words and self.namespace.encode() in (folder / "environ").read_bytes():
                    found[name_of(words)] = int(folder.name)
        return found

    def pid(self, name):
        return until(lambda: self.children().get(name))

    def signal(self, name, number=signal.SIGKILL):
        pid = self.pid(name)
        os.kill(pid, number)
        return pid

    def open_cli(self, *words):
        command = [AINEKIO, *words, "--namespace", self.namespace]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return self._resources.enter_context(subprocess.Popen(command, env=self.environment, text=True, **pipes))

    def cli(self, *words):
        """Return the command's exit code and its JSON."""
        process = self.open_cli(*words, "--json")
        output, errors = process.communicate(timeout=PATIENCE_S)
        assert re.sub(r"(?m)^ainekio: [a-z ]+, \d+%\n", "", errors) == ""  # A slow report shows its progress.
        return process.returncode, json.loads(output)

    def ask(self, send):
        """Return the answer to an action client's request. rclpy can drop that of one that another thread sends."""
        sent = []
        Requests.of(self.node).mailbox.post(lambda: sent.append(send()))
        until(lambda: sent and sent[0].done())
        return sent[0].result()

    def pose(self, after_ticks=2):
        """Where the robot really is, once the simulation has gone this much further."""
        count = len(self.truth)
        until(lambda: len(self.truth) >= count + after_ticks)
        return pose_of(self.truth[-1])

    def wait_until_walking(self):
        """Return the body's status once it is well into a command."""
        start = self.pose()
        until(lambda: distance_m(start, self.pose()) > 0.03)
        return until(lambda: (status := self.statuses[-1]).phase == BodyStatus.PHASE_MOVING and status)

    def assert_comes_to_stand(self):
        """Return the body's status, once ground truth has shown it standing still for a second."""
        count = len(self.statuses)
        until(lambda: len(self.statuses) > count and not self.statuses[-1].moving)
        settled = self.pose(after_ticks=15)
        later = self.pose(after_ticks=50)
        assert distance_m(settled, later) < 0.001
        assert abs(settled.yaw - later.yaw) < 0.01
        assert self.truth[-1].pose.pose.position.z > 0.06
        return self.statuses[-1]

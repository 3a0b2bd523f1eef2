"""The one table of processes, and what happens when one of them ends.

`ainekio up` and robot.launch.py both run what this says, and decide nothing themselves.
"""

import os
import signal
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import yaml
from ament_index_python.packages import get_package_prefix

from ainekio_bringup import recording_folder, relay, speech_models, stock_nodes
from ainekio_bringup.arguments import ARGUMENTS, resolve
from ainekio_bringup.watchdog import Watchdog
from ainekio_cli.main import ONE_BLAS_THREAD
from ainekio_common import link_key, location
from ainekio_common.bodies import BODIES
from ainekio_common.dds import SUBNET, check_reach, confine_dds, dds_reach
from ainekio_common.errors import SetupError
from ainekio_common.home import parameter_path, store_state
from ainekio_common.location import ros_domain
from ainekio_common.parameter_file import Parameters, read_parameters
from ainekio_common.parameters import (
    CAMERA_HEIGHT_MM,
    CMD_VEL_STAMPED,
    FENCE_M,
    FROM_ARGUMENTS,
    FULL_SPEED_M_S,
    FULL_TURN_RAD_S,
    RECORD,
    SPEECH,
    VERTICAL_VIEW_DEG,
)

MAX_RESTARTS = 3
RESTART_WINDOW_S = 30.0
# The kernel signals the child when its parent dies, so that none is left behind even after `kill -9`.
TIED_TO_PARENT = ("setpriv", "--pdeathsig", "TERM")
# Linux's batch policy keeps a process's share of the processor, but a message that wakes it never delays the sender.
YIELDING = ("chrt", "--batch", "0")
WITHOUT_KEY = ("env", "-u", link_key.VARIABLE)  # Only the relay needs it.
BORROWED = {  # Each of these nodes is also given some parameters of other nodes.
    "dashboard": (CMD_VEL_STAMPED, FULL_SPEED_M_S, FULL_TURN_RAD_S),
    "bridge": (VERTICAL_VIEW_DEG, CAMERA_HEIGHT_MM),
    "motion": (FENCE_M,),
    "objective": (VERTICAL_VIEW_DEG,),
}

Arguments = Mapping[str, str]


@dataclass(frozen=True)
class Process:
    name: str  # Of its executable.
    package: str | None  # None for the relay, which is no ROS node.
    needed: Callable[[Arguments], bool] = lambda _: True
    options: Callable[[Arguments], tuple[str, ...]] = lambda _: ()  # Its own words on its command line.
    runs_once: bool = False  # It may end by itself, as a window that its user closes.
    essential: bool = True  # If not, it yields to the others, and the robot carries on if it keeps failing.

    @property
    def prefix(self) -> tuple[str, ...]:
        return TIED_TO_PARENT + (WITHOUT_KEY if self.package else ()) + (() if self.essential else YIELDING)


def _with_rviz(given: Arguments) -> bool:
    return given["rviz"] == "true"


def _with_publisher(_: Arguments) -> bool:
    return stock_nodes.is_installed("robot_state_publisher")


def _with_speech(given: Arguments) -> bool:
    return given["speech"] == "local"


def _companion_nodes(given: Arguments) -> tuple[str, ...]:
    optional = {
        "bridge": bool(given["metahuman_url"]) or given["gateway"] == "true",
        "brain": bool(given["brain_url"]),
        "dashboard": given["dashboard"] == "true",
    }
    return ("camera", "voice", "objective", *(name for name, wanted in optional.items() if wanted), "ready")


# `ainekio up` ends them from the bottom: `control` stops the body, and then the bridge can still tell the brain.
PROCESSES = (
    Process("recorder", "ainekio_bag", lambda given: bool(given["record"]), essential=False),
    Process("sim", "ainekio_sim", lambda given: given["body"] == "sim"),
    Process("sesame", "ainekio_bodies", lambda given: given["body"] == "sesame"),
    Process("megameal", "ainekio_bodies", lambda given: given["body"] == "megameal"),
    Process("relay", None, lambda given: given["body"] == "robot"),
    Process(
        "robot_state_publisher",
        "robot_state_publisher",
        _with_publisher,
        lambda _: stock_nodes.ROS_ARGUMENTS,
        essential=False,
    ),
    Process("rviz2", "rviz2", _with_rviz, lambda _: stock_nodes.view_options(), runs_once=True, essential=False),
    Process("speech", "ainekio_voice", _with_speech),
    Process("companion", "ainekio_bringup", options=_companion_nodes),
    Process("control", "ainekio_motion"),
)


class Stack:
    def __init__(self, given: Mapping[str, str]) -> None:
        """Check everything that can be checked before a process starts. Raises SetupError."""
        arguments = resolve(given)
        parameters = read_parameters(arguments["params_file"], ARGUMENTS, BODIES[arguments["body"]].defaults)
        location.check_domain()
        check_reach()
        confine_dds()  # Before the agent's command is made, which names the profile.
        if _with_rviz(arguments):
            stock_nodes.check_rviz()
        if _with_publisher(arguments):
            parameters["robot_state_publisher"] = stock_nodes.publisher_parameters(parameters["sim"])
        self.processes = [process for process in PROCESSES if process.needed(arguments)]
        self.namespace = "/" + arguments["namespace"].strip("/")
        self._relay = relay.command(arguments) if arguments["body"] == "robot" else []
        self._lock = location.lock_robot(ros_domain(), self.namespace)
        if arguments["metahuman_url"]:
            self._session_lock = location.lock_session(arguments["metahuman_url"], arguments["session_id"])
        if _with_speech(arguments):
            speech_models.fetch(parameters["speech"], TIED_TO_PARENT + WITHOUT_KEY)
        arguments["record"] = arguments["record"] and recording_folder.prepare(arguments["record"])
        self._restarts_s: defaultdict[str, list[float]] = defaultdict(list)
        self.arguments = arguments
        for each in FROM_ARGUMENTS:
            parameters.setdefault(each.node, {})[each.name] = arguments[each.name]
        parameters["ready"] = {each.name: arguments[each.name] for each in (RECORD, SPEECH)}
        for node, needs in BORROWED.items():
            parameters[node] |= {each.name: parameters[each.node][each.name] for each in needs}
        if arguments["body"] != "robot":  # `ainekio doctor` looks for the relay if it finds a port here.
            del parameters["agent"]
        self.parameter_file = self._write(parameters)
        self.watchdog = Watchdog()
        if self._relay:
            where = f"UDP port {arguments['agent_port']}, in ROS domain {ros_domain()} and namespace {self.namespace}"
            print(f"ainekio: waiting for the body on {where}. Its face shows what it lacks.", file=sys.stderr)
            if arguments["agent"] == "false":
                own = f"micro_ros_agent serial --dev {relay.terminal_path(self.namespace)}"
                print(f"ainekio: run your agent behind the relay, as: {own}", file=sys.stderr)
        if dds_reach() == SUBNET:
            print(
                "ainekio: DDS is open. Anyone on this network can move the robot, and see through it.", file=sys.stderr
            )
        os.environ.update(ONE_BLAS_THREAD)
        os.environ.setdefault("RCUTILS_CONSOLE_OUTPUT_FORMAT", "[{severity}] [{name}]: {message}")

    def command(self, process: Process) -> list[str]:
        if process.package is None:
            return [*process.prefix, *self._relay]
        program = f"{get_package_prefix(process.package)}/lib/{process.package}/{process.name}"
        ros_arguments = ["--ros-args", "-r", f"__ns:={self.namespace}", "--params-file", self.parameter_file]
        return [*process.prefix, program, *process.options(self.arguments), *ros_arguments]

    def should_restart(self, process: Process, exit_code: int, now_s: float) -> bool:
        """Decide about a process that ended unasked. Raises SetupError if the whole stack must stop."""
        self.watchdog.forget(process.name)
        if process.runs_once and exit_code == 0:
            return False
        if exit_code == os.EX_CONFIG:
            raise SetupError("stopping, because of the fault in the set-up that is named above.")
        how = f"exited with code {exit_code}" if exit_code >= 0 else f"was killed ({signal.strsignal(-exit_code)})"
        recent_s = [at_s for at_s in self._restarts_s[process.name] if now_s - at_s < RESTART_WINDOW_S]
        if len(recent_s) >= MAX_RESTARTS:
            often = f"after {MAX_RESTARTS} restarts in {RESTART_WINDOW_S:.0f} s"
            if process.essential:
                raise SetupError(f"stopping, because {process.name} {how} {often}.")
            print(f"ainekio: {process.name} {how} {often}; going on without it.", file=sys.stderr, flush=True)
            return False
        self._restarts_s[process.name] = [*recent_s, now_s]
        print(f"ainekio: {process.name} {how}; restarting it.", file=sys.stderr, flush=True)
        return True

    def _write(self, parameters: Parameters) -> str:
        """Return the path of a file in memory, so that a process can be restarted whatever becomes of ROS_HOME."""

        # Every string is quoted: bare, ROS would read a user called `y` or `1e3` as a boolean or a number.
        class Quoting(yaml.SafeDumper):
            pass

        Quoting.add_representer(str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, '"'))
        sections = {f"/**/{node}": {"ros__parameters": values} for node, values in parameters.items() if values}
        content, copy = yaml.dump(sections, Dumper=Quoting).encode(), parameter_path(self.namespace)
        try:
            store_state(copy, content)
        except OSError as error:
            print(f"ainekio: going on without run-time state in {copy.parent}: {error.strerror}.", file=sys.stderr)
            with suppress(OSError):
                copy.unlink()
        descriptor = os.memfd_create("parameters")
        os.write(descriptor, content)
        return f"/proc/{os.getpid()}/fd/{descriptor}"

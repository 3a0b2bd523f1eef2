"""From what was seen to a verdict on each link of the chain, with what to do about it. No I/O."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from ainekio_common import causes, microphone
from ainekio_common.relay_status import RelayStatus
from ainekio_common.wifi import WEAK_DBM
from ainekio_msgs.msg import BodyHealth, BodyStatus, BrainLink, CommandReport, SafetyState, VoiceState

NODES = ("safety", "motion", "camera", "objective", "voice")
BAD_RESETS = {
    "brownout": "It last started after a brown-out. Check the battery and the servos' own supply.",
    "watchdog": "It last started because its watchdog fired. Look for its warnings in the log.",
    "crash": "It last started after a crash. Look for its warnings in the log.",
}


class State(StrEnum):
    OK = "ok"
    WARNING = "warning"  # The robot can still be driven.
    BROKEN = "broken"
    UNUSED = "unused"  # It is no part of this set-up.
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Place:
    domain: int
    namespace: str

    def __str__(self) -> str:
        return f"ROS domain {self.domain}, namespace {self.namespace}"


@dataclass(frozen=True)
class Launch:
    """How a stack was started."""

    agent_port: int | None  # None for every body but the real robot.
    bridge: bool
    model: bool = False


@dataclass(frozen=True)
class Seen:
    place: Place
    stacks: tuple[Place, ...] = ()  # All that run on this machine.
    launch: Launch | None = None  # None if the stack is on another machine, or under another ROS_HOME.
    relay: RelayStatus | None = None
    nodes: frozenset[str] = frozenset()
    stray_bodies: tuple[str, ...] = ()  # Other namespaces that have a body and no stack.
    safety: SafetyState | None = None
    health: BodyHealth | None = None
    voice: VoiceState | None = None
    brain: BrainLink | None = None
    model: tuple[bool, str] | None = None  # What node `brain` found when asked: whether its server is well, and why.

    @property
    def silent_nodes(self) -> list[str]:
        # A node that has hung or been killed stays in the graph for a while.
        heard = {"safety": self.safety, "voice": self.voice}
        return [name for name in NODES if not heard.get(name, name in self.nodes)]

    @property
    def settled(self) -> bool:
        """Whether everything has spoken, so that listening for longer would add nothing."""
        brain = self.brain.code != "starting" if self.brain else self.launch and not self.launch.bridge
        body = self.safety and self.safety.body_connected and self.voice and self.voice.body_connected and self.health
        return bool(brain and body and not self.silent_nodes)


@dataclass(frozen=True)
class Finding:
    link: str
    state: State
    message: str


Verdict = tuple[State, str]
UNSEEN: Verdict = State.UNKNOWN, ""


def _warning_or_ok(faults: list[str], well: str) -> Verdict:
    return (State.WARNING, " ".join(faults)) if faults else (State.OK, well)


def _nodes(seen: Seen) -> Verdict:
    silent = seen.silent_nodes
    if not silent:
        return State.OK, f"Ainekio is running in {seen.place}."
    if len(silent) < len(NODES):
        return State.BROKEN, f"Not answering: {', '.join(silent)}. Read the log of `ainekio up`, and restart it."
    if seen.place in seen.stacks:
        advice = "give this shell the same RMW_IMPLEMENTATION and FASTRTPS_DEFAULT_PROFILES_FILE"
        return State.BROKEN, f"Ainekio is running, but no node answers. If it has finished starting, {advice}."
    others = "".join(f" One is running in {place}." for place in seen.stacks)
    advice = f"{others} To check that, set ROS_DOMAIN_ID and --namespace." if others else ""
    return State.BROKEN, f"Ainekio is not running in {seen.place}. Start it with `ainekio up`.{advice}"


def _knocks(relay: RelayStatus) -> str:
    refused = {
        "with the wrong key. If it is this one, run `ainekio provision` on this machine": relay.wrong_key,
        "in clear text, as firmware without the lock does. If it is this one, run `ainekio flash`": relay.clear_text,
    }
    return " ".join(f"A robot at {address} is knocking {how}." for how, address in refused.items() if address)


def _agent(seen: Seen) -> Verdict:
    body = seen.safety if seen.safety and seen.safety.body_connected else None
    if seen.relay and (knocks := _knocks(seen.relay)):  # A relay in a container answers, with no `launch` known.
        return State.WARNING if body or seen.relay.robot else State.BROKEN, knocks
    if seen.launch and (port := seen.launch.agent_port):
        if seen.relay is None:
            return State.BROKEN, f"The relay for UDP port {port} is not answering. Read the log of `ainekio up`."
        return State.OK, f"The locked link listens on UDP port {port}."
    if seen.launch or (body and body.simulated):
        return State.UNUSED, "This body needs none."
    return (State.OK, "The body is heard through it.") if body else UNSEEN


def _body(seen: Seen) -> Verdict:
    safety, health = seen.safety, seen.health
    if safety is None:
        return UNSEEN
    if any(notice.code == causes.WRONG_PROTOCOL.code for notice in safety.notices):
        theirs = (
            f" It has {health.version}, with protocol {health.protocol}, not {BodyStatus.PROTOCOL}." if health else ""
        )
        return State.BROKEN, causes.WRONG_PROTOCOL.message + theirs
    if any(notice.code == causes.SECOND_BODY.code for notice in safety.notices):
        return State.BROKEN, causes.SECOND_BODY.message
    for notice in safety.notices:
        if notice.code == causes.NO_BODY.code and notice.message != causes.NO_BODY.message:  # Its adapter knows why.
            return State.BROKEN, notice.message
    if not safety.body_connected:
        return State.BROKEN, _why_no_body(seen)
    faults = [BAD_RESETS[safety.reset_cause]] if safety.reset_cause in BAD_RESETS else []
    if health and health.crash:
        faults.append(f"Its core dump says: {health.crash}.")
    if health and health.rssi_dbm < WEAK_DBM:
        faults.append(f"Its Wi-Fi signal is weak, at {health.rssi_dbm} dBm. Bring it nearer the access point.")
    if safety.simulated:
        return _warning_or_ok(faults, "The simulated body answers.")
    details = f": firmware {health.version}, Wi-Fi at {health.rssi_dbm} dBm" if health and health.rssi_dbm else ""
    return _warning_or_ok(faults, f"The body answers{details}.")


def _why_no_body(seen: Seen) -> str:
    if seen.launch is None:
        return causes.NO_BODY.message
    if seen.launch.agent_port is None:
        return "The body's process is not answering. Read the log of `ainekio up`, and restart it."
    if seen.stray_bodies:
        stray = seen.stray_bodies[0]
        advice = f"Start Ainekio with namespace:={stray}, or run `ainekio provision` again, with --ssid"
        return f"The body is in namespace {stray}, not {seen.place.namespace}. {advice}."
    if seen.relay and seen.relay.robot:
        return (
            f"The robot at {seen.relay.robot} has the right key, but its node has not appeared. It may still be "
            "joining. Read the agent's lines in the log of `ainekio up`, since Docker may be fetching its image. "
            f"`ainekio provision` must have given the robot ROS domain {seen.place.domain}."
        )
    return (
        "The body is not answering. Check its power, and read its face. `ainekio provision` must have given it this "
        f"machine's key, port {seen.launch.agent_port} and ROS domain {seen.place.domain}. The firewall must let it "
        "reach that port and mDNS's, 5353. On a network without mDNS, provision it with --agent."
    )


def _servos(seen: Seen) -> Verdict:
    if not (seen.safety and seen.safety.body_connected):
        return UNSEEN
    # It is no fault that the body is busy with another user, or has been stopped.
    passing = (causes.BUSY.code, causes.STOPPED.code)
    notices = [notice for notice in seen.safety.notices if notice.code not in passing]
    if bars := [notice.message for notice in notices if CommandReport.SOURCE_OPERATOR in notice.bars]:
        return State.BROKEN, " ".join(bars)
    battery = f", and the battery is at {seen.safety.battery_voltage:.2f} V" if seen.safety.capabilities.battery else ""
    well = f"Nothing locks them out{battery}."
    return _warning_or_ok([notice.message for notice in notices], well)


def _parts(seen: Seen) -> Verdict:
    if not (seen.safety and seen.safety.body_connected):
        return UNSEEN
    health, voice, has = seen.health, seen.voice, seen.safety.capabilities
    if not (health and voice and voice.body_connected):
        return State.BROKEN, "The body has not reported on all of its parts. Check its link, and try again."
    applies = {
        "The camera is missing, so nothing can be seen. Check its cable, and restart the body.": health.camera_missing,
        "The display is missing. Check its wiring.": health.display_missing,
        microphone.MEANINGS[microphone.NO_SIGNAL]: has.microphone and not (voice.microphone or voice.muted),
        microphone.MEANINGS[microphone.MUTED]: has.microphone and voice.muted,
        causes.NO_SPEAKER.message: has.speaker and not voice.speaker,
    }
    state, message = _warning_or_ok([fault for fault in applies if applies[fault]], "The body reports no part missing.")
    return State.BROKEN if health.camera_missing else state, message


def _metahuman(seen: Seen) -> Verdict:
    if brain := seen.brain:
        if brain.code != causes.OK.code:
            return State.BROKEN, brain.message
        faults = [] if brain.voice_code == causes.OK.code else [brain.voice_message]
        return _warning_or_ok(faults, f"Connected to {brain.url} as {brain.session_id}.")
    if seen.launch and seen.launch.bridge:
        return State.BROKEN, "The bridge is not answering. Read the log of `ainekio up`, and restart it."
    if seen.launch or seen.safety:
        return State.UNUSED, "No bridge is running. To have one, start Ainekio with metahuman_url:=URL."
    return UNSEEN


def _model(seen: Seen) -> Verdict:
    if seen.model:
        return State.OK if seen.model[0] else State.BROKEN, seen.model[1]
    if "brain" in seen.nodes or (seen.launch and seen.launch.model):
        return State.BROKEN, "Node brain is not answering. Read the log of `ainekio up`, and restart it."
    if seen.launch or seen.safety:
        return State.UNUSED, "No model is set. To have one, start Ainekio with brain_url:=URL."
    return UNSEEN


CHAIN: dict[str, Callable[[Seen], Verdict]] = {
    "nodes": _nodes,
    "agent": _agent,
    "body": _body,
    "servos": _servos,
    "parts": _parts,
    "metahuman": _metahuman,
    "model": _model,
}


def examine(seen: Seen) -> list[Finding]:
    """Return a finding for each link, in order. A link may be broken only because an earlier one is."""
    return [Finding(link, *judge(seen)) for link, judge in CHAIN.items()]


def first_broken(findings: list[Finding]) -> Finding | None:
    return next((finding for finding in findings if finding.state is State.BROKEN), None)

"""Whether the stack works again. A probe asks as a user would, and mends nothing. It returns whether it was served."""

import http.client
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from urllib.parse import urlsplit

from ainekio_bridge.faults import ASKED_BEFORE_STOP
from waiting import PATIENCE_S

from . import arena
from .activities import QUIET_TICKS
from .rig import GaveUp, Rig
from .trace import Kind

Probe = Callable[[Rig], bool]
AGAIN_S = 0.25
LINE_S = 10.0  # A note, its hangover and a still's deadline, with time to spare.


def insist(rig: Rig, probe: Probe) -> float:
    """Return when the attempt began that was served. Raises GaveUp."""
    deadline_s = time.time() + PATIENCE_S
    while (began_s := time.time()) < deadline_s:
        if probe(rig):
            return began_s
        time.sleep(AGAIN_S)
    raise GaveUp(f"after {PATIENCE_S} s it is still not true that {probe.__name__.replace('_', ' ')}")


def the_brain_moves_and_sees(rig: Rig) -> bool:
    command, cycles = arena.short_motion(rig.wait_for_rest())
    action_id = rig.send({"type": "requestMotion", "description": command, "units": cycles})
    answer = rig.wait_for_answer(action_id, Kind.OBSERVATION)
    if ASKED_BEFORE_STOP.message in answer.content:  # It tells a person to ask again.
        the_brain_hears(rig)
    return answer.outcome == "completed" and answer.picture is not None


def a_capture_gives_a_still(rig: Rig) -> bool:
    return rig.wait_for_answer(rig.send({"type": "captureImage"}), Kind.OBSERVATION).picture is not None


def the_brain_hears(rig: Rig) -> bool:
    """Lines come in order, so an earlier one has by then come too, or never will."""
    rig.wait_for_rest(QUIET_TICKS)
    words = rig.sing(owed=False)
    try:
        return rig.wait_for_answer(words, Kind.LINE, LINE_S).picture is not None
    except GaveUp:
        return False


def an_objective_is_met(rig: Rig) -> bool:
    objective_id = rig.command(lambda id: rig.operator.start_pursuit("stand", "brightness>=0.01", id=id))
    return rig.wait_for_answer(objective_id, Kind.RESULT).outcome == "met"


def the_dashboard_serves_its_page(rig: Rig) -> bool:
    url = urlsplit(rig.wait("the dashboard's address", lambda: rig.dashboard_url))
    with closing(http.client.HTTPConnection(url.netloc, timeout=PATIENCE_S)) as connection:
        try:
            connection.request("GET", "/")
        except ConnectionRefusedError:  # The address is still that of the dashboard that was killed.
            return False
        return connection.getresponse().status == http.HTTPStatus.OK


def the_recording_grows(rig: Rig) -> bool:
    def size_bytes() -> int:
        return sum(path.stat().st_size for path in rig.recording.glob("*.mcap"))

    before_bytes = size_bytes()
    return rig.wait("the recording to grow", lambda: size_bytes() > before_bytes)


# By activity, and by process. The motion that every trial ends with tries the other processes.
OWN_PROBES: Mapping[str, tuple[Probe, ...]] = {
    "still": (a_capture_gives_a_still,),
    "utterance": (the_brain_hears,),
    "objective": (an_objective_is_met,),
    "companion": (the_brain_hears, an_objective_is_met, the_dashboard_serves_its_page),
    "recorder": (the_recording_grows,),
}

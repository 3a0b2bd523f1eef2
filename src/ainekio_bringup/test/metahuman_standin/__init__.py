"""A stand-in for the Environment bridge server of MetaHuman OS, commit 0edce51, to test an adapter against.

    with StandIn(token="secret") as mh:
        start_the_bridge(mh.url)
        mh.wait_until_connected("ainekio-01", timeout_s=10)
        wave = mh.send({"type": "robotCommand", "command": "wave"}, "ainekio-01")
        results = mh.wait_for(lambda: mh.results(wave), timeout_s=10)

It keeps the real server's rules, the awkward ones above all, and `replay` holds it to recordings of that
server. It has no model, no speech, no cookie routes and no WebSocket agent.
"""

from .actions import Refused
from .lane import Outcome
from .standin import Observation, StandIn

__all__ = ["Observation", "Outcome", "Refused", "StandIn"]

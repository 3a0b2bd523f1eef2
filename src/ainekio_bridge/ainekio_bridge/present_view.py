"""Keeps an overtaken picture from MetaHuman, which takes whichever came last for what the robot sees now."""

import math

from ainekio_bridge.link import Link
from ainekio_bridge.outbox import Outbox
from ainekio_bridge.ports import Body, View
from ainekio_bridge.server_clock import parse_time
from ainekio_bridge.values import Json, as_object
from ainekio_common.clocks import stamp_s

FRESH_S = 2.0  # A younger picture outlasts a motion, or one that is asked for during a walk would never arrive.
WAVER_S = 0.1  # How far the estimate of the server's clock may shift.


def has_moved(link: Link, view: View, within_s: float) -> bool:
    """Whether the robot is moving, or has begun a motion in that time."""
    last = view.last
    began_s = link.age_s(stamp_s(last.stamp)) + last.played_s if last else math.inf
    return bool(view.state and view.state.moving) or began_s < within_s - WAVER_S


def is_from_this_pose(link: Link, view: View, still_id: str, age_s: float) -> bool:
    """Whether a picture is the last motion's own still, or was taken after that motion had ended."""
    last = view.last
    in_motion = last and last.still_id != still_id and link.age_s(stamp_s(last.stamp)) < age_s - WAVER_S
    return not (in_motion or has_moved(link, view, age_s))


class PresentView:
    def __init__(self, link: Link, body: Body, outbox: Outbox) -> None:
        self._link = link
        self._body = body
        self._outbox = outbox
        self._offered_s = -math.inf  # When the newest picture that has been posted was taken, on the steady clock.

    def is_overtaken(self, visual: Json) -> bool:
        """Whether a newer picture has gone, or this one is no longer fresh and a newer one or a motion has followed."""
        age_s, view = self.age_s(visual), self._body.view()
        if self._link.now_s - age_s < self._offered_s - WAVER_S:
            return True
        later = [self.age_s(answer.frame.fields) for answer in self._outbox.answers if answer.frame]
        newer = min(later, default=math.inf) < age_s - WAVER_S
        return age_s > FRESH_S and (newer or has_moved(self._link, view, age_s))

    def sifted(self, fields: Json) -> Json:
        """Return an observation's fields as they may be posted now."""
        if "visual" not in fields:
            return fields
        if not self.is_overtaken(fields["visual"]):
            self._offered_s = self._link.now_s - self.age_s(fields["visual"])
            return fields
        rest = {name: value for name, value in fields.items() if name != "visual"}
        return rest | {"metadata": as_object(fields.get("metadata")) | {"stillOvertaken": True}}

    def age_s(self, visual: Json) -> float:
        return max(0.0, self._link.server_now_s - (parse_time(visual.get("timestamp")) or 0.0))

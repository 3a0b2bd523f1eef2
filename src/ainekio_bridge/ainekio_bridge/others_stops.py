"""Knows when someone else last stopped the robot. No I/O; it is handed the time.

A permit voids a goal that a stop overtook inside this machine. This does the same for an action that was still on its
way from MetaHuman, and for a line that was still on its way there. A sender's own stops do not count: it sends them in
order, and may mean a motion to follow one.
"""

import math
import uuid

from ainekio_bridge.actions import Kind, Order
from ainekio_bridge.link import Link
from ainekio_bridge.ports import Body, View
from ainekio_common import permits

SHOWN_S = 1.0  # From a stop's result until the safety state has its permit.


class OthersStops:
    def __init__(self, link: Link) -> None:
        self.stopped_s = -math.inf  # On the steady clock.
        self._link = link
        self._permit = 0
        self._own = 0  # Of its own stops, those that have yet to change the permit.
        self._own_until_s = -math.inf

    @property
    def settled(self) -> bool:
        """Whether its own stops have landed. A line that went before one had would pass for older than the stop."""
        return not self._own

    def note_stop(self) -> None:
        """Count a person's stop from now. The safety state would show it only later, or as the sender's own."""
        self.stopped_s = self._link.now_s

    def stop(self, body: Body) -> None:
        self.own_stop_began()
        body.start(uuid.uuid4().hex, Order(Kind.STOP), lambda result: self.own_stop_ended(result.completed))

    def own_stop_began(self) -> None:
        self._own, self._own_until_s = self._own + 1, math.inf

    def own_stop_ended(self, confirmed: bool) -> None:
        """An unconfirmed stop may never change the permit, so the next change is not put down to it."""
        self._own_until_s = self._link.now_s + SHOWN_S * confirmed

    def step(self, view: View) -> None:
        if self._permit and view.permit != self._permit:
            stops = (view.permit - self._permit) % permits.COUNT  # A restart of `safety` counts as very many.
            if stops > self._own:
                self.stopped_s = self._link.now_s - max(0.0, self._link.age_s(view.permit_stamp_s))
            self._own = max(0, self._own - stops)
        if self._link.now_s >= self._own_until_s:
            self._own = 0
        self._permit = view.permit

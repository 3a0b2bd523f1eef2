"""Keeps track of the targets that MetaHuman has chosen in the robot's pictures. It is handed the time.

The robot can recognise patches of colour and markers. While it has one to look for, it takes a still every second that
it stands. Any point on the floor can be a target too, and is then known only by the pose estimate.
"""

import math
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ainekio_bridge.actions import Kind, Order
from ainekio_bridge.link import Link
from ainekio_bridge.moves import Contact, Goal, GoalKind
from ainekio_bridge.ports import Body, Things
from ainekio_bridge.present_view import has_moved, is_from_this_pose
from ainekio_client import Result
from ainekio_common.causes import REJECTED, Cause, Refusal
from ainekio_common.conditions import HUES, Target, Where
from ainekio_common.lens import ASPECT
from ainekio_common.results import Pose

LOOK_S = 1.0
WATCH_S = 180.0  # A target is forgotten this long after MetaHuman last named it. Its model may be slow.
MIN_OVERLAP = 0.2
NEAR_CONTACT = 0.05
SMALLEST_M = 0.04  # A target of unknown size is taken to be this small, so that it is never nearer than it seems.

CAN_TRACK = f"It tracks markers, and things that are {', '.join(HUES)}."
NOT_TRACKABLE = Cause("unsupported", REJECTED, f"The robot cannot track that. {CAN_TRACK} Or give a groundContact.")
NOT_SELECTED = Cause("malformed", REJECTED, "No target has that trackId. Select it in a picture first.")
NOT_ON_FLOOR = Cause("malformed", REJECTED, "That groundContact is not on the floor. Choose one in the lower half.")
MOVED_SINCE = Cause("stale", REJECTED, "The robot has moved since that picture. Take a new one, and choose again.")


@dataclass(frozen=True)
class Box:
    """In shares of the picture, from its top left."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, where: Where) -> "Box":
        left, top = max(0.0, where.x - where.size / 2), max(0.0, 2 * where.y - where.foot)
        right, bottom = min(1.0, where.x + where.size / 2), min(1.0, where.foot)
        return cls(*(round(share, 6) for share in (left, top, right - left, bottom - top)))

    def overlap(self, other: "Box") -> float:
        """Their intersection over their union."""
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        both = max(0.0, across) * max(0.0, down)
        return both and both / (self.width * self.height + other.width * other.height - both)

    def is_near(self, x: float, y: float) -> bool:
        return max(self.x - x, x - self.x - self.width, self.y - y, y - self.y - self.height) <= NEAR_CONTACT


@dataclass(frozen=True)
class Sighting:
    box: Box
    heading_rad: float  # Toward it, in the estimate's frame.
    depth_m: float  # From the camera. It may be further.
    seen_s: float


@dataclass(frozen=True)
class Spot:
    contact: Contact
    place: tuple[float, float]  # In the estimate's frame.


class Sight:
    def __init__(self, link: Link, body: Body) -> None:
        self.query_id = ""
        self.tracks: dict[Target, Sighting | None] = {}  # The latest sighting of each.
        self.looks, self.looked_s = 0, -math.inf  # How many looks have ended, and when the last was taken.
        self.spot: Spot | None = None
        self.labels: dict[str, str] = {}  # What MetaHuman calls the spot.
        self._link = link
        self._body = body
        self._aim: Target | None = None
        self._wanted_s = -math.inf
        self._look_due_s = -math.inf

    @property
    def sighting(self) -> Sighting | None:
        """Of the target that was last chosen."""
        return self.tracks.get(self._aim) if self._aim else None

    def search(self, targets: Sequence[Target]) -> None:
        """With none, it ceases to look."""
        self.query_id, self.tracks, self.spot, self._aim = uuid.uuid4().hex, dict.fromkeys(targets), None, None
        self._wanted_s, self.looked_s = self._link.now_s, -math.inf

    def select(self, box: Box, things: Things) -> Target:
        """Track whichever of a picture's things is in the box. Raises Refusal."""
        overlaps = [(box.overlap(Box.around(where)), target, where) for target, where in things]
        overlap, target, where = max(overlaps, key=lambda each: each[0], default=(0.0, None, None))
        if overlap < MIN_OVERLAP or not (target and where):
            raise Refusal(NOT_TRACKABLE)
        self._track(target, where)
        return target

    def pin(self, contact: Contact, things: Things = ()) -> None:
        """Take a point on the floor as the target, and track the thing that stands there, if any. Raises Refusal."""
        view, age_s = self._body.view(), self._link.server_now_s - contact.taken_s
        if not (view.pose and is_from_this_pose(self._link, view, contact.frame_id, age_s)):
            raise Refusal(MOVED_SINCE)
        if not (place := self._place_of(contact.x, contact.y, view.pose)):
            raise Refusal(NOT_ON_FLOOR)
        self.search([])
        for target, where in things:
            if not self._aim and Box.around(where).is_near(contact.x, contact.y):
                self._track(target, where)
        self.spot, self.labels = Spot(contact, place), {}

    def aim(self, goal: Goal) -> None:
        """Raises Refusal unless the goal's target can be kept track of."""
        if not goal.contact:
            if not (target := next((each for each in self.tracks if str(each) == goal.track_id), None)):
                raise Refusal(NOT_SELECTED)
            self._aim = target
        elif not self.spot or self.spot.contact != goal.contact:
            self.pin(goal.contact)
        if goal.kind is GoalKind.FOLLOW and not self._aim:
            raise Refusal(replace(NOT_TRACKABLE, message=f"The robot cannot follow that. {CAN_TRACK} Approach it."))
        self._wanted_s = self._link.now_s

    def step(self, may_look: bool) -> None:
        view, now_s = self._body.view(), self._link.now_s
        if (self.tracks or self.spot) and (now_s - self._wanted_s > WATCH_S or not self._link.connected):
            self.search([])
        if self.tracks and may_look and now_s >= self._look_due_s and view.state and not view.state.moving:
            self._look_due_s = math.inf
            self._look(lambda: setattr(self, "_look_due_s", now_s + LOOK_S))

    def _look(self, done: Callable[[], None]) -> None:
        asked_s, query_id = self._link.now_s, self.query_id

        def captured(result: Result) -> None:
            if result.still:
                colours = tuple(target.colour for target in self.tracks if target.colour)
                self._body.recognise(result.still.image.data.tobytes(), colours, recognised)
            else:
                done()

        def recognised(things: Things) -> None:
            view = self._body.view()
            if query_id == self.query_id and view.pose and not has_moved(self._link, view, self._link.now_s - asked_s):
                self._update(things, view.pose, asked_s)
            done()

        self._body.start(uuid.uuid4().hex, Order(Kind.CAPTURE), captured)

    def _update(self, things: Things, pose: Pose, seen_s: float) -> None:
        """Of several things that are alike, it keeps to the one in the direction in which it last saw one."""
        self.looks, self.looked_s = self.looks + 1, seen_s
        for target, last in self.tracks.items():
            alike = [where for each, where in things if _is_like(each, target)]
            found = [(self._sighting_of(target, where, pose, seen_s), where) for where in alike]
            if last:
                found.sort(key=lambda each: abs(each[0].heading_rad - last.heading_rad))
            if found:
                self.tracks[target], where = found[0]
                if target == self._aim and self.spot and target.colour:
                    self.spot = replace(self.spot, place=self._place_of(where.x, where.foot, pose) or self.spot.place)

    def _track(self, target: Target, where: Where) -> None:
        """The picture may be old, so it only says in which direction to look first."""
        self.search([target])
        pose = self._body.view().pose or Pose(0, 0, 0)
        self._aim, self.tracks[target] = target, self._sighting_of(target, where, pose, -math.inf)

    def _sighting_of(self, target: Target, where: Where, pose: Pose, seen_s: float) -> Sighting:
        lens, box = self._link.settings.lens, Box.around(where)
        depth_m = lens.floor_depth_m(where.foot) if target.colour else math.inf
        if depth_m == math.inf:
            depth_m = SMALLEST_M * lens.focal_heights / max(box.height, ASPECT * box.width)
        return Sighting(box, pose.yaw + lens.bearing_rad(where.x), depth_m, seen_s)

    def _place_of(self, x: float, y: float, pose: Pose) -> tuple[float, float] | None:
        if not (point := self._link.settings.lens.floor_point(x, y)):
            return None
        (ahead_m, left_m), cos, sin = point, math.cos(pose.yaw), math.sin(pose.yaw)
        return pose.x + cos * ahead_m - sin * left_m, pose.y + sin * ahead_m + cos * left_m


def _is_like(thing: Target, wanted: Target) -> bool:
    return thing.colour == wanted.colour and wanted.marker in (None, thing.marker)

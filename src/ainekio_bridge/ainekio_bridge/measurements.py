"""Tells ainekio-os where the robot believes itself and its targets to be. No move starts without that."""

import math

from ainekio_bridge import legs
from ainekio_bridge.link import Link
from ainekio_bridge.ports import Body, Route
from ainekio_bridge.sight import Sight
from ainekio_bridge.values import Json

REFRESH_S = 5.0
LIFE_S = 15.0
SIGHTING_LIFE_S = 20.0  # Nothing is looked for during a leg, and a slow one takes 10 s. MetaHuman allows 30.
SOURCE = "pose-estimate"


class Measurements:
    def __init__(self, link: Link, body: Body, sight: Sight) -> None:
        self._link = link
        self._body = body
        self._sight = sight
        self._told: tuple[object, ...] = ()
        self._told_s = -math.inf
        self._looks_told = 0
        self._under_way = False

    def now(self) -> Json:
        """The `locomotionMeasurement`. Empty if there is no estimate, or if this MetaHuman would not read it."""
        link, view = self._link, self._body.view()
        if not (pose := view.pose) or link.counts_observations:
            return {}
        evidence = {
            "available": bool(view.state and view.state.body_connected),
            "source": SOURCE,
            "robotId": link.session_id,
            "referenceId": f"{link.instance}:{view.boot_id}",
            "observedAt": link.timestamp(),
            "expiresAt": link.timestamp(-LIFE_S),
        }
        yaw_deg = round(math.degrees(pose.yaw), 3)
        place = {"xMetres": pose.x, "yMetres": pose.y, "headingDegrees": round(math.remainder(yaw_deg, 360), 3)}
        measurement = {
            "position": evidence | place | {"uncertaintyMetres": None},
            "yaw": evidence | {"degrees": yaw_deg, "uncertaintyDegrees": None},
        }
        if view.state and view.state.capabilities.camera:
            measurement["camera"] = evidence | {"source": "robot-camera"}
        if spot := self._sight.spot:
            range_m, bearing_rad = legs.way_to(spot.place, pose)
            measurement["target"] = (
                evidence
                | {
                    "frameId": spot.contact.frame_id,
                    "groundContact": {"x": spot.contact.x, "y": spot.contact.y},
                    "rangeMetres": range_m,
                    "horizontalOffset": round(bearing_rad / link.settings.lens.horizontal_view_rad, 3),
                    "uncertaintyMetres": None,
                }
                | self._sight.labels
            )
        return measurement

    def step(self) -> None:
        link, sight = self._link, self._sight
        news = (self._body.view().pose, sight.spot, sight.looks)
        if self._under_way or not link.connected or (news == self._told and link.now_s - self._told_s < REFRESH_S):
            return
        if measurement := self.now():
            report = {"sessionId": link.session_id, "locomotionMeasurement": measurement}
            if sight.looks != self._looks_told and sight.looked_s > -math.inf:
                report["perception"] = self._perception()
            self._told, self._told_s, self._looks_told, self._under_way = news, link.now_s, sight.looks, True
            link.post(Route.TELEMETRY, report, lambda _: setattr(self, "_under_way", False))

    def _perception(self) -> Json:
        """MetaHuman refuses one that has any other field."""
        link, sight = self._link, self._sight
        age_s = link.now_s - sight.looked_s
        objects = [
            {"label": str(target), "trackId": str(target), "box": vars(seen.box)}
            for target, seen in sight.tracks.items()
            if seen and seen.seen_s == sight.looked_s and seen.box.width > 0 and seen.box.height > 0
        ]
        return {
            "version": 1,
            "robotId": link.session_id,
            "epoch": self._body.view().epoch,
            "gatewayInstance": link.instance,
            "frameCounter": sight.looks,
            "timeBasis": "gateway_receipt",
            "observedAt": link.timestamp(age_s),
            "expiresAt": link.timestamp(age_s - SIGHTING_LIFE_S),
            "backend": "ainekio",
            "model": "colours and markers",
            "queryId": sight.query_id,
            "summary": f"Seen: {', '.join(str(each['label']) for each in objects) or 'none of the targets'}.",
            "objects": objects,
            "uncertainties": ["A patch of colour is not known to be any particular thing."],
        }

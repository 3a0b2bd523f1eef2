"""Answers MetaHuman's camera reads: with a still that is exposed after the request, or by choosing a target.

A read is no action: it holds no slot and dies with its stream, so its answer is not kept on disk.
"""

import base64
from collections.abc import Callable

from ainekio_bridge import payloads
from ainekio_bridge.actions import Kind, Order
from ainekio_bridge.link import Link
from ainekio_bridge.measurements import Measurements
from ainekio_bridge.moves import read_contact
from ainekio_bridge.ports import Body, Fate, Fault, Reply, Route, Things
from ainekio_bridge.sight import NOT_TRACKABLE, Box, Sight
from ainekio_bridge.values import Json, as_id, as_object, as_text, is_number, malformed, unsupported
from ainekio_client import Result
from ainekio_common import bodies
from ainekio_common.causes import Refusal
from ainekio_common.conditions import HUES, read_target
from ainekio_common.ids import RecentIds
from ainekio_common.text import quoted

MAX_READS = 16
MAX_LABELS = 8
ATTEMPTS = 3

Answer = Callable[[Json], None]


class CameraReads:
    def __init__(self, link: Link, body: Body, sight: Sight, measurements: Measurements) -> None:
        self._link = link
        self._body = body
        self._sight = sight
        self._measurements = measurements
        self._ids = RecentIds()
        self._open = 0

    def hear(self, fields: Json) -> None:
        request_id = as_id(fields.get("requestId"))
        if not request_id or self._open >= MAX_READS:
            self._link.warn(f"Ignored a camera read that has no id, or that came while {MAX_READS} were open.")
            return
        # MetaHuman sends a demand for depth again after a reconnection, and to answer that costs nothing.
        if not self._ids.add(request_id) and fields.get("operation") != "depthDemand":
            return
        self._open += 1

        def answer(content: Json) -> None:
            self._post({"requestId": request_id, "sessionId": self._link.session_id} | content)

        try:
            self._serve(request_id, fields, answer)
        except Refusal as refusal:
            answer({"error": str(refusal)})

    def _serve(self, request_id: str, fields: Json, answer: Answer) -> None:
        def captured(result: Result) -> None:
            still = result.still
            answer({"visual": payloads.frame_of(still, self._link).visual()} if still else {"error": result.message})

        if (operation := fields.get("operation")) not in ("depthDemand", "release"):
            bodies.require(self._body.view().state, "camera")
        match operation:
            case None:
                self._body.start(request_id, Order(Kind.CAPTURE), captured)
            case "depthDemand":  # The estimate needs no depth, and MetaHuman asks for it before every distance.
                answer(self._measured())
            case "search":
                answer(self._search(fields.get("labels")))
            case "release":
                self._sight.search([])
                answer({"vision": {}})
            case "select":
                box, jpeg = _box(as_object(fields.get("box"))), as_object(fields.get("frame")).get("dataUrl")
                self._in_picture(jpeg, lambda things: self._select(box, things), answer)
            case "groundRange":
                frame = as_object(fields.get("sourceFrame"))
                self._in_picture(frame.get("jpeg"), lambda things: self._pin(fields, frame, things), answer)
            case _:
                raise unsupported(f"the operation {quoted(as_text(operation))}", "search, select, release")

    def _search(self, labels: object) -> Json:
        named = [as_text(label)[:80] for label in labels[:MAX_LABELS]] if isinstance(labels, list) else []
        targets = {label: read_target(label.strip().lower()) for label in named}
        if not any(targets.values()):
            raise Refusal(NOT_TRACKABLE)
        self._sight.search([target for target in targets.values() if target])
        left_out = [label for label, target in targets.items() if not target]
        return {"vision": {"queryId": self._sight.query_id, "labelsNotSearched": left_out}}

    def _select(self, box: Box, things: Things) -> Json:
        target = str(self._sight.select(box, things))
        return {"vision": {"queryId": self._sight.query_id, "trackId": target, "label": target}}

    def _pin(self, fields: Json, frame: Json, things: Things) -> Json:
        contact = read_contact(fields.get("frameId"), frame.get("frameTimestamp"), fields.get("groundContact"))
        self._sight.pin(contact, things)
        # MetaHuman takes the range only if it comes back under the names by which it asked.
        self._sight.labels = {name: as_id(fields[name]) for name in ("trackId", "queryId") if fields.get(name)}
        return self._measured()

    def _measured(self) -> Json:
        if measurement := self._measurements.now():
            return {"vision": {"locomotionMeasurement": measurement}}
        return {"error": "The robot has no estimate of its pose. Use requestMotion."}

    def _in_picture(self, encoded: object, choose: Callable[[Things], Json], answer: Answer) -> None:
        def recognised(things: Things) -> None:
            try:
                answer(choose(things))
            except Refusal as refusal:
                answer({"error": str(refusal)})

        try:
            jpeg = base64.b64decode(as_text(encoded).rpartition(",")[2])
        except ValueError as error:
            raise malformed("its picture is not base64") from error
        self._body.recognise(jpeg, tuple(HUES), recognised)

    def _post(self, answer: Json, attempts: int = ATTEMPTS) -> None:
        def answered(reply: Reply) -> None:
            if isinstance(reply, Fault) and reply.fate is not Fate.REFUSED and attempts > 1:
                self._post(answer, attempts - 1)
            else:
                self._open -= 1

        self._link.post(Route.VISUAL, answer, answered)


def _box(fields: Json) -> Box:
    shares = [share for name in ("x", "y", "width", "height") if is_number(share := fields.get(name)) and share >= 0]
    if len(shares) < 4:
        raise malformed("a box has x, y, width and height, from 0 to 1")
    return Box(*shares)

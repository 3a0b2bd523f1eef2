"""A recording's messages by the id that they concern, in a temporary database, so that memory does not grow with it.

Messages that say the same of the same id, such as a command's progress, share one row, which holds the last of them.
"""

import hashlib
import math
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from rclpy.serialization import deserialize_message

from ainekio_bag.recording import Entry, Recording, S, ns_of
from ainekio_bag.topics import GROUND_TRUTH
from ainekio_common import names
from ainekio_common.ids import still_id
from ainekio_common.names import Topic
from ainekio_common.poses import pose_of
from ainekio_msgs.msg import MotionRequest

SCHEMA = """
CREATE TABLE rows (topic TEXT, id TEXT, variant TEXT, cause TEXT, time_ns INT, last_ns INT, count INT, data BLOB);
CREATE UNIQUE INDEX by_id ON rows (topic, id, variant);
CREATE INDEX by_cause ON rows (topic, cause, time_ns);
CREATE INDEX by_time ON rows (topic, last_ns);
CREATE TABLE places (topic TEXT, time_ns INT, x_m REAL, y_m REAL, yaw_rad REAL, variance_m2 REAL);
CREATE INDEX places_by_time ON places (topic, time_ns);
"""
INSERT = """
INSERT INTO rows VALUES (:topic, :id, :variant, :cause, :time_ns, :time_ns, 1, :data)
ON CONFLICT (topic, id, variant) DO UPDATE SET last_ns = :time_ns, count = count + 1, data = :data
"""


class Key(NamedTuple):
    id: str
    variant: object = None  # What tells two rows of one id apart. None: any difference in their bytes.
    cause: str = ""  # Another id that the row is looked up by.


def _report_key(report: Any) -> Key:
    return Key(report.id, None if report.outcome else report.accepted)


KEYS: list[tuple[Topic, Callable[[Any], Key | None]]] = [
    (names.MOTION_REQUESTS, lambda request: Key(request.id) if request.kind == MotionRequest.PLAY else None),
    (names.COMMAND_REPORTS, _report_key),
    (names.MOTION_REPORTS, _report_key),
    (names.SPEECH_REPORTS, _report_key),
    (names.BRAIN_ANSWERS, _report_key),
    (names.BODY_STATUS, lambda s: Key(s.command_id, (s.boot_id, s.sequence, s.phase)) if s.command_id else None),
    (names.BODY_HEALTH, lambda health: Key(str(health.boot_id), "") if health.crash else None),
    (names.STILL_REQUEST, lambda request: Key(request.request_id, "")),
    (names.STILL_FAILURE, lambda failure: Key(failure.request_id, "")),
    (names.STILL_CHUNK, lambda c: Key(still_id(c.boot_id, c.still_number), (c.index, ns_of(c.stamp)))),
    (names.PREVIEW_CHUNK, lambda chunk: None if chunk.index else Key(str(chunk.crc32), chunk.size_bytes)),
    (names.STILLS, lambda still: Key(still.id, cause=still.origin_id)),
    (names.MISSING_STILLS, lambda missing: Key(missing.origin_id)),
    (names.UTTERANCES, lambda utterance: Key(utterance.id)),
    (names.OBJECTIVES, lambda report: Key(report.id, cause=report.step.action_id or report.step.request_id)),
    (names.CHAT_LINES, lambda line: Key(line.id)),
    (names.BATTERY_STATE, lambda _: Key("")),
]
# A state has a row for each spell in which these fields stay the same. The rows' ids count the spells.
STATES = [
    (names.SAFETY_STATE, ("permit", "lockout", "notices", "boot_id", "command_id")),
    (names.VOICE_STATE, ("muted",)),
    (names.BRAIN_LINK, ("url", "code")),
]
INDEXED = [topic for topic, _ in (*KEYS, *STATES)]
POSES = (names.ODOM, GROUND_TRUTH)  # Some bodies and older recordings have neither, so neither counts as missing.
PLACE_PERIOD_NS = S // 5
MAX_DISTANCE_M = 1e6


@dataclass(frozen=True)
class Row:
    time_ns: int  # When the first of its messages was received,
    last_ns: int  # and the last.
    count: int
    message: Any


class Place(NamedTuple):
    time_ns: int
    x_m: float
    y_m: float
    yaw_rad: float
    variance_m2: float  # Of x.


class _Spells:
    def __init__(self, fields: tuple[str, ...]) -> None:
        self._fields = fields
        self._values: list[object] = []
        self._count = 0

    def key_of(self, state: Any) -> Key:
        values = [getattr(state, field) for field in self._fields]
        self._count += values != self._values
        self._values = values
        return Key(str(self._count), "")


class Index:
    def __init__(self, recording: Recording, on_progress: Callable[[float], None]) -> None:
        """Read the whole recording. Raises BagError, and sqlite3.Error if there is no room for the database."""
        self.recording = recording
        self.database = sqlite3.connect("")  # SQLite keeps it in a file that has no name, and so is never left behind.
        self.database.executescript(SCHEMA)
        keys = {topic.name: key_of for topic, key_of in KEYS}
        keys |= {topic.name: _Spells(fields).key_of for topic, fields in STATES}
        self._placed_ns = {topic.name: -PLACE_PERIOD_NS for topic in POSES}
        for entry in recording.entries(on_progress):
            if entry.topic.name in self._placed_ns:
                self._place(entry)
            key_of = keys.get(entry.topic.name)
            if key_of and (message := recording.decode(entry)) and (key := key_of(message)):
                variant = hashlib.sha256(entry.data).hexdigest() if key.variant is None else str(key.variant)
                stored = {"topic": entry.topic.name, "variant": variant, "time_ns": entry.time_ns, "data": entry.data}
                self.database.execute(INSERT, key._asdict() | stored)

    def close(self) -> None:
        self.database.close()

    def rows(self, topic: Topic, id: str) -> list[Row]:
        """In the order recorded."""
        return list(self._select(topic, "id = ? ORDER BY +rowid", id))

    def caused_by(self, topic: Topic, id: str) -> list[Row]:
        return list(self._select(topic, "cause = ? ORDER BY time_ns", id))

    def since(self, topic: Topic, time_ns: int = 0) -> Iterator[Row]:
        """The rows that last until then or later."""
        return self._select(topic, "last_ns >= ? ORDER BY last_ns", time_ns)

    def before(self, topic: Topic, time_ns: int) -> Row | None:
        return next(self._select(topic, "last_ns < ? ORDER BY last_ns DESC", time_ns), None)

    def ids(self, *topics: Topic) -> Iterator[tuple[int, str]]:
        """Each id on any of the topics, with the time of its first message, in that order."""
        marks = ", ".join("?" * len(topics))
        query = f"SELECT min(time_ns), id FROM rows WHERE topic IN ({marks}) GROUP BY id ORDER BY 1"
        return self.database.execute(query, [topic.name for topic in topics])

    def places(self, topic: Topic) -> Iterator[Place]:
        """The poses on one of POSES, in order, and at most five a second."""
        return self._select_places(topic, "ORDER BY time_ns")

    def place_near(self, topic: Topic, time_ns: int, within_ns: int) -> Place | None:
        nearest = "AND time_ns BETWEEN ? AND ? ORDER BY abs(time_ns - ?) LIMIT 1"
        return next(self._select_places(topic, nearest, time_ns - within_ns, time_ns + within_ns, time_ns), None)

    def _place(self, entry: Entry) -> None:
        is_due = abs(entry.time_ns - self._placed_ns[entry.topic.name]) >= PLACE_PERIOD_NS
        if is_due and (odometry := self.recording.decode(entry)):
            self._placed_ns[entry.topic.name] = entry.time_ns
            pose, variance_m2 = pose_of(odometry), float(odometry.pose.covariance[0])
            if math.hypot(pose.x, pose.y) < MAX_DISTANCE_M and math.isfinite(pose.yaw + variance_m2):
                row = (entry.topic.name, entry.time_ns, pose.x, pose.y, pose.yaw, variance_m2)
                self.database.execute("INSERT INTO places VALUES (?, ?, ?, ?, ?, ?)", row)

    def _select_places(self, topic: Topic, condition: str, *values: int) -> Iterator[Place]:
        query = f"SELECT time_ns, x_m, y_m, yaw_rad, variance_m2 FROM places WHERE topic = ? {condition}"
        return map(Place._make, self.database.execute(query, (topic.name, *values)))

    def _select(self, topic: Topic, condition: str, value: object) -> Iterator[Row]:
        query = f"SELECT time_ns, last_ns, count, data FROM rows WHERE topic = ? AND {condition}"
        for time_ns, last_ns, count, data in self.database.execute(query, (topic.name, value)):
            yield Row(time_ns, last_ns, count, deserialize_message(data, topic.type))

"""Which chunks of the body link a recording holds. The link is best effort, so a node may have had more. No I/O."""

import math
from collections import defaultdict
from typing import Any

from ainekio_bag.recording import STAMP_JITTER_NS, ns_of
from ainekio_common import names
from ainekio_common.ids import still_id
from ainekio_common.names import Topic
from ainekio_msgs.msg import StillChunk


class Chunks:
    def __init__(self) -> None:
        self._held: defaultdict[tuple[str, str], int] = defaultdict(int)  # By topic and id: bit i stands for chunk i.
        self._whole_at: set[int] = set()  # The stamps of the whole JPEGs, in units of STAMP_JITTER_NS.

    def note(self, topic: Topic, chunk: Any) -> None:
        if topic is names.AUDIO_CHUNK:
            self._held[topic.name, chunk.utterance.id] |= 1 << chunk.index
        elif topic in (names.STILL_CHUNK, names.PREVIEW_CHUNK):
            key = topic.name, still_id(chunk.boot_id, chunk.still_number)
            self._held[key] |= 1 << chunk.index
            if self._held[key].bit_count() == math.ceil(chunk.size_bytes / StillChunk.CHUNK_BYTES):
                self._whole_at.add(ns_of(chunk.stamp) // STAMP_JITTER_NS)
                del self._held[key]

    def has_picture(self, stamp_ns: int) -> bool:
        """A preview frame has no id, so a picture is known by the time of its exposure."""
        return any(stamp_ns // STAMP_JITTER_NS + step in self._whole_at for step in (-1, 0, 1))

    def of_utterance(self, id: str) -> int:
        return self._held.get((names.AUDIO_CHUNK.name, id), 0).bit_count()

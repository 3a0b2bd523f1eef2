"""Puts stills together from chunks that may be lost, repeated or reordered. No I/O and no timer.

The body ends every round with its last chunk and repeats it until it is answered, so every answer here is to a
chunk. Memory is bounded by the count of transfers kept, and the body gives up on each by its own deadline.
"""

import array
import math
import zlib
from collections import OrderedDict

from sensor_msgs.msg import CompressedImage

from ainekio_camera.jpeg import first_jpeg
from ainekio_client.names import CAMERA_FRAME
from ainekio_client.words import still_id
from ainekio_msgs.msg import BodyStatus, Still, StillAck, StillChunk

MAX_TRANSFERS = 4
MAX_VERDICTS = 256
ORIGINS = {
    StillChunk.ORIGIN_REQUEST: Still.ORIGIN_REQUEST,
    StillChunk.ORIGIN_ACTION: Still.ORIGIN_ACTION,
    StillChunk.ORIGIN_UTTERANCE: Still.ORIGIN_UTTERANCE,
}


class Assembler:
    def __init__(self) -> None:
        self._transfers: OrderedDict[str, dict[int, bytes]] = OrderedDict()
        self._verdicts: OrderedDict[str, int] = OrderedDict()

    def add(self, chunk: StillChunk) -> tuple[Still | None, StillAck | None]:
        """Return the still, if this chunk completes it, and the answer to send after publishing that."""
        if chunk.protocol != BodyStatus.PROTOCOL or not 0 < chunk.size_bytes <= StillChunk.MAX_STILL_BYTES:
            return None, None
        count = math.ceil(chunk.size_bytes / StillChunk.CHUNK_BYTES)
        if chunk.index >= count or len(chunk.data) > StillChunk.CHUNK_BYTES:
            return None, None
        key, is_last = still_id(chunk.boot_id, chunk.still_number), chunk.index == count - 1
        if key in self._verdicts:
            return None, _ack(chunk, self._verdicts[key]) if is_last else None

        pieces = self._transfers.setdefault(key, {})
        if len(self._transfers) > MAX_TRANSFERS:
            self._transfers.popitem(last=False)
        pieces[chunk.index] = bytes(chunk.data)
        if len(pieces) >= count:
            data = b"".join(piece for _, piece in sorted(pieces.items()))
            if len(data) == chunk.size_bytes and zlib.crc32(data) == chunk.crc32:
                return self._conclude(key, chunk, data)
            pieces.clear()  # Any piece may be the bad one.
        if not is_last:
            return None, None
        return None, _ack(chunk, StillAck.INCOMPLETE, [index for index in range(count) if index not in pieces])

    def _conclude(self, key: str, chunk: StillChunk, data: bytes) -> tuple[Still | None, StillAck]:
        still = _still(key, chunk, data)
        del self._transfers[key]
        self._verdicts[key] = StillAck.RECEIVED if still else StillAck.DAMAGED
        if len(self._verdicts) > MAX_VERDICTS:
            self._verdicts.popitem(last=False)
        return still, _ack(chunk, self._verdicts[key])


def _ack(chunk: StillChunk, verdict: int, missing: list[int] | None = None) -> StillAck:
    bits = sum(1 << index for index in missing or ()).to_bytes(32, "little")
    return StillAck(boot_id=chunk.boot_id, still_number=chunk.still_number, verdict=verdict, missing=list(bits))


def _still(key: str, chunk: StillChunk, data: bytes) -> Still | None:
    jpeg = first_jpeg(data)
    if jpeg is None or chunk.origin not in ORIGINS or chunk.exposure_time_us <= chunk.event_time_us:
        return None
    image = CompressedImage(format="jpeg", data=array.array("B", jpeg))
    image.header.stamp, image.header.frame_id = chunk.stamp, CAMERA_FRAME
    return Still(
        id=key,
        origin=ORIGINS[chunk.origin],
        origin_id=chunk.origin_id,
        boot_id=chunk.boot_id,
        event_time_us=chunk.event_time_us,
        exposure_time_us=chunk.exposure_time_us,
        width=chunk.width,
        height=chunk.height,
        image=image,
    )

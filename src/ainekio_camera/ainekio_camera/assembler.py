"""Puts stills together from chunks that may be lost, repeated or reordered. No I/O and no timer.

The body ends every round with its last chunk and repeats it until it is answered, so every answer here is to a
chunk. Memory is bounded by the count of transfers kept, and the body gives up on each by its own deadline.
"""

from collections import OrderedDict

from ainekio_camera.pieces import Pieces, count_of, image_of, within_protocol
from ainekio_common.ids import still_id
from ainekio_msgs.msg import Still, StillAck, StillChunk

MAX_TRANSFERS = 4
MAX_VERDICTS = 256
ORIGINS = {  # Not ORIGIN_PREVIEW: a preview frame is never a still.
    StillChunk.ORIGIN_REQUEST: Still.ORIGIN_REQUEST,
    StillChunk.ORIGIN_ACTION: Still.ORIGIN_ACTION,
    StillChunk.ORIGIN_UTTERANCE: Still.ORIGIN_UTTERANCE,
}


class Assembler:
    def __init__(self) -> None:
        self._transfers: OrderedDict[str, Pieces] = OrderedDict()
        self._verdicts: OrderedDict[str, int] = OrderedDict()

    def add(self, chunk: StillChunk) -> tuple[Still | None, StillAck | None]:
        """Return the still, if this chunk completes it, and the answer to send after publishing that."""
        if not within_protocol(chunk) or chunk.origin not in ORIGINS:
            return None, None
        key, is_last = still_id(chunk.boot_id, chunk.still_number), chunk.index == count_of(chunk) - 1
        if key in self._verdicts:
            return None, _ack(chunk, self._verdicts[key]) if is_last else None

        pieces = self._transfers.setdefault(key, Pieces())
        if len(self._transfers) > MAX_TRANSFERS:
            self._transfers.popitem(last=False)
        if data := pieces.add(chunk):
            return self._conclude(key, chunk, data)
        return None, _ack(chunk, StillAck.INCOMPLETE, pieces.missing(chunk)) if is_last else None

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
    image = image_of(chunk, data)
    if image is None or chunk.exposure_time_us <= chunk.event_time_us:
        return None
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

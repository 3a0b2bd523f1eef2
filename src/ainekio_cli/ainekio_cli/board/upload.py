"""The host's side of one update: what to send next, and what the body's answers mean. No I/O.

It uses only the two messages that never change, so it works whatever protocol the body speaks.
"""

import hashlib
import hmac
import struct
from collections.abc import Callable

from ainekio_cli.board.image import Image
from ainekio_common.causes import FAILED, OK, REJECTED, Cause
from ainekio_common.link_key import SIMULATED_KEY
from ainekio_msgs.msg import BodyUpdate
from ainekio_msgs.msg import BodyUpdateStatus as Status

PIECE_BYTES = 1024
FAILURES = {
    Status.FAILURE_UNSUPPORTED: Cause("unsupported", REJECTED, "This body's firmware cannot be replaced this way."),
    Status.FAILURE_NOT_OPERATOR: Cause("not_permitted", REJECTED, "This is not the key of the robot's link."),
    Status.FAILURE_MOVING: Cause("busy", REJECTED, "The update gave way to a motion or a stop. Try again at rest."),
    Status.FAILURE_BATTERY: Cause("battery_low", REJECTED, "An update needs a good battery. Charge or connect it."),
    Status.FAILURE_WRONG_TARGET: Cause("wrong_target", REJECTED, "The body says that this image is not for it."),
    Status.FAILURE_WRONG_HASH: Cause("wrong_hash", FAILED, "The image was damaged on its way into flash. Try again."),
    Status.FAILURE_FLASH: Cause("flash_failed", FAILED, "The board could not store or accept the image."),
}
CUT_OFF = Cause("interrupted", FAILED, "The update was interrupted, and the body keeps its firmware. Try again.")
ROLLED_BACK = Cause("rolled_back", FAILED, "The new firmware did not stay joined, so the body is back on its old one.")
ONLY_SIMULATED = "That was the simulated body. To update a real one, start Ainekio with body:=robot."


class Upload:
    def __init__(self, image: Image, read_key: Callable[[], bytes]) -> None:
        self.received_bytes = 0
        self.all_sent = False
        self.ending: Cause | None = None
        self._image, self._read_key = image, read_key
        self._boot_id = 0
        self._offer: BodyUpdate | None = None

    def next_message(self) -> BodyUpdate:
        """It is safe to send this again and again."""
        if self._offer is None:
            return BodyUpdate()
        self._offer.offset = self.received_bytes
        self._offer.data = self._image.program[self.received_bytes : self.received_bytes + PIECE_BYTES]
        self.all_sent |= self.received_bytes + PIECE_BYTES >= len(self._image.program)
        return self._offer

    def hear(self, status: Status) -> bool:
        """Return whether there is something new to send. Raises SetupError if there is no key."""
        if self._offer is None:
            if status.state == Status.STATE_IDLE:  # Any other state passes by itself.
                self._boot_id, self._offer = status.boot_id, self._make_offer(status)
            return self._offer is not None
        if status.boot_id != self._boot_id:
            if status.state != Status.STATE_ON_TRIAL:
                self.ending = self._after_reboot(status)
        elif status.ticket == self._offer.ticket:
            before, self.received_bytes = self.received_bytes, max(self.received_bytes, status.received_bytes)
            return before < self.received_bytes < len(self._image.program)
        elif (status.ticket - self._offer.ticket) % 2**32 < 2**31:  # Else it is an old answer.
            self.ending = FAILURES.get(status.failure, CUT_OFF)
        return False

    def _make_offer(self, status: Status) -> BodyUpdate:
        size_bytes, sha256 = len(self._image.program), hashlib.sha256(self._image.program).digest()
        claim = b"ainekio update" + struct.pack("<II", status.ticket, size_bytes) + sha256
        # A body with no build id cannot be updated. It needs no key to be asked, and will say so.
        keyless = status.simulated or not any(status.build_id)
        proof = hmac.digest(SIMULATED_KEY if keyless else self._read_key(), claim, "sha256")
        return BodyUpdate(ticket=status.ticket, size_bytes=size_bytes, sha256=list(sha256), proof=list(proof))

    def _after_reboot(self, status: Status) -> Cause:
        if not self.all_sent:
            return CUT_OFF
        if bytes(status.build_id) != self._image.build_id:
            return ROLLED_BACK
        kept = f"The body has rejoined with firmware {self._image.version}, and keeps it."
        return OK.about(what=f"{kept} {ONLY_SIMULATED}" if status.simulated else kept)

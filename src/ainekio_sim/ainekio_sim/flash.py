"""The simulated board's flash: a file for each slot, which outlives the simulator."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ainekio_common.home import store_state
from ainekio_sim.firmware import ffi, lib

FILES = {
    lib.AK_SLOT_LATCH: "estop_latch.bin",
    lib.AK_SLOT_CALIBRATION_EVEN: "calibration_even.bin",
    lib.AK_SLOT_CALIBRATION_ODD: "calibration_odd.bin",
    lib.AK_SLOT_MUTE: "mute.bin",
    lib.AK_SLOT_CUTOFF: "cutoff.bin",
    lib.AK_SLOT_TRIAL: "trial.bin",
}


class Flash:
    """Each record is also kept in memory, so a running simulator loses none if its files are deleted."""

    def __init__(self, folder: Path, synced: bool = False) -> None:
        """A real robot's records are `synced`, so that its e-stop and its limits outlast a loss of power."""
        self._folder, self._synced = folder, synced
        self._held: dict[int, bytes] = {}
        self._needs_file = True

    @contextmanager
    def at_the_factory(self) -> Iterator[None]:
        """What is stored meanwhile is held even if no file can be written."""
        self._needs_file = False
        yield
        self._needs_file = True

    def load(self, slot: int, record: Any, capacity: int) -> int:
        try:
            self._held[slot] = (self._folder / FILES[slot]).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError:
            self._held.setdefault(slot, b"")  # As a damaged record, which the firmware takes on the safe side.
        if (stored := self._held.get(slot)) is None:
            return -1
        ffi.memmove(record, stored, min(len(stored), capacity))
        return len(stored)

    def store(self, slot: int, record: Any, size: int) -> bool:
        content = bytes(record[0:size])
        try:
            store_state(self._folder / FILES[slot], content, self._synced)
        except OSError:
            if self._needs_file:
                return False
        self._held[slot] = content
        return True

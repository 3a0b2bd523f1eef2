"""The simulated board: gives the firmware its drivers, and runs its two tasks as threads."""

import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ainekio_client.home import replace_file, ros_domain
from ainekio_client.names import JOINTS
from ainekio_sim.camera import Camera
from ainekio_sim.firmware import ffi, lib
from ainekio_sim.model import STILL_SIZE
from ainekio_sim.physics import TICK_S, Physics

MAX_CATCH_UP_S = 0.1


class Board:
    def __init__(self, physics: Physics, camera: Camera, battery_v: float, latch_file: Path) -> None:
        self._physics = physics
        self._camera = camera
        self._battery_v = battery_v
        self._latch_file = latch_file
        self._running = True
        self._threads: list[threading.Thread] = []
        # C keeps only pointers to these, so they must stay referenced.
        self._callbacks: list[object] = []
        self._held_jpeg: object = None

    def boot(self, namespace: str, after_tick: Callable[[], None]) -> None:
        """Start the firmware. `after_tick` is called on the tick's thread, where the physics may be read."""
        drivers: Any = ffi.new("ak_drivers *")
        self._install(drivers, write_servos=self._write_servos, read_battery=self._read_battery)
        self._install(drivers, load_latch=self._load_latch, store_latch=self._store_latch)
        self._install(drivers.camera, take=self._take_frame, release=self._camera.release)
        _check(lib.ak_host_open(drivers, secrets.randbits(32), ros_domain(), namespace.encode()))
        self._threads = [
            threading.Thread(target=self._servo_task, args=(after_tick,), name="servo", daemon=True),
            threading.Thread(target=self._link_task, name="link", daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def power_off(self) -> None:
        self._running = False
        for thread in self._threads:
            thread.join()
        lib.ak_host_close()

    def _install(self, struct: Any, **drivers: Callable[..., object]) -> None:
        for name, driver in drivers.items():
            callback = ffi.callback(ffi.typeof(getattr(struct, name)), driver)
            self._callbacks.append(callback)
            setattr(struct, name, callback)

    def _servo_task(self, after_tick: Callable[[], None]) -> None:
        due_s = time.monotonic()
        while self._running:
            lib.ak_host_tick()
            self._physics.tick(*self._pulses)
            self._camera.vsync(self._physics.data.qpos, lib.ak_host_now_us())
            after_tick()
            # After a stall, the simulation carries on from now: a burst of ticks would be a burst of motion.
            due_s = max(due_s + TICK_S, time.monotonic() - MAX_CATCH_UP_S)
            time.sleep(max(0.0, due_s - time.monotonic()))

    def _link_task(self) -> None:
        while self._running:
            _check(lib.ak_host_spin())

    def _write_servos(self, angle_cdeg: Any, powered: int) -> None:
        self._pulses = (list(angle_cdeg[0 : len(JOINTS)]), powered)

    def _read_battery(self) -> int:
        return round(self._battery_v * 1000)

    def _load_latch(self, record: Any) -> int:
        if not self._latch_file.exists():
            return -1
        stored = self._latch_file.read_bytes()
        ffi.memmove(record, stored, min(len(stored), lib.AK_LATCH_RECORD_BYTES))
        return len(stored)

    def _store_latch(self, record: Any) -> bool:
        try:
            replace_file(self._latch_file, bytes(record[0 : lib.AK_LATCH_RECORD_BYTES]))
        except OSError:
            return False
        return True

    def _take_frame(self, out: Any) -> bool:
        if (frame := self._camera.take()) is None:
            return False
        out.jpeg = self._held_jpeg = ffi.from_buffer("uint8_t[]", frame.jpeg)
        out.size, out.exposure_us = len(frame.jpeg), frame.exposure_us
        out.width, out.height = STILL_SIZE
        return True


def _check(succeeded: bool) -> None:
    if not succeeded:
        raise RuntimeError(f"the firmware's ROS layer failed: {ffi.string(lib.ak_host_error())!r}")

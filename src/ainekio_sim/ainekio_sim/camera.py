"""The head camera, behaving as esp32-camera does with one frame buffer.

The buffer is filled as soon as it is free and then waits, however long, to be taken. So the first frame taken after
a pause shows the moment of the previous release. Rendering has a thread of its own, at low priority, and works on a
copy of the pose: neither the tick nor the link ever waits for it.
"""

import os
import threading
from concurrent.futures import Future
from dataclasses import dataclass
from queue import SimpleQueue

import cv2
import mujoco
import numpy as np
from numpy.typing import NDArray

from ainekio_client.names import CAMERA_FRAME
from ainekio_sim.model import STILL_SIZE

JPEG_QUALITY = 80
NICENESS = 10


@dataclass(frozen=True)
class Frame:
    jpeg: bytes
    exposure_us: int


class Camera:
    def __init__(self, model: mujoco.MjModel) -> None:
        """Raises whatever MuJoCo does if this machine cannot render."""
        self._model = model
        self._frame: Frame | None = None
        self._free = True
        self._exposures: SimpleQueue[tuple[NDArray[np.float64], int] | None] = SimpleQueue()
        opened: Future[None] = Future()
        self._thread = threading.Thread(target=self._render, args=(opened,), name="camera", daemon=True)
        self._thread.start()
        opened.result()

    def vsync(self, qpos: NDArray[np.float64], now_us: int) -> None:
        """Tick thread: expose this pose, if the buffer is free."""
        if self._free:
            self._free = False
            self._exposures.put((qpos.copy(), now_us))

    def take(self) -> Frame | None:
        """Link thread: return the frame in the buffer, if it is full."""
        return self._frame

    def release(self) -> None:
        """Link thread: hand the buffer back."""
        self._frame = None
        self._free = True

    def close(self) -> None:
        self._exposures.put(None)
        self._thread.join()

    def _render(self, opened: Future[None]) -> None:
        os.nice(NICENESS)  # On Linux that is this thread alone, and the ones that the software renderer starts.
        width, height = STILL_SIZE
        try:
            renderer = mujoco.Renderer(self._model, height, width)
        except Exception as error:
            opened.set_exception(error)
            return
        opened.set_result(None)
        data = mujoco.MjData(self._model)
        with renderer:
            while exposure := self._exposures.get():
                data.qpos[:], exposure_us = exposure
                mujoco.mj_forward(self._model, data)
                renderer.update_scene(data, CAMERA_FRAME)
                pixels = cv2.cvtColor(renderer.render(), cv2.COLOR_RGB2BGR)
                _, jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
                self._frame = Frame(jpeg.tobytes(), exposure_us)

"""`ainekio update`: replaces the firmware over the locked link."""

import sys
import time
from argparse import Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

from rclpy.node import Node

from ainekio_cli.board.image import read_image
from ainekio_cli.board.upload import CUT_OFF, Upload
from ainekio_cli.exiting import keep_open
from ainekio_cli.printing import show
from ainekio_common import causes, link_key, names
from ainekio_common.runtime.connection import client
from ainekio_msgs.msg import BodyUpdateStatus

REPEAT_S = 0.15
SILENCE_S = 15.0
REJOIN_S = 360.0  # The new firmware's trial, and then as long again for the old.
NO_BODY = causes.Cause("no_body", causes.REJECTED, "The body is not answering. Check it with `ainekio doctor`.")
NOT_BACK = causes.Cause(
    "outcome_unknown",
    causes.FAILED,
    "The body has not said which firmware it keeps. Switch it off and on: unless it kept the new, it boots the old.",
)


class Updater:
    def __init__(self, node: Node) -> None:
        self._answers: SimpleQueue[BodyUpdateStatus] = SimpleQueue()
        self._publisher = names.BODY_UPDATE.publisher(node)
        names.BODY_UPDATE_STATUS.subscribe(node, self._answers.put)

    def send(self, upload: Upload, size_bytes: int) -> causes.Cause:
        silent, due_s, tenths = NO_BODY, 0.0, 0
        heard_s = advanced_s = time.monotonic()
        while upload.ending is None:
            if time.monotonic() - advanced_s > REJOIN_S:  # A body whose trial never ends goes on answering.
                return NOT_BACK
            if time.monotonic() - heard_s > SILENCE_S and not upload.all_sent:
                return silent
            if time.monotonic() >= due_s:
                self._publisher.publish(upload.next_message())
                due_s = time.monotonic() + REPEAT_S
            with suppress(Empty):
                if upload.hear(self._answers.get(timeout=max(0.0, due_s - time.monotonic()))):
                    due_s, advanced_s = 0.0, time.monotonic()
                silent, heard_s = CUT_OFF, time.monotonic()
            if tenths < (tenths := 10 * upload.received_bytes // size_bytes):
                then = " The body lies down, restarts, stands up and rejoins." if tenths == 10 else ""
                print(f"Sent {10 * tenths}%.{then}", file=sys.stderr)
        return upload.ending


def run(options: Namespace) -> int:
    image = read_image(Path(options.image).expanduser())
    updater = keep_open(client(Updater, options.namespace))
    ending = updater.send(Upload(image, partial(link_key.read, options.namespace)), len(image.program))
    return show(ending.result("", "update"), options)

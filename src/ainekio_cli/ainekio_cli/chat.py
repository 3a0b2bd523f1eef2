"""`ainekio chat`: types to the brain, and prints what is heard and what it replies."""

import json
import sys
import threading
from argparse import Namespace
from queue import SimpleQueue

from ainekio_cli.exiting import keep_open
from ainekio_cli.files import typed_lines
from ainekio_cli.printing import show
from ainekio_client import Chat, Result
from ainekio_common import causes
from ainekio_common.runtime.connection import wait_for
from ainekio_common.text import plain
from ainekio_msgs.msg import ChatLine

FIELDS = ("id", "kind", "text", "outcome", "code", "message")


def run(options: Namespace) -> int:
    """Say the given words, or else each line of standard input. Return 0 if the brain took them all."""
    replied = threading.Event()

    def on_line(line: ChatLine) -> None:
        if line.kind == ChatLine.KIND_TYPED:  # It is on the screen already, and `send` returns its outcome.
            return
        if options.json:
            print(json.dumps({name: getattr(line, name) for name in FIELDS}), flush=True)
        elif line.text:
            trouble = "" if line.outcome == causes.COMPLETED else f" ({line.message})"
            print(f"{line.kind}: {plain(line.text + trouble)}", flush=True)
        if line.kind == ChatLine.KIND_REPLY:
            replied.set()

    chat = keep_open(Chat.connect(options.namespace, on_line=on_line))
    if not wait_for(chat.reachable):
        return show(causes.NO_BRIDGE.result("", options.command), options)
    _name_faults(chat)
    if not options.words and sys.stdin.isatty():
        return _converse(chat, options)
    took_all, took_last = True, False
    for text in [" ".join(options.words)] if options.words else filter(str.strip, typed_lines()):
        replied.clear()
        took_last = _tell(chat.send(text), options)
        took_all &= took_last
    if took_last:
        replied.wait(min(options.wait, threading.TIMEOUT_MAX))
    return 0 if took_all else 1


def _converse(chat: Chat, options: Namespace) -> int:
    """A person's "stop" must not stay unread while an earlier line waits for the brain."""
    taken: SimpleQueue[bool] = SimpleQueue()
    count = 0
    for text in filter(str.strip, typed_lines()):
        chat.start_send(text).add_done_callback(lambda sent: taken.put(_tell(sent.result(), options)))
        count += 1
    return 0 if sum(taken.get() for _ in range(count)) == count else 1


def _tell(result: Result, options: Namespace) -> bool:
    """Return whether the brain took the line."""
    if options.json or not result.completed:
        show(result, options)
        sys.stdout.flush()
    return result.completed


def _name_faults(chat: Chat) -> None:
    if (link := chat.link) and link.connected:  # Otherwise each line is refused with the reason.
        for code, message in ((link.code, link.message), (link.voice_code, link.voice_message)):
            if code != causes.OK.code:
                print(message, file=sys.stderr)

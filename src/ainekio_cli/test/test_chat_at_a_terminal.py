"""`ainekio chat` at a terminal, with a brain that takes no line until it is stopped."""

from argparse import Namespace
from concurrent.futures import Future
from types import SimpleNamespace

from ainekio_cli import chat
from ainekio_common import causes


def test_a_stop_is_sent_while_an_earlier_line_still_waits(monkeypatch, capsys):
    sent = {}

    def start_send(text):
        sent[text] = Future()
        if text == "stop":
            sent["wave"].set_result(causes.STOPPED.result(""))
            sent["stop"].set_result(causes.OK.about(what="Stopped.").result(""))
        return sent[text]

    busy_brain = SimpleNamespace(reachable=lambda: True, link=None, start_send=start_send)
    monkeypatch.setattr(chat, "Chat", SimpleNamespace(connect=lambda *_, **__: busy_brain))
    monkeypatch.setattr(chat, "keep_open", lambda opened: opened)
    monkeypatch.setattr(chat, "typed_lines", lambda: iter(["wave", "stop"]))
    monkeypatch.setattr("sys.stdin", SimpleNamespace(isatty=lambda: True))
    assert chat.run(Namespace(words=[], json=False, namespace="")) == 1
    assert causes.STOPPED.message in "".join(capsys.readouterr())

"""speech:=local with the real Whisper and Piper: a robot that obeys speech, and ears and a voice for any client."""

import numpy as np
import pytest

import voices
from ainekio_client import Chat, Simulator, Voice
from ainekio_common import names
from ainekio_common.runtime.mailbox import Mailbox
from ainekio_msgs.msg import BrainLink
from live import Live
from waiting import PATIENCE_S, until


@pytest.fixture(scope="module")
def live(ros_domain, tmp_path_factory):
    with Live(tmp_path_factory.mktemp("speech")) as live:
        live.lines, live.heard, live.speeches, live.voice = [], [], [], None

        def attach():
            Chat(live.node, on_line=live.lines.append)
            names.SPEECH_REPORTS.subscribe(live.node, live.speeches.append)
            live.simulator, live.voice = Simulator(live.node), Voice(live.node)
            live.voice.listen_for_lines(live.heard.append)

        Mailbox(live.node).post(attach)
        live.up("speech:=local", "dashboard:=false")
        until(lambda: live.voice.reachable() and live.voice.has_speech)
        yield live


def speak_to(live, text, then_quiet_s=0.0):
    """In a voice that is the same each time, which Piper's is not."""
    said = voices.as_samples(np.append(voices.speech(text, words_a_minute=150), voices.silence(then_quiet_s)))
    until(lambda: not (live.voice.state.gated or live.voice.state.speech_id))
    live.lines.clear()
    assert live.simulator.hear(said).completed


def outcome(live):
    return until(lambda: [line for line in live.lines if line.kind == "heard"])[0].code


def test_with_no_brain_it_does_what_it_is_asked_by_name_or_in_answer_and_nothing_else(live):
    speak_to(live, "Please sit down.")
    assert (outcome(live), live.heard, live.reports) == ("not_addressed", [], [])
    until(lambda: "does not call the robot" in live.log)
    assert "sit down" not in live.log

    speak_to(live, "Okay, robot.")
    until(lambda: [report for report in live.speeches if report.outcome and report.command == "say Yes?"])
    speak_to(live, "Please sit down.")
    assert (outcome(live), live.reports[-1].command, live.reports[-1].source) == ("ok", "sit", "brain")
    line = until(lambda: live.heard[1:])[0]
    assert ("sit down" in line.text, line.addressed, line.still.origin_id) == (True, True, line.id)


def test_a_spoken_stop_needs_no_name_and_halts_an_operators_walk(live):
    walk = live.robot.start("left", 20)
    until(lambda: live.robot.state.moving)
    live.heard.clear()
    speak_to(live, "Please stop.")
    assert (walk.result(PATIENCE_S).code, outcome(live)) == ("stopped", "ok")
    assert until(lambda: live.heard)[-1].text == "Stop."


def test_a_stop_that_is_pressed_just_after_a_request_cancels_it(live):
    speak_to(live, "Okay, robot. Please sit down.", then_quiet_s=0.3)
    assert (live.robot.stop().completed, outcome(live)) == (True, "stopped")


def test_words_are_spoken_and_a_mistyped_file_is_not(live):
    code, result = live.cli("say", "Hello", "there")
    assert (code, result["command"], result["played_s"] > 0.4) == (0, "say Hello there", True)
    assert [live.cli("say", said)[1]["code"] for said in ("helo.wav", "...", "a " * 501)] == [
        "bad_sound",
        "malformed",
        "malformed",
    ]


def test_a_line_is_left_to_a_brain_if_there_is_one(live):
    link = names.BRAIN_LINK.publisher(live.node)
    timer = live.node.create_timer(0.2, lambda: link.publish(BrainLink(connected=True)))
    until(lambda: not live.voice.state.gated)
    live.heard.clear()
    live.reports.clear()
    assert live.cli("sim", "hear", "--text", "Robot, please stand up.")[0] == 0
    assert until(lambda: live.heard)[0].addressed
    assert live.robot.do("stand", id="own").completed
    live.node.destroy_timer(timer)
    assert {report.id for report in live.reports} == {"own"}

"""Hearing and speaking in a running stack, as an owner uses them."""

import asyncio
import threading
from concurrent.futures import Future
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

import voices
from ainekio_bridge.actions import Kind, Order
from ainekio_bridge.background import Background
from ainekio_bridge.robot_body import Clients, RobotBody
from ainekio_client import Robot, Voice
from ainekio_common import names, sound
from ainekio_common.runtime.connection import client
from ainekio_common.runtime.mailbox import Mailbox
from ainekio_msgs.msg import AudioChunk, AudioStatus, Still
from live import Live, frozen
from waiting import PATIENCE_S, until

LONG = voices.as_samples(np.tile(voices.speech("The robot walked on and on along the hall. ", dbfs=-20), 50))[:1920000]


@pytest.fixture(scope="module")
def live(ros_domain, tmp_path_factory):
    with Live(tmp_path_factory.mktemp("voice")) as live:
        live.heard, live.recording, live.published, live.voice = [], [], [], None

        def attach():
            for topic in (names.AUDIO_CHUNK, names.AUDIO_STATUS):
                topic.subscribe(live.node, live.recording.append)
            names.UTTERANCES.subscribe(live.node, live.published.append)
            live.voice = Voice(live.node)
            live.voice.listen(live.heard.append)

        Mailbox(live.node).post(attach)
        live.up()
        until(lambda: live.voice.reachable() and live.voice.state.microphone)
        yield live


@pytest.fixture(scope="module")
def hello_wav(tmp_path_factory):
    path = tmp_path_factory.mktemp("sounds") / "héllo robot.wav"
    mono = soxr.resample(voices.speech("Hello, little robot.", dbfs=-25) / 32768, 16000, 44100)
    soundfile.write(path, np.column_stack([mono, mono]), 44100, "PCM_24")
    return str(path)


def hear(live, path):
    """Return the one utterance that was handed over since the last call, which is this file's."""
    assert live.cli("sim", "hear", path)[0] == 0
    until(lambda: live.heard)
    (heard,) = live.heard
    assert [utterance.id for utterance in until(lambda: live.published)] == [heard.id]
    live.heard.clear()
    live.published.clear()
    return heard


def let_pass(live, duration_s):
    """By the body's clock."""
    end_us = live.statuses[-1].body_time_us + duration_s * 1e6
    until(lambda: live.statuses[-1].body_time_us > end_us)


def test_a_wav_heard_in_the_room_comes_as_one_utterance_with_its_own_still(live, hello_wav):
    heard = hear(live, hello_wav)
    assert (heard.utterance.ending, heard.still.origin) == ("silence", Still.ORIGIN_UTTERANCE)
    assert heard.still.origin_id == heard.id
    assert heard.still.exposure_time_us > heard.utterance.closed_time_us
    assert len(heard.samples) > soundfile.info(hello_wav).duration * 16000
    assert heard.samples.max() > 3000


def test_a_listeners_mistake_is_logged_and_costs_no_one_an_utterance_or_a_stop(live, hello_wav, caplog):
    mistakes, later = [lambda: 1 / 0], []
    live.voice.listen(lambda _: mistakes and mistakes.pop()())
    live.voice.listen(later.append)
    heard = hear(live, hello_wav)
    assert until(lambda: later)[0] is heard
    assert "ZeroDivisionError" in caplog.text
    assert live.robot.stop().completed


def test_the_robot_says_a_wav_and_does_not_hear_itself(live, hello_wav):
    live.recording.clear()
    code, result = live.cli("say", hello_wav)
    assert (code, result["played_s"]) == (0, pytest.approx(soundfile.info(hello_wav).duration, abs=0.001))
    let_pass(live, 1.5)
    assert not any(isinstance(message, AudioChunk) for message in live.recording)


@pytest.mark.parametrize("code", ["stopped", "withdrawn"])
def test_a_stop_or_a_cancel_silences_the_longest_speech(live, code):
    progress = []
    future = live.voice.start_say(LONG, id=code, on_progress=progress.append)
    until(lambda: future.done() or (progress and progress[-1].played_s))
    live.cli("stop") if code == "stopped" else live.voice.cancel(code)
    result = future.result()
    assert (result.outcome, result.code) == ("cancelled", code)
    assert 0 < result.played_s < 60
    until(lambda: not live.voice.state.gated)


@pytest.mark.parametrize(("how", "code"), [("cancel", "withdrawn"), ("own", "stopped"), ("another's", "stopped")])
def test_a_speech_that_is_stopped_or_cancelled_while_its_sound_is_made_is_not_played(live, how, code):
    begun, sound = threading.Event(), Future()
    future = live.voice.start_say(lambda: begun.set() or sound.result(PATIENCE_S), id=f"slow {how}")
    assert begun.wait(PATIENCE_S)
    {"cancel": lambda: live.voice.cancel("slow cancel"), "own": live.robot.stop}.get(how, lambda: live.cli("stop"))()
    sound.set_result(LONG)
    result = future.result(PATIENCE_S)
    assert (result.outcome, result.code, result.played_s) == ("cancelled", code, 0)


def test_a_reboot_during_speech_yields_no_utterance_of_the_robots_own_voice(live):
    progress = []
    future = live.voice.start_say(LONG, on_progress=progress.append)
    until(lambda: progress and progress[-1].played_s)
    live.recording.clear()
    assert live.cli("sim", "reboot")[0] == 0
    assert not future.result(PATIENCE_S).completed
    let_pass(live, 2)
    assert not any(isinstance(message, AudioChunk) for message in live.recording)


def test_a_speech_whose_id_was_used_before_is_not_spoken_twice(live):
    assert [live.voice.say(LONG[:4000], id="once").code for _ in range(2)] == ["ok", "duplicate_id"]
    until(lambda: not live.voice.state.gated)


def test_a_mistake_in_on_progress_cancels_the_speech(live, caplog):
    assert live.voice.start_say(LONG, on_progress=lambda _: 1 / 0).result(PATIENCE_S).code == "withdrawn"
    assert "ZeroDivisionError" in caplog.text
    until(lambda: not live.voice.state.gated)


def test_the_brains_speech_right_behind_its_unfinished_stop_is_spoken(live):
    codes = {}

    async def stop_and_speak(clients):
        async with asyncio.TaskGroup() as group:
            body = RobotBody(clients, Background(group, lambda: None), "", lambda: 0)
            speech = Order(Kind.SPEECH, sound=sound.to_wav(LONG[:24000]))
            with frozen(live.pid("control")):  # So that the speech is ready before the stop is answered.
                for id, order in (("stop", Order(Kind.STOP)), ("speech", speech)):
                    body.start(id, order, lambda result: codes.update({result.id: result.code}))
                await asyncio.to_thread(let_pass, live, 0.2)
            await asyncio.to_thread(until, lambda: len(codes) == 2)

    with client(Clients, live.namespace) as clients:
        until(lambda: clients.driver.reachable() and clients.voice.reachable())
        asyncio.run(stop_and_speak(clients))
    assert codes == {"stop": "ok", "speech": "ok"}
    until(lambda: not live.voice.state.gated)


def test_the_robot_never_walks_for_the_brain_while_it_speaks(live):
    with Robot.connect(live.namespace, source="brain") as robot, Voice.connect(live.namespace, source="brain") as voice:
        until(lambda: robot.reachable() and voice.reachable())
        progress = []
        speech = voice.start_say(LONG[:48000], on_progress=progress.append)
        until(lambda: progress and progress[-1].played_s)
        until(lambda: voice.state.gated)
        walk = robot.start("walk", 20)
        until(lambda: not voice.state.gated)
        assert (walk.done(), speech.done()) == (False, False)

        own = live.voice.start_say(LONG)
        assert (walk.result(PATIENCE_S).code, robot.do("walk").code) == ("preempted", "busy")
        permit = robot.state.permit
        live.robot.stop()
        assert (own.result(PATIENCE_S).code, speech.result(PATIENCE_S).code) == ("stopped", "preempted")
        until(lambda: permit != robot.state.permit == live.robot.state.permit)
        assert robot.do("stand").completed


def test_a_recording_played_into_the_stack_yields_no_utterance(live, hello_wav):
    live.recording.clear()
    hear(live, hello_wav)
    recording = list(live.recording)
    killed = live.signal("companion")  # Its successor has never seen the utterance's id.
    until(lambda: live.children().get("companion", killed) != killed)
    let_pass(live, 2.5)
    publishers = {topic.type: topic.publisher(live.node) for topic in (names.AUDIO_CHUNK, names.AUDIO_STATUS)}

    def play():
        for message in recording:
            publishers[type(message)].publish(message)
        let_pass(live, 0.2)
        return "Ignoring audio" in live.log

    until(play)
    play()
    hear(live, hello_wav)


def test_a_mute_lasts_through_a_reboot_until_it_is_cleared(live, hello_wav):
    assert live.cli("mute")[0] == 0
    until(lambda: live.voice.state.muted and not live.voice.state.mute_pending)
    assert live.cli("sim", "reboot")[0] == 0
    assert live.cli("status")[1]["microphone"] == "muted"
    assert "ainekio mute --clear" in live.open_cli("status").communicate()[0]
    diagnostics, name = [], f"{live.namespace}/voice: microphone"
    Mailbox(live.node).post(lambda: names.DIAGNOSTICS.subscribe(live.node, lambda got: diagnostics.extend(got.status)))
    assert "muted" in until(lambda: [status.message for status in diagnostics if status.name == name])[0]
    live.recording.clear()
    assert live.cli("sim", "hear", hello_wav)[0] == 0
    assert live.recording
    assert not any(isinstance(message, AudioChunk) for message in live.recording)
    assert live.cli("mute", "--clear")[0] == 0
    assert live.cli("status")[1]["microphone"] == "on"
    hear(live, hello_wav)


def test_a_mute_that_the_body_has_not_heard_lasts_through_a_restart_of_voice(live, hello_wav):
    assert live.cli("sim", "set", "link_loss", "1")[0] == 0
    try:
        assert live.voice.mute().code == "unconfirmed"
        killed = live.signal("companion")
        until(lambda: live.children().get("companion", killed) != killed)
        restarted = live.node.get_clock().now().to_msg().sec
        state = until(lambda: (state := live.voice.state) and state.stamp.sec > restarted and state)
        assert (state.muted, state.mute_pending, state.body_connected) == (True, True, False)
    finally:
        live.cli("sim", "set", "link_loss", "0")
    until(lambda: (state := live.voice.state) and not state.mute_pending)
    until(lambda: isinstance(status := live.recording[-1], AudioStatus) and status.muted and status.mute_stored)
    until(lambda: not list(Path(live.environment["ROS_HOME"]).rglob("mute_undelivered.json")))
    assert live.cli("mute", "--clear")[0] == 0
    hear(live, hello_wav)


def test_a_file_that_is_no_sound_is_refused(live):
    for verb in (["say"], ["sim", "hear"]):
        code, result = live.cli(*verb, __file__)
        assert (code, result["code"]) == (1, "bad_sound")


def test_the_brain_may_not_unmute(live):
    with Voice.connect(live.namespace, source="brain") as brain:
        assert brain.unmute().code == "not_permitted"

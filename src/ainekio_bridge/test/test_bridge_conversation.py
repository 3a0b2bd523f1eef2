"""A person's words to MetaHuman, and its replies to people, in stepped time."""

import pytest

from ainekio_bridge import faults
from ainekio_bridge.actions import Kind, Order
from ainekio_bridge.conversation import MAX_WAITING
from ainekio_bridge.ports import Route
from ainekio_bridge.transcriber import MAX_UNDER_WAY, PATIENCE_S
from ainekio_client import Heard
from ainekio_common import causes
from ainekio_msgs.msg import Utterance
from metahuman_standin import DIALECTS, SNAPSHOT, TODAY, Outcome
from metahuman_standin.frames import accepted_frame
from stepped_bridge import BOOT_ID, DOWN, HANG, REPLY_LOST, WALK, SteppedBridge, jpeg_of, stamp

early_and_late = pytest.mark.parametrize("dialect", [SNAPSHOT, TODAY], ids=str)


@pytest.fixture
def bridge(tmp_path):
    return SteppedBridge(tmp_path, TODAY)


def shown(bridge):
    return [(line.kind, line.text, line.code) for line in bridge.lines]


def reply(bridge, *texts, mode="conversation"):
    for text in texts:
        bridge.server.voice.reply(text, mode, bridge.server.now_ms)
    bridge.run()


@pytest.mark.parametrize("dialect", DIALECTS, ids=str)
def test_a_typed_line_becomes_one_text_event_with_no_picture(tmp_path, dialect):
    bridge = SteppedBridge(tmp_path, dialect)
    bridge.do()
    for _ in range(2):
        bridge.type(" \ufeffgr\u00fc\u00df dich\r\n", id="line")
    bridge.run(10)
    (observation,) = bridge.observations("text")
    assert bridge.texts() == [("gr\u00fc\u00df dich", Outcome.RAN)]
    assert (observation["text"][0]["source"], "visual" in observation) == ("player", False)
    assert shown(bridge) == [("typed", "gr\u00fc\u00df dich", "ok")]


@early_and_late
def test_a_transcript_is_posted_once_with_its_utterances_own_still(tmp_path, dialect):
    bridge = SteppedBridge(tmp_path, dialect)
    bridge.utter("what is this", "first")
    bridge.utter("and this", "second", picture=False)
    bridge.utter("what is this", "first")
    first, second = bridge.observations("text")
    ids = {"correlationId": "first", "audioUtteranceId": "first"}
    assert (first["metadata"], first["visual"]["metadata"]) == (ids | {"perceptionEvent": "audio_utterance"}, ids)
    assert (accepted_frame(first), accepted_frame(second)) == (jpeg_of("first"), None)
    assert shown(bridge) == [("heard", "what is this", "ok"), ("heard", "and this", "ok")]


@pytest.mark.parametrize("fields", [{"age_s": 3600}, {"age_s": -3600}, {"boot_id": 8}], ids=["old", "future", "boot"])
def test_an_utterance_from_a_recording_tells_metahuman_nothing(bridge, fields):
    bridge.utter("walk", **fields)
    assert (bridge.server.voice.clips, bridge.texts(), bridge.lines) == ([], [], [])


@pytest.mark.parametrize(
    ("transcript", "fields", "code"),
    [
        ("walk", {"ending": "speech"}, "cut_short"),
        ("walk", {"ending": "mid_sentence"}, "cut_short"),
        ("please walk", {"ending": "gap"}, "cut_short"),
        ("walk unless", {"ending": "cap"}, "cut_short"),
        (" \n", {}, "no_transcript"),
        ("[Mock Transcription]\n\nA placeholder", {}, "no_transcript"),
        (DOWN, {}, "no_transcript"),
    ],
)
def test_an_utterance_with_no_whole_transcript_is_not_passed_on(bridge, transcript, fields, code):
    bridge.utter(transcript, **fields)
    assert (bridge.texts(), shown(bridge)) == ([], [("heard", "", code)])


@pytest.mark.parametrize(
    ("fields", "code"),
    [({"text": " "}, "malformed"), ({"text": "a" * 2001}, "malformed"), ({"text": "walk", "stamp": stamp(5)}, "stale")],
)
def test_a_faulty_or_recorded_line_is_refused(bridge, fields, code):
    bridge.type(**fields)
    assert (bridge.texts(), [line.code for line in bridge.lines]) == ([], [code])


def test_a_line_is_retried_only_while_it_cannot_have_arrived(bridge):
    bridge.trouble[Route.OBSERVATION].extend([DOWN, DOWN, REPLY_LOST])
    bridge.type("walk")
    bridge.type("wave")
    bridge.run(30)
    assert [text for text, _ in bridge.texts()] == ["walk", "wave"]
    assert shown(bridge) == [("typed", "walk", "unconfirmed"), ("typed", "wave", "ok")]


@pytest.mark.parametrize("say", [SteppedBridge.type, SteppedBridge.utter])
@pytest.mark.parametrize(("text", "code"), [("walk", "stopped"), ("stop", "ok")])
def test_an_operators_stop_drops_a_waiting_line_but_not_a_stop_or_the_next(bridge, say, text, code):
    bridge.trouble[Route.OBSERVATION].extend([DOWN] * 3)
    say(bridge, text, id="first")
    bridge.stop()
    bridge.run(15)
    bridge.trouble.clear()
    say(bridge, "wave", id="second")
    bridge.run(15)
    assert [line.code for line in bridge.lines] == [code, "ok"]
    assert "walk" not in dict(bridge.texts())


def test_a_line_is_never_delivered_late(bridge):
    bridge.trouble[Route.OBSERVATION].extend([DOWN] * 9)
    bridge.type("walk")
    bridge.run(60)
    assert (bridge.texts(), shown(bridge)) == ([], [("typed", "walk", "stale")])


def test_a_line_does_not_wait_for_an_actions_observation_and_a_flood_of_lines_is_refused(bridge):
    bridge.trouble[Route.OBSERVATION].append(HANG)
    bridge.do()
    bridge.type("hello")
    bridge.trouble[Route.OBSERVATION].append(HANG)
    for _ in range(MAX_WAITING + 2):
        bridge.type("again")
    assert shown(bridge) == [("typed", "hello", "ok"), ("typed", "again", "busy")]


def test_a_line_that_metahuman_would_ignore_is_not_called_delivered(tmp_path):
    bridge = SteppedBridge(tmp_path, SNAPSHOT)
    for _ in range(9):
        bridge.type("hello")
    bridge.run(30)
    assert [outcome for _, outcome in bridge.texts()] == [Outcome.RAN] * 7
    assert [line.code for line in bridge.lines] == ["ok"] * 7 + ["over_budget"] * 2


@pytest.mark.parametrize(("dialect", "advice"), [(SNAPSHOT, "metahuman_user:="), (TODAY, "Sign in")], ids=["S", "T"])
def test_a_line_with_no_user_to_answer_it_says_what_is_missing(tmp_path, dialect, advice):
    bridge = SteppedBridge(tmp_path, dialect, user="", has_login=False)
    bridge.server.owner = None
    bridge.type("hello")
    assert (bridge.lines[0].code, advice in bridge.lines[0].message) == ("no_user", True)


def test_a_line_typed_while_the_brain_is_away_is_refused_and_not_kept(bridge):
    bridge.down = True
    bridge.server.restart()
    bridge.run()
    bridge.type("walk")
    bridge.down = False
    bridge.run(10)
    assert (bridge.texts(), shown(bridge)) == ([], [("typed", "walk", "no_brain")])


@pytest.mark.parametrize("say", [SteppedBridge.type, SteppedBridge.utter])
def test_a_persons_stop_halts_the_brains_walk_without_waiting_for_the_model(bridge, say):
    walk_id = bridge.send(WALK)
    bridge.run()
    say(bridge, "please stop")
    assert (bridge.cancelled, bridge.texts()) == ([walk_id], [("please stop", Outcome.RAN)])
    assert bridge.codes(walk_id) == ["stopped"]


@pytest.mark.parametrize("ending", ["mid_sentence", "speech"])
def test_a_stop_in_part_of_a_sentence_halts_the_brains_walk_and_is_not_passed_on(bridge, ending):
    walk_id = bridge.send(WALK)
    bridge.utter("walk", "first", ending=ending)
    assert bridge.cancelled == []
    bridge.utter("said stop", "second", ending=ending)
    assert (bridge.cancelled, bridge.texts(), shown(bridge)) == ([walk_id], [], [("heard", "", "cut_short")] * 2)


@pytest.mark.parametrize("say", [SteppedBridge.type, SteppedBridge.utter])
def test_a_persons_stop_halts_the_robot_whoever_is_moving_it(bridge, say):
    bridge.state.command_id, bridge.state.source = "theirs", "operator"
    say(bridge, "it's freezing in here", id="first")
    assert bridge.kinds() == []
    say(bridge, "Arr\u00eate !", id="second")
    assert bridge.kinds() == [Kind.STOP]


def test_a_stop_counts_in_a_line_that_is_too_long(bridge):
    bridge.type("Stop. " + "a" * 2000)
    assert (bridge.kinds(), bridge.lines[0].code) == ([Kind.STOP], "malformed")


def test_a_stop_that_the_robots_own_ears_have_obeyed_is_passed_on_and_not_made_again(tmp_path):
    bridge = SteppedBridge(tmp_path, TODAY, local_speech=True)
    walk_id = bridge.begin(WALK)
    utterance = Utterance(stamp=stamp(bridge.wall_s()), id="own", boot_id=BOOT_ID, ending="silence")
    bridge.session.conversation.hear_still(Heard(utterance, None, text="Stop.", addressed=True))
    bridge.run()
    assert (bridge.kinds(), bridge.cancelled, bridge.texts()) == ([Kind.MOTION], [walk_id], [("Stop.", Outcome.RAN)])


def test_words_that_may_be_a_stop_halt_the_brains_move_even_between_two_of_its_steps(bridge):
    bridge.begin(WALK)
    assert not bridge.state.command_id
    bridge.utter(HANG)
    bridge.run(PATIENCE_S)
    assert bridge.kinds() == [Kind.MOTION, Kind.STOP]


def test_a_spoken_stop_waits_neither_for_its_still_nor_behind_slow_transcriptions(bridge):
    for number in range(3):
        bridge.utter(HANG, f"slow {number}")
    bridge.utter("stop", picture=HANG)
    assert (bridge.kinds(), bridge.texts()) == ([Kind.STOP], [])
    bridge.run(10)
    assert bridge.texts() == [("stop", Outcome.RAN)]


@pytest.mark.parametrize(
    ("transcript", "moving", "kinds"),
    [
        (HANG, True, [Kind.STOP]),
        (DOWN, True, [Kind.STOP]),
        (HANG, False, []),
        ("hello", True, []),
        ("", True, []),
        ("[Mock Transcription]", True, []),
    ],
)
def test_the_robot_does_not_move_on_through_words_that_may_be_a_stop(bridge, transcript, moving, kinds):
    bridge.state.command_id = "under way" if moving else ""
    bridge.utter(transcript)
    bridge.state.command_id = "under way"
    bridge.run(PATIENCE_S)
    assert bridge.kinds() == kinds
    bridge.run(10)
    assert bridge.kinds() == kinds


def test_an_utterance_that_cannot_even_be_sent_halts_a_moving_robot(bridge):
    for number in range(MAX_UNDER_WAY):
        bridge.utter(HANG, f"slow {number}")
    bridge.state.command_id = "under way"
    bridge.utter("stop")
    assert (bridge.kinds(), bridge.lines[-1].code) == ([Kind.STOP], "busy")


def test_a_sentence_spoken_before_the_bridge_has_connected_reaches_the_brain(bridge):
    bridge.restart()
    bridge.utter("hello")
    assert bridge.texts() == [("hello", Outcome.RAN)]


def test_a_spoken_stop_is_obeyed_and_passed_on_while_a_node_is_absent(bridge):
    walk_id = bridge.send(WALK)
    bridge.run()
    bridge.state = None
    bridge.utter("stop")
    assert (bridge.cancelled, bridge.texts()) == ([walk_id], [("stop", Outcome.RAN)])


def test_a_spoken_stop_is_obeyed_when_no_more_lines_can_wait(bridge):
    walk_id = bridge.send(WALK)
    bridge.run()
    bridge.trouble[Route.OBSERVATION].append(HANG)
    for _ in range(MAX_WAITING + 1):
        bridge.type("again")
    bridge.utter("stop")
    assert bridge.cancelled == [walk_id]
    assert [line.code for line in bridge.lines] == ["busy"] + ["stopped"] * MAX_WAITING


@pytest.mark.parametrize("say", [SteppedBridge.type, SteppedBridge.utter])
def test_a_line_that_still_waits_is_not_passed_on_after_a_persons_stop(tmp_path, say):
    bridge = SteppedBridge(tmp_path, SNAPSHOT)
    for _ in range(7):
        bridge.type("hello")
    bridge.run(39)  # The budget is spent, and one turn comes back while the next two lines live.
    bridge.type("walk")
    bridge.run(1)
    say(bridge, "stop")
    bridge.run(30)
    assert bridge.texts()[7:] == [("stop", Outcome.RAN)]
    assert [(line.text, line.code) for line in bridge.lines[7:]] == [("walk", "stopped"), ("stop", "ok")]


@early_and_late
def test_replies_are_shown_at_once_and_spoken_in_turn(tmp_path, dialect):
    bridge = SteppedBridge(tmp_path, dialect)
    reply(bridge, "I wonder.", mode="inner")
    reply(bridge, "One.", "Two.")
    assert shown(bridge) == [("reply", "One.", "ok"), ("reply", "Two.", "ok")]
    assert bridge.orders == [Order(Kind.SPEECH, "One.", sound=b"One.")]
    bridge.finish(*bridge.running)
    bridge.run()
    assert [order.text for order in bridge.orders] == ["One.", "Two."]


@pytest.mark.parametrize("by", ["brain", "operator"])
def test_a_stop_also_drops_the_replies_that_wait(bridge, by):
    reply(bridge, "One.", "Two.")
    if by == "brain":
        bridge.send({"type": "stop"})
    else:
        speech_id, done = bridge.running.popitem()
        done(causes.STOPPED.result(speech_id))
    bridge.run()
    assert [order.text for order in bridge.orders if order.kind is Kind.SPEECH] == ["One."]


def test_a_reply_that_an_operators_stop_overtook_is_not_spoken(bridge):
    bridge.server.voice.reply("One.", "conversation", bridge.server.now_ms)
    bridge.run(0.05)
    bridge.state.permit += 1
    bridge.run()
    assert (len(bridge.lines), bridge.orders) == (1, [])


def test_the_robots_own_words_never_return_to_the_brain(bridge):
    action_id = bridge.send({"type": "sendText", "text": "My own words."})
    reply(bridge, "My own words.")
    (line,) = bridge.lines
    bridge.session.conversation.hear_typed(line)
    bridge.run(10)
    assert (bridge.codes(action_id), [order.kind for order in bridge.orders]) == (["ok"], [Kind.SPEECH])
    assert "own words" not in str([body for _, body, _ in bridge.posted])


def test_the_robots_own_ears_and_voice_need_no_login_and_no_engine_of_metahumans(tmp_path):
    bridge = SteppedBridge(tmp_path, TODAY, has_login=False, local_speech=True)
    utterance = Utterance(stamp=stamp(bridge.wall_s()), id="own", boot_id=BOOT_ID, ending="silence")
    bridge.session.conversation.hear_still(Heard(utterance, bridge.still("own"), text="Robot, hello.", addressed=True))
    bridge.send({"type": "sendText", "text": "Hello."})
    bridge.run()
    (observation,) = bridge.observations("text")
    assert (bridge.texts(), accepted_frame(observation)) == ([("Robot, hello.", Outcome.RAN)], jpeg_of("own"))
    assert (bridge.orders, bridge.server.voice.clips) == ([Order(Kind.SPEECH, "Hello.")], [])


def test_without_a_login_motion_and_text_work_and_start_up_says_once_what_voice_needs(tmp_path):
    bridge = SteppedBridge(tmp_path, TODAY, has_login=False)
    bridge.utter("walk")
    bridge.send({"type": "sendText", "text": "Hello."})
    bridge.run()
    bridge.server.restart()
    bridge.run(5)
    assert bridge.codes(bridge.do()) == ["ok"]
    assert (bridge.server.voice.clips, shown(bridge)) == ([], [("reply", "Hello.", "ok")])
    assert (bridge.said.count(faults.NO_LOGIN.message), bridge.links[-1].voice_code) == (1, "no_login")

"""A stop that comes while MetaHuman's model is still thinking of a line, in stepped time."""

import pytest

from ainekio_bridge import turns
from ainekio_bridge.actions import Kind
from ainekio_bridge.ports import Route
from metahuman_standin import SNAPSHOT, TODAY
from stepped_bridge import DOWN, SESSION, WALK, SteppedBridge

THINKING_S = 5


@pytest.fixture(params=[SNAPSHOT, TODAY], ids=str)
def bridge(tmp_path, request):
    return SteppedBridge(tmp_path, request.param)


def walks(bridge):
    """Have the model answer with a walk, and return whether the robot took it."""
    bridge.run(THINKING_S)
    walk_id = bridge.send(WALK)
    bridge.run_until(lambda: walk_id in bridge.running or bridge.codes(walk_id))
    if walk_id in bridge.running:
        bridge.finish(walk_id)
    (code,) = bridge.run_until(lambda: bridge.codes(walk_id))
    return {"ok": True, "stopped": False}[code]


def replies(bridge):
    bridge.run(THINKING_S)
    bridge.send({"type": "sendText", "text": "Hello."})
    bridge.run_until(lambda: bridge.lines[-1].kind == "reply")


STOPS = {
    "pressed": SteppedBridge.stop,
    "typed": lambda bridge: bridge.type("stop"),
    "spoken": lambda bridge: bridge.utter("Stop!", "own"),
    "pressed in MetaHuman": lambda bridge: bridge.finish(bridge.server.emergency_stop()[0]["id"]),
}


@pytest.mark.parametrize("stop", STOPS.values(), ids=STOPS)
@pytest.mark.parametrize("say", [SteppedBridge.type, SteppedBridge.utter])
def test_a_line_from_before_a_stop_moves_nothing_after_it(bridge, say, stop):
    say(bridge, "walk")
    stop(bridge)
    assert [walks(bridge), walks(bridge)] == [False, False]
    assert Kind.MOTION not in bridge.kinds()
    bridge.type("walk after all")
    assert [walks(bridge), walks(bridge)] == [True, True]


def test_a_stop_word_counts_before_the_safety_state_shows_it(bridge):
    bridge.type("walk")
    bridge.stop = lambda: None
    bridge.type("stop")
    assert not walks(bridge)


def test_the_models_stop_answers_a_line_and_voids_no_other(bridge):
    bridge.type("that is far enough")
    bridge.type("walk back")
    bridge.finish(bridge.send({"type": "stop"}))
    assert walks(bridge)
    bridge.stop()
    bridge.run()
    bridge.type("walk on")
    assert walks(bridge)


def test_a_motion_that_follows_its_reply_does_not_pass_for_a_newer_lines(bridge):
    bridge.type("walk")
    replies(bridge)
    bridge.type("no, stop, are you all right?")
    walk_id = bridge.send(WALK)
    assert bridge.run_until(lambda: bridge.codes(walk_id)) == ["stopped"]


def test_a_new_line_does_not_revive_the_one_that_the_model_is_still_on(bridge):
    bridge.type("walk")
    bridge.type("no, stop, turn left")
    assert [walks(bridge), walks(bridge)] == [False, True]


def test_a_stop_in_the_first_of_two_lines_motions_voids_the_second(bridge):
    bridge.type("walk")
    bridge.type("walk back")
    assert walks(bridge)
    bridge.stop()
    assert not walks(bridge)


def test_a_motion_and_its_reply_answer_one_line(bridge):
    bridge.type("walk")
    bridge.type("walk back")
    bridge.stop()
    bridge.run()
    bridge.type("wave")
    bridge.send({"type": "sendText", "text": "On my way."})
    bridge.run()
    first = bridge.send(WALK)
    assert bridge.run_until(lambda: bridge.codes(first)) == ["stopped"]
    assert [walks(bridge), walks(bridge)] == [False, True]


def test_a_line_that_was_answered_in_words_costs_the_next_nothing(bridge):
    bridge.type("hello")
    replies(bridge)
    bridge.stop()
    bridge.run()
    bridge.type("walk")
    assert walks(bridge)


def test_a_line_that_holds_a_stop_is_not_voided_by_it(bridge):
    bridge.type("stop, then walk back")
    assert walks(bridge)


def test_a_line_that_never_arrived_holds_nothing_back(bridge):
    bridge.trouble[Route.OBSERVATION].extend([DOWN] * 2)
    bridge.type("walk")
    bridge.stop()
    assert walks(bridge)


def test_the_brain_may_move_of_its_own_accord_once_the_line_is_old(bridge):
    bridge.type("walk")
    bridge.stop()
    bridge.run(turns.LIFE_S - 2 * THINKING_S)
    assert [walks(bridge), walks(bridge)] == [False, True]


def test_an_answer_that_outlasts_its_line_is_put_down_to_the_next():
    asked = turns.Turns()
    asked.ask("first", 0)
    asked.ask("second", 50)
    assert [asked.answer(turns.LIFE_S - 1), asked.answer(turns.LIFE_S + 1)] == [0, 50]


def test_a_stop_leaves_the_brain_its_words_and_its_camera(bridge):
    bridge.type("walk")
    bridge.stop()
    replies(bridge)
    bridge.finish(bridge.server.enqueue({"type": "captureImage"}, SESSION)["id"])
    assert Kind.CAPTURE in bridge.kinds()

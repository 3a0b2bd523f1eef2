"""What an utterance's words ask of the robot, and which of them a brain is given."""

import pytest

from ainekio_client import Result
from ainekio_voice.local.attention import Attention
from ainekio_voice.local.lines import ending_of, line_of


def heard(text, moving=False, halted=False):
    line = line_of(text, Attention("Ainekio").take_request(text, 0), moving, halted)
    return line.text, line.is_stop, line.addressed


@pytest.mark.parametrize(
    ("text", "moving"),
    [("Wait, walk over here.", False), ("Walk to the door and then stop.", True), ("Sit and stay.", True)],
)
def test_talk_with_a_stop_word_stops_the_robot_and_gives_a_brain_nothing_else(text, moving):
    assert heard(text, moving) == ("Stop.", True, True)


@pytest.mark.parametrize("text", ["Robot, step.", "Step.", ""])
def test_sound_that_halted_the_robot_is_a_stop_however_the_whole_is_read(text):
    assert heard(text, halted=True) == ("Stop.", True, True)


def test_a_stop_that_calls_the_robot_keeps_its_words():
    assert heard("Robot, stop walking.") == ("Robot, stop walking.", True, True)


def test_at_rest_a_sequence_that_ends_in_a_stop_word_needs_the_name():
    assert heard("Robot, sit and stay.") == ("Robot, sit and stay.", False, True)
    assert heard("Sit and stay.") == ("Sit and stay.", False, False)


def test_a_spoken_search_ends_as_a_line_can():
    endings = [ending_of(Result("", outcome, "code", "Why.")) for outcome in ("met", "not_met", "cancelled")]
    assert [ending.outcome for ending in endings] == ["completed", "failed", "cancelled"]

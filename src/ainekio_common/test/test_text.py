"""How anyone's text is shown inside a message."""

import pytest

from ainekio_common.text import quoted


@pytest.mark.parametrize("typed", ["arrête", "止まれ", "می\u200cروم", "C:\\motions", "wave 👋"])
def test_a_persons_words_are_echoed_as_typed(typed):
    assert quoted(typed) == f"'{typed}'"


def test_nothing_that_is_echoed_can_act_on_a_terminal_or_break_a_ros_string():
    assert quoted("a\n\x1b[2J\0\u202e\ud800") == r"'a\n\x1b[2J\x00\u202e\ud800'"
    assert (quoted("don't"), quoted("é" * 41)) == ('"don\'t"', f"'{'é' * 40}...'")


def test_quoted_text_is_short_and_on_one_line():
    shown = quoted("a\n\x1b[2J\ud800" + "b" * 1000)
    assert shown.isprintable()
    assert len(shown) < 80

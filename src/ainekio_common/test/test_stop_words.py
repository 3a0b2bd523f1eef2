import pytest

from ainekio_common.stop_words import asks_to_stop


@pytest.mark.parametrize(
    "phrase",
    [
        *(
            "stop",
            "STOP!",
            "please stop walking",
            "e-stop",
            "emergency_stop",
            "EmergencyStop",
            "halt",
            "Freeze!",
            "abort",
        ),
        *(
            "cancel that",
            "pause",
            "wait",
            "whoa",
            "hold still",
            "stay still",
            "stand_still",
            "keep very still",
            "hold on",
        ),
        *("enough, please", "okay enough", "enough walking", "that's enough", "no more walking", "woah", "hang on"),
        *("don't go any further", "cut it out", "knock it off", "brake", "terminate", "emergency", "shut down"),
        *("don't move", "Don\u2019t move", "dont move", "do not move", "walk\u2014stop", "walk 3, then stop"),
        *("\uff33\uff34\uff2f\uff30", "st\u200bop", "st\xf3p", "hold\xa0still", "\ud800stop"),
        *("stopAll", "stop_motion", "STOPPP", "stooop", "stopstop", "StOp", "why aren't you stopping", "don't stop"),
        *("Arrête !", "arrete-toi", "ne bouge pas", "¡Para!", "robot para ya", "Oye, para, para", "detente", "Pare!"),
        *("Fermati", "Stopp!", "bleib stehen", "Hör auf", "Stój!", "Стой!", "остановись", "Σταμάτα", "Dur!", "توقف"),
        *("रुको", "停", "快停下来", "别动", "止まって", "ストップ", "멈춰", "หยุด", "stop at the bus stop"),
        "I can't. Wait!",
        pytest.param("hold " * 10**5 + "stop", id="long"),
    ],
)
def test_a_phrase_with_a_stop_word_is_a_stop(phrase):
    assert asks_to_stop(phrase)


@pytest.mark.parametrize(
    "phrase",
    [
        "walk 3",
        "stand",
        "asphalt",
        "walk until there is enough light",
        "",
        "quite",
        "move forward",
        "don't wave",
        "hold one",
        *("it's freezing in here", "what is a stopwatch", "where is the bus stop", "it rained non-stop"),
        *("the match was cancelled", "I can't wait to see you dance", "a halter", "put it in the freezer"),
        *(
            "baila para mí",
            "más alto",
            "she sings alto",
            "c'est dur",
            "停车场在哪里",
            "ストップウォッチ",
            "сколько стоит",
        ),
        pytest.param("para " * 10**4 + "ti", id="long"),
    ],
)
def test_other_phrases_are_not(phrase):
    assert not asks_to_stop(phrase)

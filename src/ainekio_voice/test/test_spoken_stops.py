"""Finding a stop in sound that is read more than once. Each word here is a stretch of sound at a level of its own."""

from unittest.mock import Mock

import numpy as np
import pytest

from ainekio_msgs.msg import AudioChunk, SafetyState, Utterance, UtteranceRecord
from ainekio_voice.local.excerpts import PERIOD_CHUNKS, PRE_ROLL_CHUNKS, Excerpts
from ainekio_voice.local.stops import BETWEEN_STEPS_S, MotionWatch, SpokenStops, halts_motion

LEVELS = {"quiet": 1, "talk": 1000, "stop": 1001}
WORDS = {level: word for word, level in LEVELS.items() if word != "quiet"}


def sound_of(*parts):
    """Each part is a word, and its length in chunks."""
    waves = [np.tile([LEVELS[word], -LEVELS[word]], chunks * AudioChunk.CHUNK_SAMPLES // 2) for word, chunks in parts]
    return np.concatenate(waves).astype(np.int16)


def read(samples):
    return " ".join(WORDS[level] for level in dict.fromkeys(samples[::2].tolist()) if level in WORDS)


def cut(excerpts, samples):
    chunks = [
        AudioChunk(utterance=UtteranceRecord(id="one"), index=index, samples=piece)
        for index, piece in enumerate(samples.reshape(-1, AudioChunk.CHUNK_SAMPLES))
    ]
    return list(filter(None, map(excerpts.hear, chunks)))


def stops_in(*parts):
    """Return the stops that the excerpts gave, and how many there were once the whole utterance had been read too."""
    stops = SpokenStops(read, stop := Mock())
    for excerpt in cut(Excerpts(), sound_of(*parts)):
        stops.look_in(excerpt)
    early = stop.call_count
    stops.obey("one")
    return early, stop.call_count


def test_a_line_that_only_sounds_like_a_stop_halts_a_motion():
    lines = ("Step.", "Spot! Swap!", "Please stop.", "Take a step.", "Top of the hour", "")
    assert [halts_motion(line) for line in lines] == [True, True, True, False, False, False]


@pytest.mark.parametrize("talk_chunks", range(0, PERIOD_CHUNKS, 3))
def test_a_stop_is_found_at_its_pause_wherever_a_periodic_excerpt_falls(talk_chunks):
    assert stops_in(("quiet", PRE_ROLL_CHUNKS), ("talk", talk_chunks), ("stop", 15), ("quiet", 12)) == (1, 1)


def test_a_stop_is_obeyed_once_however_often_it_is_read_and_a_second_one_counts():
    once = [("quiet", 30), ("stop", 15), ("quiet", 12), ("talk", 15), ("quiet", 12)]
    assert (stops_in(*once), stops_in(*once, *once)) == ((1, 1), (2, 2))


def test_an_excerpt_that_is_read_after_its_whole_utterance_stops_nothing_again():
    stops = SpokenStops(lambda samples: stops.obey("one") or read(samples), stop := Mock())
    for excerpt in 2 * cut(Excerpts(), sound_of(("stop", 15), ("quiet", 12))):
        stops.look_in(excerpt)
    stop.assert_called_once()


def test_the_end_of_the_latest_utterance_is_an_excerpt_even_if_it_had_no_pause():
    excerpts, stop, samples = Excerpts(), Mock(), sound_of(("talk", 200), ("stop", 15))
    cut(excerpts, samples)
    assert excerpts.closing(Utterance(id="earlier")) is None
    SpokenStops(read, stop).look_in(excerpts.closing(Utterance(id="one", samples=samples.tolist())))
    stop.assert_called_once()


def test_the_robot_counts_as_moving_between_two_steps_but_not_after_a_stop():
    watch = MotionWatch()
    for command_id, now_s in (("first", 0), ("", 1), ("", 1.5)):
        watch.hear(SafetyState(permit=1, command_id=command_id), now_s)
    assert (watch.moving(1.5), watch.moving(1 + BETWEEN_STEPS_S)) == (True, False)
    watch.hear(SafetyState(permit=2), 1.6)
    assert (watch.moving(1.6), watch.stopped_s) == (False, 1.6)

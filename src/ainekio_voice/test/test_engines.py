"""The real Whisper and Piper, with the models that an owner gets by default."""

import itertools
import re

import numpy as np
import pytest

import voices
from ainekio_common.errors import SetupError
from ainekio_common.stop_words import asks_to_stop, stops_now
from ainekio_voice.local import models
from ainekio_voice.local.attention import Attention
from ainekio_voice.local.excerpts import Excerpts
from ainekio_voice.local.piper import Piper
from ainekio_voice.local.whisper import Whisper, hint_of
from audio_rig import AudioRig

DEFAULTS = {parameter.name: parameter.default for parameter in models.PARAMETERS}
HINT = hint_of("Ainekio", ["bow", "sit", "walk", "wave"])


@pytest.fixture(scope="module")
def found():
    return models.find(DEFAULTS)


@pytest.fixture(scope="module")
def whisper(found):
    return Whisper(found.whisper, "en")


def excerpts_of(samples):
    """Each excerpt, with how long after the sound's end it was cut."""
    rig, excerpts = AudioRig(), Excerpts()
    ends_s = rig.now_s + len(samples) / 16000
    rig.hear(samples)
    cut = [(at_s - ends_s, excerpts.hear(sent)) for at_s, sent in rig.from_body if hasattr(sent, "index")]
    return [(after_s, excerpt) for after_s, excerpt in cut if excerpt]


@pytest.mark.slow
def test_whisper_understands_piper_as_faintly_as_the_board_hears(found, whisper):
    rig = AudioRig()
    spoken = Piper(found.piper).synthesize("The weather will be cold tomorrow.")
    rig.hear(voices.as_samples(voices.at_level(spoken.astype(float), -60)))
    assert "will be cold tomorrow" in whisper.transcribe(np.asarray(rig.utterances[0].samples), HINT)


@pytest.mark.slow
@pytest.mark.parametrize("noise", [voices.fan, voices.servos])
def test_noise_has_no_words(whisper, noise):
    sounds = (voices.as_samples(noise(np.random.default_rng(seed), 32000, -40)) for seed in range(5))
    assert {whisper.transcribe(sound, HINT) for sound in sounds} == {""}


@pytest.mark.slow
def test_a_stop_is_found_long_before_its_utterance_closes(whisper):
    after_s, excerpt = excerpts_of(voices.as_samples(voices.speech("Please stop.")))[-1]
    assert (after_s < 0.3, excerpt.paused) == (True, True)
    assert asks_to_stop(whisper.transcribe(excerpt.samples, HINT))


def test_no_run_of_the_hints_sentences_asks_for_a_motion_since_whisper_may_repeat_one():
    sentences = re.split(r"(?<=[.!]) ", HINT)
    for first, end in itertools.combinations(range(len(sentences) + 1), 2):
        asked = Attention("Ainekio").take_request(" ".join(sentences[first:end]), 0.0) or ""
        assert stops_now(asked) or not re.search("walk|turn|wave|dead", asked, re.IGNORECASE)


def test_talk_with_no_pause_is_cut_into_excerpts_that_overlap():
    cut = excerpts_of(voices.as_samples(voices.speech("and on and on along the lane " * 5)))
    assert max(np.diff([after_s for after_s, _ in cut])) < min(len(each.samples) for _, each in cut[1:]) / 16000 - 0.5
    assert not all(each.paused for _, each in cut)


@pytest.mark.slow
def test_an_owners_own_files_are_used_where_they_are(found, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert models.find(DEFAULTS | {"whisper_folder": str(found.whisper), "piper_file": str(found.piper)}) == found
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(SetupError, match="no language 'klingon'"):
        Whisper(found.whisper, "klingon")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"whisper_model": "../base"}, "whisper_model is a name"),
        ({"whisper_folder": "nowhere"}, "config.json. Check the parameter whisper_folder"),
        ({"whisper_folder": "damaged"}, "no Whisper model"),
        ({"whisper_folder": "converted", "piper_voice": "Amy"}, "piper_voice is a name"),
        ({"whisper_folder": "converted", "piper_file": "amy.onnx"}, "amy.onnx. Check the parameter piper_file"),
    ],
)
def test_a_faulty_model_is_named_and_nothing_of_it_is_cached(settings, named, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    for folder, files in (("damaged", models.WHISPER_FILES), ("converted", models.CONVERTED_FILES)):
        (tmp_path / folder).mkdir()
        for file in files:
            (tmp_path / folder / file).write_text("{}")
    with pytest.raises(SetupError, match=named):
        models.find(DEFAULTS | settings)
    assert list(tmp_path.glob("cache/*/*/*")) == []

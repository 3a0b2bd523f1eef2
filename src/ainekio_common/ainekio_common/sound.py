"""Sound files to and from the robot's one format: 16 kHz mono, as 16-bit samples.

The sound libraries are imported where they are used: most processes that load this module never convert a file.
"""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ainekio_common import causes
from ainekio_msgs.msg import AudioChunk, SpeechChunk

RATE_HZ: int = AudioChunk.SAMPLE_RATE_HZ
MAX_S: int = SpeechChunk.MAX_SAMPLES // RATE_HZ
CLOSING_QUIET_S = 0.8  # An utterance ends this long after its last word.
MAX_RATE_HZ = 192_000
MAX_CHANNELS = 8
MAX_FILE_MIB = 200
FULL_SCALE = 32768
BLOCK = 2**16

Samples = NDArray[np.int16]
Sound = Samples | bytes | Path | str  # Samples in the robot's format, a sound file's content, or its path.


def samples_of(sound: Sound) -> Samples:
    """Convert a sound to the robot's format. Raises Refusal."""
    if isinstance(sound, Path | str):
        sound = _content_of(Path(sound))
    if isinstance(sound, bytes):
        return _decode(sound)
    if not isinstance(sound, np.ndarray) or sound.dtype != np.int16 or sound.ndim != 1:
        raise _refusal("samples must be a one-dimensional array of int16")
    check_length(len(sound), RATE_HZ)
    return sound


def to_wav(samples: Samples) -> bytes:
    import soundfile

    file = io.BytesIO()
    soundfile.write(file, samples, RATE_HZ, "PCM_16", format="WAV")
    return file.getvalue()


def check_length(count: int, rate_hz: int) -> None:
    """Raises Refusal."""
    if not count:
        raise _refusal("it is empty")
    if count > MAX_S * rate_hz:
        raise _refusal(f"it lasts {count / rate_hz:.1f} s")


def _content_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_MIB * 2**20 + 1)
    except OSError as error:
        raise _refusal(f"{path.name!r} cannot be read ({error.strerror})") from error


def _decode(content: bytes) -> Samples:
    import soundfile
    import soxr

    if len(content) > MAX_FILE_MIB * 2**20:
        raise _refusal(f"the file is over {MAX_FILE_MIB} MiB")
    try:
        with soundfile.SoundFile(io.BytesIO(content)) as file:
            rate_hz = file.samplerate
            if rate_hz > MAX_RATE_HZ or file.channels > MAX_CHANNELS:
                raise _refusal(f"it is above {MAX_RATE_HZ // 1000} kHz or has over {MAX_CHANNELS} channels")
            check_length(file.frames, rate_hz)
            # Not `file.blocks`: where a header promises more than the file holds, it pads with whatever was in memory.
            blocks = (file.read(BLOCK, "float32", always_2d=True) for _ in range(0, file.frames, BLOCK))
            # A float file may go beyond full scale.
            mono = np.concatenate([block.clip(-1, 1).mean(axis=1) for block in blocks])
    except soundfile.LibsndfileError as error:
        raise _refusal(f"it is no sound file, or a damaged one ({error.error_string.rstrip('.')})") from error
    if np.isnan(mono).any():
        raise _refusal("some of its samples are not numbers")
    scaled = np.rint(soxr.resample(mono, rate_hz, RATE_HZ) * FULL_SCALE)
    check_length(len(scaled), RATE_HZ)
    return np.asarray(scaled.clip(-FULL_SCALE, FULL_SCALE - 1), np.int16)


def _refusal(why: str) -> causes.Refusal:
    return causes.Refusal(causes.BAD_SOUND.about(why=why, limit_s=MAX_S))

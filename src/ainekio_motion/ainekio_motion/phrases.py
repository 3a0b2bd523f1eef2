"""Breaks a phrase into words, and says which names a phrase could ask for. `grammar` reads what the words mean."""

import re
import unicodedata
from collections.abc import Collection

from ainekio_common import causes
from ainekio_common.stop_words import asks_to_stop
from ainekio_common.text import quoted
from ainekio_motion.motion_file import MAX_UNITS

MAX_NAME_LENGTH = 40


def split(text: str) -> tuple[str, ...]:
    return tuple(text.split())


COMMA = ","  # Stands for any punctuation that ends a clause. A name cannot run across it.
OPENERS = split(", please kindly hey ok okay now just ainekio robot can could would will you let's do take a an the")
CLOSERS = split(", please now thanks ainekio robot")
UNITS = split("unit units step steps cycle cycles time times")
NEGATIONS = split("no not never dont cannot cant wont neither nor without avoid")
SMALL = split(
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
TENS = split("twenty thirty forty fifty sixty seventy eighty ninety")
NUMBERS = (
    {word: value for value, word in enumerate(SMALL)}
    | dict(zip(TENS, range(20, 100, 10), strict=True))
    | {"once": 1, "twice": 2, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
)

# Applied in order to lower-case text. A sign or a point before a digit survives, so that -1 and .5 are not counts.
_SPELLINGS = (
    (r"[\u2018\u2019\u02bc]", "'"),
    (r"(?<!\w)'|'(?!\w)|[\"`\u201c\u201d]|_|(?<=[^\W\d])-|-(?=[^\W\d])", " "),
    (r"([.,](?!\d)|[!?;:\n])([.,](?!\d)|[!?;:\s])*", f" {COMMA} "),
    (r"\b(for|back|to)wards\b", r"\1ward"),
    (r"\b(thank\s+you|for\s+me)\b", "please"),
)


def words_of(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold()
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return re.findall(r"[.,]?\d+|(?:[^\W\d]|')+|\S", text)


def key(name: str) -> str:
    """What is left of a name without its case, spaces, hyphens and underscores."""
    return "".join(words_of(name))


def negates(word: str) -> bool:
    return word in NEGATIONS or word.endswith("n't")


def why_unspeakable(name: str, gait_keys: Collection[str]) -> str:
    """Say why no phrase could ask for a motion by this name. Empty if one could."""
    if len(name) > MAX_NAME_LENGTH:
        return f"is over {MAX_NAME_LENGTH} characters long"
    said = words_of(name)
    if asks_to_stop(name) or asks_to_stop(key(name)):
        return "would be taken for a stop"
    if any(map(negates, said)):
        return "would be taken for a negation"
    if not name.isprintable() or not all(word.isalnum() for word in said):
        return "has more than letters, digits, spaces, hyphens and underscores"
    counts = [NUMBERS.get(word) or int(word) for word in said if word.isdecimal() or NUMBERS.get(word)]
    own = [word for word in said if word not in (*OPENERS, *CLOSERS, *UNITS, *NUMBERS) and not word.isdecimal()]
    if not own:
        return "has no word of its own"
    if "".join(own) in gait_keys and len(counts) == 1 and counts[0] <= MAX_UNITS:
        return "would be taken for a gait and a count"
    return ""


def unclear(phrase: str, why: str, advice: str) -> causes.Refusal:
    return causes.Refusal(causes.UNCLEAR_PHRASE.about(phrase=quoted(phrase), why=why, advice=advice.strip()))

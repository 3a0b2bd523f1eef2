"""Keeps a model from doing what a person's line forbids: small models walk on "Don't walk."

It does not try to understand the line. Once a line has a negation, the robot may do only what whole clauses outside
it say. A word from a clause is not enough, or "Don't move. I'll be right back." would permit "back".
"""

import re

from ainekio_common.text import plain

_NEGATION = re.compile(
    r"n't\b|\b(?:no|not|never|none|nothing|nor|neither|dont|cant|cannot|wont|mustnt|shouldnt|without|avoid|refrain"
    r"|forbid\w*|prohibit\w*|banned|nicht|nie|kein\w*|pas|jamais|non|n[aã]o|nunca|niet|geen|inte|ikke|не|нельзя)\b"
    r"|[不别別勿禁]|ない|するな|ません|지 ?마"
)
_SENTENCE = re.compile(r"(?<=[.!?;])(?:\s+|$)|\b(?:but|instead)\b|,\s*(?:just|only)\b")
# "Walk? Certainly not." and "Right, don't walk." ask for nothing. "Can you wave?" does.
_NO_REQUEST = re.compile(r"(?!.*\byou\b).*\?\W*|\W*(all )?right( then)?\W*")
_STEP = re.compile(r"[^\w .'-]|\.(?!\d)|\b(?:and|then)\b")
_APOSTROPHE = re.compile("[\u2018\u2019\u02bc]")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_WORD = re.compile(r"[^\W\d_]+")
_FILLER = re.compile(
    r"a|an|the|to|and|then|for|please|ok|okay|robot|forward|ahead|[cm]?m|s|degrees?|do|it|that|way|better"
    r"|just|only|now|actually|mind|can|could|would|will|may|you|give|at|me|us|up|down|yet|after|all|again|anymore"
)


def permits(line: str, phrase: str) -> bool:
    """Whether a model may have the robot do this phrase in answer to that line."""
    said = _APOSTROPHE.sub("'", plain(line).casefold())
    if not _NEGATION.search(said):
        return True
    affirmed = _affirmed(said)
    steps = [_own_words(step) for step in _STEP.split(phrase.casefold()) if step.strip()]
    if not (steps and all(steps)):  # "Forward 3" has no word to compare, and is a walk.
        return False
    if _numbers(phrase) & (_numbers(said) - _numbers(" ".join(affirmed))):
        return False
    wanted = set[str]().union(*steps)
    return wanted == set().union(*(words for clause in affirmed if (words := _own_words(clause)) <= wanted))


def forbids(line: str) -> bool:
    """Whether the line may take back something that was asked for earlier."""
    return not permits(line, "")


def _affirmed(said: str) -> list[str]:
    """A negation reaches from the comma before it to the end of its sentence.

    It takes back each earlier clause that has its words, and a bare "no" takes back all of them.
    """
    kept: list[str] = []
    for sentence in _SENTENCE.split(said):
        for clause in sentence.split(","):
            if not _NEGATION.search(clause):
                kept.append(clause)
            elif barred := _own_words(_NEGATION.sub(" ", re.sub(r"\w+n't", " ", clause))):
                kept = [earlier for earlier in kept if not barred <= _own_words(earlier)]
                break
            else:
                kept.clear()
                # "No, turn left" goes on to ask for something. "Do not, ever, walk" does not.
                if clause.strip() != "no":
                    break
    return [clause for clause in kept if not _NO_REQUEST.fullmatch(clause)]


def _own_words(text: str) -> set[str]:
    return {word for word in _WORD.findall(text) if not _FILLER.fullmatch(word)}


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(text))

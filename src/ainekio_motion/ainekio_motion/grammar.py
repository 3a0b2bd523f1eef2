"""Reads a phrase as one wish or several in a row, each with perhaps an amount, and some courtesy around it.

Every word must be accounted for. Nothing is skipped or guessed, so a negation or a condition cannot be mistaken for the
plain command inside it. The library's own names come before any meaning that is given here.
"""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from ainekio_common import causes, phrasing
from ainekio_common.conditions import HUES, read_target
from ainekio_common.text import quoted
from ainekio_motion import phrases
from ainekio_motion.amounts import COUNTS, Amount, Measure, amounts
from ainekio_motion.motion_file import MAX_UNITS
from ainekio_motion.phrases import COMMA, split, unclear
from ainekio_msgs.msg import Clause

WALKS, TURNS = ("walk", "backward"), ("left", "right")
JOINERS = (COMMA, "and", "then")
FILLERS = (*phrases.CLOSERS, *split("hey hi ok okay alright um uh er hmm so yes sure first next finally again"))
VERBS = split("do take make perform")
OPENERS = (*(set(FILLERS) - {"so"}), *VERBS, *split("kindly just let's lets"))
CLOSERS = (*phrases.CLOSERS, "again")
SURELY_CYCLES = 4  # "Turn left N" counts cycles up to this, and degrees above MAX_UNITS. In between it is refused.
# These bound the time that reading a phrase takes, since that runs on the thread that carries stops.
MAX_WORDS = 24  # In one clause.
MAX_COURTESY = 7  # Words of courtesy before a clause. Half as many may follow it.
MAX_JOINERS = 2  # Inside one clause, as in "walk, one and a half metres".

# Applied in order, before a phrase is broken into words.
_TIDYING = (
    (r"(?=[¼½¾])", " "),
    (r"""(?<!\w)(["'])(.*)\1""", r" \2 "),
    (r"""(?<=\d) ?["'\u2019\u2032]""", " %"),  # Feet or inches, or a slip: it is left as a word that has no meaning.
    (r"\b([a-z]+) ?= ?([\d.]+)", r"\2 \1"),  # As in walk(steps=3).
    (r"^\s*[-•] |[*()\[\]]", " "),
    (r"\b(and|then),? right (?=after)", " % "),  # It may be a direction, or "at once".
    (r"\b(after that|afterwards|followed by)\b|->|→", " then "),
    (r"&", " and "),
    (r"\b(give|show) (me|us)\b", "do"),
    (r"(?<!half )\ba step\b", "one step"),
    (r"\b(i (want|need|would like)|i['\u2019]d like) you to\b", " please "),
    (r"\b(go ahead and|try to|for us|(can|could|would|will) you)\b", " please "),
)
# What else people call the built-in motions. Each is matched against a clause's words, run together.
_SYNONYMS = {
    "walk": "keepwalking|(walk|go|move|step|come|drive)?(straight(ahead|on|forward)?|forward)|moveahead|advance|walkon",
    "backward": "(walk|go|move|step|drive)(inreverse|straightback|backward)|back(off|away)|retreat",
    "left": "(turn|rotate|pivot|spin)(to|toward)?(the|your)?left|leftturn|(turn|rotate|spin)(counter|anti)clockwise",
    "right": "(turn|rotate|pivot|spin)(to|toward)?(the|your)?right|rightturn|(turn|rotate|spin)clockwise",
    "rest": "(lay|lie)(down|flat)(onthe(floor|ground))?|lieonyourbelly|resting",
    "sit": "(have|take)aseat|sitdownonthe(floor|ground)",
    "stand": "standback(up)|getbackup|(get)?onyourfeet|standupstraight|standtall",
    "wave": "wave(hello|hi|goodbye|bye|atme|tome|your(hand|paw|leg))",
    "bow": "bowdown|bowtome",
    "dance": "(little|happy)dance",
    "shrug": "shrugyourshoulders",
    "dead": "(be|act|drop)dead",
    "cute": "(be|act|look)cute",
    "crab": "crabwalk",
    "pushup": "pressup",
    "pushups": "(some)?(press|push)ups",
}
_AROUND = {"turna?round|aboutface|uturn": 180, "spin(a?round)?|twirl": 360}
_ABILITIES = {
    Clause.LOOK_AROUND: r"(have a )?look (all )?a?round( you| the room)?|scan( the room| the area| your surroundings)?",
    Clause.LOOK: r"look( ahead)?|have a look|take a (picture|photo|snapshot|still)",
    Clause.FIND: r"(go )?(find|look for|search for|locate) (?P<target>.+)",
    Clause.FACE: r"(face|look at|turn (to face|to|toward)) (?P<target>.+)",
    Clause.APPROACH: r"(approach|(go|walk|move|head) ((up|over) )?(to|toward)) (?P<target>.+)",
    Clause.STOP: r"stop( there| moving)?|stay( there| put| down| still)?",
}
_POINT = re.compile(r"\s*go[ _-]to (\S+?),? (\S+) in still (\S{1,64}?)\.?\s*", re.IGNORECASE)
_LIST_MARK = re.compile(r"(^|\n|[,;.:]\s|\b(and|then)\s)\s*(step )?\(?\d+ ?[-.):]\s+[a-z]")
_LONE_AGAIN = re.compile(r" ({0}) again ({0}) \w".format("|".join(JOINERS)))
_IT = "it"
_EXAMPLES = "walk 3 steps, walk 20 cm, turn left 90 degrees, walk for 3 seconds, or wave, then sit"


@dataclass(frozen=True)
class Wish:
    """What one clause asks for, before the library or the limits have been consulted."""

    kind: str  # Clause.MOTION, whatever its amount, or another of Clause's kinds.
    subject: str = ""  # The key of a motion, a target, or a still's id.
    amount: Amount | None = None
    point: tuple[str, str] = ("", "")
    terse: bool = False  # A direction with no verb.


def read_phrase(phrase: str, names: Mapping[str, str], working: Collection[str]) -> list[Wish]:
    """Raises Refusal. `names` maps the key of every name and alias to its motion's name. A refusal lists `working`."""
    phrasing.check_length(phrase)
    if point := _POINT.fullmatch(phrase):
        return [Wish(Clause.GO_TO, point[3], point=(point[1], point[2]))]
    if (key := phrases.key(phrase)) in names:
        return [Wish(Clause.MOTION, key)]
    text = phrase.casefold()
    if _LIST_MARK.search(text):
        raise unclear(phrase, "is a numbered list, whose numbers could be counts", 'Join its steps with "then".')
    for pattern, replacement in _TIDYING:
        text = re.sub(pattern, replacement, text)
    said = ["/" if word == "\N{FRACTION SLASH}" else word for word in phrases.words_of(text)]
    if any(map(phrases.negates, said)):
        raise unclear(phrase, "says what not to do", "Say what to do, or say stop.")
    if _LONE_AGAIN.search(" ".join(said)):
        raise unclear(phrase, 'has "again" for a step', "Say that step twice.")
    read: list[tuple[list[str], Wish]] = []
    for joiners, clause, wish in _clauses(said, names):
        if wish is None:
            raise _refusal(phrase, clause, names, working)
        read.append((joiners, wish))
    if not read:
        raise _refusal(phrase, said, names, working)
    return _in_context(phrase, said, read, names)


def _clauses(said: list[str], names: Mapping[str, str]) -> Iterator[tuple[list[str], list[str], Wish | None]]:
    """Each clause, with the words that join it to the last. The longest reading wins, so "and" may be inside one."""
    if wish := _wish(said, names):
        yield [], said, wish
        return
    begin = 0
    joiners: list[str] = []
    while begin < len(said):
        ends = [at for at in range(begin, len(said)) if said[at] in JOINERS] + [len(said)]
        readings = ((end, _wish(said[begin:end], names)) for end in reversed(ends[: MAX_JOINERS + 1]))
        end, wish = next((each for each in readings if each[1]), (ends[0], None)) if ends[0] > begin else (begin, None)
        if wish or not set(said[begin:end]) <= set(FILLERS):
            yield joiners, said[begin:end], wish
            joiners = []
        begin, joiners = end + 1, joiners + said[end : end + 1]
    if set(joiners) - {COMMA}:  # "Walk and", as when a speaker is cut off.
        yield joiners, said, None


def _wish(said: list[str], names: Mapping[str, str]) -> Wish | None:
    if len(said) > MAX_WORDS:
        return None
    # The words are first tried whole, since a name such as high_five may hold a number.
    for core in _cores(said):
        if wish := _motion(core, None, said, names) or _ability(" ".join(core)):
            return wish
    for rest, amount in list(amounts(" ".join(said)))[:2]:
        for core in _cores(rest.split()):
            if wish := _motion(core, amount, said, names):
                return wish
    return None


def _cores(said: list[str]) -> Iterator[list[str]]:
    """What remains as more and more courtesy is taken off both ends."""
    openers = len(list(takewhile(OPENERS.__contains__, said[:MAX_COURTESY])))
    if openers and said[openers - 1] in VERBS and said[openers : openers + 1] in (["a"], ["an"], ["the"]):
        openers += 1  # Only after a verb: "do the worm" asks for it, and "the rest" does not.
    closers = len(list(takewhile(CLOSERS.__contains__, reversed(said[-MAX_COURTESY // 2 :]))))
    for begin in range(openers + 1):
        for cut in range(closers + 1):
            yield said[begin : len(said) - cut]


_SYNONYM = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SYNONYMS.items()))
_ABILITY = {kind: re.compile(pattern) for kind, pattern in _ABILITIES.items()}


def _motion(core: list[str], amount: Amount | None, said: list[str], names: Mapping[str, str]) -> Wish | None:
    key, measure = "".join(core), amount and amount.measure
    if key in (*TURNS, "goleft", "goright") and (key in TURNS or key not in names):
        # With no word for turning, "two steps left" goes sideways, and "go right now" nowhere in particular.
        sideways = measure is Measure.STEPS or "now" in said or (key == "right" and COMMA in said[:-1])
        return None if sideways else Wish(Clause.MOTION, key.removeprefix("go"), amount, terse=key in TURNS)
    if key in names:
        return Wish(Clause.MOTION, key, amount, terse=key in ("back", "backward", "forward", "ahead"))
    if synonym := _SYNONYM.fullmatch(key):
        subject = "back" if key.endswith("straightback") else synonym.lastgroup or ""
        return Wish(Clause.MOTION, subject, amount)
    if key in ("pause", "wait") and measure in (None, Measure.SECONDS, Measure.A_LITTLE):
        return Wish(Clause.PAUSE, amount=amount)
    if amount is None:
        degrees = [angle for pattern, angle in _AROUND.items() if re.fullmatch(pattern, key)]
        return Wish(Clause.MOTION, "left", Amount(Measure.DEGREES, degrees[0])) if degrees else None
    if key in ("go", "move", "drive", "travel") and measure in (Measure.STEPS, Measure.METRES):
        return Wish(Clause.MOTION, "walk", amount)
    if key in ("totheleft", "totheright") and measure is Measure.DEGREES:
        return Wish(Clause.MOTION, key.removeprefix("tothe"), amount)
    if key == "take" and measure is Measure.STEPS:
        return Wish(Clause.MOTION, "walk", amount)
    # Half a circle and a whole one end the same, whichever way they go.
    if key in ("turn", "rotate", "spin", "do", "make") and measure is Measure.DEGREES and amount.value in (180, 360):
        return Wish(Clause.MOTION, "left", amount)
    return None


def _ability(text: str) -> Wish | None:
    for kind, pattern in _ABILITY.items():
        if match := pattern.fullmatch(text):
            if (named := match.groupdict().get("target", _IT)) == _IT:
                return Wish(kind, match.groupdict().get("target", ""))
            spelt = (str(phrases.SMALL.index(word)) if word in phrases.SMALL else word for word in named.split())
            if target := read_target(named) or read_target(" ".join(spelt)):
                return Wish(kind, str(target))
    return None


def _in_context(
    phrase: str, said: list[str], read: list[tuple[list[str], Wish]], names: Mapping[str, str]
) -> list[Wish]:
    """Settle what a clause means only beside the others. Raises Refusal where that is in doubt."""
    if len(read) > 1 and read[-1][1].kind == Clause.STOP:  # Every motion stops when it is over.
        read = read[:-1]
    wishes = [wish for _, wish in read]
    kinds = [wish.kind for wish in wishes]
    if Clause.STOP in kinds or Clause.PAUSE in (kinds[0], kinds[-1]):
        raise unclear(phrase, "has a stop in it", "")
    first = wishes[0]
    courteous = set(said) - {"right", COMMA, "please", "a", *VERBS}
    if first.terse and first.subject == "right" and not first.amount and courteous:
        raise unclear(phrase, 'may not mean "right" as a direction', "Say turn right.")
    for (_, last), (joiners, wish) in pairwise(read):
        _check_pair(phrase, last, joiners, wish, names)
    target = ""
    for number, wish in enumerate(wishes):
        if wish.amount and wish.amount.measure is Measure.BARE and names.get(wish.subject) in TURNS:
            if (value := wish.amount.value) > MAX_UNITS:
                wishes[number] = replace(wish, amount=Amount(Measure.DEGREES, value))
            elif value > SURELY_CYCLES and not wish.terse:
                raise unclear(phrase, "may count degrees or cycles", f"Say {value:g} degrees, or {value:g} units.")
        if wish.kind in (Clause.FIND, Clause.FACE, Clause.APPROACH):
            if not (target := target if wish.subject == _IT else wish.subject):
                raise unclear(phrase, 'does not say what "it" is', "Name a colour or a marker.")
            wishes[number] = replace(wish, subject=target)
    return wishes


def _check_pair(phrase: str, last: Wish, joiners: list[str], wish: Wish, names: Mapping[str, str]) -> None:
    """Raise Refusal if a clause has two meanings after the last one."""
    # "Walk 20 cm and back" is not one step back, and "wave, right?" is no turn.
    follows = set(joiners) != {COMMA} and names.get(last.subject) in WALKS + TURNS and not last.amount
    if wish.terse and not wish.amount and not follows:
        raise unclear(phrase, f"has {wish.subject} with no verb", "Say how it is to move, and how far.")
    repeated = wish.amount and wish.amount.measure is Measure.TIMES and wish.amount.value > 1
    may_share = "then" not in joiners and not last.amount  # Its amount may be the last clause's too.
    if repeated and may_share:
        raise unclear(phrase, "may repeat one motion or both", 'Part them with "then".')
    motions = {names.get(last.subject), names.get(wish.subject)}
    if wish.terse and wish.amount and may_share and motions in (set(WALKS), set(TURNS)):
        raise unclear(phrase, "may give one amount for both directions", "Give each its own.")
    turned_around = names.get(last.subject) in TURNS and last.amount and last.amount.value == 180
    if turned_around and names.get(wish.subject) == "backward" and wish.subject.endswith("back"):
        raise unclear(phrase, 'may mean either way by "back"', "Say walk forward, or walk backward.")


def _refusal(phrase: str, clause: list[str], names: Mapping[str, str], working: Collection[str]) -> causes.Refusal:
    """`clause` is the part that was not understood."""
    if TURNS[0] not in names:  # The advice below would be of no use to a body that cannot turn.
        return _unknown(phrase, clause, names, working)
    text = " ".join(clause)
    if any((match := pattern.search(text)) and match.groupdict() for pattern in _ABILITY.values()):
        things = f"a ball, can, box, block or thing that is {', '.join(HUES)}"
        advice = f"It knows marker 0 to 49, and {things}. For anything else, point at it in a still, with go-to."
        return unclear(phrase, "names a target that the robot cannot recognise", advice)
    if not set(clause).isdisjoint(TURNS) and not set(clause).isdisjoint(split("step steps walk move go sidestep")):
        return unclear(phrase, "may ask to go sideways", "Turn, and then walk: turn left 90 degrees, then walk 20 cm.")
    if not set(clause).isdisjoint(("turn", "rotate")) and set(clause).isdisjoint(TURNS):
        return unclear(phrase, "does not say which way to turn", "Say turn left, turn right 90 degrees or turn around.")
    measured = any(amount.measure not in COUNTS for _, amount in amounts(text))
    if any(word in names for word in clause) or measured:
        return unclear(phrase, "has words that are not understood", f"Say such as: {_EXAMPLES}.")
    return _unknown(phrase, clause, names, working)


def _unknown(phrase: str, clause: list[str], names: Mapping[str, str], working: Collection[str]) -> causes.Refusal:
    own = [word for word in clause if word not in (*OPENERS, *phrases.UNITS) and word.isalpha()][:4]
    near = (name for word in ("".join(own), *own) for name in difflib.get_close_matches(word, names, n=1, cutoff=0.75))
    suggestion = next((f"Did you mean {names[name]}? " for name in near if name not in TURNS), "")
    advice = f"{suggestion}Use one of: {', '.join(working)}."
    return causes.Refusal(causes.UNKNOWN_COMMAND.about(phrase=quoted(phrase), advice=advice))

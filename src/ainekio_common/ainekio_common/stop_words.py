"""Tells whether a person's or a brain's text asks the robot to stop, in any of the common languages.

Stopping by mistake is the cheaper error, so a stop word counts wherever it stands, even after "don't". It must be a
whole word, though, and one that also has an everyday meaning ("para" is Spanish for "for") must be a clause by itself.
"""

import re
import unicodedata

MAX_PHRASE_CHARS = 200

# Each entry is a regular expression, in which one space stands for whatever may part two words.
_ENGLISH = (
    "(e|emergency|full|please)?(s+t+o+p+)+(ing|it|now|all|please|motion|moving|walking)?",
    "halt|freeze|abort|cancel|cease|pause|quit|wait|stay|whoa+|woah|brakes?|terminate|emergency|desist",
    "(^ ?|(ok|okay|right|that ?i?s) )enough|no ?(more|further|farther)|any ?(further|farther)",
    "hang ?on|cut ?it ?out|knock ?it ?off|(shut|power) ?(down|off)|hold ?(it|on|up|(your )?position)",
    "(hold|stay|stand|sit|lie|keep|be|remain) ?((perfectly|very|completely) )?still",
    "(don ?t|do ?not|no|never) ?mov(e|ing)",
)
_OTHER_LANGUAGES = (
    "arrête[rz]?|halte|stoppe[rz]?|bouge[z]? (pas|plus)|ça suffit",  # French
    "detente|deténgase|detener(se)?|párate|basta|no te muevas|no se mueva",  # Spanish
    "não se (mexa|mova)|não te mexas",  # Portuguese
    "fermati|fermatevi|smettila|non (ti muovere|muoverti)",  # Italian
    "stoppen|anhalten|aufhören|hör auf|stehen ?bleiben|bleib stehen|nicht bewegen",  # German
    "hou op|(blijf|sta) (staan|stil)",  # Dutch
    "stoppa|stanna|stans|pysähdy",  # Swedish, Norwegian, Danish, Finnish
    "stój|zatrzymaj|przestań|zastav|oprește",  # Polish, Czech, Romanian
    "стоп|стой(те)?|стоять|останови(сь|тесь)?|хватит|замри|прекрати|стій|зупини(сь|ся)",  # Russian, Ukrainian
    "σταμάτα|στοπ",  # Greek
    "durdur|berhenti|hentikan|dừng lại",  # Turkish, Indonesian, Vietnamese
    "توقف|توقفي|قف|עצור|עצרי",  # Arabic, Hebrew
    "रुको|रुकिए|रुक (जाओ|जा)|रोको|ठहरो|ruko|ruk jao",  # Hindi
)
# These scripts put no space between words.
_UNSPACED = (
    "停[止下住]|停一下|[快暂暫]停|站住|(别|別|不要|不许)[动動走]",  # Chinese
    "[止と]ま(って|れ)|(止|や)め(て|ろ)|ストップ(?!ウォッチ)|動(かないで|くな)|待って",  # Japanese
    "멈춰|멈추|정지|스톱(?!워치)|움직이지 ?마",  # Korean
    "(?<!วัน)หยุด",  # Thai
)
_ALONE = "para|pare|parar|alto|quieto|espera|chega|ferm[ao]|aspetta|attends|warte|seis|dur|dừng|बस|停|그만"
_BESIDE_ONE_ALONE = "robot|robô|ainekio|ya|já|ahora|agora|por favor|per favore|lütfen|bitte"
_IDIOMS = (
    "(bus|tram|pit|non) stop|(can ?t|cannot) wait|(brain|deep) freeze|freeze dried"
    "|hold it (beside|above|against|level|high|out|up|next to|close to|in the air|off the)"  # Said of a leg.
)
# What may stand beside a stop, and ask for nothing more. A word in -ing names what is to stop.
_NOTHING_MORE = (
    "[a-z]+ing( (forward|backward|around|left))?|(the|your|that) (walk|dance|wave|turn)"
    "|please|now|right|there|here|it|that|this|all|everything|the|your|a|an|at|once|immediately|just|and|i|said"
    "|no|oh|ok|okay|hey|thanks|thank|you|can|could|would|will|for|moment|second|sec|minute|put|where|are|s|is|e|up"
    "|motion|motions|movement|motors|command|action|toi|vous|s il (te|vous) plait"
    f"|{_BESIDE_ONE_ALONE}|ください|下さい|请|請|来|줘|요|세요|пожалуйста"
)
_MORE_THAN_A_STOP = "(shut|power) ?(down|off)|(sit|lie) ([a-z]+ )?still|and right"
# A stop that is a step of a sequence: a pause between two others, or the end of a motion that is named first.
_A_PAUSE = (
    r"(?<=\w)(,|,? (and|then|and then)) (pause|wait(?= (for )?(\S+ s|[\d.]+s\b)))[\w .]{0,30}?(?=(,| and| then) \w)"
)
_AN_END = (
    r"\b(walk|go|move|step|back|backward|forward|turn|rotate|spin|find|approach|sit|lie|lay|stand|wave|bow|dance)\b"
    r".*\b(and|then) (?P<end>stop|stay)\b"
)

_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f]")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufeff]")
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_CLAUSE_END = re.compile("[,.;:!?\n¡¿、。]")
_BETWEEN_WORDS = re.compile(r"(?:[^\w\u0900-\u0963\u0e31-\u0e4e]|[\d_])+")  # Hindi's and Thai's vowels are not \w.


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))


def _whole_words(*entries: str) -> str:
    return rf"(?<![^ ])({'|'.join(entries)})(?![^ ])"


_STOP = re.compile(_unaccented("|".join([_whole_words(*_ENGLISH, *_OTHER_LANGUAGES), *_UNSPACED])))
_STOP_ALONE = re.compile(_unaccented(f"( |{_BESIDE_ONE_ALONE})*({_ALONE})( |{_ALONE}|{_BESIDE_ONE_ALONE})*"))
_IDIOM = re.compile(_whole_words(_IDIOMS))
_FILLER = re.compile(_unaccented(_whole_words(_NOTHING_MORE, _ALONE)))
_MORE, _PAUSE, _END = re.compile(_whole_words(_MORE_THAN_A_STOP)), re.compile(_A_PAUSE), re.compile(_AN_END)


def asks_to_stop(text: str) -> bool:
    text = _unaccented(text)
    # An invisible character or a capital may stand inside a word, or between two.
    readings = {_INVISIBLE.sub("", text), _CAMEL_HUMP.sub(" ", _INVISIBLE.sub(" ", text))}
    return any(_has_stop(reading.casefold()) for reading in readings)


def stops_now(phrase: str) -> bool:
    """Whether a command is a stop. It is not if its stop words are steps of a sequence, as in "sit and stay"."""
    if not asks_to_stop(phrase):
        return False
    rest = text = phrase.casefold()
    if len(text) <= MAX_PHRASE_CHARS and text.isprintable():
        rest = _END.sub(lambda end: end[0].removesuffix(end["end"]), _PAUSE.sub("", text))
    return rest == text or asks_to_stop(rest)


def only_stops(phrase: str) -> bool:
    """Whether a stop does all that a phrase asks."""
    text = _CAMEL_HUMP.sub(" ", _INVISIBLE.sub("", _unaccented(phrase))).casefold()
    said = " ".join(_BETWEEN_WORDS.sub(" ", text).split())
    rest = " ".join(_STOP.sub(" ", said).split())
    return _MORE.search(said) is None and not _FILLER.sub("", rest).strip()


def _has_stop(text: str) -> bool:
    clauses = [_IDIOM.sub("", _BETWEEN_WORDS.sub(" ", clause)) for clause in _CLAUSE_END.split(text)]
    return bool(_STOP.search(" ".join(" ".join(clauses).split()))) or any(map(_STOP_ALONE.fullmatch, clauses))

"""What a person's line may hold, and how a model is given it."""

import json

from ainekio_common import causes
from ainekio_common.text import plain, quoted
from ainekio_msgs.msg import ChatLine


def check_line(text: str) -> str:
    """Return a person's text as the brain will get it. Raises Refusal."""
    if len(text) > ChatLine.MAX_CHARS or not (line := plain(text)):
        raise causes.Refusal(causes.MALFORMED.about(why=f"a line has 1 to {ChatLine.MAX_CHARS} characters"))
    return line


def for_brain(line: ChatLine) -> str:
    """A line as a model should read it. A stranger's is quoted, so that it cannot pass for its owner's."""
    if not line.stranger:
        return str(line.text)
    said = json.dumps(line.text, ensure_ascii=False)
    return f"A stranger, player {quoted(line.stranger)}, who is not your owner, says: {said}"

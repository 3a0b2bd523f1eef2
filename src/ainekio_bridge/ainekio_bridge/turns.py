"""Tells which of a person's lines MetaHuman is answering, so that a stop also voids a motion that is yet to be made.

It is handed the time. An action does not name its line, but the model takes lines in order. So each answer is put down
to the oldest line that has had none, or else to the last that had one.
"""

import math

LIFE_S = 60.0  # How long MetaHuman may go on acting on a line.
ONE_ANSWER_S = 3.0  # Motions and words that come so close together answer one line.


class Turns:
    def __init__(self) -> None:
        self._unanswered: dict[str, float] = {}  # When MetaHuman was sent each line, oldest first.
        self._asked_s = -math.inf  # The same, for the line that it last answered.
        self._answered_s = -math.inf

    def ask(self, line_id: str, now_s: float) -> None:
        self._forget(now_s)
        self._unanswered[line_id] = now_s

    def withdraw(self, line_id: str) -> None:
        """The model did not get it after all."""
        self._unanswered.pop(line_id, None)

    def answer(self, now_s: float) -> float:
        """Note a motion, a stop or a reply. Return when its line was sent, or `now_s` if no line can be its cause."""
        self._forget(now_s)
        if self._unanswered and now_s - self._answered_s > ONE_ANSWER_S:
            self._asked_s, self._answered_s = self._unanswered.pop(next(iter(self._unanswered))), now_s
        return self._asked_s if now_s - self._asked_s < LIFE_S else min(self._unanswered.values(), default=now_s)

    def _forget(self, now_s: float) -> None:
        self._unanswered = {id: asked_s for id, asked_s in self._unanswered.items() if now_s - asked_s < LIFE_S}

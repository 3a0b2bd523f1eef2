"""The timeline's requests: each command, objective, snapshot, utterance and line of chat, with how it ended.

A brain's call has the id of the request that it made, and so shares that request's event.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile

from ainekio_bag.audit import Audit
from ainekio_bag.index import Index, Row
from ainekio_bag.recording import S, ns_of
from ainekio_bag.subjects import COMMAND_TOPICS, Command, Objective
from ainekio_bag.timeline import troubles
from ainekio_bag.timeline.event import Event
from ainekio_common import causes, names
from ainekio_common.names import Topic
from ainekio_msgs.msg import BodyStatus, ChatLine, CommandReport, ObjectiveReport, Still

NO_RESULT = "no result"
OVERDUE_NS = 10 * S  # A command under way is reported on four times a second.
STILL_WAIT_NS = S // 2  # `camera` publishes a still before it ceases to ask for it.
ECHO_NS = S  # A line that has its command's result comes within this of the command's own report.
LINE_TITLES = {ChatLine.KIND_TYPED: "Typed", ChatLine.KIND_HEARD: "Heard", ChatLine.KIND_REPLY: "The brain replied"}


class Requests:
    def __init__(self, index: Index, audit: Audit) -> None:
        self._index = index
        self._audit = audit

    def streams(self) -> tuple[Iterator[Event], ...]:
        return (
            self._each(self._command, *COMMAND_TOPICS, names.STILL_REQUEST),
            self._each(self._objective, names.OBJECTIVES),
            self._each(self._utterance, names.UTTERANCES),
            self._each(self._stray_still, names.STILLS),
            self._each(self._line, names.CHAT_LINES),
        )

    def _each(self, make: Callable[[int, str], Event | None], *topics: Topic) -> Iterator[Event]:
        return filter(None, (make(time_ns, id) for time_ns, id in self._index.ids(*topics)))

    def _is_objectives(self, id: str) -> bool:
        return bool(self._index.caused_by(names.OBJECTIVES, id) or self._index.rows(names.OBJECTIVES, id))

    def _command(self, time_ns: int, id: str) -> Event | None:
        command, findings = Command.read(self._index, id), self._audit.about("command", id)
        captures = self._index.rows(names.STILL_REQUEST, id)
        if self._is_objectives(id) or not (command.told or findings or captures):
            return None
        kind = "call" if command.answers and command.told == command.answers else "command"
        kind = "snapshot" if captures else "speech" if command.speech_reports else kind
        event = Event(time_ns, kind, "A snapshot" if captures else "A command", id, findings=findings)
        if command.told:
            event.title, event.source = command.told[0].message.command, command.told[0].message.source
        event.chain = self._chain(command)
        self._add_stills(event)
        reports = (*command.results, *command.motion_reports, *command.speech_reports, *command.reports)
        endings = [row for row in reports if row.message.outcome][:1]
        if endings or command.answers:
            _end(event, endings, command.answers)
            _note_missing_still(event, endings + command.answers)
        elif captures:
            self._end_snapshot(event, captures[0])
        else:
            self._note_no_result(event, max((row.last_ns for row in command.told), default=time_ns) + OVERDUE_NS)
        if captures and event.trouble:
            event.trouble = "no_still"
        return event

    def _end_snapshot(self, event: Event, asked: Row) -> None:
        """Its result is a service's answer, which is not recorded. So it is known by what `camera` asked and got."""
        recording, failures = self._index.recording, self._index.rows(names.STILL_FAILURE, event.id)
        given_up = recording.has(names.STILLS) and recording.covers(asked.last_ns, asked.last_ns + STILL_WAIT_NS)
        event.outcome = causes.COMPLETED if event.stills else NO_RESULT
        if not event.stills and (failures or given_up):
            why = causes.STILL_FAILURES.get(failures[0].message.failure if failures else 0, causes.STILL_LOST)
            event.outcome, event.code, event.lines = why.outcome, why.code, [why.message]
            event.trouble, event.complaint = "no_still", f"A snapshot failed. {why.message}"

    def _note_no_result(self, event: Event, due_ns: float) -> None:
        event.outcome = NO_RESULT
        if self._index.recording.covers(event.time_ns, due_ns):
            event.trouble, event.complaint = "failed", f"{_named(event)} never got a result."
        else:
            event.lines.append("The recording does not show how it ended.")

    def _chain(self, command: Command) -> list[tuple[str, str]]:
        stills = self._index.caused_by(names.STILLS, command.id)
        seen = {
            "body moves": command.status(BodyStatus.PHASE_MOVING),
            "motion ends": command.status(BodyStatus.PHASE_CAPTURING),
            "still arrives": next(iter(stills), None),
            "result": command.result,
            "brain is told": next(iter(command.answers), None),
        }
        captures = self._index.rows(names.STILL_REQUEST, command.id)
        asked_ns = captures[0].time_ns if captures else command.asked_ns
        stages = [(asked_ns, "asked")] if asked_ns else []
        stages += [(ns_of(row.message.image.header.stamp), "exposure") for row in stills[:1]]
        stages = sorted(stages + [(row.time_ns, name) for name, row in seen.items() if row])
        return [(name, _span(time_ns - stages[0][0])) for time_ns, name in stages] if len(stages) > 1 else []

    def _objective(self, time_ns: int, id: str) -> Event:
        objective = Objective.read(self._index, id)
        last, answers = objective.last, self._index.rows(names.BRAIN_ANSWERS, id)
        until = last.condition and f"until {last.condition}"
        title = " ".join(filter(None, (last.command, str(last.units or ""), until)))
        event = Event(time_ns, "objective", title, id, last.source)
        of_step = Command.read(self._index, last.step.action_id).result if last.step.action_id else None
        if last.outcome or answers:
            _end(event, objective.reports[-1:] if last.outcome else [], answers)
        elif of_step and troubles.of_request(of_step.message)[0]:  # Its node died, and `safety` ended its step.
            _end(event, [of_step], [])
        else:
            self._note_no_result(event, time_ns + last.max_seconds * S + OVERDUE_NS)
        if last.condition and objective.reports[0].message.event == ObjectiveReport.EVENT_ADMITTED:
            event.lines.append(f"Its budget was {last.max_steps} steps and {last.max_seconds:g} s.")
        event.steps = [self._step(objective, reports) for reports in objective.steps]
        for step in event.steps:
            _note_missing_still(event, Command.read(self._index, step.id).results)
        event.findings = self._audit.about("objective", id) + self._audit.about("command", id)
        return self._add_stills(event)

    def _step(self, objective: Objective, reports: dict[str, Row]) -> Event:
        rows = list(reports.values())
        first, step = rows[0], rows[-1].message.step
        title = f"Step {step.number}: {step.command}".removesuffix(": ") if step.number else "First look"
        event = Event(first.time_ns, "step", title, step.action_id or step.request_id)
        event.outcome = troubles.WANTED[step.code] if troubles.was_wanted(step) else step.outcome or "unfinished"
        event.chain = [(name, _span(row.time_ns - first.time_ns)) for name, row in reports.items()]
        event.findings = self._audit.about("command", event.id)
        if step.judged:
            event.outcome, again = ObjectiveReport.MET if step.met else "not yet", "not recomputed"
            for row in self._index.rows(names.STILLS, step.still_id)[:1]:
                with suppress(causes.Refusal, ValueError):  # The audit says why.
                    if verdict := objective.recompute(step, row.message):
                        again = f"recomputed: {verdict.value:g}"
            event.lines.append(f"{step.reason} ({again})")
        return self._add_stills(event)

    def _utterance(self, time_ns: int, id: str) -> Event:
        utterance = self._index.rows(names.UTTERANCES, id)[0].message
        lost = f" {utterance.lost_chunks} of its {utterance.chunks} chunks were lost." if utterance.lost_chunks else ""
        length_s = len(utterance.samples) / (utterance.sample_rate_hz or 1)
        event = Event(time_ns, "utterance", "An utterance", id, utterance=utterance)
        event.lines.append(f"{length_s:.1f} s, ended by {utterance.ending.replace('_', ' ')}.{lost}")
        for missing in (row.message for row in self._index.rows(names.MISSING_STILLS, id)):
            event.lines.append(f"It has no still. {missing.message}")
            if missing.code != causes.NO_CAMERA.code:
                event.trouble, event.code = "no_still", missing.code
                event.complaint = f"An utterance has no still. {missing.message}"
        for row in self._index.rows(names.CHAT_LINES, id)[:1]:
            _add_line(event, row.message)
            if event.trouble == "line_lost" and self._echoes_a_result(row):
                event.trouble = ""
        return self._add_stills(event)

    def _echoes_a_result(self, line: Row) -> bool:
        """With no brain, a spoken line is carried out and ends as its command did. That has an event of its own."""
        for topic in (names.COMMAND_REPORTS, names.MOTION_REPORTS, names.OBJECTIVES):
            later = self._index.since(topic, line.time_ns - ECHO_NS)
            near = takewhile(lambda row: row.last_ns < line.time_ns + ECHO_NS, later)
            if (line.message.code, line.message.message) in ((row.message.code, row.message.message) for row in near):
                return True
        return False

    def _stray_still(self, time_ns: int, id: str) -> Event | None:
        """A still whose cause is not in the recording, so that no other event shows it."""
        index, still = self._index, self._index.rows(names.STILLS, id)[0].message
        asked = any(index.rows(topic, still.origin_id) for topic in (names.STILL_REQUEST, names.UTTERANCES))
        if asked or Command.read(index, still.origin_id).told or self._is_objectives(still.origin_id):
            return None
        kind, title = ("snapshot", "A snapshot") if still.origin == Still.ORIGIN_REQUEST else ("stray", "A still")
        findings = self._audit.about("still", id)
        return Event(time_ns, kind, title, still.origin_id, stills=[still], findings=findings)

    def _line(self, time_ns: int, id: str) -> Event | None:
        if self._index.rows(names.UTTERANCES, id):
            return None
        return _add_line(Event(time_ns, "line", ""), self._index.rows(names.CHAT_LINES, id)[0].message)

    def _add_stills(self, event: Event) -> Event:
        for row in self._index.caused_by(names.STILLS, event.id):
            event.stills.append(row.message)
            event.findings += self._audit.about("still", row.message.id)
        return event


def _end(event: Event, own: list[Row], answers: list[Row]) -> None:
    """The brain's answer may know of trouble that the robot does not, such as why a command was withdrawn."""
    endings = [row.message for row in (*own, *answers[:1])]
    ending = next((each for each in endings if troubles.of_request(each)[0]), endings[0])
    event.outcome, event.code = ending.outcome, ending.code
    event.call = "".join(row.message.command for row in answers[:1])
    event.trouble, verb = troubles.of_request(ending)
    event.complaint = f"{_named(event)} {verb}. {ending.message}"
    if troubles.was_wanted(ending):
        released = (ending.command, ending.code) == ("drive", causes.WITHDRAWN.code)
        event.outcome = "released" if released else troubles.WANTED[ending.code]
        played_s = getattr(ending, "played_s", 0)
        event.lines.append(f"It ran for {played_s:.1f} s." if played_s else ending.message)
    else:
        event.lines.append(ending.message)
    event.lines += [f"The brain was told: {told.message}" for told in endings[1:] if told.message != ending.message]


def _note_missing_still(event: Event, endings: list[Row]) -> None:
    for report in (row.message for row in endings):
        if report.still_failure not in ("", causes.NO_CAMERA.code) and not event.trouble:
            event.trouble, event.code = "no_still", report.still_failure
            event.complaint = f"{_named(event)} has no still. {report.message.partition('It has no still. ')[2]}"


def _add_line(event: Event, line: ChatLine) -> Event:
    event.title = LINE_TITLES.get(line.kind, "A line") + (f": “{line.text}”" if line.text else "")
    event.source = "brain" if line.kind == ChatLine.KIND_REPLY else line.stranger and f"player {line.stranger}"
    is_lost = troubles.is_lost(line, event.utterance)
    if line.outcome != causes.COMPLETED:
        ordinary = troubles.WANTED[line.code] if troubles.was_wanted(line) else "not passed on"
        event.outcome = line.outcome if is_lost else ordinary
        event.lines.append(line.message)
    if is_lost:
        what = "The brain did not finish its answer" if line.kind == ChatLine.KIND_REPLY else "A line got no answer"
        event.trouble, event.code, event.complaint = "line_lost", line.code, f"{what}. {line.message}"
    return event


def _named(event: Event) -> str:
    return f"The brain's “{event.title}”" if event.source == CommandReport.SOURCE_BRAIN else f"“{event.title}”"


def _span(span_ns: int) -> str:
    return "0" if not span_ns else f"+{span_ns / 1e6:.0f} ms" if span_ns < S else f"+{span_ns / S:.2f} s"

"""M3 and E2 for one command, and E3 for what the brain was told of it."""

from collections.abc import Iterator

from ainekio_bag.audit.faults import DISCOVERY_NS, SLACK_NS, Fault
from ainekio_bag.index import Index, Row
from ainekio_bag.recording import S, ns_of
from ainekio_bag.subjects import Command
from ainekio_common import causes, names, permits
from ainekio_common.ids import still_id
from ainekio_common.requests.evidence import STILL_WAIT_S
from ainekio_msgs.msg import BodyStatus, CommandReport, ObjectiveReport, Still

UNMOVED = (CommandReport.REJECTED, CommandReport.EXPIRED)
RESULT_WAIT_NS = S  # `safety` reports four times a second on a command under way.
MOMENT_NS = S // 20


def check_run(index: Index, command: Command) -> Iterator[Fault]:
    """M3: it runs at most once, and has exactly one result, which says how far the body got."""
    runs = {(row.message.boot_id, row.message.sequence) for row in command.statuses}
    if len(runs) > 1:
        yield Fault("M3", f"was run {len(runs)} times by the body.")
    if (count := sum(row.count for row in command.results)) > 1:
        yield Fault("M3", f"has {count} results.")
    if (result := command.result) is None:
        yield from _check_unanswered(index, command)
        return
    report = result.message
    if any(not row.message.outcome and ns_of(row.message.stamp) > ns_of(report.stamp) for row in command.reports):
        yield Fault("M3", "has a report of progress that is stamped after its result.")
    ended = command.status(BodyStatus.PHASE_ENDED)
    if report.outcome in UNMOVED and any(row.message.played_ms for row in command.statuses):
        yield Fault("M3", f"was reported {report.outcome}, and the body played it.")
    elif ended and not report.progress_unknown:
        body = ended.message
        if (report.outcome == causes.COMPLETED) != (body.ending == BodyStatus.ENDING_COMPLETED):
            yield Fault("M3", f"was reported {report.outcome!a}, and the body says otherwise.")
        elif report.cycles_done != body.cycles_done or not abs(report.played_s * 1000 - body.played_ms) < 1:
            claimed = f"{report.cycles_done} cycles in {report.played_s:.2f} s"
            played = f"{body.cycles_done} in {body.played_ms / 1000:.2f} s"
            yield Fault("M3", f"was reported as {claimed}, and the body played {played}.")


def _check_unanswered(index: Index, command: Command) -> Iterator[Fault]:
    if any(row.message.outcome for row in command.reports):
        return  # Its id was used before the recording began.
    if any(row.message.progress_unknown for row in command.motion_reports):
        return
    signs = [row.last_ns for row in (*command.requests, *command.reports)] or [command.statuses[0].time_ns]
    from_ns, until_ns = max(signs), max(signs) + RESULT_WAIT_NS
    if not command.told and not index.recording.covers(from_ns - DISCOVERY_NS, from_ns):
        return
    if index.recording.has(names.SAFETY_STATE):
        if (over_ns := _when_over(index, command.id, from_ns)) is None:
            yield Fault("M3", "has no result: the recording or node safety ended first.", proven=False)
            return
        until_ns = over_ns + MOMENT_NS
    yield Fault("M3", "has no result.", proven=index.recording.covers(from_ns, until_ns))


def _when_over(index: Index, command_id: str, last_sign_ns: int) -> int | None:
    """When the run of `safety` that had the command was seen to be rid of it. It reports before it changes state."""
    during = next(index.since(names.SAFETY_STATE, last_sign_ns - RESULT_WAIT_NS), None)
    for row in index.since(names.SAFETY_STATE, last_sign_ns):
        if during is None or (row.message.permit - during.message.permit) % permits.COUNT > permits.MAX_OVERTAKEN:
            break
        is_later = row.time_ns > last_sign_ns or row.last_ns > last_sign_ns + SLACK_NS
        if is_later and row.message.command_id != command_id:
            return max(row.time_ns, last_sign_ns)
    return None


def check_still(index: Index, command: Command, result: Row) -> Iterator[Fault]:
    """E2: its own still comes before or with its result, or the result says why there is none."""
    report = result.message
    if not report.still_id:
        is_trial = report.source == report.SOURCE_CALIBRATION  # A calibration's trial takes no still.
        if report.outcome == causes.COMPLETED and not (report.still_failure or is_trial):
            yield Fault("E2", "completed, and its result names neither a still nor a failure.")
        return
    cites = f"cites still {report.still_id!a}"
    if report.outcome != causes.COMPLETED:
        yield Fault("E2", f"did not complete, and {cites}.")
    ended = command.status(BodyStatus.PHASE_ENDED)
    if ended and report.still_id != still_id(ended.message.boot_id, ended.message.still_number):
        yield Fault("E2", f"{cites}, which is not the one that the body took for it.")
    yield from _check_citation(index, "E2", result, (Still.ORIGIN_ACTION,))


def check_answers(index: Index, command: Command) -> Iterator[Fault]:
    """The brain is told once, what `safety` reported, and is shown no picture but the action's own."""
    if (count := sum(row.count for row in command.answers)) > 1:
        yield Fault("M3", f"was answered {count} times.")
    for row in command.answers:
        answer = row.message
        if answer.still_id:
            yield from _check_citation(index, "E3", row, (Still.ORIGIN_ACTION, Still.ORIGIN_REQUEST))
        if not command.result or answer.progress_unknown or answer.code == causes.DUPLICATE_ID.code:
            continue
        report = command.result.message
        if answer.outcome != report.outcome:
            yield Fault("M3", f"was {report.outcome!a}, and the brain was told {answer.outcome!a}.")
        if report.still_id and not (answer.still_id or answer.still_failure):
            yield Fault("E2", "has a still, and the brain got neither that nor a failure.")


def _origin_id_for(index: Index, id: str) -> str:
    """An objective's still is its last step's, or with a verdict that of the last step that was judged."""
    reports = [row.message for row in index.rows(names.OBJECTIVES, id)]
    if reports and reports[-1].outcome in (ObjectiveReport.MET, ObjectiveReport.NOT_MET):
        reports = [report for report in reports if report.step.judged] or reports
    return str(reports[-1].step.action_id or reports[-1].step.request_id) if reports else id


def _check_citation(index: Index, promise: str, result: Row, origins: tuple[str, ...]) -> Iterator[Fault]:
    report = result.message
    cites = f"cites still {report.still_id!a}"
    if not index.recording.has(names.STILLS):
        return
    if not (stills := index.rows(names.STILLS, report.still_id)):
        covered = index.recording.covers(result.time_ns - 2 * SLACK_NS, result.time_ns + SLACK_NS)
        yield Fault(promise, f"{cites}, which is not in the recording.", proven=covered)
        return
    still, late_ns = stills[0].message, stills[0].time_ns - result.time_ns
    if still.origin not in origins or still.origin_id != _origin_id_for(index, report.id):
        yield Fault(promise, f"{cites}, which was taken for {still.origin_id!a}.")
    if ns_of(still.image.header.stamp) > ns_of(report.stamp) + SLACK_NS:
        yield Fault(promise, f"{cites}, which is stamped after that result.")
    if late_ns > STILL_WAIT_S * S:
        covered = index.recording.covers(stills[0].time_ns - DISCOVERY_NS, stills[0].time_ns)
        yield Fault(promise, f"{cites}, which came {late_ns / S:.1f} s after that result.", proven=covered)

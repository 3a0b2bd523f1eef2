"""What the timeline makes of messages, in any order, and what it keeps over a restart."""

import asyncio
import shutil
import sys
from itertools import permutations

import pytest
from sensor_msgs.msg import CompressedImage

from ainekio_common import causes
from ainekio_dashboard.timeline import ACTION, MAX_ENTRIES, MAX_STILL_BYTES, MAX_TEXT_CHARS, Timeline
from ainekio_dashboard.timeline_store import TimelineStore
from ainekio_msgs.msg import (
    ChatLine,
    CommandReport,
    MissingStill,
    ObjectiveReport,
    ObjectiveStep,
    SafetyState,
    Still,
    Utterance,
)

HEARERS = {
    CommandReport: Timeline.hear_report,
    Still: Timeline.hear_still,
    MissingStill: Timeline.hear_missing,
    ObjectiveReport: Timeline.hear_objective,
    Utterance: Timeline.hear_utterance,
    ChatLine: Timeline.hear_line,
    SafetyState: Timeline.hear_safety,
}


def told(*messages, timeline=None):
    timeline = timeline or Timeline()
    for message in messages:
        HEARERS[type(message)](timeline, message)
    return timeline


def shown(timeline, *fields):
    return sorted(tuple(entry[field] for field in fields) for entry in timeline.since(0))


def report(id="a", outcome="completed", **fields):
    return CommandReport(id=id, command="walk", source="brain", outcome=outcome, **fields)


def still(id, origin, origin_id, jpeg=b"jpeg"):
    return Still(id=id, origin=origin, origin_id=origin_id, image=CompressedImage(data=jpeg))


def test_an_action_gets_its_result_and_its_own_still_in_any_order():
    messages = [report(outcome=""), report(still_id="s1"), still("s1", "action", "a"), still("s2", "request", "a")]
    for order in permutations(messages):
        assert shown(told(*order), "kind", "outcome", "still") == [
            ("action", "completed", "s1"),
            ("request", "completed", "s2"),
        ]


def test_a_still_that_the_result_does_not_name_never_stands_in():
    for order in permutations([report(still_failure="still_lost"), still("s1", "action", "a")]):
        assert shown(told(*order), "still", "no_still") == [("", "still_lost")]


def test_an_utterance_gets_its_transcript_and_its_still_or_the_reason_for_none():
    messages = [
        Utterance(id="u", chunks=75, sample_rate_hz=16000, ending="silence"),
        ChatLine(id="u", kind="heard", text="hello", outcome="completed"),
        still("s1", "utterance", "u"),
        MissingStill(origin="utterance", origin_id="v", code="no_frame"),
    ]
    for order in permutations(messages):
        assert shown(told(*order), "kind", "id", "title", "detail", "still", "no_still") == [
            ("chat", "u", "hello", "", "", ""),
            ("utterance", "u", "hello", "1.5 s of sound, ended by silence.", "s1", ""),
            ("utterance", "v", "", "", "", "no_frame"),
        ]


def test_a_step_joins_its_objective_and_keeps_finishing_apart_from_meeting():
    step = ObjectiveStep(number=1, action_id="a", outcome="completed", judged=True, met=False, reason="too dark")
    ended = ObjectiveReport(id="o", command="walk", units=2, condition="red>=0.1", step=step, outcome="not_met")
    for order in permutations([ended, report(still_id="s1"), still("s1", "action", "a")]):
        action, objective = sorted(told(*order).since(0), key=lambda entry: entry["kind"])
        assert (objective["title"], objective["outcome"]) == ("walk 2 until red>=0.1", "not_met")
        assert (action["objective"], action["still"]) == (objective["number"], "s1")
        assert (action["outcome"], action["met"]) == ("completed", False)


def test_the_refusal_of_an_id_in_use_is_not_that_commands_result():
    timeline = told(report(outcome=""), report(outcome="rejected", code="duplicate_id"))
    assert shown(timeline, "outcome", "code") == [("", ""), ("rejected", "duplicate_id")]


def test_the_brains_answers_add_the_bridges_refusals_and_repeat_nothing():
    timeline = told(report("walked", still_id="s1"), still("s1", "action", "walked"), still("s2", "request", "looked"))
    for answer in (report("walked"), report("looked"), report("a text"), report("late", "expired")):
        timeline.hear_answer(answer)
    assert shown(timeline, "id", "source", "outcome", "still") == [
        ("late", "brain", "expired", ""),
        ("looked", "brain", "completed", "s2"),
        ("walked", "brain", "completed", "s1"),
    ]


def test_a_request_that_reached_no_node_is_listed_but_a_nodes_word_stands():
    timeline = told(report("a", "cancelled"))
    for id in "ab":
        timeline.hear_failure(ACTION, "wave", causes.NO_BODY.result(id), 0.0)
    assert shown(timeline, "title", "outcome") == [("walk", "cancelled"), ("wave", "rejected")]


def titles(timeline):
    return [entry["title"] for entry in timeline.since(0)]


def state(permit=7, boot_id=1, **fields):
    return SafetyState(permit=permit, boot_id=boot_id, body_connected=bool(boot_id), **fields)


@pytest.mark.parametrize(
    ("states", "rows"),
    [
        ([state(boot_id=0), state(), state()], []),
        ([state(), state(8), state(9)], ["Stop", "Stop"]),
        ([state(), state(8), state(9, estop=True)], ["Stop", "E-stop"]),
        ([state(), state(8, estop=True), state(9, estop=True), state(9)], ["E-stop", "E-stop cleared"]),
        ([state(estop=True), state(90210, boot_id=0), state(90210, estop=True)], ["Node safety restarted"]),
        ([state(), state(boot_id=0), state(boot_id=0), state()], ["Link lost", "Link restored"]),
        ([state(), state(boot_id=0), state(boot_id=2), state(boot_id=3)], ["Link lost", *["Body rebooted"] * 2]),
        ([state(battery="low"), state(battery="cutoff"), state(battery="cutoff")], ["Battery cut-off"]),
    ],
)
def test_each_stop_and_each_trouble_of_the_bodys_is_one_entry(states, rows):
    assert titles(told(*states)) == rows


def test_a_finger_that_stops_and_then_latches_is_one_entry():
    for order in ([state(8), state(9, estop=True)], [state(9, estop=True)]):
        timeline = told(state())
        timeline.expect_latch()
        told(*order, state(9), state(10), state(11, estop=True), timeline=timeline)
        assert titles(timeline) == ["E-stop", "E-stop cleared", "Stop", "E-stop"]


def test_what_a_dead_node_had_under_way_is_unknown_until_a_report_says_otherwise():
    timeline = told(state(), report("a", ""), report("b"), ObjectiveReport(id="o", source="brain"))
    timeline.hear_gone(["objective"])
    assert shown(timeline, "id", "outcome") == [("a", ""), ("b", "completed"), ("o", "unknown")]
    told(state(90210), timeline=timeline)
    assert ("a", "unknown") in shown(timeline, "id", "outcome")
    told(report("a", ""), timeline=timeline)
    assert ("a", "", "") in shown(timeline, "id", "outcome", "message")


@pytest.mark.parametrize("cause", [causes.ESTOP_LATCHED, causes.ESTOPPED])
def test_an_entry_names_the_pages_button_and_no_terminal_command(cause):
    ((message,),) = shown(told(report(message=cause.message)), "message")
    assert "Press Clear e-stop" in message
    assert "ainekio" not in message


def test_a_reader_is_given_only_what_has_changed():
    timeline = told(report("a", ""), report("b", ""))
    revision = timeline.revision
    told(report("a", ""), report("b"), timeline=timeline)
    assert [entry["id"] for entry in timeline.since(revision)] == ["b"]


def test_the_oldest_entries_go_with_their_stills_and_text_is_cut():
    timeline = told(still("s1", "request", "first"), *(report(str(n), message="x" * 9999) for n in range(MAX_ENTRIES)))
    assert (timeline.numbers, timeline.still_ids, timeline.unsaved_jpegs) == ([*range(2, MAX_ENTRIES + 2)], [], {})
    assert set(shown(timeline, "message")) == {("x" * MAX_TEXT_CHARS,)}


def test_the_oldest_stills_go_when_their_memory_is_full_and_their_entries_say_so():
    jpeg = bytes(MAX_STILL_BYTES // 2)
    timeline = told(*(still(id, "request", id, jpeg) for id in "abc"))
    assert shown(timeline, "still", "no_still") == [("", "no longer kept"), ("b", ""), ("c", "")]
    assert timeline.still_ids == list(timeline.unsaved_jpegs) == ["b", "c"]


class Run:
    """A run of the dashboard that hears these messages, and saves."""

    def __init__(self, folder, *messages):
        self.timeline, self.warnings = Timeline(), []
        self.store = TimelineStore(folder, self.timeline, self.warnings.append)
        self.hear(*messages)

    def hear(self, *messages):
        told(*messages, timeline=self.timeline)
        asyncio.run(self.store.save())


def test_entries_and_stills_outlast_a_restart_in_a_private_folder_and_leave_memory(tmp_path):
    picture = still("../s1", "action", "a")
    first = Run(tmp_path, report(still_id=picture.id), picture, ObjectiveReport(id="o", source="brain"))
    assert (first.timeline.unsaved_jpegs, (tmp_path / "timeline").stat().st_mode & 0o777) == ({}, 0o700)
    second = Run(tmp_path, picture)
    assert shown(second.timeline, "id", "outcome", "still") == [("a", "completed", picture.id), ("o", "unknown", "")]
    assert second.store.path_of(picture.id).read_bytes() == b"jpeg"
    assert [path.name for path in tmp_path.iterdir()] == ["timeline"]


def test_an_id_that_is_used_again_after_a_restart_is_a_new_entry(tmp_path):
    Run(tmp_path, report())
    again = Run(tmp_path, report(outcome=""), report(outcome="failed"))
    assert shown(again.timeline, "number", "outcome") == [(1, "completed"), (2, "failed")]
    third = Run(tmp_path).timeline
    third.hear_answer(report(outcome="expired"))
    assert shown(third, "outcome") == [("completed",), ("expired",), ("failed",)]


def test_the_disk_holds_no_more_than_the_timeline(tmp_path):
    jpeg = bytes(MAX_STILL_BYTES // 2)
    for id in "abc":
        run = Run(tmp_path, still(id, "request", id, jpeg))
    assert len(list(tmp_path.glob("timeline/*.jpg"))) == 2
    run.hear(*(report(str(number)) for number in range(MAX_ENTRIES)))
    assert len(list(tmp_path.glob("timeline/*"))) == MAX_ENTRIES


def test_a_damaged_file_costs_only_its_entry_and_is_removed(tmp_path):
    first = Run(tmp_path, *(still(id, "request", id) for id in "abcde"))
    folder = tmp_path / "timeline"
    (folder / "1.json").write_text("")
    (folder / "2.json").write_text("[]")
    (folder / "3.json").write_text((folder / "3.json").read_text().replace('"title": ""', '"title": 5'))
    first.store.path_of("e").unlink()
    kept = shown(Run(tmp_path).timeline, "number", "still", "no_still")
    assert kept == [(4, "d", ""), (5, "", "no longer kept")]
    assert {path.name for path in folder.iterdir()} == {"4.json", "5.json", first.store.path_of("d").name}


def test_words_that_were_only_overheard_are_shown_and_never_written(tmp_path):
    run = Run(
        tmp_path,
        ChatLine(id="a", kind="heard", text="my secret", outcome="rejected", code="not_addressed"),
        ChatLine(id="b", kind="heard", text="robot, wave", outcome="completed"),
        ChatLine(id="c", kind="typed", text="hello", outcome="expired"),
    )
    assert "my secret" in titles(run.timeline)
    assert not any("secret" in path.read_text() for path in tmp_path.glob("timeline/*"))
    assert titles(Run(tmp_path).timeline) == ["", "", "robot, wave", "robot, wave", "hello"]


def test_an_utterances_still_is_written_only_once_the_robot_has_acted_on_it(tmp_path):
    run = Run(tmp_path, still("s1", "utterance", "a"), still("s2", "utterance", "b"))
    assert (list(run.timeline.unsaved_jpegs), list(tmp_path.glob("timeline/*.jpg"))) == (["s1", "s2"], [])
    run.hear(ChatLine(id="a", kind="heard", outcome="rejected"), ChatLine(id="b", kind="heard", outcome="completed"))
    assert list(tmp_path.glob("timeline/*.jpg")) == [run.store.path_of("s2")]
    kept = shown(Run(tmp_path).timeline, "number", "still", "no_still")
    assert kept[:2] == [(1, "", "no longer kept"), (2, "s2", "")]


def lines_to_save_one_more(folder, count):
    """How many lines of the dashboard's Python run, on any thread, to save an entry after so many."""
    lines = []

    def trace(frame, event, _):
        lines.extend([event] if event == "line" else [])
        return trace if frame.f_globals["__name__"].startswith("ainekio_dashboard") else None

    Run(folder, *(still(str(number), "request", str(number)) for number in range(count)))
    run = Run(folder)
    told(still("last", "request", "last"), timeline=run.timeline)
    run.store._writer.submit(sys.settrace, trace)
    sys.settrace(trace)
    try:
        run.hear()
    finally:
        sys.settrace(None)
    return len(lines)


def test_a_save_does_no_more_work_for_a_full_timeline(tmp_path):
    few, full = (lines_to_save_one_more(tmp_path / str(count), count) for count in (1, MAX_ENTRIES))
    assert 0 < few <= full < 2 * few


def test_a_later_format_is_left_alone(tmp_path):
    (tmp_path / "timeline").mkdir()
    (later := tmp_path / "timeline" / "1.json").write_text('{"format": 2}')
    run = Run(tmp_path, report())
    assert (later.read_text(), len(run.timeline.numbers)) == ('{"format": 2}', 1)
    assert "A later release" in run.warnings[0]


def test_while_the_disk_fails_the_timeline_lives_in_memory_and_is_saved_later(tmp_path):
    (blocked := tmp_path / "timeline").touch()
    run = Run(tmp_path, still("s1", "request", "a"))
    assert (run.timeline.unsaved_jpegs, len(run.warnings)) == ({"s1": b"jpeg"}, 1)
    blocked.unlink()
    run.hear(report("b"))
    assert shown(Run(tmp_path).timeline, "id", "still") == [("a", "s1"), ("b", "")]
    shutil.rmtree(blocked)
    run.hear(report("c"))
    assert shown(Run(tmp_path).timeline, "id") == [("c",)]

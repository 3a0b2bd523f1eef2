"""What a report calls trouble, in recordings that are made for each case."""

import time

import pytest

from ainekio_bag.report import report
from ainekio_bag.summary import MAX_OF_A_KIND
from ainekio_common import causes, names
from ainekio_msgs import msg
from bags import SAMPLE, Bag, Item
from pages import Parsed

NOON_NS = 1_782_907_200 * 10**9  # 2026-07-01 12:00:00 UTC.
LENGTH_S = 30


def state(*notices, boot_id=1, permit=1, **fields):
    connected = causes.NO_BODY not in notices
    listed = [msg.Notice(code=c.code, message=c.message, bars=["operator"] * bool(c.outcome)) for c in notices]
    return msg.SafetyState(
        permit=permit, body_connected=connected, boot_id=boot_id * connected, notices=listed, **fields
    )


def result(cause, id="one", command="walk"):
    return cause.end(msg.CommandReport(id=id, command=command, source="operator"))


def link(code, url="http://brain"):
    return msg.BrainLink(url=url, code=code, message="Check it.")


TOPICS = {
    msg.SafetyState: names.SAFETY_STATE,
    msg.CommandReport: names.COMMAND_REPORTS,
    msg.VoiceState: names.VOICE_STATE,
    msg.BrainLink: names.BRAIN_LINK,
    msg.ChatLine: names.CHAT_LINES,
    msg.ObjectiveReport: names.OBJECTIVES,
    msg.StillRequest: names.STILL_REQUEST,
    msg.StillFailure: names.STILL_FAILURE,
    msg.BodyHealth: names.BODY_HEALTH,
    msg.Utterance: names.UTTERANCES,
}


@pytest.fixture
def run(tmp_path):
    def run(*timed):
        """It opens as every run does, and its last state stays until the end."""
        bag = Bag([Item(names.SAFETY_STATE, NOON_NS, b"", state(causes.NO_BODY))])
        for at_s, message in [(1, state()), *timed]:
            bag.add(TOPICS[type(message)], at_s, message)
        bag.add(names.SAFETY_STATE, LENGTH_S, bag.on(names.SAFETY_STATE)[-1].message)
        return report(bag.write(tmp_path / "bag"), tmp_path / "page.html")

    return run


def said(result):
    return [(trouble.kind, trouble.message) for trouble in result.troubles]


def test_ordinary_use_is_no_trouble_and_no_filter_is_blank(run):
    wanted = (causes.WITHDRAWN, causes.STOPPED, causes.REPLACED, causes.PREEMPTED)
    done = run(
        (0.5, link("no_agent")),
        (2, link("ok")),
        *((3, result(cause, id=cause.code)) for cause in wanted),
        (4, state(causes.BUSY, causes.UNCALIBRATED, permit=2)),
        (5, msg.VoiceState(muted=True)),
        (7, msg.VoiceState()),
        (8, msg.ChatLine(id="a", kind="heard", outcome="rejected", code="not_addressed")),
        (LENGTH_S - 0.3, state(permit=3)),
    )
    assert (done.troubles, done.trouble_verdict) == ([], "Nothing went wrong")
    assert done.happened == ["4 commands", "1 line of chat", "1 stop", "1 mute"]
    page = Parsed(done.page)
    assert "The microphone was muted for 2.0 s." in page.text
    assert not {"cancelled", "rejected"} & set(page.values("data-is"))
    assert causes.NO_BODY.message not in page.text
    assert [id for id in page.values("id") if id.startswith("show-")] == ["show-all", "show-brain", "show-talk"]


@pytest.mark.parametrize(
    ("cause", "kind"),
    [
        (causes.LEASE_EXPIRED, "failed"),
        (causes.OWNER_GONE, "failed"),
        (causes.NOT_STARTED, "failed"),
        (causes.FLAT, "refused"),
    ],
)
def test_a_command_that_ends_as_nobody_wanted_is_trouble_and_breaks_no_promise(run, cause, kind):
    done = run((5, result(cause)))
    (trouble,) = done.troubles
    assert (trouble.kind, trouble.code, trouble.id, trouble.time_s) == (kind, cause.code, "one", 5)
    assert trouble.message.endswith(cause.message)
    assert (done.passed, done.promise_verdict) == (True, "Yes")
    assert Parsed(done.page).values("id", of_class="trouble") == [trouble.anchor]


def test_a_request_with_no_result_is_trouble_unless_the_recording_ended_first(run):
    done = run(
        (2, msg.CommandReport(id="early", command="walk")),
        (3, msg.ObjectiveReport(id="orphan", command="find it", sequence=1, max_seconds=5.0)),
        (LENGTH_S - 1, msg.CommandReport(id="late", command="walk")),
        (LENGTH_S - 0.1, msg.StillRequest(request_id="last")),
    )
    assert [trouble.id for trouble in done.troubles] == ["early", "orphan"]


def test_an_objective_whose_node_died_in_mid_step_is_trouble_long_before_its_budget_ends(run):
    step = msg.ObjectiveStep(number=1, action_id="step")
    done = run(
        (3, msg.ObjectiveReport(id="orphan", command="find it", sequence=1, max_seconds=300.0, step=step)),
        (4, result(causes.OWNER_GONE, id="step")),
    )
    assert [(trouble.id, trouble.code) for trouble in done.troubles] == [("orphan", "owner_gone")]


def test_each_way_of_getting_no_still_is_trouble(run):
    walked, blind = (result(causes.OK.about(what="Finished."), id) for id in ("walked", "blind"))
    causes.note_missing_still(walked, causes.STILL_DAMAGED)
    causes.note_missing_still(blind, causes.NO_CAMERA)
    done = run(
        (2, msg.StillRequest(request_id="refused")),
        (3, msg.StillFailure(request_id="refused", failure=msg.StillFailure.NO_FRAME)),
        (4, msg.StillRequest(request_id="unanswered")),
        (10, walked),
        (11, blind),
    )
    assert said(done) == [
        ("no_still", f"A snapshot failed. {causes.NO_FRAME.message}"),
        ("no_still", f"A snapshot failed. {causes.STILL_LOST.message}"),
        ("no_still", f"“walk” has no still. {causes.STILL_DAMAGED.message}"),
    ]
    assert done.happened == ["2 commands", "2 snapshots"]


def test_a_condition_is_told_once_with_its_length_even_across_a_lost_link(run):
    done = run(
        (2, state(causes.BATTERY_LOW)),
        (3, state(causes.NO_BODY)),
        (6, state(causes.BATTERY_LOW)),
        (7, state(causes.BATTERY_LOW, permit=2)),
        (9, state(causes.FLAT, permit=2)),
    )
    assert said(done) == [
        ("battery_low", "The battery was low for 7.0 s."),
        ("link_lost", "The link to the body was lost for 3.0 s."),
        ("battery_flat", "The battery was flat until the recording ended."),
    ]


def test_a_reboot_an_estop_and_a_restart_are_one_trouble_each(run):
    done = run(
        (2, state(causes.NO_BODY)),
        (3, state(boot_id=2, reset_cause="crash")),
        (4, msg.BodyHealth(boot_id=2, crash="In the servo tick.")),
        (5, state(causes.ESTOP_LATCHED, boot_id=2, permit=2, estop=True)),
        (5, result(causes.ESTOPPED)),
        (6, state(boot_id=2, permit=2)),
        (8, state(causes.NO_BODY, permit=99999)),
        (9, state(boot_id=2, permit=99999)),
    )
    assert [trouble.kind for trouble in done.troubles] == ["reboot", "estop", "restart"]
    assert done.troubles[0].message == "The body rebooted. The cause: crash. In the servo tick."
    assert done.happened == ["1 command"]


def test_a_body_or_a_brain_that_never_connects_is_trouble(tmp_path):
    bag = Bag([Item(names.SAFETY_STATE, NOON_NS, b"", state(causes.NO_BODY))])
    bag.add(names.BRAIN_LINK, 1, link("no_model"))
    assert said(report(bag.write(tmp_path / "bag"), tmp_path / "page.html")) == [
        ("link_lost", "The body did not answer until the recording ended."),
        ("brain_lost", "The brain was out of reach until the recording ended. Check it."),
    ]


def test_a_lost_brain_a_lost_line_and_a_goal_not_reached_are_trouble(run):
    done = run(
        (2, link("ok")),
        (3, link("silent")),
        (4, msg.ChatLine(id="a", kind="typed", outcome="expired", code="stale")),
        (5, link("ok")),
        (6, msg.ObjectiveReport(id="b", command="find it", outcome="not_met", code="not_found")),
    )
    assert [trouble.kind for trouble in done.troubles] == ["brain_lost", "line_lost", "not_met"]


def test_an_outage_of_the_brain_is_one_trouble_whatever_its_reasons_and_its_restart_is_another(run):
    codes = ("starting", "ok", "silent", "unreachable", "silent", "unreachable", "ok", "starting", "ok")
    other = [(at_s + 0.5, link("ok", "an MCP client")) for at_s in range(2, 12)]
    done = run(*((at_s, link(code)) for at_s, code in enumerate(codes, 2)), *other)
    assert said(done) == [
        ("brain_lost", "The brain was out of reach for 4.0 s. Check it."),
        ("brain_lost", "The brain was out of reach for 1.0 s. Check it."),
    ]
    assert Parsed(done.page).text.count("still out of reach") == 1


def test_a_link_that_stays_down_after_safety_restarts_is_trouble_of_its_own(run):
    done = run((2, state(causes.NO_BODY, permit=99999)), (22, state(permit=99999)))
    assert said(done)[1:] == [("link_lost", "The link to the body was lost for 20.0 s.")]


@pytest.mark.parametrize(("ending", "troubles"), [("cap", 0), ("mid_sentence", 0), ("speech", 0), ("gap", 1)])
def test_speech_that_is_cut_short_is_trouble_only_if_something_failed(run, ending, troubles):
    line = msg.ChatLine(id="u", kind="heard", outcome="rejected", code=causes.CUT_SHORT.code)
    assert len(run((2, msg.Utterance(id="u", ending=ending)), (3, line)).troubles) == troubles


def test_a_spoken_command_that_is_refused_is_one_trouble(run):
    def spoken(at_s, id):
        line = msg.ChatLine(id=id, kind="heard", outcome="rejected", code=causes.FLAT.code, message=causes.FLAT.message)
        return (at_s - 1, msg.Utterance(id=id, ending="silence")), (at_s, line)

    done = run(*spoken(3, "u"), (3.1, result(causes.FLAT)), *spoken(9, "with no command"))
    assert [trouble.id for trouble in done.troubles] == ["one", "with no command"]


def test_only_a_drive_is_called_released(run):
    done = run((2, result(causes.WITHDRAWN, "a", "drive")), (3, result(causes.WITHDRAWN, "b", "wave")))
    assert Parsed(done.page).values("data-is") == ["operator", "released", "operator", "withdrawn"]


def test_a_flood_of_one_kind_is_counted_and_hides_no_other(run):
    done = run(*((2, result(causes.BUSY, id=str(number))) for number in range(150)), (9, state(causes.FLAT)))
    assert (done.trouble_counts, done.trouble_verdict) == ({"refused": 150, "battery_flat": 1}, "151 things went wrong")
    assert [trouble.kind for trouble in done.troubles] == ["refused"] * MAX_OF_A_KIND + ["battery_flat"]
    assert len(Parsed(done.page).values("id", of_class="trouble")) == 151


def test_a_trouble_quotes_anyones_text_as_text(run):
    done = run((2, result(causes.BUSY, command='"><script>. \x1b[2J\n</script>')))
    assert done.troubles[0].message.isprintable()
    assert "script" not in [tag for tag, _ in Parsed(done.page).tags]


def test_times_are_local(run, monkeypatch):
    with monkeypatch.context() as far_away:
        far_away.setenv("TZ", "IST-5:30")
        time.tzset()
        done = run((5, result(causes.BUSY)))
    time.tzset()
    assert (done.began, done.troubles[0].time) == ("2026-07-01T17:30:00+05:30", "2026-07-01T17:30:05+05:30")
    assert "17:30:00 IST" in Parsed(done.page).text
    assert "12:00" not in Parsed(done.page).text


def test_a_recording_of_format_1_tells_its_troubles(tmp_path):
    assert report(SAMPLE, tmp_path / "page.html").trouble_counts == {"refused": 1, "estop": 1}

"""Driving and stopping from the dashboard in real Chromium: by key, finger and gamepad, and from a tab that fails."""

import pytest
from playwright.sync_api import expect

from ainekio_common import names
from browser import PHONE, Screen, chromium, frozen, middle_of, opened, url_in
from dashboard_page import SHOW_POSE, go, newest
from live import Live, distance_m
from waiting import PATIENCE_S, until

KEEP_HOLDS = """
    const send = WebSocket.prototype.send;
    window.holds = [];
    WebSocket.prototype.send = function (text) {
        if (String(text).includes('"hold"')) holds.push(JSON.parse(text));
        send.call(this, text);
    };
"""
# On a busy machine, a swipe's first move can come so long after its touch that the finger would seem to rest.
PAUSABLE_TIMERS = """() => {
    window.setTimeout = (then, ms) => {
        const id = setInterval(() => window.timersPaused || (clearInterval(id), then()), ms);
        return id;
    };
}"""
STILL_GLIDING = (
    "addEventListener('pointerdown', () => document.dispatchEvent(new Event('scroll')), {capture: 1, once: 1})"
)
NOTE_WHAT_IS_UNCOVERED = """({x, y}) => new MutationObserver(() => {
    window.uncovered ??= document.elementFromPoint(x, y).tagName;
}).observe(document.getElementById("notices"), {childList: true})"""
PLUG_IN = """() => {
    window.gamepad = {index: 0, connected: true, mapping: "standard", axes: [0.1, -1, 0, 0], buttons: []};
    window.press = (...down) => (gamepad.buttons = [...Array(16).keys()].map((n) => ({pressed: down.includes(n)})));
    press(4);
    window.polls = 0;
    navigator.getGamepads = () => (polls++, [gamepad.connected ? gamepad : null]);
    dispatchEvent(new Event("gamepadconnected"));
}"""


@pytest.fixture(scope="module")
def running(ros_domain, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dashboard")
    (folder / "own.yaml").write_text("motion: {ros__parameters: {cmd_vel: {stamped: true}}}")
    with Live(folder) as live:
        live.objectives = []
        names.OBJECTIVES.subscribe(live.node, live.objectives.append)
        live.up("dashboard_port:=0", f"params_file:={folder / 'own.yaml'}")
        live.url = url_in(live.log.partition("Ainekio is ready")[2])
        yield live


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(running, browser, request):
    with opened(browser, running.url, f"{SHOW_POSE};{KEEP_HOLDS}", **getattr(request, "param", {})) as page:
        expect(page.locator("#battery-gauge")).to_contain_text("7.9 V")
        until(lambda: not running.robot.state.command)
        running.reports.clear()
        yield page


def ending(reports):
    """Return the first final report since the page opened."""
    return until(lambda: next((report for report in reports if report.outcome), None))


def rows_after(page, id):
    """The titles of the rows that are newer than this request's, newest first."""
    expect(page.locator(f"[data-id='{id}']")).to_be_attached()
    return page.locator(f"#timeline > li:visible:has(~ [data-id='{id}']) b")


def press(page, *buttons):
    """Hold just these of the gamepad's buttons, and wait until the page has looked at them."""
    polls = page.evaluate("buttons => (press(...buttons), polls)", buttons)
    page.wait_for_function("before => polls > before", arg=polls)


def drives(page, ticks=3):
    """Whether the page has asked to drive, from the last call until it has had so many more ticks of news."""
    page.wait_for_function("count => holds.length >= count", arg=page.evaluate("holds.length") + ticks)
    return page.evaluate("holds.splice(0).some(({forward, left}) => forward || left)")


def wait_for_stick(page, forward, left=0):
    page.wait_for_function("([f, l]) => holds.at(-1)?.forward === f && holds.at(-1).left === l", arg=[forward, left])
    page.evaluate("holds.length = 0")


def drive_by(key, live, page):
    """Hold the key until the robot is well on its way, and forget earlier reports.

    A machine that stalls for a second ends the tab's drive, as it should. A person would then press again.
    """
    start = None

    def on_its_way():
        nonlocal start
        if not start or live.robot.state.command != "drive":
            page.keyboard.up(key)
            page.keyboard.down(key)
            assert drives(page, 10)
            start = live.pose()
        return live.robot.state.command == "drive" and distance_m(start, live.pose()) > 0.03

    until(on_its_way)
    live.reports.clear()


def test_a_key_drives_while_it_is_held_and_cannot_undo_a_stop(running, page):
    drive_by("w", running, page)
    page.keyboard.up("w")
    assert (ending(running.reports).command, ending(running.reports).code) == ("drive", "withdrawn")

    before = running.pose()
    page.keyboard.down("ArrowLeft")
    until(lambda: 0.3 < (running.pose().yaw - before.yaw) % 6.283 < 3)
    page.keyboard.press("Space")
    expect(newest(page, "stop")).to_contain_text("Stop")
    page.keyboard.down("ArrowLeft")  # As a key that is kept down repeats.
    assert page.locator("#pad .held").count() == 0
    running.assert_comes_to_stand()


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_on_a_phone_scrolling_moves_nothing_but_one_finger_drives_and_another_can_stop(running, page):
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    screen = Screen(page)
    page.evaluate(PAUSABLE_TIMERS)
    for part in ("[data-way=back]", "#motions [value=bow]", "#estop"):
        page.evaluate("timersPaused = true")
        with screen.swiping_up(part):
            page.evaluate("timersPaused = false")
            assert not drives(page, 3 if "motions" in part else 14)
    page.wait_for_function("scrollY > 150")
    page.keyboard.press("ArrowDown")
    assert (drives(page), running.reports, running.robot.state.estop) == (False, [], False)

    page.evaluate("scrollTo(0, 0)")
    page.evaluate(STILL_GLIDING)
    screen.touch("Start", middle_of(page, "[data-way=back]"))  # It lands only to halt the page.
    assert not drives(page, 14)
    screen.touch("End")

    thumb, permit = middle_of(page, "[data-way=back]"), running.robot.state.permit
    screen.touch("Start", thumb)
    wait_for_stick(page, -80)
    screen.touch("Move", thumb := thumb | {"y": thumb["y"] - 20})
    running.wait_until_walking()
    screen.touch("Start", thumb, middle_of(page, "#stop"))
    until(lambda: running.robot.state.permit != permit)
    running.assert_comes_to_stand()


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_on_a_phone_a_hurried_or_a_resting_thumb_latches_and_the_remedy_stays_in_view(running, page):
    screen, thumb, notices = Screen(page), middle_of(page, "#estop"), page.locator("#notices")
    skidded, rows = {"x": thumb["x"] - 35, "y": thumb["y"] - 20}, rows_after(page, running.robot.snapshot().id)
    page.evaluate(PAUSABLE_TIMERS)
    page.evaluate("timersPaused = true")
    screen.touch("Start", thumb)
    screen.touch("Move", skidded)
    screen.touch("End")
    page.evaluate("timersPaused = false")
    expect(page.locator("#pad-title")).to_have_text("It cannot move now")
    page.fill("#phrase", "wave")
    page.get_by_role("button", name="Go", exact=True).tap()
    expect(page.locator("#go-result")).to_have_text("The e-stop is latched. Press Clear e-stop to go on.")
    for part in ("#go-result", "#clear", "#stop"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    expect(rows).to_have_text(["wave", "E-stop"])
    page.evaluate(NOTE_WHAT_IS_UNCOVERED, middle_of(page, "#clear"))
    page.tap("#clear")
    expect(notices).to_be_empty()
    assert page.evaluate("uncovered") == "BODY"  # So a double tap cannot land on a control.
    expect(page.locator("#go-result")).to_be_empty()

    for resting_place in (thumb, skidded):
        page.evaluate("timersPaused = true")
        screen.touch("Start", thumb)
        screen.touch("Move", resting_place)
        page.evaluate("timersPaused = false")
        expect(notices).to_contain_text("The e-stop is latched")
        screen.touch("End")
        page.tap("#clear")
        expect(notices).to_be_empty()
    page.tap("#snapshot")
    expect(page.locator("#snapshot-result img")).to_be_in_viewport()


def test_the_estop_key_works_while_typing_and_the_page_gives_the_reason_and_clears_it(running, page):
    page.get_by_label("Phrase").press("Shift+Escape")
    expect(page.locator("#notices")).to_contain_text("The e-stop is latched")
    until(lambda: running.statuses[-1].estop)
    page.get_by_role("button", name="wave", exact=True).click()
    expect(newest(page, "action")).to_contain_text("waverejected")
    page.get_by_role("button", name="Clear e-stop").click()
    expect(page.locator("#notices")).to_be_empty()
    assert running.robot.do("stand").completed


def test_a_gamepad_drives_only_while_its_button_is_held_and_the_tab_is_attended(running, page):
    page.evaluate(PLUG_IN)
    expect(page.locator("#gamepad-note")).to_contain_text("hold a shoulder button")
    assert not drives(page)  # The press that makes a browser reveal a gamepad is not yet a wish to drive.
    endings = [
        lambda: page.evaluate("press(4, 1)"),
        running.robot.stop,
        lambda: page.evaluate("dispatchEvent(new Event('blur'))"),
        lambda: page.evaluate("document.dispatchEvent(new Event('visibilitychange'))"),
        lambda: page.evaluate("gamepad.connected = false"),
    ]
    for end in endings:
        running.reports.clear()
        press(page)
        assert not drives(page)
        page.evaluate("press(4)")
        wait_for_stick(page, 80)
        until(lambda: any(report.accepted for report in running.reports))
        permit = running.robot.state.permit
        end()
        wait_for_stick(page, 0)
        page.evaluate("press(4)")
        expect(page.locator(f"[data-id='{ending(running.reports).id}'] .outcome")).not_to_have_text("under way")
        if stops := end in endings[:2]:
            until(lambda permit=permit: running.robot.state.permit != permit)
        assert (drives(page), running.robot.state.permit != permit) == (False, stops)


def test_a_still_is_seen_at_full_size_and_saved_and_no_key_drives_behind_it(running, page):
    taken = running.robot.snapshot()
    page.keyboard.down("a")
    wait_for_stick(page, 0, 40)
    page.click(f"[data-id='{taken.id}'] .still")
    wait_for_stick(page, 0)
    page.keyboard.up("a")
    page.get_by_role("switch", name="Full size").click()
    expect(page.locator("#viewer img")).to_have_js_property("clientWidth", taken.still.width)
    for key in ("ArrowUp", "w"):
        page.keyboard.press(key)
    page.dblclick("#viewer img")
    assert not drives(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Save").click()
    assert download.value.suggested_filename == f"still-{taken.still.id}.jpg"
    assert download.value.path().read_bytes() == bytes(taken.still.image.data)
    page.keyboard.press("Escape")
    expect(page.locator("#viewer")).to_be_hidden()
    expect(rows_after(page, taken.id).first).to_have_text("Stop")
    assert {report.command for report in running.reports} <= {"drive"}


def test_a_stop_that_arrives_by_both_ways_is_one_stop_and_its_late_copy_ends_nothing(running, page):
    page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (text) {
            if (text.includes('"stop"')) window.deliver = () => send.call(this, text);
            else send.call(this, text);
        };
    }""")
    rows, permit = rows_after(page, running.robot.snapshot().id), running.robot.state.permit
    page.click("#stop")
    until(lambda: running.robot.state.permit != permit)
    walk = running.robot.start("walk 1")
    until(lambda: running.robot.state.command or walk.done())
    page.evaluate("deliver()")
    assert walk.result(PATIENCE_S).completed
    expect(newest(page, "action")).to_contain_text("walkcompleted")
    expect(rows).to_have_text(["walk", "Stop"])


def test_a_request_that_its_stop_has_overtaken_never_starts(running, page):
    page.evaluate("""() => {
        const send = WebSocket.prototype.send, held = [];
        WebSocket.prototype.send = function (text) {
            if (/"do"|"stop"/.test(text)) held.push(() => send.call(this, text));
            else send.call(this, text);
        };
        window.deliver = () => held.forEach((deliver) => deliver());
    }""")
    permit = running.robot.state.permit
    page.fill("#phrase", "walk 3")
    page.evaluate("document.getElementById('command').requestSubmit(); document.getElementById('stop').click()")
    until(lambda: running.robot.state.permit != permit)
    expect(under_way := page.get_by_text("Under way: walk 3")).to_have_count(1)
    page.evaluate("deliver()")
    expect(under_way).to_have_count(0)
    assert running.reports == []


def test_a_stop_in_the_chat_needs_no_brain(running, page):
    walk = running.robot.start("left 20")
    until(lambda: running.robot.state.moving)
    page.fill("#line", "stop")
    page.press("#line", "Enter")
    assert walk.result(PATIENCE_S).code == "stopped"


def test_a_stop_gets_through_when_the_pages_link_carries_nothing(running, page):
    walk = running.robot.start("walk 20")
    running.wait_until_walking()
    page.evaluate("() => { WebSocket.prototype.send = () => {} }")
    page.locator("#stop").click()
    assert walk.result(PATIENCE_S).code == "stopped"


def test_closing_a_tab_ends_its_drive(running, page):
    drive_by("s", running, page)
    page.close()
    assert ending(running.reports).code == "withdrawn"
    running.assert_comes_to_stand()


def test_closing_a_tab_ends_its_objective(running, page):
    running.objectives.clear()
    go(page, "walk 20", "brightness>=0.99")
    running.wait_until_walking()
    page.close()
    assert ending(running.objectives).outcome == ending(running.reports).outcome == "cancelled"


def test_a_frozen_tab_loses_its_motion_and_its_drive_and_a_thaw_resumes_neither(running, page):
    go(page, "backward 8")
    running.wait_until_walking()
    with frozen(page):
        assert ending(running.reports).code == "withdrawn"
    assert ending(running.reports).cycles_done < 8  # Closing the silent socket would have ended it only after that.
    expect(newest(page, "action")).to_contain_text("backwardcancelled")

    drive_by("w", running, page)
    with frozen(page):
        running.assert_comes_to_stand()
        stood = running.pose(after_ticks=60)  # By now node `motion` would take the stream for a new one.
    expect(newest(page, "action")).to_contain_text("driveended")
    assert distance_m(stood, running.pose(after_ticks=50)) < 0.001

"""What the dashboard shows in real Chromium, with a whole stack and the MetaHuman stand-in behind it."""

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

import voices
from ainekio_common import names
from ainekio_sim.acoustics import HISS_RMS
from browser import chromium, opened, pixels_of, url_in
from dashboard_page import SHOW_POSE, go, newest
from live import Live, distance_m
from logged_in import SESSION, brain_with_login, start
from metahuman_standin import TODAY
from waiting import PATIENCE_S, until

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
KEEP_SOUND = """() => {
    const start = AudioBufferSourceNode.prototype.start;
    window.played = [];
    AudioBufferSourceNode.prototype.start = function (when) {
        if (this.context.state === "running") played.push(...this.buffer.getChannelData(0));
        start.call(this, when);
    };
}"""


@pytest.fixture(scope="module")
def brain():
    with brain_with_login(TODAY) as brain:
        yield brain


@pytest.fixture(scope="module")
def running(ros_domain, tmp_path_factory, brain):
    folder = tmp_path_factory.mktemp("dashboard")
    with Live(folder) as live:
        live.folder = folder
        start(live, brain, "dashboard_port:=0")
        live.url = url_in(live.log.partition("Ainekio is ready")[2])
        yield live


@pytest.fixture(scope="module")
def microphone(tmp_path_factory):
    """The file that the browser's microphone plays, once, each time that it is opened."""
    return tmp_path_factory.mktemp("microphone") / "spoken.wav"


@pytest.fixture(scope="module")
def browser(microphone):
    fakes = ("--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={microphone}%noloop")
    with chromium(*fakes) as browser:
        yield browser


@pytest.fixture
def page(running, browser):
    with opened(browser, running.url, SHOW_POSE) as page:
        expect(page.locator("#brain-gauge")).to_contain_text("Connected")
        until(lambda: not running.robot.state.command)
        running.reports.clear()
        yield page


def subscribers(live, topic):
    return live.node.count_subscribers(f"/{live.namespace}/{topic.name}")


def map_is_fed(live):
    listeners = live.node.get_subscriptions_info_by_topic(f"/{live.namespace}/{names.ODOM.name}")
    return any(listener.node_name == "dashboard" for listener in listeners)


def gapless_length(samples):
    """Its length without the silences between its first and last sound, which a busy machine draws out."""
    frames = np.array(samples, float)[: len(samples) // 160 * 160].reshape(-1, 160)
    sounding = np.trim_zeros(frames.std(axis=1) > 2 * HISS_RMS)
    return len(samples) - 160 * np.count_nonzero(~sounding)


def assert_pictured(row):
    expect(row.locator("> .still img")).to_have_js_property("naturalWidth", 1024)


def test_the_room_and_the_preview_are_asked_for_only_while_watched(running, page):
    until(lambda: subscribers(running, names.SIM_VIEW) == 0)
    page.get_by_role("switch", name="Pose").click()
    expect(page.locator("#room")).to_be_visible()
    expect(page.locator("#battery-gauge")).to_contain_text("7.9 V")
    expect(page.locator("#face")).to_have_js_property("width", 128)
    standing = pixels_of(page, "#room")
    page.get_by_role("button", name="bow", exact=True).click()
    page.wait_for_function(
        "before => document.getElementById('room').toDataURL() !== before", arg=standing, polling=250
    )
    assert (subscribers(running, names.SIM_VIEW), subscribers(running, names.IMAGE_COMPRESSED)) == (1, 0)
    expect(newest(page, "action")).to_contain_text("bowcompleted")
    assert_pictured(newest(page, "action"))

    page.get_by_role("switch", name="Mute").click()
    expect(page.locator("#hearing-gauge")).to_contain_text("Muted")
    page.get_by_role("switch", name="Mute").click()
    expect(page.locator("#hearing-gauge")).to_contain_text("Listening")
    page.get_by_role("switch", name="Preview").click()
    expect(page.locator("#preview")).to_have_js_property("width", 320)
    expect(page.locator("#map-pose")).not_to_be_empty()
    until(lambda: map_is_fed(running))
    page.close()
    until(lambda: subscribers(running, names.SIM_VIEW) == subscribers(running, names.IMAGE_COMPRESSED) == 0)
    until(lambda: not map_is_fed(running))


def test_the_timeline_has_what_others_asked_for_each_with_its_own_still(running, page, brain):
    turn = brain.enqueue(TODAY.motion("left"), SESSION)
    expect(newest(page, "action")).to_contain_text("leftcompleted")
    expect(newest(page, "action")).to_contain_text("brain")
    brain.wait_for(lambda: brain.results(turn), PATIENCE_S)
    climb = brain.enqueue({"type": "move", "vector": {"x": 0, "y": 0, "z": 1}, "durationMs": 500}, SESSION)
    expect(page.locator(f"[data-id='{climb}']")).to_contain_text("does not support")
    mine = running.robot.do("right")
    source = page.locator(f"[data-id='{mine.id}'] img").get_attribute("src")
    assert page.request.get(running.url + source[1:]).body() == bytes(mine.still.image.data)

    refused = running.robot.do(MARKUP)
    expect(page.locator(f"[data-id='{refused.id}'] b")).to_have_text(MARKUP)
    expect(page.locator(f"[data-id='{refused.id}']")).to_contain_text(refused.message)

    page.click("#snapshot")
    assert_pictured(newest(page, "request"))
    page.reload()
    expect(page.locator(f"[data-id='{mine.id}']")).to_contain_text("rightcompleted")


def test_an_objective_shows_each_steps_verdict_and_the_still_that_it_cites(page):
    page.get_by_label("Until").fill("x")
    page.get_by_label("Steps").fill("1")
    go(page, "walk", "brightness>=0.99")
    row = newest(page, "objective")
    expect(row.locator(".outcome")).to_have_text("not met")
    expect(row.locator(".parts li")).to_have_text(["look: not met", "1: not met"])
    assert_pictured(row)
    look, step, cited = (
        row.locator(path).get_attribute("src")
        for path in (".parts img >> nth=0", ".parts img >> nth=1", "> .still img")
    )
    assert look != step == cited
    expect(page.locator("#go-result")).to_contain_text("Not met in 1 step")
    expect(page.get_by_label("Until")).to_have_value("")  # Or it would make the next phrase an objective too.
    go(page, "walk", "brightnes>=0")
    expect(page.locator("#go-result")).to_contain_text("The condition")
    expect(page.get_by_label("Until")).to_have_value("brightnes>=0")


def test_what_is_typed_heard_and_replied_is_shown_as_text(running, page, brain, tmp_path):
    page.get_by_label("A line for the brain").press_sequentially("was a dog ")  # Neither drives nor stops.
    page.get_by_role("button", name="Send").click()
    brain.wait_for(lambda: [seen for seen in brain.observations() if "was a dog" in str(seen.body)], PATIENCE_S)
    with brain.rules() as rules:
        rules.voice.transcripts.append(MARKUP)
    soundfile.write(tmp_path / "hello.wav", voices.as_samples(voices.speech("Hello, robot.", dbfs=-25)), 16000)
    assert running.cli("sim", "hear", str(tmp_path / "hello.wav"))[0] == 0
    expect(newest(page, "utterance")).to_contain_text(MARKUP)
    assert_pictured(newest(page, "utterance"))
    brain.reply(MARKUP)
    expect(page.locator("#chat p")).to_have_text(["was a dog", MARKUP, MARKUP])
    assert (page.locator("img[src=x]").count(), running.reports) == (0, [])


def test_a_person_talks_through_the_browsers_microphone_and_hears_the_robot(running, page, microphone):
    words, pause = voices.speech("Five steps forward, please.", dbfs=-25), voices.silence(1)
    soundfile.write(microphone, voices.as_samples(np.concatenate([pause, words, pause])), voices.RATE_HZ)
    utterances = []
    talk, sound = page.get_by_role("switch", name="Microphone"), page.get_by_role("switch", name="Sound")
    names.UTTERANCES.subscribe(running.node, utterances.append)
    talk.click()
    expect(page.locator("#toast")).to_contain_text("not allowed to use the microphone")
    expect(talk).not_to_be_checked()

    page.context.grant_permissions(["microphone"])
    talk.click()
    heard = until(lambda: utterances)[0]
    assert heard.ending == "silence"
    assert len(words) < len(heard.samples)
    assert gapless_length(heard.samples) < gapless_length(words) + 2 * voices.RATE_HZ
    talk.click()

    page.evaluate(KEEP_SOUND)
    sound.click()
    until(lambda: subscribers(running, names.SIM_SPEAKER) == 1)
    assert running.cli("say", str(microphone))[0] == 0
    page.wait_for_function("count => played.length >= count", arg=len(words) + 2 * len(pause))
    played = np.array(page.evaluate("played"))
    assert np.correlate(played, words).max() > 0.95 * np.linalg.norm(played) * np.linalg.norm(words)
    sound.click()
    until(lambda: subscribers(running, names.SIM_SPEAKER) == 0)


def test_a_click_on_a_still_and_a_button_walk_the_robot_to_that_point_as_the_map_shows(running, page):
    page.fill("#phrase", "stand, then look")
    page.press("#phrase", "Enter")
    expect(newest(page, "objective").locator(".outcome")).to_have_text("completed")
    before = running.pose()
    newest(page, "objective").locator(".still").first.click()
    expect(page.locator("#viewer img")).to_have_js_property("naturalWidth", 1024)
    size = page.locator("#viewer img").bounding_box()
    page.click("#viewer img", position={"x": size["width"] / 2, "y": 0.9 * size["height"]})
    page.click("#go-there")
    expect(newest(page, "objective")).to_contain_text("Finished go to 0.")
    assert distance_m(before, running.pose()) == pytest.approx(0.19, abs=0.04)

    believed = running.robot.status().odom
    page.wait_for_function(
        """([x, y]) => {
            const {e, f} = document.getElementById("marker").transform.baseVal.getItem(0).matrix;
            return Math.hypot(e + 100 * y, f + 100 * x) < 1;
        }""",
        arg=[believed.x, believed.y],
    )
    assert page.locator("#trail").evaluate("trail => trail.getTotalLength()") > 10


def test_the_timeline_outlasts_the_dashboard_and_an_objective_that_died_with_it_is_not_under_way(running, page):
    """A still from before the restart leads nowhere. This test comes last, since the dashboard takes another port."""
    taken = running.robot.snapshot()
    assert_pictured(page.locator(f"[data-id='{taken.id}']"))
    go(page, "walk 20", "brightness>=0.99")
    expect(newest(page, "objective").locator(".outcome")).to_have_text("under way")
    id = newest(page, "objective").get_attribute("data-id")
    until(lambda: any(id in path.read_text() for path in running.folder.glob("ainekio/*/timeline/*.json")))
    row = f"[data-id='{id}'] .outcome"
    running.signal("companion")
    expect(page.locator(row)).to_have_text("unknown")
    until(lambda: running.log.count("The dashboard is at") == 2)
    with opened(page.context.browser, url_in(running.log.rpartition("The dashboard is at")[2]), SHOW_POSE) as later:
        expect(later.locator(row)).to_have_text("unknown")
        assert_pictured(later.locator(f"[data-id='{taken.id}']"))

        until(lambda: running.robot.snapshot().completed)  # Node `camera` is back, and `objective` with it.
        expect(later.locator("#notices")).to_be_empty()
        running.assert_comes_to_stand()
        running.reports.clear()
        later.click(f"[data-id='{taken.id}'] .still")
        expect(later.locator("#viewer img")).to_have_js_property("naturalWidth", 1024)
        size = later.locator("#viewer img").bounding_box()
        later.click("#viewer img", position={"x": size["width"] / 2, "y": 0.9 * size["height"]})
        later.click("#go-there")
        expect(newest(later, "objective")).to_contain_text("It is not known where still")
        assert running.reports == []

"""Node `dashboard` with no other node: what it shows then, its guards, and what it makes of bad requests."""

import asyncio
import base64
import math
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from urllib.parse import urlsplit

import aiohttp
import cv2
import numpy as np
import pytest
from ament_index_python.packages import get_package_prefix
from playwright.sync_api import expect
from sensor_msgs.msg import CompressedImage, JointState
from std_msgs.msg import String

from ainekio_common import names
from ainekio_common.bodies import BODIES
from ainekio_dashboard.access import PASS_LIFE_S, listen
from ainekio_msgs.msg import BrainLink, ChatLine, Fact, SafetyState, Still
from ainekio_msgs.srv import Stop
from browser import OTHER_NAME, chromium, opened, pixels_of, url_in
from live import Live, frozen
from waiting import PATIENCE_S, until

DASHBOARD = f"{get_package_prefix('ainekio_bringup')}/lib/ainekio_bringup/companion", "dashboard"
TOKEN = "a token for the dashboard's tests"
TRIES = """async (url) => {
    const outcome = (target, success) => new Promise((resolve) => {
        target.addEventListener(success, () => resolve("allowed"));
        target.addEventListener("error", () => resolve("refused"));
    });
    const socket = (path) => outcome(new WebSocket(url.replace("http", "ws") + path), "open");
    await fetch(url + "stop", {method: "POST", mode: "no-cors"}).catch(() => {});
    const picture = outcome(Object.assign(new Image(), {src: url + "stills/known"}), "load");
    return Promise.all([socket("link"), socket("feeds/preview"), picture]);
}"""


def start(live, port="0", more=()):
    live.run(*DASHBOARD, "--ros-args", "-r", f"__ns:=/{live.namespace}", "-p", f"dashboard_port:='{port}'", *more)
    until(lambda: "The dashboard is at" in live.log)
    live.url = url_in(live.log)


@pytest.fixture(scope="module")
def alone(ros_domain, tmp_path_factory):
    with Live(tmp_path_factory.mktemp("alone")) as live:
        live.stops = []
        live.node.create_service(Stop, names.STOP_SERVICE, lambda _, answer: live.stops.append(answer) or answer)
        start(live)
        stills = names.STILLS.publisher(live.node)
        until(lambda: stills.get_subscription_count() > 2)  # The watcher has one, and the dashboard two.
        image = CompressedImage(data=cv2.imencode(".jpg", np.zeros((8, 8), np.uint8))[1].tobytes())
        stills.publish(Still(id="known", origin=Still.ORIGIN_REQUEST, origin_id="earlier", image=image))
        yield live


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def answers_to(url, texts):
    """Send each text, with the server's time in place of NOW, and return the answers."""

    async def converse():
        answers = []
        async with aiohttp.ClientSession() as session, session.ws_connect(url + "link") as link:
            now_ms = (await link.receive_json())["now_ms"]
            for text in texts:
                await link.send_str(text.replace("NOW", str(now_ms)))
                while not (news := await link.receive_json())["answers"]:
                    pass
                answers, now_ms = answers + news["answers"], news["now_ms"]
        return answers

    with ThreadPoolExecutor() as thread:  # Playwright has an event loop on this one.
        return thread.submit(asyncio.run, asyncio.wait_for(converse(), PATIENCE_S)).result()


def test_it_names_what_is_missing_and_draws_the_pose_from_joint_states(alone, browser):
    with opened(browser, alone.url) as page:
        expect(page.locator("#notices")).to_contain_text("safety, motion, camera, objective, voice")
        expect(page.locator("#stage-note")).to_have_text("No joint states")
        page.get_by_label("Phrase").fill("wave")
        page.get_by_label("Phrase").press("Enter")
        expect(page.locator("#timeline > .action")).to_contain_text("safety node is not answering")
        page.get_by_label("A line for the brain").fill("hello")
        page.get_by_role("button", name="Send").click()
        expect(page.locator("#toast")).to_contain_text("No brain is answering")
        expect(page.get_by_label("A line for the brain")).to_have_value("hello")

        joints, drawings = names.JOINT_STATES.publisher(alone.node), [pixels_of(page, "#pose")]
        for knee_rad in (0.0, math.pi / 2):
            pose = JointState(name=["R3"], position=[knee_rad])
            until(lambda pose=pose: joints.publish(pose) or pixels_of(page, "#pose") not in drawings)
            drawings.append(pixels_of(page, "#pose"))
        expect(page.locator("#stage-note")).to_have_text("Commanded pose")


def test_the_face_is_shown_pixel_for_pixel(alone, browser):
    pixels = 255 * np.eye(64, 128, dtype=np.uint8)
    face = CompressedImage(format="bmp", data=cv2.imencode(".bmp", pixels)[1].tobytes())
    faces = names.FACE.publisher(alone.node)
    with opened(browser, alone.url) as page:
        until(lambda: faces.publish(face) or page.locator("#face").is_visible())
        png = base64.b64decode(pixels_of(page, "#face").partition(",")[2])
    assert np.array_equal(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE), pixels)


def test_another_sites_page_can_neither_drive_nor_look(alone, browser, tmp_path):
    with (
        HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site,
        browser.new_page() as page,
    ):
        threading.Thread(target=site.serve_forever, daemon=True).start()
        alone.stops.clear()
        for name in ("127.0.0.1", OTHER_NAME):
            page.goto(f"http://{name}:{site.server_port}/")
            assert page.evaluate(TRIES, alone.url) == ["refused"] * 3
        assert page.goto(alone.url.replace("127.0.0.1", OTHER_NAME)).status == 403
        assert alone.stops == []
        page.goto(alone.url)
        assert (page.evaluate(TRIES, alone.url), len(alone.stops)) == (["allowed"] * 3, 1)
        site.shutdown()


def test_a_bad_or_late_request_is_refused_by_itself_and_a_stop_never_is(alone):
    refused = {
        "": "JSON object",
        "[" * 9000: "JSON object",
        '{"ask": "fly", "seen_ms": NOW}': "no request 'fly'",
        '{"ask": "do", "phrase": 3, "seen_ms": NOW}': "phrase must be text",
        '{"ask": "do", "phrase": "\\ud800", "seen_ms": NOW}': "one line",
        '{"ask": "do", "phrase": "walk", "until": "red", "max_steps": 0, "seen_ms": NOW}': "from 1 to 100",
        '{"ask": "hold", "forward": NaN, "left": 0, "seen_ms": NOW}': "forward must be a whole number from -100 to 100",
        '{"ask": "do", "phrase": "walk", "seen_ms": 1}': "too late to start",
        '{"ask": "go_to", "still": "s", "x_permille": 1001, "y_permille": 0, "seen_ms": NOW}': "from 0 to 1000",
        '{"ask": "clear", "seen_ms": 1}': "too late to start",
    }
    stops = [
        '{"ask": "stop", "press": 5}',
        '{"ask": "stop", "seen_ms": 1}',
        '{"ask": "do", "phrase": "Halt!", "seen_ms": 1}',
    ]
    alone.stops.clear()
    answers = answers_to(alone.url, [*refused, *stops])
    for complaint, answer in zip(refused.values(), answers, strict=False):
        assert complaint in answer["message"]
    assert len(alone.stops) == len(stops)


def test_a_tab_that_closes_while_its_socket_opens_is_no_error(alone):
    server, key = urlsplit(alone.url), base64.b64encode(bytes(16)).decode()
    upgrade = f"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}"
    with frozen(alone.pid("companion")), socket.create_connection((server.hostname, server.port)) as tab:
        tab.sendall(f"GET /link HTTP/1.1\r\nHost: {server.netloc}\r\n{upgrade}\r\n\r\n".encode())
    assert [answer["code"] for answer in answers_to(alone.url, [""])] == ["malformed"]
    assert "Traceback" not in alone.log


def test_the_page_of_a_replay_asks_nothing_of_its_nodes(live):
    start(live, more=("-p", "use_sim_time:=true"))
    asks = ['{"ask": "mute", "muted": true, "seen_ms": NOW}', '{"ask": "snapshot", "seen_ms": NOW}']
    assert [answer["code"] for answer in answers_to(live.url, asks)] == ["not_permitted"] * len(asks)


def test_with_a_token_nothing_is_served_before_signing_in_and_a_restart_keeps_the_page(live, browser):
    live.environment["AINEKIO_DASHBOARD_TOKEN"] = TOKEN
    with listen("127.0.0.1", "auto", ""):  # An earlier port, which is free again at the restart.
        start(live, "auto")
    with opened(browser, live.url) as page:
        assert [page.request.get(live.url + path).status for path in ("link", "feeds/room", "stills/1")] == [401] * 3
        assert page.request.post(live.url + "stop").status == 401
        for typed, shown in [("a guess", "#wrong"), (TOKEN, "#stop")]:
            page.get_by_label("AINEKIO_DASHBOARD_TOKEN").fill(typed)
            page.get_by_role("button", name="Sign in").click()
            expect(page.locator(shown)).to_be_visible()
        expect(page.locator("#notices")).to_contain_text("Nodes that are not answering")
        (cookie,) = page.context.cookies()
        assert (cookie["httpOnly"], cookie["expires"]) == (True, pytest.approx(time.time() + PASS_LIFE_S, abs=3600))

        live.process.terminate()
        assert (live.process.wait(PATIENCE_S), len(live.log.splitlines())) == (0, 1)
        assert TOKEN not in live.log + page.url + str(page.context.cookies())
        expect(page.locator("#notices")).to_contain_text("The dashboard is not answering")
        page.keyboard.press("Escape")
        expect(page.locator("#toast")).to_contain_text("The stop may not have arrived")
        start(live, "auto")
        assert page.url.startswith(live.url)
        expect(page.locator("#notices")).to_contain_text("Nodes that are not answering")

        live.process.terminate()
        live.process.wait(PATIENCE_S)
        live.environment["AINEKIO_DASHBOARD_TOKEN"] = TOKEN.upper()
        start(live, "auto")
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_a_sent_line_stays_in_view_while_the_brain_thinks(alone, browser):
    typed, links, lines = [], names.BRAIN_LINK.publisher(alone.node), names.CHAT_LINES.publisher(alone.node)
    listener = names.CHAT_TYPED.subscribe(alone.node, typed.append)
    link = BrainLink(connected=True, code="ok", voice_code="ok")
    beating = alone.node.create_timer(0.2, lambda: links.publish(link))
    with opened(browser, alone.url) as page:
        expect(page.locator("#brain-gauge")).to_contain_text("Connected")
        until(lambda: lines.get_subscription_count() and listener.get_publisher_count())
        page.get_by_label("A line for the brain").fill("Find the ball")
        page.get_by_role("button", name="Send").click()
        id = until(lambda: typed)[0].id
        expect(page.locator("#chat li")).to_have_text(["Find the ballWaiting for the brain…"])
        lines.publish(ChatLine(id=id, kind="typed", text="Find the ball", outcome="completed", code="ok"))
        expect(page.locator("#chat li")).to_have_text(["Find the ball"])
        beating.cancel()
        expect(page.locator("#brain-gauge")).to_contain_text("None")


def test_a_recording_is_shown_while_it_runs_or_is_paused(alone, browser):
    recorder = names.RECORDING.publisher(alone.node)
    with opened(browser, alone.url) as page:
        for folder, shown in [("/runs/monday", "Recording"), ("", "Recording paused")]:
            recorder.publish(String(data=folder))
            expect(page.locator("#recording")).to_have_text(shown)
        alone.node.destroy_publisher(recorder)
        expect(page.locator("#recording")).to_be_hidden()


def test_the_page_hides_what_the_body_lacks_and_shows_what_it_knows(alone, browser):
    state = SafetyState(permit=1, body_connected=True, capabilities=BODIES["megameal"].capabilities)
    state.facts = [Fact(name="health", value="80 of 100")]
    states, parts = names.SAFETY_STATE.publisher(alone.node), ("#snapshot", "#battery-gauge", "#mute-switch", "#pose")
    with opened(browser, alone.url) as page:
        for part in parts:
            expect(page.locator(part)).to_be_visible()

        def shown():
            states.publish(state)
            visible = [part for part in (*parts, "#estop") if page.locator(part).is_visible()]
            return page.locator("#facts").inner_text(), visible

        until(lambda: shown() == ("health: 80 of 100", ["#estop"]))
    alone.node.destroy_publisher(states)

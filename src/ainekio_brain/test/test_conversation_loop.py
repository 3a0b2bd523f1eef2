"""The loop and its HTTP client, against a scripted server, with a robot that only notes what it is asked."""

import asyncio
import json
import threading
from itertools import pairwise

import aiohttp
import pytest

from ainekio_brain import conversation, tools
from ainekio_brain.answers import Answer, Picture, of_cause
from ainekio_brain.model_server import ModelServer, Settings
from ainekio_brain.people import TAKEN, Line
from ainekio_common import causes
from ainekio_msgs.msg import Capabilities, ChatLine, MotionCatalog
from scripted_model import NO_TOOLS, NO_VISION, ScriptedModel, calls, do, once, says

KEY = "a-key-for-tests"


class Surroundings:
    """Both the toolbox and the people."""

    tools = tools.table(MotionCatalog(names=["wave"], descriptions=[""]), Capabilities())
    stopped = False

    def __init__(self, texts):
        self.ran, self.troubles, self.lines = [], [], [Line(ChatLine(text=text), stops=False) for text in texts]
        self.finished = asyncio.Event()

    async def run(self, call):
        self.ran.append((call.tool, *call.arguments.values()))
        if call.arguments.get("phrase") == "fly":
            return of_cause(causes.UNKNOWN_COMMAND)
        return Answer(of_cause(TAKEN).fields, (Picture(f"Still {len(self.ran)}", b"jpeg"),))

    def show(self, call, answer):
        pass

    async def next_line(self):
        if not self.lines:
            self.finished.set()
            await asyncio.Future()
        return self.lines.pop(0)

    def settle(self, line, cause=TAKEN):
        first, line.settled = not line.settled, True
        self.troubles += [cause] if first and cause is not TAKEN else []
        return first

    def show_failure(self, line, cause):
        self.troubles.append(cause)


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


def converse(model, *texts, name="m", timeout_s=30.0):
    async def run():
        around = Surroundings(texts)
        async with aiohttp.ClientSession() as http:
            around.server = ModelServer(Settings(model.url, name, timeout_s, key=KEY), http, lambda: None)
            loop = asyncio.create_task(conversation.Conversation(around.server, around, around).run())
            await asyncio.wait([loop, asyncio.create_task(around.finished.wait())], return_when="FIRST_COMPLETED")
            assert not loop.done(), loop.exception()
        return around

    return asyncio.run(run())


def captions(request):
    parts = [
        part for message in request["messages"] if isinstance(message["content"], list) for part in message["content"]
    ]
    return [before["text"] for before, part in pairwise(parts) if part["type"] == "image_url"]


def roles(request):
    return " ".join(message["role"] for message in request["messages"])


def test_calls_run_in_turn_and_only_the_newest_picture_is_shown(model):
    model.script(do("wave"), calls(("look", "")), says("<think>Hm.</think>I waved."))
    around = converse(model, "Wave", "Thanks")
    assert around.ran == [("do", "wave"), ("look",), ("say", "I waved."), ("say", "Done.")]
    assert list(map(captions, model.requests)) == [[], ["Still 1"], ["Still 2"], []]
    assert roles(model.requests[1]) == "system user assistant tool user"
    assert set(model.keys) == {f"Bearer {KEY}"}


def test_a_model_with_no_tool_calls_and_no_vision_still_works(model):
    wave, reply = ({"tool": "do", "phrase": "wave"}, {"tool": "reply", "text": "Hi."})
    model.script(NO_TOOLS, says(json.dumps(wave)), NO_VISION, says(f"```json\n{json.dumps(reply)}\n```"))
    around = converse(model, "Wave")
    assert (around.ran, around.troubles) == ([("do", "wave"), ("say", "Hi.")], [])
    last = model.requests[-1]
    assert ("tools" in last, last["response_format"]["type"], captions(last)) == (False, "json_schema", [])
    assert roles(last) == "system" + " user assistant" * (len(last["messages"]) // 2 - 1) + " user"


def test_one_error_does_not_blind_a_model_that_can_see(model):
    model.script(do("wave"), calls(("look", {})), NO_VISION, do("wave"))
    converse(model, "Wave")
    assert list(map(captions, model.requests)) == [[], ["Still 1"], ["Still 2"], [], ["Still 3"]]
    model.script(do("wave"), (429, {"error": {"message": "m-vision is busy"}}))
    assert converse(model, "Wave", name="m-vision").server.dialect.sees


def test_llama_cpp_is_asked_what_its_model_can_do_since_it_would_drop_the_tools_in_silence(model):
    model.pages["/v1/models"] = 200, {"data": [{"id": "small.gguf", "owned_by": "llamacpp"}]}
    model.pages["/props"] = 200, {"chat_template_caps": {"supports_tools": False}, "modalities": {"vision": False}}
    converse(model, "Hello", name="")
    assert "response_format" in model.requests[0]


@pytest.mark.parametrize(
    "bad", [("do", '{"phrase": "wa'), ("do", "[" * 5000), ("unmute", {}), ("do", {"phrase": "left", "units": 9})]
)
def test_one_malformed_call_keeps_its_whole_message_from_running_and_the_model_is_told(model, bad):
    model.script(calls(("do", {"phrase": "wave"}), bad))
    assert converse(model, "Wave").ran == [("say", "Done.")]
    assert json.loads(model.requests[1]["messages"][-1]["content"])["code"] in ("malformed", "unsupported")


def test_a_failed_call_ends_the_rest_of_its_message(model):
    model.script(calls(("do", {"phrase": "fly"}), ("do", {"phrase": "wave"})))
    assert converse(model, "Fly and wave").ran == [("do", "fly"), ("say", "Done.")]


def test_a_line_that_forbids_moves_nothing_whatever_the_model_answers(model):
    model.script(
        do("walk"), do("wave"), calls(("look_around", {})), calls(("go_to", {"still_id": "a", "x": 0, "y": 1}))
    )
    assert converse(model, "Don't walk.").ran == [("say", "Done.")]


@pytest.mark.parametrize("others", [[], [("do", {"phrase": "walk"})], [("look", {})] * conversation.MAX_CALLS])
@pytest.mark.parametrize(("stop", "ran"), [(("stop", {}), ("stop",)), (("do", {"phrase": "stop"}), ("do", "stop"))])
def test_a_models_stop_runs_whatever_the_line_and_the_other_calls(model, others, stop, ran):
    model.script(calls(*others, stop))
    assert converse(model, "Don't walk!").ran == [ran, ("say", "Done.")]


@pytest.mark.parametrize("line", ["Walk.", "Don't walk."])
def test_a_reply_is_said_once_even_if_the_call_to_say_it_was_skipped(model, line):
    model.script(calls(("do", {"phrase": "walk"}), ("say", {"text": "Okay."})), says("Okay."))
    assert converse(model, line).ran.count(("say", "Okay.")) == 1


def test_a_call_is_repeated_only_by_a_model_that_has_seen_its_picture(model):
    model.script(do("wave"), do("wave"), NO_VISION, do("wave"))
    assert converse(model, "Wave").ran == [("do", "wave"), ("do", "wave"), ("say", TAKEN.message)]


def test_rounds_calls_and_history_are_bounded(model):
    model.script(calls(*[("look", {})] * 5), *[calls(("status", {}))] * 20)
    around = converse(model, "Look")
    assert (around.ran, around.troubles[0].code) == ([("status",)] * (conversation.MAX_ROUNDS - 1), "bad_answer")
    model.script()
    converse(model, *["word " * 100] * 30)
    assert len(json.dumps(model.requests[-1]["messages"][1:])) < 2 * conversation.HISTORY_CHARS


@pytest.mark.parametrize(
    ("answer", "code", "words"),
    [
        ((500, f"bad key {KEY} \x1b[2J".encode()), "bad_answer", "answered 500: bad key ***"),
        ((401, {}), "no_model", "AINEKIO_BRAIN_KEY"),
        ((307, {}), "bad_answer", "answered 307"),
        ((200, b"<html>"), "bad_answer", "other than JSON"),
        ((200, {"choices": []}), "bad_answer", "other than a chat completion"),
        ((200, {"choices": [{"message": {"tool_calls": [3]}}]}), "bad_answer", "other than a chat completion"),
        ((200, b" " * (2**20 + 1)), "bad_answer", "over 1 MiB"),
        (says(""), "bad_answer", "with nothing"),
    ],
)
def test_a_broken_server_gets_a_clear_message_and_the_next_line_works(model, answer, code, words):
    model.script(answer)
    around = converse(model, "Wave", "Hello")
    (trouble,) = around.troubles
    assert (trouble.code, around.ran) == (code, [("say", "Done.")])
    assert words in trouble.message
    assert trouble.message.isprintable()


def test_a_late_answer_is_dropped(model):
    model.script(once(thought := threading.Event(), do("wave")))
    around = converse(model, "Wave", timeout_s=0.1)
    thought.set()
    assert (around.ran, around.troubles[0].code) == ([], "model_slow")


def test_an_absent_server_and_an_absent_model_are_named(model):
    model.script((404, {"error": {"message": "model 'other' not found"}}))
    assert "one of: m:latest" in converse(model, "Hello", name="other").server.check_fault.message
    with ScriptedModel() as gone:
        pass
    assert f"{gone.url} cannot be reached" in converse(gone, "Hello").troubles[0].message

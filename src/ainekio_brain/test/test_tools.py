"""The table of tools, and the guards that need no robot."""

import jsonschema
import pytest

from ainekio_brain import prohibitions, tools
from ainekio_brain.dialects import Dialect, Turn
from ainekio_brain.tools import Call
from ainekio_brain.unseen_stops import HOLD_S, THINKING_S, UnseenStops
from ainekio_common.causes import Refusal
from ainekio_msgs.msg import Capabilities, MotionCatalog

CATALOG = MotionCatalog(names=["nod", "plain"], descriptions=["Says yes.", ""])
TOOLS = tools.table(CATALOG, Capabilities())


def test_a_body_is_offered_only_what_works_on_it():
    assert list(TOOLS) == ["do", "look", "look_around", "go_to", "say", "listen", "stop", "status"]
    assert TOOLS["do"].description.endswith("nod: Says yes.\nplain")
    bare = tools.table(CATALOG, Capabilities(camera=False, joints=False))
    assert list(bare) == ["do", "say", "listen", "stop", "status"]
    assert not [word for word in ("degrees", "marker", "picture") if word in bare["do"].description]
    with pytest.raises(Refusal, match="has no camera"):
        tools.check(Call("look", {}), bare)


@pytest.mark.parametrize(("joints", "motions"), [(True, ["stand", "walk"]), (False, ["jump", "walk"])])
def test_only_a_body_with_legs_is_told_of_legs_and_shown_how_to_stand(joints, motions):
    offered = tools.table(MotionCatalog(names=motions, descriptions=["", ""]), Capabilities(joints=joints))
    told = str(Dialect(native_calls=False).request([Turn("Hello")], offered)["messages"])
    assert ("legs" in told, "Stand up" in told, "walk 2" in told) == (joints, joints, True)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("do", {"phrase": "wave"}),
        ("do", {}),
        ("do", {"phrase": 3}),
        ("do", {"phrase": "x" * 201}),
        ("do", {"phrase": "left", "units": 9}),
        ("do", ["wave"]),
        ("look", {}),
        ("go_to", {"still_id": "a-1", "x": 0, "y": 0.9}),
        ("go_to", {"still_id": "a-1", "x": 512, "y": 0.9}),
        ("go_to", {"still_id": "a-1", "x": "0.5", "y": 0.9}),
        ("go_to", {"still_id": "a-1", "x": True, "y": 0.9}),
    ],
)
def test_a_call_is_refused_exactly_when_its_published_schema_refuses_it(tool, arguments):
    if jsonschema.Draft202012Validator(TOOLS[tool].schema).is_valid(arguments):
        assert tools.check(Call(tool, arguments), TOOLS).name == tool
    else:
        with pytest.raises(Refusal, match="malformed"):
            tools.check(Call(tool, arguments), TOOLS)


def test_a_stop_is_taken_with_any_arguments_and_an_unknown_tool_is_named():
    assert tools.check(Call("stop", None), TOOLS).name == "stop"
    with pytest.raises(Refusal, match=r"'clear_estop'.*do, look"):
        tools.check(Call("clear_estop", {}), TOOLS)


@pytest.mark.parametrize(
    "line",
    [
        "Don't walk.",
        "Don\u2019t walk",
        "Don\u2018t walk",
        "dont walk",
        "Dance. Actually, don't dance.",
        "Walk forward. I mean, don't walk.",
        "Walk 3 steps. Sorry, don't walk yet.",
        "Please do not walk or wave.",
        "Never walk, wave or dance",
        "Do not, ever, walk",
        "No walking!",
        "Walking is not allowed",
        "You mustn't walk. It is late.",
        "I don't want you to walk",
        "Walk? No!",
        "Wave? Better not.",
        "Robot, you are forbidden to walk",
        "Walk? Certainly not.",
        "Don't walk. You walk too much.",
        "If you walk, you won't get back.",
        "Don't walk. I'll be right back.",
        "Right, don't walk.",
        "Don't walk. All right?",
        "All right then, don't walk.",
        "Nicht laufen",
        "No camines",
        "别走",
    ],
)
def test_a_line_that_only_forbids_permits_nothing(line):
    assert prohibitions.forbids(line)
    phrases = (
        "walk",
        "walk 3",
        "wave",
        "dance",
        "stand",
        "forward",
        "right",
        "back",
        "look around",
        "do it",
        "go to 0.5 0.5 in still a-1",
    )
    assert not [phrase for phrase in phrases if prohibitions.permits(line, phrase)]


@pytest.mark.parametrize(
    ("line", "permitted", "barred"),
    [
        ("Don't walk, just wave.", "wave", "walk"),
        ("Don't walk, just wave.", "Wave.", "wave, then forward 50 cm"),
        ("Don't walk 2 m, just walk 20 cm", "walk 0.2 m", "walk 2 m"),
        ("Turn left, 90 degrees. Don't walk.", "turn left 90 degrees", "walk"),
        ("Walk 20 cm, but don't walk off the table", "walk 20 cm", "walk off the table"),
        ("Turn right, don't turn left", "turn right", "turn left"),
        ("Walk 20 cm, but don't turn", "walk 20 cm", "walk 20 cm, then turn left"),
        ("Can you wave at me? Don't walk.", "wave", "walk"),
        ("Don't walk. Sit down, then wave.", "sit then wave", "sit then walk"),
        ("Don't turn left. Turn right.", "turn right", "turn left"),
        ("No, turn left", "turn left 90 degrees", "turn right"),
        ("I can't reach it. Go to the red ball.", "go to the red ball", "dance"),
    ],
)
def test_what_a_line_asks_for_beside_its_prohibition_is_permitted(line, permitted, barred):
    assert prohibitions.permits(line, permitted)
    assert not prohibitions.permits(line, barred)


def test_a_line_with_no_negation_is_left_to_the_model():
    assert prohibitions.permits("Now show me a trick you know", "dance")
    assert not prohibitions.forbids("Another knot, Nora")


def test_a_stop_is_unseen_until_the_model_is_told_or_it_is_old():
    stops = UnseenStops()
    stops.hear(7, 100)
    assert stops.all_known(100)
    stops.hear(8, 200)
    assert (stops.all_known(201), stops.all_known(201 + THINKING_S)) == (False, True)
    stops.tell(202, hold=True)
    assert (stops.all_known(202), stops.holding(202.1), stops.holding(202 + HOLD_S)) == (True, True, False)

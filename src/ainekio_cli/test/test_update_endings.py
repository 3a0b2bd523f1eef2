"""How `ainekio update` ends with bodies that the simulator cannot play."""

from itertools import count
from types import SimpleNamespace

import pytest

from ainekio_cli.board import update
from ainekio_cli.board.image import read_image
from ainekio_cli.board.upload import Upload
from ainekio_msgs.msg import BodyUpdateStatus as Status
from firmware_images import whole_image
from stepped_body import lib, standing_body
from update_rig import KEY, Slots


@pytest.fixture
def send(monkeypatch, tmp_path):
    """Run the command's loop against a real body's answers, on a clock that gains 0.1 s at each look."""
    (tmp_path / "image.bin").write_bytes(whole_image())
    image, seconds = read_image(tmp_path / "image.bin"), count(step=0.1)

    def run(answer, read_key):
        def publish(message):
            assert next(seconds) < 2 * update.REJOIN_S, "it waits for ever"
            status = answer(message)
            status.simulated = False
            listeners[0](status)

        listeners = []
        topic = SimpleNamespace(publisher=lambda _: topic, publish=publish)
        topic.subscribe = lambda _, listener: listeners.append(listener)
        monkeypatch.setattr(update, "names", SimpleNamespace(BODY_UPDATE=topic, BODY_UPDATE_STATUS=topic))
        monkeypatch.setattr(update, "time", SimpleNamespace(monotonic=lambda: next(seconds)))
        return update.Updater(None).send(Upload(image, read_key), len(image.program))

    return run


def test_a_body_without_slots_says_so_and_needs_no_key(send):
    assert send(standing_body().update, read_key=None).code == "unsupported"


def test_a_trial_that_never_ends_is_not_awaited_for_ever(send):
    body = standing_body(slots=Slots())
    body.core.update.slots.build_id[0] = 1

    def answer(message):
        if body.core.update.state == lib.AK_UPDATE_RESTARTING:
            return Status(boot_id=8, state=Status.STATE_ON_TRIAL)
        return body.update(message)

    assert send(answer, lambda: KEY).code == "outcome_unknown"


def test_nor_is_one_that_began_before_the_command(send):
    assert send(lambda _: Status(state=Status.STATE_ON_TRIAL), lambda: KEY).code == "outcome_unknown"

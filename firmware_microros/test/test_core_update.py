"""The rules of an update, on slots that only record. ainekio_cli's tests cut the power at each of its stages."""

import pytest

from ainekio_msgs.msg import BodyStatus, BodyUpdate
from ainekio_msgs.msg import BodyUpdateStatus as Status
from stepped_body import TICK_US, SteppedBody, lib, standing_body, swing
from update_rig import PROGRAM, Slots, pieces

REST = [9000] * 8


def send(body, messages):
    for message in messages:
        status = body.update(message)
    return status


def tick_until(body, slots, call, seconds):
    for ticks in range(seconds * 10**6 // TICK_US):
        if call in slots.calls:
            return ticks * TICK_US / 1e6
        body.tick()
    return None


@pytest.fixture
def slots():
    return Slots()


@pytest.fixture
def body(slots):
    return standing_body(slots=slots)


def test_pieces_count_once_and_in_order_and_the_body_lies_down_before_it_restarts(body, slots):
    first, second, last = pieces(body)
    assert send(body, [second, first, first, last, second, first, second]).received_bytes == 2048
    assert send(body, [last, last]).state == Status.STATE_RESTARTING
    assert (slots.spare, body.powered) == (PROGRAM, 8)
    assert tick_until(body, slots, "restart", 5)
    body.tick(5)
    assert (body.angles, body.powered, slots.calls[-3:]) == (REST, 0, ["read_sha256", "boot_spare_once", "restart"])


@pytest.mark.parametrize(
    ("change", "failure"),
    [
        ({"key": b"another"}, Status.FAILURE_NOT_OPERATOR),
        ({"program": b"\0" + PROGRAM[1:]}, Status.FAILURE_WRONG_TARGET),
        ({"program": PROGRAM[:12] + b"\5" + PROGRAM[13:]}, Status.FAILURE_WRONG_TARGET),
        ({"program": PROGRAM.replace(b"ainekio\0", b"ainekio2")}, Status.FAILURE_WRONG_TARGET),
        ({"program": PROGRAM[:60]}, Status.FAILURE_WRONG_TARGET),
    ],
)
def test_a_stranger_and_another_target_are_refused_before_the_flash_is_touched(body, slots, change, failure):
    assert (send(body, pieces(body, **change)).failure, slots.calls) == (failure, [])


def test_a_body_without_slots_says_so():
    body = standing_body()
    assert send(body, pieces(body)).failure == Status.FAILURE_UNSUPPORTED


def test_a_proof_serves_one_attempt_at_one_program(body, slots):
    recorded, other = pieces(body), pieces(body, program=PROGRAM + b"!")
    assert send(body, [recorded[0], other[1]]).received_bytes == 1024
    body.tick(lib.AK_UPDATE_SILENCE_US // TICK_US)
    assert (send(body, recorded).failure, slots.calls) == (Status.FAILURE_SILENCE, ["begin", "append"])
    for message in recorded:
        message.ticket += 1
    assert send(body, recorded).failure == Status.FAILURE_NOT_OPERATOR


@pytest.mark.parametrize("sent", [0, 1, 3])
def test_it_gives_way_to_a_motion_at_any_stage(body, slots, sent):
    messages = pieces(body)
    if sent == 3:  # A limp body has no need to lie down.
        body.estop()
        body.clear_estop(7, body.status().latch)
    start = body.offer(swing(1))
    send(body, [BodyUpdate(), *messages[:sent]])
    written = list(slots.calls)
    body.start(start)
    body.tick()
    assert send(body, messages).failure == Status.FAILURE_MOVING
    body.tick(200)
    assert slots.calls == written


@pytest.mark.parametrize(("sent", "powered"), [(1, 8), (3, 0)], ids=["receiving", "lying down"])
def test_a_stop_ends_it_so_that_the_body_does_not_restart_and_stand_up(body, slots, sent, powered):
    body.stop(body.status().epoch)  # One from before it counts for nothing.
    messages = pieces(body)
    assert send(body, messages[:sent]).failure == Status.FAILURE_NONE
    body.stop(body.status().epoch)
    send(body, messages)
    assert tick_until(body, slots, "restart", 5) is None
    assert (body.update(BodyUpdate()).failure, body.powered) == (Status.FAILURE_MOVING, powered)


def test_a_command_that_meets_the_body_lying_down_is_played_and_the_body_stays_powered(body, slots):
    send(body, pieces(body))
    body.tick(10)
    assert body.status().moving
    assert list(body.play(swing(1)))
    body.tick(300)
    assert (body.status().ending, body.powered) == (BodyStatus.ENDING_COMPLETED, 8)
    assert (body.update(BodyUpdate()).failure, slots.calls[-1]) == (Status.FAILURE_MOVING, "read_sha256")


@pytest.mark.parametrize("latch", ["estop", "mute"])
def test_it_does_not_restart_a_body_that_would_forget_a_latch(body, slots, latch):
    body.store = lambda *_: False
    if latch == "estop":
        body.estop()
    else:
        body.core.hearing.muted = True
    send(body, pieces(body))
    assert tick_until(body, slots, "restart", 5) is None
    assert (body.update(BodyUpdate()).failure, slots.calls[-1]) == (Status.FAILURE_FLASH, "read_sha256")


def test_a_mute_is_stored_before_the_restart_even_if_the_body_goes_limp_in_mid_service(body, slots):
    def store_while_the_servo_task_runs(slot, record):
        body.flash[slot] = record
        for _ in range(100):
            lib.ak_body_tick(body.core, body.now_us)
        return True

    send(body, pieces(body))
    body.tick()
    body.store = store_while_the_servo_task_runs
    body.core.hearing.muted = body.core.stored_cutoff = True  # The second gives the service something to write.
    assert tick_until(body, slots, "restart", 5)
    assert SteppedBody(flash=body.flash).core.hearing.muted


@pytest.mark.parametrize("sent", [0, 1])
@pytest.mark.parametrize("battery_mv", [6900, 6000, -1])
def test_it_needs_a_good_battery_throughout(body, slots, sent, battery_mv):
    messages = pieces(body)
    send(body, [BodyUpdate(), *messages[:sent]])
    body.battery_mv = battery_mv
    body.tick(300)
    assert (send(body, messages).failure, len(slots.spare)) == (Status.FAILURE_BATTERY, 1024 * sent)


@pytest.mark.parametrize("failing", ["begin", "append", "read_sha256", "boot_spare_once", "a piece"])
def test_what_is_not_whole_in_flash_is_never_booted(body, slots, failing):
    slots.failing, messages = failing, pieces(body)
    messages[1].data[5] ^= failing == "a piece"
    send(body, messages)
    assert tick_until(body, slots, "restart", 5) is None
    expected = Status.FAILURE_WRONG_HASH if failing == "a piece" else Status.FAILURE_FLASH
    assert body.update(BodyUpdate()).failure == expected


def test_new_firmware_takes_no_update_and_confirms_itself_once_it_has_stayed_joined():
    body = standing_body(slots=(slots := Slots(on_trial=True)))
    assert (send(body, pieces(body)).state, slots.calls) == (Status.STATE_ON_TRIAL, [])
    for connection in (lib.AK_NO_AGENT, lib.AK_CONNECTED, lib.AK_NO_AGENT):
        body.core.connection = connection
        body.tick(200)
    body.core.connection = lib.AK_CONNECTED
    assert tick_until(body, slots, "confirm", 6) == pytest.approx(5, abs=0.1)
    assert (body.update(BodyUpdate()).state, slots.calls) == (Status.STATE_IDLE, ["confirm"])


def test_new_firmware_that_does_not_join_lies_down_and_restarts_unconfirmed():
    body = standing_body(slots=(slots := Slots(on_trial=True)))
    body.core.connection = lib.AK_NO_NETWORK
    body.now_us += lib.AK_TRIAL_US - 2_000_000
    assert tick_until(body, slots, "restart", 6) > 1
    assert (body.angles, body.powered, slots.calls) == (REST, 0, ["restart"])


def test_the_two_messages_never_change():
    """Firmware of every release since these were added must be able to read them."""
    fields = [
        " ".join(f"{kind} {name}" for name, kind in each.get_fields_and_field_types().items())
        for each in (BodyUpdate, Status)
    ]
    assert fields == [
        "uint32 ticket uint32 size_bytes uint8[32] sha256 uint8[32] proof uint32 offset sequence<uint8, 1024> data",
        "uint32 boot_id uint32 ticket uint8 state uint8 failure uint32 received_bytes uint8[32] build_id "
        "boolean simulated",
    ]

"""Stills on the real C, with a camera that lags by a frame."""

import zlib

import pytest

from ainekio_msgs.msg import BodyStatus, StillAck, StillChunk, StillFailure
from stepped_body import standing_body, swing

DEADLINE_TICKS = 200


@pytest.fixture
def body():
    return standing_body()


def chunks_in(body, ticks):
    chunks = []
    for _ in range(ticks):
        body.tick()
        chunks.append(body.next_chunk())
    return [chunk for chunk in chunks if chunk]


def answer(body, chunk, verdict, missing=0):
    bits = list(missing.to_bytes(32, "little"))
    body.acknowledge(StillAck(still_number=chunk.still_number, verdict=verdict, missing=bits))


def test_the_frame_that_waited_in_the_buffer_is_not_the_one_sent(body):
    asked_us = body.now_us
    assert body.camera.exposure_us < asked_us
    body.request_still("look")
    chunk = chunks_in(body, 3)[0]
    assert (chunk.origin, chunk.origin_id, chunk.event_time_us) == (StillChunk.ORIGIN_REQUEST, "look", asked_us)
    assert chunk.exposure_time_us > asked_us


def test_the_chunks_make_up_the_frame_and_carry_its_checksum(body):
    body.request_still("look")
    chunks = chunks_in(body, 6)
    assert b"".join(bytes(chunk.data) for chunk in chunks) == body.camera.jpeg
    assert {(chunk.size_bytes, chunk.crc32) for chunk in chunks} == {
        (len(body.camera.jpeg), zlib.crc32(body.camera.jpeg))
    }


def test_chunks_are_paced(body):
    body.request_still("look")
    chunks_in(body, 2)
    body.now_us += 999
    assert body.next_chunk() is None
    body.now_us += 1
    assert body.next_chunk().index == 1


def test_missing_chunks_are_sent_again_and_the_last_is_repeated_until_answered(body):
    body.request_still("look")
    last = chunks_in(body, 6)[-1]
    answer(body, last, StillAck.INCOMPLETE, missing=0b101)
    assert [chunk.index for chunk in chunks_in(body, 9)] == [0, 2, 4, 4, 4]
    answer(body, last, StillAck.RECEIVED)
    assert chunks_in(body, 10) == []
    assert not body.camera.taken


def test_a_repeated_request_gets_one_still(body):
    body.request_still("look")
    body.request_still("look")
    answer(body, chunks_in(body, 6)[-1], StillAck.RECEIVED)
    body.request_still("look")
    assert chunks_in(body, 10) == []


def test_overlapping_triggers_each_get_a_frame_of_their_own(body):
    body.request_still("first")
    body.request_still("second")
    first = chunks_in(body, 6)[-1]
    answer(body, first, StillAck.RECEIVED)
    second = chunks_in(body, 6)[0]
    answer(body, first, StillAck.RECEIVED)  # A repeat, which must not count for the second.
    assert body.camera.taken
    assert (first.origin_id, second.origin_id) == ("first", "second")
    assert second.exposure_time_us > first.exposure_time_us


def test_a_motions_still_is_exposed_after_it_settles_and_its_result_waits_for_that_still(body):
    list(body.play(swing(1)))
    ended_us = body.now_us
    chunk = chunks_in(body, 30)[-1]
    assert (chunk.origin, chunk.origin_id, chunk.event_time_us) == (StillChunk.ORIGIN_ACTION, "command", ended_us)
    assert chunk.exposure_time_us > ended_us + 200_000
    assert body.status().phase == BodyStatus.PHASE_CAPTURING
    answer(body, chunk, StillAck.RECEIVED)
    status = body.status()
    assert (status.phase, status.ending) == (BodyStatus.PHASE_ENDED, BodyStatus.ENDING_COMPLETED)
    assert status.still_number == chunk.still_number


def test_a_request_with_a_motions_id_gets_a_still_of_its_own(body):
    list(body.play(swing(1)))
    answer(body, chunks_in(body, 30)[-1], StillAck.RECEIVED)
    body.request_still("command")
    assert {chunk.origin for chunk in chunks_in(body, 6)} == {StillChunk.ORIGIN_REQUEST}


def test_a_flood_of_requests_leaves_room_for_a_motions_still(body):
    for _ in body.play(swing(1)):
        body.request_still(f"flood {body.now_us}")
    origins = []
    while body.status().phase == BodyStatus.PHASE_CAPTURING:
        for chunk in chunks_in(body, 1):
            origins.append(chunk.origin)
            answer(body, chunk, StillAck.RECEIVED)
    assert origins == [StillChunk.ORIGIN_REQUEST] * 7 + [StillChunk.ORIGIN_ACTION]


@pytest.mark.parametrize(
    ("camera", "failure"),
    [
        ({"working": False}, StillFailure.NO_FRAME),
        ({"jpeg": bytes(256 * 1024 + 1)}, StillFailure.BAD_SIZE),
        ({}, StillFailure.UNDELIVERED),
    ],
)
def test_a_failed_capture_is_stated_and_does_not_fail_the_motion(body, camera, failure):
    vars(body.camera).update(camera)
    list(body.play(swing(1)))
    body.request_still("look")
    body.tick(DEADLINE_TICKS + 2)
    status = body.status()
    assert (status.phase, status.ending) == (BodyStatus.PHASE_ENDED, BodyStatus.ENDING_COMPLETED)
    assert (status.still_number, status.still_failure) == (0, failure)
    assert body.request_still("look") != StillFailure.NONE
    assert not body.camera.taken


def test_a_stopped_motion_has_no_still_and_does_not_name_an_earlier_one(body):
    list(body.play(swing(1)))
    answer(body, chunks_in(body, 30)[-1], StillAck.RECEIVED)
    body.start(body.offer(swing(1), "stopped"))
    body.stop(body.status().epoch)
    assert chunks_in(body, 30) == []
    assert (body.status().command_id, body.status().still_number) == ("stopped", 0)

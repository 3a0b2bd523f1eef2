"""The real firmware core, the arbiter and the assembler, joined by a link that loses, repeats and delays.

Each run is a seeded story of commands, stops, outages, reboots and restarts, judged by what the body really did.
"""

import heapq
import itertools
import random
from collections import Counter

import pytest

from ainekio_camera.assembler import Assembler
from ainekio_motion.arbiter import Arbiter
from ainekio_msgs.msg import BodyLease, BodyStart, BodyStatus, BodyStop, CommandReport, MotionRequest, StillAck
from stepped_body import SteppedBody, swing

TICK_S = 0.02
LEASE_S = 0.6


class Story:
    def __init__(self, seed, loss):
        self.random, self.loss, self.outage_until_s = random.Random(seed), loss, 0.0
        self.now_s, self.in_flight, self.order = 0.0, [], itertools.count()
        self.body, self.assembler = SteppedBody(boot_id=1), Assembler()
        self.arbiter = Arbiter(first_permit=1)
        self.requested, self.stopped, self.forgotten = [], set(), set()
        self.granted_s, self.runs, self.played_ms, self.finals, self.stills = {}, {}, {}, {}, {}

    def send(self, message):
        for _ in range(self.random.choice([1, 1, 1, 2])):
            if self.now_s >= self.outage_until_s and self.random.random() >= self.loss:
                delay_s = self.random.uniform(0, 1.5 if self.random.random() < self.loss / 4 else 0.03)
                heapq.heappush(self.in_flight, (self.now_s + delay_s, next(self.order), message))

    def deliver(self, message):
        match message:
            case BodyStart():
                self.body.start(message)
            case BodyLease():
                self.body.renew(message)
            case BodyStop():
                self.body.stop(message.epoch)
            case StillAck():
                if message.boot_id == self.body.status().boot_id:
                    self.body.acknowledge(message)
            case BodyStatus():
                self.arbiter.hear(message, self.now_s)
            case _:
                still, ack = self.assembler.add(message)
                if still:
                    assert self.stills.setdefault(still.id, still) is still
                if ack:
                    self.send(ack)

    def step(self):
        self.now_s += TICK_S
        while self.in_flight and self.in_flight[0][0] <= self.now_s:
            self.deliver(heapq.heappop(self.in_flight)[2])
        for message in self.arbiter.step(self.now_s):
            if isinstance(message, CommandReport):
                self.judge_report(message)
            else:
                if not isinstance(message, BodyStop):
                    self.granted_s[self.arbiter.state(self.now_s).command_id] = self.now_s
                self.send(message)
        self.body.tick()
        status = self.body.status()
        self.judge_body(status)
        if self.random.random() < 0.4:
            self.send(status)
        if chunk := self.body.next_chunk():
            self.send(chunk)

    def judge_body(self, status):
        command_id = status.command_id
        self.played_ms[command_id] = status.played_ms
        if status.phase != BodyStatus.PHASE_MOVING:
            return
        assert self.now_s - self.granted_s[command_id] < LEASE_S, "it moves without a lease"
        run = (status.boot_id, status.sequence)
        assert self.runs.setdefault(command_id, run) == run, "it runs twice"
        if command_id in self.stopped - self.forgotten:
            assert self.arbiter.link.stop_wanted or self.finals[command_id].progress_unknown, "it outlives a stop"
        if command_id in self.finals:
            assert self.finals[command_id].progress_unknown, "it moves after its result"

    def judge_report(self, report):
        assert report.id not in self.finals, "a report follows the result"
        if report.outcome:
            self.finals[report.id] = report
        if report.still_id:
            assert self.stills[report.still_id].origin_id == report.id

    def trouble(self):
        roll = self.random.random()
        if roll < 0.02:
            self.requested.append(f"command-{len(self.requested)}")
            trajectory = swing(self.random.randint(1, 4))
            request = MotionRequest(id=self.requested[-1], permit=self.arbiter.permit, trajectory=trajectory)
            self.arbiter.request(request, 0.0, self.now_s)
        elif roll < 0.025:
            self.arbiter.stop()
            self.stopped.update(self.requested)
        elif roll < 0.027:
            self.outage_until_s = self.now_s + self.random.uniform(0.2, 2.5)
        elif roll < 0.028:
            self.body = SteppedBody(boot_id=self.random.getrandbits(32))
        elif roll < 0.029:
            self.forgotten.update(set(self.requested) - set(self.finals))  # `motion` reports these unknown.
            self.arbiter = Arbiter(first_permit=1)


def play(seed, loss):
    story = Story(seed, loss)
    for _ in range(3000):
        story.trouble()
        story.step()
    for _ in range(400):
        story.step()

    assert set(story.finals) == set(story.requested) - story.forgotten
    for command_id, report in story.finals.items():
        if report.outcome in ("rejected", "expired"):
            assert command_id not in story.runs
        if not report.progress_unknown:
            assert round(report.played_s * 1000) == story.played_ms.get(command_id, 0)
    return Counter(report.code for report in story.finals.values())


@pytest.mark.parametrize("loss", [0.0, 0.1, 0.4])
def test_nothing_moves_late_or_twice_and_every_result_is_true(loss):
    codes = sum((play(seed, loss) for seed in range(10)), Counter())
    assert {"ok", "stopped", "busy", "lease_expired", "outcome_unknown"} <= set(codes), "the stories are too tame"

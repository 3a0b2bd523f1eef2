"""Every way in which a command or a capture can end: a stable code, an outcome, and words for the user."""

from dataclasses import dataclass, replace
from typing import Any

from ainekio_common.results import Result
from ainekio_msgs.msg import CommandReport, StillFailure

COMPLETED: str = CommandReport.COMPLETED
REJECTED: str = CommandReport.REJECTED
CANCELLED: str = CommandReport.CANCELLED
EXPIRED: str = CommandReport.EXPIRED
FAILED: str = CommandReport.FAILED


@dataclass(frozen=True)
class Cause:
    code: str
    outcome: str
    message: str
    progress_unknown: bool = False

    def about(self, **details: object) -> "Cause":
        """Fill the message's placeholders."""
        return replace(self, message=self.message.format(**details))

    def end(self, report: CommandReport) -> CommandReport:
        """Write this outcome into a report, and return the report."""
        report.outcome, report.code, report.message = self.outcome, self.code, self.message
        report.progress_unknown = self.progress_unknown
        return report

    def result(self, id: str, command: str = "") -> Result:
        return Result(id, self.outcome, self.code, self.message, command, progress_unknown=self.progress_unknown)


class Refusal(Exception):
    """Raised by a call that has no Result to carry a refusal. Its text names the cause and what to do."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(cause.message)
        self.cause = cause

    @property
    def code(self) -> str:
        return self.cause.code


OK = Cause("ok", COMPLETED, "{what}")
UNCONFIRMED = Cause("unconfirmed", FAILED, "{what}")  # The body did not confirm a stop or a setting.

# Refused: nothing moved.
UNKNOWN_COMMAND = Cause("unknown_command", REJECTED, "There is no motion called {phrase}. {advice}")
UNCLEAR_PHRASE = Cause("unclear_phrase", REJECTED, "Nothing moved, because {phrase} {why}. {advice}")
FAULTY_MOTION = Cause("faulty_motion", REJECTED, "That motion's file is faulty. Correct it: {fault}")
TOO_MANY_UNITS = Cause("too_many_units", REJECTED, "The limit is {limit} units a command. Ask for fewer.")
OUT_OF_RANGE = Cause("out_of_range", REJECTED, "Nothing moved. {limit}. Ask for another amount.")
NEEDS_PURSUE = Cause("needs_pursue", REJECTED, "That takes several commands. Send it to the action pursue.")
NOT_FENCED = Cause("outside_fence", REJECTED, "The parameter fence_m is set, and this cannot be checked. Use a phrase.")
MALFORMED = Cause("malformed", REJECTED, "The request is malformed: {why}. Correct it, and send it again.")
UNSUPPORTED = Cause("unsupported", REJECTED, "This robot does not support {what}. Use one of: {supported}.")
MISSING_PART = Cause("missing_part", REJECTED, "This body has no {part}. Ask for something that needs none.")
NOTHING_TO_MUTE = Cause(
    MISSING_PART.code, REJECTED, "This body has no microphone. The mute is kept for one that has, until it is cleared."
)
NO_STRIDE = Cause(
    "missing_part", REJECTED, "This body has no legs, and counts no metres or degrees. Ask for units or seconds."
)
DUPLICATE_ID = Cause("duplicate_id", REJECTED, "That id has been used already. Give each request a new one.")
NOT_PERMITTED = Cause("not_permitted", REJECTED, "This source may not {what}. Ask the operator to do it.")
PLANS_OFF = Cause(
    "plans_off", REJECTED, "Joint plans are switched off. Use a named motion, or set the parameter joint_plans."
)
BAD_PLAN = Cause("bad_plan", REJECTED, "The whole plan is refused: {why}. {advice}.")
BAD_CALIBRATION = Cause("bad_calibration", REJECTED, "The calibration is refused: {why}. {advice}.")
BUSY = Cause("busy", REJECTED, "An operator is using the robot. Ask again when that has ended.")
OTHER_BRAIN = Cause("busy", REJECTED, "Another brain is using the robot. Ask again when that has ended.")
BURST = Cause("busy", REJECTED, "This client has {count} such requests under way. Ask again when one has ended.")
FACE_BUSY = Cause("busy", REJECTED, "A face is shown only while the robot holds a pose. Ask again when it does.")
CALIBRATING = Cause("calibrating", REJECTED, "The robot is being calibrated. Ask again when that has ended.")
FLAT = Cause("battery_cutoff", REJECTED, "The battery is flat. Charge it: the robot moves again from 7.2 V.")
NO_BATTERY = Cause(
    "no_battery",
    REJECTED,
    "No battery is connected, so the servos have no power. Connect it, or set the parameter bench_power.",
)
UNMEASURED = Cause(
    "battery_unknown",
    REJECTED,
    "The battery cannot be measured, so there would be no cut-off. Check its voltage divider, or on a bench supply "
    "set the parameter bench_power.",
)
NO_SIMULATOR = Cause(
    "not_running", REJECTED, "The simulator is not answering. Check that `ainekio up` is running with body:=sim."
)
NOT_RUNNING = Cause(
    "not_running", REJECTED, "Ainekio's {node} node is not answering. Check that `ainekio up` is running."
)
NO_SAFETY = NOT_RUNNING.about(node="safety")
NO_BRIDGE = Cause(
    "not_running",
    REJECTED,
    "No brain is answering. Check that `ainekio up` is running with brain_url:=URL or metahuman_url:=URL.",
)
NO_BODY = Cause("no_body", REJECTED, "The body is not answering. Check its power and its link to this machine.")
BODY_FAULT = Cause("no_body", REJECTED, "{fault}")  # In the words of its adapter.
WRONG_PROTOCOL = Cause(
    "wrong_protocol",
    REJECTED,
    "The body speaks another version of the link. Give it this release's with `ainekio update`.",
)
SECOND_BODY = Cause(
    "second_body",
    REJECTED,
    "A second body answers in this namespace, and either might act. Switch one off, or give it another namespace.",
)
ESTOP_LATCHED = Cause("estop", REJECTED, "The e-stop is latched. Clear it with `ainekio estop --clear`.")
BAD_TRAJECTORY = Cause(
    "bad_trajectory",
    REJECTED,
    "The motion is outside the body's limits of angle or length. Correct its file.",
)
STALE = Cause("stale", EXPIRED, "The command was {age_s:.1f} s old, too late to start. Send it again.")
NOT_STARTED = Cause(
    "not_started", EXPIRED, "The body did not take the command in time. Check its link, and send it again."
)

# Cut short.
STOPPED = Cause("stopped", CANCELLED, "A stop ended it. Send it again if it is still wanted.")
TAKEN_AS_STOP = Cause(
    "stopped", CANCELLED, "The phrase has a stop word in it, so the robot stopped, and did nothing else that it asks."
)
ESTOPPED = Cause("estop", CANCELLED, "An e-stop ended it. Clear it with `ainekio estop --clear`.")
REPLACED = Cause("replaced", CANCELLED, "A newer request of the same rank took its place.")
PREEMPTED = Cause("preempted", CANCELLED, "An operator took over the robot. Ask again when that has ended.")
SET_ASIDE = Cause("preempted", CANCELLED, "Calibration took over the robot. Ask again when that has ended.")
WITHDRAWN = Cause("withdrawn", CANCELLED, "Whoever asked for it cancelled it.")
OWNER_GONE = Cause("owner_gone", CANCELLED, "Whoever asked for it is no longer heard from.")
UNATTENDED = Cause(
    "owner_gone",
    CANCELLED,
    "A goal with no owner lasts a minute at most. For longer, name an owner and send heartbeats.",
)
RESTARTED = Cause("restarted", FAILED, "The {what} restarted, and nothing resumes after that. Ask again.")
JOINED = Cause("second_body", CANCELLED, SECOND_BODY.message)
CUT_OFF = Cause("battery_cutoff", FAILED, "The battery ran flat, so the robot lay down. Charge it.")
MEASUREMENT_LOST = Cause(
    "battery_unknown", FAILED, "The battery can no longer be measured, so the robot lay down. Check its divider."
)
LEASE_EXPIRED = Cause(
    "lease_expired", FAILED, "The body heard nothing for 600 ms and stood still by itself. Check its link."
)
LATE_ANSWER = Cause("late_answer", FAILED, "The body answered too late, so it was stopped. Check its link.")
OUTCOME_UNKNOWN = Cause(
    "outcome_unknown",
    FAILED,
    "{why}, so how far the command got is unknown. It will not resume, so check where the robot is.",
    progress_unknown=True,
)
BODY_LOST = Cause(
    "outcome_unknown",
    FAILED,
    "{fault} How far the command got is unknown, and it will not resume.",
    progress_unknown=True,
)

# Hearing and speech.
BAD_SOUND = Cause("bad_sound", REJECTED, "The sound is refused: {why}. Give a WAV file of at most {limit_s} s.")
NO_SPEECH = Cause(
    "not_running", REJECTED, "The robot has no voice for text. Check that `ainekio up` is running with speech:=local."
)
CUT_SHORT = Cause(
    "cut_short", REJECTED, "The utterance was not heard whole ({ending}), so it is not passed on. Say it again."
)
NO_TRANSCRIPT = Cause("no_transcript", FAILED, "The utterance was not transcribed. {why}")
NO_WORDS = NO_TRANSCRIPT.about(why="No words were found in it.")
NO_SPEAKER = Cause("no_speaker", FAILED, "The body's speaker does not play. Check its amplifier and its wiring.")
SPEECH_LEASE_EXPIRED = Cause(
    "lease_expired", FAILED, "The body heard nothing for 1 s and fell silent by itself. Check its link."
)
SPEECH_UNKNOWN = Cause(
    "outcome_unknown", FAILED, "{why}, so how much was said is unknown. It will not resume.", progress_unknown=True
)

# Warnings, which end nothing.
BATTERY_LOW = Cause("battery_low", "", "The battery is low. Charge it soon: the robot lies down below 6.8 V.")
BATTERY_UNKNOWN = Cause(
    "battery_unknown", "", "The battery cannot be measured, so there is no cut-off. Check its voltage divider."
)
STILL_POWERED = Cause(
    "servos_powered", "", "This body's servos stay powered, and hold their pose. To let them go, switch it off."
)
UNCALIBRATED = Cause(
    "uncalibrated",
    "",
    "The body is not calibrated, so it moves with a quarter of its range and speed. Run `ainekio calibrate`.",
)

# No still.
CAMERA_BUSY = Cause("busy", REJECTED, "The camera has {count} stills waiting. Ask again in a moment.")
NO_FRAME = Cause("no_frame", FAILED, "The camera gave no fresh frame. Check its cable, and try again.")
BAD_FRAME_SIZE = Cause("bad_frame_size", FAILED, "The camera's frame was empty or over 256 KiB. Try again.")
STILL_LOST = Cause("still_lost", FAILED, "The still did not arrive in time. Check the link, and try again.")
STILL_DAMAGED = Cause("still_damaged", FAILED, "The camera's frame was not a valid JPEG. Try again.")
STILLS_BEHIND = Cause("busy", FAILED, "Too many earlier utterances were waiting for their stills. Check the link.")
NO_CAMERA = MISSING_PART.about(part="camera")

STILL_FAILURES = {
    StillFailure.NO_FRAME: NO_FRAME,
    StillFailure.BAD_SIZE: BAD_FRAME_SIZE,
    StillFailure.UNDELIVERED: STILL_LOST,
    StillFailure.DAMAGED: STILL_DAMAGED,
    StillFailure.BUSY: STILLS_BEHIND,
    StillFailure.NO_CAMERA: NO_CAMERA,
}


def cause_of(response: Any, silence: Cause) -> Cause:
    """What a service's answer says, or `silence` if there was none."""
    return Cause(response.code, response.outcome, response.message) if response else silence


def confirmation(confirmed: bool, message: str) -> Cause:
    return (OK if confirmed else UNCONFIRMED).about(what=message)


def of_stop(response: Any) -> Cause:
    """What the stop service's answer says, if there was one."""
    return confirmation(response.confirmed, response.message) if response else confirmation(False, NO_SAFETY.message)


def check_not_brain(source: str, what: str) -> None:
    if source == CommandReport.SOURCE_BRAIN:
        raise Refusal(NOT_PERMITTED.about(what=what))


def note_missing_still(report: CommandReport, why: Cause) -> None:
    """Say in a completed command's report that it has no still, and why."""
    report.still_id, report.still_failure = "", why.code
    if why != NO_CAMERA:  # A body with no camera is not expected to give one.
        report.message += f" It has no still. {why.message}"

"""What MetaHuman is told of an event: a result, a picture, a person's words, each with the ids that tie them."""

import base64
from dataclasses import dataclass

from ainekio_bridge.actions import Action
from ainekio_bridge.link import Link
from ainekio_bridge.values import Json
from ainekio_client import ObjectiveResult, Result
from ainekio_common.chat_lines import for_brain
from ainekio_common.clocks import stamp_s
from ainekio_msgs.msg import ChatLine, Still


@dataclass(frozen=True)
class Frame:
    fields: Json
    jpeg: bytes

    def visual(self) -> Json:
        return self.fields | {"dataUrl": "data:image/jpeg;base64," + base64.b64encode(self.jpeg).decode()}


def feedback(action: Action, result: Result, timestamp: str) -> Json:
    data = {
        "command": action.command,
        "code": result.code,
        "cyclesDone": result.cycles_done,
        "progressUnknown": result.progress_unknown,
    }
    if isinstance(result, ObjectiveResult) and result.moved_m is not None:
        data |= {"movedM": result.moved_m, "turnedDeg": result.turned_deg, "basis": result.basis}
    if result.still:
        data["stillId"] = result.still.id
    if result.still_failure:
        data["stillFailure"] = result.still_failure
    if action.leased and result.progress_unknown:  # Without executionEnded, the body would stay reserved.
        return _report(action, "outcome_unknown", result.message, timestamp) | {"data": data | {"executionEnded": True}}
    return _report(action, result.outcome, result.message, timestamp) | {"data": data}


def acceptance(action: Action, timestamp: str) -> Json:
    return _report(action, "accepted", "The robot will begin once this is admitted.", timestamp)


def frame_of(still: Still, link: Link) -> Frame:
    stamp = still.image.header.stamp
    fields = {
        "id": still.id,
        "timestamp": link.timestamp(link.age_s(stamp_s(stamp))),
        "mimeType": "image/jpeg",
        "width": still.width,
        "height": still.height,
        "source": "robot-camera",
    }
    return Frame(fields, still.image.data.tobytes())


def answer(action: Action, results: list[Json], frame: Frame | None) -> Json:
    """The fields that make an observation the answer to an action. The only frame is that action's own still."""
    ids = {"actionId": action.id, "correlationId": action.correlation_id}
    observer = {"robotObserver": action.observer} if action.observer else {}
    return {"feedback": results, "metadata": ids | observer} | _framed(frame, ids)


def words(line: ChatLine, timestamp: str, frame: Frame | None) -> Json:
    """The fields that make an observation a person's line. The only frame is that utterance's own still."""
    heard = line.kind == ChatLine.KIND_HEARD
    event = {"id": line.id, "source": "player", "text": for_brain(line), "timestamp": timestamp}
    ids = {"correlationId": line.id} | ({"audioUtteranceId": line.id} if heard else {})
    metadata = ids | ({"perceptionEvent": "audio_utterance"} if heard else {})
    return {"text": [event | {"channel": "voice" if heard else "chat"}], "metadata": metadata} | _framed(frame, ids)


def utterances_view(utterance_id: str, frame: Frame | None) -> Json:
    """The fields that make an observation the picture for words that come by another way. It starts no model run."""
    ids = {"correlationId": utterance_id, "audioUtteranceId": utterance_id}
    return {"metadata": ids} | _framed(frame, ids)


def _report(action: Action, kind: str, message: str, timestamp: str) -> Json:
    return {
        "id": f"{action.id}:{kind}",
        "timestamp": timestamp,
        "type": kind,
        "message": message,
        "actionId": action.id,
    }


def _framed(frame: Frame | None, ids: Json) -> Json:
    return {"visual": frame.visual() | {"metadata": ids}} if frame else {}

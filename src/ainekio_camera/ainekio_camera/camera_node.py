"""Node `camera`: publishes each still once, serves captures, and relays the preview. It keeps no latest picture."""

import time
import uuid
from dataclasses import dataclass

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from ainekio_camera.assembler import Assembler
from ainekio_camera.preview import PreviewAssembler, Wishes
from ainekio_camera.views import Views
from ainekio_common import causes, names
from ainekio_common.ids import RecentIds, check_id
from ainekio_common.live_boot import LiveBoot
from ainekio_common.runtime.calls import WhileAwaited
from ainekio_common.runtime.shell import Shell
from ainekio_common.runtime.timers import keep_running, timer
from ainekio_msgs.msg import PreviewRequest, SafetyState, Still, StillChunk, StillFailure, StillRequest
from ainekio_msgs.srv import Capture

REPEAT_S = 0.1
DEADLINE_S = 5.0  # Longer than the body's own, so that its reason is the one reported.
MAX_CAPTURES = 6


@dataclass(frozen=True)
class _Capture:
    ended: Future
    deadline_s: float


class CameraNode(Shell):
    def __init__(self) -> None:
        super().__init__("camera")
        self._assembler = Assembler()
        self._boot = LiveBoot()
        self._captures: dict[str, _Capture] = {}
        self._ids = RecentIds()
        self._stills = names.STILLS.publisher(self)
        self._acks = names.STILL_ACK.publisher(self)
        self._requests = names.STILL_REQUEST.publisher(self)
        names.STILL_CHUNK.subscribe(self, self._on_chunk)
        names.STILL_FAILURE.subscribe(self, self._on_failure)
        names.SAFETY_STATE.subscribe(self, self._on_safety, WhileAwaited(self._captures))
        self._repeater = timer(self, REPEAT_S, self._ask, autostart=False)
        self.create_service(Capture, names.CAPTURE_SERVICE, self._on_capture, callback_group=ReentrantCallbackGroup())
        self._views = Views(self)
        self._wishes, self._preview = Wishes(), PreviewAssembler()
        self._preview_requests = names.PREVIEW_REQUEST.publisher(self)
        names.PREVIEW_WISHES.subscribe(self, self._on_wish)
        names.PREVIEW_CHUNK.subscribe(self, self._on_preview_chunk)

    def destroy_node(self) -> None:
        self._views.close()
        Node.destroy_node(self)

    async def _on_capture(self, request: Capture.Request, response: Capture.Response) -> Capture.Response:
        try:
            cause, still = await self._begin(request.id or uuid.uuid4().hex)
        except causes.Refusal as refusal:
            cause, still = refusal.cause, None
        response.outcome, response.code, response.message = cause.outcome, cause.code, cause.message
        response.still = still or Still()
        return response

    def _begin(self, request_id: str) -> Future:
        check_id(request_id)
        if len(self._captures) >= MAX_CAPTURES:
            raise causes.Refusal(causes.CAMERA_BUSY.about(count=MAX_CAPTURES))
        if not self._ids.add(request_id):
            raise causes.Refusal(causes.DUPLICATE_ID)
        capture = self._captures[request_id] = _Capture(Future(executor=self.executor), time.monotonic() + DEADLINE_S)
        self._ask()
        return capture.ended

    def _ask(self) -> None:
        """Ask for the oldest capture alone: the body has one frame buffer, and few slots for messages."""
        for request_id, capture in list(self._captures.items()):
            if time.monotonic() < capture.deadline_s:
                self._requests.publish(StillRequest(request_id=request_id, stamp=self.get_clock().now().to_msg()))
                break
            self._captures.pop(request_id).ended.set_result((causes.STILL_LOST, None))
        keep_running(self._repeater, bool(self._captures))

    def _end(self, request_id: str, cause: causes.Cause, still: Still | None = None) -> None:
        if capture := self._captures.pop(request_id, None):
            capture.ended.set_result((cause, still))
            self._ask()

    def _on_safety(self, state: SafetyState) -> None:
        if any(notice.code == causes.SECOND_BODY.code for notice in state.notices):  # Either might take the still.
            for request_id in list(self._captures):
                self._end(request_id, causes.SECOND_BODY)

    def _is_live(self, chunk: StillChunk) -> bool:
        return self._boot.admits(chunk.boot_id, self.age_s(chunk.stamp))

    def _on_chunk(self, chunk: StillChunk) -> None:
        if not self._is_live(chunk):
            return
        still, ack = self._assembler.add(chunk)
        if still:
            self._stills.publish(still)
        if ack:  # After the still: the body holds an action's result until it has this.
            self._acks.publish(ack)
        if still and still.origin == Still.ORIGIN_REQUEST:
            self._end(still.origin_id, causes.OK.about(what="Took a still."), still)
        if still:
            self._views.show(still.image, still.width, still.height)

    def _on_wish(self, wish: PreviewRequest) -> None:
        if request := self._wishes.hear(wish, time.monotonic()):
            request.stamp = self.get_clock().now().to_msg()
            self._preview_requests.publish(request)

    def _on_preview_chunk(self, chunk: StillChunk) -> None:
        if self._is_live(chunk) and (image := self._preview.add(chunk)):
            self._views.show(image, chunk.width, chunk.height)

    def _on_failure(self, failure: StillFailure) -> None:
        self._end(failure.request_id, causes.STILL_FAILURES.get(failure.failure, causes.STILL_LOST))

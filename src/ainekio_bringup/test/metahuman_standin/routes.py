"""The token routes as a function from request to reply, with no I/O.

Checks run in the server's order: route (404), content type (403), token (503, 401), payload (400, 500).
Statuses and the shape of each body are the real server's; the wording of errors is not. Cookie routes do
not exist here, and the `diagnostics` counters in the telemetry reply are left empty.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .lane import Turn
from .rules import Rules
from .sessions import Stream
from .slots import STATE_AFTER_RESULT
from .wire import Json, decode, iso, present

PREFIX = "/api/environment-bridge/"
MAX_WAV_BYTES = 512 * 1024

_FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data", "text/plain")
_BINARY_TYPES = ("audio/", "image/", "application/octet-stream")
_GRAPH_NAME = re.compile(r"[A-Za-z0-9_-]{1,80}")


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: Mapping[str, str]
    headers: Mapping[str, str]  # Must ignore case.
    data: bytes

    @property
    def route(self) -> str:
        return self.path.removeprefix(PREFIX)

    @property
    def is_binary(self) -> bool:
        return self.header("Content-Type").startswith(_BINARY_TYPES)

    @cached_property
    def body(self) -> Json:
        return {} if self.is_binary else decode(self.data)

    def header(self, name: str) -> str:
        return self.headers.get(name, "").strip()


@dataclass(frozen=True)
class Reply:
    status: int
    body: Json | str | Stream
    turn: Turn | None = None  # The lane turn of an accepted observation.


def error(status: int, sentence: str) -> Reply:
    return Reply(status, {"error": sentence})


def respond(rules: Rules, token: str | None, request: Request) -> Reply:
    handler = HANDLERS.get((request.method, request.route))
    if handler is None:
        return Reply(404, "No such route.")
    content_type = request.header("Content-Type").lower()
    if request.method == "POST" and (not content_type or any(form in content_type for form in _FORM_TYPES)):
        return Reply(403, "This content type looks like a form from another site.")
    if not (token := (token or "").strip()):
        return error(503, "The server has no bridge token configured.")
    scheme, _, offered = request.header("Authorization").partition(" ")
    if (scheme, offered.strip()) != ("Bearer", token):
        return error(401, "The bearer token is missing or wrong.")
    return handler(rules, request)


def _stream(rules: Rules, request: Request) -> Reply:
    if not (session_id := request.query.get("sessionId")):
        return error(400, "The stream needs a sessionId.")
    try:
        batch_limit = min(max(int(request.query.get("limit", "")), 1), 50)
    except ValueError:
        batch_limit = 10
    return Reply(200, rules.open_stream(session_id, batch_limit))


def _observation(rules: Rules, request: Request) -> Reply:
    body = request.body
    names = ("environmentId", "adapter", "sessionId", "timestamp")
    if any(_field(body, name, str) is None for name in names) or _field(body, "capabilities", dict, list) is None:
        return error(400, f"An observation needs capabilities and the strings {', '.join(names)}.")
    # The real server trips over most such values rather than checking for them. Here all of them fail.
    feedback = body.get("feedback")
    if feedback is not None and (not isinstance(feedback, list) or None in feedback):
        return error(500, "feedback must be a list of results.")
    user = request.header("X-MetaHuman-Environment-User")
    graph = request.header("X-MetaHuman-Environment-Graph") or "environment"
    graph_queued = bool(user and _GRAPH_NAME.fullmatch(graph))
    turn, summary = rules.observe(body, user if graph_queued and user != "system" else None)
    return Reply(200, {"success": True, "bridge": summary, "graphQueued": graph_queued, "workId": turn.id}, turn)


def _action_result(rules: Rules, request: Request) -> Reply:
    body = request.body
    if _field(body, "type", str) not in STATE_AFTER_RESULT or _field(body, "message", str) is None:
        return error(400, f"A result needs a message and a type out of {', '.join(STATE_AFTER_RESULT)}.")
    defaults = {"id": f"env-feedback-{rules.now_ms}", "timestamp": iso(rules.now_ms)}
    strings = {name: _field(body, name, str) for name in ("id", "timestamp", "type", "message", "actionId")}
    result = defaults | present(**strings, data=_field(body, "data", dict, list))
    return Reply(200, present(success=True, action=rules.report(result)))


def _telemetry(rules: Rules, request: Request) -> Reply:
    if not (_field(request.body, "sessionId", str) or "").strip():
        return error(400, "Telemetry needs a sessionId.")
    return Reply(200, {"success": True, "diagnostics": {}})


def _audio(rules: Rules, request: Request) -> Reply:
    if not (request.header("X-Environment-Session-Id") and request.header("X-Environment-Utterance-Id")):
        return error(400, "A clip needs its session and utterance headers.")
    wav = request.data if request.is_binary else b""
    if (wav[:4], wav[8:12]) != (b"RIFF", b"WAVE") or not 44 <= len(wav) <= MAX_WAV_BYTES:
        return error(400, "A clip is a WAV file of 512 KiB at most.")
    return Reply(200, {"success": True})


def _field(body: Json, name: str, *types: type) -> Any:
    """Return a field if it has one of the types, else None."""
    return body[name] if isinstance(body.get(name), types) else None


HANDLERS = {
    ("GET", "stream"): _stream,
    ("POST", "observation"): _observation,
    ("POST", "action-result"): _action_result,
    ("POST", "telemetry"): _telemetry,
    ("POST", "diagnostics/audio"): _audio,
}

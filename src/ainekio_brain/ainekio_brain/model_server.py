"""An OpenAI-compatible chat server, and what its model turns out to be able to do. Every fault is a Refusal."""

import asyncio
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import aiohttp

from ainekio_brain.dialects import Dialect, Round, Turn
from ainekio_brain.tools import Json, Tool
from ainekio_common.causes import FAILED, Cause, Refusal
from ainekio_common.text import label, plain, quoted

KEY_VARIABLE = "AINEKIO_BRAIN_KEY"
MAX_ANSWER_BYTES = 2**20
CHECK_S = 3.0
RETRY_S = 5.0

UNREACHABLE = Cause("no_model", FAILED, "The model's server at {url} {why}. Check that it runs, and brain_url.")
SLOW = Cause(
    "model_slow", FAILED, "The model did not answer in {limit_s:g} s. Use a faster one, or raise answer_timeout_s."
)
BAD_KEY = Cause("no_model", FAILED, f"The model's server refuses the key. Set {KEY_VARIABLE}, and start Ainekio again.")
NO_SUCH_MODEL = Cause("no_model", FAILED, "The server has no model {name}. Set brain_model to one of: {models}.")
BROKEN = Cause("bad_answer", FAILED, "The model's server {why}. Check its log, and that brain_url ends in /v1.")


@dataclass(frozen=True)
class Settings:
    url: str
    model: str  # Empty for the server's only one.
    answer_timeout_s: float
    native_calls: bool = True
    key: str = field(default="", repr=False)


class _Rejected(Refusal):
    def __init__(self, status: int, said: str) -> None:
        super().__init__(BAD_KEY if status in (401, 403) else BROKEN.about(why=f"answered {status}: {label(said)}"))
        self.said = said.lower()


class ModelServer:
    def __init__(self, settings: Settings, http: aiohttp.ClientSession, on_health: Callable[[], None]) -> None:
        self.check_fault: Cause | None = None
        self.answer_fault: Cause | None = None  # Of its last answer.
        self._on_health = on_health
        self._in_doubt = asyncio.Event()
        self._in_doubt.set()
        self.model = settings.model
        self.dialect = Dialect(settings.native_calls)
        self.saw_pictures = False  # For its last answer.
        self._has_seen = False
        self._settings, self._http = settings, http
        self._url = settings.url.rstrip("/")

    async def watch(self) -> None:
        """Check the server until it is well, and again after any failure."""
        while await self._in_doubt.wait():
            await self.check()
            await asyncio.sleep(RETRY_S)

    async def check(self) -> None:
        """See that the server answers and has the model, without running it."""
        try:
            await self._check()
        except Refusal as refusal:
            self.check_fault, self.answer_fault = refusal.cause, None
            self._in_doubt.set()
        else:
            self.check_fault = None
            self._in_doubt.clear()
        self._on_health()

    async def answer(self, turns: Sequence[Turn], tools: Mapping[str, Tool]) -> Round:
        if self._in_doubt.is_set():
            await self.check()
        try:
            said = await self._answer(turns, tools)
        except Refusal as refusal:
            self.answer_fault = refusal.cause
            self._in_doubt.set()
            raise
        else:
            self.check_fault = self.answer_fault = None
            self._in_doubt.clear()
            return said
        finally:
            self._on_health()

    async def _check(self) -> None:
        listing = await self._request(f"{self._url}/models", CHECK_S)
        try:
            owners = {plain(str(model["id"])): model.get("owned_by") for model in listing["data"] or []}
        except (LookupError, TypeError, AttributeError):
            raise Refusal(BROKEN.about(why="sent no list of models")) from None
        # llama.cpp with one model answers to any name.
        if list(owners.values()) == ["llamacpp"]:
            await self._ask_llama_cpp()
        elif not self.model and len(owners) == 1:
            (self.model,) = owners
        elif not any(name in owners for name in (self.model, f"{self.model}:latest", f"models/{self.model}")):
            raise Refusal(NO_SUCH_MODEL.about(name=quoted(self.model), models=label(", ".join(owners)) or "none"))

    async def _answer(self, turns: Sequence[Turn], tools: Mapping[str, Tool]) -> Round:
        """A server that objects to pictures or to tools is asked again without them, and is never sent them again.

        The exception is one that has taken a picture before, or that may only object to several at once.
        """
        with_pictures = True
        while True:
            dialect = self.dialect if with_pictures else replace(self.dialect, sees=False)
            request = {"model": self.model, **dialect.request(turns, tools)}
            content = request["messages"][-1]["content"]
            pictures = sum(part["type"] == "image_url" for part in content) if isinstance(content, list) else 0
            try:
                answer = await self._request(f"{self._url}/chat/completions", self._settings.answer_timeout_s, request)
                self.saw_pictures = pictures > 0
                self._has_seen |= self.saw_pictures
                return self.dialect.read(answer["choices"][0]["message"])
            except (ValueError, LookupError, TypeError, AttributeError):
                raise Refusal(BROKEN.about(why="sent something other than a chat completion")) from None
            except _Rejected as rejected:
                # A model's name may hold "vision".
                said = re.sub(rf"\b{re.escape(self.model.lower())}\b", "", rejected.said)
                if self.dialect.native_calls and re.search(r"support tool|tool.choice|jinja|tools? (use|param)", said):
                    self.dialect.native_calls = False
                elif pictures and re.search(r"image|vision|modal", said):
                    with_pictures, self.dialect.sees = False, self._has_seen or pictures > 1
                else:
                    raise

    async def _ask_llama_cpp(self) -> None:
        """Ask what its model can do, since llama.cpp silently drops tools that the model's template cannot take."""
        try:
            properties = await self._request(f"{self._url.removesuffix('/v1')}/props", CHECK_S)
            self.dialect.native_calls = (
                self._settings.native_calls and properties["chat_template_caps"]["supports_tools"]
            )
            self.dialect.sees = properties["modalities"]["vision"]
        except (LookupError, TypeError):
            pass  # An older one does not say.
        except _Rejected as rejected:
            if rejected.cause is BAD_KEY:  # Its list of models needs no key.
                raise

    async def _request(self, url: str, limit_s: float, body: Json | None = None) -> Any:
        key = self._settings.key
        try:
            async with self._http.request(
                "POST" if body else "GET",
                url,
                json=body,
                headers={"Authorization": f"Bearer {key}"} if key else None,
                allow_redirects=False,  # The key and the pictures go only where the owner sent them.
                timeout=aiohttp.ClientTimeout(limit_s),
            ) as response:
                content = b""
                async for chunk in response.content.iter_any():
                    if len(content := content + chunk) > MAX_ANSWER_BYTES:
                        raise Refusal(BROKEN.about(why=f"sent over {MAX_ANSWER_BYTES >> 20} MiB"))
        except TimeoutError:
            silent = UNREACHABLE.about(url=self._url, why=f"is silent for {limit_s:g} s")
            raise Refusal(SLOW.about(limit_s=limit_s) if body else silent) from None
        except aiohttp.ClientError as error:
            why = "cannot be reached" if isinstance(error, aiohttp.ClientConnectorError) else "broke off"
            raise Refusal(UNREACHABLE.about(url=self._url, why=f"{why} ({type(error).__name__})")) from None
        if response.status != 200:
            said = content.decode(errors="replace")
            raise _Rejected(response.status, said.replace(key, "***") if key else said)
        try:
            return json.loads(content)
        except (ValueError, RecursionError):
            raise Refusal(BROKEN.about(why="sent something other than JSON")) from None

"""MetaHuman's Environment bridge routes, over HTTP. Every failure becomes one sentence for the owner."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field

import aiohttp

from ainekio_bridge.payloads import Json

POST_TIMEOUT = aiohttp.ClientTimeout(total=10)
# MetaHuman sends a heartbeat after 15 s of quiet, so this much silence is a dead link.
STREAM_TIMEOUT = aiohttp.ClientTimeout(sock_connect=5, sock_read=35)
ADVICE = {
    401: "Set MH_ENVIRONMENT_BRIDGE_TOKEN here to the value that MetaHuman has.",
    404: "Check that metahuman_url is MetaHuman's own address, such as http://127.0.0.1:4321.",
    503: "Set MH_ENVIRONMENT_BRIDGE_TOKEN for MetaHuman too, and restart it.",
}


@dataclass(frozen=True)
class Address:
    url: str
    user: str
    token: str = field(repr=False)


class ServerError(Exception):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.hopeless = status in (400, 413)  # The same body would be refused again.


class Server:
    def __init__(self, address: Address, http: aiohttp.ClientSession) -> None:
        self._address = address
        self._http = http
        self._routes = f"{address.url.rstrip('/')}/api/environment-bridge"
        self._headers = {"Authorization": f"Bearer {address.token}"} if address.token else {}

    async def post(self, route: str, body: Json, start_run: bool = False) -> None:
        user = {"X-MetaHuman-Environment-User": self._address.user} if start_run and self._address.user else {}
        try:
            async with self._http.post(
                f"{self._routes}/{route}",
                json=body,
                headers=self._headers | user,
                timeout=POST_TIMEOUT,
                allow_redirects=False,
            ) as response:
                self._check(response)
                async for _ in response.content.iter_any():  # The reply echoes every session's picture.
                    pass
        except (aiohttp.ClientError, TimeoutError) as error:
            raise self._unreachable(error) from error

    async def stream(self, session_id: str) -> AsyncIterator[bytes]:
        """Yield the stream's bytes. It ends only by raising ServerError."""
        try:
            async with self._http.get(
                f"{self._routes}/stream",
                params={"sessionId": session_id},
                headers=self._headers | {"Accept": "text/event-stream"},
                timeout=STREAM_TIMEOUT,
                allow_redirects=False,
            ) as response:
                self._check(response)
                async for chunk in response.content.iter_any():
                    yield chunk
        except (aiohttp.ClientError, TimeoutError) as error:
            raise self._unreachable(error) from error
        raise ServerError(f"MetaHuman at {self._address.url} closed the stream.")

    def _check(self, response: aiohttp.ClientResponse) -> None:
        if response.status != 200:
            message = f"MetaHuman at {self._address.url} answered {response.status}. {ADVICE.get(response.status, '')}"
            raise ServerError(message.strip(), response.status)

    def _unreachable(self, error: Exception) -> ServerError:
        # Not the error's own text, which can quote the request's headers.
        why = type(error).__name__
        return ServerError(f"Cannot reach MetaHuman at {self._address.url} ({why}). Check that it is running.")

"""HTTP with open connections, deadlines and retries."""

import asyncio
import json
import ssl
import time
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import h11

from .errors import DeadlineError, GridwayError, ProblemError, UnreachableError

# Less than the server's 75 s, so that no request meets a connection as it closes.
IDLE_SECONDS = 60
RECONNECT_SECONDS = 0.05


def now() -> float:
    """The clock of all deadlines."""
    return asyncio.get_running_loop().time()


@dataclass
class Request:
    method: str
    path: str
    deadline: float
    # A write is repeated only if the last attempt is known to have changed nothing.
    is_write: bool = False
    body: bytes = b""
    content_type: str = "application/json"


@dataclass
class Failure:
    """An attempt that failed. It is worth repeating if `retry_seconds` is finite."""

    error: GridwayError
    retry_seconds: float
    changed_nothing: bool = False


@dataclass
class Connection:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    protocol: h11.Connection = field(default_factory=lambda: h11.Connection(h11.CLIENT))
    last_used: float = 0

    def is_usable(self) -> bool:
        is_closed = self.reader.at_eof() or self.writer.is_closing()
        return not is_closed and time.monotonic() - self.last_used < IDLE_SECONDS

    async def exchange(self, head: h11.Request, body: bytes) -> tuple[h11.Response, bytes]:
        send = self.protocol.send
        self.writer.write(send(head) + send(h11.Data(body)) + send(h11.EndOfMessage()))
        pieces = []
        while not isinstance(event := self.protocol.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                self.protocol.receive_data(await self.reader.read(1 << 16))
            elif isinstance(event, h11.Response):
                response = event
            elif isinstance(event, h11.Data):
                pieces.append(event.data)
        self.last_used = time.monotonic()
        return response, b"".join(pieces)


class Transport:
    def __init__(self, url: str, key: str | None) -> None:
        self._url = urlsplit(url)
        if self._url.scheme not in ("http", "https"):
            raise ValueError(f"{url!r} must start with http:// or https://")
        self._tls = ssl.create_default_context() if self._url.scheme == "https" else None
        self._headers = [("host", self._url.netloc), *([("authorization", f"Bearer {key}")] if key else [])]
        self._idle: list[Connection] = []

    async def send(self, request: Request) -> Any:
        """Returns the answer's JSON. Tries again while that is safe and there is time."""
        try:
            async with asyncio.timeout_at(request.deadline):
                while isinstance(outcome := await self._attempt(request), Failure):
                    is_safe = outcome.changed_nothing or not request.is_write
                    if not is_safe or now() + outcome.retry_seconds >= request.deadline:
                        raise outcome.error
                    await asyncio.sleep(outcome.retry_seconds)
        except TimeoutError:
            raise DeadlineError from None
        return json.loads(outcome or b"null")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().writer.close()

    async def _attempt(self, request: Request) -> bytes | Failure:
        headers = [*self._headers, ("content-type", request.content_type), ("content-length", str(len(request.body)))]
        head = h11.Request(method=request.method, target=self._url.path.rstrip("/") + request.path, headers=headers)
        connection = None
        try:
            connection = await self._connect()
            return outcome_of(*await connection.exchange(head, request.body))
        except (OSError, h11.RemoteProtocolError) as cause:
            error = UnreachableError(f"{self._url.netloc}: {cause}")
            return Failure(error, RECONNECT_SECONDS, changed_nothing=connection is None)
        finally:
            if connection:
                self._release(connection)

    async def _connect(self) -> Connection:
        while self._idle:
            if (connection := self._idle.pop()).is_usable():
                return connection
            connection.writer.close()
        port = self._url.port or (443 if self._tls else 80)
        return Connection(*await asyncio.open_connection(self._url.hostname, port, ssl=self._tls))

    def _release(self, connection: Connection) -> None:
        if connection.protocol.our_state is connection.protocol.their_state is h11.DONE:
            connection.protocol.start_next_cycle()
            self._idle.append(connection)
        else:
            connection.writer.transport.abort()


def outcome_of(response: h11.Response, body: bytes) -> bytes | Failure:
    status, headers = response.status_code, dict(response.headers)
    if status < 300:
        return body
    advice = headers.get(b"retry-after", b"")
    retry_seconds = (int(advice) if advice.isdigit() else 1) if status == 503 else float("inf")
    if headers.get(b"content-type") != b"application/problem+json":
        return Failure(UnreachableError(f"something other than gridway answered with HTTP {status}"), retry_seconds)
    error = ProblemError(json.loads(body))
    # A store may have failed in the middle of a commit, and a shutdown may have cut one off.
    return Failure(error, retry_seconds, changed_nothing=error.code == "overloaded")

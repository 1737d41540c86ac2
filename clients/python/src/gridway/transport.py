"""HTTP with deadlines and retries. It uses aiohttp, which takes a fraction of the CPU time that httpx does."""

import asyncio
import base64
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from time import monotonic
from typing import Any

import aiohttp
import orjson
from yarl import URL

from .errors import DeadlineError, GridwayError, ProblemError, UnreachableError, problem
from .sessions import Sessions

RECONNECT_SECONDS = 0.05
# aiohttp warns of a longer body unless it can send it in pieces.
LONG_BODY = 1 << 20


def checked_deadline(seconds: float) -> float:
    """Returns the time that a call may take, if it is one."""
    if math.isnan(seconds):
        raise ValueError("a deadline is a number of seconds, not nan")
    return seconds


def seconds_until(deadline: float) -> float | None:
    """Returns the delay for a timer. A deadline is a time on the clock of `monotonic`, and may be infinite."""
    return None if deadline == math.inf else deadline - monotonic()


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
    retry_seconds: float = math.inf
    changed_nothing: bool = False


class Transport:
    def __init__(self, address: str, key: str | None) -> None:
        # No message repeats the URL or the key, as either may be secret.
        url, key = URL(), (key or "").strip()
        with suppress(ValueError):
            url = URL(address)
        if url.scheme not in ("http", "https") or not url.host or "@" in url.raw_path_qs + url.raw_fragment:
            raise ValueError("the URL must be like http://host:8080, with any password percent-encoded")
        if not (key.isascii() and key.isprintable()):
            raise ValueError("the key must be printable ASCII on one line")
        self._origin = str(url.origin())
        self._base = self._origin + url.raw_path.rstrip("/")
        # On a fast network, gzip takes longer than it saves.
        self._headers = {"accept-encoding": "identity"}
        if key:
            self._headers["authorization"] = f"Bearer {key}"
        elif url.user or url.password:
            login = f"{url.user or ''}:{url.password or ''}"
            self._headers["authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
        self.sessions = Sessions()

    async def send(self, request: Request) -> Any:
        """Returns the answer's JSON. Tries again while that is safe and there is time."""
        try:
            async with asyncio.timeout(seconds_until(request.deadline)):
                while isinstance(outcome := await self._attempt(request), Failure):
                    is_safe = outcome.changed_nothing or not request.is_write
                    if not is_safe or monotonic() + outcome.retry_seconds >= request.deadline:
                        raise outcome.error
                    await asyncio.sleep(outcome.retry_seconds)
        except TimeoutError:
            raise DeadlineError from None
        return outcome

    async def _attempt(self, request: Request) -> Any:
        """Returns the answer's JSON, or a `Failure`."""
        # This lets a loop that has stood still notice the connections that the server has closed meanwhile.
        await asyncio.sleep(0)
        session = await self.sessions.current()
        session.requests_under_way += 1
        try:
            async with session.http.request(
                request.method,
                URL(self._base + request.path, encoded=True),
                data=BytesIO(request.body) if len(request.body) > LONG_BODY else request.body,
                headers={**self._headers, "content-type": request.content_type},
                allow_redirects=False,
                middlewares=(send_once,) if request.method in ("PUT", "DELETE") else (),
            ) as response:
                return outcome_of(response.status, response.headers, await response.read())
        except (aiohttp.ClientError, OSError) as cause:
            # The cause is not chained, as it may hold the request's headers.
            reason = cause.message if isinstance(cause, aiohttp.ClientResponseError) else cause
            error = UnreachableError(f"{self._origin}: {reason}")
            return Failure(error, RECONNECT_SECONDS, changed_nothing=isinstance(cause, aiohttp.ClientConnectorError))
        finally:
            session.requests_under_way -= 1


async def send_once(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """Keeps aiohttp from repeating a PUT or a DELETE whose connection broke, since it may have been stored."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as cause:
        raise aiohttp.ClientConnectionError(str(cause)) from None


def outcome_of(status: int, headers: Mapping[str, str], body: bytes) -> Any:
    advice = headers.get("retry-after", "")
    retry_seconds = (int(advice) if advice.isdecimal() else 1) if status == 503 else math.inf
    # What is not JSON does not come from gridway.
    with suppress(ValueError):
        if status < 300:
            return None if status == 204 else orjson.loads(body)
        if headers.get("content-type", "").startswith("application/problem+json"):
            error = ProblemError(orjson.loads(body))
            # After any other 503, a store may have failed in the middle of a commit, or a shutdown may have cut one off.
            return Failure(error, retry_seconds, changed_nothing=error.code == "overloaded")
    detail = f"something other than gridway answered with HTTP {status}"
    if status == 413:
        return Failure(ProblemError(problem(status, "too_large", detail)))
    return Failure(UnreachableError(detail), RECONNECT_SECONDS if status in (502, 504) else retry_seconds)

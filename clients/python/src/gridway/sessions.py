"""Open connections. They belong to one client, one event loop and one process, and no other ever uses them."""

import asyncio
import os
import weakref
from collections.abc import AsyncGenerator

import aiohttp

# Less than the server's 75 s, so that no request meets a connection as it closes.
IDLE_SECONDS = 60


class Session:
    """The connections of one client on one loop."""

    def __init__(self) -> None:
        self.http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=IDLE_SECONDS),
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        self.requests_under_way = 0
        # A loop closes an async generator when that is dropped, and at the end of `asyncio.run`. So a game need not.
        self.lifetime = hold_open(self.http)


async def hold_open(http: aiohttp.ClientSession) -> AsyncGenerator[None, None]:
    async with http:
        yield


# The sessions of every client, by process, client and loop. A forked child keeps its parent's and never touches them,
# because closing one would take the socket out of the selector that both processes share.
OPEN: dict[tuple[int, int, asyncio.AbstractEventLoop], Session] = {}


def drop(client: int | None) -> None:
    """Drops the sessions of a client, and all those whose loop is closed."""
    for key in list(OPEN):
        process, owner, loop = key
        if process == os.getpid() and (owner == client or loop.is_closed()):
            OPEN.pop(key, None)


class Sessions:
    """The sessions of one client."""

    def __init__(self) -> None:
        weakref.finalize(self, drop, id(self)).atexit = False

    async def current(self) -> Session:
        """Returns the session of the running loop."""
        if (session := OPEN.get(self._key())) is None:
            drop(None)
            session = OPEN[self._key()] = Session()
            await anext(session.lifetime)
        return session

    async def close(self) -> None:
        """Closes the session of the running loop. One that is in use closes after its last request."""
        session = OPEN.pop(self._key(), None)
        if session and not session.requests_under_way:
            await session.lifetime.aclose()

    def _key(self) -> tuple[int, int, asyncio.AbstractEventLoop]:
        return os.getpid(), id(self), asyncio.get_running_loop()

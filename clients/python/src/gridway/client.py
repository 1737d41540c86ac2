"""A gridway server, for asyncio."""

import asyncio
import functools
import json
import os
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path
from time import monotonic
from typing import Self, TypeAlias, Unpack
from urllib.parse import quote, urlencode

from . import wire
from .encoding import to_json
from .game_map import AsyncGameMap
from .tick_queue import TickQueue
from .transport import Request, Transport, checked_deadline

FilePath: TypeAlias = str | os.PathLike[str]

# The options that the query string has as JSON. Any other list is an option repeated.
JSON_OPTIONS = ("costs", "floors", "transitions", "transparent", "opaque")
# A game may make instances for ever. The objects of a map that is forgotten keep their queue, and go on working.
MAX_REMEMBERED_MAPS = 10_000


class AsyncGridway:
    """A gridway server. `url` and `key` default to `GRIDWAY_URL`, or else port 8080 here, and to `GRIDWAY_KEY`.

    A call may take `deadline` seconds, retries included. Connections stay open between calls.
    """

    def __init__(self, url: str | None = None, key: str | None = None, deadline: float = 10) -> None:
        url = url or os.environ.get("GRIDWAY_URL") or "http://127.0.0.1:8080"
        self._transport = transport = Transport(url, key or os.environ.get("GRIDWAY_KEY"))
        self._deadline = checked_deadline(deadline)

        # All the objects of a map share one queue, so they gather their calls and see each other's writes.
        @functools.lru_cache(MAX_REMEMBERED_MAPS)
        def queue_of(id: str) -> TickQueue:
            return TickQueue(transport, f"/maps/{quote(id, safe='')}")

        self._queue_of = queue_of

    def map(self, id: str) -> AsyncGameMap:
        """A map that is on the server already. This makes no request."""
        return AsyncGameMap(id, self._queue_of(id), self._queue_of, self._deadline)

    async def upload(
        self, id: str | None = None, *, deadline: float | None = None, **upload: Unpack[wire.MapUpload]
    ) -> AsyncGameMap:
        """Stores a map, in place of any that has this `id`. Without one, it gets a random id."""
        return await self._store(id, deadline, "", to_json(upload).encode(), "application/json")

    async def upload_file(
        self,
        file: FilePath,
        id: str | None = None,
        *,
        beside: Iterable[FilePath] | FilePath = (),
        deadline: float | None = None,
        **options: Unpack[wire.FileOptions],
    ) -> AsyncGameMap:
        """Uploads a Tiled, LDtk, CSV, text, PNG or Moving AI file. `beside` has those it names, such as tilesets."""
        boundary = secrets.token_hex()
        others = [beside] if isinstance(beside, str | os.PathLike) else beside
        body = await asyncio.to_thread(multipart, boundary, [Path(path) for path in (file, *others)])
        return await self._store(id, deadline, query_string(options), body, f"multipart/form-data; boundary={boundary}")

    async def maps(self) -> list[wire.MapInfo]:
        """Lists the server's maps, in order of id."""
        maps: list[wire.MapInfo] = []
        page: wire.MapList = {"maps": [], "next": None}
        while True:
            path = "/maps" + query_string({"limit": 1000, "after": page["next"]})
            page = await self._transport.send(Request("GET", path, monotonic() + self._deadline))
            maps += page["maps"]
            if page["next"] is None:
                return maps

    async def close(self) -> None:
        """Closes the idle connections. A later call opens another."""
        await self._transport.sessions.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _store(self, id: str | None, seconds: float | None, query: str, body: bytes, kind: str) -> AsyncGameMap:
        deadline = monotonic() + (self._deadline if seconds is None else checked_deadline(seconds))
        method, path = "POST", "/maps"
        if id is not None:
            await self._queue_of(id).written(deadline)
            method, path = "PUT", self._queue_of(id).path
        request = Request(method, path + query, deadline, is_write=True, body=body, content_type=kind)
        info: wire.MapInfo = await self._transport.send(request)
        self._queue_of(info["id"]).saw_info(info)
        return self.map(info["id"])


def query_string(options: Mapping[str, object]) -> str:
    spelled = {
        name: to_json(value) if name in JSON_OPTIONS or isinstance(value, bool) else value
        for name, value in json.loads(to_json(options)).items()
        if value is not None
    }
    return "?" + urlencode(spelled, doseq=True)


def multipart(boundary: str, files: list[Path]) -> bytes:
    """Writes a form whose part `map` is the first file."""
    pieces = []
    for index, file in enumerate(files):
        # The map names a file by the way to it from the map's own folder.
        way = Path(os.path.relpath(file, files[0].parent)) if file.drive == files[0].drive else file
        part, name = "files" if index else "map", quote(way.as_posix())
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{part}"; filename="{name}"\r\n\r\n'
        pieces += [head.encode(), file.read_bytes(), b"\r\n"]
    return b"".join([*pieces, f"--{boundary}--\r\n".encode()])

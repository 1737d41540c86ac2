"""A gridway server, for asyncio."""

import asyncio
import os
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self, TypeAlias, Unpack
from urllib.parse import urlencode

from . import wire
from .game_map import AsyncGameMap, open_map, path_of
from .tick_queue import to_json
from .transport import Request, Transport, now

FilePath: TypeAlias = str | os.PathLike[str]

# The options that the query string has as JSON. Any other list is an option repeated.
JSON_OPTIONS = ("costs", "transparent", "opaque")


class AsyncGridway:
    """A gridway server. `url` and `key` default to `GRIDWAY_URL`, or else port 8080 here, and to `GRIDWAY_KEY`.

    A call may take `deadline` seconds, retries included. Connections stay open between calls.
    """

    def __init__(self, url: str | None = None, key: str | None = None, deadline: float = 10) -> None:
        url = url or os.environ.get("GRIDWAY_URL") or "http://127.0.0.1:8080"
        self._transport = Transport(url, key or os.environ.get("GRIDWAY_KEY"))
        self._deadline = deadline

    def map(self, id: str) -> AsyncGameMap:
        """A map that is on the server already. Keep the object: it gathers calls, and remembers its last write."""
        return open_map(self._transport, id, 0, self._deadline)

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
        beside: Sequence[FilePath] = (),
        deadline: float | None = None,
        **options: Unpack[wire.FileOptions],
    ) -> AsyncGameMap:
        """Uploads a Tiled, LDtk, CSV, text, PNG or Moving AI file. `beside` has those it names, such as tilesets."""
        boundary = secrets.token_hex()
        body = await asyncio.to_thread(multipart, boundary, [Path(path) for path in (file, *beside)])
        return await self._store(id, deadline, query_string(options), body, f"multipart/form-data; boundary={boundary}")

    async def maps(self) -> list[wire.MapInfo]:
        """Lists the server's maps, in order of id."""
        maps: list[wire.MapInfo] = []
        page: wire.MapList = {"maps": [], "next": None}
        while True:
            path = "/maps" + query_string({"limit": 1000, "after": page["next"]})
            page = await self._transport.send(Request("GET", path, now() + self._deadline))
            maps += page["maps"]
            if page["next"] is None:
                return maps

    async def close(self) -> None:
        """Closes the idle connections. A later call opens another."""
        self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _store(self, id: str | None, seconds: float | None, query: str, body: bytes, kind: str) -> AsyncGameMap:
        method, path = ("POST", "/maps") if id is None else ("PUT", path_of(id))
        deadline = now() + (self._deadline if seconds is None else seconds)
        request = Request(method, path + query, deadline, is_write=True, body=body, content_type=kind)
        info: wire.MapInfo = await self._transport.send(request)
        return open_map(self._transport, info["id"], info["version"], self._deadline)


def query_string(options: Mapping[str, object]) -> str:
    spelled = {
        name: to_json(value) if name in JSON_OPTIONS or isinstance(value, bool) else value
        for name, value in options.items()
        if value is not None
    }
    return "?" + urlencode(spelled, doseq=True)


def multipart(boundary: str, files: list[Path]) -> bytes:
    """Writes a form whose part `map` is the first file."""
    pieces = []
    for index, file in enumerate(files):
        part, name = "files" if index else "map", file.name.replace('"', "%22")
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{part}"; filename="{name}"\r\n\r\n'
        pieces += [head.encode(), file.read_bytes(), b"\r\n"]
    return b"".join([*pieces, f"--{boundary}--\r\n".encode()])

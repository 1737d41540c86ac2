"""A map on the server, for asyncio."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, Unpack
from urllib.parse import quote

from . import wire
from .crowd import AsyncCrowd
from .results import Cell, PathResult, path_result
from .tick_queue import TickQueue, to_json
from .transport import Request, Transport, now
from .wire import Area, Point

# A cell, a rectangle, or a list of them of which the cheapest to reach counts.
Goal: TypeAlias = Area | Sequence[Area]


def goal_field(goal: Goal) -> dict[str, Goal]:
    return {"goal" if goal and not isinstance(goal[0], Sequence) else "goals": goal}


def path_of(id: str) -> str:
    return f"/maps/{quote(id, safe='')}"


class AsyncGameMap:
    """A map on the server, as `AsyncGridway` hands it out.

    The edits and questions of one turn of the event loop, such as those of one `asyncio.gather`, travel as one
    request, in which the edits come first. A call that fails spoils no other.
    """

    def __init__(self, id: str, queue: TickQueue, deadline: float) -> None:
        self.id, self._queue, self._deadline = id, queue, deadline

    @property
    def version(self) -> int:
        """The version of this object's last write, or 0. Every answer is from this version or a later one."""
        return self._queue.version

    def within(self, deadline: float) -> "AsyncGameMap":
        """The same map with another deadline for each call, in seconds. Its calls travel with this one's."""
        return AsyncGameMap(self.id, self._queue, deadline)

    async def path(self, start: Point, goal: Goal, **options: Unpack[wire.PathOptions]) -> PathResult:
        """Finds a cheapest path. That there is none is an answer, not an error."""
        answer = await self._ask("path", {"stats": False, **options, "start": start, **goal_field(goal)})
        return path_result(answer["path"])

    def crowd(self, **defaults: Unpack[wire.UnitOptions]) -> AsyncCrowd:
        """Starts a crowd that has no units yet."""
        return AsyncCrowd(lambda request: self._ask("moves", request), defaults)

    async def reachable(
        self, start: Point, max_cost: float, **options: Unpack[wire.ReachableOptions]
    ) -> Sequence[wire.ReachedCell]:
        """Lists the cells that a unit can get to for at most `max_cost`, cheapest first, as `[x, y, cost]`."""
        return (await self._ask("reachable", {**options, "start": start, "max_cost": max_cost}))["reachable"]["cells"]

    async def flow_field(self, goal: Goal, **options: Unpack[wire.FlowFieldOptions]) -> wire.FlowFieldResult:
        """Finds the first step toward `goal` from every cell."""
        return (await self._ask("flow_field", {**options, **goal_field(goal)}))["flow_field"]

    async def matrix(
        self, starts: Sequence[Point], goals: Sequence[Area], **options: Unpack[wire.MatrixOptions]
    ) -> Sequence[Sequence[float | None]]:
        """Finds the cost from each start (a row) to each goal (a column), or `None` where there is no path."""
        return (await self._ask("matrix", {**options, "starts": starts, "goals": goals}))["matrix"]["costs"]

    async def line_of_sight(
        self, eye: Point, targets: Sequence[Point], **options: Unpack[wire.SightOptions]
    ) -> Sequence[bool]:
        """Tells for each of `targets` whether it can be seen from `eye`."""
        return (await self._ask("line_of_sight", {**options, "from": eye, "to": targets}))["line_of_sight"]["clear"]

    async def visible(
        self, eyes: Sequence[Point], radius: int, **options: Unpack[wire.VisibleOptions]
    ) -> Sequence[wire.View]:
        """Finds the cells that can be seen within `radius` of each of `eyes`."""
        return (await self._ask("visible", {**options, "from": eyes, "radius": radius}))["visible"]["views"]

    async def nearest(self, point: Point, **options: Unpack[wire.NearestOptions]) -> Cell | None:
        """Finds the free cell nearest to `point`, or `None` if none is free."""
        at = (await self._ask("nearest", {**options, "point": point}))["nearest"]["at"]
        return (at[0], at[1]) if at else None

    async def check(
        self, paths: Sequence[Sequence[Point]], **options: Unpack[wire.CheckOptions]
    ) -> Sequence[int | None]:
        """Finds for each path the index of the first point that can no longer be reached, or `None` if all can."""
        return (await self._ask("check", {**options, "paths": paths}))["check"]["broken_at"]

    async def paint(self, area: Area, terrain: wire.Terrain) -> int:
        """Gives every cell of `area` this terrain. Returns the new version."""
        return await self.edit(set=[{"area": area, "terrain": terrain}])

    async def edit(self, **edit: Unpack[wire.MapEdit]) -> int:
        """Applies all of an edit, or none of it. Returns the new version."""
        return await self._queue.edit(edit, self._deadline)

    async def info(self) -> wire.MapInfo:
        info: wire.MapInfo = await self._send("GET", "")
        return info

    async def download(self) -> wire.MapUpload:
        """Returns the map as `upload` takes it."""
        upload: wire.MapUpload = await self._send("GET", "/grid")
        return upload

    async def clone(self, **options: Unpack[wire.CloneRequest]) -> "AsyncGameMap":
        """Makes a copy that changes on its own, such as an instance of a dungeon."""
        info: wire.MapInfo = await self._send("POST", "/clones", to_json(options).encode())
        return open_map(self._queue.transport, info["id"], info["version"], self._deadline)

    async def delete(self) -> None:
        await self._send("DELETE", "")

    async def _ask(self, kind: str, body: Mapping[str, object]) -> wire.TickAnswer:
        return await self._queue.ask(kind, body, self._deadline)

    async def _send(self, method: str, route: str, body: bytes = b"") -> Any:
        """Makes a request that a tick cannot carry, after the edits that came before it."""
        request = Request(method, self._queue.path + route, now() + self._deadline, method != "GET", body)
        await self._queue.written()
        return await self._queue.transport.send(request)


def open_map(transport: Transport, id: str, version: int, deadline: float) -> AsyncGameMap:
    return AsyncGameMap(id, TickQueue(transport, path_of(id), version), deadline)

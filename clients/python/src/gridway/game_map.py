"""A map on the server, for asyncio."""

from collections.abc import Callable, Collection, Mapping, Sequence
from time import monotonic
from typing import Any, Unpack, overload

from . import wire
from .crowd import AsyncCrowd
from .encoding import to_json
from .places import goal_fields
from .results import Cell, CostRows, NearestRows, PathResult, path_result
from .tick_queue import TickQueue
from .transport import Request, checked_deadline
from .wire import Area, Goal, Point


class AsyncGameMap:
    """A map on the server, as `AsyncGridway` hands it out.

    The edits and questions of one turn of the event loop, such as those of one `asyncio.gather`, travel as one
    request, in which the edits come first. A call that fails spoils no other.
    """

    def __init__(self, id: str, queue: TickQueue, queue_of: Callable[[str], TickQueue], deadline: float) -> None:
        self.id, self._queue, self._queue_of, self._deadline = id, queue, queue_of, checked_deadline(deadline)

    @property
    def version(self) -> int:
        """The newest version that this client has written or seen, or 0. No answer is from an older one."""
        return self._queue.version

    def within(self, deadline: float) -> "AsyncGameMap":
        """The same map with another deadline for each call, in seconds. Its calls travel with this one's."""
        return AsyncGameMap(self.id, self._queue, self._queue_of, deadline)

    async def path(
        self,
        start: Point,
        goal: Goal | None = None,
        *,
        goals: Collection[Area] | None = None,
        **options: Unpack[wire.PathOptions],
    ) -> PathResult:
        """Finds a cheapest path. That there is none is an answer, not an error."""
        answer = await self._ask("path", {"stats": False, **options, "start": start, **goal_fields(goal, goals)})
        return path_result(answer["path"])

    def crowd(self, **defaults: Unpack[wire.UnitOptions]) -> AsyncCrowd:
        """Starts a crowd that has no units yet."""
        return AsyncCrowd(self._queue, self._deadline, defaults)

    async def reachable(
        self, start: Point, max_cost: float, **options: Unpack[wire.ReachableOptions]
    ) -> Sequence[wire.ReachedCell]:
        """Lists the cells that a unit can get to for at most `max_cost`, cheapest first, as `[x, y, cost]`."""
        return (await self._ask("reachable", {**options, "start": start, "max_cost": max_cost}))["reachable"]["cells"]

    async def flow_field(
        self,
        goal: Goal | None = None,
        *,
        goals: Collection[Area] | None = None,
        **options: Unpack[wire.FlowFieldOptions],
    ) -> wire.FlowFieldResult:
        """Finds the first step toward `goal` from every cell."""
        return (await self._ask("flow_field", {**options, **goal_fields(goal, goals)}))["flow_field"]

    @overload
    async def matrix(
        self, starts: Sequence[Point], goals: Sequence[Area], **options: Unpack[wire.MatrixOptions]
    ) -> CostRows: ...
    @overload
    async def matrix(
        self, starts: Sequence[Point], goals: Sequence[Area], *, limit: int, **options: Unpack[wire.MatrixOptions]
    ) -> NearestRows: ...
    async def matrix(self, starts: Sequence[Point], goals: Sequence[Area], **options: Any) -> CostRows | NearestRows:
        """Finds the cost from each start (a row) to each goal (a column), or `None` where there is no path.

        With a `limit`, each row has only so many goals, cheapest first.
        """
        answer = (await self._ask("matrix", {**options, "starts": starts, "goals": goals}))["matrix"]
        return answer["nearest"] if "nearest" in answer else answer["costs"]

    async def regions(self, **options: Unpack[wire.RegionsOptions]) -> wire.RegionsResult:
        """Finds the sets of free cells that steps and links join: all, or those of some `points`."""
        return (await self._ask("regions", options))["regions"]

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
        return await self._queue.edit(edit, monotonic() + self._deadline)

    async def info(self) -> wire.MapInfo:
        info: wire.MapInfo = await self._queue.read("", monotonic() + self._deadline)
        self._queue.saw_info(info)
        return info

    async def download(self) -> wire.MapUpload:
        """Returns the map as `upload` takes it."""
        upload: wire.MapUpload = await self._queue.read("/grid", monotonic() + self._deadline)
        return upload

    async def clone(self, **options: Unpack[wire.CloneRequest]) -> "AsyncGameMap":
        """Makes a copy that changes on its own, such as an instance of a dungeon."""
        info: wire.MapInfo = await self._write("POST", "/clones", to_json(options).encode())
        queue = self._queue_of(info["id"])
        queue.saw_info(info)
        return AsyncGameMap(info["id"], queue, self._queue_of, self._deadline)

    async def delete(self) -> None:
        await self._write("DELETE", "")
        # A replica that still has the map must now ask the store for a later version, and so learns that it is gone.
        self._queue.saw(self.version + 1)

    async def _ask(self, kind: str, body: Mapping[str, object]) -> wire.TickAnswer:
        return await self._queue.ask(kind, body, monotonic() + self._deadline)

    async def _write(self, method: str, route: str, body: bytes = b"") -> Any:
        """Makes a write that a tick cannot carry, after the edits that came before it."""
        request = Request(method, self._queue.path + route, monotonic() + self._deadline, is_write=True, body=body)
        await self._queue.written(request.deadline)
        return await self._queue.transport.send(request)

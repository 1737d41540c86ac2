"""The client for code that has no event loop. It runs the asyncio one until each answer is there."""

import asyncio
import functools
import inspect
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, Unpack, overload

from . import wire
from .client import AsyncGridway
from .crowd import AsyncCrowd
from .game_map import AsyncGameMap
from .loops import on_idle_loops, wait_for
from .results import Cell, CostRows, NearestRows
from .unit import Unit
from .wire import Area, Point

Inner = TypeVar("Inner")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


class Plain(Generic[Inner]):
    def __init__(self, later: Inner) -> None:
        # The same object with calls that are not made at once, for `Gridway.together`.
        self.later = later


def waiting(
    method: Callable[Concatenate[Inner, Arguments], Coroutine[Any, Any, Result]],
) -> Callable[Concatenate[Plain[Inner], Arguments], Result]:
    """Makes the plain form of a method."""

    @functools.wraps(method)
    def call(self: Plain[Inner], /, *args: Arguments.args, **options: Arguments.kwargs) -> Result:
        return wait_for(method(self.later, *args, **options))

    return call


def waiting_for_map(
    method: Callable[Concatenate[Inner, Arguments], Coroutine[Any, Any, AsyncGameMap]],
) -> Callable[Concatenate[Plain[Inner], Arguments], "GameMap"]:
    """Makes the plain form of a method that returns a map."""

    @functools.wraps(method)
    def call(self: Plain[Inner], /, *args: Arguments.args, **options: Arguments.kwargs) -> "GameMap":
        return GameMap(wait_for(method(self.later, *args, **options)))

    return call


class Crowd(Plain[AsyncCrowd]):
    """Units that move together, and never collide. Made by `GameMap.crowd`."""

    @property
    def defaults(self) -> wire.UnitOptions:
        """What a unit has unless it has its own, such as the `goal` of all."""
        return self.later.defaults

    @defaults.setter
    def defaults(self, defaults: wire.UnitOptions) -> None:
        self.later.defaults = defaults

    @property
    def units(self) -> list[Unit]:
        """Remove a unit from here to take it out of the crowd."""
        return self.later.units

    @units.setter
    def units(self, units: list[Unit]) -> None:
        self.later.units = units

    def add(self, at: Cell, *, data: Any = None, **options: Unpack[wire.UnitOptions]) -> Unit:
        return self.later.add(at, data=data, **options)

    step = waiting(AsyncCrowd.step)


class GameMap(Plain[AsyncGameMap]):
    """A map on the server, as `Gridway` hands it out."""

    @property
    def id(self) -> str:
        return self.later.id

    @property
    def version(self) -> int:
        """The newest version that this client has written or seen, or 0. No answer is from an older one."""
        return self.later.version

    def within(self, deadline: float) -> "GameMap":
        """The same map with another deadline for each call, in seconds."""
        return GameMap(self.later.within(deadline))

    def crowd(self, **defaults: Unpack[wire.UnitOptions]) -> Crowd:
        """Starts a crowd that has no units yet."""
        return Crowd(self.later.crowd(**defaults))

    # `waiting` would lose the second signature.
    @overload
    def matrix(
        self, starts: Sequence[Point], goals: Sequence[Area], **options: Unpack[wire.MatrixOptions]
    ) -> CostRows: ...
    @overload
    def matrix(
        self, starts: Sequence[Point], goals: Sequence[Area], *, limit: int, **options: Unpack[wire.MatrixOptions]
    ) -> NearestRows: ...
    def matrix(self, starts: Sequence[Point], goals: Sequence[Area], **options: Any) -> CostRows | NearestRows:
        """Finds the cost from each start to each goal, or with a `limit` to the nearest goals."""
        rows: CostRows | NearestRows = wait_for(self.later.matrix(starts, goals, **options))
        return rows

    path = waiting(AsyncGameMap.path)
    reachable = waiting(AsyncGameMap.reachable)
    flow_field = waiting(AsyncGameMap.flow_field)
    regions = waiting(AsyncGameMap.regions)
    line_of_sight = waiting(AsyncGameMap.line_of_sight)
    visible = waiting(AsyncGameMap.visible)
    nearest = waiting(AsyncGameMap.nearest)
    check = waiting(AsyncGameMap.check)
    paint = waiting(AsyncGameMap.paint)
    edit = waiting(AsyncGameMap.edit)
    info = waiting(AsyncGameMap.info)
    download = waiting(AsyncGameMap.download)
    clone = waiting_for_map(AsyncGameMap.clone)
    delete = waiting(AsyncGameMap.delete)


class Gridway(Plain[AsyncGridway]):
    """A gridway server. `url` and `key` default to `GRIDWAY_URL`, or else port 8080 here, and to `GRIDWAY_KEY`.

    A call may take `deadline` seconds, retries included. Connections stay open between calls, and threads and
    forked processes may share the object.
    """

    def __init__(self, url: str | None = None, key: str | None = None, deadline: float = 10) -> None:
        super().__init__(AsyncGridway(url, key, deadline))

    def map(self, id: str) -> GameMap:
        """A map that is on the server already. This makes no request."""
        return GameMap(self.later.map(id))

    def together(self, *calls: Coroutine[Any, Any, Any], return_exceptions: bool = False) -> list[Any]:
        """Makes calls such as `level.later.path(a, b)` in one request a map, and returns their results in order.

        Once all have ended it raises the first one's error, unless `return_exceptions` puts errors among the results.
        """
        for place, call in enumerate(calls, 1):
            if not inspect.iscoroutine(call):
                for other in filter(inspect.iscoroutine, calls):
                    other.close()
                raise TypeError(
                    f"argument {place} of together() is a {type(call).__name__}, and no call to be made later; "
                    "write level.later.path(a, b) in place of level.path(a, b)"
                )

        async def gather() -> list[Any]:
            return await asyncio.gather(*calls, return_exceptions=True)

        results = wait_for(gather())
        for result in results:
            if isinstance(result, BaseException) and not return_exceptions:
                raise result
        return [GameMap(result) if isinstance(result, AsyncGameMap) else result for result in results]

    def close(self) -> None:
        """Closes the idle connections. A later call opens another."""
        on_idle_loops(self.later.close)

    upload = waiting_for_map(AsyncGridway.upload)
    upload_file = waiting_for_map(AsyncGridway.upload_file)
    maps = waiting(AsyncGridway.maps)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

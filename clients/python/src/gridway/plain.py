"""The client for code that has no event loop. It runs the asyncio one on a thread, and waits for each answer."""

import asyncio
import functools
import os
import threading
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, Unpack

from . import wire
from .client import AsyncGridway
from .crowd import AsyncCrowd, Unit
from .game_map import AsyncGameMap
from .results import Cell

Inner = TypeVar("Inner")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


@functools.cache
def background_loop(_process: int) -> asyncio.AbstractEventLoop:
    """Starts the loop of a process. A forked child has none of its parent's threads, so it gets its own."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="gridway", daemon=True).start()
    return loop


def wait_for(call: Coroutine[Any, Any, Result]) -> Result:
    return asyncio.run_coroutine_threadsafe(call, background_loop(os.getpid())).result()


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

    @property
    def units(self) -> list[Unit]:
        """Remove a unit from here to take it out of the crowd."""
        return self.later.units

    def add(self, at: Cell, **options: Unpack[wire.UnitOptions]) -> Unit:
        return self.later.add(at, **options)

    step = waiting(AsyncCrowd.step)


class GameMap(Plain[AsyncGameMap]):
    """A map on the server, as `Gridway` hands it out."""

    @property
    def id(self) -> str:
        return self.later.id

    @property
    def version(self) -> int:
        """The version of this object's last write, or 0. Every answer is from this version or a later one."""
        return self.later.version

    def within(self, deadline: float) -> "GameMap":
        """The same map with another deadline for each call, in seconds."""
        return GameMap(self.later.within(deadline))

    def crowd(self, **defaults: Unpack[wire.UnitOptions]) -> Crowd:
        """Starts a crowd that has no units yet."""
        return Crowd(self.later.crowd(**defaults))

    path = waiting(AsyncGameMap.path)
    reachable = waiting(AsyncGameMap.reachable)
    flow_field = waiting(AsyncGameMap.flow_field)
    matrix = waiting(AsyncGameMap.matrix)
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

    A call may take `deadline` seconds, retries included. Connections stay open between calls, and threads may share
    the object.
    """

    def __init__(self, url: str | None = None, key: str | None = None, deadline: float = 10) -> None:
        super().__init__(AsyncGridway(url, key, deadline))
        # Before any threads can race for it.
        background_loop(os.getpid())

    def map(self, id: str) -> GameMap:
        """A map that is on the server already. Keep the object: it remembers its last write."""
        return GameMap(self.later.map(id))

    def together(self, *calls: Coroutine[Any, Any, Any], return_exceptions: bool = False) -> list[Any]:
        """Makes calls such as `level.later.path(a, b)` in one request a map. Returns as `asyncio.gather` does."""

        async def gather() -> list[Any]:
            return await asyncio.gather(*calls, return_exceptions=return_exceptions)

        return wait_for(gather())

    upload = waiting_for_map(AsyncGridway.upload)
    upload_file = waiting_for_map(AsyncGridway.upload_file)
    maps = waiting(AsyncGridway.maps)
    close = waiting(AsyncGridway.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

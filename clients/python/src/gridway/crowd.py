"""Units that move together, and never collide."""

import asyncio
import json
import os
from concurrent.futures import Future
from time import monotonic
from typing import Any, Unpack

from . import wire
from .encoding import to_json
from .member import Shared
from .moves import Mover
from .results import Cell
from .tick_queue import TickQueue
from .unit import Unit


class AsyncCrowd:
    """Made by `AsyncGameMap.crowd`."""

    def __init__(self, queue: TickQueue, deadline: float, defaults: wire.UnitOptions) -> None:
        self._deadline, self._defaults = deadline, defaults
        self._mover = Mover(Shared(queue, defaults))
        # Remove a unit from here to take it out of the crowd.
        self.units: list[Unit] = []
        # The steps that are under way on any thread, in order: the process of each, and its end.
        self._steps: list[tuple[int, Future[None]]] = []

    @property
    def defaults(self) -> wire.UnitOptions:
        """What a unit has unless it has its own, such as the `goal` of all."""
        return self._defaults

    @defaults.setter
    def defaults(self, defaults: wire.UnitOptions) -> None:
        # The units watch this one dict, to tell whether their status still applies.
        watched: Any = self._defaults
        new = defaults.copy()
        watched.clear()
        watched.update(new)

    def add(self, at: Cell, *, data: Any = None, **options: Unpack[wire.UnitOptions]) -> Unit:
        unit = Unit(at, options, data)
        self.units.append(unit)
        return unit

    async def step(self, **options: Unpack[wire.StepOptions]) -> None:
        """Moves every unit on by a tick, or by `steps` ticks. A step that is called during another follows it."""
        # An earlier step has an earlier deadline, so the wait for it needs no timer.
        deadline = monotonic() + self._deadline
        copy: wire.StepOptions = json.loads(to_json(options)) if options else {}
        ended: Future[None] = Future()
        # A step that is cancelled while it waits for this one must not cancel this one's end.
        ended.set_running_or_notify_cancel()
        own = (os.getpid(), ended)
        self._steps.append(own)
        try:
            steps = self._steps.copy()
            for process, earlier in steps[: steps.index(own)]:
                if process == os.getpid():
                    await asyncio.wrap_future(earlier)
            await self._mover.step([unit._member for unit in self.units], copy, deadline)
        finally:
            self._steps.remove(own)
            ended.set_result(None)

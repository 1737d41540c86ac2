"""Units that move together, and never collide."""

import asyncio
import json
import os
from concurrent.futures import Future
from time import monotonic
from typing import Any, Unpack

from . import wire
from .encoding import to_json
from .moves import Step, ask_for_moves
from .results import Cell
from .tick_queue import TickQueue
from .unit import Defaults, Unit, fields_of


class AsyncCrowd:
    """Made by `AsyncGameMap.crowd`."""

    def __init__(self, queue: TickQueue, deadline: float, defaults: wire.UnitOptions) -> None:
        self._queue, self._deadline, self._defaults = queue, deadline, defaults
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
        """Moves every unit by a step, or by `steps`. A step that is called during another follows it."""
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
            await self._step(copy, deadline)
        finally:
            self._steps.remove(own)
            ended.set_result(None)

    async def _step(self, options: wire.StepOptions, deadline: float) -> None:
        units = list(self.units)
        defaults = Defaults(self._defaults, fields_of(self._defaults, self._defaults.get("goal")))
        suspects = (index for index, unit in enumerate(units) if unit.error)
        step = Step(options, defaults.sent, [unit._fields() for unit in units], suspects)
        moves, errors = await ask_for_moves(lambda request: self._queue.ask("moves", request, deadline), step)
        for unit, sent, move, error in zip(units, step.units, moves, errors, strict=True):
            unit._move(sent, move, error, defaults)

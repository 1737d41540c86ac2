"""Units that move together, and never collide."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Unpack

from . import wire
from .results import Cell, cells


@dataclass(eq=False)
class Unit:
    """One member of a crowd. Set its fields between steps: `goal` to send it somewhere, `at` to put it there."""

    at: Cell
    goal: wire.Area | None = None
    # Its other fields, such as `range` and `hold`.
    options: wire.UnitOptions = field(default_factory=lambda: wire.UnitOptions())
    # After the last step.
    status: wire.MoveStatus = "moving"
    # Where it stood before the last step, and where that took it.
    path: list[Cell] = field(default_factory=list)
    # All that the server remembers of it from step to step.
    _memo: str | None = field(default=None, repr=False)


class AsyncCrowd:
    """Made by `AsyncGameMap.crowd`."""

    def __init__(
        self, ask: Callable[[Mapping[str, object]], Awaitable[wire.TickAnswer]], defaults: wire.UnitOptions
    ) -> None:
        self._ask = ask
        # What a unit has unless it has its own, such as the `goal` of all.
        self.defaults = defaults
        # Remove a unit from here to take it out of the crowd.
        self.units: list[Unit] = []

    def add(self, at: Cell, **options: Unpack[wire.UnitOptions]) -> Unit:
        unit = Unit(at, options.pop("goal", None), options, path=[at])
        self.units.append(unit)
        return unit

    async def step(self, **options: Unpack[wire.StepOptions]) -> None:
        """Moves every unit by a step, or by `steps`. One that the game moves in the meantime stays where it was put."""
        starts = [(unit, unit.at) for unit in self.units]
        units = [{"at": unit.at, "goal": unit.goal, "memo": unit._memo, **unit.options} for unit in self.units]
        answer = await self._ask({**options, "defaults": self.defaults, "units": units})
        for (unit, start), move in zip(starts, answer["moves"]["moves"], strict=True):
            if unit.at == start:
                unit.path, unit.status, unit._memo = cells(move["path"]), move["status"], move["memo"]
                unit.at = unit.path[-1]

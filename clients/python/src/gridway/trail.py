"""The steps that a unit has lately taken from cell to cell, and where they put it at a given moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from .results import Cell

# One step: the cell that it leaves, the cell on which it ends, and its start and its end on the crowd's clock.
Step: TypeAlias = tuple[Cell, Cell, float, float]


@dataclass(slots=True)
class Clock:
    """The ticks that a crowd's last call covered. A crowd counts ticks from its first call."""

    start: int = 0
    ticks: int = 0


def position_at(trail: Sequence[Step], time: float, periods: tuple[int, int]) -> tuple[float, float]:
    """The `periods` are the map's width and height, each if the map wraps that way and else 0."""
    left, entered, start, end = next((step for step in reversed(trail) if step[2] <= time), trail[0])
    if time <= start:
        return left
    if time >= end:
        return entered
    dx, dy = shorter_way(entered[0] - left[0], periods[0]), shorter_way(entered[1] - left[1], periods[1])
    # A link is not walked: the unit is at one end of it, and then at the other.
    if abs(dx) > 1 or abs(dy) > 1:
        dx = dy = 0
    # Each half is measured from its own cell, so a unit that crosses a seam leaves at one side and enters at the other.
    share = (time - start) / (end - start)
    (x, y), beyond = (left, share) if share < 0.5 else (entered, share - 1)
    return x + dx * beyond, y + dy * beyond


def shorter_way(distance: int, period: int) -> int:
    return -distance // abs(distance) if abs(distance) == period - 1 else distance


def cell_before(trail: Sequence[Step], tick: int) -> Cell:
    """Returns the cell that a unit holds just before this tick. It holds a step's end from the tick of its start."""
    return next((entered for _, entered, start, _ in reversed(trail) if start < tick), trail[0][0])

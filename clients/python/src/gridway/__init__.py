"""The client of gridway, a pathfinding service for game servers. Start with `Gridway` or `AsyncGridway`."""

from .client import AsyncGridway
from .crowd import AsyncCrowd, Unit
from .errors import DeadlineError, GridwayError, ProblemError, UnreachableError
from .game_map import AsyncGameMap, Goal
from .plain import Crowd, GameMap, Gridway
from .results import Cell, Closest, Found, GaveUp, NoPath, PathResult

__all__ = [
    "AsyncCrowd",
    "AsyncGameMap",
    "AsyncGridway",
    "Cell",
    "Closest",
    "Crowd",
    "DeadlineError",
    "Found",
    "GameMap",
    "GaveUp",
    "Goal",
    "Gridway",
    "GridwayError",
    "NoPath",
    "PathResult",
    "ProblemError",
    "Unit",
    "UnreachableError",
]

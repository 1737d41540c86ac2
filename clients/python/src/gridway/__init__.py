"""The client of gridway, a pathfinding service for game servers. Start with `Gridway` or `AsyncGridway`."""

from .client import AsyncGridway
from .crowd import AsyncCrowd
from .errors import DeadlineError, GridwayError, ProblemError, RollbackError, UnreachableError
from .game_map import AsyncGameMap
from .member import UnitStatus
from .plain import Crowd, GameMap, Gridway
from .results import Cell, Closest, Found, GaveUp, NoPath, PathResult
from .unit import Unit
from .wire import Goal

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
    "RollbackError",
    "Unit",
    "UnitStatus",
    "UnreachableError",
]

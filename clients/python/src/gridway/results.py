"""What questions return. The answer to a path query is a union that a check of `status` narrows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, assert_never

from . import wire

Cell: TypeAlias = tuple[int, int]
CostRows: TypeAlias = Sequence[Sequence[float | None]]
NearestRows: TypeAlias = Sequence[Sequence[wire.NearGoal]]


def cells(points: Sequence[wire.Point]) -> list[Cell]:
    return [(x, y) for x, y in points]


@dataclass(frozen=True, kw_only=True)
class Searched:
    # Empty if there is none, and with the formats `digits` and `none`. With `directions` it is the string `digits`.
    path: list[Cell]
    # With the formats `digits` and `directions`: a digit a step.
    digits: str
    # With the format `smooth`: the summed length of the lines of `path`.
    length: float | None
    # With `movement_points`: where the unit stands at the end of each turn.
    turn_ends: list[Cell]
    map_version: int
    # With `stats=True`.
    stats: wire.Stats | None


@dataclass(frozen=True, kw_only=True)
class Found(Searched):
    status: Literal["found"] = "found"
    cost: float
    steps: int
    # Which of several goals the path leads to.
    goal_index: int | None


@dataclass(frozen=True, kw_only=True)
class Closest(Searched):
    status: Literal["closest"] = "closest"
    reason: wire.Reason
    cost: float
    steps: int


@dataclass(frozen=True, kw_only=True)
class NoPath(Searched):
    status: Literal["no_path"] = "no_path"
    reason: wire.Reason
    cost: None = None
    steps: None = None


@dataclass(frozen=True, kw_only=True)
class GaveUp(Searched):
    status: Literal["gave_up"] = "gave_up"
    reason: wire.Reason
    cost: float | None
    steps: int | None


PathResult: TypeAlias = Found | Closest | NoPath | GaveUp


def path_result(result: wire.PathResult) -> PathResult:
    # The format `directions` is not in the wire types, as generated clients cannot read a union.
    path: Any = result.get("path", [])
    fields: dict[str, Any] = {
        "path": path if isinstance(path, str) else cells(path),
        "digits": path if isinstance(path, str) else result.get("digits", ""),
        "length": result.get("length"),
        "turn_ends": cells(result.get("turn_ends", [])),
        "map_version": result["map_version"],
        "stats": result.get("stats"),
        "cost": result["cost"],
        "steps": result["steps"],
    }
    match status := result["status"]:
        case "found":
            return Found(**fields, goal_index=result.get("goal_index"))
        case "closest":
            return Closest(**fields, reason=result["reason"])
        case "no_path":
            return NoPath(**fields, reason=result["reason"])
        case "gave_up":
            return GaveUp(**fields, reason=result["reason"])
        case _:
            assert_never(status)

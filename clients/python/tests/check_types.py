"""What a type checker makes of the client. mypy reads this file, and nothing runs it."""

from typing import assert_type

from gridway import GameMap, ProblemError


def a_status_narrows_a_path(level: GameMap) -> None:
    route = level.path((0, 0), (4, 0))
    assert_type(route.cost, float | None)
    if route.status == "found":
        assert_type(route.cost, float)


def a_unit_has_real_fields(level: GameMap) -> None:
    unit = level.crowd().add((0, 0), goal=[(4, 0), (0, 2)], data="orc")
    assert_type(unit.range, int | None)
    assert_type(unit.error, ProblemError | None)
    unit.hold = True
    unit.hlod = True  # type: ignore[attr-defined]


def options_are_checked(level: GameMap) -> None:
    level.path((0, 0), (4, 0), diagonal="sometimes")  # type: ignore[arg-type]
    level.path((0, 0), (4, 0), rnage=1)  # type: ignore[call-arg]

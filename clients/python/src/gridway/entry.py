"""A unit's fields as a packed request has them."""

import json
import math
from collections.abc import Mapping
from typing import Any, TypeAlias

from .encoding import invalid_field, to_json
from .places import goal_name, snapshot
from .results import Cell

# The fields of a unit or of a crowd's defaults, as a step sends them.
Fields: TypeAlias = dict[str, Any]

SCALARS = frozenset((type(None), bool, int, float, str))


def fields_of(options: Mapping[str, Any], goal: Any) -> Fields:
    """Returns the options of a unit or of a crowd, with `goal` in place of any that they have."""
    fields = {**options}
    if "goals" in fields:
        fields["goals"] = snapshot(fields["goals"])
    if goal is not None:
        goal = snapshot(goal)
        fields.pop("goal", None)
        fields[goal_name(goal) if fields.get("goals") is None else "goal"] = goal
    return fields


def as_cell(place: Any) -> Cell | None:
    """Returns the cell that a snapshot stands for, if it is one."""
    if type(place) is not tuple or len(place) != 2:
        return None
    x, y = place
    if isinstance(x, float) or isinstance(y, float):
        x, y = (int(each) if isinstance(each, float) and each.is_integer() else each for each in place)
    return (x, y) if type(x) is type(y) is int and abs(x) < 2**31 and abs(y) < 2**31 else None


def cell_of(at: Any) -> Cell:
    """Returns a unit's `at` as a cell. Raises a `ProblemError` if it is none."""
    if cell := as_cell(snapshot(at)):
        return cell
    raise invalid_field("/at", "must be a point, (x, y), of two whole numbers")


def copy_of(value: Any) -> Any:
    """Returns a copy that equals a field's value until the game changes it. JSON must be able to say the value."""
    kind = type(value)
    if kind in SCALARS:
        return value
    # Most containers hold only scalars, and a game may change hundreds of them at each tick.
    if kind is tuple or kind is list:
        return kind(value if SCALARS.issuperset(map(type, value)) else map(copy_of, value))
    if kind is dict:
        return {key: item if type(item) in SCALARS else copy_of(item) for key, item in value.items()}
    if kind is set:
        return set(value)
    return value if isinstance(value, str | int | float) else json.loads(to_json(value))


class Entry:
    """All of a unit's fields but `at`.

    A goal that is one cell and a valid speed have columns of their own. The other fields are the unit's kind, in which
    the server finds any fault.
    """

    __slots__ = ("goal", "kind", "speed")

    def __init__(self, fields: Fields) -> None:
        """Raises a `ProblemError` that points at a value which JSON cannot say."""
        others = fields.copy()
        # The JSON of a goal that is one cell, or "".
        self.goal = ""
        if others.get("goals") is None and (cell := as_cell(others.get("goal"))):
            self.goal = f"[{cell[0]},{cell[1]}]"
            del others["goal"]
        # It is 0 if the speed is left to the kind or the defaults.
        self.speed: float = 0
        if type(others.get("speed")) in (int, float) and 0 < others["speed"] < math.inf:
            self.speed = others.pop("speed")
        # The JSON of the other fields, or "" if there are none.
        self.kind = to_json(others) if others else ""

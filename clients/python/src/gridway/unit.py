"""One member of a crowd."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, TypeAlias, TypeVar, overload

from . import wire
from .errors import ProblemError
from .places import goal_name, snapshot
from .results import Cell, cells

Value = TypeVar("Value")

UnitStatus: TypeAlias = wire.MoveStatus | Literal["error"]
# The fields of a unit or of a crowd's defaults, as a step sends them.
Fields: TypeAlias = dict[str, Any]

# These say where a unit is, and where it wants to be.
AIM_FIELDS = ("at", "goal", "range", "min_range", "range_shape", "in_sight")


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


@dataclass(slots=True)
class Defaults:
    """The defaults of a crowd: the dict that the game may change, and what a step sent."""

    live: wire.UnitOptions
    sent: Fields


@dataclass(slots=True)
class Rest:
    """A status other than `moving`, and the unit's fields at the end of the step that gave it."""

    status: UnitStatus
    fields: Fields
    defaults: Defaults

    def still_applies(self, fields: Fields) -> bool:
        """Whether a unit that now has these fields is where it was, and wants what it wanted."""
        live, sent = self.defaults.live, self.defaults.sent
        try:
            if fields == self.fields and live == sent:
                return True
        except ValueError:
            pass  # numpy's arrays cannot be compared so.
        now, then = over(fields, fields_of(live, live.get("goal"))), over(self.fields, sent)
        was_let_go = then.get("hold") and not now.get("hold")
        return not was_let_go and [*map(now.get, AIM_FIELDS)] == [*map(then.get, AIM_FIELDS)]


def over(own: Fields, defaults: Fields) -> Fields:
    """Merges fields as the server does. The result has any goal as `goal`."""
    merged = defaults | {name: value for name, value in own.items() if value is not None}
    return merged | {"goal": own.get("goal") or own.get("goals") or defaults.get("goal") or defaults.get("goals")}


class Field(Generic[Value]):
    """An attribute of a unit that is kept in its `options`. It is `None` while it is not set."""

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, unit: None, _owner: type) -> Self: ...
    @overload
    def __get__(self, unit: "Unit", _owner: type) -> Value | None: ...
    def __get__(self, unit: Any, _owner: type) -> Any:
        return self if unit is None else unit.options.get(self._name)

    def __set__(self, unit: Any, value: Value | None) -> None:
        if value is None:
            unit.options.pop(self._name, None)
        else:
            unit.options[self._name] = value


class Unit:
    """One member of a crowd. Set `goal` to send it somewhere, and `at` to put it there.

    It takes no other attributes than those below, so a misspelt one is an error. The game's own values go in `data`.
    """

    __slots__ = ("at", "data", "error", "goal", "options", "_end", "_memo", "_path", "_points", "_rest", "__weakref__")  # noqa: RUF023

    # A test fails until a field that the server gains is listed here.
    goals = Field[Sequence[wire.Area]]()
    range = Field[int]()
    min_range = Field[int]()
    range_shape = Field[wire.RangeShape]()
    in_sight = Field[bool]()
    hold = Field[bool]()
    profile = Field[str]()
    diagonal = Field[wire.Diagonal]()
    straight_cost = Field[float]()
    diagonal_cost = Field[float]()
    costs = Field[wire.Costs]()
    size = Field[int]()
    use_links = Field[bool]()
    transparent = Field[wire.Terrains]()
    opaque = Field[wire.Terrains]()
    obstacles_stop_sight = Field[bool]()

    def __init__(self, at: Cell, options: wire.UnitOptions, data: Any = None) -> None:
        """Use `crowd.add`."""
        self.at = at
        self.goal: wire.Goal | None = None
        # The game's own, and never sent.
        self.data = data
        # The fields that are set, but for `at` and `goal`.
        self.options: wire.UnitOptions = {}
        # Why the last step refused this unit, if it did.
        self.error: ProblemError | None = None
        # Where the last step left it.
        self._end: Cell | None = None
        # All that the server remembers of it from step to step.
        self._memo = ""
        # The last step's path as the server gave it, and as cells once the game has asked for it.
        self._points: Sequence[wire.Point] = ()
        self._path: list[Cell] | None = None
        self._rest: Rest | None = None
        for name, value in options.items():
            if name not in wire.UnitOptions.__annotations__:
                raise TypeError(f"a unit has no field {name!r}; the game's own values go in its 'data'")
            setattr(self, name, value)

    @property
    def status(self) -> UnitStatus:
        """As the last step left it. It is `moving` before the first, and once the unit has another place or goal."""
        return self._rest.status if self._rest and self._rest.still_applies(self._fields()) else "moving"

    @property
    def path(self) -> list[Cell]:
        """Where it stood before the last step, and where that took it."""
        if self._path is None:
            self._path = cells(self._points) or [self.at]
        return self._path

    def __repr__(self) -> str:
        fields = {"at": self.at, "goal": self.goal, **self.options, "status": self.status}
        return f"Unit({', '.join(f'{name}={value!r}' for name, value in fields.items())})"

    # A crowd calls these two for every unit at every tick.

    def _fields(self) -> Fields:
        """Returns what a step sends for the unit."""
        at, goal = self.at if self.at is self._end else snapshot(self.at), self.goal
        if "goals" not in self.options:
            if goal is None:
                return {"at": at, "memo": self._memo, **self.options}
            if type(goal) is tuple and goal and type(goal[0]) is int:
                return {"at": at, "goal": goal, "memo": self._memo, **self.options}
        return {"at": at, "memo": self._memo, **fields_of(self.options, goal)}

    def _move(self, sent: Fields, move: wire.Move | None, error: ProblemError | None, defaults: Defaults) -> None:
        """Applies a step, unless the game has moved the unit in the meantime."""
        if self.at is not sent["at"] and snapshot(self.at) != sent["at"]:
            return
        self.error, self._path = error, None
        if move is None:
            self._points, self._rest = (), Rest("error", sent, defaults)
            return
        self._points, self._memo = move["path"], move["memo"]
        x, y = self._points[-1]
        self.at = self._end = (x, y)
        if move["status"] == "moving" and not error:
            self._rest = None
        else:
            sent["at"], sent["memo"] = self._end, self._memo
            self._rest = Rest("error" if error else move["status"], sent, defaults)

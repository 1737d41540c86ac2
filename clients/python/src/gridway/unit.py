"""One member of a crowd."""

import re
from collections.abc import Sequence
from typing import Any, Generic, Self, TypeVar, cast, overload

from . import wire
from .errors import ProblemError
from .member import Member, UnitStatus
from .results import Cell

Value = TypeVar("Value")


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

    __slots__ = ("__weakref__", "_member", "at", "data", "goal", "options")

    # A test fails until a field that the server gains is listed here.
    goals = Field[Sequence[wire.Area]]()
    range = Field[int]()
    min_range = Field[int]()
    range_shape = Field[wire.RangeShape]()
    in_sight = Field[bool]()
    closest = Field[bool]()
    speed = Field[float]()
    terrain_slows = Field[bool]()
    team = Field[str]()
    yields = Field[bool]()
    solid = Field[bool]()
    hold = Field[bool]()
    profile = Field[str]()
    diagonal = Field[wire.Diagonal]()
    straight_cost = Field[float]()
    diagonal_cost = Field[float]()
    costs = Field[wire.Costs]()
    transitions = Field[wire.Transitions]()
    size = Field[int]()
    use_links = Field[bool]()
    use_fences = Field[bool]()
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
        self._member = Member(self)
        for name, value in options.items():
            if name not in wire.UnitOptions.__annotations__:
                raise TypeError(f"a unit has no field {name!r}; the game's own values go in its 'data'")
            setattr(self, name, value)

    @property
    def status(self) -> UnitStatus:
        """As the last step left it. It is `moving` before the first, and once the unit has another place or goal."""
        return self._member.status

    @property
    def blocked_by(self) -> "Unit | None":
        """While it is `blocked`: the unit before which it stands."""
        other = self._member.blocked_by
        return cast(Unit, other.unit) if other and self.status == "blocked" else None

    @property
    def path(self) -> list[Cell]:
        """The cell that it held before the last step, and after each of that step's ticks."""
        return self._member.path

    @property
    def error(self) -> ProblemError | None:
        """Why the last step refused this unit, if it did."""
        return self._member.refusal.error if self._member.refusal else None

    @property
    def memo(self) -> str:
        """All that the server remembers of the unit. Only a game that saves its units needs to read it and set it."""
        return self._member.memo

    @memo.setter
    def memo(self, memo: str) -> None:
        # The server ignores a memo that it did not write, but a comma or a quote would spoil those of the other units.
        is_harmless = isinstance(memo, str) and memo.isprintable() and not re.search(r'[\\",]', memo)
        self._member.own_memo = memo if is_harmless else ""

    def position(self, ticks: float) -> tuple[float, float]:
        """Returns where to draw the unit so many `ticks` after the start of the last step, such as 0.5."""
        return self._member.position(ticks)

    def __repr__(self) -> str:
        fields = {"at": self.at, "goal": self.goal, **self.options, "status": self.status}
        return f"Unit({', '.join(f'{name}={value!r}' for name, value in fields.items())})"

"""What a crowd knows of one unit: what it last sent, and what the server answered."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

from . import wire
from .aim import is_same_aim
from .columns import Memos
from .entry import Entry, Fields, cell_of, copy_of, fields_of
from .errors import ProblemError
from .places import snapshot
from .results import Cell
from .tick_queue import TickQueue
from .trail import Clock, Step, cell_before, position_at

UnitStatus: TypeAlias = wire.MoveStatus | Literal["error"]
# What is sent in place of a refused unit: a holder that covers its cells, a holder on one cell, or nothing.
StandIn: TypeAlias = Literal["whole", "cell", "none"]


class Source(Protocol):
    """The fields of a unit that the game may change."""

    at: Cell
    goal: wire.Goal | None
    options: wire.UnitOptions


@dataclass(slots=True)
class Shared:
    """What the members of one crowd share."""

    queue: TickQueue
    # The dict that the game may change.
    defaults: Mapping[str, Any]
    clock: Clock = field(default_factory=Clock)
    memos: Memos = field(default_factory=Memos)

    def default_fields(self) -> Fields:
        return fields_of(self.defaults, self.defaults.get("goal"))


@dataclass(slots=True)
class Refusal:
    error: ProblemError
    stand_in: StandIn
    at: Any


class Member:
    def __init__(self, unit: Source) -> None:
        self.unit = unit
        # The cell that the server knows the unit to hold, unless the game put the unit elsewhere while a step moved it.
        self.cell: Cell | None = None
        # It is missing while the unit has yet to be read, and while nothing stands in for a refused unit.
        self.entry: Entry | None = None
        self.refusal: Refusal | None = None
        # Its number in its crowd's requests.
        self.index = -1
        self.shared: Shared | None = None
        # A memo that is not among the crowd's: the game has set it, or the unit has left.
        self.own_memo: str | None = None
        self.last_status: wire.MoveStatus = "moving"
        self.blocked_by: Member | None = None
        self._trail: list[Step] = []
        # Copies of the unit's goal and options, as they were last read.
        self._goal: Any = None
        self._options: Any = None
        # The crowd whose step last sent the unit, and the unit's fields and that crowd's defaults at the time.
        self._aim: tuple[Shared, tuple[Fields, Fields]] | None = None

    @property
    def status(self) -> UnitStatus:
        if not self._aim or (not self.refusal and self.last_status == "moving"):
            return "moving"
        if snapshot(self.unit.at) != (self.refusal.at if self.refusal else self.cell):
            return "moving"
        shared, then = self._aim
        now = self.fields(), shared.default_fields()
        if not (are_equal(then, now) or is_same_aim(then, now)):
            return "moving"
        return "error" if self.refusal else self.last_status

    @property
    def memo(self) -> str:
        if self.own_memo is not None:
            return self.own_memo
        return self.shared.memos.split()[self.index] if self.shared else ""

    @property
    def path(self) -> list[Cell]:
        if not self.shared or not self.cell:
            return [self.unit.at]
        ticks = range(self.shared.clock.start, self.shared.clock.start + self.shared.clock.ticks + 1)
        return [cell_before(self._trail, tick) if self._trail else self.cell for tick in ticks]

    def position(self, ticks: float) -> tuple[float, float]:
        at: Cell = snapshot(self.unit.at)
        if self.shared and self._trail and at == self.cell:
            return position_at(self._trail, self.shared.clock.start + max(0, ticks), self.shared.queue.periods)
        return at

    def fields(self) -> Fields:
        """Returns the unit's own fields, but for `at`."""
        return fields_of(self.unit.options, self.unit.goal)

    def has_changed(self, shared: Shared) -> bool:
        """Whether the unit must be read again. A crowd asks this for every unit at every tick."""
        unit = self.unit
        if unit.at is not self.cell or self.shared is not shared or self.refusal or self.own_memo is not None:
            return True
        try:
            return unit.options != self._options or bool(unit.goal != self._goal)
        except ValueError:
            return True  # numpy's arrays cannot be compared so.

    def note_aim(self, shared: Shared, defaults: Fields) -> Fields:
        """Notes where the unit wants to be, as the server's status is true only for that. Returns the unit's fields."""
        if self.status == "moving":
            self.last_status = "moving"
        fields = self.fields()
        self._aim = shared, (fields, defaults)
        return fields

    def read(self, shared: Shared, defaults: Fields) -> None:
        """Reads the unit's fields, or those of its stand-in, for the next request."""
        unit, refusal = self.unit, self.refusal
        fields = {} if refusal else self.note_aim(shared, defaults)
        self.entry = self._options = None
        if refusal and refusal.stand_in == "none":
            return
        try:
            if unit.at is not self.cell or self.cell is None:
                cell = cell_of(unit.at)
                if cell != self.cell:
                    self._trail = []
                unit.at = self.cell = cell
            if refusal:
                kept = ("size", "profile", "solid") if refusal.stand_in == "whole" else ()
                self.entry = Entry({name: own for name, own in unit.options.items() if name in kept} | {"hold": True})
            else:
                self.entry = Entry(fields)
                self._goal, self._options = copy_of(unit.goal), copy_of(unit.options)
        except ProblemError as error:
            self.refuse(error)
            self.read(shared, defaults)

    def refuse(self, error: ProblemError) -> None:
        """Notes a fault of the unit, or of its stand-in if it has one."""
        earlier, pointer = self.refusal, error.pointer or ""
        stand_in: StandIn = "cell" if earlier or re.match(r"/(size|profile|solid)\b", pointer) else "whole"
        if (earlier and earlier.stand_in == "cell") or re.match(r"/at\b", pointer):
            stand_in = "none"
        self.refusal = Refusal(earlier.error if earlier else error, stand_in, snapshot(self.unit.at))

    def pardon(self) -> None:
        """Forgets the last refusal."""
        self.refusal = self._options = None
        self.last_status = "moving"

    def join(self, shared: Shared, index: int) -> None:
        if self.shared is not shared:
            self._trail = []
        self.shared, self.index, self.own_memo = shared, index, None

    def leave(self) -> None:
        self.own_memo, self.shared, self._trail = self.memo, None, []

    def step(self, to: Cell, start: float, end: float, call_start: int) -> None:
        """Takes a step of the answer, unless the game has put the unit elsewhere in the meantime."""
        unit, cell, trail = self.unit, self.cell, self._trail
        if cell is None or (unit.at is not cell and snapshot(unit.at) != cell):
            self.cell = None
            return
        # Only a step that reaches into this call can still be seen.
        if trail and trail[-1][2] < call_start:
            del trail[:-1]
        trail.append((cell, to, start, end))
        unit.at = self.cell = to


def are_equal(one: object, other: object) -> bool:
    try:
        return one == other
    except ValueError:
        return False  # numpy's arrays cannot be compared so.

"""A crowd in the packed form: it writes the units into a request, and hands the answer out to them."""

import re

from . import wire
from .columns import Memos, Table
from .encoding import to_json
from .entry import Fields
from .member import Member, Shared

PLACE_OF_UNIT = re.compile(r"^/(units|kinds)/(\d+)")
STATUSES: dict[str, wire.MoveStatus] = {
    "m": "moving",
    "a": "arrived",
    "n": "near",
    "h": "held",
    "b": "blocked",
    "c": "closest",
    "x": "no_path",
}


class Roster:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        # The members that the request has, in its order.
        self._members: list[Member] = []
        self._at: list[int] = []
        self._speeds: list[float] = []
        self._speeds_json = "[]"
        self._goals, self._kinds = Table("[0,0]"), Table("{}")
        # The letter of the status that each member was last given, or "" if it must be given the next one.
        self._letters: list[str] = []

    def update(self, members: list[Member], defaults: Fields, reads_all: bool) -> None:
        """Brings the columns up to date. Only members that have changed are read, unless `reads_all` is set."""
        shared = self._shared
        changed = members if reads_all else [member for member in members if member.has_changed(shared)]
        for member in changed:
            member.read(shared, defaults)
        present = members if all(member.entry for member in changed) else [each for each in members if each.entry]
        if present != self._members or any(member.entry and member.shared is not shared for member in changed):
            self._seat(present)
        for member in changed:
            self._write(member)

    def to_json(self) -> str:
        """Returns the units as fields of a request."""
        self._speeds_json = self._speeds_json or to_json(self._speeds)
        tables = self._goals.fields("goals", "goal") + self._kinds.fields("kinds", "kind")
        return f'"at":{to_json(self._at)},"speed":{self._speeds_json},{tables}"memos":"{self._shared.memos.text}"'

    def blamed_by(self, pointer: str | None) -> Member | None:
        """Returns the member that a pointer into the request blames, if any."""
        if not (place := PLACE_OF_UNIT.match(pointer or "")):
            return None
        return self._members[self._kinds.places.index(int(place[2])) if place[1] == "kinds" else int(place[2])]

    def apply(self, answer: wire.PackedMovesResult, ticks: int) -> None:
        """Hands out the answer to a call that covered so many `ticks`."""
        clock = self._shared.clock
        clock.start, clock.ticks = clock.start + clock.ticks, ticks
        self._shared.memos = Memos(answer["memos"])
        self._apply_steps(answer)
        self._apply_statuses(answer)

    def _apply_steps(self, answer: wire.PackedMovesResult) -> None:
        shared, at, to, times = self._shared, self._at, answer["to"], answer["times"]
        now = shared.clock.start
        for index, x, y, start, end in zip(answer["unit"], to[::2], to[1::2], times[::2], times[1::2], strict=True):
            if (member := self._members[index]).shared is shared:
                member.step((x, y), now + start, now + end, now)
                at[2 * index], at[2 * index + 1] = x, y

    def _apply_statuses(self, answer: wire.PackedMovesResult) -> None:
        letters, blockers = list(answer["status"]), iter(answer["blocked_by"])
        if letters != self._letters or answer["blocked_by"]:
            for member, old, new in zip(self._members, self._letters, letters, strict=True):
                if new != old or new == "b":
                    member.last_status = STATUSES[new]
                    member.blocked_by = self._members[next(blockers)] if new == "b" else None
        self._letters = letters

    def _seat(self, members: list[Member]) -> None:
        """Numbers the members anew, since some have come or gone."""
        shared, old, count = self._shared, self._members, len(members)
        memos = Memos(",".join([member.memo for member in members]))
        for member in {*old} - {*members}:
            if member.shared is shared:
                member.leave()
        shared.memos, self._members, self._speeds_json = memos, members, ""
        self._at, self._speeds = (self._at + [0] * 2 * count)[: 2 * count], (self._speeds + [0] * count)[:count]
        self._letters = [""] * count
        self._goals.resize(count)
        self._kinds.resize(count)
        for index, member in enumerate(members):
            has_moved = member.index != index or member.shared is not shared
            member.join(shared, index)
            if has_moved:
                self._write(member)

    def _write(self, member: Member) -> None:
        index, entry = member.index, member.entry
        if not entry or not member.cell:
            return
        self._at[2 * index], self._at[2 * index + 1] = member.cell
        if entry.speed != self._speeds[index]:
            self._speeds[index], self._speeds_json = entry.speed, ""
        self._goals.put(index, entry.goal)
        self._kinds.put(index, entry.kind)
        self._letters[index] = ""
        if member.own_memo is not None:
            self._shared.memos.split()[index], member.own_memo = member.own_memo, None

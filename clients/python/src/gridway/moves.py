"""Asks for one step of a crowd.

The server refuses the whole step for one bad unit, so that unit is held where it is and the step is asked for again.
"""

import asyncio
from itertools import count

from . import wire
from .encoding import to_json
from .errors import ProblemError, seen_from
from .member import Member, Shared
from .places import snapshot
from .roster import PLACE_OF_UNIT, Roster


class Mover:
    def __init__(self, shared: Shared) -> None:
        self._shared, self._roster = shared, Roster(shared)
        # The JSON of the defaults with which the members were last read.
        self._defaults = ""

    async def step(self, members: list[Member], options: wire.StepOptions, deadline: float) -> None:
        if refused := [member for member in members if member.refusal]:
            await self._try_alone(refused, deadline)
        for attempt in count():
            defaults = self._shared.default_fields()
            defaults_json = to_json({"defaults": defaults})
            self._roster.update(members, defaults, reads_all=defaults_json != self._defaults)
            self._defaults = defaults_json
            try:
                body = {**options, "defaults": defaults}
                answer = await self._shared.queue.ask("packed_moves", body, deadline, self._roster.to_json())
            except ProblemError as error:
                if not (culprit := self._roster.blamed_by(error.pointer)):
                    raise
                culprit.refuse(seen_from(PLACE_OF_UNIT, error))
            else:
                self._roster.apply(answer["packed_moves"], int(options.get("steps") or 1))
                return
            # A refusal names one unit. If there is a second one, there may be many, and one request finds them all.
            if attempt > 0:
                await self._try_alone([member for member in members if not member.refusal], deadline)

    async def _try_alone(self, members: list[Member], deadline: float) -> None:
        """Tries each member as a crowd of its own, and so finds out whether the server refuses it."""
        defaults = self._shared.default_fields()

        async def try_one(member: Member) -> None:
            unit = {"at": snapshot(member.unit.at), **member.note_aim(self._shared, defaults)}
            try:
                await self._shared.queue.ask("moves", {"defaults": defaults, "units": [unit]}, deadline)
            except ProblemError as error:
                if not PLACE_OF_UNIT.match(error.pointer or ""):
                    raise
                member.pardon()
                member.refuse(seen_from(PLACE_OF_UNIT, error))
            else:
                if member.refusal:
                    member.pardon()

        await asyncio.gather(*map(try_one, members))

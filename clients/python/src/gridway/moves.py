"""Asks for one step of a crowd.

The server refuses the whole step for one bad unit, so that unit is held where it is and the step is asked for again.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from . import wire
from .errors import GridwayError, ProblemError, seen_from
from .unit import Fields

Ask: TypeAlias = Callable[[Mapping[str, object]], Awaitable[wire.TickAnswer]]

PLACE_OF_UNIT = re.compile(r"^/units/(\d+)")


@dataclass
class Step:
    options: wire.StepOptions
    defaults: Fields
    units: list[Fields]
    # The indexes of the units that the step before refused.
    suspects: Iterable[int]


async def ask_for_moves(ask: Ask, step: Step) -> tuple[Sequence[wire.Move | None], list[ProblemError | None]]:
    """Returns each unit's move, unless it is nowhere on the map, and its error if it was refused."""
    errors: list[ProblemError | None] = [None] * len(step.units)
    sent = dict(enumerate(step.units))

    def refuse(index: int, error: ProblemError) -> None:
        own = seen_from(PLACE_OF_UNIT, error)
        errors[index] = errors[index] or own
        if holder := stand_in(sent[index], own.pointer or ""):
            sent[index] = holder
        else:
            del sent[index]

    async def try_alone(index: int) -> None:
        try:
            await ask({"defaults": step.defaults, "units": [sent[index]]})
        except GridwayError as error:
            if isinstance(error, ProblemError) and PLACE_OF_UNIT.match(error.pointer or ""):
                refuse(index, error)

    for attempt in count():
        try:
            answer = await ask({**step.options, "defaults": step.defaults, "units": list(sent.values())})
            break
        except ProblemError as error:
            if not (place := PLACE_OF_UNIT.match(error.pointer or "")):
                raise
            culprit = list(sent)[int(place[1])]
            refuse(culprit, error)
        # A refusal names one unit. One request finds all the others, by trying each unit as a crowd of its own.
        others = step.suspects if attempt == 0 else list(sent)
        await asyncio.gather(*(try_alone(index) for index in others if index != culprit))
    if len(sent) == len(step.units):
        return answer["moves"]["moves"], errors
    moves = dict(zip(sent, answer["moves"]["moves"], strict=True))
    return [moves.get(index) for index in range(len(step.units))], errors


def stand_in(refused: Fields, pointer: str) -> Fields | None:
    """Returns what is sent in place of a refused unit: a holder that covers the unit's cells.

    If that is refused too, it is a holder on one cell, and after that nothing.
    """
    if re.match(r"/at\b", pointer):
        return None
    on_one_cell = {"at": refused["at"], "hold": True}
    holder = on_one_cell | {name: refused[name] for name in ("size", "profile") if name in refused}
    if refused.keys() != holder.keys() or refused["hold"] is not True:
        return holder
    return on_one_cell if len(holder) > len(on_one_cell) else None

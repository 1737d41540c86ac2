"""Where a unit wanted to be when a step was sent. The step's status is true only while the unit still wants that."""

from .entry import Fields

AIM_FIELDS = ("goal", "range", "min_range", "range_shape", "in_sight", "closest")


def is_same_aim(then: tuple[Fields, Fields], now: tuple[Fields, Fields]) -> bool:
    """Each argument has a unit's own fields, and its crowd's defaults."""
    old, new = over(*then), over(*now)
    was_let_go = old.get("hold") and not new.get("hold")
    return not was_let_go and [*map(old.get, AIM_FIELDS)] == [*map(new.get, AIM_FIELDS)]


def over(own: Fields, defaults: Fields) -> Fields:
    """Merges fields as the server does. The result has any goal as `goal`."""
    merged = defaults | {name: value for name, value in own.items() if value is not None}
    return merged | {"goal": own.get("goal") or own.get("goals") or defaults.get("goal") or defaults.get("goals")}

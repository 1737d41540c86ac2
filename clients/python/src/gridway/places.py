"""Points, areas and goals, as a game may spell them."""

from typing import Any

from .encoding import builtin


def snapshot(place: Any) -> Any:
    """Returns a place as nested tuples, which the game cannot change. What is no place is left for the server to refuse."""
    if place is None or (type(place) is tuple and place and type(place[0]) is int):
        return place
    place = builtin(place)
    if isinstance(place, list):
        return tuple([item if type(item) is int else snapshot(item) for item in place])
    if isinstance(place, dict) and place.keys() == {"x", "y"}:
        return snapshot([place["x"], place["y"]])
    return place


def goal_name(goal: Any) -> str:
    """Tells from its snapshot under which name a request has a goal."""
    return "goals" if type(goal) is tuple and (not goal or type(goal[0]) is tuple) else "goal"


def goal_fields(goal: object, goals: object) -> dict[str, object]:
    """Returns a goal as the field of a request. If `goals` is given as well, the server refuses the pair."""
    goal = snapshot(goal)
    return {goal_name(goal): goal} if goals is None else {"goal": goal, "goals": snapshot(goals)}

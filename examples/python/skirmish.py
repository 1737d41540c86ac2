"""A turn-based game on hexagons, in which two armies march on each other's town through the fog."""

from dataclasses import dataclass

from gridway import GameMap, Gridway, wire

Cell = tuple[int, int]

SIGHT = 3
TOWNS = {"red": (0, 4), "blue": (15, 4)}


@dataclass
class Soldier:
    side: str
    name: str
    at: Cell
    points: int
    health: int = 3


def upload_world() -> GameMap:
    """Uploads plains (.), forests (f), hills (h), mountains (M) and a road (=). A river parts the west from the east."""
    rows = [
        "..ff....hhM.....",
        "..fff...hMM..f..",
        "...f.....h..ff..",
        ".....====.......",
        "======..========",
        "..h.......f.....",
        ".hMh.....fff....",
        "..hh......ff..h.",
    ]
    # The river runs to the right of column 7. A hexagon in an odd row has three neighbours on that side.
    banks = [((7, y), (8, to)) for y in range(len(rows)) for to in ((y - 1, y, y + 1) if y % 2 else (y,))]
    bridge = ((7, 3), (8, 3))
    return Gridway().upload(
        grid=rows,
        topology="hex_odd_rows",
        costs={".": 1, "=": 1, "f": 2, "h": 2, "M": "blocked", "river": 2},
        transitions=[{"from": ["="], "to": ["="], "cost": 0.5}],
        fences=[{"from": a, "to": b, "terrain": "river"} for a, b in banks if b[1] < len(rows) and (a, b) != bridge],
        opaque=["f"],
        ttl_seconds=600,
    )


def cells_in_view(world: GameMap, eyes: list[Cell], radius: int) -> set[Cell]:
    return {
        (view["area"][0] + x, view["area"][1] + y)
        for view in world.visible(eyes, radius)
        for y, row in enumerate(view["rows"])
        for x, digit in enumerate(row)
        if digit == "1"
    }


def play(world: GameMap, soldier: Soldier, soldiers: list[Soldier]) -> str:
    """Moves a soldier toward the enemies that its side can see, or else toward their town. Returns what it did."""
    friends = [other.at for other in soldiers if other.side == soldier.side]
    seen = cells_in_view(world, friends, SIGHT)
    enemies = [other for other in soldiers if other.side != soldier.side]
    known = [enemy for enemy in enemies if enemy.at in seen]
    town = next(at for side, at in TOWNS.items() if side != soldier.side)
    rules: wire.PathOptions = {
        "movement_points": {"per_turn": soldier.points, "last_step": "any"},
        "obstacles": [enemy.at for enemy in known],
        "pass_only": friends,
        # An enemy's zone of control is the ring of cells around it.
        "stop_at": list(cells_in_view(world, [enemy.at for enemy in known], 1)),
        "range": 1 if known else 0,
    }
    route = world.path(soldier.at, [enemy.at for enemy in known] or [town], **rules)
    if route.status != "found":
        return "waits"

    # The march ends early at an enemy who was hidden in the fog, and never on a friend.
    march = route.path[: route.path.index(route.turn_ends[0]) + 1] if route.turn_ends else route.path
    ambush = next((step for step, cell in enumerate(march) if any(cell == enemy.at for enemy in enemies)), len(march))
    soldier.at = next(cell for cell in reversed(march[:ambush]) if cell == soldier.at or cell not in friends)
    if known and soldier.at == route.path[-1]:
        target = known[route.goal_index or 0]
        target.health -= 1
        return f"hits the {target.side} {target.name} from {soldier.at}"
    return f"marches to {soldier.at}, with markers at {route.turn_ends[1:]}"


def main() -> None:
    world = upload_world()
    soldiers = [
        Soldier("red", "rider", (1, 4), points=4),
        Soldier("red", "pike", (1, 3), points=2),
        Soldier("red", "archer", (1, 5), points=2),
        Soldier("blue", "rider", (14, 4), points=4),
        Soldier("blue", "pike", (14, 3), points=2),
    ]
    for turn in range(1, 100):
        for soldier in soldiers:
            if soldier.health > 0:
                deed = play(world, soldier, [other for other in soldiers if other.health > 0])
                print(f"turn {turn}: the {soldier.side} {soldier.name} {deed}")
                if soldier.at in TOWNS.values() and soldier.at != TOWNS[soldier.side]:
                    print(f"{soldier.side} takes the town")
                    return


if __name__ == "__main__":
    main()

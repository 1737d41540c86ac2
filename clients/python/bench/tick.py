"""The CPU time that a tick costs a game: `python3 bench/tick.py FILE`, with a Moving AI map and a running gridway.

It plays the game of the TypeScript client's benchmark, plain and with asyncio. 10 players walk about, 150 mobs chase
them and 150 wander. A door opens or shuts at each tick, and ticks are 50 ms apart.
"""

import asyncio
import random
import sys
import time
from pathlib import Path

from gridway import AsyncGameMap, AsyncGridway, Cell, Gridway

PLAYERS, CHASERS, WANDERERS = 10, 150, 150
WANDER_CELLS = 20
TICK_SECONDS = 0.05
WARM_UP_TICKS, TICKS = 10, 60


class Game:
    def __init__(self, level: AsyncGameMap, floor: list[Cell]) -> None:
        self.level, self.floor, self.free, self.random = level, floor, set(floor), random.Random(1)
        self.crowd = level.crowd()
        self.players = [self.crowd.add(self.anywhere()) for _ in range(PLAYERS)]
        self.chasers = [self.crowd.add(self.anywhere(), range=1) for _ in range(CHASERS)]
        self.wanderers = [self.crowd.add(self.anywhere()) for _ in range(WANDERERS)]
        self.door = self.anywhere()

    def anywhere(self) -> Cell:
        return self.random.choice(self.floor)

    def near(self, at: Cell) -> Cell:
        x, y = (coordinate + self.random.randint(-WANDER_CELLS, WANDER_CELLS) for coordinate in at)
        return (x, y) if (x, y) in self.free else self.near(at)

    def set_goals(self) -> None:
        for player in self.players:
            if not player.goal or player.status != "moving":
                player.goal = self.anywhere()
        for mob in self.wanderers:
            if not mob.goal or mob.status != "moving":
                mob.goal = self.near(mob.at)
        for index, mob in enumerate(self.chasers):
            if mob.status != "moving":
                mob.at = self.anywhere()
            mob.goal = self.players[index % PLAYERS].at


def play_plain(gridway: Gridway, game: Game, ticks: int) -> float:
    """Returns the process's CPU time a tick, in milliseconds."""
    before = time.process_time()
    for tick in range(ticks):
        game.set_goals()
        gridway.together(game.level.paint(game.door, "@."[tick % 2]), game.crowd.step())
        time.sleep(TICK_SECONDS)
    return 1000 * (time.process_time() - before) / ticks


async def play_with_asyncio(game: Game, ticks: int) -> float:
    before = time.process_time()
    for tick in range(ticks):
        game.set_goals()
        await asyncio.gather(game.level.paint(game.door, "@."[tick % 2]), game.crowd.step())
        await asyncio.sleep(TICK_SECONDS)
    return 1000 * (time.process_time() - before) / ticks


def main(file: Path) -> None:
    rows = file.read_text(encoding="ascii").splitlines()[4:]
    floor = [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "."]
    gridway = Gridway()
    level = gridway.upload_file(file, ttl_seconds=600)
    game = Game(level.later, floor)
    play_plain(gridway, game, WARM_UP_TICKS)
    print(f"plain         {play_plain(gridway, game, TICKS):.2f} ms a tick")
    with asyncio.Runner() as runner:
        game = Game(AsyncGridway().map(level.id), floor)
        runner.run(play_with_asyncio(game, WARM_UP_TICKS))
        print(f"with asyncio  {runner.run(play_with_asyncio(game, TICKS)):.2f} ms a tick")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

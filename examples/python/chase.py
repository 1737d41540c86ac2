"""A game loop in which three mobs chase a player, and a door shuts in their way."""

import time
from itertools import count

from gridway import Gridway

LEVEL = [
    "#############",
    "#.....#.....#",
    "#...........#",
    "#.....#.....#",
    "#.....#.....#",
    "#...........#",
    "#############",
]
DOOR = (6, 2)
CELL_PIXELS = 32

# The expiry tidies up after the game.
level = Gridway().upload(grid=LEVEL, ttl_seconds=600)
crowd = level.crowd()
player = crowd.add((8, 1), goal=(10, 2), speed=0.25)
mobs = [crowd.add((1, y), range=1, speed=0.4) for y in (1, 2, 3)]

for tick in count():
    for mob in mobs:
        mob.goal = player.at
    if tick == 6:
        level.paint(DOOR, "#")
    crowd.step()
    # The game draws two frames a tick, and the units glide from cell to cell.
    for fraction in (0, 0.5):
        drawn = [unit.position(fraction) for unit in (player, *mobs)]
        print(f"tick {tick + fraction:.1f}:", *((int(CELL_PIXELS * x), int(CELL_PIXELS * y)) for x, y in drawn))
        time.sleep(0.025)
    if all(mob.status == "arrived" for mob in mobs):
        break
print("surrounded")

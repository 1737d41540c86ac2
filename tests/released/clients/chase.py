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

# The expiry tidies up after the game.
level = Gridway().upload(grid=LEVEL, ttl_seconds=600)
crowd = level.crowd()
player = crowd.add((8, 1), goal=(10, 2))
mobs = [crowd.add((1, y), range=1) for y in (1, 2, 3)]

for tick in count():
    for mob in mobs:
        mob.goal = player.at
    if tick == 3:
        level.paint(DOOR, "#")
    crowd.step()
    print(f"tick {tick}: player {player.at}, mobs", *(mob.at for mob in mobs))
    if all(mob.status == "arrived" for mob in mobs):
        break
    time.sleep(0.05)
print("surrounded")

// A game loop in which three mobs chase a player, and a door shuts in their way.

import { setTimeout as sleep } from "node:timers/promises";
import { Gridway, type Point } from "gridway";

const LEVEL = [
  "#############",
  "#.....#.....#",
  "#...........#",
  "#.....#.....#",
  "#.....#.....#",
  "#...........#",
  "#############",
];
const DOOR: Point = [6, 2];
const CELL_PIXELS = 32;

const pixel = (coordinate: number) => Math.floor(CELL_PIXELS * coordinate);

// The expiry tidies up after the game.
const level = await new Gridway().upload({ grid: LEVEL, ttl_seconds: 600 });
const crowd = level.crowd();
const player = crowd.add([8, 1], { goal: [10, 2], speed: 0.25 });
const mobs = [1, 2, 3].map((y) => crowd.add([1, y], { range: 1, speed: 0.4 }));

for (let tick = 0; mobs.some((mob) => mob.status !== "arrived"); tick++) {
  for (const mob of mobs) mob.goal = player.at;
  // These travel as one request.
  await Promise.all([tick === 6 && level.paint(DOOR, "#"), crowd.step()]);
  // The game draws two frames a tick, and the units glide from cell to cell.
  for (const fraction of [0, 0.5]) {
    const drawn = [player, ...mobs].map((unit) => unit.position(fraction));
    console.log(`tick ${(tick + fraction).toFixed(1)}:`, ...drawn.map(([x, y]) => `(${pixel(x)}, ${pixel(y)})`));
    await sleep(25);
  }
}
console.log("surrounded");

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

// The expiry tidies up after the game.
const level = await new Gridway().upload({ grid: LEVEL, ttl_seconds: 600 });
const crowd = level.crowd();
const player = crowd.add([8, 1], { goal: [10, 2] });
const mobs = [1, 2, 3].map((y) => crowd.add([1, y], { range: 1 }));

for (let tick = 0; mobs.some((mob) => mob.status !== "arrived"); tick++) {
  for (const mob of mobs) mob.goal = player.at;
  // These travel as one request.
  await Promise.all([tick === 3 && level.paint(DOOR, "#"), crowd.step()]);
  console.log(`tick ${tick}: player (${player.at}), mobs`, ...mobs.map((mob) => `(${mob.at})`));
  await sleep(50);
}
console.log("surrounded");

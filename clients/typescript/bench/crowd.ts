// Plays crowds through the client for benches/gridway/crowds/ticks.rs, which reads the server's CPU time between ticks.
//
// `node build/bench/crowd.js FILE` reads a `Play` from that JSON file. It plays a tick for each line of its input, and
// then prints a line with the game's wait and its CPU time, in milliseconds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { type Area, Gridway, type Point } from "gridway";

interface Play {
  url: string;
  /** All of these are played at each tick. */
  scenes: Scene[];
}

interface Scene {
  /** The id of a map that is on the server. */
  map: string;
  errands: [start: Point, goal: Point][];
  /** A speed for each errand. Without these, every step lasts a tick. */
  speeds?: number[] | null;
  /** This is shut at one tick and opened at the next. */
  door?: { area: Area; open: string; shut: string } | null;
  /** The first unit is then a player, who walks its errand there and back. The others chase the player. */
  is_chase?: boolean;
}

/** Returns a function that plays one tick of a scene. */
function stage(gridway: Gridway, { map, errands, speeds, door, is_chase }: Scene) {
  const level = gridway.map(map);
  const crowd = level.crowd();
  const [player, ...mobs] = errands.map(([start, goal], index) => crowd.add(start, { goal, speed: speeds?.[index] }));
  if (is_chase) for (const mob of mobs) mob.range = 1;
  let legs = 0;
  return async (tick: number): Promise<void> => {
    if (is_chase) {
      if (player.status !== "moving") player.goal = errands[0][legs++ % 2];
      for (const mob of mobs) mob.goal = player.at;
    }
    await Promise.all([door && level.paint(door.area, tick % 2 ? door.open : door.shut), crowd.step()]);
    if (tick === 0) for (const unit of crowd.units) assert.ifError(unit.error);
  };
}

const play: Play = JSON.parse(readFileSync(process.argv[2] ?? assert.fail("name a JSON file"), "utf8"));
const gridway = new Gridway({ url: play.url, deadlineMs: 120_000 });
const scenes = play.scenes.map((scene) => stage(gridway, scene));
let tick = 0;
for await (const _ of createInterface(process.stdin)) {
  const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
  await Promise.all(scenes.map((playTick) => playTick(tick)));
  const { user, system } = process.cpuUsage(cpuBefore);
  console.log(JSON.stringify([performance.now() - start, (user + system) / 1000]));
  tick++;
}

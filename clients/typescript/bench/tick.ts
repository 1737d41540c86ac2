// A tick as the game sees it, beside PathFinding.js: `GRIDWAY_BIN=… npm run bench -- FILE`, with a Moving AI map.
//
// 10 players walk about. 150 mobs chase them, and come back elsewhere once they have caught up. 150 more wander near
// where they are. A door opens or shuts at each tick, and is stored in SQLite. Ticks are 50 ms apart.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type GameMap, Gridway, type Point, type Unit } from "gridway";
import PF from "pathfinding";
import { startServer } from "./server.js";

const [PLAYERS, CHASERS, WANDERERS] = [10, 150, 150];
const WANDER_CELLS = 20;
const TICK_MS = 50;
const [WARM_UP_TICKS, TICKS] = [100, 300];
/** PathFinding.js is too slow to play every tick, so it gets the searches of every so many. */
const SAMPLE_EVERY = 20;
const [MOST_CPU_MS, LEAST_GAIN] = [1, 10];

type Search = [start: Point, goal: Point];

let seed = 1;
function pick<T>(items: readonly T[]): T {
  seed = (seed * 48271) % 2147483647;
  return items[seed % items.length];
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

function cpuMsSoFar(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

class Game {
  readonly crowd;
  readonly players: Unit[];
  readonly chasers: Unit[];
  readonly wanderers: Unit[];
  readonly offsets = Array.from({ length: 2 * WANDER_CELLS + 1 }, (_, index) => index - WANDER_CELLS);
  readonly door: Point;

  constructor(
    readonly level: GameMap,
    readonly rows: string[],
    readonly floor: Point[],
  ) {
    this.crowd = level.crowd();
    const spawn = (length: number, options = {}) => Array.from({ length }, () => this.crowd.add(pick(floor), options));
    [this.players, this.chasers, this.wanderers] = [spawn(PLAYERS), spawn(CHASERS, { range: 1 }), spawn(WANDERERS)];
    this.door = pick(floor);
  }

  setGoals(): void {
    const needsGoal = (unit: Unit) => !unit.goal || unit.status !== "moving";
    for (const player of this.players) if (needsGoal(player)) player.goal = pick(this.floor);
    for (const mob of this.wanderers) if (needsGoal(mob)) mob.goal = this.floorNear(mob.at);
    this.chasers.forEach((mob, index) => {
      if (mob.status !== "moving") mob.at = pick(this.floor);
      mob.goal = this.players[index % PLAYERS].at;
    });
  }

  async move(tick: number): Promise<void> {
    await Promise.all([this.level.paint(this.door, tick % 2 ? "." : "@"), this.crowd.step()]);
  }

  floorNear(at: Point): Point {
    const [x, y] = at.map((coordinate) => coordinate + pick(this.offsets));
    return this.rows[y]?.[x] === "." ? [x, y] : this.floorNear(at);
  }
}

/** Returns each tick's time, all of this process's CPU time a tick, and the goals that were new in sampled ticks. */
async function play(game: Game, ticks: number, tickMs = TICK_MS) {
  const mobs = [...game.chasers, ...game.wanderers];
  const [times, samples]: [number[], Search[][]] = [[], []];
  const cpuBefore = cpuMsSoFar();
  for (let tick = 0; tick < ticks; tick++) {
    const start = performance.now();
    const oldGoals = tick % SAMPLE_EVERY === 0 && mobs.map((mob) => `${mob.goal}`);
    game.setGoals();
    if (oldGoals) {
      const redirected = mobs.filter((mob, index) => `${mob.goal}` !== oldGoals[index]);
      samples.push(redirected.map((mob) => [mob.at, mob.goal as Point]));
    }
    await game.move(tick);
    times.push(performance.now() - start);
    if (tickMs > 0) await sleep(Math.max(0, start + tickMs - performance.now()));
  }
  return { times, cpuMs: (cpuMsSoFar() - cpuBefore) / ticks, samples };
}

/** Returns this process's CPU time for a tick that has no mobs: waking up, and one small request. */
async function playEmpty(level: GameMap, ticks: number): Promise<number> {
  const cpuBefore = cpuMsSoFar();
  for (let tick = 0; tick < ticks; tick++) {
    await level.info();
    await sleep(TICK_MS);
  }
  return (cpuMsSoFar() - cpuBefore) / ticks;
}

/**
 * Times A* of PathFinding.js at its best. Only a mob whose goal has changed searches, the door and other mobs are
 * ignored, and in place of the copy of the grid that its manual asks for, only the nodes that a search saw are reset.
 */
function timePathFinding(rows: string[], samples: Search[][]): number[] {
  const grid = new PF.Grid(rows.map((row) => [...row].map((cell) => (cell === "." ? 0 : 1))));
  const finder = new PF.AStarFinder({ diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles });
  const seen: (PF.Node & { opened?: boolean; closed?: boolean; h?: number; parent?: PF.Node })[] = [];
  const neighboursOf = grid.getNeighbors.bind(grid);
  grid.getNeighbors = (node, diagonal) => {
    const neighbours: typeof seen = neighboursOf(node, diagonal);
    for (const neighbour of neighbours) if (!neighbour.opened) seen.push(neighbour);
    return neighbours;
  };
  return samples.map((searches) => {
    const before = performance.now();
    for (const [start, goal] of searches) {
      seen.push(grid.getNodeAt(...start));
      assert(finder.findPath(...start, ...goal, grid).length > 0);
      for (const node of seen.splice(0)) {
        node.opened = node.closed = false;
        node.h = 0;
        node.parent = undefined;
      }
    }
    return performance.now() - before;
  });
}

const file = process.argv[2] ?? assert.fail("name a Moving AI map");
const rows = (await readFile(file, "utf8")).trim().split(/\r?\n/).slice(4);
const server = await startServer();
try {
  const level = await new Gridway({ url: server.url }).uploadFile(file);
  const middle = await level.nearest([rows[0].length >> 1, rows.length >> 1]);
  const floor = (await level.reachable(middle ?? assert.fail("no cell is free"), 1e9)).map(([x, y]): Point => [x, y]);
  const game = new Game(level, rows, floor);
  await play(game, WARM_UP_TICKS);
  const { times, cpuMs, samples } = await play(game, TICKS);
  const [emptyMs, unpaused] = [await playEmpty(level, WARM_UP_TICKS), await play(game, TICKS, 0)];
  const [tickMs, peerMs] = [mean(times), mean(timePathFinding(rows, samples))];
  const slowMs = times.toSorted((a, b) => a - b)[Math.floor(0.99 * TICKS)];
  const searches = mean(samples.map((sample) => sample.length)).toFixed(0);
  console.log(`the game's CPU      ${cpuMs.toFixed(2)} ms a tick (target: under ${MOST_CPU_MS})`);
  console.log(`  without mobs      ${emptyMs.toFixed(2)} ms`);
  console.log(`  without pauses    ${unpaused.cpuMs.toFixed(2)} ms`);
  console.log(`the whole tick      ${tickMs.toFixed(2)} ms, and ${slowMs.toFixed(2)} ms at the 99th percentile`);
  console.log(`PathFinding.js      ${peerMs.toFixed(0)} ms for ${searches} searches`);
  console.log(`gridway is quicker  ${(peerMs / tickMs).toFixed(0)}× (target: ${LEAST_GAIN}×)`);
  if (cpuMs >= MOST_CPU_MS || peerMs < LEAST_GAIN * tickMs) process.exitCode = 1;
} finally {
  await server.remove();
}

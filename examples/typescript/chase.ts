// A game loop in which three mobs chase a player, and a door shuts in their way.
// Needs a running gridway. GRIDWAY_URL and GRIDWAY_KEY say where it is and how to get in.

import { setTimeout as sleep } from "node:timers/promises";
import createClient from "openapi-fetch";
import type { components, paths } from "./gridway.js";

type Point = [x: number, y: number];
type Mob = components["schemas"]["UnitFields"];
type Level = Pick<components["schemas"]["MapInfo"], "id" | "version">;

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
const DOOR_SHUTS_AT_TICK = 3;
const PLAYER_WALK: Point[] = [
  [8, 1],
  [9, 1],
  [10, 2],
];
const TICK_MS = 50;
const MOST_TICKS = 60;
const ATTEMPTS = 5;

/** Sends a request, and sends it again after a 503 as Retry-After advises. */
async function fetchWithRetry(request: Request): Promise<Response> {
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(request.clone());
    if (response.status !== 503 || attempt === ATTEMPTS) return response;
    await response.body?.cancel();
    await sleep(1000 * Number(response.headers.get("Retry-After") ?? 1));
  }
}

const gridway = createClient<paths>({
  baseUrl: process.env.GRIDWAY_URL ?? "http://127.0.0.1:8080",
  headers: process.env.GRIDWAY_KEY ? { Authorization: `Bearer ${process.env.GRIDWAY_KEY}` } : {},
  fetch: fetchWithRetry,
});

/** The answer to a call, or its problem as an exception. */
async function answer<T>(call: Promise<{ data?: T; error?: components["schemas"]["Problem"] }>): Promise<T> {
  const { data, error } = await call;
  if (error) throw new Error(`${error.status} ${error.code}: ${error.detail}`);
  return data as T;
}

const about = (level: Level) => ({ path: { id: level.id } });

/** Moves each mob a step, with one call for all. Returns how many then stand beside the player. */
async function stepMobs(level: Level, mobs: Mob[], player: Point): Promise<number> {
  const { moves } = await answer(
    gridway.POST("/maps/{id}/moves", {
      params: about(level),
      body: {
        defaults: { goal: player, range: 1 },
        units: [...mobs, { at: player, hold: true }],
        // Any replica that answers has then seen our last edit.
        min_version: level.version,
      },
    }),
  );
  mobs.forEach((mob, index) => {
    const [x, y] = moves[index].path[1];
    mob.at = [x, y];
    mob.memo = moves[index].memo;
  });
  return mobs.filter((_, index) => moves[index].status === "arrived").length;
}

async function play(): Promise<void> {
  // The expiry tidies up after a game that crashes.
  let level = await answer(gridway.POST("/maps", { body: { grid: LEVEL, ttl_seconds: 600 } }));
  const mobs: Mob[] = [1, 2, 3].map((y) => ({ at: [1, y] }));
  for (let tick = 0; tick < MOST_TICKS; tick++) {
    if (tick === DOOR_SHUTS_AT_TICK) {
      const body = { set: [{ area: DOOR, terrain: "#" }] };
      level = await answer(gridway.PATCH("/maps/{id}", { params: about(level), body }));
      console.log("the door shuts");
    }
    const player = PLAYER_WALK[Math.min(tick, PLAYER_WALK.length - 1)];
    if ((await stepMobs(level, mobs, player)) === mobs.length) {
      await answer(gridway.DELETE("/maps/{id}", { params: about(level) }));
      console.log(`surrounded after ${tick} ticks`);
      return;
    }
    console.log(`tick ${tick}: player ${JSON.stringify(player)}, mobs ${JSON.stringify(mobs.map((mob) => mob.at))}`);
    await sleep(TICK_MS);
  }
  throw new Error("the player got away");
}

await play();

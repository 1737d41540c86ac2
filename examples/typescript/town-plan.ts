// Builds the town of town.ts on the server. The game keeps only the places to which it sends its units.

import type { GameMap, Gridway, Point } from "gridway";

export type Place = readonly [x: number, y: number, width: number, height: number];

export interface Town {
  level: GameMap;
  market: Place;
  /** The rooms of the houses, downstairs and upstairs. */
  rooms: Place[];
  /** Each house has a front door and a back door. */
  doors: [front: Point, back: Point][];
  /** Each team has a yard, whose gate is as wide as its guards' posts. */
  keeps: { yard: Place; posts: Point[] }[];
  streets: Place;
}

const [WIDTH, HEIGHT] = [132, 84];
const MUD: Place[] = [
  [24, 38, 16, 9],
  [88, 34, 12, 14],
  [58, 16, 14, 6],
  [40, 61, 30, 3],
];

export async function buildTown(gridway: Gridway): Promise<Town> {
  const set: { area: Place | Point; terrain: string }[] = MUD.map((area) => ({ area, terrain: "~" }));
  const wallIn = ([x, y, width, height]: Place) =>
    set.push(
      { area: [x - 1, y - 1, width + 2, height + 2], terrain: "#" },
      { area: [x, y, width, height], terrain: "." },
    );
  // The upper floors lie below the streets on the same map, and only the stairs lead there.
  set.push({ area: [0, HEIGHT, WIDTH, 20], terrain: "#" });

  const rooms: Place[] = [];
  const doors: Town["doors"] = [];
  const stairs: { from: Point; to: Point; cost: number }[] = [];
  for (const [row, y] of [5, 22, 52, 69].entries()) {
    for (let x = 6; x < WIDTH - 12; x += 18) {
      const room: Place = [x, y, 11, 8];
      wallIn(room);
      rooms.push(room);
      doors.push([
        [x + 3, y + 8],
        [x + 7, y - 1],
      ]);
      if (row % 3 > 0) continue;
      const attic: Place = [x, HEIGHT + 1 + 3 * row, 11, 8];
      wallIn(attic);
      rooms.push(attic);
      stairs.push({ from: [x + 10, y + 4], to: [x + 10, attic[1] + 4], cost: 3 });
    }
  }
  const keeps = [
    { x: 2, gateX: 14 },
    { x: WIDTH - 14, gateX: WIDTH - 15 },
  ].map(({ x, gateX }) => ({ yard: [x, 35, 12, 12] as Place, posts: [39, 40, 41, 42].map((y): Point => [gateX, y]) }));
  for (const { yard } of keeps) wallIn(yard);
  for (const area of [...doors.flat(), ...keeps.flatMap(({ posts }) => posts)]) set.push({ area, terrain: "." });

  const level = await gridway.upload({
    grid: Array(HEIGHT + 20).fill(".".repeat(WIDTH)),
    costs: { ".": 1, "~": 3, "#": "blocked" },
    ttl_seconds: 600,
  });
  await level.edit({ set, add_links: stairs });
  return { level, market: [50, 34, 32, 14], rooms, doors, keeps, streets: [16, 32, WIDTH - 32, 18] };
}

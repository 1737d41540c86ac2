// The maps that come with the page.

/** @typedef {Omit<import("./copy.js").Source, "create"> & {about: string, map: Upload}} Sample */

/** @type {Sample} */
export const COURTYARD = {
  name: "Courtyard",
  about: "Walls, mud and a sealed room",
  view: "walk",
  start: [2, 12],
  goal: [21, 2],
  map: {
    grid: [
      "...........#............",
      "...........#............",
      "..#####....#....###.....",
      "..#...#....#......#.....",
      "..#...#...........#.....",
      "..#...#...........####..",
      "..#####....#..~~~.......",
      "...........#.~~~~~......",
      "...........#.~~~~~~.....",
      "####..######..~~~~..##..",
      "...............~~...##..",
      "........~~~.............",
      ".......~~~~~....#####...",
      "....#...~~~.....#.......",
      "....#...........#.......",
    ],
    costs: { ".": 1, "~": 3, "#": "blocked" },
  },
};

/** @type {Sample} */
export const PAVED = {
  ...COURTYARD,
  name: "Paved courtyard",
  about: "Ground of one cost, for Jump points",
  view: "steps",
  rules: { algorithm: "jps" },
  map: { grid: COURTYARD.map.grid.map((row) => `${row}`.replaceAll("~", ".")) },
};

/** @type {Sample} */
export const WALKTHROUGH = {
  name: "A* walkthrough",
  about: "The classic lesson, a step at a time",
  view: "steps",
  start: [7, 4],
  goal: [4, 1],
  map: {
    grid: ["...........", "...#.......", "...#####...", "...........", "...........", "..........."],
    diagonal: "always",
    straight_cost: 10,
    diagonal_cost: 14,
  },
};

/** @type {Sample} */
export const MARKET = {
  name: "Market gates",
  about: "Two teams, giants and a guarded gate",
  view: "crowd",
  start: [4, 10],
  goal: [27, 10],
  crowd: {
    goals: [
      [27, 10],
      [4, 10],
    ],
    groups: [
      { team: 0, kind: "runner", area: [2, 8, 2, 5] },
      { team: 0, kind: "walker", area: [4, 8, 3, 5] },
      { team: 0, kind: "giant", area: [8, 12, 1, 1] },
      { team: 1, kind: "runner", area: [28, 8, 2, 5] },
      { team: 1, kind: "walker", area: [25, 8, 3, 5] },
      { team: 1, kind: "giant", area: [22, 7, 1, 1] },
      // Two guards hold the only gate of the yard that these three want to enter.
      { team: 1, kind: "guard", area: [7, 1, 1, 2] },
      { team: 0, kind: "runner", area: [13, 0, 1, 3], errand: [2, 1] },
    ],
  },
  map: {
    grid: [
      ".......#.......##...............",
      "...............##.......~~~~....",
      "...............##......~~~~~~...",
      ".......#.......##...##..~~~~....",
      "########.......##...##..........",
      "................................",
      "................................",
      "................................",
      "................................",
      "...............##...............",
      "...............##...............",
      "...............##...............",
      "................................",
      "................................",
      "................................",
      "....~~~~...................###..",
      "...~~~~~~..##..##....##....###..",
      "....~~~~...##..##....##.........",
      "...............##...............",
    ],
    costs: { ".": 1, "~": 3, "#": "blocked" },
  },
};

/** @type {Sample} */
export const ISLANDS = {
  name: "Round world",
  about: "Hexagons, whose east meets their west",
  view: "walk",
  start: [3, 9],
  goal: [17, 3],
  map: {
    grid: [
      "#####..######...#####",
      "..##....####.....###.",
      "....~~...##...~~.....",
      "#..~~~~..###..~~.....",
      "##..~~..####......###",
      "###.....#####..######",
      "###..#...####...#####",
      "##...##..###..~~..##.",
      ".....##...##.~~~~....",
      "..........##..~~.....",
      "##..~~.............##",
      "###.~~..####...######",
      "####...#######..#####",
    ],
    costs: { ".": 1, "~": 3, "#": "blocked" },
    topology: "hex_odd_rows",
    wrap: "x",
  },
};

/** By row, the column to whose left the keep's river runs. A bridge crosses it in row 1. */
const RIVER_COLUMNS = [5, 5, 5, 6, 6, 6, 5, 5, 4, 4, 4, 5];

/** @type {Ends[]} */
const RIVER = RIVER_COLUMNS.flatMap((x, y) => {
  const next = RIVER_COLUMNS[y + 1] ?? x;
  /** @type {Ends[]} */
  const along = y === 1 ? [] : [{ from: [x - 1, y], to: [x, y] }];
  /** @type {Ends[]} */
  const bend = next === x ? [] : [{ from: [Math.min(x, next), y], to: [Math.min(x, next), y + 1] }];
  return [...along, ...bend].map((fence) => ({ ...fence, terrain: "river" }));
});

/** @type {Sample} */
export const KEEP = {
  name: "River keep",
  about: "Turns, a river and two floors",
  view: "walk",
  start: [1, 9],
  goal: [22, 2],
  rules: { points: 6 },
  map: {
    grid: [
      "................#....#..",
      "................#....#..",
      "........######..#....#..",
      "........#....#..#.......",
      ".~~.....#....#..###.####",
      "~~~~.........#..........",
      ".~~.....#....#..........",
      "........#....#..........",
      "........######..####....",
      "...................#....",
      ".......~~~.........#....",
      "......~~~~~........#....",
    ],
    costs: { ".": 1, "~": 3, "#": "blocked", river: 3 },
    floors: [
      [0, 0, 15, 12],
      [16, 0, 8, 12],
    ],
    fences: RIVER,
    links: [{ from: [12, 6], to: [17, 6], cost: 1 }],
  },
};

// The maps that come with the page.

/** @typedef {{name: string, about: string, view: View, start: Point, goal: Point, map: Upload}} Sample */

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

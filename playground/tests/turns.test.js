// Movement points, rivers, floors and regions in the walk view.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "./harness.js";
import { GREEN, Playground, YELLOW_GROUND } from "./playground.js";

const [TURN_END, RIVER, FENCE, CLEAR] = ["29,78,216", "14,165,233", "124,45,18", "0,0,0"];
const [FIRST_REGION, SECOND_REGION] = ["185,235,185", "255,170,195"];

/**
 * Opens a stored map, with the character and the flag placed by the keyboard's S and G.
 * @param {import("node:test").TestContext} t
 * @param {object} map
 * @param {Point} start
 * @param {Point} goal
 */
async function openMap(t, map, start, goal) {
  const { play, page, server } = await Playground.open(t, { refusals: [404, 422] });
  await server.call("PUT", "/maps/land", map);
  await play.openStored("land");
  await page.locator("#map").focus();
  for (const [cell, key] of [
    [start, "s"],
    [goal, "g"],
  ]) {
    await page.mouse.move(...(await play.locate(cell)));
    await page.keyboard.press(key);
  }
  return { play, page, server };
}

/** The cells of the first row that have a turn's marker in their middle. @param {Playground} play */
async function markedColumns(play) {
  const marked = [];
  // The path is a thinner line of the same colour.
  for (let x = 1; x < 7; x++)
    if ((await play.colours([x, 0], [0.3, 0.3, 0.4, 0.08])).includes(TURN_END)) marked.push(x);
  return marked;
}

test("movement points put a marker at the end of each turn", async (t) => {
  const { play } = await openMap(t, { grid: ["...~...."], costs: { ".": 1, "~": 2 } }, [0, 0], [7, 0]);
  await play.says("7 steps to (7, 0), at a cost of 8.");
  assert.deepEqual(await markedColumns(play), []);
  await play.enter("Movement points a turn", "3");
  await play.says("7 steps to (7, 0) in 3 turns, at a cost of 9.");
  await eventually(async () => assert.deepEqual(await markedColumns(play), [2, 4]));
  await play.choose("Whatever is left");
  await play.says("7 steps to (7, 0) in 3 turns, at a cost of 7.");
  await eventually(async () => assert.deepEqual(await markedColumns(play), [3, 6]));
  await play.enter("Spent in this turn", "2");
  await eventually(async () => assert.deepEqual(await markedColumns(play), [1, 3, 6]));
});

test("the move range is that of this turn, and rules that do not go with points are named", async (t) => {
  const { play, page } = await openMap(t, { grid: ["........", "........"] }, [0, 0], [7, 0]);
  await play.enter("Cost of a turn", "2");
  await play.enter("Movement points a turn", "3");
  await page.locator("#points-note").waitFor();
  await page.getByLabel("Algorithm").selectOption("jps");
  await page.locator("#jumps-note").waitFor();
  await play.says(/in 3 turns/);
  await play.choose("Move range");
  await play.shows("#curl", /"max_cost":3,"movement_points"/);
  await eventually(async () => assert.notEqual((await play.colours([2, 1]))[0], YELLOW_GROUND));
  await play.looks([3, 1], YELLOW_GROUND);
  await play.choose("Flow field");
  await play.shows("#overlay-note", /leaves out movement points/);
  await play.choose("Watch the search");
  await play.shows("#view-note", /leaves out the cost of a turn and movement points/);
  await play.says(/Only the start is open/);
});

test("a river is blue and costs extra, but is a fence for a profile that cannot swim", async (t) => {
  const fences = [0, 1].map((y) => ({ from: [1, y], to: [2, y], terrain: "river" }));
  const profiles = { cart: { costs: { river: "blocked" } } };
  const map = { grid: ["....", "...."], costs: { ".": 1, river: 4 }, fences, profiles };
  const { play, page } = await openMap(t, map, [0, 0], [3, 0]);
  const edge = async () => (await play.colours([1, 1], [0.99, 0.3, 0.02, 0.4]))[0];
  await play.says("3 steps to (3, 0), at a cost of 7.");
  await eventually(async () => assert.equal(await edge(), RIVER));
  await page.getByLabel("Profile").selectOption("cart");
  await play.says(/is sealed off/);
  await eventually(async () => assert.equal(await edge(), FENCE));
});

const TOWER = {
  grid: Array(3).fill("......."),
  floors: [
    [0, 0, 3, 3],
    [4, 0, 3, 3],
  ],
  links: [{ from: [2, 0], to: [4, 0], cost: 5 }],
};

test("floors are drawn apart, are joined by their link, and are saved with the map", async (t) => {
  const { play, page, server } = await openMap(t, TOWER, [0, 0], [6, 0]);
  await play.says("5 steps to (6, 0), at a cost of 9.");
  await play.looks([3, 2], CLEAR);
  await play.looks([4, 2], YELLOW_GROUND);
  await play.click([3, 2]);
  await play.says("No path: (3, 2) is blocked.");
  await play.shows("#cell", /outside every floor/);
  await play.press("Save…");
  await page.getByLabel("Id to store it under").fill("tower");
  await play.press("Store on the server");
  await play.says(/^Stored/);
  assert.deepEqual((await server.call("GET", "/maps/tower")).floors, TOWER.floors);
});

test("each region has its tint, with and without links", async (t) => {
  const { play, page } = await openMap(t, TOWER, [0, 0], [6, 0]);
  await play.choose(/^Regions/);
  await play.shows("#overlay-hint", "The map has 1 region.");
  await play.looks([5, 2], FIRST_REGION);
  await page.getByLabel("Links join regions").uncheck();
  await play.shows("#overlay-hint", "The map has 2 regions.");
  await play.looks([1, 2], FIRST_REGION);
  await play.looks([5, 2], SECOND_REGION);
  await play.looks([3, 2], CLEAR);
});

test("the river keep opens with movement points, and is walked to its upper floor", async (t) => {
  const { play } = await Playground.open(t);
  await play.press("Open a map…");
  await play.press(/^River keep/);
  await play.opened("River keep");
  await play.click([22, 1]);
  await play.says(/to \(22, 1\) in \d turns/);
  await play.looks([22, 1], GREEN);
});

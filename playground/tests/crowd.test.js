import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "./harness.js";
import { BLACK, GREEN, Playground } from "./playground.js";

const [BLUE, AT_REST] = ["37,99,235", /^All have come to rest/];

/** Opens a stored map in the crowd view, without units. @param {import("node:test").TestContext} t @param {string[]} grid */
async function openEmpty(t, grid) {
  const { play, page, server } = await Playground.open(t);
  await server.call("PUT", "/maps/hall", { grid });
  await play.openStored("hall");
  await play.choose("Crowd");
  await play.press("Remove all units");
  await play.says(/There are no units/);
  return { play, page };
}

/** Clicks a cell with a tool. @param {Playground} play @param {string} tool @param {Point} cell */
async function apply(play, tool, cell) {
  await play.choose(tool);
  await play.click(cell);
}

test("the market opens with its crowd running, and can be paused", async (t) => {
  const { play, page } = await Playground.open(t);
  await play.press("Open a map…");
  await play.press(/^Market gates/);
  await play.shows("#units", "70");
  await play.shows("#ticks", /^\d\d/);
  await play.shows("#curl", /\/moves/);
  await play.press("Pause");
  await play.says(/^Paused/);
  const ticks = Number(await page.textContent("#ticks"));
  await play.press("Go on");
  await eventually(async () => assert.ok(Number(await page.textContent("#ticks")) > ticks));
});

test("two units pass each other at a door, and find another way when it is painted shut", async (t) => {
  const { play } = await openEmpty(t, ["...#...", ".......", "...#..."]);
  await apply(play, "Adds green", [0, 1]);
  await apply(play, "Adds blue", [6, 1]);
  await apply(play, "Sends green", [6, 1]);
  await apply(play, "Sends blue", [0, 1]);
  await play.looks([6, 1], GREEN);
  await play.looks([0, 1], BLUE);
  await play.says(AT_REST);

  await apply(play, "Paints wall", [3, 1]);
  await play.looks([3, 1], BLACK);
  await apply(play, "Sends green", [0, 0]);
  await play.says(/^No path for 1 unit/);
  await apply(play, "Paints ground", [3, 2]);
  await play.looks([0, 0], GREEN);
});

test("units that are added by a drag surround a target", async (t) => {
  const { play } = await openEmpty(t, Array(8).fill("........"));
  await play.choose("Adds green");
  await play.drag([0, 0], [0, 7]);
  await play.shows("#units", "8");
  await apply(play, "Sets a target", [5, 4]);
  await play.looks([6, 4], GREEN);
  await play.says(AT_REST);
  for (const x of [4, 5, 6]) for (const y of [3, 4, 5]) if (x !== 5 || y !== 4) await play.looks([x, y], GREEN);
});

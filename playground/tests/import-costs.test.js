import assert from "node:assert/strict";
import { test } from "node:test";
import { ldtk } from "./files.js";
import { BLACK, Playground, YELLOW_GROUND } from "./playground.js";

/** Types a cost into every row that has none. @param {Playground} play @param {string} cost */
async function fillEmptyRows({ page }, cost) {
  const empty = page.locator("#cost-rows [list]:placeholder-shown");
  while (await empty.count()) await empty.first().fill(cost);
}

test("the form lists every value of an LDtk level, so that filling it in frees no wall", async (t) => {
  const { play } = await Playground.open(t, { refusals: [422] });
  const levels = { Top: { Collisions: [0, 2, 1, 0] }, Bottom: { Collisions: [0, 3, 1, 0] } };
  await play.drop({ "game.ldtk": ldtk(levels, ["dirt", "ladder", "stone"]) });
  await play.choose(/^Top/);
  await play.press("Import");
  await play.shows("#import-notice", 'The terrain "2" has no cost. Fill in the costs below.');
  assert.deepEqual(await play.costRows(), ["0: 1", "1: blocked", "2: ", "other: "]);
  await play.shows("#cost-rows", /dirt.*ladder/);
  await fillEmptyRows(play, "2");
  await play.press("Import");
  await play.opened("game.ldtk");
  await play.looks([2, 0], BLACK);

  // `other` does not cover the stone that the form has not shown.
  await play.press("Import rules…");
  await play.choose(/^Bottom/);
  await play.press("Import");
  await play.shows("#import-notice", /"3" has no cost/);
});

for (const [name, text] of [
  ["maze.txt", "#####\n#P.X#\n#####\n"],
  ["maze.json", JSON.stringify({ grid: ["#####", "#P.X#", "#####"] })],
]) {
  test(`${name} keeps its walls when every row is filled in`, async (t) => {
    const { play } = await Playground.open(t, { refusals: [422] });
    await play.drop({ [name]: text });
    await play.shows("#import-notice", /^2 terrains have no cost/);
    assert.deepEqual(await play.costRows(), ["#: blocked", ".: 1", "P: ", "X: ", "other: "]);
    await fillEmptyRows(play, "1");
    await play.press("Import");
    await play.opened(name);
    await play.looks([2, 0], BLACK);
  });
}

test("`other` covers the rows that are left empty", async (t) => {
  const { play, page } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "walls.csv": "-1,-1,-1\n0,12,-1\n-1,-1,-1\n" });
  await play.shows("#import-notice", /^2 terrains/);
  assert.deepEqual(await play.costRows(), ["0: 1", "-1: ", "12: ", "other: "]);
  await page.keyboard.type("1");
  await page.getByLabel("Cost", { exact: true }).first().fill("");
  await page.getByLabel("Cost", { exact: true }).last().fill("blocked");
  await play.press("Import");
  await play.opened("walls.csv");
  await play.looks([0, 1], BLACK);
  await play.looks([1, 1], BLACK);
});

test("a map that needed no costs lists its terrains too, and another layer starts without them", async (t) => {
  const { play, page } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "game.ldtk": ldtk({ Top: { Walls: [0, 0, 0, 0, 1, 0, 0], Floor: [0, 1, 1, 1, 1, 1, 1] } }) });
  await play.choose("Walls");
  await play.press("Import");
  await play.opened("game.ldtk");
  await play.press("Import rules…");
  assert.deepEqual(await play.costRows(), ["0: 1", "1: blocked"]);
  await play.choose(/^Floor/);
  await play.press("Import");
  await play.shows("#import-notice", /^2 terrains/);
  assert.deepEqual(await play.costRows(), ["0: ", "1: ", "other: "]);
  await page.keyboard.type("blocked");
  await fillEmptyRows(play, "1");
  await play.press("Import");
  await play.looks([0, 0], BLACK);
  assert.ok((await play.colours([6, 0])).includes(YELLOW_GROUND));
});

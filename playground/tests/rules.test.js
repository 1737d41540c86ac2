// The controls, the picture and the curl command must all tell the same story.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Playground, YELLOW_GROUND } from "./playground.js";

test("a number that is not allowed holds up no other rule", async (t) => {
  const { play, page } = await Playground.open(t);
  await play.click([5, 11]);
  await play.shows("#cost", "3.41");
  await play.enter("Flee the flag", "2.5");
  await page.getByLabel("Diagonal steps").selectOption("never");
  await play.shows("#cost", "4");
  assert.equal(await page.getByLabel("Flee the flag").inputValue(), "");
});

test("coming back to the page, the controls show what is drawn", async (t) => {
  const { play, page } = await Playground.open(t);
  await play.choose("Flow field");
  await play.enter("Flee the flag", "3");
  await play.choose(/Paints wall/);
  await page.getByRole("link", { name: "API reference" }).click();
  await page.locator(".opblock").first().waitFor();
  await page.evaluate(() => history.back());
  await play.says(/Click any cell/);
  assert.deepEqual(await play.colours([0, 0]), [YELLOW_GROUND]);
  const chosen = await page.locator("main label:has(:checked[type=radio])").allInnerTexts();
  assert.deepEqual(chosen, ["Walk", "Walks there", "None"]);
  assert.equal(await page.getByLabel("Flee the flag").inputValue(), "");
});

test("an overlay and the search say that they leave out the cost of a turn", async (t) => {
  const { play } = await Playground.open(t);
  await play.choose("Flow field");
  await play.shows("#overlay-note", "");
  await play.enter("Cost of a turn", "2");
  await play.shows("#overlay-note", /^The flow field leaves out the cost of a turn/);
  await play.choose("Move range");
  await play.shows("#overlay-note", /^The move range leaves out the cost of a turn/);
  await play.choose("Watch the search");
  await play.shows("#view-note", /^This search leaves out the cost of a turn/);
});

test("an overlay that fails leaves the path, and the command is that of what is shown", async (t) => {
  const { play } = await Playground.open(t, { refusals: [413], flags: ["--max-answer-cells", "100"] });
  await play.click([5, 12]);
  await play.choose("Flow field");
  await play.shows("#overlay-note", /^The overlay is not shown\./);
  await play.says("3 steps to (5, 12), at a cost of 3.");
  await play.shows("#cost", "3");
  await play.shows("#curl", /\/path'/);
  await play.choose("Move range");
  await play.shows("#curl", /\/reachable'/);
  await play.shows("#overlay-note", "");
  await play.choose(/^None/);
  await play.shows("#curl", /\/path'/);
});

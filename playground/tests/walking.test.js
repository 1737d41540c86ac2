import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "./harness.js";
import { BLACK, GREEN, Playground, run, YELLOW_GROUND } from "./playground.js";

// On the sample map the character begins at (2, 12), (4, 13) is a wall and (4, 4) is in the sealed room.

test("a click walks the character there, and the next walk begins where it ended", async (t) => {
  const { play } = await Playground.open(t);
  await play.looks([2, 12], GREEN);
  await play.looks([4, 13], BLACK);
  await play.looks([0, 0], YELLOW_GROUND);
  await play.click([6, 10]);
  await play.says("4 steps to (6, 10), at a cost of 4.83.");
  await play.looks([6, 10], GREEN);
  await play.shows("#cost", "4.83");
  await play.shows("#steps", "4");
  await play.shows("#ran", /A\*|Jump points|Index/);
  await play.shows("#expanded", /^\d+$/);
  await play.shows("#time", /^[\d.]+ (µs|ms)$/);
  await play.click([9, 10]);
  await play.says("3 steps to (9, 10), at a cost of 3.");
  await play.looks([9, 10], GREEN);
});

test("an obstacle or a sealed room leaves the character where it is, unless it may go close", async (t) => {
  const { play } = await Playground.open(t);
  await play.click([4, 13]);
  await play.says("No path: (4, 13) is blocked.");
  await play.click([4, 5]);
  await play.says("No path: (4, 5) is sealed off.");
  await play.shows("#cost", "–");
  await play.looks([2, 12], GREEN);
  await play.choose(/as close as possible/);
  await play.click([4, 5]);
  await play.says("(4, 5) is sealed off. The closest place is (4, 7).");
  await play.looks([4, 7], GREEN);
});

test("painting a wall changes the path, and painting ground brings it back", async (t) => {
  const { play } = await Playground.open(t);
  await play.click([6, 12]);
  await play.says("4 steps to (6, 12), at a cost of 4.");
  await play.choose(/Paints wall/);
  await play.drag([4, 11], [4, 12]);
  await play.says("6 steps to (6, 12), at a cost of 6.83.");
  await play.looks([4, 12], BLACK);
  await play.choose(/Paints cost 3/);
  await play.click([4, 12]);
  await play.says("4 steps to (6, 12), at a cost of 6.");
  await play.choose(/Paints ground/);
  await play.click([4, 12]);
  await play.says("4 steps to (6, 12), at a cost of 4.");
});

test("the start and the goal can be dragged, and each movement rule reaches the server", async (t) => {
  const { play, page } = await Playground.open(t);
  await play.drag([2, 12], [7, 0]);
  await play.drag([21, 2], [10, 3]);
  await play.says("3 steps to (10, 3), at a cost of 4.24.");
  await page.getByLabel("Diagonal steps").selectOption("never");
  await play.says("6 steps to (10, 3), at a cost of 6.");
  await page.getByLabel("Algorithm").selectOption("dijkstra");
  await play.shows("#ran", "Dijkstra");
  await page.getByLabel("Unit size").selectOption("2");
  await play.says("No path: (10, 3) is blocked for a unit of 2 × 2.");
});

test("the move range and the flow field are drawn", async (t) => {
  const { play } = await Playground.open(t);
  await play.choose("Move range");
  await play.enter("Cost to spend", "1");
  await play.looks([0, 12], YELLOW_GROUND);
  await eventually(async () => assert.notEqual((await play.colours([1, 12]))[0], YELLOW_GROUND));
  await play.choose("Flow field");
  await eventually(async () => assert.ok((await play.colours([0, 0])).length > 1, "an arrow"));
  assert.deepEqual(await play.colours([4, 4]), [YELLOW_GROUND], "no arrow in the sealed room");
});

test("the copied curl command gives the answer that the page shows", async (t) => {
  const { play, page } = await Playground.open(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await play.click([5, 12]);
  await play.shows("#cost", "3");
  await play.press("Copy as curl");
  await play.shows("#copy", "Copied");
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const answer = run(command);
  assert.deepEqual([answer.cost, answer.path.at(-1)], [3, [5, 12]]);
});

test("a click finds its cell after panning and zooming", async (t) => {
  const { play, page } = await Playground.open(t);
  const before = await play.locate([9, 7]);
  await play.drag([9, 7], [12, 5]);
  const panned = await play.locate([9, 7]);
  assert.ok(panned[0] > before[0] + 50 && panned[1] < before[1] - 50);
  await play.says(/Click any cell/);
  const [neighbour] = await play.locate([10, 7]);
  await page.mouse.wheel(0, -300);
  await eventually(async () => assert.ok((await play.locate([10, 7]))[0] > neighbour + 20));
  await page.mouse.click(...panned);
  await play.says(/to \(9, 7\)/);
});

test("the keyboard alone walks the character", async (t) => {
  const { play, page } = await Playground.open(t);
  await page.locator("#map").focus();
  for (const key of ["ArrowUp", "ArrowUp", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await play.says("2 steps to (1, 10), at a cost of 2.41.");
  await play.shows("#cell", "(1, 10)  terrain “.”, cost 1");
  await play.looks([1, 10], GREEN);
});

test("a character that has walked is dragged from where it stands, and an overlay leaves its path", async (t) => {
  const { play } = await Playground.open(t);
  await play.click([6, 12]);
  await play.looks([6, 12], GREEN);
  await play.choose("Move range");
  await play.shows("#curl", /reachable.*"start":\[6,12\]/s);
  await play.says("4 steps to (6, 12), at a cost of 4.");
  await play.looks([6, 12], GREEN);
  await play.drag([6, 12], [6, 10]);
  await play.says("2 steps to (6, 12), at a cost of 2.");
  await play.looks([6, 10], GREEN);
});

test("with a brush the flag is still dragged, and nothing is painted", async (t) => {
  const { play, page } = await Playground.open(t);
  await play.choose(/Paints wall/);
  await play.drag([21, 2], [21, 0]);
  await play.says(/steps to \(21, 0\)/);
  assert.ok(await page.isHidden("#undo"));
});

test("a turn's cost, fleeing and what is visible reach the server", async (t) => {
  const { play } = await Playground.open(t);
  await play.click([5, 11]);
  await play.shows("#cost", "3.41");
  await play.enter("Cost of a turn", "2");
  await play.shows("#cost", "5.41");
  await play.enter("Flee the flag", "5");
  await play.says(/^2 steps to \(0, 12\), 5 cells or more from \(5, 11\)/);
  await play.choose("Visible");
  await eventually(async () => assert.notEqual((await play.colours([1, 7]))[0], YELLOW_GROUND, "behind the wall"));
  await play.looks([2, 10], YELLOW_GROUND);
});

test("a slow answer puts a sign of work in place of the old figures", async (t) => {
  const { play, page } = await Playground.open(t);
  const { held } = await play.hold("POST", "**/path");
  await play.click([5, 12]);
  await play.says("Searching…");
  await play.shows("#cost", "–");
  assert.ok(await page.isVisible("#busy"));
  await (await held).continue();
  await play.shows("#cost", "3");
  await page.locator("#busy").waitFor({ state: "hidden" });
});

test("slow paint shows a sign of work", async (t) => {
  const { play, page } = await Playground.open(t);
  const { held } = await play.hold("PATCH", "**/maps/*");
  await play.choose(/Paints wall/);
  await play.click([0, 0]);
  await play.says("Storing the paint…");
  assert.ok(await page.isVisible("#busy"));
  await (await held).continue();
  await play.says(/steps to \(21, 2\)/);
  await page.locator("#busy").waitFor({ state: "hidden" });
});

test("after a walk the character holds the flag, which can be dragged away", async (t) => {
  const { play, page } = await Playground.open(t);
  await play.click([6, 12]);
  await play.looks([6, 12], GREEN);
  assert.ok((await play.colours([6, 12], [0.7, 0, 0.3, 0.3])).includes("220,38,38"));
  const [[x, y], [right]] = [await play.locate([6, 12]), await play.locate([7, 12])];
  await page.mouse.move(x + (right - x) * 0.4, y - (right - x) * 0.4);
  await page.mouse.down();
  await page.mouse.move(...(await play.locate([6, 10])), { steps: 3 });
  await page.mouse.up();
  await play.says("2 steps to (6, 10), at a cost of 2.");
  await play.looks([6, 12], GREEN);
});

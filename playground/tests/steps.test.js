import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "./harness.js";
import { Playground } from "./playground.js";

const [NEXT, OPEN, CLOSED, RED] = ["255,225,77", "211,243,220", "201,211,230", "196,16,27"];
/** Where a cell has its G, and its H. @type {Area[]} */
const [G_CORNER, H_CORNER] = [
  [0.08, 0.1, 0.35, 0.2],
  [0.57, 0.1, 0.35, 0.2],
];

/** @param {import("node:test").TestContext} t */
async function openWalkthrough(t) {
  const { play, page } = await Playground.open(t);
  await play.choose("Watch the search");
  await play.press("Load the walkthrough");
  await play.shows("#map-name", "A* walkthrough");
  await play.shows("#step-count", "0 / 18");
  /** @param {string} list */
  const rows = async (list) =>
    (await page.locator(`#${list}-list tbody tr`).allInnerTexts()).map((row) => row.replaceAll("\t", " | "));
  return { play, page, rows };
}

test("in the walkthrough, (5, 4) goes from G 28 to G 20, in red", async (t) => {
  const { play, page, rows } = await openWalkthrough(t);
  const inRed = () => page.locator("#open-list tr", { hasText: "5, 4" }).locator(".changed").allInnerTexts();
  await play.shows("#cost", "68");
  for (let step = 0; step < 4; step++) await play.press("Step");
  assert.ok((await rows("open")).includes("5, 4 | 28 | 34 | 62"));
  assert.deepEqual(await inRed(), []);
  await play.looks([6, 4], NEXT);
  assert.ok(!(await play.colours([5, 4], G_CORNER)).includes(RED));

  await play.press("Step");
  await play.says(/Found a cheaper way to \(5, 4\): G falls from 28 to 20\./);
  assert.deepEqual((await rows("open")).slice(0, 4), [
    "4, 3 | 34 | 20 | 54",
    "5, 4 | 20 | 34 | 54",
    "8, 3 | 14 | 48 | 62",
    "6, 5 | 14 | 48 | 62",
  ]);
  assert.deepEqual(await inRed(), ["20", "54"]);
  assert.equal(
    await page
      .locator(".list .changed")
      .first()
      .evaluate((cell) => getComputedStyle(cell).color),
    "rgb(196, 16, 27)",
  );
  await play.looks([6, 4], CLOSED);
  await play.looks([5, 4], OPEN);
  await play.looks([4, 3], NEXT);
  assert.ok((await play.colours([5, 4], G_CORNER)).includes(RED));
  assert.ok(!(await play.colours([5, 4], H_CORNER)).includes(RED));
  assert.deepEqual(
    (await rows("closed")).map((row) => row.slice(0, 4)),
    ["6, 4", "7, 3", "5, 3", "6, 3", "7, 4"],
  );

  await play.press("Back");
  assert.ok((await rows("open")).includes("5, 4 | 28 | 34 | 62"));
});

test("at each step the head of the open list is the cell that is taken next", async (t) => {
  const { page, rows } = await openWalkthrough(t);
  for (let done = 1; done <= 18; done++) {
    const [head] = await rows("open");
    await page.getByLabel("Expansions done").fill(`${done}`);
    assert.equal((await rows("closed"))[0], head);
  }
});

test("play runs to the end of the search", async (t) => {
  const { play, page } = await openWalkthrough(t);
  await page.getByLabel("Expansions done").fill("16");
  await play.press("Play");
  await play.says("The search is over. 6 steps to (4, 1), at a cost of 68.");
  await play.shows("#step-play", "Play");
  await eventually(async () => assert.ok(await page.isDisabled("#step-forward")));
});

test("jump points get a map that suits them, are taken by lowest F, and end at the goal", async (t) => {
  const { play, page } = await Playground.open(t, { refusals: [422] });
  await page.getByLabel("Algorithm").selectOption("jps");
  await play.says(/steps to \(21, 2\)/);
  await play.shows("#ran", "A*");
  await play.press("Load a map for Jump points");
  await play.says(/opens the jump points/);
  assert.ok(await page.isHidden("#jumps-note"));
  const slider = page.getByLabel("Expansions done");
  await slider.fill(await slider.getAttribute("max"));
  const closed = (await page.locator("#closed-list tbody tr").allInnerTexts()).map((row) => row.split("\t"));
  const falling = closed.map(([, , , f]) => Number(f));
  assert.deepEqual(
    falling,
    falling.toSorted((a, b) => b - a),
  );
  assert.equal(
    closed.findLastIndex(([cell]) => cell === "21, 2"),
    0,
  );
});

test("a search for a sealed goal is watched until the open list is empty, and stays on the screen", async (t) => {
  const { play, page } = await Playground.open(t);
  await play.choose("Watch the search");
  await play.click([4, 4]);
  await play.shows("#step-count", /^0 \/ \d{3}$/);
  await page.getByLabel("Expansions done").fill("280");
  for (let times = 0; times < 4; times++) await play.press("Zoom in");
  await play.press("Play");
  await play.says("The open list is empty. No path: (4, 4) is sealed off.");
  const last = (await page.locator("#closed-list td").first().innerText()).split(", ").map(Number);
  const [[x, y], canvas] = [await play.locate(last), await page.locator("#map").boundingBox()];
  assert.ok(x > canvas.x && x < canvas.x + canvas.width && y > canvas.y && y < canvas.y + canvas.height);
});

test("a replay that is cut short does not say that there is no path", async (t) => {
  const { play, page, server } = await Playground.open(t);
  await server.call("PUT", "/maps/plain", { width: 200, height: 200 });
  await play.openStored("plain");
  await play.choose("Watch the search");
  await page.getByLabel("Algorithm").selectOption("dijkstra");
  await play.shows("#step-count", "0 / 10,000");
  await page.getByLabel("Expansions done").fill("10000");
  await play.says(/^The replay ends after 10,000 expansions, but the search is not over\./);
});

test("with a brush the character is dragged from the corner of its cell, and nothing is painted", async (t) => {
  const { play, page } = await openWalkthrough(t);
  await play.choose(/Paints wall/);
  const [[x, y], [right]] = [await play.locate([7, 4]), await play.locate([8, 4])];
  await page.mouse.move(x - (right - x) * 0.31, y + (right - x) * 0.31);
  await page.mouse.down();
  await page.mouse.move(...(await play.locate([4, 0])), { steps: 3 });
  await page.mouse.up();
  await play.shows("#cost", "10");
  assert.ok(await page.isHidden("#undo"));
});

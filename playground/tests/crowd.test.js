import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "./harness.js";
import { BLACK, GREEN, Playground } from "./playground.js";

const [BLUE, AT_REST] = ["37,99,235", /^All have come to rest/];

/**
 * Opens a stored map in the crowd view, without units.
 * @param {import("node:test").TestContext} t
 * @param {string[]} grid
 * @param {Parameters<typeof Playground.open>[1]} options
 */
async function openEmpty(t, grid, options = {}) {
  const { play, page, server } = await Playground.open(t, options);
  await server.call("PUT", "/maps/hall", { grid });
  await play.openStored("hall");
  await play.choose("Crowd");
  await play.press("Remove all units");
  await play.says(/There are no units/);
  return { play, page, server };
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
  await play.shows("#units", "57");
  await play.shows("#blocked", /^[1-9]/);
  await play.shows("#ticks", /^\d\d/);
  await play.shows("#curl", /\/moves/);
  await play.press("Pause");
  await play.says(/^Paused/);
  const ticks = Number(await page.textContent("#ticks"));
  await play.press("Go on");
  await eventually(async () => assert.ok(Number(await page.textContent("#ticks")) > ticks));
});

test("two units that make way for each other pass at a door, and find another way when it is painted shut", async (t) => {
  const { play, page } = await openEmpty(t, ["...#...", ".......", "...#..."]);
  await page.getByLabel("only for their own team").uncheck();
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

/** Adds a unit of a kind. @param {Playground} play @param {string} tool @param {string} kind @param {Point} cell */
async function add(play, tool, kind, cell) {
  await play.page.getByLabel("New units are").selectOption(kind);
  await apply(play, tool, cell);
}

test("a guard blocks a gate until it is removed", async (t) => {
  const { play } = await openEmpty(t, ["...#...", ".......", "...#..."]);
  await add(play, "Adds blue", "guard", [3, 1]);
  await add(play, "Adds green", "runner", [0, 1]);
  await apply(play, "Sends blue", [0, 0]);
  await apply(play, "Sends green", [6, 1]);
  await play.says(/^All have come to rest\. 1 unit is blocked/);
  await play.looks([3, 1], BLUE);
  await eventually(async () => assert.ok((await play.colours([2, 1], [0.8, 0.3, 0.4, 0.4])).includes("220,38,38")));
  await apply(play, "Removes a unit", [3, 1]);
  await play.looks([6, 1], GREEN);
  await play.shows("#blocked", "0");
});

test("a giant covers four cells, and takes the gate that it fits", async (t) => {
  const { play } = await openEmpty(t, ["........", "...#....", "...#....", "........", "........"]);
  await add(play, "Adds green", "giant", [2, 0]);
  await play.click([0, 0]);
  await play.shows("#units", "1");
  await apply(play, "Sends green", [7, 0]);
  for (const cell of [
    [6, 1],
    [7, 1],
  ])
    await play.looks(cell, GREEN);
  await play.says(AT_REST);
  await apply(play, "Paints wall", [3, 4]);
  await play.looks([3, 4], BLACK);
  await apply(play, "Sends green", [0, 0]);
  await play.says(/^No path for 1 unit/);
});

test("units are drawn at their own even speeds, between the cells", async (t) => {
  const { play, page } = await openEmpty(t, [".".repeat(20), "#".repeat(20), ".".repeat(20)]);
  await play.press("Pause");
  await add(play, "Adds green", "walker", [0, 0]);
  await add(play, "Adds blue", "runner", [0, 2]);
  await apply(play, "Sends green", [19, 0]);
  await apply(play, "Sends blue", [19, 2]);
  await play.shows("#units", "2");
  const frames = await page.evaluate(async () => {
    const { state, camera } = await import(new URL("assets/js/state.js", location.href).href);
    const { clock } = state.crowd;
    const [began, seen, canvas] = [clock.planned, [], document.querySelector("#map")];
    /** The middle of what is drawn in a colour along a row, in cells. */
    const middle = (row, red) => {
      const copy = new OffscreenCanvas(canvas.width, 1).getContext("2d");
      copy.drawImage(canvas, 0, -Math.round(camera.at([0, row], 0.5, 0.65)[1]));
      const { data } = copy.getImageData(0, 0, canvas.width, 1);
      const xs = [...Array(Math.floor(camera.at([18, row], 1)[0])).keys()].filter((x) => data[4 * x] === red);
      return ((xs[0] + xs.at(-1) + 1) / 2 - camera.at([0, row])[0]) / camera.scale;
    };
    document.querySelector("#crowd-pause").click();
    while (clock.now < began + 18) {
      await new Promise(requestAnimationFrame);
      seen.push([middle(0, 22), middle(2, 37)]);
    }
    return seen;
  });
  // The runner covers 0.75 cells a tick, and the walker 0.4.
  for (const [walker, runner] of frames)
    assert.ok(Math.abs(walker - (runner * 0.4) / 0.75) < 0.1, `${walker}, ${runner}`);
  assert.ok(frames.some(([walker]) => walker > 1 && Math.abs((walker % 1) - 0.5) < 0.3));
});

test("a unit that is added during a tick does not come to share a cell", async (t) => {
  const { play } = await openEmpty(t, ["......"]);
  await apply(play, "Adds green", [0, 0]);
  await play.says(AT_REST);
  const { held } = await play.hold("POST", "**/moves");
  await apply(play, "Sends green", [1, 0]);
  const tick = await held;
  await apply(play, "Adds blue", [1, 0]);
  await play.click([4, 0]);
  await tick.continue();
  await play.looks([4, 0], BLUE);
  await play.looks([1, 0], GREEN);
  await play.shows("#units", "2");
});

test("the crowd walks on by itself when the server is back", async (t) => {
  const { play, page, server } = await Playground.open(t, { refusals: [404, "ERR_"] });
  await play.choose("Crowd");
  await play.press("Load the market");
  await play.shows("#units", "57");
  await server.stop();
  await play.says(/did not answer|cut short/);
  const ticks = Number(await page.textContent("#ticks"));
  await server.startAgain();
  await eventually(async () => assert.ok(Number(await page.textContent("#ticks")) > ticks + 3));
});

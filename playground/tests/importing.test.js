import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { LAYER, ldtk, TMX, TSX } from "./files.js";
import { BLACK, Playground, YELLOW_GROUND } from "./playground.js";

test("a dropped TMX lists its layers as text, and blocks the one that is chosen", async (t) => {
  const { play, page, server } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "cave.tmx": TMX });
  await play.use(LAYER, "Blocks");
  assert.equal(await page.locator("#import-dialog :is(b, img)").count(), 0);
  await play.press("Import");
  await play.opened("cave.tmx");
  await play.shows("#map-size", "4 × 3");
  await play.looks([1, 1], BLACK);
  await play.click([2, 1]);
  await play.says("No path: (2, 1) is blocked.");
  const { maps } = await server.call("GET", "/maps");
  assert.ok(maps.every((/** @type {MapInfo} */ { expires_at }) => expires_at));
});

test("a tileset dropped with its map offers its properties, and the rules can be changed afterwards", async (t) => {
  const { play } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "cave.tsx": TSX, "cave.tmx": TMX });
  await play.use("lava", "Blocks");
  await play.press("Import");
  await play.opened("cave.tmx");
  await play.looks([3, 0], BLACK);
  assert.ok((await play.colours([1, 1])).includes(YELLOW_GROUND));
  await play.press("Import rules…");
  await play.use(LAYER, "Blocks");
  await play.press("Import");
  await play.looks([1, 1], BLACK);
});

test("an LDtk project is asked for its level, and then for its layer", async (t) => {
  const { play } = await Playground.open(t, { refusals: [422] });
  const levels = { Attic: { Beams: [0, 0] }, Cellar: { Water: [0, 0, 0], Rock: [0, 0, 0, 0, 1] } };
  await play.drop({ "house.ldtk": ldtk(levels) });
  await play.choose("Cellar");
  await play.press("Import");
  await play.shows("#import-notice", "Choose the layer to import.");
  await play.choose("Rock");
  await play.press("Import");
  await play.opened("house.ldtk");
  await play.shows("#map-size", "5 × 1");
});

test("a terrain without a cost is asked about, in a form that fits a phone", async (t) => {
  const { play, page } = await Playground.open(t, { refusals: [422], viewport: { width: 360, height: 740 } });
  await play.drop({ "swamp.csv": "0,7,0\n1,1,1\n" });
  await play.shows("#import-notice", /"7"/);
  assert.equal(await page.locator("#import-dialog").evaluate((form) => form.scrollWidth - form.clientWidth), 0);
  await page.keyboard.type("2.5");
  await page.keyboard.press("Enter");
  await play.opened("swamp.csv");
  await play.shows("#cost", "3.5");
});

test("an upload body is imported with an expiry, whatever it says itself", async (t) => {
  const { play, server } = await Playground.open(t);
  await play.drop({ "town.json": JSON.stringify({ grid: ["...", "..."], ttl_seconds: 0 }) });
  await play.opened("town.json");
  const { maps } = await server.call("GET", "/maps");
  assert.ok(maps.find((/** @type {MapInfo} */ { width }) => width === 3).expires_at);
});

test("a large upload shows its progress, and cancelling it keeps the open map", async (t) => {
  const { play, page } = await Playground.open(t);
  const network = await page.context().newCDPSession(page);
  const slow = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: 20_000 };
  await network.send("Network.enable");
  await network.send("Network.emulateNetworkConditions", slow);
  await play.drop({ "plain.txt": `${".".repeat(1000)}\n`.repeat(1000) });
  await page.waitForFunction(() => document.querySelector("#import-progress").position > 0);
  assert.ok(await page.getByRole("progressbar").isVisible());
  await play.press("Cancel");
  await play.click([5, 12]);
  await play.says("3 steps to (5, 12), at a cost of 3.");
});

/** A picture of a map, a pixel a cell. @param {{url: string, call: Function}} server @param {string[]} grid */
async function picture(server, grid) {
  await server.call("PUT", "/maps/drawn", { grid });
  return [...new Uint8Array(await (await fetch(`${server.url}/maps/drawn/image.png`)).arrayBuffer())];
}

test("a missing tileset is asked for in the page's words, and its picture does not become the map", async (t) => {
  const { play, server } = await Playground.open(t, { refusals: [422] });
  await play.drop({
    "cave.tmx": TMX.replace(
      'name="Floor" width="4" height="3">',
      '$&<properties><property name="hot" value="true"/></properties>',
    ),
  });
  await play.use("hot", "Is the floor");
  await play.press("Import");
  await play.shows("#import-notice", /“cave\.tsx”, which is missing\. Drop it here.*files…”\.$/);
  await play.drop({ "cave.png": await picture(server, [".#"]), "cave.tsx": TSX });
  await play.opened("cave.tmx");
  await play.shows("#map-size", "4 × 3");
});

test("a PNG can be inverted, and Cancel forgets what was changed in the form", async (t) => {
  const { play, page, server } = await Playground.open(t);
  await play.drop({ "level.png": await picture(server, ["....", ".#..", "...."]) });
  await play.opened("level.png");
  await play.press("Import rules…");
  await play.choose("Light blocks instead");
  await play.press("Cancel");
  await play.looks([1, 1], BLACK);
  await play.press("Import rules…");
  assert.ok(!(await page.getByLabel("Light blocks instead").isChecked()));
  await play.choose("Light blocks instead");
  await play.press("Import");
  await play.looks([3, 1], BLACK);
});

test("a file that was saved again since it was chosen is asked for again", async (t) => {
  const { play, page } = await Playground.open(t, { refusals: [422] });
  const folder = mkdtempSync(join(tmpdir(), "gridway-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "cave.tmx");
  writeFileSync(file, TMX);
  await page.locator("#maps-files").setInputFiles(file);
  await play.use(LAYER, "Blocks");
  rmSync(file);
  await play.press("Import");
  await play.shows("#import-notice", /“cave\.tmx” cannot be read\. If it was saved again or moved, drop it here/);
  await play.drop({ "cave.tmx": TMX });
  await play.opened("cave.tmx");
  await play.looks([1, 1], BLACK);
});

test("a map on one line is asked for its width, and a wall is not left to `other`", async (t) => {
  const { play, page } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "room.txt": "~...#." });
  await play.shows("#import-notice", /no line end\..* set “Cut one line into rows of”/);
  await page.getByLabel("Cut one line into rows of").fill("3");
  await play.press("Import");
  await play.shows("#import-notice", /"~"/);
  await page.keyboard.type("3");
  await page.getByLabel("Cost", { exact: true }).last().fill("1");
  await play.press("Import");
  await play.opened("room.txt");
  await play.shows("#map-size", "3 × 2");
  await play.looks([1, 1], BLACK);
});

/** A picture of two pixels, as a canvas saves it. @param {import("playwright-core").Page} page @param {number[]} samples */
const twoPixels = (page, samples) =>
  page.evaluate(async (rgba) => {
    const canvas = new OffscreenCanvas(2, 1);
    canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(rgba), 2), 0, 0);
    return [...new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())];
  }, samples);

test("a picture in colour, or in white on clear ground, is asked what it means", async (t) => {
  const { play, page } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "field.png": await twoPixels(page, [0, 160, 0, 255, 240, 220, 130, 255]) });
  await play.shows("#import-notice", /in colour.* set “Colours are terrains”, “Darker than this blocks”/);
  assert.ok(await page.getByLabel("Colours are terrains").isVisible());
  await play.drop({ "field.png": await twoPixels(page, [0, 0, 0, 0, 255, 255, 255, 255]) });
  await play.shows("#import-notice", /set “Clear pixels”/);
  await page.getByLabel("Clear pixels").selectOption("true");
  await play.press("Import");
  await play.opened("field.png");
  await play.looks([1, 0], BLACK);
});

test("a Tiled project is asked for when a class may have defaults, and does not become the map", async (t) => {
  const { play } = await Playground.open(t, { refusals: [422] });
  const tileset = TSX.replace('<tile id="1">', '<tile id="0" type="Rock"/><tile id="1" type="Rock">');
  await play.drop({ "cave.tsx": tileset, "cave.tmx": TMX });
  await play.use("lava", "Blocks");
  await play.press("Import");
  await play.shows("#import-notice", /Drop the \.tiled-project file here/);
  await play.drop({ "game.tiled-project": JSON.stringify({ folders: ["."], propertyTypes: [] }) });
  await play.opened("cave.tmx");
  await play.looks([3, 0], BLACK);
});

test("the ids of a Tiled map's tiles can be its terrains", async (t) => {
  const { play, page } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "cave.tmx": TMX });
  await play.use("Their ids", "Name the terrain");
  await play.press("Import");
  await play.shows("#import-notice", /^2 terrains have no cost/);
  await page.keyboard.type("1");
  await page.getByLabel("Cost", { exact: true }).nth(1).fill("blocked");
  await play.press("Import");
  await play.opened("cave.tmx");
  await play.looks([3, 0], BLACK);
});

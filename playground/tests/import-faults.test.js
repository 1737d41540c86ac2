import assert from "node:assert/strict";
import { test } from "node:test";
import { LAYER, ldtk, TMX, TSX } from "./files.js";
import { BLACK, Playground } from "./playground.js";

const NOTICE = "#import-notice";

test("a tileset that is missing or cut short is named before a rule is asked for", async (t) => {
  const { play } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "cave.tmx": TMX });
  await play.shows(NOTICE, /^The map uses “cave\.tsx”, which is missing\. Drop it here.* choose below\.$/);
  await play.drop({ "cave.tsx": TSX.slice(0, 120) });
  await play.shows(NOTICE, /^“cave\.tsx” is damaged or cut short\. Save it again/);
  await play.drop({ "cave.tsx": TSX });
  await play.shows(NOTICE, "Choose what blocks movement in this map.");
});

test("a broken or empty file is told what to do", async (t) => {
  const { play } = await Playground.open(t, { refusals: [400, 422] });
  const project = ldtk({ Top: { Walls: [0, 1] } });
  const files = { "a.tmx": TMX.slice(0, 250), "b.ldtk": project.slice(0, -20), "c.ldtk": project.slice(0, 12) };
  for (const [name, text] of Object.entries(files)) {
    await play.drop({ [name]: text });
    await play.shows(NOTICE, new RegExp(`^“${name}” is damaged or cut short. Save it again in its editor`));
  }
  await play.drop({ "d.csv": "" });
  await play.shows(NOTICE, /^“d\.csv” is empty\./);
});

test("a tileset that is dropped before its map waits for it, whatever map is open", async (t) => {
  const { play } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "first.csv": "0,0\n0,0\n" });
  await play.opened("first.csv");
  await play.answering("accept", () => play.drop({ "cave.tsx": TSX }));
  await play.shows(NOTICE, /^“cave\.tsx” is not a map, but goes with one\. Drop the map here/);
  await play.drop({ "cave.tmx": TMX });
  await play.use("lava", "Blocks");
  await play.press("Import");
  await play.opened("cave.tmx");
  await play.looks([3, 0], BLACK);
});

test("of two maps that are dropped together, the user chooses one, which gets the tileset", async (t) => {
  const { play, page } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "hall.csv": "0,0\n0,0\n", "cave.tsx": TSX, "cave.tmx": TMX });
  await play.shows(NOTICE, /one map at a time/);
  assert.deepEqual(await page.locator("#import-maps button").allInnerTexts(), ["hall.csv", "cave.tmx"]);
  await play.press("cave.tmx");
  await play.use("lava", "Blocks");
  await play.press("Import");
  await play.opened("cave.tmx");
});

test("a rule that a newer file no longer matches is asked for again, in the page's words", async (t) => {
  const { play } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "cave.tmx": TMX, "cave.tsx": TSX });
  await play.use(/^Floor/, "Is the floor");
  await play.press("Import");
  await play.opened("cave.tmx");
  await play.drop({ "cave.tmx": TMX.replace("Floor", "Ground") });
  await play.shows(NOTICE, 'In this file, nothing matches "Floor". Choose again below.');
  await play.use(LAYER, "Blocks");
  await play.press("Import");
  await play.looks([1, 1], BLACK);
});

test("a line in doubt is settled by the fields that the page names", async (t) => {
  const { play, page } = await Playground.open(t, { refusals: [422] });
  await play.drop({ "room.map": "Level one\n\n...\n.#.\n" });
  await play.shows(
    NOTICE,
    "Line 2 is empty, between two rows. Change the file, or set “First line” or “Last line” below.",
  );
  await page.getByLabel("First line").fill("3");
  await play.press("Import");
  await play.opened("room.map");
  await play.shows("#map-size", "3 × 2");
});

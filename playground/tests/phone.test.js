import assert from "node:assert/strict";
import { test } from "node:test";
import { BLACK, Playground } from "./playground.js";

test("on a phone a tap walks, and no view is wider than the screen", async (t) => {
  const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
  const { play, page } = await Playground.open(t, phone);
  await page.touchscreen.tap(...(await play.locate([6, 12])));
  await play.says("4 steps to (6, 12), at a cost of 4.");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await play.choose("Crowd");
  await play.shows("#units", "12");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await play.choose(/Paints wall/);
  await play.shows("#tool-active", "Paints wall");
  await play.choose("Watch the search");
  await play.says(/Only the start is open/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("the map stays still under a finger that paints, though Undo appears", async (t) => {
  const { play, page } = await Playground.open(t, { viewport: { width: 390, height: 844 }, hasTouch: true });
  await play.choose("Watch the search");
  await play.choose(/Paints wall/);
  await page.locator("#zoom-next").waitFor();
  const before = await play.locate([0, 14]);
  await play.drag([0, 1], [8, 1]);
  await page.locator("#undo").waitFor();
  assert.deepEqual(await play.locate([0, 14]), before);
  for (const x of [0, 4, 8]) await play.looks([x, 1], BLACK);
});

/** Names the controls that lie over others or off the screen. It runs in the page. */
function collisions() {
  const parts = [...document.querySelectorAll(".masthead a, .board :is(button, label, canvas, p), #step-scrub")];
  const boxes = parts.map((part) => [part.id || part.textContent, part.getBoundingClientRect()]);
  const shown = boxes.filter(([, box]) => box.width);
  const cross = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  return shown.flatMap(([name, box], index) => [
    ...(box.right > innerWidth + 1 ? [`${name} is off the screen`] : []),
    ...shown.slice(0, index).flatMap(([other, its]) => (cross(box, its) ? `${name} is over ${other}` : [])),
  ]);
}

test("no controls overlap on a phone that is upright or on its side, and the map has room", async (t) => {
  const { play, page } = await Playground.open(t, { hasTouch: true });
  await play.drop({ "plain.txt": `${".".repeat(40)}\n`.repeat(24) });
  await play.opened("plain.txt");
  await play.choose(/Paints wall/);
  await play.click([0, 0]);
  for (const view of ["Walk", "Crowd", "Watch the search"]) {
    await page.getByRole("radio", { name: view, exact: true }).check();
    for (const [width, height] of [
      [390, 844],
      [844, 390],
      [667, 375],
      [850, 700],
    ]) {
      await page.setViewportSize({ width, height });
      assert.deepEqual(await page.evaluate(collisions), [], `${view} at ${width} px`);
      assert.ok((await page.locator("#map").boundingBox()).height > 240, `${view} at ${width} px`);
    }
  }
});

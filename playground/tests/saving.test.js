import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { BLACK, Playground, run, YELLOW_GROUND } from "./playground.js";

const ALONG_THE_TOP = { start: [0, 0], goal: [2, 0] };

/** Opens the sample, and paints a wall at (1, 0). @param {import("node:test").TestContext} t */
async function openPainted(t) {
  const opened = await Playground.open(t, { refusals: [412] });
  await opened.play.choose(/Paints wall/);
  await opened.play.click([1, 0]);
  await opened.play.says(/steps to \(21, 2\)/);
  return opened;
}

/** @param {import("node:test").TestContext} t */
function newFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "gridway-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("a map is stored with its paint and no expiry, and replaces another only if the user agrees", async (t) => {
  const { play, page, server } = await openPainted(t);
  await server.call("PUT", "/maps/yard", { width: 3, height: 3 });
  await play.press("Save…");
  await page.getByLabel("Id to store it under").fill("yard");
  assert.match(await play.answering("dismiss", () => play.press("Store on the server")), /Replace it\?/);
  assert.equal((await server.call("GET", "/maps/yard")).width, 3);
  await play.answering("accept", () => play.press("Store on the server"));
  await play.says(/^Stored as “yard”/);
  assert.equal((await server.call("GET", "/maps/yard")).expires_at, null);
  assert.equal((await server.call("POST", "/maps/yard/path", ALONG_THE_TOP)).cost, 4);

  const command = (await page.textContent("#curl")).replace(/playground-\w+/, "yard");
  assert.equal(run(command).status, "found");
  await page.getByRole("link", { name: "API reference" }).click();
  await page.waitForURL("**/docs");
});

test("the downloaded file goes up with the command that the page gives", async (t) => {
  const { play, page, server } = await openPainted(t);
  const folder = newFolder(t);
  await play.press("Save…");
  const [download] = await Promise.all([page.waitForEvent("download"), play.press("Download")]);
  await download.saveAs(join(folder, download.suggestedFilename()));
  assert.equal(run(await page.textContent("#save-command"), folder).id, "Courtyard");
  assert.equal((await server.call("POST", "/maps/Courtyard/path", ALONG_THE_TOP)).cost, 4);
});

test("the command for an import uploads the editor's own file, with the answers that were given", async (t) => {
  const { play, page, server } = await Playground.open(t, { refusals: [422] });
  const [folder, name, text] = [newFolder(t), "it's mud.csv", "0,7,0\n1,1,1\n"];
  writeFileSync(join(folder, name), text);
  await play.drop({ [name]: text });
  await play.shows("#import-notice", /"7"/);
  await page.keyboard.type("5");
  await play.press("Import");
  await play.opened(name);
  assert.match(await play.answering("dismiss", () => play.drop({ "other.csv": "0" })), /not saved/);
  await play.press("Save…");
  assert.equal(run(await page.textContent("#save-command"), folder).id, "it-s-mud");
  assert.equal((await server.call("POST", "/maps/it-s-mud/path", ALONG_THE_TOP)).cost, 6);
});

test("the page asks before paint is lost", async (t) => {
  const { play, page } = await openPainted(t);
  const leave = () => page.getByRole("link", { name: "API reference" }).click({ noWaitAfter: true });
  assert.equal(await play.answering("dismiss", leave), "beforeunload");
  await play.choose("Watch the search");
  assert.match(await play.answering("dismiss", () => play.press("Load the walkthrough")), /“Courtyard” is not saved/);
  await play.shows("#map-name", "Courtyard");
  await play.answering("accept", () => play.press("Load the walkthrough"));
  await play.opened("A* walkthrough");
});

test("undo takes back one stroke at a time, on the server too", async (t) => {
  const { play, page } = await openPainted(t);
  await play.drag([0, 10], [3, 10]);
  await play.looks([3, 10], BLACK);
  await play.press("Undo");
  await play.looks([0, 10], YELLOW_GROUND);
  await play.looks([1, 0], BLACK);
  await page.keyboard.press("Control+z");
  await page.locator("#undo").waitFor({ state: "hidden" });
  await play.choose("Walks there");
  await play.click([1, 0]);
  await play.says(/steps to \(1, 0\)/);
});

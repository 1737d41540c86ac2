import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { startServer, visit } from "./harness.js";
import { BLACK, Playground, run, YELLOW_GROUND } from "./playground.js";

const NO_DOWNLOADS = Boolean(process.env.FIREFOX) && "Playwright cannot drive downloads in a stock Firefox";
const ALONG_THE_TOP = { start: [0, 0], goal: [2, 0] };

/** Opens the sample, and paints a wall at (1, 0). @param {import("node:test").TestContext} t */
async function openPainted(t) {
  const opened = await Playground.open(t, { refusals: [404] });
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

test("the downloaded file goes up with the command that the page gives", { skip: NO_DOWNLOADS }, async (t) => {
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
  assert.match(await play.answering("dismiss", leave), /^beforeunload$|want to leave/);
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

test("a stroke whose undoing fails behind other paint is still unsaved work", async (t) => {
  const { play } = await Playground.open(t, { refusals: [503] });
  await play.choose(/Paints wall/);
  await play.click([1, 0]);
  await play.says(/steps to \(21, 2\)/);
  const { held } = await play.hold("PATCH", "**/maps/*");
  await play.click([3, 0]);
  const route = await held;
  await play.press("Undo");
  await play.press("Undo");
  await route.fulfill({ status: 503, json: { code: "overloaded", detail: "the server is busy" } });
  await play.says(/The change was taken back/);
  await play.looks([1, 0], BLACK);
  await play.looks([3, 0], YELLOW_GROUND);
  assert.match(await play.answering("dismiss", () => play.drop({ "other.csv": "0" })), /not saved/);
  await play.press("Undo");
  await play.looks([1, 0], YELLOW_GROUND);
});

/** Opens a stored map, and paints a wall at (0, 0). @param {import("node:test").TestContext} t @param {string} id */
async function paintStored(t, id, fields = {}) {
  const opened = await Playground.open(t, { refusals: [404, 412] });
  await opened.server.call("PUT", `/maps/${id}`, { grid: [".....", ".....", "....."], ...fields });
  await opened.play.openStored(id);
  await opened.play.choose(/Paints wall/);
  await opened.play.click([0, 0]);
  await opened.play.looks([0, 0], BLACK);
  await opened.play.press("Save…");
  return { ...opened, store: () => opened.play.press("Store on the server") };
}

test("a stored map keeps its id and its expiry, and an edit from outside is not erased unasked", async (t) => {
  const { play, server, store } = await paintStored(t, "match:7", { ttl_seconds: 900 });
  await server.call("PATCH", "/maps/match:7", { set: [{ area: [4, 2], terrain: "#" }] });
  assert.match(await play.answering("dismiss", store), /^“match:7” has changed on the server/);
  assert.deepEqual((await server.call("GET", "/maps/match:7/grid")).grid, [".....", ".....", "....#"]);
  await play.answering("accept", store);
  await play.says(/^Stored as “match:7”, with the expiry that it had/);
  const { grid, ttl_seconds } = await server.call("GET", "/maps/match:7/grid");
  assert.deepEqual([grid, ttl_seconds], [["#....", ".....", "....."], 900]);
  await play.press("Save…");
  assert.equal(await play.answering("dismiss", store), "The server has a map “match:7”. Replace it?");
});

test("an edit that lands while the question is open is kept too", async (t) => {
  const { play, page, server, store } = await paintStored(t, "town");
  const [question] = await Promise.all([
    page.waitForEvent("dialog"),
    page.evaluate(() => void setTimeout(() => document.querySelector("#save-store").click())),
  ]);
  const { version } = await server.call("PATCH", "/maps/town", { set: [{ area: [4, 2], terrain: "#" }] });
  await question.accept();
  await play.shows("#save-notice", /has changed just now/);
  assert.equal((await server.call("GET", "/maps/town")).version, version);
  await page.getByLabel("Id to store it under").fill(" ");
  await store();
  await play.shows("#save-notice", /^An id has/);
});

test("paint that is made during a slow save is not saved", async (t) => {
  const { play, page, store } = await paintStored(t, "town");
  const { held } = await play.hold("PUT", "**/maps/slow");
  await page.getByLabel("Id to store it under").fill("slow");
  await store();
  const route = await held;
  await play.press("Close");
  await play.click([4, 2]);
  await play.says(/step/);
  await route.continue();
  await page.waitForURL("**/#map=slow");
  assert.match(await play.answering("dismiss", () => play.drop({ "other.csv": "0" })), /not saved/);
});

test("the id that was typed outlasts the question for a key", async (t) => {
  const server = await startServer(t, "--api-keys", "the-writing-key", "--read-keys", "the-reading-key");
  await server.call("PUT", "/maps/town", { grid: ["..."] });
  const play = new Playground(await visit(t, `${server.url}/#map=town`, { refusals: [401, 403, 404] }));
  await play.giveKey("the-reading-key");
  await play.opened("town");
  await play.press("Save…");
  await play.page.getByLabel("Id to store it under").fill("village");
  await play.press("Store on the server");
  await play.giveKey("the-writing-key");
  await play.shows("#tools", /Paints/);
  await play.press("Store on the server");
  await play.says(/^Stored as “village”/);
});

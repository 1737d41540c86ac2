import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, startServer, visit } from "./harness.js";
import { BLACK, GREEN, Playground, YELLOW_GROUND } from "./playground.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const TOWN = { grid: [".....", ".....", "....."], origin: [-2, 10] };

test("a stored map is explored on a copy that expires, and is deleted when the page goes", async (t) => {
  const { play, page, server } = await Playground.open(t);
  const { version } = await server.call("PUT", "/maps/town", TOWN);
  const copies = async () =>
    /** @type {MapInfo[]} */ ((await server.call("GET", "/maps")).maps).filter(({ id }) => id !== "town");
  await play.openStored("town");
  await play.choose(/Paints wall/);
  await play.drag([0, 10], [0, 12]);
  await play.says(/is sealed off/);
  await play.looks([0, 11], BLACK);
  assert.equal((await server.call("GET", "/maps/town")).version, version);
  await eventually(async () =>
    assert.deepEqual(
      (await copies()).map(({ width, expires_at }) => [width, Boolean(expires_at)]),
      [[5, true]],
    ),
  );
  await play.answering("accept", () => page.goto(`${server.url}/healthz`));
  await eventually(async () => assert.deepEqual(await copies(), []));
});

test("a map whose numbers are its costs can be painted with a wall", async (t) => {
  const { play, server } = await Playground.open(t);
  await server.call("PUT", "/maps/heights", { grid: [[1, 2.5, 1]], costs: "values" });
  await play.openStored("heights");
  await play.shows("#cost", "3.5");
  await play.choose(/Paints wall/);
  await play.click([1, 0]);
  await play.says("No path: (2, 0) is sealed off.");
});

test("markup in a profile, a terrain or an error stays text", async (t) => {
  const { play, page, server } = await Playground.open(t, { refusals: [404, 422] });
  const profiles = { [MARKUP]: { costs: { "<": 5 } } };
  await server.call("PUT", "/maps/odd", { grid: ["&<&"], costs: { "&": 1, "<": 2 }, profiles });
  await play.openStored("odd");
  assert.deepEqual(await page.locator("#tools code").allInnerTexts(), ["#", "<", "&"]);
  await page.getByLabel("Profile").selectOption({ label: MARKUP });
  await play.shows("#cost", "6");
  await play.shows("#curl", /<img src=x/);
  await play.drop({ [`${MARKUP}.json`]: JSON.stringify({ grid: ["."], [MARKUP]: 1 }) });
  await play.shows("#import-notice", /<img src=x/);
  await play.shows("#import-title", `Import ${MARKUP}.json`);
  assert.equal(await page.locator("img").count(), 1, "only the logo");
});

test("hexagons are drawn where they lie, and walked over a seam", async (t) => {
  const { play, page, server } = await Playground.open(t);
  const grid = ["...#....", "...#....", "...#....", "...#...."];
  await server.call("PUT", "/maps/hive", { grid, topology: "hex_odd_rows", wrap: "x" });
  await play.openStored("hive");
  const [even, odd] = [await play.locate([3, 0]), await play.locate([3, 1])];
  assert.equal(Math.round((Math.atan2(odd[1] - even[1], odd[0] - even[0]) * 180) / Math.PI), 60);
  await play.looks([3, 1], BLACK);
  await play.click([1, 1]);
  await play.looks([1, 1], GREEN);
  await play.click([5, 1]);
  await play.says("4 steps to (5, 1), at a cost of 4.");
  await play.looks([5, 1], GREEN);
  await play.choose(/Paints wall/);
  await play.drag([7, 0], [7, 3]);
  await play.says(/is sealed off/);
  assert.ok(await page.isHidden("#diagonal"));
});

test("a copy that is gone is stored again, with its paint", async (t) => {
  const { play, server } = await Playground.open(t, { refusals: [404] });
  await play.choose(/Paints wall/);
  await play.click([3, 12]);
  await play.says(/steps to \(21, 2\)/);
  const [copy] = (await server.call("GET", "/maps")).maps;
  await server.call("DELETE", `/maps/${copy.id}`);
  await play.choose("Walks there");
  await play.click([3, 12]);
  await play.says("No path: (3, 12) is blocked.");
});

test("paint that a stopped server never got is taken back, and can be painted again", async (t) => {
  const { play, server } = await Playground.open(t, { refusals: [404, "ERR_CONNECTION"] });
  await server.stop();
  await play.choose(/Paints wall/);
  await play.click([0, 0]);
  await play.says("The server did not answer. Is it still running? The change was taken back.");
  await play.looks([0, 0], YELLOW_GROUND);
  await server.startAgain();
  await play.click([0, 0]);
  await play.looks([0, 0], BLACK);
  await play.choose("Walks there");
  await play.click([0, 0]);
  await play.says("No path: (0, 0) is blocked.");
});

test("a spare brush leaves the costs that the map defines", async (t) => {
  const { play, page, server } = await Playground.open(t);
  await server.call("PUT", "/maps/dry", { grid: ["..."], costs: { ".": 1, "~": 7, "#": 2 } });
  await play.openStored("dry");
  const tools = await page.locator("#tools label").allTextContents();
  assert.deepEqual(tools.slice(1), ["Paints wallX", "Paints cost 7~", "Paints cost 2#", "Paints ground."]);
});

test("the page asks for a key when the server wants one, and keeps it out of the curl command", async (t) => {
  const server = await startServer(t, "--api-keys", "the-writing-key");
  const play = new Playground(await visit(t, server.url, { refusals: [401] }));
  await play.giveKey("a-wrong-key");
  await play.shows("#key-notice", /key/);
  await play.giveKey("the-writing-key");
  await play.says(/Click any cell/);
  await play.shows("#curl", /Bearer \$GRIDWAY_KEY"/);
});

test("a read key explores the live map as it changes, and a write key turns painting on", async (t) => {
  const server = await startServer(t, "--api-keys", "the-writing-key", "--read-keys", "the-reading-key");
  await server.call("PUT", "/maps/town", TOWN);
  const play = new Playground(await visit(t, server.url, { refusals: [401, 403] }));
  await play.giveKey("the-reading-key");
  await play.page.locator("#stored button").click();
  await play.opened("town");
  await play.click([0, 11]);
  await play.says(/to \(0, 11\)/);
  assert.deepEqual(await play.page.locator("#tools label").allInnerTexts(), ["Walks there"]);
  await server.call("PATCH", "/maps/town", { set: [{ area: [2, 12], terrain: "#" }] });
  await play.looks([2, 12], BLACK);
  for (const [key, tools] of [
    ["the-writing-key", 4],
    ["the-reading-key", 1],
  ]) {
    await play.press("API key");
    await play.giveKey(key);
    await eventually(async () => assert.equal(await play.page.locator("#tools label").count(), tools));
  }
  await server.call("PATCH", "/maps/town", { set: [{ area: [2, 10], terrain: "#" }] });
  await play.looks([2, 10], BLACK);
});

test("a link opens a stored map, and the address follows the open map", async (t) => {
  const server = await startServer(t);
  for (const id of ["match:7", "town"]) await server.call("PUT", `/maps/${id}`, TOWN);
  const page = await visit(t, `${server.url}/#map=match:7`);
  const play = new Playground(page);
  await play.opened("match:7");
  await page.evaluate(() => location.assign("#map=town"));
  await play.opened("town");
  assert.equal(await page.evaluate(() => location.hash), "#map=town");
  await play.press("Open a map…");
  await play.press(/^Courtyard/);
  await play.opened("Courtyard");
  assert.equal(await page.evaluate(() => location.hash), "");
});

test("a link to a map that is not there says so, and offers the others", async (t) => {
  const server = await startServer(t);
  const play = new Playground(await visit(t, `${server.url}/#map=gone`, { refusals: [404] }));
  await play.shows("#maps-notice", "There is no map “gone” on this server.");
  await play.page.getByLabel("Map id").fill("..");
  await play.press("Open");
  await play.shows("#maps-notice", /^An id has/);
  await play.shows("#map-name", "Courtyard");
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, startServer, visit } from "./harness.js";
import { BLACK, Playground } from "./playground.js";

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
  await page.goto(`${server.url}/healthz`);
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

test("a map of hexagons, or one that wraps, is refused and not drawn as plain squares", async (t) => {
  const { play, page, server } = await Playground.open(t);
  await server.call("PUT", "/maps/hive", { ...TOWN, topology: "hex_odd_rows" });
  await server.call("PUT", "/maps/ring", { ...TOWN, wrap: "x" });
  await play.press("Open a map…");
  await page.locator("#stored button", { hasText: "hive" }).click();
  await play.shows("#maps-notice", /is of hexagons, which the playground cannot draw/);
  await page.locator("#stored button", { hasText: "ring" }).click();
  await play.shows("#maps-notice", /wraps, which the playground cannot draw/);
  assert.doesNotMatch(await page.locator("#map-name").innerText(), /hive|ring/);
});

test("the page says so when its copy is gone", async (t) => {
  const { play, server } = await Playground.open(t, { refusals: [404] });
  const [copy] = (await server.call("GET", "/maps")).maps;
  await server.call("DELETE", `/maps/${copy.id}`);
  await play.click([5, 12]);
  await play.says("This copy of the map has expired. Open the map again.");
});

test("the page asks for a key when the server wants one, and keeps it out of the curl command", async (t) => {
  const server = await startServer(t, "--api-keys", "the-writing-key");
  const play = new Playground(await visit(t, server.url, { refusals: [401] }));
  await play.page.locator("#key").fill("a-wrong-key");
  await play.press("Use this key");
  await play.shows("#key-notice", /key/);
  await play.page.locator("#key").fill("the-writing-key");
  await play.press("Use this key");
  await play.says(/Click any cell/);
  await play.shows("#curl", /Bearer \$GRIDWAY_KEY"/);
});

test("a read key explores the live map, and cannot paint it", async (t) => {
  const server = await startServer(t, "--api-keys", "the-writing-key", "--read-keys", "the-reading-key");
  await server.call("PUT", "/maps/town", TOWN);
  const play = new Playground(await visit(t, server.url, { refusals: [401, 403] }));
  await play.page.locator("#key").fill("the-reading-key");
  await play.press("Use this key");
  await play.page.locator("#stored button").click();
  await play.opened("town");
  await play.click([0, 11]);
  await play.says(/to \(0, 11\)/);
  assert.deepEqual(await play.page.locator("#tools label").allInnerTexts(), ["Walks there"]);
});

test("the API reference lists the routes, and sends a request", async (t) => {
  const server = await startServer(t);
  await server.call("PUT", "/maps/town", TOWN);
  const page = await visit(t, `${server.url}/docs`);
  await page.locator('[data-path="/maps/{id}/trace"]').waitFor();
  await page.locator('.opblock-get [data-path="/maps"]').click();
  await page.getByRole("button", { name: "Try it out" }).click();
  await page.getByRole("button", { name: "Execute" }).click();
  await page.locator(".live-responses-table", { hasText: '"town"' }).waitFor();
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, startServer, visit } from "./harness.js";

test("every operation of the API reference succeeds as it is offered", async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/docs/`);
  await page.locator(".opblock").first().waitFor();
  const all = await page.locator(".opblock").evaluateAll((blocks) => blocks.map(({ id }) => id));
  const described = (await (await fetch(`${server.url}/openapi.yaml`)).text()).match(/operationId/g);
  assert.equal(all.length, described?.length);

  // The others ask about the map that the PUT stores and the DELETE removes.
  const methods = await page.locator(".opblock-summary-method").allInnerTexts();
  const turn = (/** @type {string} */ id) => ({ PUT: -1, DELETE: 1 })[methods[all.indexOf(id)]] ?? 0;
  for (const id of all.toSorted((a, b) => turn(a) - turn(b))) {
    const block = page.locator(`[id="${id}"]`);
    await block.locator(".opblock-summary-control").click();
    await block.getByRole("button", { name: "Try it out" }).click();
    const execute = block.getByRole("button", { name: "Execute" });
    const depth = (await execute.boundingBox()).y - (await block.boundingBox()).y;
    assert.ok(depth < 850, `Execute lies ${depth} px below the heading of ${id}`);
    await execute.click();
    const answer = block.locator(".live-responses-table .response");
    assert.match(await answer.innerText(), /^\s*20\d/, id);
    for (const picture of await answer.locator("img").all()) {
      await eventually(async () => assert.ok(await picture.evaluate((image) => image.naturalWidth), "a picture"));
      assert.ok((await picture.boundingBox()).width >= 200);
    }
    await block.locator(".opblock-summary-control").click();
  }
});

test("the form for an upload has a field for tilesets", async (t) => {
  const page = await visit(t, `${(await startServer(t)).url}/docs`);
  await page.locator(".opblock-put .opblock-summary-control").click();
  await page.getByLabel("Request content type").selectOption("multipart/form-data");
  await page.locator('[data-property-name="files"]').waitFor();
});

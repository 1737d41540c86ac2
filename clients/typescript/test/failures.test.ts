import assert from "node:assert/strict";
import { connect } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { DeadlineError, UnreachableError } from "gridway";
import { eventually } from "./server.js";
import { yard } from "./yard.js";

test("calls wait out a restart, and so does an edit that was never sent", async (t) => {
  const { server, level } = await yard(t);
  await server.kill();
  await assert.rejects(level.within(500).nearest([0, 0]), { name: /^(Unreachable|Deadline)Error$/ });
  const calls = Promise.all([level.paint([2, 0], "."), level.path([0, 0], [4, 0])]);
  await server.launch();
  assert.equal((await calls)[1].cost, 4);
});

test("after a crash in the middle of a request, its question is repeated and its edit is not", async (t) => {
  const { server, level } = await yard(t);
  server.freeze();
  const edit = assert.rejects(level.paint([2, 0], "."), UnreachableError);
  const route = level.path([0, 0], [4, 0]);
  await sleep(100);
  await server.kill();
  await server.launch();
  await edit;
  assert.equal((await route).cost, 8);
});

test("a write that is shed is retried if its deadline allows", async (t) => {
  const { server, gridway } = await yard(t, "--buffer-mb", "4");
  const hog = connect(server.port, "127.0.0.1").on("error", () => {});
  hog.write(`PUT /maps/hog HTTP/1.1\r\nhost: test\r\ncontent-length: 3600000\r\n\r\n${" ".repeat(3_500_000)}`);
  await eventually(async () => (await server.metric("gridway_buffer_bytes ")) >= 3_500_000);
  const map = { grid: Array(1200).fill(".".repeat(1200)) };
  await assert.rejects(gridway.upload(map, { deadlineMs: 999 }), { status: 503, code: "overloaded" });
  const patient = gridway.upload(map);
  await eventually(async () => (await server.metric("shed_requests_total")) >= 2);
  hog.destroy();
  assert.equal((await (await patient).info()).width, 1200);
});

test("a question that gets a 503 within a tick is retried without the edit", async (t) => {
  const { server, gridway } = await yard(t, "--timeout-ms", "1");
  const plain = await gridway.upload({ width: 1024, height: 1024 });
  await Promise.all([
    plain.paint([5, 5], 1),
    assert.rejects(plain.within(2900).flowField([0, 0]), { code: "overloaded" }),
  ]);
  assert((await server.ticks()) >= 2);
  assert.equal((await plain.info()).version, plain.version);
});

test("each call ends at its own deadline", async (t) => {
  const { server, level } = await yard(t);
  server.freeze();
  const patient = level.path([0, 0], [4, 0]);
  await assert.rejects(level.within(50).path([0, 0], [4, 0]), DeadlineError);
  await assert.rejects(level.within(50).info(), DeadlineError);
  server.thaw();
  assert.equal((await patient).cost, 8);
});

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Gridway, type Point, ProblemError } from "gridway";
import { Server } from "./server.js";
import { yard } from "./yard.js";

test("a path's type follows its status and its format", async (t) => {
  const { level } = await yard(t);
  const route = await level.path([0, 0], [4, 0]);
  // @ts-expect-error The cost may be null until the status is known.
  route.cost satisfies number;
  assert(route.status === "found");
  assert.equal(route.cost satisfies number, 8);
  assert.deepEqual(route.path.at(-1), [4, 0]);
  assert.equal((await level.path([0, 0], [0, 2], { format: "digits" })).digits, "55");
  const walled = await level.path([0, 0], [2, 0]);
  assert(walled.status === "no_path");
  assert.equal(walled.reason, "goal_blocked");
  const nearer = await level.path(
    [0, 0],
    [
      [4, 0],
      [0, 2],
    ],
  );
  assert(nearer.status === "found");
  assert.equal(nearer.goal_index, 1);
});

test("one turn's edits and questions are one request, with the edits first", async (t) => {
  const { server, level } = await yard(t);
  const [route, version, , ...answers] = await Promise.all([
    level.path([0, 0], [4, 0]),
    level.paint([2, 0, 1, 2], "."),
    level.paint([2, 1], "#"),
    level.reachable([0, 0], 0),
    level.flowField([4, 0], { area: [0, 0, 5, 1] }).then((field) => field.directions),
    level.matrix([[0, 1]], [[4, 1]]),
    level.lineOfSight(
      [0, 1],
      [
        [1, 1],
        [4, 1],
      ],
    ),
    level.visible([[0, 0]], 1),
    level.within(20_000).nearest([4, 2]),
    level.check([
      [
        [1, 1],
        [2, 1],
      ],
    ]),
  ]);
  assert.deepEqual([route.cost, route.map_version, level.version], [4, version, version]);
  const view = { area: [0, 0, 2, 2], rows: ["11", "11"] };
  assert.deepEqual(answers, [[[0, 0, 0]], ["33330"], [[6]], [true, false], [view], [4, 2], [1]]);
  assert.equal(await server.ticks(), 1);
});

test("a bad question or edit fails alone, and points at its own field", async (t) => {
  const { level } = await yard(t);
  const [route] = await Promise.all([
    level.path([0, 0], [4, 0]),
    assert.rejects(level.path([9, 9], [0, 0]), { name: "ProblemError", code: "out_of_bounds", pointer: "/start" }),
    level.paint([2, 0], "."),
    assert.rejects(level.paint([0, 1], "?"), { code: "unknown_terrain", pointer: "/set/0/terrain" }),
  ]);
  assert.equal(route.cost, 4);
});

test("edits keep their order, and later calls see them, though none is awaited", async (t) => {
  const { level } = await yard(t);
  const costs = [];
  for (let cost = 1; cost <= 20; cost++) {
    void level.edit({ costs: { "~": cost } });
    void level.paint([1, 0], "~");
    await nextTurn();
    costs.push(level.path([0, 0], [1, 0]).then((route) => assert.equal(route.cost, cost)));
    await nextTurn();
  }
  void level.paint([0, 0], "#");
  assert.equal((await level.info()).blocked_cells, 3);
  await Promise.all(costs);
});

test("a call keeps the arguments that it was made with", async (t) => {
  const { level } = await yard(t);
  const at: [number, number] = [2, 0];
  const calls = Promise.all([level.paint(at, "."), level.path([0, 0], at)]);
  at[1] = 1;
  assert.equal((await calls)[1].cost, 2);
});

test("a server that lacks the last write does not answer", async (t) => {
  const { server, gridway, level } = await yard(t);
  await level.paint([2, 0], ".");
  await server.kill();
  await writeFile(join(server.folder, "maps.db"), "");
  await writeFile(join(server.folder, "maps.db-wal"), "");
  await server.launch();
  await gridway.upload({ grid: ["."] }, { id: "yard" });
  await assert.rejects(level.nearest([0, 0]), { code: "version_not_reached" });
});

test("a crowd passes head-on through a gap, on one connection", async (t) => {
  const { server, level } = await yard(t);
  const crowd = level.crowd();
  const ends: Point[] = [
    [0, 0],
    [4, 0],
    [0, 1],
    [4, 1],
  ];
  const units = ends.map((at, index) => crowd.add(at, { goal: ends[index ^ 1] }));
  for (let tick = 0; tick < 60; tick++) {
    await crowd.step();
    assert.equal(new Set(units.map((unit) => `${unit.at}`)).size, 4);
  }
  assert.deepEqual(
    units.map((unit) => [unit.at, unit.status]),
    units.map((unit) => [unit.goal, "arrived"]),
  );
  // The others are the test's own.
  assert((await server.metric("gridway_connections ")) <= 3);
});

test("a crowd carries its memos, so a unit goes round one that keeps holding", async (t) => {
  const { gridway } = await yard(t);
  const crowd = (await gridway.upload({ grid: [".....", ".###.", ".###.", "....."] })).crowd();
  const mob = crowd.add([1, 0], { goal: [3, 0] });
  crowd.add([2, 0], { hold: true });
  for (let tick = 0; tick < 30; tick++) await crowd.step();
  assert.deepEqual(mob.at, [3, 0]);
});

test("a unit that the game moves during a step stays where it was put", async (t) => {
  const crowd = (await yard(t)).level.crowd({ goal: [0, 2] });
  const [walker, teleported] = [crowd.add([0, 0]), crowd.add([4, 0])];
  const step = crowd.step({ steps: 2 });
  teleported.at = [3, 0];
  await step;
  assert.deepEqual(
    [walker.path, teleported.at],
    [
      [
        [0, 0],
        [0, 1],
        [0, 2],
      ],
      [3, 0],
    ],
  );
});

test("a map is cloned, downloaded, listed and deleted", async (t) => {
  const { gridway, level } = await yard(t);
  const copy = await level.clone({ id: "copy" });
  await copy.paint([0, 0], "#");
  assert.deepEqual((await copy.download()).grid, ["#.#..", "..#..", "....."]);
  await level.delete();
  assert.deepEqual(
    (await gridway.maps()).map((map) => map.id),
    ["copy"],
  );
  await assert.rejects(gridway.map("yard").nearest([0, 0]), { status: 404, code: "map_not_found" });
});

test("an editor's file is uploaded with its tileset, its options and a key", async (t) => {
  const server = await Server.start("--api-keys", "secret");
  t.after(() => server.remove());
  const [file, tileset] = ["cave.tmx", "rocks.tsx"].map((name) => join(import.meta.dirname, "../../../maps", name));
  await assert.rejects(new Gridway({ url: server.url, key: "wrong" }).uploadFile(file), { code: "unauthorized" });
  const gridway = new Gridway({ url: server.url, key: "secret" });
  await assert.rejects(
    gridway.uploadFile(file, { beside: [tileset] }),
    (error) => error instanceof ProblemError && error.choices.some((choice) => choice.value === "Ground"),
  );
  const options = { blocked_property: ["solid"], costs: { 0: 2, 1: null }, transparent: [1] };
  const cave = await gridway.uploadFile(file, { id: "cave", beside: [tileset], ...options });
  const { blocked_cells, costs, transparent } = await cave.info();
  assert.deepEqual([cave.id, blocked_cells, costs, transparent], ["cave", 2, { 0: 2, 1: "blocked" }, [1]]);
});

// What only this client has to get right. clients/tests/scenarios.yaml has the rest.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { inspect } from "node:util";
import { runInThisContext } from "node:vm";
import { Gridway, type PathOptions } from "gridway";
import { startServer } from "../bench/server.js";

const server = await startServer();
after(server.remove);
const gridway = new Gridway({ url: server.url, deadlineMs: 30_000 });
const yard = () => gridway.upload({ grid: ["..#..", "..#..", "....."], diagonal: "never" });

test("a path's type follows its status and its format", async () => {
  const level = await yard();
  const route = await level.path([0, 0], [4, 0]);
  // @ts-expect-error The cost may be null until the status is known.
  route.cost satisfies number;
  assert(route.status === "found");
  assert.equal(route.cost satisfies number, 8);
  assert.equal((await level.path([0, 0], [0, 2], { format: "digits" })).digits, "55");
  assert.equal((await level.path([0, 0], [0, 2], { format: "directions" })).path satisfies string, "55");
  const options: PathOptions = { obstacles: [[0, 1]] as const };
  options.range = 1;
  assert.equal((await level.path([0, 0], [0, 2], options)).cost, 2);
});

test("edits keep their order, and later calls see them, though none is awaited", async () => {
  const level = await yard();
  const costs = [];
  for (let cost = 1; cost <= 20; cost++) {
    void level.edit({ costs: { "~": cost } });
    void level.paint([1, 0], "~");
    await nextTurn();
    costs.push(level.path([0, 0], [1, 0]).then((route) => assert(Number(route.cost) >= cost)));
    await nextTurn();
  }
  await Promise.all(costs);
  assert.equal((await level.path([0, 0], [1, 0])).cost, 20);
});

test("a call keeps the arguments that it was made with", async () => {
  const level = await yard();
  const at: [number, number] = [2, 0];
  const calls = Promise.all([level.paint(at, "."), level.path([0, 0], at)]);
  at[1] = 1;
  assert.equal((await calls)[1].cost, 2);
});

test("a unit's points may be changed in place, and its fields deleted", async () => {
  const crowd = (await yard()).crowd<{ hp: number }>();
  const goal: [number, number] = [0, 1];
  const mob = crowd.add([0, 0], { goal, hold: true, data: { hp: 3 } });
  delete mob.hold;
  await crowd.step();
  assert.equal(mob.status, "arrived");
  goal[1] = 2;
  assert.deepEqual([mob.status, mob.data.hp], ["moving", 3]);
});

test("a change inside a unit's fields counts at the next step", async () => {
  const crowd = (await gridway.upload({ grid: ["....#...."] })).crowd();
  const [costs, goal, area]: [Record<string, number>, [number, number], [number, number, number, number]] = [
    {},
    [1, 0],
    [8, 0, 1, 1],
  ];
  const mob = crowd.add([0, 0], { goal, costs });
  const placeAfterSteps = async () => {
    await crowd.step({ steps: 9 });
    return mob.at[0];
  };
  assert.equal(await placeAfterSteps(), 1);
  goal[0] = 6;
  assert.equal(await placeAfterSteps(), 1);
  costs["#"] = 1;
  assert.equal(await placeAfterSteps(), 6);
  mob.goal = [area];
  assert.equal(await placeAfterSteps(), 8);
  area[0] = 2;
  assert.equal(await placeAfterSteps(), 2);
  delete mob.goal;
  (mob.at as [number, number])[0] = 5;
  assert.deepEqual([await placeAfterSteps(), mob.path[0]], [5, [5, 0]]);
});

test("a unit that changes crowds takes its memo along", async () => {
  const level = await yard();
  const [one, other] = [level.crowd(), level.crowd({ goal: [0, 2] })];
  const mob = one.add([0, 0], { goal: [0, 1], speed: 0.5 });
  await one.step();
  one.units.delete(mob);
  other.units.add(mob);
  delete mob.goal;
  await other.step({ steps: 2 });
  assert.deepEqual(mob.path.map(String), ["0,1", "0,1", "0,2"]);
});

test("a misspelt field is refused outside strict mode too", async () => {
  const mob = (await yard()).crowd().add([0, 0]);
  assert.throws(() => runInThisContext("(unit) => { unit.id = 7 }")(mob), /no field "id".*"data"/);
});

test("a goal that refers to itself fails its unit alone", async () => {
  const crowd = (await yard()).crowd();
  const entity: Record<string, unknown> = {};
  entity.owner = entity;
  const [lost, mob] = [crowd.add([4, 0], { goal: entity as never }), crowd.add([0, 0], { goal: [0, 1] })];
  await crowd.step();
  assert.deepEqual([lost.status, mob.status], ["error", "arrived"]);
});

test("a Map, a Set and a typed array are sent as what they hold", async () => {
  const options = { costs: new Map([[".", 2]]), obstacles: new Set([Int32Array.of(0, 1)]) };
  assert.equal((await (await yard()).path([0, 0], [0, 2], options as never)).cost, 8);
});

test("an empty GRIDWAY_URL counts as none", (t) => {
  const before = process.env;
  t.after(() => Object.assign(process, { env: before }));
  process.env = { GRIDWAY_URL: "", GRIDWAY_KEY: "" };
  assert.doesNotThrow(() => new Gridway());
});

test("no error shows a key or a password", async () => {
  const hidesIt = (error: unknown) => !inspect(error, { depth: 9 }).includes("hunter");
  for (const url of ["me:hunter2@host", "http://me:hunter2/x@host", "http://me:hunter2@"]) {
    assert.throws(() => new Gridway({ url }), hidesIt);
  }
  assert.throws(() => new Gridway({ url: server.url, key: "hunter\n2" }), hidesIt);
  const gone = await startServer();
  await gone.remove();
  const url = gone.url.replace("//", "//me:hunter2@");
  await assert.rejects(new Gridway({ url, key: "hunter3", deadlineMs: 40 }).maps(), hidesIt);
});

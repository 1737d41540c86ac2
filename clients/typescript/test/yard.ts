import type { TestContext } from "node:test";
import { Gridway } from "gridway";
import { Server } from "./server.js";

/** A server for one test, with a map whose wall is open at the bottom. */
export async function yard(test: TestContext, ...flags: string[]) {
  const server = await Server.start(...flags);
  test.after(() => server.remove());
  const gridway = new Gridway({ url: server.url, deadlineMs: 30_000 });
  const level = await gridway.upload({ grid: ["..#..", "..#..", "....."], diagonal: "never" }, { id: "yard" });
  return { server, gridway, level };
}

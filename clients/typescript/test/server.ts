// The gridway binary that GRIDWAY_BIN names, as a child process with a store of its own.

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export class Server {
  #child!: ChildProcess;

  private constructor(
    readonly folder: string,
    readonly port: number,
    readonly flags: string[],
  ) {}

  static async start(...flags: string[]): Promise<Server> {
    const server = new Server(await mkdtemp(join(tmpdir(), "gridway-")), await freePort(), flags);
    await server.launch();
    return server;
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  /** Starts the process, on the same port and store each time. */
  async launch(): Promise<void> {
    const binary = process.env.GRIDWAY_BIN ?? assert.fail("set GRIDWAY_BIN to the path of the gridway binary");
    const place = ["--listen", `127.0.0.1:${this.port}`, "--store", join(this.folder, "maps.db")];
    this.#child = spawn(binary, [...place, ...this.flags], { stdio: "ignore" });
    await eventually(() => fetch(`${this.url}/readyz`).then(Boolean, () => false));
  }

  /** From now on it reads nothing and answers nothing, but its connections stay open. */
  freeze(): void {
    this.#child.kill("SIGSTOP");
  }

  thaw(): void {
    this.#child.kill("SIGCONT");
  }

  async kill(): Promise<void> {
    if (this.#child.kill("SIGKILL")) await once(this.#child, "exit");
  }

  async remove(): Promise<void> {
    await this.kill();
    await rm(this.folder, { recursive: true });
  }

  /** Adds up the series of `/metrics` whose lines contain all of `parts`. */
  async metric(...parts: string[]): Promise<number> {
    const lines = (await (await fetch(`${this.url}/metrics`)).text()).split("\n");
    const series = lines.filter((line) => !line.startsWith("#") && parts.every((part) => line.includes(part)));
    return series.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }

  ticks(): Promise<number> {
    return this.metric("http_requests_total", "/tick");
  }
}

export async function eventually(holds: () => Promise<boolean>): Promise<void> {
  for (const end = Date.now() + 30_000; !(await holds()); await sleep(20)) assert(Date.now() < end, "waited in vain");
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

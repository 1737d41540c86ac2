// The gridway binary that GRIDWAY_BIN names, as a child process with a store of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A client's first call waits until the server listens. */
export async function startServer() {
  const binary = process.env.GRIDWAY_BIN ?? assert.fail("set GRIDWAY_BIN to the path of the gridway binary");
  const [folder, listen] = [await mkdtemp(join(tmpdir(), "gridway-")), `127.0.0.1:${await freePort()}`];
  const child = spawn(binary, ["--listen", listen, "--store", join(folder, "maps.db")], { stdio: "ignore" });
  const remove = async () => {
    if (child.kill("SIGKILL")) await once(child, "exit");
    await rm(folder, { recursive: true });
  };
  return { url: `http://${listen}`, remove };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

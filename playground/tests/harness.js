// The real binary and a real browser, for the tests of one file: Chromium, or Firefox if FIREFOX names its program.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

/** @import { TestContext } from "node:test" */

/** For a loaded machine; it is no speed target. */
const PATIENCE_MS = 60_000;

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env.CHROMIUM ?? places.find(existsSync) ?? assert.fail("no Chromium on PATH, and CHROMIUM names none");
}

// Playwright 1.65 and later send Firefox a command that Debian's does not know, so package.json keeps to 1.64.
const browser = await (process.env.FIREFOX
  ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
  : chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] }));
after(() => browser.close());

/**
 * Runs `check` until it stops throwing.
 * @template T
 * @param {() => Promise<T>} check
 * @returns {Promise<T>}
 */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

/**
 * @param {TestContext} t
 * @param {string} listen
 * @param {string[]} flags
 */
async function launch(t, listen, flags) {
  const binary = process.env.GRIDWAY_BIN ?? fileURLToPath(new URL("../../target/debug/gridway", import.meta.url));
  const child = spawn(binary, ["--listen", listen, "--store", "memory", ...flags], { env: {} });
  t.after(() => child.kill("SIGKILL"));
  /** @type {string} */
  const url = await new Promise((resolve, reject) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        const address = /listening on (http:\/\/[\d.:]+)/.exec(line)?.[1];
        if (address) resolve(address);
      });
    }
    child.on("error", reject).on("exit", (code) => reject(new Error(`the server exited with ${code}`)));
  });
  return { child, url };
}

/**
 * Starts a server with an empty store, for the length of a test.
 * @param {TestContext} t
 * @param {string[]} flags
 */
export async function startServer(t, ...flags) {
  const { child, url } = await launch(t, "127.0.0.1:0", flags);
  const stop = () => child.kill("SIGKILL") && once(child, "exit");
  const startAgain = () => launch(t, new URL(url).host, flags);
  const key = flags.includes("--api-keys") && flags[flags.indexOf("--api-keys") + 1];
  /** @type {(method: string, path: string, body?: object) => Promise<any>} */
  const call = async (method, path, body) => {
    const headers = key ? { authorization: `Bearer ${key}` } : undefined;
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    assert.ok(response.ok, text);
    return text && JSON.parse(text);
  };
  return { url, call, stop, startAgain };
}

/**
 * Opens a page, and fails the test if it logs an error or turns to another host.
 * @param {TestContext} t
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions & {refusals?: (number | string)[]}} options `refusals`
 *   are the statuses and network errors that the test provokes: Chromium logs each as an error, whatever the page makes of it
 */
export async function visit(t, url, { refusals = [], ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("console", (message) => {
    const provoked = refusals.some((status) => new RegExp(`(a status of |net::)${status}`).test(message.text()));
    if (message.type() === "error" && !provoked) faults.push(message.text());
  });
  page.on("request", (request) => {
    const { origin, protocol } = new URL(request.url());
    if (protocol !== "data:" && origin !== new URL(url).origin) faults.push(`a request to ${request.url()}`);
  });
  t.after(async () => {
    const seen = [...faults];
    await context.close();
    assert.deepEqual(seen, []);
  });
  await page.goto(url);
  return page;
}

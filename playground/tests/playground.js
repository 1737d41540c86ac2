// The playground as a user handles it: by pointing at cells, and reading text and pixels.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { eventually, startServer, visit } from "./harness.js";

export const GREEN = "22,163,74";
export const YELLOW_GROUND = "248,220,124";
export const BLACK = "23,25,31";

/** Runs a command that the page offers, and reads its JSON. @param {string} command @param {string} [cwd] */
export const run = (command, cwd) =>
  JSON.parse(execSync(command, { cwd, encoding: "utf8", stdio: "pipe", env: { PATH: process.env.PATH } }));

export class Playground {
  /**
   * Opens the playground of a new server, and waits for its first path.
   * @param {import("node:test").TestContext} t
   * @param {Parameters<typeof visit>[2] & {flags?: string[]}} options `flags` are for the server
   */
  static async open(t, { flags = [], ...options } = {}) {
    const server = await startServer(t, ...flags);
    const play = new Playground(await visit(t, server.url, options));
    await play.says(/Click any cell/);
    return { play, page: play.page, server };
  }

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * Waits until an element has this text.
   * @param {string} selector
   * @param {string | RegExp} expected
   */
  shows(selector, expected) {
    return eventually(async () => {
      const text = (await this.page.textContent(selector)) ?? "";
      if (typeof expected === "string") assert.equal(text, expected);
      else assert.match(text, expected);
    });
  }

  /** @param {string | RegExp} message */
  says(message) {
    return this.shows("#message", message);
  }

  /** @param {string | RegExp} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Picks a radio button or ticks a box. @param {string | RegExp} label */
  choose(label) {
    return this.page.getByLabel(label).check();
  }

  /**
   * Types into a field, and leaves it.
   * @param {string} label
   * @param {string} text
   */
  async enter(label, text) {
    // In Firefox, `fill` does not tell the page that a number has changed.
    await this.page.getByLabel(label).press("ControlOrMeta+a");
    await this.page.keyboard.press("Backspace");
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Tab");
  }

  /**
   * Where a cell is on the canvas, by the page's own camera.
   * @param {Point} cell
   * @returns {Promise<{x: number, y: number, side: number}>}
   */
  #box(cell) {
    return this.page.evaluate(async (cell) => {
      const { camera } = await import(new URL("assets/js/state.js", location.href).href);
      const [x, y] = camera.at(cell, 0);
      return { x, y, side: camera.scale };
    }, cell);
  }

  /** The middle of a cell in the window. @param {Point} cell */
  async locate(cell) {
    await this.page.locator("#map").scrollIntoViewIfNeeded();
    const canvas = (await this.page.locator("#map").boundingBox()) ?? assert.fail("no canvas");
    const { x, y, side } = await this.#box(cell);
    return /** @type {Point} */ ([canvas.x + x + side / 2, canvas.y + y + side / 2]);
  }

  /** @param {Point} cell */
  async click(cell) {
    await this.page.mouse.click(...(await this.locate(cell)));
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  async drag(from, to) {
    const [begin, end] = [await this.locate(from), await this.locate(to)];
    await this.page.mouse.move(...begin);
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps: 3 });
    await this.page.mouse.up();
  }

  /**
   * The colours in a part of a cell, commonest first.
   * @param {Point} cell
   * @param {Area} part in fractions of the cell
   */
  async colours(cell, part = [0.15, 0.15, 0.7, 0.7]) {
    const { x, y, side } = await this.#box(cell);
    const area = /** @type {Area} */ ([x + part[0] * side, y + part[1] * side, part[2] * side, part[3] * side]);
    const bytes = await this.page.evaluate((area) => {
      // Reading from a copy leaves the page's own canvas as it is.
      const [x, y, width, height] = area.map((length) => Math.round(length * devicePixelRatio));
      const copy = new OffscreenCanvas(width, height).getContext("2d");
      copy?.drawImage(/** @type {HTMLCanvasElement} */ (document.querySelector("#map")), -x, -y);
      return [...(copy?.getImageData(0, 0, width, height).data ?? [])];
    }, area);
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (let i = 0; i < bytes.length; i += 4) {
      const colour = bytes.slice(i, i + 3).join();
      counts.set(colour, (counts.get(colour) ?? 0) + 1);
    }
    return [...counts].sort((a, b) => b[1] - a[1]).map(([colour]) => colour);
  }

  /**
   * Waits until a cell is mostly of this colour.
   * @param {Point} cell
   * @param {string} colour
   */
  looks(cell, colour) {
    return eventually(async () => assert.equal((await this.colours(cell))[0], colour, `the colour of ${cell}`));
  }

  /**
   * Holds up the next request of this kind, until the test lets its route go on.
   * @param {string} method
   * @param {string} url a pattern
   * @returns {Promise<{held: Promise<import("playwright-core").Route>}>}
   */
  async hold(method, url) {
    let take;
    const held = new Promise((resolve) => {
      take = resolve;
    });
    await this.page.route(url, (route) => {
      if (!take || route.request().method() !== method) return route.continue();
      take(route);
      take = null;
    });
    return { held };
  }

  /** Answers the question for an API key. @param {string} key */
  async giveKey(key) {
    await this.page.locator("#key").fill(key);
    await this.press("Use this key");
  }

  /** @param {string} id */
  async openStored(id) {
    await this.press("Open a map…");
    await this.page.locator("#stored button", { hasText: id }).click();
    await this.opened(id);
  }

  /** @param {string} name */
  async opened(name) {
    await this.shows("#map-name", name);
    await this.page.locator("dialog[open]").waitFor({ state: "detached" });
  }

  /**
   * Gives one answer to the question that `action` makes the page ask.
   * @param {"accept" | "dismiss"} answer
   * @param {() => Promise<unknown>} action
   * @returns {Promise<string>} the question
   */
  async answering(answer, action) {
    const asked = this.page.waitForEvent("dialog").then((dialog) => dialog[answer]().then(() => dialog));
    const [dialog] = await Promise.all([asked, action()]);
    return dialog.message() || dialog.type();
  }

  /**
   * Says in the import form what a layer, property or class is for.
   * @param {string | RegExp} name
   * @param {string} use
   */
  use(name, use) {
    return this.page.locator(".choice", { hasText: name }).locator("select").selectOption(use);
  }

  /** The rows of the import form's table of costs, each as `terrain: cost`. */
  costRows() {
    return this.page
      .locator("#cost-rows > div")
      .evaluateAll((rows) =>
        rows.map((row) => [...row.querySelectorAll("input")].map(({ value }) => value).join(": ")),
      );
  }

  /** Drops files on the page. @param {Record<string, string | number[]>} files their text or bytes, by name */
  drop(files) {
    return this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, content] of Object.entries(files)) {
        dataTransfer.items.add(new File([typeof content === "string" ? content : Uint8Array.from(content)], name));
      }
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, files);
  }
}

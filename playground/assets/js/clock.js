// A crowd's time, in ticks. The server plans a little ahead of what is drawn, so that drawing need not wait for it.

import { clamp } from "./geometry.js";

const TICK_MS = 100;
const MOST_STEPS = 16;

export class Clock {
  /** How many ticks the server has planned. */
  planned = 0;
  /** How long its latest answer took, in milliseconds. */
  took = 0;
  /** The moment that was shown when that answer came, and when that was. */
  #shown = 0;
  #shownAt = 0;

  /** The moment to draw. It stops where the plans end. */
  get now() {
    return Math.min(this.planned, this.#shown + (performance.now() - this.#shownAt) / TICK_MS);
  }

  get isRunning() {
    return this.now < this.planned;
  }

  /** How many ticks to ask for: enough to last until the next answer, even from a slow server. */
  get steps() {
    return clamp(Math.ceil((1.5 * this.took) / TICK_MS), 1, MOST_STEPS);
  }

  /** Waits until it is time to ask. */
  due() {
    return new Promise((resolve) => setTimeout(resolve, (this.planned - this.now - this.steps) * TICK_MS));
  }

  /**
   * @param {number} steps how many more ticks have been planned
   * @param {number} took
   */
  extend(steps, took) {
    [this.#shown, this.#shownAt] = [this.now, performance.now()];
    this.planned += steps;
    this.took = took;
  }
}

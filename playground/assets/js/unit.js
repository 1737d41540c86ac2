// One unit of a crowd: what kind it is, which cell it holds, and where it is drawn between two cells.

import { meet, same } from "./geometry.js";

/** A `speed` is in steps a tick on plain ground. A guard has no goal, and makes way for nobody. */
export const KINDS = {
  walker: { speed: 0.4, growth: 0 },
  runner: { speed: 0.75, growth: 0 },
  giant: { speed: 0.3, growth: 1 },
  guard: { speed: 0.4, growth: 0 },
};
/** The server takes no unit that is wider than this many cells. */
export const LARGEST_SIZE = 16;

/** @typedef {keyof typeof KINDS} Kind */
/** @typedef {{from: Point, to: Point, start: number, end: number}} Step Its times are by the crowd's clock. */

export class Unit {
  status = "moving";
  /** @type {string | undefined} */
  memo;
  /** The unit that shuts its way. @type {Unit | undefined} */
  blocker;
  /** A goal of its own, which it keeps until its team gets an order. @type {Point | undefined} */
  errand;
  /** The steps that have not been drawn to their end. @type {Step[]} */
  #steps = [];

  /**
   * @param {number} team
   * @param {Kind} kind
   * @param {Point} at the cell that it holds, on which its latest step ends
   */
  constructor(team, kind, at) {
    this.team = team;
    this.kind = kind;
    this.at = at;
  }

  /** @param {number} usual the size that the movement rules give */
  size(usual) {
    return Math.min(usual + KINDS[this.kind].growth, LARGEST_SIZE);
  }

  /**
   * Whether it holds a cell of `area`, or is still drawn on its way out of one.
   * @param {Area} area
   * @param {number} usual the size that the movement rules give
   * @param {number} now
   */
  touches(area, usual, now) {
    const [size, leaving] = [this.size(usual), this.#steps.filter(({ end }) => end > now)];
    return [this.at, ...leaving.map(({ from }) => from)].some((at) => meet(area, [...at, size, size]));
  }

  /**
   * @param {Move} move
   * @param {import("./clock.js").Clock} clock which has not been told of the move yet
   */
  take({ path, times = [], status, memo }, { planned, now }) {
    const cells = path.filter((cell, tick) => tick === 0 || !same(cell, path[tick - 1]));
    const steps = times.map(([start, end], index) => ({
      from: cells[index],
      to: cells[index + 1],
      start: planned + start,
      end: planned + end,
    }));
    this.#steps = [...this.#steps.filter(({ end }) => end > now), ...steps];
    Object.assign(this, { at: path.at(-1), status, memo });
  }

  /**
   * The step that it is taking, and how much of it is done.
   * @param {number} now
   * @returns {[from: Point, to: Point, fraction: number]}
   */
  stride(now) {
    const step = this.#steps.find(({ end }) => end > now);
    return step
      ? [step.from, step.to, Math.max(0, (now - step.start) / (step.end - step.start))]
      : [this.at, this.at, 0];
  }
}

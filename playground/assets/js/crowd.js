// Two squads of units, and their orders.

import { contains, same } from "./geometry.js";

/**
 * @typedef {object} Unit
 * @property {number} squad
 * @property {Point} at
 * @property {Point} from where it stood before the latest tick
 * @property {string} status
 * @property {string} [memo]
 */
/** @typedef {{goal?: Point, range?: number}} Order */
/** @typedef {{area: Area, goal: Point}[]} Plan Each squad fills an area, and is sent to a goal. */

export const TICK_MS = 160;
export const SQUADS = ["green", "blue"];
const MOST_UNITS = 2000;

export class Crowd {
  /** @type {Unit[]} */
  units = [];
  /** By squad. @type {Order[]} */
  orders = SQUADS.map(() => ({}));
  /** A unit that stands still, for the others to surround. @type {Point | null} */
  target = null;
  /** Whether the squads swap their goals each time that all have come to rest. The first order ends that. */
  patrols = false;
  ticks = 0;
  /** When the latest tick's answer came. */
  movedAt = 0;
  /** How long that answer took, in milliseconds. */
  took = 0;

  /** @param {Plan} plan */
  static of(plan) {
    const crowd = new Crowd();
    for (const [squad, { area, goal }] of plan.entries()) {
      const [left, top, width, height] = area;
      for (let y = top; y < top + height; y++) for (let x = left; x < left + width; x++) crowd.add(squad, [x, y]);
      crowd.send(squad, goal);
    }
    crowd.patrols = true;
    return crowd;
  }

  /**
   * A squad that sets out from one cell. Units that overlap part as there is room.
   * @param {Point} start
   * @param {Point} goal
   */
  static leaving(start, goal) {
    const crowd = new Crowd();
    crowd.units = Array.from({ length: 12 }, () => ({ squad: 0, at: start, from: start, status: "moving" }));
    crowd.send(0, goal);
    return crowd;
  }

  /**
   * @param {number} squad
   * @param {Point} at
   */
  add(squad, at) {
    if (this.units.length >= MOST_UNITS || this.units.some((unit) => same(unit.at, at))) return;
    this.units.push({ squad, at, from: at, status: "moving" });
  }

  /**
   * @param {number} squad
   * @param {Point} goal
   */
  send(squad, goal) {
    this.orders[squad] = { goal };
    this.patrols = false;
    if (this.orders.every(({ range }) => !range)) this.target = null;
  }

  /** @param {Point} target */
  surround(target) {
    this.orders = SQUADS.map(() => ({ goal: target, range: 1 }));
    this.target = target;
    this.patrols = false;
  }

  /** Forgets what lies off the map, which somebody may have replaced with a smaller one. @param {Area} area */
  keepWithin(area) {
    this.units = this.units.filter(({ at }) => contains(area, at));
    this.orders = this.orders.map((order) => (order.goal && contains(area, order.goal) ? order : {}));
    if (this.target && !contains(area, this.target)) this.target = null;
  }

  /** The `units` of a request to `/moves`. */
  get request() {
    const units = this.units.map(({ at, squad, memo }) => ({ at, ...this.orders[squad], memo }));
    return this.target ? [...units, { at: this.target, hold: true, size: 1 }] : units;
  }

  /**
   * @param {Unit[]} units those that were asked about
   * @param {Move[]} moves
   * @returns {boolean} whether there is more to do
   */
  advance(units, moves) {
    for (const [index, unit] of units.entries()) {
      const { path, status, memo } = moves[index];
      Object.assign(unit, { from: unit.at, at: path[1], status, memo });
    }
    this.ticks++;
    this.movedAt = performance.now();
    if (this.units.some(({ status, at, from }) => status === "moving" || !same(at, from))) return true;
    if (!this.patrols || this.count("no_path")) return false;
    this.orders.reverse();
    return true;
  }

  /** @param {string} status */
  count(status) {
    return this.units.filter((unit) => unit.status === status).length;
  }

  /** How far the units are through their latest step, from 0 to 1. */
  get progress() {
    return Math.min(1, (performance.now() - this.movedAt) / TICK_MS);
  }
}

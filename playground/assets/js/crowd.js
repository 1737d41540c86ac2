// Two teams of units, and their orders.

import { Clock } from "./clock.js";
import { contains } from "./geometry.js";
import { KINDS, Unit } from "./unit.js";

/** @import { Kind } from "./unit.js" */
/** @typedef {{goal?: Point, range?: number}} Order */
/**
 * @typedef {object} Plan A sample's crowd.
 * @property {Point[]} goals by team
 * @property {{team: number, kind: Kind, area: Area, errand?: Point}[]} groups each has a unit at every position of its area
 */

export const TEAMS = ["green", "blue"];
const MOST_UNITS = 2000;

export class Crowd {
  /** @type {Unit[]} */
  units = [];
  /** Units that wait to be added until it is known where the others are. @type {Unit[]} */
  #newcomers = [];
  /** By team. @type {Order[]} */
  orders = TEAMS.map(() => ({}));
  /** A unit that stands still, for the others to surround. @type {Point | null} */
  target = null;
  /** Whether the teams swap their goals each time that both have got there. The first order ends that. */
  patrols = false;
  /** Whether a unit makes way only for its own team. */
  rivals = true;
  clock = new Clock();

  /** @param {number} pace the cost of a step on this map's plain ground, since a speed is a cost for each tick */
  constructor(pace = 1) {
    this.pace = pace;
  }

  /** @param {Plan} plan */
  static of({ goals, groups }) {
    const crowd = new Crowd();
    for (const { team, kind, area, errand } of groups) {
      const [left, top, width, height] = area;
      for (let y = top; y < top + height; y++) {
        for (let x = left; x < left + width; x++)
          crowd.units.push(Object.assign(new Unit(team, kind, [x, y]), { errand }));
      }
    }
    crowd.orders = goals.map((goal) => ({ goal }));
    crowd.patrols = true;
    return crowd;
  }

  /**
   * A team that sets out from one cell. Units that overlap part as there is room.
   * @param {Point} start
   * @param {Point} goal
   * @param {number} pace
   */
  static leaving(start, goal, pace) {
    const crowd = new Crowd(pace);
    crowd.units = Array.from({ length: 12 }, (_, index) => new Unit(0, index % 3 ? "walker" : "runner", start));
    crowd.send(0, goal);
    return crowd;
  }

  /** Has a unit join before the next tick, if its place is free then. @param {Unit} unit */
  add(unit) {
    this.#newcomers.push(unit);
  }

  /**
   * Adds the units that wait. No tick may be on its way, as that could move others onto their cells.
   * @param {number} size the unit size that the movement rules give
   */
  admit(size) {
    const { units, target, clock } = this;
    for (const unit of this.#newcomers.splice(0)) {
      /** @type {Area} */
      const area = [...unit.at, unit.size(size), unit.size(size)];
      const isTaken = (target && contains(area, target)) || units.some((other) => other.touches(area, size, clock.now));
      if (!isTaken && units.length < MOST_UNITS) units.push(unit);
    }
  }

  /**
   * Removes whoever is on a cell.
   * @param {Point} cell
   * @param {number} size the unit size that the movement rules give
   */
  remove(cell, size) {
    this.units = this.units.filter((unit) => !unit.touches([...cell, 1, 1], size, this.clock.now));
    for (const unit of this.units) if (unit.blocker && !this.units.includes(unit.blocker)) unit.blocker = undefined;
  }

  /**
   * @param {number} team
   * @param {Point} goal
   */
  send(team, goal) {
    this.#order(team, { goal });
    if (this.orders.every(({ range }) => !range)) this.target = null;
  }

  /** @param {Point} target */
  surround(target) {
    for (const team of TEAMS.keys()) this.#order(team, { goal: target, range: 1 });
    this.target = target;
  }

  /**
   * @param {number} team
   * @param {Order} order
   */
  #order(team, order) {
    this.orders[team] = order;
    this.patrols = false;
    for (const unit of this.units) if (unit.team === team) unit.errand = undefined;
  }

  /** Forgets what lies off the map, which somebody may have replaced with a smaller one. @param {Area} area */
  keepWithin(area) {
    this.units = this.units.filter(({ at }) => contains(area, at));
    this.orders = this.orders.map((order) => (order.goal && contains(area, order.goal) ? order : {}));
    if (this.target && !contains(area, this.target)) this.target = null;
  }

  /**
   * @param {Unit} unit
   * @param {number} size its own
   */
  #orderOf({ kind, team, errand }, size) {
    if (kind === "guard") return { yields: false };
    const { goal, range } = errand ? { goal: errand, range: undefined } : this.orders[team];
    // With a range, a large unit is at its goal when any of its cells is, and not just its top left one.
    return { goal, range: goal && size > 1 ? (range ?? 0) : range };
  }

  /**
   * The `units` of a request to `/moves`.
   * @param {number} size the unit size that the movement rules give
   */
  request(size) {
    const units = this.units.map((unit) => ({
      at: unit.at,
      ...this.#orderOf(unit, unit.size(size)),
      speed: KINDS[unit.kind].speed * this.pace,
      size: unit.size(size) === size ? undefined : unit.size(size),
      team: this.rivals ? TEAMS[unit.team] : undefined,
      memo: unit.memo,
    }));
    return this.target ? [...units, { at: this.target, hold: true, size: 1 }] : units;
  }

  /**
   * @param {Unit[]} units those that were asked about
   * @param {Move[]} moves
   * @param {number} took how long the answer took, in milliseconds
   * @returns {boolean} whether there is more to do
   */
  advance(units, moves, took) {
    for (const [index, unit] of units.entries()) {
      unit.take(moves[index], this.clock);
      unit.blocker = units[moves[index].blocked_by ?? -1];
    }
    this.clock.extend(moves[0].path.length - 1, took);
    const marching = this.units.filter(({ kind, errand }) => kind !== "guard" && !errand);
    const haveArrived = marching.length && marching.every(({ status }) => status === "arrived" || status === "near");
    if (!this.patrols || !haveArrived) return this.count("moving") > 0 || moves.some(({ times }) => times?.length);
    this.orders.reverse();
    return true;
  }

  /** @param {string} status */
  count(status) {
    return this.units.filter((unit) => unit.status === status).length;
  }
}

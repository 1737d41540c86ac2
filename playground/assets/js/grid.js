// Where a map's cells lie in the plane, as squares or hexagons, and which of its sides meet.
//
// A position in the plane is in units of the distance between two neighbouring cells.

import { between, distance, same, stroke } from "./geometry.js";

/** The distance between two rows of hexagons. */
const HEX_PITCH = Math.sqrt(3) / 2;
const HEX_SIDE = 1 / Math.sqrt(3);

/** By the digit that the API gives a direction. @type {Record<string, Point>} */
const COMPASS = { 1: [0, -1], 2: [1, -1], 3: [1, 0], 4: [1, 1], 5: [0, 1], 6: [-1, 1], 7: [-1, 0], 8: [-1, -1] };
const AROUND = Object.values(COMPASS);

export class Grid {
  /** The axis along which every other line of hexagons is shifted by half a cell. */
  #along;
  /** 1 if the odd lines are the shifted ones, else 0. */
  #shifted;

  /** @param {Pick<MapInfo, "origin" | "width" | "height" | "topology" | "wrap" | "floors">} info */
  constructor({ origin, width, height, topology, wrap, floors }) {
    this.hasFloors = Boolean(floors?.length);
    /** @type {Area} */
    this.area = [...origin, width, height];
    this.hexagons = topology !== "square";
    this.wraps = ["x", "y"].map((axis) => wrap === axis || wrap === "both");
    this.#along = topology.endsWith("columns") ? 1 : 0;
    this.#shifted = topology.includes("odd") ? 1 : 0;
    /** The distance between two columns, and between two rows. */
    this.pitch = this.hexagons ? this.#oriented(1, HEX_PITCH) : [1, 1];
    /** The length of the edge between two cells. */
    this.side = this.hexagons ? HEX_SIDE : 1;
    const turns = Array.from({ length: 6 }, (_, corner) => (corner * Math.PI) / 3);
    /** A cell's corners, from its centre. @type {Point[]} */
    this.corners = this.hexagons
      ? turns.map((turn) => this.#oriented(HEX_SIDE * Math.sin(turn), HEX_SIDE * Math.cos(turn)))
      : ["2", "4", "6", "8"].map((digit) => [COMPASS[digit][0] / 2, COMPASS[digit][1] / 2]);
  }

  /**
   * @param {number} along the lines of hexagons
   * @param {number} across them
   * @returns {Point}
   */
  #oriented(along, across) {
    return this.#along === 0 ? [along, across] : [across, along];
  }

  /**
   * @param {Point} cell
   * @returns {Point}
   */
  centre(cell) {
    /** @type {Point} */
    const centre = [(cell[0] + 0.5) * this.pitch[0], (cell[1] + 0.5) * this.pitch[1]];
    if (this.hexagons) centre[this.#along] += (cell[1 - this.#along] & 1) === this.#shifted ? 0.25 : -0.25;
    return centre;
  }

  /**
   * The part of the plane that an area covers, leaving out the jagged rim of hexagons.
   * @param {Area} area
   * @returns {Area}
   */
  cover([x, y, width, height]) {
    const [across, down] = this.pitch;
    return [x * across, y * down, width * across, height * down];
  }

  /**
   * @param {Point} position
   * @returns {Point}
   */
  cellAt(position) {
    /** @type {Point} */
    const rough = [Math.floor(position[0] / this.pitch[0]), Math.floor(position[1] / this.pitch[1])];
    if (!this.hexagons) return rough;
    const away = (/** @type {Point} */ cell) => distance(this.centre(cell), position);
    return around(rough).reduce((best, cell) => (away(cell) < away(best) ? cell : best), rough);
  }

  /**
   * Which way a digit of a flow field points, if it is a direction.
   * @param {string} digit
   * @returns {Point | undefined}
   */
  direction(digit) {
    const compass = COMPASS[digit];
    if (!compass || !this.hexagons || compass[1 - this.#along] === 0) return compass;
    return this.#oriented(compass[this.#along] / 2, compass[1 - this.#along] * HEX_PITCH);
  }

  /**
   * Where a step from `from` to `to` leads in the plane: to `to` itself, or past the map's edge if it crosses a seam.
   * Null if the two are no neighbours, so that only a link can join them.
   * @param {Point} from
   * @param {Point} to
   */
  step(from, to) {
    const unrolled = /** @type {Point} */ (
      to.map((value, axis) => {
        const length = this.area[2 + axis];
        return this.wraps[axis] ? value - length * Math.round((value - from[axis]) / length) : value;
      })
    );
    return distance(this.centre(from), this.centre(unrolled)) < 1.5 ? unrolled : null;
  }

  /**
   * The cells from `from` to `to`, joined side to side so that nothing can slip through a wall drawn along them.
   * @param {Point} from
   * @param {Point} to
   * @returns {Point[]}
   */
  stroke(from, to) {
    if (!this.hexagons) return stroke(from, to);
    const [begin, end] = [this.centre(from), this.centre(to)];
    const samples = Math.ceil(distance(begin, end) * 4);
    const cells = Array.from({ length: samples }, (_, index) => this.cellAt(between(begin, end, index / samples)));
    return [...cells, to].filter((cell, index, all) => index === 0 || !same(cell, all[index - 1]));
  }
}

/**
 * @param {Point} cell
 * @returns {Point[]}
 */
const around = ([x, y]) => AROUND.map(([dx, dy]) => [x + dx, y + dy]);

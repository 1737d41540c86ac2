// The page's own picture of the open map: what each cell holds, and what that costs.

import { contains } from "./geometry.js";
import { Grid } from "./grid.js";

/** Terrains to paint with, tried in order, on a map that has no wall or no dear ground of its own. */
const SPARE_WALLS = "#X@";
const SPARE_GROUNDS = "~%:";
const MOST_BRUSHES = 24;

/** @typedef {{terrain: string, cost: number, isSpare?: boolean}} Brush A spare one has a cost that the map lacks. */

export class World {
  /** Each terrain as text; a cell holds an index into this. @type {string[]} */
  terrains = [];
  /** @type {Map<string | number | boolean, number>} */
  #indexes = new Map();
  /** Each terrain as the server wrote it. @type {(string | number | boolean)[]} */
  #written = [];
  /** The rest of the map as it was downloaded. */
  #settings;
  #hasTextRows;

  /**
   * @param {MapInfo} info
   * @param {Upload} upload
   */
  constructor(info, { grid, ...upload }) {
    this.#settings = upload;
    this.#hasTextRows = typeof grid[0] === "string";
    this.grid = new Grid(info);
    this.costs = upload.costs ?? info.costs;
    this.profiles = info.profiles ?? {};
    this.links = upload.links ?? [];
    this.fences = upload.fences ?? [];
    /** @type {Area[]} */
    this.floors = (upload.floors ?? []).map(([x, y, width = 1, height = 1]) => [x, y, width, height]);
    this.area = this.grid.area;
    /** The costs of terrains that the page added in order to paint. @type {CostTable} */
    this.addedCosts = {};
    this.cells = new Uint16Array(info.width * info.height);
    let next = 0;
    for (const row of grid) for (const terrain of row) this.cells[next++] = this.#indexOf(terrain);
  }

  /** @param {string | number | boolean} terrain */
  #indexOf(terrain) {
    let index = this.#indexes.get(terrain);
    if (index === undefined) {
      index = this.#indexes.get(String(terrain)) ?? this.terrains.push(String(terrain)) - 1;
      this.#written[index] ??= terrain;
      this.#indexes.set(terrain, index).set(String(terrain), index);
    }
    return index;
  }

  /** @param {Point} point */
  #offset([x, y]) {
    return (y - this.area[1]) * this.area[2] + x - this.area[0];
  }

  /** @param {Point} point */
  terrainAt(point) {
    return this.terrains[this.cells[this.#offset(point)]];
  }

  /**
   * @param {Point} point
   * @param {string} terrain
   */
  set(point, terrain) {
    this.cells[this.#offset(point)] = this.#indexOf(terrain);
  }

  /** The map as it is now, as the body of an upload. */
  toUpload() {
    const [, , width, height] = this.area;
    const asText = this.#hasTextRows && this.terrains.every((terrain) => [...terrain].length === 1);
    const grid = Array.from({ length: height }, (_, y) => {
      const row = Array.from(this.cells.subarray(y * width, (y + 1) * width), (index) => this.#written[index]);
      return asText ? row.join("") : row;
    });
    const costs = Object.keys(this.addedCosts).length ? { ...asTable(this.costs), ...this.addedCosts } : this.costs;
    return { ...this.#settings, ttl_seconds: undefined, costs, grid };
  }

  /**
   * The cost of entering a terrain: infinite if it is blocked.
   * @param {string} terrain
   * @param {string} profile
   */
  cost(terrain, profile) {
    const layers = [this.profiles[profile]?.costs ?? {}, this.addedCosts, this.costs];
    const tables = layers.map(asTable);
    const named = tables.map((table) =>
      Object.hasOwn(table, terrain) ? table[terrain] : table.values && ownCost(terrain),
    );
    const others = tables.map((table) => table.other);
    const cost = [...named, ...others].find((entry) => entry !== undefined);
    return typeof cost === "number" ? cost : Infinity;
  }

  /** Whether a cell is on a floor, or on a map that has none. No unit can enter any other. @param {Point} cell */
  has(cell) {
    return (this.floors.length ? this.floors : [this.area]).some((area) => contains(area, cell));
  }

  /**
   * Whether a fence can be crossed, at the cost of its terrain.
   * @param {Ends} fence
   * @param {string} profile
   */
  isRiver({ terrain }, profile) {
    return terrain !== undefined && terrain !== null && this.cost(`${terrain}`, profile) < Infinity;
  }

  /**
   * Whether all the cells under a unit are on the map and free.
   * @param {Point} position
   * @param {number} size
   * @param {string} profile
   */
  fits([x, y], size, profile) {
    const cells = Array.from(
      { length: size * size },
      (_, at) => /** @type {Point} */ ([x + (at % size), y + Math.floor(at / size)]),
    );
    return cells.every((cell) => this.has(cell) && this.cost(this.terrainAt(cell), profile) < Infinity);
  }

  /**
   * One brush for each of the map's terrains and for each other cost that it names, dearest first. A wall and dear
   * ground are always among them.
   * @param {string} profile
   * @returns {Brush[]}
   */
  brushes(profile) {
    const brush = (/** @type {string} */ terrain) => ({ terrain, cost: this.cost(terrain, profile) });
    const known = this.terrains.map(brush);
    // Of `1` and `#`, a map of characters gets the second.
    const isOfAnotherKind = (/** @type {string} */ terrain) =>
      Number(/^\d/.test(terrain) !== /^\d/.test(this.terrains[0]));
    const named = Object.keys(asTable(this.costs)).filter((key) => key !== "other" && key !== "values");
    for (const unused of named
      .sort((a, b) => isOfAnotherKind(a) - isOfAnotherKind(b))
      .slice(0, 1000)
      .map(brush)) {
      if (!known.some(({ cost }) => cost === unused.cost)) known.push(unused);
    }
    const free = known.filter(({ cost }) => cost < Infinity).map(({ cost }) => cost);
    const tables = [this.costs, ...Object.values(this.profiles).map(({ costs }) => costs ?? {})].map(asTable);
    /** @type {(spares: string, cost: number) => Brush[]} */
    const spare = (spares, cost) =>
      [...spares]
        .filter((terrain) => !this.#indexes.has(terrain) && tables.every((table) => !(terrain in table)))
        .slice(0, 1)
        .map((terrain) => ({ terrain, cost, isSpare: true }));
    const wall = free.length === known.length ? spare(SPARE_WALLS, Infinity) : [];
    const ground = new Set(free).size < 2 ? spare(SPARE_GROUNDS, free.length ? Math.min(free[0] * 3, 10_000) : 1) : [];
    const all = [...known, ...wall, ...ground].sort((a, b) => Number(b.cost > a.cost) - Number(b.cost < a.cost));
    return all.length > MOST_BRUSHES ? [all[0], ...all.slice(1 - MOST_BRUSHES)] : all;
  }
}

/**
 * @param {Costs} costs
 * @returns {CostTable}
 */
const asTable = (costs) => (costs === "values" ? { values: true } : costs);

/**
 * What a terrain costs under `"costs": "values"`.
 * @param {string} terrain
 */
function ownCost(terrain) {
  const value = Number.parseFloat(terrain);
  if (Number.isNaN(value)) return undefined;
  return value > 0 ? value : "blocked";
}

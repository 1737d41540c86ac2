// The page's own picture of the open map: what each cell holds, and what that costs.

/** Terrains to paint with, tried in order, on a map that has no wall or no dear ground of its own. */
const SPARE_WALLS = "#X@";
const SPARE_GROUNDS = "~%:";
const MOST_BRUSHES = 24;

/** @typedef {{terrain: string, cost: number}} Brush */

export class World {
  /** Each terrain as text; a cell holds an index into this. @type {string[]} */
  terrains = [];
  /** @type {Map<string | number | boolean, number>} */
  #indexes = new Map();

  /**
   * @param {MapInfo} info
   * @param {Upload} upload
   */
  constructor(info, upload) {
    this.costs = upload.costs ?? info.costs;
    this.profiles = info.profiles ?? {};
    this.links = upload.links ?? [];
    this.fences = upload.fences ?? [];
    /** @type {Area} */
    this.area = [...info.origin, info.width, info.height];
    /** The costs of terrains that the page added in order to paint. @type {CostTable} */
    this.addedCosts = {};
    this.cells = new Uint16Array(info.width * info.height);
    let next = 0;
    for (const row of upload.grid) for (const terrain of row) this.cells[next++] = this.#indexOf(terrain);
  }

  /** @param {string | number | boolean} terrain */
  #indexOf(terrain) {
    let index = this.#indexes.get(terrain);
    if (index === undefined) {
      index = this.#indexes.get(String(terrain)) ?? this.terrains.push(String(terrain)) - 1;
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

  /**
   * The cost of entering a terrain: infinite if it is blocked.
   * @param {string} terrain
   * @param {string} profile
   */
  cost(terrain, profile) {
    const layers = [this.profiles[profile]?.costs ?? {}, this.addedCosts, this.costs];
    /** @type {CostTable[]} */
    const tables = layers.map((costs) => (costs === "values" ? { values: true } : costs));
    const named = tables.map((table) => table[terrain] ?? (table.values && ownCost(terrain)));
    const others = tables.map((table) => table.other);
    const cost = [...named, ...others].find((entry) => entry !== undefined);
    return typeof cost === "number" ? cost : Infinity;
  }

  /**
   * One brush for each of the map's terrains, dearest first, always with a wall and dear ground among them.
   * @param {string} profile
   * @returns {Brush[]}
   */
  brushes(profile) {
    const known = this.terrains.map((terrain) => ({ terrain, cost: this.cost(terrain, profile) }));
    const free = known.filter(({ cost }) => cost < Infinity).map(({ cost }) => cost);
    /** @type {(spares: string, cost: number) => Brush[]} */
    const spare = (spares, cost) =>
      [...spares]
        .filter((terrain) => !this.#indexes.has(terrain))
        .slice(0, 1)
        .map((terrain) => ({ terrain, cost }));
    const wall = free.length === known.length ? spare(SPARE_WALLS, Infinity) : [];
    const ground = new Set(free).size < 2 ? spare(SPARE_GROUNDS, free.length ? Math.min(free[0] * 3, 10_000) : 1) : [];
    const all = [...known, ...wall, ...ground].sort((a, b) => Number(b.cost > a.cost) - Number(b.cost < a.cost));
    return all.length > MOST_BRUSHES ? [all[0], ...all.slice(1 - MOST_BRUSHES)] : all;
  }
}

/**
 * What a terrain costs under `"costs": "values"`.
 * @param {string} terrain
 */
function ownCost(terrain) {
  const value = Number.parseFloat(terrain);
  if (Number.isNaN(value)) return undefined;
  return value > 0 ? value : "blocked";
}

// The ground. It is kept as tiles of one pixel a cell, so a frame costs the same on any size of map.

import { clamp, overlap } from "../geometry.js";
import { short } from "../words.js";
import { bitmap, pixel } from "./pen.js";

/** @import { World } from "../world.js" */
/** @import { Bitmap, Pen } from "./pen.js" */

const TILE = 256;
const WALL = [23, 25, 31];
/** From the cheapest ground to the dearest. The step view is pale, since yellow there marks the next cell. */
const GROUND = {
  walk: [
    [248, 220, 124],
    [150, 92, 38],
  ],
  steps: [
    [255, 255, 255],
    [176, 150, 122],
  ],
};

/**
 * @param {number} cost
 * @param {number} cheapest
 * @param {View} view
 */
export function terrainColour(cost, cheapest, view) {
  if (cost === Infinity) return WALL;
  const [light, dark] = GROUND[view === "steps" ? view : "walk"];
  const depth = clamp(1 - Math.sqrt(cheapest / cost), 0, 1);
  return light.map((part, i) => Math.round(part + (dark[i] - part) * depth));
}

/** The tiles of one map, as one profile and one view colour it. */
class Ground {
  /** @type {Map<string, Bitmap>} */
  #tiles = new Map();
  /** @type {number[]} */
  #pixels = [];

  /**
   * @param {World} world
   * @param {string} profile
   * @param {View} view
   */
  constructor(world, profile, view) {
    this.world = world;
    this.profile = profile;
    this.view = view;
    this.cheapest = Math.min(...world.brushes(profile).map(({ cost }) => cost));
  }

  /**
   * The corner of the tile that holds a cell.
   * @param {Point} cell
   * @returns {Point}
   */
  corner([x, y]) {
    const [left, top] = this.world.area;
    return [x - ((x - left) % TILE), y - ((y - top) % TILE)];
  }

  /** @param {Point} corner */
  tile(corner) {
    const tile = this.#tiles.get(`${corner}`) ?? this.#build(corner);
    this.#tiles.set(`${corner}`, tile);
    return tile;
  }

  /** @param {Point} corner */
  #build(corner) {
    const { area, floors, cells, terrains } = this.world;
    for (const terrain of terrains.slice(this.#pixels.length)) {
      this.#pixels.push(pixel(terrainColour(this.world.cost(terrain, this.profile), this.cheapest, this.view)));
    }
    const tile = overlap(area, [...corner, TILE, TILE]);
    return bitmap(tile[2], tile[3], (pixels) => {
      // What lies outside every floor stays clear.
      for (const [left, top, width, height] of floors.length ? floors.map((floor) => overlap(floor, tile)) : [tile]) {
        for (let y = top; y < top + height; y++) {
          const [from, to] = [(y - area[1]) * area[2] - area[0], (y - tile[1]) * tile[2] - tile[0]];
          for (let x = left; x < left + width; x++) pixels[to + x] = this.#pixels[cells[from + x]];
        }
      }
    });
  }

  /** @param {Point} cell */
  forget(cell) {
    this.#tiles.delete(`${this.corner(cell)}`);
  }
}

/** @type {Ground | undefined} */
let ground;

/** Has the next frame show a cell's new terrain. @param {Point} cell */
export const repaint = (cell) => ground?.forget(cell);

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {string} profile
 * @param {View} view
 */
export function drawTerrain(pen, world, profile, view) {
  if (ground?.world !== world || ground.profile !== profile || ground.view !== view)
    ground = new Ground(world, profile, view);
  const [left, top, width, height] = overlap(world.area, pen.visible);
  if (!width || !height) return;
  const first = ground.corner([left, top]);
  for (let y = first[1]; y < top + height; y += TILE) {
    for (let x = first[0]; x < left + width; x += TILE) pen.picture(ground.tile([x, y]), [x, y]);
  }
}

/**
 * Writes the cost on all but the cheapest ground, so that it is not told by its colour alone.
 * @param {Pen} pen
 */
export function drawCosts(pen) {
  if (!ground || pen.scale < 24) return;
  const { world, profile, cheapest } = ground;
  const [left, top, width, height] = overlap(world.area, pen.visible);
  const style = { size: Math.max(10, pen.scale * 0.28), colour: "#3d2206b3" };
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) {
      const cost = world.cost(world.terrainAt([x, y]), profile);
      if (cost > cheapest && cost < Infinity && world.has([x, y])) pen.text(`×${short(cost)}`, pen.at([x, y]), style);
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Area} area
 */
export function drawGridLines(pen, area) {
  if (pen.scale < 8 || pen.grid.hexagons) return;
  const [left, top, width, height] = overlap(area, pen.visible);
  if (!width || !height) return;
  pen.context.fillStyle = "#6b625030";
  for (let x = left; x <= left + width; x++) {
    const [screenX, screenY, , length] = pen.box([x, top, 0, height]);
    pen.context.fillRect(screenX, screenY, 1, length);
  }
  for (let y = top; y <= top + height; y++) {
    const [screenX, screenY, length] = pen.box([left, y, width, 0]);
    pen.context.fillRect(screenX, screenY, length, 1);
  }
}

/** Marks the sides of the map that meet. @param {Pen} pen */
export function drawSeams(pen) {
  const [x, y, width, height] = pen.box(pen.grid.area);
  const gap = 4 + (pen.grid.hexagons ? pen.scale / 4 : 0);
  /** @type {Point[][]} */
  const seams = [];
  if (pen.grid.wraps[0])
    for (const at of [x - gap, x + width + gap])
      seams.push([
        [at, y],
        [at, y + height],
      ]);
  if (pen.grid.wraps[1])
    for (const at of [y - gap, y + height + gap])
      seams.push([
        [x, at],
        [x + width, at],
      ]);
  pen.lines(seams, "#0e7490", 2.5, [6, 7]);
}

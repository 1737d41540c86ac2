// The move range, the flow field, what is in sight, and the regions.

import { contains, overlap } from "../geometry.js";
import { short } from "../words.js";
import { arrow, bitmap, pixel } from "./pen.js";

/** @import { Bitmap, Pen } from "./pen.js" */
/** @typedef {[x: number, y: number, cost: number][]} Range */

const BLUE = "#12307f";
/** The least distance between a flow field's arrows, in pixels. */
const ARROW_SPACING = 14;

/** @type {WeakMap<Range, {picture: Bitmap, corner: Point}>} */
const rangePictures = new WeakMap();

/** @param {Range} cells */
function rangePicture(cells) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of cells)
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  const width = right - left + 1;
  const tint = pixel([125, 185, 255, 205]);
  const picture = bitmap(width, bottom - top + 1, (pixels) => {
    for (const [x, y] of cells) pixels[(y - top) * width + x - left] = tint;
  });
  return { picture, corner: /** @type {Point} */ ([left, top]) };
}

/**
 * @param {Pen} pen
 * @param {Range} cells
 */
export function drawRange(pen, cells) {
  const drawn = rangePictures.get(cells) ?? rangePicture(cells);
  rangePictures.set(cells, drawn);
  pen.picture(drawn.picture, drawn.corner);
  if (pen.scale < 24) return;
  const style = { size: Math.max(10, pen.scale * 0.28), colour: BLUE };
  for (const [x, y, cost] of cells) if (pen.sees([x, y])) pen.text(short(cost), pen.at([x, y]), style);
}

/** Pale tints, on which the path and the marks stay clear. Regions take them in turn. */
const REGION_TINTS = [
  [185, 235, 185],
  [255, 170, 195],
  [150, 205, 255],
  [205, 180, 255],
  [255, 190, 130],
  [140, 225, 220],
  [235, 235, 235],
].map((tint) => pixel(tint));

/** @type {WeakMap<Regions, Bitmap>} */
const regionPictures = new WeakMap();

/**
 * @param {Pen} pen
 * @param {Regions} regions
 */
export function drawRegions(pen, regions) {
  const [left, top, width, height] = regions.area;
  const tints = () =>
    regions.labels.flat().map((label) => (label === null ? 0 : REGION_TINTS[label % REGION_TINTS.length]));
  const picture = regionPictures.get(regions) ?? bitmap(width, height, (pixels) => pixels.set(tints()));
  regionPictures.set(regions, picture);
  pen.picture(picture, [left, top]);
}

/**
 * When cells are small, only every so many get an arrow.
 * @param {Pen} pen
 * @param {{area: Area, directions: string[]}} flow
 */
export function drawFlow(pen, { area, directions }) {
  const stride = Math.ceil(ARROW_SPACING / pen.scale);
  const length = pen.scale * stride * 0.5;
  const [left, top, width, height] = overlap(area, pen.visible);
  for (let y = Math.ceil(top / stride) * stride; y < top + height; y += stride) {
    const arrows = [];
    for (let x = Math.ceil(left / stride) * stride; x < left + width; x += stride) {
      const direction = pen.grid.direction(directions[y - area[1]][x - area[0]]);
      if (direction) arrows.push(...arrow(pen.at([x, y]), direction, length));
    }
    pen.lines(arrows, `${BLUE}b0`, Math.max(1, length / 13));
  }
}

/**
 * Lays fog over all that is out of sight.
 * @param {Pen} pen
 * @param {Sight} sight
 */
export function drawFog(pen, { area, rows }) {
  const [map, fog] = [pen.grid.area, pixel([70, 78, 102, 170])];
  const [left, top, width, height] = overlap(map, pen.visible);
  if (!width || !height) return;
  const picture = bitmap(width, height, (pixels) => {
    pixels.fill(fog);
    for (const [row, cells] of rows.entries()) {
      // The area may run over a seam.
      const y = map[1] + ((area[1] + row - map[1]) % map[3]) - top;
      for (let column = 0; column < cells.length; column++) {
        const x = map[0] + ((area[0] + column - map[0]) % map[2]) - left;
        if (cells[column] === "1" && contains([0, 0, width, height], [x, y])) pixels[y * width + x] = 0;
      }
    }
  });
  pen.picture(picture, [left, top]);
}

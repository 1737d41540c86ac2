// What stands on the map: links, fences, the path, its ends and the character.

import { clamp } from "../geometry.js";
import { arrow, INK } from "./pen.js";

/** @import { Pen } from "./pen.js" */

const PATH = "#1d4ed8";
const LINK = "#9333ea";
const FENCE = "#7c2d12";
const CHARACTER = "#16a34a";
const FLAG = "#dc2626";

/**
 * @param {Ends} ends
 * @returns {Point}
 */
const heading = ({ from, to }) => [to[0] - from[0], to[1] - from[1]];

/**
 * @param {Pen} pen
 * @param {Ends[]} links
 */
export function drawLinks(pen, links) {
  const seen = links.filter(({ from, to }) => pen.sees(from) || pen.sees(to));
  const width = clamp(pen.scale / 16, 1, 3);
  pen.lines(
    seen.map(({ from, to }) => [pen.at(from), pen.at(to)]),
    LINK,
    width,
    [width * 2, width * 3],
  );
  const radius = Math.max(2, pen.scale * 0.2);
  for (const link of seen) {
    pen.disc(pen.at(link.from), radius, LINK);
    if (link.one_way) pen.lines(arrow(pen.at(link.to), heading(link), radius * 3), LINK, width * 1.5);
    else pen.disc(pen.at(link.to), radius, LINK);
  }
}

/**
 * A one-way fence has an arrow in the direction that is still open.
 * @param {Pen} pen
 * @param {Ends[]} fences
 */
export function drawFences(pen, fences) {
  const lines = fences
    .filter(({ from, to }) => pen.sees(from) || pen.sees(to))
    .flatMap((fence) => {
      const [dx, dy] = heading(fence);
      const along = (/** @type {number} */ side) =>
        pen.at(fence.from, (1 + dx + dy * side) / 2, (1 + dy + dx * side) / 2);
      return [[along(-1), along(1)], ...(fence.one_way ? arrow(along(0), [-dx, -dy], pen.scale / 2) : [])];
    });
  pen.lines(lines, FENCE, clamp(pen.scale / 10, 1, 6));
}

/**
 * @param {Pen} pen
 * @param {Point[]} path
 * @param {number} size the unit's; the line follows its middle
 * @param {boolean} faint whether figures must stay legible over it
 */
export function drawPath(pen, path, size, faint) {
  if (path.length < 2) return;
  const line = [path.map((cell) => pen.at(cell, size / 2))];
  const width = clamp(pen.scale * 0.14, 2.5, 14);
  if (!faint) pen.lines(line, "#ffffffd0", width + 3);
  pen.lines(line, faint ? `${PATH}55` : PATH, width);
}

/** Marks keep a size that can be seen and grabbed, however small the cells. @param {number} side of the cells marked, in pixels */
export const markRadius = (side) => Math.max(7, side * 0.4);

/**
 * @param {Pen} pen
 * @param {Point} centre on the screen
 * @param {number} radius
 */
export function drawCharacter(pen, [x, y], radius) {
  pen.disc([x, y], radius + 1.5, "#fff");
  pen.disc([x, y], radius, CHARACTER);
  for (const side of [-1, 1]) {
    pen.disc([x + side * radius * 0.36, y - radius * 0.2], radius * 0.26, "#fff");
    pen.disc([x + side * radius * 0.36, y - radius * 0.17], radius * 0.13, INK);
  }
}

/**
 * Where the character set out from.
 * @param {Pen} pen
 * @param {Point} centre on the screen
 * @param {number} radius
 */
export function drawStart(pen, centre, radius) {
  pen.disc(centre, radius * 0.65, CHARACTER);
  pen.disc(centre, radius * 0.38, "#fff");
}

/**
 * A flag, or a cross if the goal cannot be reached.
 * @param {Pen} pen
 * @param {Point} centre on the screen
 * @param {number} radius
 * @param {boolean} reachable
 */
export function drawGoal(pen, [x, y], radius, reachable) {
  /** @type {(across: number, down: number) => Point} */
  const point = (across, down) => [x + across * radius, y + down * radius];
  pen.disc([x, y], radius + 1.5, "#fff");
  pen.disc([x, y], radius, FLAG);
  if (reachable) {
    pen.lines([[point(-0.3, 0.55), point(-0.3, -0.52), point(0.5, -0.2), point(-0.3, 0.12)]], "#fff", radius * 0.16);
    pen.context.fillStyle = "#fff";
    pen.context.fill();
  } else {
    pen.lines(
      [
        [point(-0.38, -0.38), point(0.38, 0.38)],
        [point(0.38, -0.38), point(-0.38, 0.38)],
      ],
      "#fff",
      radius * 0.24,
    );
  }
}

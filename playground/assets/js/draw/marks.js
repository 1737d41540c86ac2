// What stands on the map: links, fences, the path, its ends and the character.

import { between, clamp, same } from "../geometry.js";
import { arrow, INK } from "./pen.js";

/** @import { Pen } from "./pen.js" */

export const PATH = "#1d4ed8";
const LINK = "#9333ea";
const FENCE = "#7c2d12";
const RIVER = "#0ea5e9";
const CHARACTER = "#16a34a";
export const FLAG = "#dc2626";

/**
 * @param {Point} from
 * @param {Point} to
 * @returns {Point}
 */
export const heading = (from, to) => [to[0] - from[0], to[1] - from[1]];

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
    if (link.one_way)
      pen.lines(arrow(pen.at(link.to), heading(pen.at(link.from), pen.at(link.to)), radius * 3), LINK, width * 1.5);
    else pen.disc(pen.at(link.to), radius, LINK);
  }
}

/**
 * A one-way fence has an arrow in the direction that is still open.
 * @param {Pen} pen
 * @param {Ends[]} fences
 * @param {(fence: Ends) => boolean} isRiver
 */
export function drawFences(pen, fences, isRiver) {
  const seen = fences.filter(({ from, to }) => pen.sees(from) || pen.sees(to));
  const linesOf = (/** @type {Ends} */ fence) => {
    const [here, there] = [fence.from, pen.grid.step(fence.from, fence.to) ?? fence.to].map((cell) => pen.at(cell));
    const [[x, y], [dx, dy]] = [between(here, there, 0.5), heading(here, there)];
    /** @type {(side: number) => Point} */
    const end = (side) => [x - (dy * side * pen.grid.side) / 2, y + (dx * side * pen.grid.side) / 2];
    return [[end(-1), end(1)], ...(fence.one_way ? arrow([x, y], [-dx, -dy], pen.scale / 2) : [])];
  };
  pen.lines(seen.filter(isRiver).flatMap(linesOf), RIVER, clamp(pen.scale / 5, 1.5, 12));
  pen.lines(seen.filter((fence) => !isRiver(fence)).flatMap(linesOf), FENCE, clamp(pen.scale / 10, 1, 6));
}

/**
 * @param {Pen} pen
 * @param {Point[]} path
 * @param {number} size the unit's; the line follows its middle
 * @param {boolean} faint whether figures must stay legible over it
 */
export function drawPath(pen, path, size, faint) {
  if (path.length < 2) return;
  const at = (/** @type {Point} */ cell) => pen.at(cell, size / 2);
  /** @type {[walked: Point[][], leaps: Point[][]]} */
  const [walked, leaps] = [[[at(path[0])]], []];
  for (const [index, to] of path.slice(1).entries()) {
    const from = path[index];
    const [ahead, behind] = [pen.grid.step(from, to), pen.grid.step(to, from)];
    if (!ahead || !behind) {
      leaps.push(arc(at(from), at(to)));
      walked.push([]);
    } else if (!same(ahead, to)) {
      // The step leaves the map at one side, and comes in at the other.
      walked.at(-1)?.push(between(at(from), at(ahead), 0.8));
      walked.push([between(at(to), at(behind), 0.8)]);
    }
    walked.at(-1)?.push(at(to));
  }
  const width = clamp(pen.scale * 0.14, 2.5, 14);
  if (!faint) pen.lines([...walked, ...leaps], "#ffffffd0", width + 3);
  pen.lines(walked, faint ? `${PATH}55` : PATH, width);
  pen.lines(leaps, LINK, width, [0.1, width * 1.8]);
}

/**
 * A curve that shows a leap through the air.
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
function arc(from, to) {
  const [dx, dy] = heading(from, to);
  return Array.from({ length: 25 }, (_, index) => {
    const [[x, y], rise] = [between(from, to, index / 24), (index / 24) * (1 - index / 24)];
    return [x + dy * rise, y - dx * rise];
  });
}

/** Marks keep a size that can be seen and grabbed, however small the cells. @param {number} side of the cells marked, in pixels */
export const markRadius = (side) => Math.max(7, side * 0.4);

/**
 * @param {Pen} pen
 * @param {Point} centre on the screen
 * @param {number} radius
 */
export function drawCharacter(pen, [x, y], radius, colour = CHARACTER) {
  pen.disc([x, y], radius + 1.5, "#fff");
  pen.disc([x, y], radius, colour);
  drawEyes(pen, [x, y], radius);
}

/**
 * @param {Pen} pen
 * @param {Point} centre of the face, on the screen
 * @param {number} radius
 */
export function drawEyes(pen, [x, y], radius) {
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
export function drawGoal(pen, [x, y], radius, reachable, colour = FLAG) {
  /** @type {(across: number, down: number) => Point} */
  const point = (across, down) => [x + across * radius, y + down * radius];
  pen.disc([x, y], radius + 1.5, "#fff");
  pen.disc([x, y], radius, colour);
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

// Where the character stands at the end of each turn.

import { same } from "../geometry.js";
import { PATH } from "./marks.js";

/**
 * Numbers the turns from 1. A cell on which several end shows the first and the last.
 * @param {import("./pen.js").Pen} pen
 * @param {PathResult} result
 * @param {number} size the unit's
 */
export function drawTurnEnds(pen, { path, turn_ends: ends = [] }, size) {
  const radius = Math.max(7, pen.scale * 0.28);
  let first = 1;
  for (const [index, cell] of ends.entries()) {
    const turn = index + 1;
    if (ends[turn] && same(ends[turn], cell)) continue;
    const label = first < turn ? `${first}–${turn}` : `${turn}`;
    first = turn + 1;
    if (!pen.sees(cell)) continue;
    // The character and the flag have the middle of the path's ends.
    const aside = same(cell, path[0]) || same(cell, path[path.length - 1]) ? radius * 1.4 : 0;
    const [x, y] = pen.at(cell, size / 2);
    /** @type {Point} */
    const centre = [x - aside, y + aside];
    pen.disc(centre, radius + 1.5, "#fff");
    pen.disc(centre, radius, PATH);
    pen.text(label, centre, { size: radius * 1.35, colour: "#fff", bold: true, room: radius * 1.7 });
  }
}

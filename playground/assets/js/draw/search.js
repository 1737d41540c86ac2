// A moment of a traced search: the open and closed cells, their figures and their parents.

import { overlap } from "../geometry.js";
import { short } from "../words.js";
import { heading } from "./marks.js";
import { arrow, INK } from "./pen.js";

/** @import { Moment, Visit } from "../replay.js" */
/** @import { Pen } from "./pen.js" */

/** The smallest cell, in pixels, that has room for G, H and F. */
export const LEGIBLE_CELL = 28;
export const ROOMY_CELL = 60;

// The legend in playground.css repeats these.
const NEXT = "#ffe14d";
const OPEN = "#d3f3dc";
const OPEN_BORDER = "#23824a";
const CLOSED = "#c9d3e6";
const CHANGED = "#c4101b";

/**
 * @param {Pen} pen
 * @param {Moment} moment
 */
export function drawLists(pen, { open, closed, next }) {
  const bordered = pen.scale >= 10;
  for (const { node } of closed) if (pen.sees(node.at)) pen.fill(node.at, bordered ? CLOSED : "#8fa3cc");
  for (const { node, before } of open) {
    if (!pen.sees(node.at)) continue;
    pen.fill(node.at, bordered ? OPEN : OPEN_BORDER);
    if (bordered && before) pen.frame(node.at, CHANGED, 2);
    else if (bordered) pen.frame(node.at, OPEN_BORDER, 1, [2, 4]);
  }
  if (next && bordered) {
    pen.fill(next.node.at, NEXT);
    pen.frame(next.node.at, INK, pen.scale < ROOMY_CELL ? 1.5 : 3);
  } else if (next) {
    pen.disc(pen.at(next.node.at), 6, INK);
    pen.disc(pen.at(next.node.at), 4.5, NEXT);
  }
}

/**
 * Joins each jump point to its parent, by the way that the jump took: diagonally, and then straight.
 * @param {Pen} pen
 * @param {Moment} moment
 */
export function drawJumps(pen, { open, closed }) {
  for (const { node, parent, change } of [...closed, ...open]) {
    if (!parent || !(pen.sees(node.at) || pen.sees(parent))) continue;
    const [dx, dy] = heading(parent, node.at);
    const slant = Math.min(Math.abs(dx), Math.abs(dy));
    const bend = pen.at([parent[0] + Math.sign(dx) * slant, parent[1] + Math.sign(dy) * slant]);
    pen.lines([[pen.at(parent), bend, pen.at(node.at)]], change ? `${CHANGED}b0` : "#3c445480", change ? 2.5 : 1.5);
  }
}

/**
 * @param {Pen} pen
 * @param {Moment} moment
 */
export function drawFigures(pen, { open, closed }) {
  if (pen.scale < 14) return;
  for (const visit of [...closed, ...open]) if (pen.sees(visit.node.at)) drawVisit(pen, visit);
}

/**
 * @param {Pen} pen
 * @param {Visit} visit
 */
function drawVisit(pen, { node: { at, g, h, f }, parent, change, before }) {
  const { scale } = pen;
  const legible = scale >= LEGIBLE_CELL;
  const colour = change ? CHANGED : INK;
  if (parent) {
    const lines = arrow(
      pen.at(at, 0.5, legible ? 0.8 : 0.5),
      heading(pen.at(at), pen.at(pen.grid.step(at, parent) ?? parent)),
      scale * (legible ? 0.2 : 0.5),
    );
    pen.lines(lines, change ? CHANGED : "#3c4454", Math.max(1, scale / 45));
  }
  if (!legible) return;
  const small = { size: Math.max(9, scale * 0.18), room: scale * (pen.grid.hexagons ? 0.3 : 0.39) };
  const [left, right, top] = pen.grid.hexagons ? [0.18, 0.82, 0.27] : [0.09, 0.92, 0.2];
  // The corners of a small cell have no room for decimals.
  const corner = (/** @type {number} */ value) => short(scale < ROOMY_CELL && value >= 1 ? Math.round(value) : value);
  const fresh = change === "opened";
  pen.text(corner(g), pen.at(at, left, top), { ...small, colour, bold: Boolean(change), align: "left" });
  pen.text(corner(h), pen.at(at, right, top), { ...small, colour: fresh ? CHANGED : INK, bold: fresh, align: "right" });
  pen.text(short(f), pen.at(at, 0.5, 0.52), { size: Math.max(11, scale * 0.28), colour, bold: true });
  if (before && scale >= ROOMY_CELL) {
    // The old G, struck out under the new one.
    const old = short(before.g);
    const [x, y] = pen.at(at, left - (pen.grid.hexagons ? 0.12 : 0), top + 0.17);
    pen.text(old, [x, y], { size: scale * 0.14, room: scale * 0.22, colour: INK, align: "left" });
    pen.lines(
      [
        [
          [x, y],
          [x + Math.min(scale * 0.22, pen.context.measureText(old).width), y],
        ],
      ],
      INK,
      1,
    );
  }
}

/**
 * Numbers the columns and rows, so that a cell of the lists can be found.
 * @param {Pen} pen
 * @param {Area} area the map's
 */
export function drawRulers(pen, area) {
  const [left, top, width, height] = overlap(area, pen.visible);
  const [beside, above] = pen.box([left, top, 0, 0]).map((edge) => edge - 8 - (pen.grid.hexagons ? pen.scale / 2 : 0));
  const style = { size: 10, colour: "#5a6272" };
  if (above > 4) for (let x = left; x < left + width; x++) pen.text(`${x}`, [pen.at([x, top])[0], above], style);
  if (beside < 4) return;
  for (let y = top; y < top + height; y++)
    pen.text(`${y}`, [beside + 5, pen.at([left, y])[1]], { ...style, align: "right" });
}

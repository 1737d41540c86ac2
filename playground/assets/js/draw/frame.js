// One frame of the canvas, from the ground up.

import { same } from "../geometry.js";
import { drawCrowd } from "./crowd.js";
import { drawCharacter, drawFences, drawGoal, drawLinks, drawPath, drawStart, markRadius } from "./marks.js";
import { drawFlow, drawFog, drawRange } from "./overlays.js";
import { drawFigures, drawJumps, drawLists, drawRulers, LEGIBLE_CELL } from "./search.js";
import { drawCosts, drawGridLines, drawSeams, drawTerrain } from "./terrain.js";

/** @import { Pen } from "./pen.js" */
/** @import { State } from "../state.js" */

/**
 * @param {Pen} pen
 * @param {State} state
 */
export function drawFrame(pen, state) {
  const { world, view, rules, result, moment, range, flow, sight, crowd, cursor } = state;
  if (!world) return;
  drawTerrain(pen, world, rules.profile, view);
  if (!range && !flow) drawCosts(pen);
  if (range) drawRange(pen, range);
  if (sight) drawFog(pen, sight);
  if (moment && result?.stats.algorithm === "jps") drawJumps(pen, moment);
  if (moment) drawLists(pen, moment);
  drawGridLines(pen, world.area);
  drawSeams(pen);
  if (flow) drawFlow(pen, flow);
  drawFences(pen, world.fences);
  drawLinks(pen, world.links);
  const figures = view === "steps" && pen.scale >= LEGIBLE_CELL;
  if (result && !moment?.next) drawPath(pen, result.path, view === "steps" ? 1 : rules.size, figures);
  if (moment) drawFigures(pen, moment);
  if (figures) drawRulers(pen, world.area);
  if (cursor && pen.scale >= 5) {
    pen.frame(cursor, "#fff", 3.5);
    pen.frame(cursor, "#1d4ed8", 2);
  }
  if (view !== "crowd") drawEnds(pen, state, figures);
  else if (crowd) drawCrowd(pen, crowd, rules.size);
}

/**
 * @param {Pen} pen
 * @param {State} state
 * @param {boolean} figures whether cells show figures, for which a mark moves into their corner
 */
function drawEnds(pen, { view, start, goal, walk, result, rules, moment }, figures) {
  const size = view === "steps" ? 1 : rules.size;
  const visited = figures && moment ? [...moment.open, ...moment.closed] : [];
  /** @type {(cell: Point, side: number) => [centre: Point, radius: number]} */
  const mark = (cell, side) =>
    visited.some(({ node }) => same(node.at, cell))
      ? [pen.at(cell, 0.19, 0.81), pen.scale * 0.14]
      : [pen.at(cell, size / 2), markRadius(pen.scale * side)];
  const [home, radius] = mark(start, size);
  const character = walk ? pen.along(walk.stride, size) : home;
  if (size > 1) {
    drawFootprint(pen, character, size, "#16a34a40");
    if (!rules.flee) drawFootprint(pen, pen.at(goal, size / 2), size, "#dc262630");
  }
  if (walk) drawStart(pen, ...mark(start, 1));
  drawGoal(pen, ...mark(goal, 1), result?.status !== "no_path" && result?.status !== "closest");
  drawCharacter(pen, character, radius);
}

/**
 * @param {Pen} pen
 * @param {Point} centre on the screen
 * @param {number} size in cells
 * @param {string} colour
 */
function drawFootprint({ context, scale }, [x, y], size, colour) {
  context.fillStyle = colour;
  context.fillRect(x - (size * scale) / 2, y - (size * scale) / 2, size * scale, size * scale);
}

// The character, its start and its goal: where they are on the screen, for drawing them and for grabbing them.

import { distance, same } from "../geometry.js";
import { drawCharacter, drawGoal, drawStart, markRadius } from "./marks.js";
import { LEGIBLE_CELL } from "./search.js";

/** @import { Camera } from "../camera.js" */
/** @import { State } from "../state.js" */
/** @import { Pen } from "./pen.js" */
/** @typedef {[centre: Point, radius: number]} Mark */

/** The search is about single positions, whatever the size of the unit. @param {State} state */
export const shownSize = ({ view, rules }) => (view === "steps" ? 1 : rules.size);

/**
 * @param {Camera} camera
 * @param {State} state
 * @returns {{character: Mark, start: Mark, flag: Mark}}
 */
function endMarks(camera, state) {
  const [{ start, goal, walk, moment }, size] = [state, shownSize(state)];
  const visited = moment && camera.scale >= LEGIBLE_CELL ? [...moment.open, ...moment.closed] : [];
  /** A mark moves into the corner of a cell that shows figures. @type {(cell: Point, side: number) => Mark} */
  const mark = (cell, side) =>
    visited.some(({ node }) => same(node.at, cell))
      ? [camera.at(cell, 0.19, 0.81), camera.scale * 0.14]
      : [camera.at(cell, size / 2), markRadius(camera.scale * side)];
  const standing = walk?.cell ?? start;
  const character = mark(standing, size);
  // A character that stands on the goal holds the flag up, where it can still be seen and dragged.
  const [[x, y], radius] = character;
  const out = Math.max(radius * 0.95, 10);
  /** @type {Mark} */
  const held = [[x + out, y - out], Math.max(7, markRadius(camera.scale) * 0.65)];
  return { character, start: mark(start, 1), flag: same(standing, goal) ? held : mark(goal, 1) };
}

/**
 * The end that a press would grab, if any.
 * @param {Camera} camera
 * @param {State} state
 * @param {Point} screen
 * @returns {"start" | "goal" | null}
 */
export function endAt(camera, state, screen) {
  const { character, start, flag } = endMarks(camera, state);
  const away = (/** @type {Mark} */ [centre, radius]) => Math.max(0, distance(screen, centre) - radius);
  const [toStart, toGoal] = [Math.min(away(character), away(start)), away(flag)];
  // With a brush, the cells around a mark must stay within reach.
  if (Math.min(toStart, toGoal) <= (state.brush ? 0 : Math.max(7, camera.scale * 0.2))) {
    return toGoal <= toStart ? "goal" : "start";
  }
  const cell = camera.cellAt(screen);
  return same(cell, state.start) ? "start" : same(cell, state.goal) ? "goal" : null;
}

/**
 * @param {Pen} pen
 * @param {State} state
 */
export function drawEnds(pen, state) {
  const [{ goal, walk, result, rules }, size] = [state, shownSize(state)];
  const { character, start, flag } = endMarks(pen.camera, state);
  const centre = walk ? pen.along(walk.stride, size) : character[0];
  if (size > 1) {
    pen.square(centre, (size * pen.scale) / 2, "#16a34a40");
    if (!rules.flee) pen.square(pen.at(goal, size / 2), (size * pen.scale) / 2, "#dc262630");
  }
  if (walk) drawStart(pen, ...start);
  drawCharacter(pen, centre, character[1]);
  drawGoal(pen, ...flag, result?.status !== "no_path" && result?.status !== "closest");
}

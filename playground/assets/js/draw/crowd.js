// A crowd's units, each on its way between two cells, and their goals.

import { between } from "../geometry.js";
import { drawCharacter, drawEyes, drawGoal, FLAG, markRadius } from "./marks.js";
import { INK } from "./pen.js";

/** @import { Unit } from "../unit.js" */
/** @import { Pen } from "./pen.js" */

/** By team. playground.css repeats them. */
const COLOURS = ["#16a34a", "#2563eb"];
/** In cells. The server keeps two centres 0.7 apart, so only the rims of two units can overlap. */
const RADIUS = 0.35;

/**
 * @param {Pen} pen
 * @param {import("../crowd.js").Crowd} crowd
 * @param {number} size the unit size that the movement rules give
 */
export function drawCrowd(pen, { units, orders, target, clock: { now } }, size) {
  const errands = new Map(units.map(({ team, errand }) => [errand, team]));
  for (const [goal, team] of errands) if (goal) drawTeamGoal(pen, goal, team);
  for (const [team, { goal, range }] of orders.entries()) if (goal && !range) drawTeamGoal(pen, goal, team);
  const centreOf = (/** @type {Unit} */ unit) => pen.along(unit.stride(now), unit.size(size));
  const seen = units.filter(({ at }) => pen.sees(at));
  for (const unit of seen)
    drawUnit(pen, unit, centreOf(unit), Math.max(2, pen.scale * (unit.size(size) / 2 - 0.5 + RADIUS)));
  for (const unit of seen) if (unit.blocker) drawClash(pen, between(centreOf(unit), centreOf(unit.blocker), 0.5));
  if (target) drawCharacter(pen, pen.at(target), markRadius(pen.scale), FLAG);
}

/**
 * @param {Pen} pen
 * @param {Point} goal
 * @param {number} team
 */
function drawTeamGoal(pen, goal, team) {
  pen.frame(goal, COLOURS[team], 2);
  drawGoal(pen, pen.at(goal), markRadius(pen.scale) * 0.7, true, `${COLOURS[team]}a0`);
}

/**
 * A guard is square, and a runner has a ring.
 * @param {Pen} pen
 * @param {Unit} unit
 * @param {Point} centre on the screen
 * @param {number} radius
 */
function drawUnit(pen, { kind, team }, centre, radius) {
  if (kind === "guard") {
    pen.square(centre, radius * 1.25, "#fff");
    pen.square(centre, radius * 1.25 - 1.5, COLOURS[team]);
    return drawEyes(pen, centre, radius);
  }
  if (kind !== "runner") return drawCharacter(pen, centre, radius, COLOURS[team]);
  pen.disc(centre, radius + 1.5, INK);
  pen.disc(centre, radius * 0.9, COLOURS[team]);
  drawEyes(pen, centre, radius * 0.9);
}

/**
 * A red cross between a unit and the one that blocks it.
 * @param {Pen} pen
 * @param {Point} centre on the screen
 */
function drawClash(pen, centre) {
  drawGoal(pen, centre, Math.max(4, pen.scale * 0.22), false);
}

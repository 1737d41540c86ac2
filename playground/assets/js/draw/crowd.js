// A crowd's units, between two ticks, and their goals.

import { drawCharacter, drawGoal, FLAG, markRadius } from "./marks.js";

/** By squad. playground.css repeats them. */
const COLOURS = ["#16a34a", "#2563eb"];

/**
 * @param {import("./pen.js").Pen} pen
 * @param {import("../crowd.js").Crowd} crowd
 * @param {number} size of each unit
 */
export function drawCrowd(pen, { units, orders, target, progress }, size) {
  for (const [squad, { goal, range }] of orders.entries()) {
    if (!goal || range) continue;
    pen.frame(goal, COLOURS[squad], 2);
    drawGoal(pen, pen.at(goal), markRadius(pen.scale) * 0.7, true, `${COLOURS[squad]}a0`);
  }
  const radius = Math.max(2, pen.scale * size * 0.38);
  for (const { squad, from, at } of units) {
    if (pen.sees(at)) drawCharacter(pen, pen.along([from, at, progress], size), radius, COLOURS[squad]);
  }
  if (target) drawCharacter(pen, pen.at(target), markRadius(pen.scale), FLAG);
}

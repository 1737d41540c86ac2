// One frame of the canvas, from the ground up.

import { drawCrowd } from "./crowd.js";
import { drawEnds, shownSize } from "./ends.js";
import { drawFloors } from "./floors.js";
import { drawFences, drawLinks, drawPath } from "./marks.js";
import { drawFlow, drawFog, drawRange, drawRegions } from "./overlays.js";
import { drawFigures, drawJumps, drawLists, drawRulers, LEGIBLE_CELL } from "./search.js";
import { drawCosts, drawGridLines, drawSeams, drawTerrain } from "./terrain.js";
import { drawTurnEnds } from "./turns.js";

/** @import { Pen } from "./pen.js" */
/** @import { State } from "../state.js" */

/**
 * @param {Pen} pen
 * @param {State} state
 */
export function drawFrame(pen, state) {
  const { world, view, rules, result, moment, range, flow, sight, regions, crowd, cursor } = state;
  if (!world) return;
  const figures = view === "steps" && pen.scale >= LEGIBLE_CELL;
  drawTerrain(pen, world, rules.profile, view);
  if (regions) drawRegions(pen, regions);
  if (!range && !flow) drawCosts(pen);
  if (range) drawRange(pen, range);
  if (sight) drawFog(pen, sight);
  if (moment && result?.stats.algorithm === "jps") drawJumps(pen, moment);
  if (moment) drawLists(pen, moment);
  for (const area of world.floors.length ? world.floors : [world.area]) drawGridLines(pen, area);
  drawFloors(pen, world.floors, !figures);
  drawSeams(pen);
  if (flow) drawFlow(pen, flow);
  drawFences(pen, world.fences, (fence) => world.isRiver(fence, rules.profile));
  drawLinks(pen, world.links);
  if (result && !moment?.next) drawPath(pen, result.path, shownSize(state), figures);
  if (moment) drawFigures(pen, moment);
  if (figures) drawRulers(pen, world.area);
  if (cursor && pen.scale >= 5) {
    pen.frame(cursor, "#fff", 3.5);
    pen.frame(cursor, "#1d4ed8", 2);
  }
  if (view !== "crowd") drawEnds(pen, state);
  else if (crowd) drawCrowd(pen, crowd, rules.size);
  if (result) drawTurnEnds(pen, result, rules.size);
}

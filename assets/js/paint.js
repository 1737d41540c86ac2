// Painting shows at once, and reaches the server in as few edits as keep up with it.

import { repaint } from "./draw/terrain.js";
import { contains } from "./geometry.js";
import { fetchWorld } from "./maps.js";
import { replan, report } from "./queries.js";
import { state, update } from "./state.js";

/** @import { Copy } from "./copy.js" */
/** @typedef {{set: {area: Point, terrain: string}[], costs?: CostTable}} Unsent */

const MOST_CELLS_AN_EDIT = 1000;

/** What waits for an edit that is under way. @type {Map<Copy, Unsent>} */
const waiting = new Map();

/** Paints with the chosen brush. @param {Point[]} cells */
export function paint(cells) {
  const { copy, world, brush } = state;
  if (!copy || !world || !brush) return;
  const { terrain, cost } = brush;
  const unsent = waiting.get(copy) ?? { set: [] };
  for (const cell of cells) {
    if (!contains(world.area, cell) || world.terrainAt(cell) === terrain) continue;
    if (!world.terrains.includes(terrain)) {
      world.addedCosts[terrain] = cost === Infinity ? "blocked" : cost;
      unsent.costs = world.addedCosts;
    }
    world.set(cell, terrain);
    repaint(cell);
    unsent.set.push({ area: cell, terrain });
  }
  update();
  if (!waiting.has(copy)) send(copy, unsent);
}

/**
 * @param {Copy} copy
 * @param {Unsent} unsent
 */
async function send(copy, unsent) {
  waiting.set(copy, unsent);
  try {
    while (unsent.set.length && state.copy === copy) {
      const edit = { set: unsent.set.splice(0, MOST_CELLS_AN_EDIT), costs: unsent.costs };
      unsent.costs = undefined;
      await copy.edit(edit);
      replan();
    }
  } catch (error) {
    // Take back what the server did not get, so that the picture stays true.
    const world = await fetchWorld(copy).catch(() => state.world);
    if (state.copy === copy) {
      update({ world, brush: null });
      report(error);
    }
  }
  waiting.delete(copy);
}

// Painting shows at once, and reaches the server in as few edits as keep up with it.

import { repaint } from "./draw/terrain.js";
import { contains } from "./geometry.js";
import { fetchWorld } from "./maps.js";
import { replan, report } from "./queries.js";
import { state, update } from "./state.js";

const MOST_CELLS_AN_EDIT = 1000;

/** @type {{area: Point, terrain: string}[]} */
let unsent = [];
let sending = false;

/** Paints with the chosen brush. @param {Point[]} cells */
export function paint(cells) {
  const { copy, world, brush } = state;
  if (!copy || !world || !brush) return;
  const { terrain, cost } = brush;
  for (const cell of cells) {
    if (!contains(world.area, cell) || world.terrainAt(cell) === terrain) continue;
    if (brush.isNew) world.addedCosts[terrain] = cost === Infinity ? "blocked" : cost;
    world.set(cell, terrain);
    repaint(cell);
    unsent.push({ area: cell, terrain });
  }
  update();
  if (!sending) send(copy, world);
}

/**
 * @param {import("./copy.js").Copy} copy
 * @param {import("./world.js").World} world
 */
async function send(copy, world) {
  sending = true;
  try {
    while (unsent.length && state.copy === copy) {
      const set = unsent.splice(0, MOST_CELLS_AN_EDIT);
      await copy.edit({ set, costs: Object.keys(world.addedCosts).length ? world.addedCosts : undefined });
      replan();
    }
  } catch (error) {
    report(error);
    // Take back what the server did not get, so that the picture stays true.
    const stored = await fetchWorld(copy).catch(() => null);
    if (stored && state.copy === copy)
      update({ world: Object.assign(stored, { addedCosts: world.addedCosts }), brush: null });
  }
  unsent = [];
  sending = false;
}

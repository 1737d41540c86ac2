// Keeps the page's picture and the map on the server the same, whichever of them has changed.

import { refusedWith, request } from "./api.js";
import { inside, same } from "./geometry.js";
import { camera, state, update } from "./state.js";

/** @import { Copy } from "./copy.js" */

/**
 * Makes a request about the page's copy. If that is gone, it is stored again from the picture first.
 * @template T
 * @param {Copy} copy
 * @param {() => Promise<T>} call
 */
export async function onCopy(copy, call) {
  try {
    return await call();
  } catch (error) {
    if (!refusedWith(error, "map_not_found") || state.copy !== copy || !state.world || !state.mayPaint) throw error;
    await copy.restore(state.world);
    return call();
  }
}

/**
 * Fetches the picture again if the server has answered from a `version` that it does not show.
 * @param {Copy} copy
 * @param {number} version
 * @returns {Promise<boolean>} whether it did
 */
export async function follow(copy, version) {
  // An answer about our own copy may be from before the latest paint.
  if (copy.editing || (copy.ours ? version <= copy.version : version === copy.version)) return false;
  const { edited } = copy;
  copy.info = await request("GET", copy.path);
  const world = await copy.fetchWorld();
  if (state.copy !== copy || copy.editing || copy.edited !== edited) return false;
  copy.version = copy.info.version;
  if (`${world.area}` === `${state.world?.area}`) camera.grid = world.grid;
  else camera.fit(world.grid);
  const [start, goal] = [state.start, state.goal].map((end) => inside(world.area, end));
  update({ world, start, goal, cursor: null, walk: same(start, state.start) ? state.walk : null });
  return true;
}

// The query behind each overlay.

import { ask } from "./ask.js";
import { overlap } from "./geometry.js";
import { movementPoints, pointsLeft } from "./points.js";
import { state } from "./state.js";

/** @import { State } from "./state.js" */
/** @import { World } from "./world.js" */
/** @typedef {{route: string, fields: object, read: (answer: any) => Partial<State>}} Query */

/** An overlay that may cover the whole map is fetched for this many cells on each side of its middle. */
const REACH = 512;

export const NO_OVERLAY = { range: null, flow: null, sight: null, regions: null, overlayCurl: "", overlayFault: "" };

/**
 * @param {World} world
 * @param {Point} middle
 */
const around = (world, [x, y]) => overlap(world.area, [x - REACH, y - REACH, 2 * REACH, 2 * REACH]);

/** Each gets the cell on which the character stands, or will. @type {Record<string, (world: World, character: Point) => Query>} */
const QUERIES = {
  range: (_, start) => ({
    route: "reachable",
    fields: {
      start,
      max_cost: state.rules.points ? pointsLeft(state.rules) : state.rangeCost,
      movement_points: movementPoints(state.rules),
    },
    read: ({ cells }) => ({ range: cells }),
  }),
  sight: (world, character) => ({
    route: "visible",
    fields: { from: [character], radius: state.sightRadius, range_shape: world.grid.hexagons ? undefined : "circle" },
    read: ({ views }) => ({ sight: views[0] }),
  }),
  flow(world) {
    const area = around(world, state.goal);
    return {
      route: "flow-field",
      fields: { goal: state.goal, area, min_range: state.rules.flee || undefined },
      read: ({ directions }) => ({ flow: { area, directions } }),
    };
  },
  regions(world, character) {
    const area = around(world, character);
    return {
      route: "regions",
      fields: { with_labels: true, area, use_links: state.linksJoin ? undefined : false },
      read: ({ labels, regions }) => ({ regions: { area, labels, count: regions.length } }),
    };
  },
};

/**
 * @param {import("./copy.js").Copy} copy
 * @returns {Promise<Partial<State>>} what shows the chosen overlay
 */
export async function askOverlay(copy) {
  const { view, overlay, world, walk, start } = state;
  if (view !== "walk" || overlay === "none" || !world) return {};
  const { route, fields, read } = QUERIES[overlay](world, walk?.path.at(-1) ?? start);
  const { curl, answer } = ask(copy, route, fields);
  return { ...read(await answer), overlayCurl: curl };
}

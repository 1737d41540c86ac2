// Opens a map in the page, and keeps its copy alive until the page goes.

import { request } from "./api.js";
import { Copy, TTL_SECONDS } from "./copy.js";
import { impliedRules, report, startOver } from "./queries.js";
import { camera, state, update } from "./state.js";
import { World } from "./world.js";

/** Places to look for the map's main region, as fractions of its size. @type {Point[]} */
const ANCHORS = [
  [0.5, 0.5],
  [0.3, 0.3],
  [0.7, 0.7],
  [0.3, 0.7],
  [0.7, 0.3],
];

/** @param {Copy} copy */
export const fetchWorld = async (copy) => new World(copy.info, await request("GET", `${copy.path}/grid`));

/**
 * A start and a goal that are connected, and far apart if possible.
 * @param {Copy} copy
 */
async function chooseEnds({ path, info: { origin, width, height } }) {
  /** @type {(fractions: Point, from?: Point) => Promise<Point | null>} */
  const nearest = async ([across, down], from) => {
    const point = [origin[0] + Math.floor(width * across), origin[1] + Math.floor(height * down)];
    return (await request("POST", `${path}/nearest`, { point, reachable_from: from })).at;
  };
  let best = { start: origin, goal: origin, span: -1 };
  for (const fractions of ANCHORS) {
    const anchor = await nearest(fractions);
    if (!anchor) break;
    const start = (await nearest([0.15, 0.8], anchor)) ?? anchor;
    const goal = (await nearest([0.85, 0.2], start)) ?? start;
    const span = Math.hypot((start[0] - goal[0]) / width, (start[1] - goal[1]) / height);
    if (span > best.span) best = { start, goal, span };
    if (span > 0.4) break;
  }
  return best;
}

/**
 * Refuses a map of which the page would give a false picture: steps between cells that do not touch, or through walls.
 * @param {MapInfo} info
 */
function checkDrawable({ topology, wrap }) {
  if (topology === "square" && !wrap) return;
  const cause = topology === "square" ? "wraps" : "is of hexagons";
  throw new Error(`This map ${cause}, which the playground cannot draw. The API serves it like any other.`);
}

let latestOpening = 0;

/**
 * Replaces the open map. If this fails, the old one stays.
 * @param {import("./copy.js").Source} source
 */
export async function openMap(source) {
  const opening = ++latestOpening;
  const copy = await Copy.of(source);
  try {
    checkDrawable(copy.info);
    const world = await fetchWorld(copy);
    const { start, goal } = source.start && source.goal ? source : await chooseEnds(copy);
    if (opening !== latestOpening) return;
    state.copy?.discard();
    camera.fit(world.area);
    const { info } = copy;
    const rules = { ...impliedRules(info, ""), algorithm: "auto", closest: state.rules.closest };
    const rangeCost = info.straight_cost * Math.max(6, Math.round(Math.min(info.width, info.height) / 8));
    await startOver({
      copy,
      world,
      start,
      goal,
      rules,
      rangeCost,
      view: source.view ?? "walk",
      brush: null,
      cursor: null,
    });
    if (state.view === "walk" && state.result?.status === "found") {
      update({
        message: { text: "Click any cell, and the green character walks there by the cheapest path.", tone: "plain" },
      });
    }
  } finally {
    if (state.copy !== copy) copy.discard();
  }
}

export function tendCopy() {
  setInterval(() => state.copy?.edit({}).catch(report), (TTL_SECONDS * 1000) / 4);
  addEventListener("pagehide", () => state.copy?.discard());
  // A page that comes back from the browser's cache has lost its copy.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

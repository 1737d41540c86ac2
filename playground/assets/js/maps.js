// Opens a map in the page, and keeps its copy alive until the page goes.

import { refusedWith, request } from "./api.js";
import { impliedRules } from "./ask.js";
import { Copy, TTL_SECONDS } from "./copy.js";
import { Crowd } from "./crowd.js";
import { inside } from "./geometry.js";
import { follow, onCopy } from "./mirror.js";
import { replan, report, startOver } from "./queries.js";
import { camera, PLAIN_RULES, state } from "./state.js";
import { mayDiscard } from "./unsaved.js";

/** How often a live map is asked whether somebody has changed it. */
const LOOK_MS = 2000;

/** Places to look for the map's main region, as fractions of its size. @type {Point[]} */
const ANCHORS = [
  [0.5, 0.5],
  [0.3, 0.3],
  [0.7, 0.7],
  [0.3, 0.7],
  [0.7, 0.3],
];

/**
 * A start and a goal that are connected, and far apart if possible. On a map with floors, they are on the first.
 * @param {Copy} copy
 * @param {import("./world.js").World} world
 */
async function chooseEnds({ path }, { area, floors }) {
  const [left, top, width, height] = floors[0] ?? area;
  /** @type {Point} */
  const origin = [left, top];
  /** @type {(fractions: Point, from?: Point) => Promise<Point | null>} */
  const nearest = async ([across, down], from) => {
    const point = [left + Math.floor(width * across), top + Math.floor(height * down)];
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
  return [best.start, best.goal];
}

/** Counts the calls of `openMap`, so that a slow one gives way to a later one. */
let latestOpening = 0;

/**
 * Replaces the open map. If this fails, the old one stays.
 * @param {import("./copy.js").Source} source
 * @param {{start?: Point, goal?: Point, view?: View}} opening what it opens with
 */
export async function openMap(source, opening = source) {
  const serial = ++latestOpening;
  const copy = await Copy.of(source);
  try {
    const world = await copy.fetchWorld();
    const ends = opening.start && opening.goal ? [opening.start, opening.goal] : await chooseEnds(copy, world);
    const [start, goal] = ends.map((end) => inside(world.area, end));
    if (serial !== latestOpening || source.signal?.aborted) return;
    state.copy?.discard();
    camera.fit(world.grid);
    const { info } = copy;
    const rules = { ...PLAIN_RULES, ...impliedRules(info, ""), closest: state.rules.closest, ...source.rules };
    const rangeCost = info.straight_cost * Math.max(6, Math.round(Math.min(info.width, info.height) / 8));
    const view = opening.view ?? (state.view === "crowd" ? "crowd" : "walk");
    const crowd = source.crowd ? Crowd.of(source.crowd) : null;
    const tools = { mayPaint: copy.ours, brush: null, strokes: [], saved: null, cursor: null };
    startOver({ copy, world, start, goal, rules, rangeCost, view, crowd, paused: false, isNew: true, ...tools });
  } finally {
    if (state.copy !== copy) copy.discard();
  }
}

/**
 * Finds out what a new API key may do with the open map, and turns painting on or off. A write key works on a copy of
 * a stored map, and a read key on that map itself.
 * @param {Copy} copy
 */
export async function applyKey(copy) {
  const reopen = () => openMap(copy.source, { start: state.start, goal: state.goal, view: state.view });
  if (!copy.ours) return reopen();
  const refusal = await copy.renew().catch((error) => error);
  const mayOnlyRead = refusedWith(refusal, "forbidden");
  if (mayOnlyRead && copy.source.id && mayDiscard()) return reopen();
  const mayPaint = !mayOnlyRead && !refusedWith(refusal, "unauthorized");
  replan({ mayPaint, brush: mayPaint ? state.brush : null });
}

function renew() {
  const { copy, mayPaint } = state;
  if (copy && mayPaint) onCopy(copy, () => copy.renew()).catch(report);
}

async function lookForChanges() {
  const { copy } = state;
  if (!copy || copy.ours || document.hidden) return;
  if (await follow(copy, (await request("GET", copy.path)).version)) replan();
}

export function tendCopy() {
  setInterval(renew, (TTL_SECONDS * 1000) / 4);
  // The next query tells of a failure.
  setInterval(() => lookForChanges().catch(() => {}), LOOK_MS);
  addEventListener("pagehide", () => state.copy?.discard());
  // A page that comes back from the browser's cache has lost its copy.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

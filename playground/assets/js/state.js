// All that the page shows. Actions change it through `update`; the canvas and the panels watch it.

import { Camera } from "./camera.js";

/** @import { Copy } from "./copy.js" */
/** @import { Crowd } from "./crowd.js" */
/** @import { Change } from "./paint.js" */
/** @import { Moment } from "./replay.js" */
/** @import { Walk } from "./walk.js" */
/** @import { Brush, World } from "./world.js" */

/**
 * @typedef {object} State
 * @property {Copy | null} copy the map on the server
 * @property {World | null} world its cells
 * @property {boolean} isNew whether nothing has been done with it yet
 * @property {View} view
 * @property {Point} start
 * @property {Point} goal
 * @property {Rules} rules
 * @property {boolean} mayPaint
 * @property {Brush | null} brush what a click paints; without one, a click walks or gives the `order`
 * @property {Change[][]} strokes the paint that can be undone
 * @property {{lastStroke?: Change[]} | null} saved how far the map had been painted when it was saved
 * @property {Crowd | null} crowd
 * @property {{verb: "send" | "add" | "remove" | "surround", team: number}} order
 * @property {import("./unit.js").Kind} unitKind what a click adds
 * @property {boolean} paused whether the crowd is paused
 * @property {"none" | "range" | "flow" | "sight" | "regions"} overlay
 * @property {number} rangeCost
 * @property {number} sightRadius
 * @property {boolean} linksJoin whether links join regions
 * @property {PathResult | null} result
 * @property {Walk | null} walk without one, the character stands at `start`
 * @property {Moment | null} moment
 * @property {[x: number, y: number, cost: number][] | null} range
 * @property {{area: Area, directions: string[]} | null} flow
 * @property {Sight | null} sight
 * @property {Regions | null} regions
 * @property {Point | null} cursor
 * @property {boolean} busy whether an answer is slow to come
 * @property {boolean} storingPaint whether paint is slow to be stored
 * @property {{text: string, tone: "plain" | "warning" | "error"}} message
 * @property {string} curl the command for the path, the search or the crowd
 * @property {string} overlayCurl the command for the overlay that is shown, if one is
 * @property {string} overlayFault why the overlay could not be had
 * @property {boolean} jumpsRefused whether A* has run in the place of Jump points
 * @property {string | null} keyRefusal why the server wants a key, or another one
 */

/** @type {Rules} */
export const PLAIN_RULES = {
  profile: "",
  diagonal: "only_when_no_obstacles",
  size: 1,
  algorithm: "auto",
  closest: false,
  turnCost: 0,
  flee: 0,
  points: 0,
  spent: 0,
  anyStep: false,
};

/** @type {State} */
export const state = {
  copy: null,
  world: null,
  isNew: true,
  view: "walk",
  start: [0, 0],
  goal: [0, 0],
  rules: PLAIN_RULES,
  mayPaint: false,
  brush: null,
  strokes: [],
  saved: null,
  crowd: null,
  order: { verb: "send", team: 0 },
  unitKind: "walker",
  paused: false,
  overlay: "none",
  rangeCost: 0,
  sightRadius: 8,
  linksJoin: true,
  result: null,
  walk: null,
  moment: null,
  range: null,
  flow: null,
  sight: null,
  regions: null,
  cursor: null,
  busy: false,
  storingPaint: false,
  message: { text: "Loading…", tone: "plain" },
  curl: "",
  overlayCurl: "",
  overlayFault: "",
  jumpsRefused: false,
  keyRefusal: null,
};

export const camera = new Camera();

/** @type {{keys: (keyof State)[], render: () => void}[]} */
const watchers = [];

/**
 * Calls `render` now, and after each update of one of `keys`: after every update, if there are none.
 * @param {(keyof State)[]} keys
 * @param {() => void} render
 */
export function watch(keys, render) {
  watchers.push({ keys, render });
  render();
}

/** @param {Partial<State>} changes none, when only the camera moved */
export function update(changes = {}) {
  Object.assign(state, changes);
  for (const { keys, render } of watchers) if (!keys.length || keys.some((key) => key in changes)) render();
}

export const characterCell = () => state.walk?.cell ?? state.start;

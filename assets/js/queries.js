// Asks the server about the open map, and puts its answers into the state.

import { asCurl, refusedWith, request } from "./api.js";
import { overlap } from "./geometry.js";
import { replay } from "./replay.js";
import { characterCell, state, update } from "./state.js";
import { Walk } from "./walk.js";
import { counted, narration, outcome } from "./words.js";

/** @import { Copy } from "./copy.js" */

/** A flow field is fetched for this many cells on each side of the goal. */
const FLOW_REACH = 512;
const NO_ANSWER = { result: null, moment: null, range: null, flow: null };

/** Has the page ask for an API key, if that is what `error` calls for. @param {unknown} error */
export function askForKey(error) {
  if (refusedWith(error, "unauthorized") || refusedWith(error, "forbidden")) update({ keyRefusal: error.message });
}

/** Shows what went wrong. @param {unknown} error */
export function report(error) {
  askForKey(error);
  update({ message: { text: error instanceof Error ? error.message : String(error), tone: "error" } });
}

/**
 * The query fields for the chosen rules, without those that the map or the profile implies.
 * @param {Copy} copy
 */
function movement({ info, edited }) {
  const { profile, diagonal, size } = state.rules;
  const implied = impliedRules(info, profile);
  return {
    profile: profile || undefined,
    diagonal: diagonal === implied.diagonal ? undefined : diagonal,
    size: size === implied.size ? undefined : size,
    min_version: edited,
  };
}

/**
 * @param {MapInfo} info
 * @param {string} profile
 */
export function impliedRules(info, profile) {
  const own = info.profiles?.[profile];
  return { profile, diagonal: own?.diagonal ?? info.diagonal, size: own?.size ?? info.size };
}

/**
 * @param {Copy} copy
 * @param {string} route
 * @param {object} fields
 */
function ask(copy, route, fields) {
  const [path, body] = [`${copy.path}/${route}`, { ...fields, ...movement(copy) }];
  update({ curl: asCurl(path, body) });
  return request("POST", path, body);
}

/**
 * @param {Copy} copy
 * @param {Point} character where the character stands, or will
 * @returns {Promise<Partial<typeof state>>}
 */
async function askOverlay(copy, character) {
  const { view, overlay, goal, rangeCost } = state;
  if (view === "steps" || overlay === "none") return {};
  if (overlay === "range")
    return { range: (await ask(copy, "reachable", { start: character, max_cost: rangeCost })).cells };
  const { origin, width, height } = copy.info;
  const area = overlap(
    [...origin, width, height],
    [goal[0] - FLOW_REACH, goal[1] - FLOW_REACH, 2 * FLOW_REACH, 2 * FLOW_REACH],
  );
  return { flow: { area, directions: (await ask(copy, "flow-field", { goal, area })).directions } };
}

/** Counts the changes that make an answer stale, so that a late one is dropped. */
let wanted = 0;
let walkWanted = false;
let asking = false;

/** @param {Copy} copy */
async function answer(copy) {
  const turn = wanted;
  const { view, start, goal, rules } = state;
  const algorithm = rules.algorithm === "auto" ? undefined : rules.algorithm;
  const query = { start, goal, algorithm, closest: rules.closest || undefined };
  try {
    /** @type {PathResult} */
    const result = await ask(copy, view === "steps" ? "trace" : "path", query);
    if (state.copy !== copy || state.view !== view) return;
    // While an end is dragged, a slightly old path is better than none; a walk must be the latest.
    const walk = walkWanted && turn === wanted && result.path.length ? new Walk(result.path) : null;
    update({ result, walk, moment: null });
    if (view === "steps") showStep(0);
    else say(outcome(result, goal, rules.size), result);
    const overlay = await askOverlay(copy, walk?.path.at(-1) ?? start);
    if (state.copy === copy) update({ range: null, flow: null, ...overlay });
  } catch (error) {
    if (turn !== wanted) return;
    update(NO_ANSWER);
    report(refusedWith(error, "map_not_found") ? "This copy of the map has expired. Open the map again." : error);
  }
}

/**
 * @param {string} text
 * @param {PathResult | null} result the one that `text` tells of, if any
 */
function say(text, result) {
  update({ message: { text, tone: !result || result.status === "found" ? "plain" : "warning" } });
}

/**
 * Applies `changes`, puts the character at the start and asks again. One request is under way at a time, however
 * fast the changes come.
 * @param {Partial<typeof state>} changes
 * @param {boolean} walk whether the character then walks the path
 */
export async function replan(changes = {}, walk = false) {
  update({ ...changes, walk: null });
  wanted++;
  walkWanted = walk;
  if (asking) return;
  asking = true;
  for (let answered = 0; answered !== wanted && state.copy; ) {
    answered = wanted;
    await answer(state.copy);
  }
  asking = false;
}

/** Like `replan`, where the old answer must not show meanwhile. @param {Partial<typeof state>} changes */
export const startOver = (changes) => replan({ ...NO_ANSWER, ...changes });

/** What a click does without a brush. @param {Point} goal */
export const goTo = (goal) =>
  state.view === "walk" ? replan({ start: characterCell(), goal }, true) : replan({ goal });

/** Shows the traced search after so many expansions. @param {number} done */
export function showStep(done) {
  const { result, goal, rules } = state;
  if (!result?.trace || done < 0 || done > result.trace.length) return;
  const moment = replay(result.trace, done);
  update({ moment });
  if (done === 0 && result.reason === "max_expanded") {
    say(`This search is long, so only its first ${counted(result.trace.length, "expansion")} are shown.`, result);
  } else if (moment.next) say(narration(moment), null);
  else say(`${done ? "The search is over." : "No search was needed."} ${outcome(result, goal, rules.size)}`, result);
}

/** @param {number} by */
export const stepBy = (by) => showStep((state.moment?.done ?? 0) + by);

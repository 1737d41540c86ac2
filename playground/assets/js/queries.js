// Asks the server about the open map, and puts its answers into the state.

import { refusedWith, request } from "./api.js";
import { Crowd, TICK_MS } from "./crowd.js";
import { queryCommand } from "./curl.js";
import { explain } from "./explain.js";
import { overlap } from "./geometry.js";
import { follow, onCopy } from "./mirror.js";
import { replay } from "./replay.js";
import { characterCell, state, update } from "./state.js";
import { Walk } from "./walk.js";
import { counted, crowdNews, ending, narration, outcome } from "./words.js";

/** @import { Copy } from "./copy.js" */

/** A flow field is fetched for this many cells on each side of the goal. */
const FLOW_REACH = 512;
/** Where the server cuts a trace off. */
const MOST_EXPANSIONS = 10_000;
/** After this long, the old answer gives way to a sign of work. */
const SLOW_MS = 300;
/** @type {typeof state.message} */
const SEARCHING = { text: "Searching…", tone: "plain" };
const WELCOME = "Click any cell, and the green character walks there by the cheapest path.";
const NO_OVERLAY = { range: null, flow: null, sight: null };
const NO_ANSWER = { result: null, moment: null, ...NO_OVERLAY };

/** Has the page ask for an API key, if that is what `error` calls for. @param {unknown} error */
export function askForKey(error) {
  if (refusedWith(error, "unauthorized") || refusedWith(error, "forbidden")) update({ keyRefusal: explain(error) });
}

/** Shows what went wrong. @param {unknown} error */
export function report(error) {
  askForKey(error);
  update({ message: { text: explain(error), tone: "error" } });
}

/**
 * The query fields for the chosen rules, without those that the map or the profile implies.
 * @param {Copy} copy
 */
function movement({ info }) {
  const { profile, diagonal, size } = state.rules;
  const implied = impliedRules(info, profile);
  return {
    profile: profile || undefined,
    diagonal: diagonal === implied.diagonal ? undefined : diagonal,
    size: size === implied.size ? undefined : size,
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
async function ask(copy, route, fields) {
  const path = `${copy.path}/${route}`;
  const rules = movement(copy);
  const defaults = Object.values(rules).some(Boolean) ? rules : undefined;
  const body = route === "moves" ? { defaults, ...fields } : { ...fields, ...rules };
  // The command leaves the version out, so that it runs on the stored map too.
  update({ curl: queryCommand(path, body) });
  const answer = await onCopy(copy, () => request("POST", path, { ...body, min_version: copy.edited }));
  await follow(copy, answer.map_version);
  return answer;
}

/**
 * Asks for the overlay, from where the character stands or will.
 * @param {Copy} copy
 * @returns {Promise<Partial<typeof state>>}
 */
async function askOverlay(copy) {
  const { view, overlay, goal, rangeCost, sightRadius, rules, walk, start } = state;
  const character = walk?.path.at(-1) ?? start;
  if (view !== "walk" || overlay === "none") return {};
  if (overlay === "range") {
    return { range: (await ask(copy, "reachable", { start: character, max_cost: rangeCost })).cells };
  }
  if (overlay === "sight") {
    const fields = {
      from: [character],
      radius: sightRadius,
      range_shape: copy.info.topology === "square" ? "circle" : undefined,
    };
    return { sight: (await ask(copy, "visible", fields)).views[0] };
  }
  const { origin, width, height } = copy.info;
  const area = overlap(
    [...origin, width, height],
    [goal[0] - FLOW_REACH, goal[1] - FLOW_REACH, 2 * FLOW_REACH, 2 * FLOW_REACH],
  );
  const { directions } = await ask(copy, "flow-field", { goal, area, min_range: rules.flee || undefined });
  return { flow: { area, directions } };
}

/** Counts the changes that make an answer stale, so that a late one is dropped. */
let wanted = 0;
let walkWanted = false;
let pathWanted = false;
let asking = false;

/**
 * @param {Copy} copy
 */
async function askPath(copy) {
  const { view, start, goal, rules, isNew } = state;
  const algorithm = rules.algorithm === "auto" ? undefined : rules.algorithm;
  const tactics = { closest: rules.closest || undefined, turn_cost: rules.turnCost || undefined };
  const query = { start, goal, algorithm, min_range: rules.flee || undefined };
  /** @type {PathResult} */
  const result = await (view === "steps"
    ? ask(copy, "trace", { ...query, exhaustive: true })
    : ask(copy, "path", { ...query, ...tactics }));
  if (state.copy !== copy || state.view !== view) return;
  // While an end is dragged, a slightly old path is better than none; a walk must be the latest.
  const walks = walkWanted && result.path.length && !pathWanted;
  update({ result, walk: walks ? new Walk(result.path) : null, moment: null });
  if (view === "steps") showStep(0);
  else say(isNew && result.status === "found" ? WELCOME : outcome(result, goal, rules), result);
}

/**
 * Moves the crowd by one step, and asks for the next unless all have come to rest.
 * @param {Copy} copy
 */
async function askMoves(copy) {
  const crowd = state.crowd ?? Crowd.leaving(state.start, state.goal);
  crowd.keepWithin([...copy.info.origin, copy.info.width, copy.info.height]);
  update({ crowd });
  await new Promise((resolve) => setTimeout(resolve, crowd.movedAt + TICK_MS - performance.now()));
  const isShown = () => state.crowd === crowd && state.view === "crowd";
  if (!isShown()) return;
  if (!state.paused && crowd.units.length) {
    const [units, asked] = [[...crowd.units], performance.now()];
    const { moves } = await ask(copy, "moves", { units: crowd.request });
    crowd.took = performance.now() - asked;
    if (crowd.advance(units, moves)) wanted++;
  }
  if (isShown()) update({ crowd, message: crowdNews(crowd, state.paused) });
}

/** @param {Copy} copy */
async function answer(copy) {
  const [turn, needsPath] = [wanted, pathWanted];
  pathWanted = false;
  let isAnswered = !needsPath;
  const showWork = () =>
    update(isAnswered ? { ...NO_OVERLAY, busy: true } : { ...NO_ANSWER, busy: true, message: SEARCHING });
  const slow = setTimeout(showWork, SLOW_MS + (state.view === "crowd" ? TICK_MS : 0));
  try {
    if (state.view === "crowd") return await askMoves(copy);
    if (needsPath) await askPath(copy);
    isAnswered = true;
    if (state.copy !== copy) return;
    const overlay = await askOverlay(copy);
    if (state.copy === copy) update({ ...NO_OVERLAY, ...overlay });
  } catch (error) {
    pathWanted = true;
    if (turn !== wanted) return;
    update(NO_ANSWER);
    report(error);
  } finally {
    clearTimeout(slow);
    update({ busy: false });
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
 * Applies `changes`, and asks again for all but the path. One request is under way at a time, however fast the changes
 * come.
 * @param {Partial<typeof state>} changes
 */
export async function refresh(changes = {}) {
  update(changes);
  wanted++;
  if (asking) return;
  asking = true;
  for (let answered = 0; answered !== wanted && state.copy; ) {
    answered = wanted;
    await answer(state.copy);
  }
  asking = false;
}

/**
 * As `refresh`, but puts the character at the start and asks for the path too.
 * @param {Partial<typeof state>} changes
 * @param {boolean} walk whether the character then walks the path
 */
export function replan(changes = {}, walk = false) {
  [pathWanted, walkWanted] = [true, walk];
  return refresh({ isNew: false, ...changes, walk: null });
}

/** Like `replan`, where the old answer must not show meanwhile. @param {Partial<typeof state>} changes */
export const startOver = (changes) => replan({ ...NO_ANSWER, ...changes });

/** What a click does without a brush. @param {Point} cell */
export function act(cell) {
  const { view, crowd, order, world, rules } = state;
  if (view === "walk") return replan({ start: characterCell(), goal: cell }, true);
  if (view === "steps" || !crowd) return replan({ goal: cell });
  if (order.verb === "surround") crowd.surround(cell);
  else if (order.verb === "send") crowd.send(order.squad, cell);
  else if (world && world.cost(world.terrainAt(cell), rules.profile) < Infinity) crowd.add(order.squad, cell);
  return refresh({ crowd });
}

/** Shows the traced search after so many expansions. @param {number} done */
export function showStep(done) {
  const { result, goal, rules } = state;
  if (!result?.trace || done < 0 || done > result.trace.length) return;
  const moment = replay(result.trace, done);
  update({ moment });
  if (done === 0 && result.trace.length >= MOST_EXPANSIONS) {
    say(`This search is long, so only its first ${counted(result.trace.length, "expansion")} are shown.`, result);
  } else if (moment.next) say(narration(moment, result.stats.algorithm === "jps"), null);
  else say(ending(result, moment, goal, rules), result);
}

/** @param {number} by */
export const stepBy = (by) => showStep((state.moment?.done ?? 0) + by);

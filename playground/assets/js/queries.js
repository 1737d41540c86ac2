// Asks the server about the open map, and puts its answers into the state.

import { ApiError, refusedWith } from "./api.js";
import { ask } from "./ask.js";
import { Crowd } from "./crowd.js";
import { explain } from "./explain.js";
import { askOverlay, NO_OVERLAY } from "./overlay.js";
import { movementPoints } from "./points.js";
import { replay } from "./replay.js";
import { characterCell, state, update } from "./state.js";
import { Unit } from "./unit.js";
import { Walk } from "./walk.js";
import { counted, crowdNews, ending, narration, outcome } from "./words.js";

/** @import { Copy } from "./copy.js" */

/** Where the server cuts a trace off. */
const MOST_EXPANSIONS = 10_000;
/** After this long, the old answer gives way to a sign of work. */
export const SLOW_MS = 300;
/** A crowd waits between its calls, and has plans to draw in the meantime. */
const CROWD_SLOW_MS = 2000;
/** The codes of failures that pass by themselves, and how soon the page then asks again. */
const PASSING = ["network", "http", "shutting_down", "store_unavailable"];
const RETRY_MS = 1000;
/** @type {typeof state.message} */
const SEARCHING = { text: "Searching…", tone: "plain" };
const WELCOME = "Click any cell, and the green character walks there by the cheapest path.";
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

/** Counts the changes that make an answer stale, so that a late one is dropped. */
let wanted = 0;
let walkWanted = false;
let pathWanted = false;
let asking = false;

/**
 * Asks the question of the view itself, whose command the page shows.
 * @param {Copy} copy
 * @param {string} route
 * @param {object} fields
 */
function askForView(copy, route, fields) {
  const { curl, answer } = ask(copy, route, fields);
  update({ curl });
  return answer;
}

/** @param {Copy} copy */
async function askPath(copy) {
  const { view, start, goal, rules, isNew } = state;
  const query = { start, goal, min_range: rules.flee || undefined };
  const tactics = {
    closest: rules.closest || undefined,
    // The server refuses the two together.
    turn_cost: (!rules.points && rules.turnCost) || undefined,
    movement_points: movementPoints(rules),
  };
  /** @type {(algorithm?: string) => Promise<PathResult>} */
  const search = (algorithm) =>
    view === "steps"
      ? askForView(copy, "trace", { ...query, algorithm, exhaustive: true })
      : askForView(copy, "path", { ...query, algorithm, ...tactics });
  let jumpsRefused = false;
  const result = await search(rules.algorithm === "auto" ? undefined : rules.algorithm).catch((error) => {
    jumpsRefused = rules.algorithm === "jps" && ["unsupported_algorithm", "invalid_field"].includes(error.code);
    return jumpsRefused ? search("astar") : Promise.reject(error);
  });
  if (state.copy !== copy || state.view !== view) return;
  // While an end is dragged, a slightly old path is better than none; a walk must be the latest.
  const walks = walkWanted && result.path.length && !pathWanted;
  update({ result, jumpsRefused, walk: walks ? new Walk(result.path) : null, moment: null });
  if (view === "steps") showStep(0);
  else say(isNew && result.status === "found" ? WELCOME : outcome(result, goal, rules), result);
}

/** What a step costs on the ground at the start, which is taken for the map's plain ground. @param {Copy} copy */
function paceOf({ info }) {
  const { world, start, rules } = state;
  const cost = world?.cost(world.terrainAt(start), rules.profile) ?? 1;
  return info.straight_cost * (cost < Infinity ? cost : 1);
}

/**
 * Plans the crowd's next ticks, and asks for more unless all have come to rest.
 * @param {Copy} copy
 */
async function askMoves(copy) {
  const crowd = state.crowd ?? Crowd.leaving(state.start, state.goal, paceOf(copy));
  update({ crowd });
  const isShown = () => state.crowd === crowd && state.view === "crowd";
  await crowd.clock.due();
  if (!isShown()) return;
  crowd.admit(state.rules.size);
  crowd.keepWithin([...copy.info.origin, copy.info.width, copy.info.height]);
  if (!state.paused && crowd.units.length) {
    const [units, asked] = [[...crowd.units], performance.now()];
    const steps = crowd.clock.steps > 1 ? crowd.clock.steps : undefined;
    const { moves } = await askForView(copy, "moves", { steps, units: crowd.request(state.rules.size) });
    if (crowd.advance(units, moves, performance.now() - asked)) wanted++;
  }
  if (isShown()) update({ crowd, message: crowdNews(crowd, state.paused) });
}

/** Asks for all that the view shows, and reports a failure. @param {Copy} copy */
async function askAll(copy) {
  const [serial, needsPath] = [wanted, pathWanted];
  pathWanted = false;
  let isAnswered = !needsPath;
  const showWork = () =>
    update(isAnswered ? { ...NO_OVERLAY, busy: true } : { ...NO_ANSWER, busy: true, message: SEARCHING });
  const slow = setTimeout(showWork, state.view === "crowd" ? CROWD_SLOW_MS : SLOW_MS);
  try {
    if (state.view === "crowd") return await askMoves(copy);
    if (needsPath) await askPath(copy);
    isAnswered = true;
    if (state.copy !== copy) return;
    const overlay = await askOverlay(copy).catch((error) => {
      askForKey(error);
      return { overlayFault: explain(error) };
    });
    if (state.copy === copy) update({ ...NO_OVERLAY, ...overlay });
  } catch (error) {
    pathWanted = true;
    if (serial !== wanted) return;
    update(NO_ANSWER);
    report(error);
    // A crowd's tick is small, so neither its size nor its time can be what made it fail.
    const codes = state.view === "crowd" ? [...PASSING, "overloaded", "cut_short"] : PASSING;
    if (error instanceof ApiError && codes.includes(error.code))
      setTimeout(() => serial === wanted && refresh(), RETRY_MS);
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
    await askAll(state.copy);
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
  const { view, crowd, order, world, rules, unitKind } = state;
  if (view === "walk") return replan({ start: characterCell(), goal: cell }, true);
  if (view === "steps" || !crowd) return replan({ goal: cell });
  if (order.verb === "surround") crowd.surround(cell);
  else if (order.verb === "send") crowd.send(order.team, cell);
  else if (order.verb === "remove") crowd.remove(cell, rules.size);
  else {
    const unit = new Unit(order.team, unitKind, cell);
    if (world?.fits(cell, unit.size(rules.size), rules.profile)) crowd.add(unit);
  }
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

// Answers in words and figures.

/** @type {Record<string, string>} */
const ALGORITHMS = { astar: "A*", dijkstra: "Dijkstra", jps: "Jump points", index: "Index" };

/** @type {Record<string, string>} */
const REASONS = {
  goal_blocked: "is blocked",
  start_blocked: "cannot be reached, as the start is blocked and no step leads off it",
  unreachable: "is sealed off",
  max_expanded: "was not reached before the limit on expansions",
  timeout: "was not reached before time ran out",
};

/** @param {Point} point */
export const place = ([x, y]) => `(${x}, ${y})`;

/** A cost with no more decimals than fit in a cell. @param {number} cost */
export const short = (cost) => `${Number(cost.toFixed(cost < 1 ? 2 : Number(cost < 100)))}`;

/** @param {number} value */
export const figure = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 1000 ? 2 : 0 });

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} micros */
export const duration = (micros) => (micros < 1000 ? `${short(micros)} µs` : `${short(micros / 1000)} ms`);

/** @param {string} algorithm */
export const algorithmName = (algorithm) => ALGORITHMS[algorithm] ?? algorithm;

/**
 * @param {PathResult} result
 * @param {Point} goal
 * @param {Rules} rules
 */
export function outcome({ status, reason = "", path, cost, steps, turn_ends }, goal, { size, flee, points, anyStep }) {
  const end = path.at(-1);
  const away = `${counted(flee, "cell")} or more from ${place(goal)}`;
  if (status === "found" && end) {
    const turns = turn_ends?.length ? ` in ${counted(turn_ends.length, "turn")}` : "";
    return `${counted(steps ?? 0, "step")} to ${place(end)}${turns}, ${flee ? `${away}, ` : ""}at a cost of ${figure(cost ?? 0)}.`;
  }
  const limited =
    points && !anyStep && reason === "unreachable" ? `, or needs a step of over ${counted(points, "point")}` : "";
  const unit = `${size > 1 ? ` for a unit of ${size} × ${size}` : ""}${limited}`;
  const why = flee
    ? `No place ${away} was reached${unit}.`
    : `${place(goal)} ${REASONS[reason] ?? "was not reached"}${unit}.`;
  if (end) return `${why} The ${flee ? "farthest" : "closest"} place is ${place(end)}.`;
  return status === "gave_up" || flee ? why : `No path: ${why}`;
}

/**
 * What to say at the last moment of a replay.
 * @param {PathResult} result
 * @param {import("./replay.js").Moment} moment
 * @param {Point} goal
 * @param {Rules} rules
 */
export function ending(result, { done, open }, goal, rules) {
  if (result.status !== "found" && open.length) {
    return `The replay ends after ${counted(done, "expansion")}, but the search is not over. Walk shows its result.`;
  }
  const how = !done
    ? "No search was needed."
    : result.status === "found"
      ? "The search is over."
      : "The open list is empty.";
  return `${how} ${outcome(result, goal, { ...rules, points: 0 })}`;
}

/**
 * @param {import("./crowd.js").Crowd} crowd
 * @param {boolean} paused
 * @returns {{text: string, tone: "plain" | "warning"}}
 */
export function crowdNews(crowd, paused) {
  const cutOff = crowd.count("no_path");
  if (cutOff)
    return { text: `No path for ${counted(cutOff, "unit")}: the goal is blocked or sealed off.`, tone: "warning" };
  if (!crowd.units.length) return { text: "There are no units. Click to add some.", tone: "plain" };
  const blocked = crowd.count("blocked");
  const news = paused
    ? "Paused."
    : crowd.count("moving")
      ? "Each unit walks at its own speed."
      : "All have come to rest.";
  const advice = blocked
    ? `${counted(blocked, "unit")} ${blocked === 1 ? "is" : "are"} blocked: remove whoever is in the way at a red cross.`
    : "Click to give an order, or paint in their way.";
  return { text: `${news} ${advice}`, tone: "plain" };
}

/**
 * Two costs with as many decimals as tell them apart.
 * @param {number} from
 * @param {number} to
 */
function fall(from, to) {
  const spellings = [short, figure, (/** @type {number} */ cost) => `${Number(cost.toFixed(5))}`];
  const spell = spellings.find((spelling) => spelling(from) !== spelling(to));
  return spell ? `from ${spell(from)} to ${spell(to)}` : "by a hair";
}

/**
 * What the latest expansion did, and what comes next.
 * @param {import("./replay.js").Moment} moment
 * @param {boolean} jumps whether the search is by jump points
 */
export function narration({ open, closed, next }, jumps) {
  const taken = closed.at(-1);
  const coming = next ? `Next is ${place(next.node.at)}, at F ${short(next.node.f)}.` : "";
  const opens = jumps ? "the jump points that it leads to" : "its neighbours";
  if (!taken) return `Only the start is open. Each step takes the open cell of lowest F and opens ${opens}.`;
  const opened = open.filter(({ change }) => change === "opened").length;
  const cheaper = open.flatMap(({ node, before }) =>
    before ? [`${place(node.at)}: G falls ${fall(before.g, node.g)}`] : [],
  );
  const found = cheaper.length ? ` Found a cheaper way to ${cheaper.join("; and to ")}.` : "";
  return `Took ${place(taken.node.at)}${opened ? ` and opened ${counted(opened, "cell")}` : ""}.${found} ${coming}`;
}

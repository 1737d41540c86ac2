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
 * @param {number} size the unit's
 */
export function outcome({ status, reason = "", path, cost, steps }, goal, size) {
  if (status === "found") return `${counted(steps ?? 0, "step")} to ${place(goal)}, at a cost of ${figure(cost ?? 0)}.`;
  const unit = size > 1 ? ` for a unit of ${size} × ${size}` : "";
  const why = `${place(goal)} ${REASONS[reason] ?? "was not reached"}${unit}.`;
  const end = path.at(-1);
  return end ? `${why} The closest place is ${place(end)}.` : `No path: ${why}`;
}

/**
 * What the latest expansion did, and what comes next.
 * @param {import("./replay.js").Moment} moment
 */
export function narration({ open, closed, next }) {
  const taken = closed.at(-1);
  const coming = next ? `Next is ${place(next.node.at)}, at F ${short(next.node.f)}.` : "";
  if (!taken)
    return next ? "Only the start is open. Each step takes the open cell of lowest F and opens its neighbours." : "";
  const opened = open.filter(({ change }) => change === "opened").length;
  const cheaper = open.flatMap(({ node, before }) =>
    before ? [`${place(node.at)}: G falls from ${short(before.g)} to ${short(node.g)}`] : [],
  );
  const found = cheaper.length ? ` Found a cheaper way to ${cheaper.join("; and to ")}.` : "";
  return `Took ${place(taken.node.at)}${opened ? ` and opened ${counted(opened, "cell")}` : ""}.${found} ${coming}`;
}

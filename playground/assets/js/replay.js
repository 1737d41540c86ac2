// The open and closed lists of a traced search, at any moment of it.

/**
 * @typedef {object} Visit What the search knows of a cell.
 * @property {TraceNode} node
 * @property {Point} [parent]
 * @property {"opened" | "improved"} [change] what the latest expansion did to it
 * @property {TraceNode} [before] its values until that expansion improved them
 */

/** @typedef {{done: number, open: Visit[], closed: Visit[], next?: Visit}} Moment */

/**
 * @param {Expansion[]} trace
 * @param {number} done how many expansions have happened
 * @returns {Moment} with `open` in the order in which the search takes cells, and `closed` in that in which it did
 */
export function replay(trace, done) {
  /** @type {Map<string, Visit>} */
  const open = new Map();
  const closed = trace.slice(0, done).map((expansion, index) => {
    const parent = open.get(`${expansion.at}`)?.parent;
    open.delete(`${expansion.at}`);
    for (const change of /** @type {const} */ (["opened", "improved"])) {
      for (const node of expansion[change]) {
        const latest = index === done - 1 && { change, before: open.get(`${node.at}`)?.node };
        open.set(`${node.at}`, { node, parent: expansion.at, ...latest });
      }
    }
    return { node: expansion, parent };
  });
  const coming = trace.at(done);
  // No expansion opens the start.
  if (coming && !open.has(`${coming.at}`)) open.set(`${coming.at}`, { node: coming });
  const next = coming && open.get(`${coming.at}`);
  // Of cells that tie, the search has chosen which comes first.
  const waits = (/** @type {Visit} */ visit) => Number(visit !== next);
  const sorted = [...open.values()].sort((a, b) => waits(a) - waits(b) || a.node.f - b.node.f || a.node.h - b.node.h);
  return { done, open: sorted, closed, next };
}

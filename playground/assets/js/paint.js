// Painting shows at once, and reaches the server in as few edits as keep up with it.

import { repaint } from "./draw/terrain.js";
import { explain } from "./explain.js";
import { onCopy } from "./mirror.js";
import { askForKey, replan, SLOW_MS } from "./queries.js";
import { state, update } from "./state.js";

/** @import { Copy } from "./copy.js" */
/** @import { World } from "./world.js" */
/** @typedef {{cell: Point, before: string, after: string}} Change */

const MOST_CELLS_AN_EDIT = 1000;
/** @type {typeof state.message} */
const STORING = { text: "Storing the paint…", tone: "plain" };

/**
 * While a copy is being edited: the changes that the server has not stored yet, and every stroke that could be undone
 * in that time. A stroke comes back if its undoing fails.
 * @type {WeakMap<Copy, {queue: Change[], strokes: Set<Change[]>}>}
 */
const unsent = new WeakMap();
/** The stroke that is being painted. @type {Change[]} */
let current = [];

/**
 * Paints with the chosen brush.
 * @param {Point[]} cells
 * @param {boolean} goesOn whether this belongs to the stroke before, and is undone with it
 */
export function paint(cells, goesOn = false) {
  const { world, brush, strokes } = state;
  if (!world || !brush) return;
  if (brush.isSpare) world.addedCosts[brush.terrain] = brush.cost === Infinity ? "blocked" : brush.cost;
  const changes = cells.flatMap((cell) => (world.has(cell) ? change(world, cell, brush.terrain) : []));
  if (!goesOn) current = [];
  if (!changes.length) return;
  current.push(...changes);
  update({ strokes: strokes.at(-1) === current ? strokes : [...strokes, current] });
  send(changes, state.strokes);
}

/** Takes back the last stroke. */
export function undo() {
  const { world, strokes, mayPaint } = state;
  const stroke = strokes.at(-1);
  if (!world || !stroke || !mayPaint) return;
  const changes = stroke.toReversed().flatMap(({ cell, before }) => change(world, cell, before));
  update({ strokes: strokes.slice(0, -1) });
  send(changes, strokes);
}

/**
 * Changes a cell of the picture.
 * @param {World} world
 * @param {Point} cell
 * @param {string} after
 * @returns {Change[]} none, if it had that terrain
 */
function change(world, cell, after) {
  const before = world.terrainAt(cell);
  if (before === after) return [];
  world.set(cell, after);
  repaint(cell);
  return [{ cell, before, after }];
}

/**
 * Sends changes, after those that are on their way. Takes back what does not arrive, so that the picture stays true.
 * @param {Change[]} changes
 * @param {Change[][]} undoable the strokes, with the one that the changes make or undo
 */
async function send(changes, undoable) {
  const { copy, world } = state;
  if (!copy || !world) return;
  const { queue, strokes } = unsent.get(copy) ?? { queue: /** @type {Change[]} */ ([]), strokes: new Set(undoable) };
  unsent.set(copy, { queue, strokes });
  for (const each of changes) queue.push(each);
  for (const stroke of undoable) strokes.add(stroke);
  if (copy.editing) return;
  copy.editing = true;
  const slow = setTimeout(() => update({ storingPaint: true, message: STORING }), SLOW_MS);
  try {
    while (queue.length && state.copy === copy) {
      const set = queue.slice(0, MOST_CELLS_AN_EDIT).map(({ cell, after }) => ({ area: cell, terrain: after }));
      const addsCosts = set.some(({ terrain }) => terrain in world.addedCosts);
      await onCopy(copy, () => copy.edit({ set, costs: addsCosts ? world.addedCosts : undefined }));
      queue.splice(0, set.length);
      replan();
    }
  } catch (error) {
    copy.version = 0;
    for (const { cell, before } of queue.splice(0).reverse()) change(world, cell, before);
    if (state.copy === copy) {
      const shows = (/** @type {Change} */ { cell, before }) => world.terrainAt(cell) !== before;
      update({
        strokes: [...strokes].filter((stroke) => stroke.some(shows)),
        message: { text: `${explain(error)} The change was taken back.`, tone: "error" },
      });
      askForKey(error);
    }
  }
  clearTimeout(slow);
  unsent.delete(copy);
  copy.editing = false;
  update({ storingPaint: false });
}

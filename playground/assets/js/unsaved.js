// Whether the page holds work that would be lost, and the question before it is.

import { state, update } from "./state.js";

/** Whether the map has been painted since it was opened or saved. */
export const hasNewPaint = () => state.strokes.at(-1) !== state.saved?.lastStroke;

const hasWork = () => hasNewPaint() || Boolean(state.copy?.source.imported && !state.saved);

/** Notes how far the map has been painted. @returns {() => void} to be called once that much is saved */
export function beginSaving() {
  const [{ copy }, lastStroke] = [state, state.strokes.at(-1)];
  return () => state.copy === copy && update({ saved: { lastStroke } });
}

/** Asks, if there is work to lose. @returns {boolean} whether to go on */
export const mayDiscard = (wouldLose = hasWork()) =>
  !wouldLose || confirm(`Your work on “${state.copy?.source.name}” is not saved. Discard it?`);

export function guardLeaving() {
  addEventListener("beforeunload", (event) => hasWork() && event.preventDefault());
}

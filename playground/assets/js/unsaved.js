// Whether the page holds work that would be lost, and the question before it is.

import { state, update } from "./state.js";

/** Whether the map has been painted since it was opened or saved. */
export const hasNewPaint = () => state.strokes.at(-1) !== state.saved?.lastStroke;

const hasWork = () => hasNewPaint() || Boolean(state.copy?.source.imported && !state.saved);

export const markSaved = () => update({ saved: { lastStroke: state.strokes.at(-1) } });

/** Asks, if there is work to lose. @returns {boolean} whether to go on */
export const mayDiscard = (wouldLose = hasWork()) =>
  !wouldLose || confirm(`Your work on “${state.copy?.source.name}” is not saved. Discard it?`);

export function guardLeaving() {
  addEventListener("beforeunload", (event) => hasWork() && event.preventDefault());
}

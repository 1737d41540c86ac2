// The keyboard on the canvas: a cursor does all that a pointer can.

import { inside } from "../geometry.js";
import { undo } from "../paint.js";
import { replan, stepBy } from "../queries.js";
import { camera, characterCell, state, update } from "../state.js";
import { click } from "./pointer.js";
import { canvas, fit, ZOOM_STEP, zoom } from "./stage.js";

const cursor = () => state.cursor ?? characterCell();

/**
 * @param {number} dx
 * @param {number} dy
 */
function moveCursor(dx, dy) {
  if (!state.world) return;
  const [x, y] = cursor();
  const cell = inside(state.world.area, [x + dx, y + dy]);
  camera.reveal(cell);
  update({ cursor: cell });
}

/** @type {Record<string, (stride: number) => unknown>} */
const KEYS = {
  arrowleft: (stride) => moveCursor(-stride, 0),
  arrowright: (stride) => moveCursor(stride, 0),
  arrowup: (stride) => moveCursor(0, -stride),
  arrowdown: (stride) => moveCursor(0, stride),
  enter: () => click(cursor()),
  " ": () => click(cursor()),
  s: () => replan({ start: cursor() }),
  g: () => replan({ goal: cursor() }),
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
  0: fit,
  ",": () => stepBy(-1),
  ".": () => stepBy(1),
};

export function setUpKeyboard() {
  addEventListener("keydown", ({ key, ctrlKey, metaKey, shiftKey, target }) => {
    const isTyping = target instanceof Element && target.closest("dialog, [type=number]");
    if (key.toLowerCase() === "z" && (ctrlKey || metaKey) && !shiftKey && !isTyping) undo();
  });
  canvas.addEventListener("keydown", (event) => {
    const action = KEYS[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event.shiftKey ? 10 : 1);
  });
}

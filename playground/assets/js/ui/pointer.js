// Mouse and touch on the canvas.

import { endAt, shownSize } from "../draw/ends.js";
import { contains, distance, inside, same } from "../geometry.js";
import { paint } from "../paint.js";
import { act, replan } from "../queries.js";
import { camera, characterCell, state, update } from "../state.js";
import { canvas } from "./stage.js";

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLACK = 6;

/** Where each pressed pointer is. @type {Map<number, Point>} */
const pointers = new Map();

/** @typedef {"pan" | "paint" | "start" | "goal"} Drag */
/** @type {{drag: Drag, from: Point, click: boolean, hasPainted?: boolean} | null} */
let press = null;

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
function screenPosition(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/**
 * What a drag from here would do.
 * @param {Point} screen
 * @returns {Drag}
 */
function dragAt(screen) {
  if (state.view === "crowd") return state.brush || ["add", "remove"].includes(state.order.verb) ? "paint" : "pan";
  return endAt(camera, state, screen) ?? (state.brush ? "paint" : "pan");
}

/** @param {PointerEvent} event */
function onDown(event) {
  const from = screenPosition(event);
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, from);
  const plain = event.button === 0 && !event.shiftKey && pointers.size === 1;
  press = { drag: plain ? dragAt(from) : "pan", from, click: plain };
}

/** @param {PointerEvent} event */
function onMove(event) {
  const now = screenPosition(event);
  const before = pointers.get(event.pointerId);
  if (press && before) {
    if (press.click && distance(press.from, now) < CLICK_SLACK) return;
    press.click = false;
    pointers.set(event.pointerId, now);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) camera.zoom(distance(now, other) / (distance(before, other) || 1), other);
    drag(press.drag, before, now, other ? 0.5 : 1);
  } else {
    canvas.style.cursor = { pan: "pointer", paint: "crosshair", start: "grab", goal: "grab" }[dragAt(now)];
  }
  const cell = camera.cellAt(now);
  update({ cursor: state.world && contains(state.world.area, cell) ? cell : null });
}

/**
 * @param {Drag} what
 * @param {Point} before
 * @param {Point} now
 * @param {number} share of the movement that pans: each finger of a pinch gives half
 */
function drag(what, before, now, share) {
  if (what === "pan") camera.pan([(now[0] - before[0]) * share, (now[1] - before[1]) * share]);
  else if (what === "paint") sweep(camera.grid.stroke(camera.cellAt(before), camera.cellAt(now)));
  else if (state.world) {
    const back = ((shownSize(state) - 1) / 2) * camera.scale;
    const cell = inside(state.world.area, camera.cellAt([now[0] - back, now[1] - back]));
    if (!same(cell, state[what])) replan({ start: characterCell(), [what]: cell });
  }
}

/** Uses the tool on each cell that a drag has passed. @param {Point[]} cells */
function sweep(cells) {
  if (state.brush) paint(cells, press?.hasPainted);
  else for (const cell of cells) click(cell);
  if (press) press.hasPainted = true;
}

/** @param {PointerEvent} event */
function onUp(event) {
  if (press?.click && event.type === "pointerup") click(camera.cellAt(press.from));
  pointers.delete(event.pointerId);
  if (!pointers.size) press = null;
}

/** @param {Point} cell */
export function click(cell) {
  if (!state.world || !contains(state.world.area, cell)) return;
  if (state.brush) paint([cell]);
  else act(cell);
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
  // A pinch on a touchpad arrives as small turns of the wheel with Ctrl held.
  camera.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), screenPosition(event));
  update();
}

export function setUpPointer() {
  canvas.addEventListener("pointerdown", onDown);
  canvas.addEventListener("pointermove", onMove);
  canvas.addEventListener("pointerup", onUp);
  canvas.addEventListener("pointercancel", onUp);
  canvas.addEventListener("pointerleave", () => update({ cursor: null }));
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}

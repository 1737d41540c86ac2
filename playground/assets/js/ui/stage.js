// The canvas: its size, when it is drawn, and the bar beneath it.

import { drawFrame } from "../draw/frame.js";
import { Pen } from "../draw/pen.js";
import { LEGIBLE_CELL, ROOMY_CELL } from "../draw/search.js";
import { camera, state, update, watch } from "../state.js";
import { figure, place } from "../words.js";
import { find, onClick } from "./dom.js";

export const ZOOM_STEP = 1.5;
export const canvas = find("canvas", "map");

let frameWanted = false;

function redraw() {
  if (frameWanted) return;
  frameWanted = true;
  requestAnimationFrame(() => {
    frameWanted = false;
    draw();
  });
}

function draw() {
  const context = canvas.getContext("2d");
  if (!context) return;
  // Read before drawing, so that the last frame shows the character at the very end.
  const walking = state.view === "crowd" ? state.crowd?.clock.isRunning : state.walk && !state.walk.finished;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, camera.width + 1, camera.height + 1);
  drawFrame(new Pen(context, camera), state);
  find("button", "zoom-next").hidden = !state.moment || camera.scale >= LEGIBLE_CELL;
  if (walking) redraw();
}

function resize() {
  const { width, height } = canvas.getBoundingClientRect();
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  camera.resize(width, height);
  draw();
}

function describeCursor() {
  const { world, cursor, rules } = state;
  if (!world) return "";
  if (!cursor) return state.view === "crowd" ? "" : "Drag the character or the flag";
  if (!world.has(cursor)) return `${place(cursor)}  outside every floor`;
  const terrain = world.terrainAt(cursor);
  const cost = world.cost(terrain, rules.profile);
  return `${place(cursor)}  terrain “${terrain}”, ${cost === Infinity ? "blocked" : `cost ${figure(cost)}`}`;
}

/** @param {number} factor */
export function zoom(factor) {
  camera.zoom(factor);
  update();
}

export function fit() {
  camera.fit();
  update();
}

export function setUpStage() {
  new ResizeObserver(resize).observe(canvas);
  watch([], redraw);
  watch(["cursor", "world", "result", "view"], () => {
    find("output", "cell").value = describeCursor();
  });
  onClick("zoom-in", () => zoom(ZOOM_STEP));
  onClick("zoom-out", () => zoom(1 / ZOOM_STEP));
  onClick("zoom-fit", fit);
  onClick("zoom-next", () => {
    camera.centreOn(camera.grid.centre(state.moment?.next?.node.at ?? state.goal));
    zoom((ROOMY_CELL + 1) / camera.scale);
  });
}

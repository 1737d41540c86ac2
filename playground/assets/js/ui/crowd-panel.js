// The crowd view's figures and controls.

import { Crowd } from "../crowd.js";
import { refresh } from "../queries.js";
import { state, update, watch } from "../state.js";
import { duration, figure } from "../words.js";
import { find, onClick, showFigures } from "./dom.js";

/** @import { Kind } from "../unit.js" */

const kind = find("select", "unit-kind");
const rivals = find("input", "rivals");

function showCrowd() {
  const { crowd, paused } = state;
  showFigures({
    units: crowd && figure(crowd.units.length),
    moving: crowd && figure(crowd.count("moving")),
    blocked: crowd && figure(crowd.count("blocked")),
    ticks: crowd && figure(crowd.clock.planned),
    took: crowd?.clock.planned ? duration(crowd.clock.took * 1000) : null,
  });
  rivals.checked = crowd?.rivals ?? true;
  find("button", "crowd-pause").textContent = paused ? "Go on" : "Pause";
}

/** Only squares that do not wrap can have large units. */
function showKinds() {
  const grid = state.world?.grid;
  const giant = find("option", "giant");
  giant.disabled = Boolean(grid?.hexagons || grid?.wraps.includes(true));
  if (giant.disabled && giant.selected) update({ unitKind: "walker" });
  kind.value = state.unitKind;
}

export function setUpCrowd() {
  watch(["crowd", "paused"], showCrowd);
  watch(["world"], showKinds);
  kind.addEventListener("change", () => update({ unitKind: /** @type {Kind} */ (kind.value) }));
  rivals.addEventListener("change", () => {
    if (state.crowd) refresh({ crowd: Object.assign(state.crowd, { rivals: rivals.checked }) });
  });
  onClick("crowd-pause", () => refresh({ paused: !state.paused }));
  onClick("crowd-clear", () =>
    refresh({ crowd: Object.assign(new Crowd(state.crowd?.pace), { rivals: rivals.checked }) }),
  );
}

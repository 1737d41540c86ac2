// The step view's controls, and its open and closed lists.

import { clamp } from "../geometry.js";
import { showStep, stepBy } from "../queries.js";
import { camera, state, watch } from "../state.js";
import { figure, short } from "../words.js";
import { find, make, onClick } from "./dom.js";

/** @import { Visit } from "../replay.js" */

const MOST_ROWS = 60;
/** Play shows a search in about this long. Each picture lasts from `FASTEST_MS` to `SLOWEST_MS`. */
const PLAY_MS = 12_000;
const FASTEST_MS = 40;
const SLOWEST_MS = 650;

const scrub = find("input", "step-scrub");
const expansions = () => state.result?.trace?.length ?? 0;

/** @type {ReturnType<typeof setInterval> | undefined} */
let playing;

function pause() {
  clearInterval(playing);
  playing = undefined;
  find("button", "step-play").textContent = "Play";
}

function revealNext() {
  if (state.moment?.next) camera.reveal(state.moment.next.node.at);
}

function play() {
  if (!state.moment?.next) showStep(0);
  const interval = clamp(PLAY_MS / expansions(), FASTEST_MS, SLOWEST_MS);
  const stride = Math.max(1, Math.round((expansions() * interval) / PLAY_MS));
  playing = setInterval(() => {
    showStep(Math.min(expansions(), (state.moment?.done ?? 0) + stride));
    revealNext();
    if (!state.moment?.next) pause();
  }, interval);
  find("button", "step-play").textContent = "Pause";
}

/** @param {Visit} visit */
function row(visit) {
  const { node, change } = visit;
  /** @type {(value: number, changed: boolean) => HTMLElement} */
  const cell = (value, changed) => make("td", { className: changed ? "changed" : "" }, short(value));
  const figures = [cell(node.g, Boolean(change)), cell(node.h, change === "opened"), cell(node.f, Boolean(change))];
  return make(
    "tr",
    { className: visit === state.moment?.next ? "next" : "" },
    make("td", {}, node.at.join(", ")),
    ...figures,
  );
}

/**
 * @param {"open" | "closed"} name
 * @param {Visit[]} visits
 */
function showList(name, visits) {
  const head = make("tr", {}, ...["Cell", "G", "H", "F"].map((title) => make("th", {}, title)));
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...visits.slice(0, MOST_ROWS).map(row)));
  if (visits.length > MOST_ROWS) table.createCaption().append(`and ${figure(visits.length - MOST_ROWS)} more`);
  find("section", `${name}-list`).replaceChildren(table);
  find("span", `${name}-count`).textContent = figure(visits.length);
}

function showMoment() {
  const { done = 0, open = [], closed = [] } = state.moment ?? {};
  showList("open", open);
  showList("closed", closed.toReversed());
  scrub.max = `${expansions()}`;
  scrub.value = `${done}`;
  find("span", "step-count").textContent = `${figure(done)} / ${figure(expansions())}`;
  find("button", "step-back").disabled = done === 0;
  find("button", "step-forward").disabled = done === expansions();
  find("button", "step-play").disabled = expansions() === 0;
}

/** @param {number} by */
function step(by) {
  pause();
  stepBy(by);
  revealNext();
}

export function setUpSteps() {
  watch(["moment"], showMoment);
  watch(["result"], pause);
  onClick("step-back", () => step(-1));
  onClick("step-forward", () => step(1));
  onClick("step-play", () => (playing ? pause() : play()));
  scrub.addEventListener("input", () => {
    pause();
    showStep(scrub.valueAsNumber);
    revealNext();
  });
}

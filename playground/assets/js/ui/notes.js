// Says which of the chosen rules the picture does not follow, and why an overlay is missing.

import { state, watch } from "../state.js";
import { counted } from "../words.js";
import { find } from "./dom.js";

const both = new Intl.ListFormat("en");

/** The rules that only some queries take, by their names in the page. @type {[keyof Rules, string][]} */
const NAMES = [
  ["turnCost", "the cost of a turn"],
  ["points", "movement points"],
  ["closest", "going as close as possible"],
];

/**
 * @param {string} subject
 * @param {(keyof Rules)[]} ignored
 */
function leftOut(subject, ignored) {
  const names = NAMES.filter(([rule]) => ignored.includes(rule) && state.rules[rule]).map(([, name]) => name);
  return names.length ? `${subject} leaves out ${both.format(names)}, so it may differ from the walk.` : "";
}

function showViewNotes() {
  const { view, rules, jumpsRefused } = state;
  find("p", "view-note").textContent = leftOut("This search", ["turnCost", "points", "closest"]);
  find("p", "points-note").hidden = view !== "walk" || !rules.points || !rules.turnCost;
  find("div", "jumps-note").hidden = !jumpsRefused || view === "crowd";
}

function showOverlayNote() {
  const { overlay, overlayFault, rules, regions } = state;
  /** @type {Partial<Record<typeof overlay, string>>} */
  const notes = {
    range: rules.points ? "" : leftOut("The move range", ["turnCost"]),
    flow: leftOut("The flow field", [rules.points ? "points" : "turnCost"]),
  };
  const fault = overlayFault && `The overlay is not shown. ${overlayFault}`;
  find("p", "overlay-note").textContent = fault || (notes[overlay] ?? "");
  const ofRange =
    overlay === "range" && rules.points ? "This is where the points that are left in this turn lead." : "";
  find("p", "overlay-hint").textContent = regions ? `The map has ${counted(regions.count, "region")}.` : ofRange;
}

export function setUpNotes() {
  watch(["view", "rules", "jumpsRefused"], showViewNotes);
  watch(["overlay", "rules", "overlayFault", "regions"], showOverlayNote);
}

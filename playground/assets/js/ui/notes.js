// Says which of the chosen rules the picture does not follow, and why an overlay is missing.

import { state, watch } from "../state.js";
import { find } from "./dom.js";

const both = new Intl.ListFormat("en");

/** The rules that only some queries take, by their names in the page. @type {[keyof Rules, string][]} */
const NAMES = [
  ["turnCost", "the cost of a turn"],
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
  const { view, jumpsRefused } = state;
  find("p", "view-note").textContent = leftOut("This search", ["turnCost", "closest"]);
  find("div", "jumps-note").hidden = !jumpsRefused || view === "crowd";
}

function showOverlayNote() {
  const { overlay, overlayFault } = state;
  const ignored = { range: leftOut("The move range", ["turnCost"]), flow: leftOut("The flow field", ["turnCost"]) };
  const note = overlay === "range" || overlay === "flow" ? ignored[overlay] : "";
  find("p", "overlay-note").textContent = overlayFault ? `The overlay is not shown. ${overlayFault}` : note;
}

export function setUpNotes() {
  watch(["view", "rules", "jumpsRefused"], showViewNotes);
  watch(["overlay", "rules", "overlayFault"], showOverlayNote);
}

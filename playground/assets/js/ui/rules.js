// The controls for how the character moves, and for the overlay.

import { impliedRules } from "../ask.js";
import { refresh, replan } from "../queries.js";
import { state, watch } from "../state.js";
import { LARGEST_SIZE } from "../unit.js";
import { bindRadios, find } from "./dom.js";

const [profile, size] = [find("select", "profile"), find("select", "size")];
/** Each is named after its rule. */
const controls = /** @type {NodeListOf<HTMLInputElement>} */ (find("section", "rules").querySelectorAll("[name]"));

/** @param {HTMLInputElement} control */
const ruleOf = (control) => state.rules[/** @type {keyof Rules} */ (control.name)];

/** Changes the one rule of a control, so that a fault in another holds nothing up. @param {HTMLInputElement} control */
function onRuleChange(control) {
  if (!control.reportValidity()) return;
  const { name, type, checked, value } = control;
  const implied = name === "profile" && state.copy && impliedRules(state.copy.info, value);
  const chosen = type === "checkbox" ? checked : typeof ruleOf(control) === "number" ? Number(value) : value;
  replan({ rules: { ...state.rules, [name]: chosen, ...implied } });
}

function showRules() {
  for (const control of controls) {
    if (control.type === "checkbox") control.checked = Boolean(ruleOf(control));
    else control.value = `${ruleOf(control) || ""}`;
  }
  find("div", "with-points").hidden = !state.rules.points;
}

/** Offers only the rules that the map can have. */
function showMapRules() {
  const info = state.copy?.info;
  const names = Object.keys(info?.profiles ?? {});
  find("label", "profile-field").hidden = !names.length;
  profile.replaceChildren(new Option("The map’s own rules", ""), ...names.map((name) => new Option(name, name)));
  const hexagons = Boolean(state.world?.grid.hexagons);
  find("label", "diagonal-field").hidden = hexagons;
  find("option", "jps").disabled = hexagons;
  size.disabled = hexagons || Boolean(info?.wrap);
}

/**
 * @param {"range" | "sight"} overlay
 * @param {"rangeCost" | "sightRadius"} key the number that it needs
 */
function bindReach(overlay, key) {
  const field = find("input", `${overlay}-reach`);
  field.addEventListener("input", () => field.validity.valid && refresh({ [key]: field.valueAsNumber }));
  field.addEventListener("change", () => field.reportValidity());
  watch(["overlay", "copy", "rules"], () => {
    find("label", `${overlay}-field`).hidden =
      state.overlay !== overlay || (overlay === "range" && state.rules.points > 0);
    field.valueAsNumber = state[key];
  });
}

export function setUpRules() {
  for (let side = 1; side <= LARGEST_SIZE; side++) size.add(new Option(`${side} × ${side}`, `${side}`));
  for (const control of controls) control.addEventListener("change", () => onRuleChange(control));
  watch(["world"], showMapRules);
  watch(["world", "rules"], showRules);
  bindRadios("overlay", refresh);
  bindReach("range", "rangeCost");
  bindReach("sight", "sightRadius");
  const linksJoin = find("input", "links-join");
  linksJoin.addEventListener("change", () => refresh({ linksJoin: linksJoin.checked }));
  watch(["overlay", "world"], () => {
    find("label", "links-field").hidden = state.overlay !== "regions" || !state.world?.links.length;
  });
}

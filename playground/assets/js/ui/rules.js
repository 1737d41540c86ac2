// The controls for how the character moves, and for the overlay.

import { impliedRules, refresh, replan } from "../queries.js";
import { state, watch } from "../state.js";
import { bindRadios, find } from "./dom.js";

const LARGEST_UNIT = 16;

const [profile, diagonal, size, algorithm] = ["profile", "diagonal", "size", "algorithm"].map((id) =>
  find("select", id),
);
const [closest, turnCost, flee] = ["closest", "turn-cost", "flee"].map((id) => find("input", id));

/** @param {Event} event */
function onRuleChange({ target }) {
  if (!turnCost.reportValidity() || !flee.reportValidity()) return;
  const own = { profile: profile.value, diagonal: diagonal.value, size: Number(size.value) };
  const movement = target === profile && state.copy ? impliedRules(state.copy.info, profile.value) : own;
  const tactics = { closest: closest.checked, turnCost: Number(turnCost.value), flee: Number(flee.value) };
  replan({ rules: { ...movement, algorithm: algorithm.value, ...tactics } });
}

function showRules() {
  const { rules } = state;
  [profile.value, diagonal.value, algorithm.value] = [rules.profile, rules.diagonal, rules.algorithm];
  [size.value, turnCost.value, flee.value] = [`${rules.size}`, `${rules.turnCost || ""}`, `${rules.flee || ""}`];
  closest.checked = rules.closest;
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
  watch(["overlay", "copy"], () => {
    find("label", `${overlay}-field`).hidden = state.overlay !== overlay;
    field.valueAsNumber = state[key];
  });
}

export function setUpRules() {
  for (let side = 1; side <= LARGEST_UNIT; side++) size.add(new Option(`${side} × ${side}`, `${side}`));
  find("section", "rules").addEventListener("change", onRuleChange);
  watch(["world"], showMapRules);
  watch(["world", "rules"], showRules);
  bindRadios("overlay", refresh);
  bindReach("range", "rangeCost");
  bindReach("sight", "sightRadius");
}

// The import form's table of costs.

import { find, make, onClick } from "./dom.js";

/** What a map's terrains cost when it is given no table. A table replaces them. */
const USUAL_COSTS = { 0: 1, 1: "blocked", ".": 1, "#": "blocked" };
/** Under these options `0` and `1` are no longer floor and wall. */
const TERRAIN_OPTIONS = ["terrain_property", "terrain_class", "terrain_tile", "terrain_set", "cost_property"];
/** A terrain in a refusal: quoted, and perhaps followed by the editor's name for it. */
const QUOTED_TERRAIN = /(?:terrain|nor has|,) "((?:[^"\\]|\\.)*)"(?: \((?!first at \[)(.*?)\)(?=[ ,;]))?/g;

const rows = find("div", "cost-rows");

/** @param {CostRow} row */
function costRow({ terrain, cost, label = "" }) {
  const name = make("input", { type: "text", value: terrain, ariaLabel: "Terrain", placeholder: "Terrain" });
  const price = make("input", { type: "text", value: cost, ariaLabel: "Cost", placeholder: "Cost" });
  price.setAttribute("list", "cost-words");
  const swatch = make("i", { className: "swatch", hidden: !/^#[\da-f]{6}$/.test(terrain) });
  if (!swatch.hidden) swatch.style.background = terrain;
  const aside = make("small", { className: "hint" }, terrain === " " ? "a space" : label);
  return make("div", { className: "inline" }, swatch, name, aside, "costs", price);
}

/** @param {CostRow[]} costs */
export function showCosts(costs) {
  rows.replaceChildren(...(costs.length ? costs : [{ terrain: "other", cost: "" }]).map(costRow));
}

/** Puts the cursor into the first cost that has not been given. */
export function askForCost() {
  find("details", "import-costs").open = true;
  rows.scrollIntoView({ block: "nearest" });
  /** @type {HTMLInputElement | null} */ (rows.querySelector("[list]:placeholder-shown"))?.focus();
}

/** @returns {CostRow[]} */
export const typedCosts = () =>
  [...rows.children].map((row) => {
    const [terrain, cost] = [...row.querySelectorAll("input")].map(({ value }) => value);
    return { terrain, cost, label: row.querySelector("small")?.textContent };
  });

/**
 * Adds a row for each terrain that a refusal names, above that of `other`.
 * @param {CostRow[]} costs
 * @param {string} detail
 */
export function withMissing(costs, detail) {
  const missing = [...detail.matchAll(QUOTED_TERRAIN)]
    .map(([, quoted, label]) => ({ terrain: unescaped(quoted), cost: "", label }))
    .filter(({ terrain }) => costs.every((row) => row.terrain !== terrain));
  const isOther = (/** @type {CostRow} */ { terrain }) => terrain === "other";
  return [...costs.filter((row) => !isOther(row)), ...missing, ...costs.filter(isOther)];
}

/** @param {string} quoted */
const unescaped = (quoted) =>
  quoted.replace(/\\u\{(\w+)\}|\\(.)/g, (_, code, plain) => plain ?? String.fromCodePoint(Number.parseInt(code, 16)));

/**
 * The table as a query parameter, if it has an entry.
 * @param {CostRow[]} costs
 * @param {string[][]} options the other parameters
 */
export function costOptions(costs, options) {
  const given = costs.filter(({ terrain, cost }) => terrain && cost.trim());
  if (!given.length) return [];
  const table = Object.fromEntries(
    given.map(({ terrain, cost }) => [terrain, Number.isFinite(Number(cost)) ? Number(cost) : cost.trim()]),
  );
  const keepsUsual = !("other" in table) && options.every(([name]) => !TERRAIN_OPTIONS.includes(name));
  return [["costs", JSON.stringify(keepsUsual ? { ...USUAL_COSTS, ...table } : table)]];
}

export function setUpCosts() {
  onClick("cost-add", () => {
    rows
      .insertBefore(costRow({ terrain: "", cost: "" }), rows.lastChild)
      .querySelector("input")
      ?.focus();
  });
}

// The import form's table of costs, which has a row for every terrain of the file.

import { find, make, onClick } from "./dom.js";

/** The most terrains that the server lists. */
const MOST_ROWS = 1000;
/** The key of the cost of all terrains that have none of their own. */
const OTHER = "other";
const LABELS = new Map([
  [" ", "a space"],
  [OTHER, "rows left empty"],
]);

const rows = find("div", "cost-rows");

/** @param {CostRow} row */
function costRow({ terrain, cost, usual = "", label = "" }) {
  const name = make("input", { type: "text", value: terrain, ariaLabel: "Terrain", placeholder: "Terrain" });
  const price = make("input", { type: "text", defaultValue: usual, ariaLabel: "Cost", placeholder: "Cost" });
  Object.assign(price, { value: cost, pattern: "\\s*([\\d.]+|[Bb]locked)\\s*", title: "A number, or blocked" });
  price.setAttribute("list", "cost-words");
  const swatch = make("i", { className: "swatch", hidden: !/^#[\da-f]{6}$/.test(terrain) });
  if (!swatch.hidden) swatch.style.background = terrain;
  const aside = make("small", { className: "hint" }, LABELS.get(terrain) ?? label);
  return make("div", { className: "inline" }, name, swatch, aside, "costs", price);
}

/** @param {CostRow[]} costs */
export const showCosts = (costs) => rows.replaceChildren(...costs.map(costRow));

/** Puts the cursor into the first cost that has not been given. */
export function askForCost() {
  find("details", "import-costs").open = true;
  /** @type {HTMLInputElement | null} */ (rows.querySelector("[list]:placeholder-shown"))?.focus();
}

/** @returns {CostRow[]} */
export const typedCosts = () =>
  [...rows.children].map((row) => {
    const [name, price] = row.querySelectorAll("input");
    const label = row.querySelector("small")?.textContent;
    return { terrain: name.value, cost: price.value.trim(), usual: price.defaultValue, label };
  });

/** @param {CostRow} row */
const isTyped = ({ cost, usual = "" }) => cost !== "" && cost !== usual;

/**
 * The table for the terrains that a refusal lists. It keeps what the user has typed. Only now does it get a row for
 * `other`, which therefore covers no terrain that the user has not seen.
 * @param {CostRow[]} costs
 * @param {NonNullable<Cause["terrains"]>} found
 * @returns {CostRow[]}
 */
export function withTerrains(costs, found) {
  const table = new Map(found.map(({ terrain, label, cost = "" }) => [terrain, { terrain, label, cost, usual: cost }]));
  const typed = new Map(costs.filter(isTyped).map((row) => [row.terrain, row]));
  const other = typed.get(OTHER) ?? { terrain: OTHER, cost: "" };
  typed.delete(OTHER);
  return [...new Map([...table, ...typed]).values(), other];
}

/**
 * The table of an import that has succeeded. Each terrain has the cost that it got, and nothing is left to `other`, so
 * that a terrain which another level or a newer file brings is asked about.
 * @param {CostRow[]} costs
 * @param {import("../world.js").World} world
 * @returns {CostRow[]}
 */
export function settledCosts(costs, world) {
  if (world.terrains.length > MOST_ROWS) return costs;
  const table = new Map(costs.map((row) => [row.terrain, row]));
  const hadOther = Boolean(table.get(OTHER)?.cost);
  table.delete(OTHER);
  for (const terrain of world.terrains.filter((terrain) => !(terrain in world.addedCosts))) {
    const [row, cost] = [table.get(terrain), `${world.cost(terrain, "")}`.replace("Infinity", "blocked")];
    if (!row?.cost) table.set(terrain, { ...row, terrain, cost, usual: hadOther ? "" : cost });
  }
  return [...table.values()];
}

/**
 * The table as a query parameter. There is none while it has only the usual costs.
 * @param {CostRow[]} costs
 */
export function costOptions(costs) {
  const given = costs.filter(({ terrain, cost }) => terrain && cost);
  if (!given.some(isTyped)) return [];
  const table = given.map(({ terrain, cost }) => [terrain, Number.isFinite(Number(cost)) ? Number(cost) : cost]);
  return [["costs", JSON.stringify(Object.fromEntries(table))]];
}

export function setUpCosts() {
  onClick("cost-add", () => {
    const row = rows.appendChild(costRow({ terrain: "", cost: "" }));
    row.querySelector("input")?.focus();
  });
}

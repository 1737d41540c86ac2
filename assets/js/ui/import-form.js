// What an import may need to be told: which parts of the file block, and what its terrains cost.

import { figure } from "../words.js";
import { find, make, onClick } from "./dom.js";

/** @type {Record<string, string>} */
const TITLES = {
  level: "Which level?",
  layer: "Which IntGrid layer?",
  blocked_layer: "Layers",
  blocked_property: "Block whatever has the property",
  blocked_class: "Block whatever has the class",
  blocked_shapes: "Collision shapes",
};

const choices = find("div", "import-choices");
const costs = find("fieldset", "import-costs");
const costRows = find("div", "cost-rows");
const ownCosts = find("input", "cost-values");

/** @param {Choice} choice */
function choiceRow({ option, value, count }) {
  const name = make("span", {}, option === "blocked_shapes" ? "Block tiles that have collision shapes" : value);
  const amount = make("small", {}, count === null ? "" : `${figure(count)} found`);
  const row = make("label", { className: "check choice" }, name, amount);
  if (option === "blocked_layer") {
    const uses = [new Option("Ignore", ""), new Option("Blocks", option), new Option("Is the floor", "walkable_layer")];
    row.append(make("select", { title: value }, ...uses));
  } else {
    row.prepend(make("input", { type: option.startsWith("blocked_") ? "checkbox" : "radio", name: option, value }));
  }
  return row;
}

/**
 * Adds the choices of a refusal that the form has a title for. Those of an earlier refusal stay: LDtk is asked for its
 * level, and then its layer.
 * @param {Choice[]} offered
 * @returns {boolean} whether there is a question that was not asked before
 */
export function offerChoices(offered) {
  const asked = choices.children.length;
  for (const option of new Set(offered.map((choice) => choice.option).filter((name) => name in TITLES))) {
    const rows = offered.filter((choice) => choice.option === option).map(choiceRow);
    const group = make("fieldset", { name: option }, make("legend", {}, TITLES[option] ?? option), ...rows);
    const old = [...choices.querySelectorAll("fieldset")].find(({ name }) => name === option);
    if (!old) choices.append(group);
    // An unchanged group keeps what the user chose in it.
    else if (old.textContent !== group.textContent) old.replaceWith(group);
  }
  return choices.children.length > asked;
}

/**
 * @param {string} terrain
 * @param {string} cost
 */
function addCostRow(terrain, cost) {
  const name = make("input", { type: "text", value: terrain, ariaLabel: "Terrain", placeholder: "Terrain" });
  const price = make("input", { type: "text", value: cost, ariaLabel: "Cost", placeholder: "Cost, or blocked" });
  price.setAttribute("list", "cost-words");
  const row = make("div", { className: "inline" }, name, terrain === " " ? "(a space) costs" : "costs", price);
  // The first row to be added, that of "other", stays last.
  costRows.insertBefore(row, costRows.lastChild);
  return price;
}

const costEntries = () =>
  [...costRows.children].map((row) => [...row.querySelectorAll("input")].map(({ value }) => value));

/**
 * Shows the table of costs, with a row for the terrain that a refusal names.
 * @param {string} detail
 */
export function offerCosts(detail) {
  const terrain = /terrain "(.+?)" /.exec(detail)?.[1].replace(/^\\(["'\\])$/, "$1") ?? "";
  if (costs.hidden) {
    // A table replaces the costs that a map has without one, so it begins with those.
    const [free, wall] = /\d/.test(terrain) ? "01" : ".#";
    addCostRow("other", "");
    addCostRow(free, "1");
    addCostRow(wall, "blocked");
  }
  costs.hidden = false;
  if (!costEntries().some(([name]) => name === terrain)) addCostRow(terrain, "").focus();
}

/** The form as query parameters. */
export function importOptions() {
  const layers = [...choices.querySelectorAll("select")]
    .filter(({ value }) => value)
    .map(({ value, title }) => [value, title]);
  const ticked = [...choices.querySelectorAll("input")]
    .filter(({ checked }) => checked)
    .map(({ name, value }) => [name, value]);
  if (costs.hidden) return [...layers, ...ticked];
  const given = costEntries().filter(([terrain, cost]) => terrain && cost.trim());
  const table = Object.fromEntries(
    given.map(([terrain, cost]) => [terrain, Number.isFinite(Number(cost)) ? Number(cost) : cost.trim()]),
  );
  return [...layers, ...ticked, ["costs", JSON.stringify(ownCosts.checked ? "values" : table)]];
}

export const hasQuestions = () => choices.children.length > 0 || !costs.hidden;

export function clearImportForm() {
  choices.replaceChildren();
  costRows.replaceChildren();
  costs.hidden = true;
  ownCosts.checked = false;
}

export function setUpImportForm() {
  onClick("cost-add", () => addCostRow("", ""));
}

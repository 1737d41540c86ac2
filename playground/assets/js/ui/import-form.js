// The import form: shows a draft of an import, and reads it back with what the user has changed.

import { find } from "./dom.js";
import { chosenOptions, showChoices, TERRAIN_USES } from "./import-choices.js";
import { askForCost, costOptions, showCosts, typedCosts } from "./import-costs.js";

/** By the end of a file's name. It only decides which fields show: the server goes by the bytes. */
const FORMATS = Object.entries({ png: /\.png$/i, csv: /\.[ct]sv$/i, text: /\.txt$/i, none: /\.(tm[xj]|ldtkl?|map)$/i });

const more = find("details", "import-more");
const ownCosts = find("input", "cost-values");
/** Each is named after its query parameter. */
const fields = /** @type {NodeListOf<HTMLInputElement>} */ (more.querySelectorAll("[name]"));

/** @param {HTMLInputElement} field */
function read(field) {
  if (field.type === "checkbox") return field.checked ? field.value : "";
  const text = field.value.trim();
  return text && "list" in field.dataset ? JSON.stringify(text.split(/\s*,\s*/)) : text;
}

/**
 * @param {HTMLInputElement} field
 * @param {string} value
 */
function write(field, value) {
  if (field.type === "checkbox") field.checked = value === field.value;
  else field.value = value && "list" in field.dataset ? JSON.parse(value).join(", ") : value;
}

/** @param {string} option */
const fieldOf = (option) => [...fields].find(({ name }) => name === option);

/** What the form calls the field of a query parameter, if it has one. @param {string} option */
export function labelOf(option) {
  const label = option === "costs" ? find("summary", "costs-title") : fieldOf(option)?.closest("label");
  const texts = [...(label?.childNodes ?? [])].filter((node) => node instanceof Text);
  return texts.map(({ data }) => data.trim()).join("");
}

/** Brings the fields of these query parameters into view. @param {string[]} options */
export function reveal(options) {
  for (const label of options.flatMap((option) => fieldOf(option)?.closest("label") ?? [])) {
    label.hidden = false;
    more.open = true;
  }
  if (options.includes("costs")) askForCost();
}

/** Shows the fields that belong to the format which was chosen, or else to the file's likely one. @param {File} map */
export function showFormatFields(map) {
  const format = find("select", "import-format").value || FORMATS.find(([, ending]) => ending.test(map.name))?.[0];
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-formats]"))) {
    part.hidden = format !== undefined && !part.dataset.formats?.split(" ").includes(format);
  }
}

/** @param {Import} draft */
export function showDraft(draft) {
  const [map, ...beside] = draft.files;
  const given = Object.fromEntries(draft.options);
  find("h2", "import-title").textContent = `Import ${map.name}`;
  find("p", "import-beside").textContent = beside.length ? `With ${beside.map(({ name }) => name).join(", ")}` : "";
  showChoices(draft);
  showCosts(draft.costs);
  for (const field of fields) write(field, given[field.name] ?? "");
  showFormatFields(map);
  reveal(Object.keys(given).filter((option) => option !== "costs"));
  ownCosts.checked = given.costs === '"values"';
  find("details", "import-costs").open = "costs" in given;
}

/**
 * @param {Import} draft
 * @returns {Import}
 */
export function readDraft(draft) {
  const shown = [...fields].filter((field) => !field.closest("[hidden]"));
  const options = [...chosenOptions(), ...shown.map((field) => [field.name, read(field)]).filter(([, value]) => value)];
  const costs = typedCosts();
  options.push(...(ownCosts.checked ? [["costs", '"values"']] : costOptions(costs)));
  return { ...draft, costs, options };
}

/** The choices on which the meaning of the terrains depends, as one text. @param {Import} draft */
export const terrainSource = ({ options }) =>
  `${options.filter(([option]) => [...TERRAIN_USES, "layer", "colors"].includes(option))}`;

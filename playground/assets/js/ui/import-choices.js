// The import form's list of what the file has, such as layers and properties, with what each can be used for.

import { figure } from "../words.js";
import { find, make } from "./dom.js";

/**
 * The groups of the list. Each use is an option of the query string, with its words in the form.
 * @type {{title: string, uses: Record<string, string>, pickOne?: boolean}[]}
 */
const GROUPS = [
  { title: "Which level?", uses: { level: "" }, pickOne: true },
  { title: "Which IntGrid layer?", uses: { layer: "" }, pickOne: true },
  { title: "Layers", uses: { blocked_layer: "Blocks", walkable_layer: "Is the floor", free_layer: "Is a bridge" } },
  {
    title: "Properties",
    uses: {
      blocked_property: "Blocks",
      walkable_property: "Is the floor",
      cost_property: "Is the cost",
      terrain_property: "Names the terrain",
    },
  },
  { title: "Classes", uses: { blocked_class: "Blocks", ignore_class: "Is left out" } },
  { title: "Terrain sets", uses: { terrain_set: "Names the terrain" } },
  {
    title: "All tiles",
    uses: { blocked_shapes: "Block", terrain_class: "Name the terrain", terrain_tile: "Name the terrain" },
  },
];
/** The options whose value is just `true`, by what they are about. @type {Record<string, string>} */
const SWITCHES = { blocked_shapes: "Collision shapes", terrain_class: "Their classes", terrain_tile: "Their ids" };
/** What the server offers for the first of these can be used as the others too. @type {Record<string, string[]>} */
const ALSO = { blocked_layer: ["walkable_layer"], blocked_property: ["walkable_property"] };

/** The uses that give a cell its terrain, of which a map can have one. */
export const TERRAIN_USES = ["terrain_property", "terrain_class", "terrain_tile", "terrain_set", "cost_property"];

const list = find("div", "import-choices");

/** @type {(options: string[][], option: string, value: string) => boolean} */
const isGiven = (options, option, value) => options.some((given) => given[0] === option && given[1] === value);

/** @param {Choice} choice */
const subject = ({ option, value }) =>
  SWITCHES[option] ?? (option === "level" ? value.replace(/\*$/, "All levels") : value);

/**
 * @param {Choice[]} offers all those about one subject
 * @param {(typeof GROUPS)[number]} group
 * @param {string[][]} options
 */
function row(offers, { uses, pickOne }, options) {
  const [{ option, value, count }] = offers;
  const amount = make("small", {}, count === null ? "" : `${figure(count)} found`);
  const label = make("label", { className: "check choice" }, make("span", {}, subject(offers[0])), amount);
  if (pickOne) {
    label.prepend(make("input", { type: "radio", name: option, value, checked: isGiven(options, option, value) }));
    return label;
  }
  const offered = offers.flatMap(({ option }) => [option, ...(ALSO[option] ?? [])]);
  const entries = Object.keys(uses)
    .filter((use) => offered.includes(use))
    .map((use) => new Option(uses[use], use, false, isGiven(options, use, value)));
  const select = make("select", {}, new Option("No effect", ""), ...entries);
  select.dataset.value = value;
  select.addEventListener("change", () => TERRAIN_USES.includes(select.value) && clearTerrainUses(select));
  label.append(select);
  return label;
}

/** @param {HTMLSelectElement} kept */
function clearTerrainUses(kept) {
  for (const select of list.querySelectorAll("select")) {
    if (select !== kept && TERRAIN_USES.includes(select.value)) select.value = "";
  }
}

/** @param {Import} draft */
export function showChoices({ choices, options }) {
  const groups = GROUPS.flatMap((group) => {
    const offers = choices.filter(({ option }) => option in group.uses);
    const rows = [...new Set(offers.map(subject))].map((name) =>
      row(
        offers.filter((offer) => subject(offer) === name),
        group,
        options,
      ),
    );
    return rows.length ? make("fieldset", {}, make("legend", {}, group.title), ...rows) : [];
  });
  list.replaceChildren(...groups);
}

/** What has been chosen, as query parameters. */
export const chosenOptions = () => [
  ...[...list.querySelectorAll("input")].filter(({ checked }) => checked).map(({ name, value }) => [name, value]),
  ...[...list.querySelectorAll("select")]
    .filter(({ value }) => value)
    .map(({ value, dataset }) => [value, dataset.value ?? ""]),
];

/**
 * Adds a refusal's choices to the earlier ones: LDtk is asked for its level, and then for its layer.
 * @param {Choice[]} earlier
 * @param {Choice[]} offered
 */
export const withChoices = (earlier, offered) => [
  ...earlier.filter(({ option }) => offered.every((choice) => choice.option !== option)),
  ...offered,
];

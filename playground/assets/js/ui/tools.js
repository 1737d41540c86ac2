// The choice of what a click on the map does, and its reminder under the map.

import { TEAMS } from "../crowd.js";
import { terrainColour } from "../draw/terrain.js";
import { undo } from "../paint.js";
import { state, update, watch } from "../state.js";
import { figure } from "../words.js";
import { find, make, onClick } from "./dom.js";

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} swatch its classes
 * @property {import("../world.js").Brush | null} brush
 * @property {typeof state.order} [order]
 * @property {string} [colour]
 */

/** @type {Record<View, Tool[]>} */
const POINTERS = {
  walk: [{ name: "Walks there", swatch: "unit green", brush: null }],
  steps: [{ name: "Sets the goal", swatch: "unit red", brush: null }],
  crowd: [
    ...TEAMS.map((colour, team) => crowdTool(`Sends ${colour}`, colour, { verb: "send", team })),
    ...TEAMS.map((colour, team) => crowdTool(`Adds ${colour}`, colour, { verb: "add", team })),
    crowdTool("Removes a unit", "none", { verb: "remove", team: 0 }),
    crowdTool("Sets a target", "red", { verb: "surround", team: 0 }),
  ],
};

/**
 * @param {string} name
 * @param {string} colour
 * @param {typeof state.order} order
 * @returns {Tool}
 */
function crowdTool(name, colour, order) {
  return { name, swatch: `unit ${colour}`, brush: null, order };
}

/** @returns {Tool[]} */
function painters() {
  const { mayPaint, world, rules, view } = state;
  const brushes = (mayPaint && world?.brushes(rules.profile)) || [];
  const cheapest = Math.min(...brushes.map(({ cost }) => cost));
  return brushes.map((brush) => {
    const name = brush.cost === Infinity ? "wall" : brush.cost === cheapest ? "ground" : `cost ${figure(brush.cost)}`;
    return { name: `Paints ${name}`, swatch: "", brush, colour: `rgb(${terrainColour(brush.cost, cheapest, view)})` };
  });
}

/** @param {Tool} tool */
const isActive = ({ brush, order = state.order }) =>
  brush?.terrain === state.brush?.terrain && order.verb === state.order.verb && order.team === state.order.team;

/** @param {Tool} tool */
function face({ name, swatch, colour = "" }) {
  const patch = make("i", { className: `swatch ${swatch}` });
  patch.style.background = colour;
  return [patch, name];
}

/** @param {Tool} tool */
function chip(tool) {
  const { brush, order = state.order } = tool;
  const onchange = () => update(brush ? { brush } : { brush, order });
  const radio = make("input", { type: "radio", name: "tool", autocomplete: "off", checked: isActive(tool), onchange });
  const terrain = brush ? [make("code", { title: "Its terrain" }, brush.terrain)] : [];
  return make("label", {}, radio, ...face(tool), ...terrain);
}

export function setUpTools() {
  /** @type {Tool[]} */
  let tools = [];
  watch(["world", "rules", "view", "mayPaint"], () => {
    tools = [...POINTERS[state.view], ...painters()];
    find("div", "tools").replaceChildren(...tools.map(chip));
    find("p", "read-only").hidden = !state.copy || state.mayPaint;
  });
  watch(["world", "rules", "view", "brush", "order"], () => {
    find("button", "tool-active").replaceChildren(...face(tools.find(isActive) ?? tools[0]));
  });
  watch(["strokes", "mayPaint"], () => {
    find("button", "undo").hidden = !state.strokes.length || !state.mayPaint;
  });
  onClick("tool-active", () => find("div", "tools").scrollIntoView({ block: "nearest", behavior: "smooth" }));
  onClick("undo", undo);
}

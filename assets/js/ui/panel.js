// The controls and figures around the map.

import { terrainColour } from "../draw/terrain.js";
import { impliedRules, replan, startOver } from "../queries.js";
import { characterCell, state, update, watch } from "../state.js";
import { algorithmName, duration, figure } from "../words.js";
import { find, make, onClick } from "./dom.js";

const LARGEST_UNIT = 16;

/**
 * Ties a group of radio buttons to the part of the state that has its name.
 * @param {"view" | "overlay"} name
 * @param {(changes: Partial<typeof state>) => unknown} choose
 */
function bindRadios(name, choose) {
  for (const radio of /** @type {NodeListOf<HTMLInputElement>} */ (document.getElementsByName(name))) {
    radio.addEventListener("change", () => choose({ [name]: radio.value }));
    watch([name], () => {
      radio.checked = radio.value === state[name];
    });
  }
}

function showView() {
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-view]"))) {
    part.hidden = part.dataset.view !== state.view;
  }
}

function showMap() {
  const { copy } = state;
  find("strong", "map-name").textContent = copy?.source.name ?? "";
  find("span", "map-size").textContent = copy ? `${copy.info.width} × ${copy.info.height}` : "";
  find("p", "read-only").hidden = !copy || copy.ours;
  const profiles = Object.keys(copy?.info.profiles ?? {});
  find("label", "profile-field").hidden = !profiles.length;
  find("select", "profile").replaceChildren(
    new Option("The map’s own rules", ""),
    ...profiles.map((name) => new Option(name, name)),
  );
}

function showResult() {
  const { result } = state;
  const texts = {
    cost: typeof result?.cost === "number" && figure(result.cost),
    steps: typeof result?.steps === "number" && figure(result.steps),
    ran: result && algorithmName(result.stats.algorithm),
    expanded: result && figure(result.stats.expanded),
    time: result && duration(result.stats.search_us),
  };
  for (const [id, text] of Object.entries(texts)) find("dd", id).textContent = text || "–";
}

/**
 * @param {import("../world.js").Brush | null} brush
 * @param {(Node | string)[]} label
 */
function tool(brush, ...label) {
  const checked = brush?.terrain === state.brush?.terrain;
  return make(
    "label",
    {},
    make("input", { type: "radio", name: "tool", checked, onchange: () => update({ brush }) }),
    ...label,
  );
}

function showTools() {
  const { copy, world, rules, view } = state;
  const brushes = (copy?.ours && world?.brushes(rules.profile)) || [];
  const cheapest = Math.min(...brushes.map(({ cost }) => cost));
  const painters = brushes.map((brush) => {
    const swatch = make("i", { className: "swatch" });
    swatch.style.background = `rgb(${terrainColour(brush.cost, cheapest, view)})`;
    const name = brush.cost === Infinity ? "wall" : brush.cost === cheapest ? "ground" : `cost ${figure(brush.cost)}`;
    return tool(brush, swatch, `Paints ${name}`, make("code", { title: "Its terrain" }, brush.terrain));
  });
  const mover = tool(
    null,
    make("i", { className: `swatch ${view === "walk" ? "character" : "goal"}` }),
    view === "walk" ? "Walks there" : "Sets the goal",
  );
  find("div", "tools").replaceChildren(mover, ...painters);
}

function setUpRules() {
  const [profile, diagonal, size, algorithm] = ["profile", "diagonal", "size", "algorithm"].map((id) =>
    find("select", id),
  );
  const closest = find("input", "closest");
  for (let side = 1; side <= LARGEST_UNIT; side++) size.add(new Option(`${side} × ${side}`, `${side}`));
  find("section", "rules").addEventListener("change", ({ target }) => {
    const own = { profile: profile.value, diagonal: diagonal.value, size: Number(size.value) };
    const movement = target === profile && state.copy ? impliedRules(state.copy.info, profile.value) : own;
    replan({ rules: { ...movement, algorithm: algorithm.value, closest: closest.checked } });
  });
  watch(["rules"], () => {
    const { rules } = state;
    [profile.value, diagonal.value, algorithm.value] = [rules.profile, rules.diagonal, rules.algorithm];
    size.value = `${rules.size}`;
    closest.checked = rules.closest;
  });
}

function setUpOverlay() {
  const cost = find("input", "range-cost");
  // The range is that of the character, wherever it has walked to.
  bindRadios("overlay", (changes) =>
    replan(changes.overlay === "range" ? { ...changes, start: characterCell() } : changes),
  );
  cost.addEventListener(
    "input",
    () => cost.valueAsNumber >= 0 && replan({ rangeCost: cost.valueAsNumber, start: characterCell() }),
  );
  watch(["overlay", "copy"], () => {
    find("label", "range-field").hidden = state.overlay !== "range";
    cost.valueAsNumber = state.rangeCost;
  });
}

async function copyCurl() {
  const button = find("button", "copy");
  try {
    await navigator.clipboard.writeText(state.curl);
    button.textContent = "Copied";
  } catch {
    // Only HTTPS and localhost have a clipboard.
    getSelection()?.selectAllChildren(find("pre", "curl"));
    button.textContent = "Selected: now copy it";
  }
  setTimeout(() => button.replaceChildren("Copy as curl"), 2000);
}

export function setUpPanel() {
  bindRadios("view", startOver);
  watch(["view"], showView);
  watch(["copy"], showMap);
  watch(["result"], showResult);
  watch(["world", "rules", "view"], showTools);
  watch(["curl"], () => find("pre", "curl").replaceChildren(state.curl));
  watch(["message"], () =>
    Object.assign(find("p", "message"), { textContent: state.message.text, className: state.message.tone }),
  );
  setUpRules();
  setUpOverlay();
  onClick("copy", copyCurl);
}

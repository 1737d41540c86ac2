// The choice of a view, and the words and figures around the map.

import { sampleSource } from "../copy.js";
import { openMap } from "../maps.js";
import { report, startOver } from "../queries.js";
import { MARKET, PAVED, WALKTHROUGH } from "../samples.js";
import { state, watch } from "../state.js";
import { mayDiscard } from "../unsaved.js";
import { algorithmName, duration, figure } from "../words.js";
import { bindRadios, copyOnClick, find, onClick, showFigures } from "./dom.js";

function showView() {
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-views]"))) {
    part.hidden = !part.dataset.views?.split(" ").includes(state.view);
  }
}

function showMap() {
  const { copy } = state;
  find("strong", "map-name").textContent = copy?.source.name ?? "";
  find("span", "map-size").textContent = copy ? `${copy.info.width} × ${copy.info.height}` : "";
}

function showResult() {
  const { result } = state;
  showFigures({
    cost: typeof result?.cost === "number" && figure(result.cost),
    steps: typeof result?.steps === "number" && figure(result.steps),
    ran: result && algorithmName(result.stats.algorithm),
    expanded: result && figure(result.stats.expanded),
    time: result && duration(result.stats.search_us),
  });
}

/** @param {import("../samples.js").Sample} sample */
const load = (sample) => mayDiscard() && openMap(sampleSource(sample)).catch(report);

export function setUpPanel() {
  // Or a browser that comes back to the page would restore the controls, but not the state that they stand for.
  for (const control of document.querySelectorAll("main :is(input, select)"))
    control.setAttribute("autocomplete", "off");
  bindRadios("view", startOver);
  watch(["view"], showView);
  watch(["copy", "world"], showMap);
  watch(["result"], showResult);
  watch(["busy", "storingPaint"], () => {
    find("progress", "busy").hidden = !state.busy && !state.storingPaint;
  });
  watch(["curl", "overlayCurl"], () => find("pre", "curl").replaceChildren(state.overlayCurl || state.curl));
  watch(["message"], () =>
    Object.assign(find("p", "message"), { textContent: state.message.text, className: state.message.tone }),
  );
  onClick("crowd-sample", () => load(MARKET));
  onClick("walkthrough", () => load(WALKTHROUGH));
  onClick("jumps-sample", () => load(PAVED));
  copyOnClick("copy", find("pre", "curl"));
}

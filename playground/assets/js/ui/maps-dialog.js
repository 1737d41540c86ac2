// The choice of a sample or a stored map.

import { request } from "../api.js";
import { COPY_PREFIX, sampleSource, storedSource } from "../copy.js";
import { explain } from "../explain.js";
import { openMap } from "../maps.js";
import { askForKey } from "../queries.js";
import { COURTYARD, ISLANDS, MARKET, WALKTHROUGH } from "../samples.js";
import { mayDiscard } from "../unsaved.js";
import { find, make, onClick, onFiles } from "./dom.js";
import { importFiles } from "./import-dialog.js";

/** @import { Source } from "../copy.js" */

const dialog = find("dialog", "maps-dialog");
const notice = find("p", "maps-notice");
const stored = find("ul", "stored");

/** The id after which the next page of maps begins. @type {string | null} */
let after = null;

/** @param {Error} error */
function refused(error) {
  notice.textContent = explain(error);
  notice.scrollIntoView({ block: "nearest" });
  askForKey(error);
}

/** @param {Source} source */
function open(source) {
  if (!mayDiscard()) return;
  notice.textContent = `Opening ${source.name}…`;
  openMap(source).then(() => dialog.close(), refused);
}

/**
 * @param {Source} source
 * @param {string} about
 */
const entry = (source, about) =>
  make("li", {}, make("button", { type: "button", onclick: () => open(source) }, source.name, make("span", {}, about)));

async function listMore() {
  const more = find("button", "maps-more");
  more.hidden = true;
  /** @type {{maps: MapInfo[], next: string | null}} */
  const page = await request("GET", after ? `maps?${new URLSearchParams({ after })}` : "maps");
  const live = page.maps.filter(({ id, expires_at }) => !(id.startsWith(COPY_PREFIX) && expires_at));
  stored.append(...live.map(({ id, width, height }) => entry(storedSource(id), `${width} × ${height}`)));
  after = page.next;
  more.hidden = !after;
  if (!after && !stored.children.length) stored.append(make("li", { className: "hint" }, "No maps are stored yet."));
}

export function showMaps() {
  after = null;
  notice.textContent = "";
  stored.replaceChildren();
  dialog.showModal();
  listMore().catch(refused);
}

export function setUpMaps() {
  const samples = [COURTYARD, MARKET, ISLANDS, WALKTHROUGH];
  find("ul", "samples").append(...samples.map((sample) => entry(sampleSource(sample), sample.about)));
  onClick("maps-open", showMaps);
  onClick("maps-more", () => listMore().catch(refused));
  onFiles("maps-files", importFiles);
  find("form", "maps-by-id").addEventListener("submit", (event) => {
    event.preventDefault();
    open(storedSource(find("input", "maps-id").value.trim()));
  });
}

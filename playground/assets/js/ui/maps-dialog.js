// The choice of a sample or a stored map.

import { refusedWith, request } from "../api.js";
import { COPY_PREFIX, sampleSource, storedSource } from "../copy.js";
import { explain } from "../explain.js";
import { openMap } from "../maps.js";
import { askForKey } from "../queries.js";
import { COURTYARD, ISLANDS, KEEP, MARKET, PAVED, WALKTHROUGH } from "../samples.js";
import { mayDiscard } from "../unsaved.js";
import { find, make, onClick, onFiles } from "./dom.js";
import { importFiles } from "./import-dialog.js";
import { ID_RULE, isId } from "./map-id.js";

const dialog = find("dialog", "maps-dialog");
const notice = find("p", "maps-notice");
const stored = find("ul", "stored");

/** The id after which the next page of maps begins. @type {string | null} */
let after = null;

/** Says why a map did not open, beside those that may. @param {unknown} error */
export function showRefusal(error) {
  if (!dialog.open) showMaps();
  showNotice(error);
}

/** @param {unknown} error */
function showNotice(error) {
  notice.textContent = explain(error);
  notice.scrollIntoView({ block: "nearest" });
  askForKey(error);
}

/**
 * @param {string} name
 * @param {() => Promise<unknown>} opening
 */
function open(name, opening) {
  if (!mayDiscard()) return;
  notice.textContent = `Opening ${name}…`;
  opening().then(() => dialog.close(), showRefusal);
}

/** @param {string} id */
export const openById = (id) => open(id, () => openStored(id));

/** Opens a stored map, or says in the page's words why not. @param {string} id */
export async function openStored(id) {
  if (!isId(id)) throw new Error(ID_RULE);
  await openMap(storedSource(id)).catch((error) => {
    throw refusedWith(error, "map_not_found") ? new Error(`There is no map “${id}” on this server.`) : error;
  });
}

/**
 * @param {string} name
 * @param {string} about
 * @param {() => unknown} onclick
 */
const entry = (name, about, onclick) =>
  make("li", {}, make("button", { type: "button", onclick }, name, make("span", {}, about)));

/** @param {import("../samples.js").Sample} sample */
const sampleEntry = (sample) =>
  entry(sample.name, sample.about, () => open(sample.name, () => openMap(sampleSource(sample))));

async function listMore() {
  const more = find("button", "maps-more");
  more.hidden = true;
  /** @type {{maps: MapInfo[], next: string | null}} */
  const page = await request("GET", after ? `maps?${new URLSearchParams({ after })}` : "maps");
  const live = page.maps.filter(({ id, expires_at }) => !(id.startsWith(COPY_PREFIX) && expires_at));
  stored.append(...live.map(({ id, width, height }) => entry(id, `${width} × ${height}`, () => openById(id))));
  after = page.next;
  more.hidden = !after;
  if (!after && !stored.children.length) stored.append(make("li", { className: "hint" }, "No maps are stored yet."));
}

export function showMaps() {
  after = null;
  notice.textContent = "";
  stored.replaceChildren();
  dialog.showModal();
  listMore().catch(showNotice);
}

export function setUpMaps() {
  const samples = [COURTYARD, MARKET, KEEP, ISLANDS, WALKTHROUGH, PAVED];
  find("ul", "samples").append(...samples.map(sampleEntry));
  onClick("maps-open", showMaps);
  onClick("maps-more", () => listMore().catch(showNotice));
  onFiles("maps-files", importFiles);
  find("form", "maps-by-id").addEventListener("submit", (event) => {
    event.preventDefault();
    openById(find("input", "maps-id").value.trim());
  });
}

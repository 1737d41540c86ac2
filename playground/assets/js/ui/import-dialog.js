// Map files that are dropped or chosen: uploads them, and asks what the server says it needs to know.

import { ApiError } from "../api.js";
import { fileSource } from "../copy.js";
import { roleOf, sortFiles } from "../dropped.js";
import { openMap } from "../maps.js";
import { askForKey } from "../queries.js";
import { state, watch } from "../state.js";
import { hasNewPaint, mayDiscard } from "../unsaved.js";
import { find, make, onClick, onFiles } from "./dom.js";
import { advise, askForMap } from "./import-advice.js";
import { withChoices } from "./import-choices.js";
import { settledCosts, setUpCosts, showCosts, withTerrains } from "./import-costs.js";
import { readDraft, reveal, showDraft, showFormatFields, terrainSource } from "./import-form.js";

const dialog = find("dialog", "import-dialog");
const notice = find("p", "import-notice");
const progress = find("progress", "import-progress");
const more = find("details", "import-more");

/**
 * @param {File[]} files
 * @returns {Import}
 */
const newImport = (files) => ({ files, choices: [], costs: [], options: [] });

/** What the form shows. It becomes the open map's only if the import succeeds. @type {Import} */
let draft = newImport([]);
let uploading = new AbortController();

/** @param {number} fraction */
function showProgress(fraction) {
  // Once all is sent, the bar only shows that the server is at work.
  if (fraction < 1) progress.value = fraction;
  else progress.removeAttribute("value");
}

/** @param {boolean} busy */
function showBusy(busy) {
  progress.hidden = !busy;
  find("button", "import-submit").disabled = busy;
}

/**
 * @param {Import} changed
 * @param {string} question
 * @param {boolean} hasMap false while it is not known which map to import, so that the form has no use yet
 */
function show(changed, question = "", hasMap = true) {
  draft = changed;
  notice.textContent = question;
  dialog.classList.toggle("without-map", !hasMap);
  find("ul", "import-maps").replaceChildren();
  showDraft(draft);
  dialog.showModal();
}

/** Turns a refusal into the question that it asks. @param {unknown} error */
function refused(error) {
  const typed = readDraft(draft);
  const { choices = [], cause = undefined, field = "" } = error instanceof ApiError ? error : {};
  const costs = cause?.terrains ? withTerrains(typed.costs, cause.terrains) : typed.costs;
  show({ ...typed, costs, choices: withChoices(typed.choices, choices) }, advise(error, typed.files[0].name));
  reveal(cause?.terrains ? ["costs"] : (cause?.options ?? [field]));
  askForKey(error);
}

/** @param {Import} changed */
async function submit(changed) {
  uploading.abort();
  uploading = new AbortController();
  const { signal } = uploading;
  show(changed);
  showProgress(0);
  showBusy(true);
  try {
    // The table of costs may have been settled since the options were made from it.
    await openMap(fileSource(readDraft(draft), showProgress, signal));
    if (!signal.aborted) dialog.close();
  } catch (error) {
    if (!signal.aborted) refused(error);
  }
  if (uploading.signal === signal) showBusy(false);
}

/** The import that the open map came from. @returns {Import | undefined} */
function openImport() {
  const imported = state.copy?.source.imported;
  return imported && state.world ? { ...imported, costs: settledCosts(imported.costs, state.world) } : undefined;
}

/**
 * An import with more files. Each takes the place of one of its name, as it may have been saved again.
 * @param {Import} imported
 * @param {File[]} added
 */
function withFiles(imported, added) {
  const byName = new Map([...imported.files, ...added].map((file) => [file.name, file]));
  return { ...imported, files: [...byName.values()] };
}

/**
 * Asks which of several maps to import, or for the map that some files go with.
 * @param {File[]} maps
 * @param {File[]} beside
 */
function askWhichMap(maps, beside) {
  uploading.abort();
  const question = maps.length
    ? "The page shows one map at a time. Choose which to import."
    : askForMap(beside[0].name);
  show(newImport([...beside, ...maps]), question, false);
  if (maps.length) find("h2", "import-title").textContent = `Import one of ${maps.length} maps`;
  find("p", "import-beside").textContent = "";
  for (const map of maps) {
    const onclick = () => submit(newImport([map, ...beside]));
    find("ul", "import-maps").append(make("li", {}, make("button", { type: "button", onclick }, map.name)));
  }
}

/** @param {File[]} files */
export async function importFiles(files) {
  const isOpen = dialog.open;
  const hasMap = !isOpen || !dialog.classList.contains("without-map");
  const earlier = isOpen ? readDraft(draft) : openImport();
  const isKnown = (/** @type {File} */ file) => earlier?.files.some(({ name }) => name === file.name);
  const { maps, beside } = await sortFiles(files, isOpen || files.every(isKnown) ? (earlier?.files ?? []) : []);
  const goesOn = maps.length ? maps.length === 1 && isKnown(maps[0]) : isOpen || beside.some(isKnown);
  if (!isOpen && !mayDiscard(goesOn ? hasNewPaint() : undefined)) return;
  find("dialog", "maps-dialog").close();
  if (earlier && hasMap && goesOn) return submit(withFiles(earlier, files));
  // Tilesets and levels that came first have been waiting for their map.
  const waits = isOpen && (!hasMap || (await roleOf(draft.files[0])) === "level");
  const waiting = waits ? (await sortFiles(draft.files, files)).beside : [];
  const parts = withFiles(newImport(waiting), beside).files;
  more.open = false;
  if (maps.length === 1) submit(newImport([...maps, ...parts]));
  else askWhichMap(maps, parts);
}

/** Forgets the costs when the terrains come to mean something else, as those of another layer do. */
function onFormChange() {
  const typed = readDraft(draft);
  if (terrainSource(typed) !== terrainSource(draft)) showCosts([]);
  draft = typed;
}

function setUpDropping() {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || classList.remove("dropping"));
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    importFiles([...event.dataTransfer.files]);
  });
}

export function setUpImport() {
  setUpCosts();
  setUpDropping();
  onFiles("import-files", importFiles);
  onClick("import-cancel", () => {
    uploading.abort();
    dialog.close();
  });
  onClick("import-again", () => {
    const imported = openImport();
    if (!imported || !mayDiscard(hasNewPaint())) return;
    show(imported);
    more.open = !imported.choices.length;
  });
  dialog.addEventListener("close", () => dialog.open || uploading.abort());
  find("select", "import-format").addEventListener("change", () => showFormatFields(draft.files[0]));
  find("form", "import-form").addEventListener("change", onFormChange);
  find("form", "import-form").addEventListener("submit", (event) => {
    event.preventDefault();
    submit(readDraft(draft));
  });
  watch(["copy"], () => {
    find("button", "import-again").hidden = !state.copy?.source.imported;
  });
}

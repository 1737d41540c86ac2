// Map files that are dropped or chosen: uploads them, and asks what the server says it needs to know.

import { refusedWith } from "../api.js";
import { fileSource } from "../copy.js";
import { openMap } from "../maps.js";
import { askForKey } from "../queries.js";
import { state, watch } from "../state.js";
import { find, onClick, onFiles } from "./dom.js";
import {
  clearImportForm,
  hasQuestions,
  importOptions,
  offerChoices,
  offerCosts,
  setUpImportForm,
} from "./import-form.js";

const dialog = find("dialog", "import-dialog");
const notice = find("p", "import-notice");
const progress = find("progress", "import-progress");

/** The map, then the files beside it. @type {File[]} */
let files = [];
let uploading = new AbortController();

/**
 * How sure it is that a file is the map, rather than a tileset, template, level or image beside it.
 * @param {File} file
 * @returns {Promise<number>}
 */
async function mapLikeness(file) {
  if (/\.(tmx|tmj|ldtk)$/i.test(file.name)) return 3;
  if (/\.(tsx|tsj|tx|tj|ldtkl)$/i.test(file.name)) return 0;
  return /\.(json|xml)$/i.test(file.name) && /"(layers|levels)"\s*:|<map\s/.test(await file.text()) ? 2 : 1;
}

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

/** @param {Error} error */
function refused(error) {
  notice.textContent = error.message;
  if (refusedWith(error, "import_rule_needed") && offerChoices(error.choices)) {
    const tiled = error.choices.some(({ option }) => option.startsWith("blocked_"));
    notice.textContent = tiled
      ? "Choose what blocks movement in this map."
      : `Choose the ${error.choices[0].option} to import.`;
  }
  if (refusedWith(error, "unknown_terrain")) offerCosts(error.message);
  askForKey(error);
}

async function submit() {
  uploading.abort();
  uploading = new AbortController();
  const { signal } = uploading;
  find("h2", "import-title").textContent = `Import ${files[0].name}`;
  find("p", "import-beside").textContent =
    files.length > 1
      ? `With ${files
          .slice(1)
          .map(({ name }) => name)
          .join(", ")}`
      : "";
  notice.textContent = "";
  showProgress(0);
  showBusy(true);
  try {
    await openMap(fileSource(files, importOptions(), showProgress, signal));
    if (!signal.aborted) dialog.close();
  } catch (error) {
    if (!signal.aborted) refused(/** @type {Error} */ (error));
  }
  if (uploading.signal === signal) showBusy(false);
}

/** @param {File[]} chosen */
export async function importFiles(chosen) {
  const likeness = await Promise.all(chosen.map((file) => (chosen.length > 1 ? mapLikeness(file) : 1)));
  const map = chosen[likeness.indexOf(Math.max(...likeness))];
  files = [map, ...chosen.filter((file) => file !== map)];
  clearImportForm();
  // The form no longer tells of the open map.
  find("button", "import-again").hidden = true;
  find("dialog", "maps-dialog").close();
  dialog.showModal();
  submit();
}

/** @param {File[]} added */
function addFiles(added) {
  files = [...files.filter((file, index) => index === 0 || !added.some(({ name }) => name === file.name)), ...added];
  submit();
}

/** @param {File[]} dropped */
async function onDrop(dropped) {
  const besideOnly = (await Promise.all(dropped.map(mapLikeness))).every((likeness) => likeness === 0);
  if (dialog.open && besideOnly) addFiles(dropped);
  else importFiles(dropped);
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
    onDrop([...event.dataTransfer.files]);
  });
}

export function setUpImport() {
  setUpImportForm();
  setUpDropping();
  onFiles("import-files", addFiles);
  onClick("import-cancel", () => dialog.close());
  onClick("import-again", () => dialog.showModal());
  dialog.addEventListener("close", () => dialog.open || uploading.abort());
  find("form", "import-form").addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  watch(["copy"], () => {
    find("button", "import-again").hidden = !state.copy?.source.imported || !hasQuestions();
  });
}

// Map files that are dropped or chosen: uploads them, and asks what the server says it needs to know.

import { refusedWith } from "../api.js";
import { fileSource } from "../copy.js";
import { explain } from "../explain.js";
import { openMap } from "../maps.js";
import { askForKey } from "../queries.js";
import { state, watch } from "../state.js";
import { hasNewPaint, mayDiscard } from "../unsaved.js";
import { find, onClick, onFiles } from "./dom.js";
import { withChoices } from "./import-choices.js";
import { askForCost, setUpCosts, withMissing } from "./import-costs.js";
import { readDraft, showDraft, showFormatFields } from "./import-form.js";

const dialog = find("dialog", "import-dialog");
const notice = find("p", "import-notice");
const progress = find("progress", "import-progress");
const more = find("details", "import-more");

/** What the form shows. It becomes the open map's only if the import succeeds. @type {Import} */
let draft = { files: [], choices: [], costs: [], options: [] };
let uploading = new AbortController();

/**
 * How sure it is that a file is the map: 0 for one that goes beside a map, and 1 for one that may be either.
 * @param {File} file
 * @returns {Promise<number>}
 */
async function mapLikeness(file) {
  if (/\.(tmx|tmj|ldtk)$/i.test(file.name)) return 3;
  if (/\.(tsx|tsj|tx|tj|ldtkl|tiled-project)$/i.test(file.name)) return 0;
  const text = /\.(json|xml)$/i.test(file.name) ? await file.text().catch(() => "") : "";
  return /"(layers|levels)"\s*:|<map\s/.test(text) ? 2 : 1;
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

/** @param {Import} changed */
function show(changed) {
  draft = changed;
  notice.textContent = "";
  showDraft(draft);
  dialog.showModal();
}

/** Turns a refusal into the question that it asks. @param {unknown} error */
function refused(error) {
  const typed = readDraft(draft);
  let text = explain(error);
  if (refusedWith(error, "import_rule_needed") && error.choices.length) {
    const [{ option }] = error.choices;
    const isNew = typed.choices.every((choice) => choice.option !== option);
    const question = option.includes("_") ? "what blocks movement in this map" : `the ${option} to import`;
    if (isNew || !typed.options.length) text = `Choose ${question}.`;
    show({ ...typed, choices: withChoices(typed.choices, error.choices) });
  } else if (refusedWith(error, "unknown_terrain")) {
    show({ ...typed, costs: withMissing(typed.costs, error.message) });
    askForCost();
  } else if (/first_line|last_line|format=|colors=|alpha=|width/.test(String(error))) more.open = true;
  notice.textContent = text;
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
    await openMap(fileSource(changed, showProgress, signal));
    if (!signal.aborted) dialog.close();
  } catch (error) {
    if (!signal.aborted) refused(error);
  }
  if (uploading.signal === signal) showBusy(false);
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

/** @param {File[]} files */
export async function importFiles(files) {
  const likeness = await Promise.all(files.map(mapLikeness));
  const best = Math.max(...likeness);
  const map = files[likeness.indexOf(best)];
  // A tileset's picture is no map, and neither is any picture that is dropped on an editor's map.
  const belongs = best < 2 && (likeness.includes(0) || (dialog.open && (await mapLikeness(draft.files[0])) > 1));
  if (dialog.open && (belongs || map.name === draft.files[0].name)) return submit(withFiles(readDraft(draft), files));
  const earlier = state.copy?.source.imported;
  const isAgain = earlier && (belongs || map.name === earlier.files[0].name);
  if (!dialog.open && !mayDiscard(isAgain ? hasNewPaint() : undefined)) return;
  find("dialog", "maps-dialog").close();
  more.open = false;
  const first = belongs ? files[likeness.indexOf(0)] : map;
  submit(withFiles(isAgain ? earlier : { files: [first], choices: [], costs: [], options: [] }, files));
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
  onFiles("import-files", (files) => submit(withFiles(readDraft(draft), files)));
  onClick("import-cancel", () => {
    uploading.abort();
    dialog.close();
  });
  onClick("import-again", () => {
    const imported = state.copy?.source.imported;
    if (!imported || !mayDiscard(hasNewPaint())) return;
    show(imported);
    more.open = !imported.choices.length;
  });
  dialog.addEventListener("close", () => dialog.open || uploading.abort());
  find("select", "import-format").addEventListener("change", () => showFormatFields(draft.files[0]));
  find("form", "import-form").addEventListener("submit", (event) => {
    event.preventDefault();
    submit(readDraft(draft));
  });
  watch(["copy"], () => {
    find("button", "import-again").hidden = !state.copy?.source.imported;
  });
}

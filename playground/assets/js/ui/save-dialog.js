// Keeps the open map: on the server, as a file, or as the command that uploads it.

import { mapPath } from "../api.js";
import { uploadCommand } from "../curl.js";
import { explain } from "../explain.js";
import { askForKey } from "../queries.js";
import { state, update, watch } from "../state.js";
import { store } from "../store.js";
import { beginSaving } from "../unsaved.js";
import { showAddress } from "./address.js";
import { copyOnClick, find, make, onClick } from "./dom.js";
import { ID_RULE, idFrom, isId } from "./map-id.js";

const dialog = find("dialog", "save-dialog");
const field = find("input", "save-id");
const notice = find("p", "save-notice");

const id = () => field.value.trim();
const fileName = () => `${id() || "map"}.json`;

/** A level without paint is uploaded from the editor's own files, so that the command serves after each change to them. */
function showCommand() {
  const imported = state.strokes.length ? undefined : state.copy?.source.imported;
  const names = imported?.files.map(({ name }) => name) ?? [fileName()];
  find("pre", "save-command").textContent = uploadCommand(mapPath(id() || "map"), names, imported?.options ?? []);
  find("p", "save-source").textContent = imported
    ? "Run this in the folder of the files that you imported."
    : `Download ${fileName()}, and run this in its folder.`;
}

async function storeOnServer() {
  const [{ copy, world }, name] = [state, id()];
  if (!copy || !world) return;
  if (!isId(name)) throw new Error(ID_RULE);
  const markSaved = beginSaving();
  notice.textContent = "Storing…";
  const info = await store(copy, name, world.toUpload());
  notice.textContent = "";
  if (!info) return;
  markSaved();
  dialog.close();
  if (state.copy === copy) showAddress(name);
  const expiry = info.expires_at ? ", with the expiry that it had" : "";
  const text = `Stored as “${name}”${expiry}. A game can now ask /maps/${name}/path, and this page’s address opens it.`;
  update({ message: { text, tone: "plain" } });
}

function download() {
  const markSaved = beginSaving();
  const href = URL.createObjectURL(new Blob([JSON.stringify(state.world?.toUpload())], { type: "application/json" }));
  make("a", { href, download: fileName() }).click();
  URL.revokeObjectURL(href);
  markSaved();
}

/** The map for which an id has been suggested. It may be opened again for a new key. @type {unknown} */
let suggestedFor;

function suggestId() {
  const source = state.copy?.source;
  find("button", "save-open").disabled = !source;
  if (source && source !== suggestedFor) field.value = source.id ?? idFrom(source.name);
  suggestedFor = source;
}

export function setUpSave() {
  watch(["copy"], suggestId);
  onClick("save-open", () => {
    notice.textContent = "";
    showCommand();
    dialog.showModal();
  });
  onClick("save-download", download);
  copyOnClick("save-copy", find("pre", "save-command"));
  field.addEventListener("input", showCommand);
  find("form", "save-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = find("button", "save-store");
    button.disabled = true;
    await storeOnServer().catch((error) => {
      notice.textContent = explain(error);
      askForKey(error);
    });
    button.disabled = false;
  });
}

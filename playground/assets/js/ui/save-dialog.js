// Keeps the open map: on the server, as a file, or as the command that uploads it.

import { mapPath, refusedWith, request } from "../api.js";
import { uploadCommand } from "../curl.js";
import { explain } from "../explain.js";
import { askForKey } from "../queries.js";
import { state, update, watch } from "../state.js";
import { markSaved } from "../unsaved.js";
import { copyOnClick, find, make, onClick } from "./dom.js";

const dialog = find("dialog", "save-dialog");
const field = find("input", "save-id");
const notice = find("p", "save-notice");

const id = () => field.value.trim();
const fileName = () => `${id() || "map"}.json`;

/** An id made of a file's or a sample's name. @param {string} name */
const suggestId = (name) =>
  name
    .replace(/\.(tm[xj]|ldtkl?|[ct]sv|txt|png|map|json|xml)$/i, "")
    .replace(/[^\w.-]+/g, "-")
    .replace(/^[^a-z\d]+|-$/gi, "")
    .slice(0, 64);

/** A level without paint is uploaded from the editor's own files, so that the command serves after each change to them. */
function showCommand() {
  const imported = state.strokes.length ? undefined : state.copy?.source.imported;
  const names = imported?.files.map(({ name }) => name) ?? [fileName()];
  find("pre", "save-command").textContent = uploadCommand(mapPath(id() || "map"), names, imported?.options ?? []);
  find("p", "save-source").textContent = imported
    ? "Run this in the folder of the files that you imported."
    : `Download ${fileName()}, and run this in its folder.`;
}

async function store() {
  const [path, body] = [mapPath(id()), state.world?.toUpload()];
  notice.textContent = "Storing…";
  try {
    await request("PUT", path, body, { "if-none-match": "*" });
  } catch (error) {
    if (!refusedWith(error, "version_mismatch")) throw error;
    notice.textContent = "";
    if (!confirm(`The server has a map “${id()}”. Replace it?`)) return;
    await request("PUT", path, body);
  }
  markSaved();
  dialog.close();
  update({ message: { text: `Stored as “${id()}”. A game can now ask /${path}/path.`, tone: "plain" } });
}

function download() {
  const href = URL.createObjectURL(new Blob([JSON.stringify(state.world?.toUpload())], { type: "application/json" }));
  make("a", { href, download: fileName() }).click();
  URL.revokeObjectURL(href);
  markSaved();
}

export function setUpSave() {
  watch(["copy"], () => {
    find("button", "save-open").disabled = !state.copy;
    field.value = suggestId(state.copy?.source.name ?? "");
  });
  onClick("save-open", () => {
    notice.textContent = "";
    showCommand();
    dialog.showModal();
  });
  onClick("save-download", download);
  copyOnClick("save-copy", find("pre", "save-command"));
  field.addEventListener("input", showCommand);
  find("form", "save-form").addEventListener("submit", (event) => {
    event.preventDefault();
    store().catch((error) => {
      notice.textContent = explain(error);
      askForKey(error);
    });
  });
}

// Asks for an API key once the server has refused a request for the lack of one.

import { apiKey, setApiKey } from "../api.js";
import { state, watch } from "../state.js";
import { find, onClick } from "./dom.js";

/** @param {() => unknown} onKey called when there is a new key */
export function setUpKey(onKey) {
  const dialog = find("dialog", "key-dialog");
  watch(["keyRefusal"], () => {
    find("button", "key-open").hidden = !state.keyRefusal && !apiKey();
    find("p", "key-notice").textContent = apiKey() && state.keyRefusal;
    if (state.keyRefusal) dialog.showModal();
  });
  onClick("key-open", () => dialog.showModal());
  onClick("key-cancel", () => dialog.close());
  find("form", "key-form").addEventListener("submit", (event) => {
    event.preventDefault();
    setApiKey(find("input", "key").value.trim());
    find("p", "key-notice").textContent = "";
    dialog.close();
    onKey();
  });
}

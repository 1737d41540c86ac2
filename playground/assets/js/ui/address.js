// The page's address, which names the stored map that is open, as in `/#map=town`.

import { state, watch } from "../state.js";

/** The id of the map that the address names. */
export const linkedMap = () => new URLSearchParams(location.hash.slice(1)).get("map");

/** @param {string | undefined} id */
export const showAddress = (id) =>
  history.replaceState(null, "", id ? `#map=${id}` : location.pathname + location.search);

/** @param {(id: string) => unknown} open is called when the user changes the address to that of a map */
export function setUpAddress(open) {
  const showOpenMap = () => state.copy && showAddress(state.copy.source.id);
  watch(["copy"], showOpenMap);
  addEventListener("hashchange", () => {
    const id = linkedMap();
    // The old map stays open unless the new one opens.
    showOpenMap();
    if (id) open(id);
  });
}

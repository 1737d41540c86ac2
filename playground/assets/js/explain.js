// Errors in the page's own words. The server's are written for someone with curl and a query string.

import { ApiError, apiKey } from "./api.js";

/** A phrase as a sentence. @param {string} phrase */
export const sentence = (phrase) => `${phrase[0].toUpperCase()}${phrase.slice(1)}${/[.?]$/.test(phrase) ? "" : "."}`;

/** By the error's code. @type {Record<string, () => string | undefined>} */
const WORDINGS = {
  map_not_found: () => "The server no longer has this map. Choose one with “Open a map…”.",
  version_mismatch: () => "The stored map has changed just now, so it was left as it is. Try again.",
  unauthorized: () =>
    apiKey() ? "The server does not know this key." : "This server needs a key. Give it under “API key”.",
  // Without a key, it is the page's address that the server refuses.
  forbidden: () => (apiKey() ? "This key may only read. To change maps, give another under “API key”." : undefined),
};

/** @param {unknown} error */
export function explain(error) {
  const own = error instanceof ApiError && WORDINGS[error.code]?.();
  return own || sentence((error instanceof Error && error.message) || String(error));
}

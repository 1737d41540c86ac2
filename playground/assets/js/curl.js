// Requests as shell commands. The key stays out of them, since such commands get pasted into chats.

import { apiKey } from "./api.js";

const quote = (/** @type {string} */ text) => `'${text.replaceAll("'", "'\\''")}'`;

/**
 * @param {string} path
 * @param {string[]} flags
 */
function command(path, flags) {
  const key = apiKey() ? ['-H "Authorization: Bearer $GRIDWAY_KEY"'] : [];
  return [`curl ${quote(new URL(path, document.baseURI).href)}`, ...key, ...flags].join(" \\\n  ");
}

/**
 * @param {string} path
 * @param {object} body
 */
export const queryCommand = (path, body) => command(path, [`-d ${quote(JSON.stringify(body))}`]);

/**
 * @param {string} path
 * @param {string[]} names of the map's file, and then of those beside it
 * @param {string[][]} options for the query string
 */
export function uploadCommand(path, [map, ...beside], options) {
  // In double quotes, a comma or a semicolon in a name means nothing to curl.
  const part = (/** @type {string} */ name, /** @type {string} */ file) =>
    `-F ${quote(`${name}=@"${file.replace(/["\\]/g, "\\$&")}"`)}`;
  const files = beside.length
    ? [part("map", map), ...beside.map((file) => part("files", file))]
    : [`--data-binary ${quote(`@${map}`)}`];
  return command(options.length ? `${path}?${new URLSearchParams(options)}` : path, ["-X PUT", ...files]);
}

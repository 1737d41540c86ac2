// Stores the open map under an id, without erasing what others have done to the map of that id.

import { mapPath, refusedWith, request } from "./api.js";

/** @import { Copy } from "./copy.js" */

/**
 * What the user must agree to before the map is stored, if anything.
 * @param {string} id
 * @param {number | undefined} known the version that the page has opened or stored under that id
 * @param {MapInfo | null} stored
 */
function warning(id, known, stored) {
  if (!stored) return known && `“${id}” has been deleted from the server, or has expired. Store it again?`;
  if (!known || known === stored.version) return `The server has a map “${id}”. Replace it?`;
  return `“${id}” has changed on the server since you opened or saved it. Replace it, and erase those changes? To keep both, cancel and give another id.`;
}

/**
 * A map that is replaced hands its expiry on.
 * @param {Copy} copy
 * @param {string} id
 * @param {object} upload
 * @returns {Promise<MapInfo | null>} null if the user has declined
 */
export async function store(copy, id, upload) {
  const path = mapPath(id);
  /** @type {MapInfo | null} */
  const stored = await request("GET", path).catch((error) =>
    refusedWith(error, "map_not_found") ? null : Promise.reject(error),
  );
  const question = warning(id, copy.storedVersions.get(id), stored);
  if (question && !confirm(question)) return null;
  // Only the download tells how long a map lasts.
  const { ttl_seconds } = stored?.expires_at ? await request("GET", `${path}/grid`) : { ttl_seconds: undefined };
  /** @type {Record<string, string>} */
  const condition = stored ? { "if-match": `"${stored.version}"` } : { "if-none-match": "*" };
  const info = await request("PUT", path, { ...upload, ttl_seconds }, condition);
  copy.storedVersions.set(id, info.version);
  return info;
}

// The page's own map on the server. It expires by itself in case the page cannot delete it.

import { mapPath, refusedWith, request, upload } from "./api.js";

export const COPY_PREFIX = "playground-";
export const TTL_SECONDS = 600;

/**
 * @typedef {object} Source Where a map comes from.
 * @property {string} name
 * @property {(id: string) => Promise<MapInfo>} create stores it under `id`, with an expiry
 * @property {View} [view]
 * @property {Point} [start]
 * @property {Point} [goal]
 * @property {boolean} [imported]
 */

export class Copy {
  /** @param {Source} source */
  static async of(source) {
    const random = crypto.getRandomValues(new Uint32Array(2));
    const id = COPY_PREFIX + Array.from(random, (part) => part.toString(36)).join("");
    const info = await source.create(id);
    return new Copy(source, info, info.id === id);
  }

  /**
   * @param {Source} source
   * @param {MapInfo} info
   * @param {boolean} ours false for a live map that a read key could not clone, which must never be written to
   */
  constructor(source, info, ours) {
    this.source = source;
    this.info = info;
    this.ours = ours;
    this.path = mapPath(info.id);
    /** The version of the latest edit, which a query asks for in case another replica answers it. @type {number | undefined} */
    this.edited = undefined;
  }

  /** @param {object} edit an empty one renews the expiry */
  async edit(edit) {
    if (!this.ours) return;
    const { version } = await request("PATCH", this.path, edit);
    if (version !== this.info.version) this.edited = version;
  }

  discard() {
    // If this fails, the expiry does the job.
    if (this.ours) request("DELETE", this.path).catch(() => {});
  }
}

/**
 * @param {import("./samples.js").Sample} sample
 * @returns {Source}
 */
export const sampleSource = (sample) => ({
  ...sample,
  create: (id) => request("PUT", mapPath(id), { ...sample.map, ttl_seconds: TTL_SECONDS }),
});

/**
 * @param {string} name
 * @returns {Source}
 */
export const storedSource = (name) => ({
  name,
  create: (id) =>
    request("POST", `${mapPath(name)}/clones`, { id, ttl_seconds: TTL_SECONDS }).catch((error) =>
      refusedWith(error, "forbidden") ? request("GET", mapPath(name)) : Promise.reject(error),
    ),
});

/**
 * @param {File[]} files the map, then those beside it
 * @param {string[][]} options for the query string
 * @param {(fraction: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Source}
 */
export function fileSource([map, ...beside], options, onProgress, signal) {
  const parts = new FormData();
  parts.append("map", map);
  for (const file of beside) parts.append("beside", file);
  const query = new URLSearchParams([...options, ["ttl_seconds", `${TTL_SECONDS}`]]);
  return {
    name: map.name,
    imported: true,
    create: (id) => upload(`${mapPath(id)}?${query}`, beside.length ? parts : map, onProgress, signal),
  };
}

// The page's own map on the server. It expires by itself in case the page cannot delete it.

import { mapPath, refusedWith, request, upload } from "./api.js";
import { World } from "./world.js";

export const COPY_PREFIX = "playground-";
export const TTL_SECONDS = 600;

/**
 * @typedef {object} Source Where a map comes from.
 * @property {string} name
 * @property {string} [id] that of the stored map, if it is one
 * @property {(id: string) => Promise<MapInfo>} create stores it under `id`, with an expiry
 * @property {View} [view]
 * @property {Point} [start]
 * @property {Point} [goal]
 * @property {Partial<Rules>} [rules]
 * @property {import("./crowd.js").Plan} [crowd]
 * @property {Import} [imported]
 * @property {AbortSignal} [signal] calls off the opening
 */

export class Copy {
  /** @param {Source} source */
  static async of(source) {
    const random = crypto.getRandomValues(new Uint32Array(2));
    const id = COPY_PREFIX + Array.from(random, (part) => part.toString(36)).join("");
    // Read before the map is copied, so that no edit can fall between the two unnoticed.
    const stored = source.id && (await request("GET", mapPath(source.id)));
    const info = await source.create(id);
    const copy = new Copy(source, info, info.id === id);
    if (stored) copy.storedVersions.set(stored.id, stored.version);
    return copy;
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
    /** The version that the page's picture shows; 0 once an edit's fate is unknown. */
    this.version = info.version;
    /** The version of the latest edit, which a query asks for in case another replica answers it. @type {number | undefined} */
    this.edited = undefined;
    /** Whether paint is on its way to the server. */
    this.editing = false;
    /** The version of each stored map that this one was opened from or saved as, by id. @type {Map<string, number>} */
    this.storedVersions = new Map();
  }

  async fetchWorld() {
    return new World(this.info, await request("GET", `${this.path}/grid`));
  }

  /** @param {object} edit */
  async edit(edit) {
    this.edited = (await request("PATCH", this.path, edit)).version;
    this.version &&= this.edited ?? 0;
  }

  /** Puts off the expiry. */
  async renew() {
    if (this.ours) await request("PATCH", this.path, {});
  }

  /** Stores the map again, after it has expired or the server has lost it. @param {World} world */
  async restore(world) {
    this.info = await request("PUT", this.path, { ...world.toUpload(), ttl_seconds: TTL_SECONDS });
    this.version = this.edited = this.info.version;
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
  id: name,
  create: (id) =>
    request("POST", `${mapPath(name)}/clones`, { id, ttl_seconds: TTL_SECONDS }).catch((error) =>
      refusedWith(error, "forbidden") ? request("GET", mapPath(name)) : Promise.reject(error),
    ),
});

/**
 * Reads a file that was dropped or chosen. An upload that cannot read it would only say that it failed.
 * @param {File} file
 */
async function read(file) {
  const advice = "If it was saved again or moved, drop it here once more. If it is a folder, drop the files in it.";
  const bytes = await file
    .arrayBuffer()
    .catch(() => Promise.reject(new Error(`“${file.name}” cannot be read. ${advice}`)));
  return new File([bytes], file.name);
}

/**
 * @param {Import} imported
 * @param {(fraction: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Source}
 */
export const fileSource = (imported, onProgress, signal) => ({
  name: imported.files[0].name,
  imported,
  signal,
  async create(id) {
    const [map, ...beside] = await Promise.all(imported.files.map(read));
    signal.throwIfAborted();
    const parts = new FormData();
    parts.append("map", map);
    for (const file of beside) parts.append("files", file);
    const query = new URLSearchParams([...imported.options, ["ttl_seconds", `${TTL_SECONDS}`]]);
    return upload(`${mapPath(id)}?${query}`, beside.length ? parts : map, onProgress, signal);
  },
});

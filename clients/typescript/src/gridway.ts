import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { GameMap, pathOf } from "./game-map.js";
import { Transport } from "./transport.js";
import type { FileOptions, MapInfo, MapList, MapUpload } from "./wire.js";

/** The options that the query string has as JSON. Any other list is an option repeated. */
const JSON_OPTIONS = ["costs", "transparent", "opaque"];

export interface GridwayOptions {
  /** By default `GRIDWAY_URL`, or else `http://127.0.0.1:8080`. */
  url?: string;
  /** By default `GRIDWAY_KEY`. */
  key?: string;
  /** How long a call may take, retries included; 10,000 by default. */
  deadlineMs?: number;
}

export interface UploadOptions {
  /** Replaces any map with this id. Without it, the map gets a random one. */
  id?: string;
  /** In place of the client's, for this upload alone. */
  deadlineMs?: number;
}

/** A gridway server. Connections stay open between calls, but do not keep the process alive. */
export class Gridway {
  readonly #transport: Transport;
  readonly #deadlineMs: number;

  constructor({
    url = process.env.GRIDWAY_URL ?? "http://127.0.0.1:8080",
    key = process.env.GRIDWAY_KEY,
    deadlineMs = 10_000,
  }: GridwayOptions = {}) {
    this.#transport = new Transport(url, key);
    this.#deadlineMs = deadlineMs;
  }

  /** A map that is on the server already. Keep the object: it gathers calls, and remembers its last write. */
  map(id: string): GameMap {
    return GameMap.open(this.#transport, { id, version: 0 }, this.#deadlineMs);
  }

  async upload(map: MapUpload, options: UploadOptions = {}): Promise<GameMap> {
    return this.#store(options, "", JSON.stringify(map));
  }

  /** Uploads a Tiled, LDtk, CSV, text, PNG or Moving AI file. `beside` lists those that it names, such as tilesets. */
  async uploadFile(
    file: string,
    { id, deadlineMs, beside = [], ...options }: UploadOptions & FileOptions & { beside?: readonly string[] } = {},
  ): Promise<GameMap> {
    const form = new FormData();
    for (const [index, path] of [file, ...beside].entries()) {
      form.append(index === 0 ? "map" : "files", new Blob([await readFile(path)]), basename(path));
    }
    const encoded = new Response(form);
    const body = new Uint8Array(await encoded.arrayBuffer());
    return this.#store(
      { id, deadlineMs },
      queryString(options),
      body,
      encoded.headers.get("content-type") ?? undefined,
    );
  }

  /** Lists the server's maps, in order of id. */
  async maps(): Promise<MapInfo[]> {
    const maps: MapInfo[] = [];
    for (let after: string | null | undefined; after !== null; ) {
      const path = `/maps${queryString({ limit: 1000, after })}`;
      const deadline = performance.now() + this.#deadlineMs;
      const page: MapList = await this.#transport.send({ method: "GET", path, isWrite: false, deadline });
      maps.push(...page.maps);
      after = page.next;
    }
    return maps;
  }

  /** Closes the connections. A later call opens another. */
  close(): void {
    this.#transport.close();
  }

  async #store(options: UploadOptions, query: string, body: string | Uint8Array, contentType?: string) {
    const { id, deadlineMs = this.#deadlineMs } = options;
    const info = await this.#transport.send<MapInfo>({
      method: id === undefined ? "POST" : "PUT",
      path: (id === undefined ? "/maps" : pathOf(id)) + query,
      body,
      contentType,
      isWrite: true,
      deadline: performance.now() + deadlineMs,
    });
    return GameMap.open(this.#transport, info, this.#deadlineMs);
  }
}

function queryString(options: object): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    for (const item of JSON_OPTIONS.includes(name) ? [JSON.stringify(value)] : [value].flat()) query.append(name, item);
  }
  return `?${query}`;
}

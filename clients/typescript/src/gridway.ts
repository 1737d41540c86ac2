import { readFile } from "node:fs/promises";
import { dirname, relative, sep } from "node:path";
import { checkedDeadlineMs } from "./deadline.js";
import { GameMap } from "./game-map.js";
import { toJson } from "./json.js";
import { Queues } from "./queues.js";
import { Transport } from "./transport.js";
import type { FileOptions, MapInfo, MapList, MapUpload } from "./wire.js";

/** The options that the query string has as JSON. Any other list is an option repeated. */
const JSON_OPTIONS = ["costs", "floors", "transitions", "transparent", "opaque"];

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
  readonly #queues: Queues;
  readonly #deadlineMs: number;

  constructor(options: GridwayOptions = {}) {
    if (typeof options !== "object") throw new TypeError("the argument must be an object, such as { url, key }");
    const { url, key = process.env.GRIDWAY_KEY, deadlineMs = 10_000 } = options;
    this.#transport = new Transport(url || process.env.GRIDWAY_URL || "http://127.0.0.1:8080", key ?? "");
    this.#queues = new Queues(this.#transport);
    this.#deadlineMs = checkedDeadlineMs(deadlineMs);
  }

  /** A map that is on the server already. This makes no request. */
  map(id: string): GameMap {
    return new GameMap(id, this.#queues, this.#deadlineMs);
  }

  async upload(map: MapUpload, options: UploadOptions = {}): Promise<GameMap> {
    return this.#store(options, "", toJson(map));
  }

  /** Uploads a Tiled, LDtk, CSV, text, PNG or Moving AI file. `beside` lists those that it names, such as tilesets. */
  async uploadFile(
    file: string,
    { id, deadlineMs, beside = [], ...options }: UploadOptions & FileOptions & { beside?: readonly string[] } = {},
  ): Promise<GameMap> {
    const form = new FormData();
    for (const [index, path] of [file, beside].flat().entries()) {
      // The map names a file by the way to it from the map's own folder.
      const name = relative(dirname(file), path).replaceAll(sep, "/");
      form.append(index === 0 ? "map" : "files", new Blob([await readFile(path)]), name);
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

  /** Closes the idle connections. A later call opens another. */
  close(): void {
    this.#transport.close();
  }

  async #store(options: UploadOptions, query: string, body: string | Uint8Array, contentType?: string) {
    const { id, deadlineMs = this.#deadlineMs } = options;
    const deadline = performance.now() + checkedDeadlineMs(deadlineMs);
    const replaced = id === undefined ? undefined : this.#queues.of(id);
    await replaced?.written(deadline);
    const [method, path] = replaced ? (["PUT", replaced.path] as const) : (["POST", "/maps"] as const);
    const request = { method, path: path + query, body, contentType, isWrite: true, deadline };
    const info = await this.#transport.send<MapInfo>(request);
    this.#queues.of(info.id).sawInfo(info);
    return this.map(info.id);
  }
}

function queryString(options: object): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(JSON.parse(toJson(options)))) {
    if (value === null) continue;
    const items = JSON_OPTIONS.includes(name) ? [JSON.stringify(value)] : [value].flat();
    for (const item of items) query.append(name, String(item));
  }
  return `?${query}`;
}

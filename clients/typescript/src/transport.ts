// HTTP with open connections, deadlines and retries. It uses node:http, as fetch takes twice the CPU.

import http from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { urlToHttpOptions } from "node:url";
import { Call } from "./deadline.js";
import { type GridwayError, ProblemError, UnreachableError } from "./errors.js";

/** Together they are less than the server's 75 s, so that no request meets a connection as it closes. */
const IDLE_MS = 50_000;
const SWEEP_MS = 10_000;
const RECONNECT_MS = 50;

/** A part of a body. */
export type Piece = string | Uint8Array;

export interface Request {
  method: "GET" | "POST" | "PUT" | "DELETE";
  path: string;
  body?: Piece | Piece[];
  contentType?: string;
  /** A write is repeated only if the last attempt is known to have changed nothing. */
  isWrite: boolean;
  deadline: number;
}

/** An attempt that failed. It is worth repeating if it has `retryMs`. */
interface Failure {
  error: GridwayError;
  retryMs?: number;
  changedNothing?: boolean;
}

type Outcome = { answer: unknown } | Failure;

export class Transport {
  readonly #protocol: typeof http | typeof https;
  readonly #agent: http.Agent;
  /** The server as errors name it, which is without a password. */
  readonly #origin: string;
  readonly #server: http.RequestOptions;
  readonly #prefix: string;
  /** Names and values in turn, which Node.js sends as they are, at less cost than an object. */
  readonly #headers: string[];
  /** When each connection was last used. The agent's own `timeout` would add a twentieth to a tick's CPU time. */
  readonly #lastUsed = new WeakMap<Socket, number>();
  #nextSweep = 0;

  constructor(address: string, key: string) {
    // No message repeats the URL or the key, as either may be secret.
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || (url.pathname + url.search + url.hash).includes("@")) {
      throw new TypeError("the URL must be like http://host:8080, with any password percent-encoded");
    }
    if (!/^[ -~]*$/.test(key.trim())) throw new TypeError("the key must be printable ASCII on one line");
    const { protocol, hostname, port, auth } = urlToHttpOptions(url);
    this.#protocol = protocol === "https:" ? https : http;
    this.#agent = new this.#protocol.Agent({ keepAlive: true });
    this.#origin = url.origin;
    this.#server = { hostname, port };
    this.#prefix = url.pathname.replace(/\/+$/, "");
    const authorization = key.trim() ? `Bearer ${key.trim()}` : auth && `Basic ${Buffer.from(auth).toString("base64")}`;
    this.#headers = ["host", url.host, ...(authorization ? ["authorization", authorization] : [])];
  }

  /** Returns the answer's JSON. Tries again while that is safe and there is time. */
  async send<T>(request: Request): Promise<T> {
    for (;;) {
      const outcome = await this.#attempt(request);
      if ("answer" in outcome) return outcome.answer as T;
      const { error, retryMs = Infinity, changedNothing } = outcome;
      if ((request.isWrite && !changedNothing) || performance.now() + retryMs >= request.deadline) throw error;
      await sleep(retryMs);
    }
  }

  /** Closes the idle connections, or those that were last used before a time. */
  close(usedBefore = Infinity): void {
    for (const socket of Object.values(this.#agent.freeSockets).flat()) {
      if (socket && (this.#lastUsed.get(socket) ?? 0) < usedBefore) socket.destroy();
    }
  }

  async #attempt({ method, path, body = "", contentType = "application/json", deadline }: Request): Promise<Outcome> {
    const now = performance.now();
    if (now > this.#nextSweep) {
      this.#nextSweep = now + SWEEP_MS;
      this.close(now - IDLE_MS);
    }
    const pieces = Array.isArray(body) ? body : [body];
    const length = pieces.reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
    const headers = [...this.#headers, "content-type", contentType, "content-length", `${length}`];
    const { hostname, port } = this.#server;
    // Node.js copies the options several times, which is quickest for a short literal.
    const request = this.#protocol.request({
      host: hostname,
      port,
      agent: this.#agent,
      method,
      path: this.#prefix + path,
      headers,
    });
    const attempt = new Call<Outcome>(deadline);
    const broken = (cause: NodeJS.ErrnoException) => {
      const error = new UnreachableError(`${this.#origin}: ${cause.message || cause.code}`, { cause });
      attempt.resolve({ error, retryMs: RECONNECT_MS, changedNothing: neverConnected(cause) });
    };
    request.on("error", broken);
    for (const piece of pieces.slice(0, -1)) request.write(piece);
    request.end(pieces.at(-1));
    request.on("response", (response) => {
      this.#lastUsed.set(response.socket, now);
      const chunks: Buffer[] = [];
      response.on("error", broken).on("data", (chunk) => chunks.push(chunk));
      response.on("end", () => {
        attempt.resolve(outcomeOf(response, (chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)).toString()));
      });
    });
    try {
      return await attempt.promise;
    } catch (error) {
      request.destroy();
      throw error;
    }
  }
}

/** A host that has several addresses fails with an error for each. */
function neverConnected(error: NodeJS.ErrnoException): boolean {
  return error instanceof AggregateError || error.syscall === "connect" || error.syscall === "getaddrinfo";
}

function outcomeOf({ statusCode: status = 0, headers }: http.IncomingMessage, text: string): Outcome {
  const retryMs = status === 503 ? 1000 * (Number(headers["retry-after"]) || 1) : undefined;
  try {
    if (status < 300) return { answer: status === 204 ? null : JSON.parse(text) };
    if (headers["content-type"]?.startsWith("application/problem+json")) {
      const error = new ProblemError(JSON.parse(text));
      // After any other 503, a store may have failed in the middle of a commit, or a shutdown may have cut one off.
      return { error, retryMs, changedNothing: error.code === "overloaded" };
    }
  } catch {
    // What is not JSON does not come from gridway.
  }
  const detail = `something other than gridway answered with HTTP ${status}`;
  if (status === 413) return { error: new ProblemError({ status, code: "too_large", detail }) };
  return { error: new UnreachableError(detail), retryMs: status === 502 || status === 504 ? RECONNECT_MS : retryMs };
}

// HTTP with open connections, deadlines and retries. It uses node:http, as fetch takes twice the CPU.

import http from "node:http";
import https from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { urlToHttpOptions } from "node:url";
import { DeadlineError, type GridwayError, ProblemError, UnreachableError } from "./errors.js";

/** Less than the server's 75 s, so that no request meets a connection as it closes. */
const IDLE_MS = 60_000;
const RECONNECT_MS = 50;
const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"];

export interface Request {
  method: "GET" | "POST" | "PUT" | "DELETE";
  path: string;
  body?: string | Uint8Array;
  contentType?: string;
  /** A write is repeated only if the last attempt is known to have changed nothing. */
  isWrite: boolean;
  /** On the clock of `performance.now()`. */
  deadline: number;
}

/** An attempt that failed. It is worth repeating if it has `retryMs`. */
interface Failure {
  error: GridwayError;
  retryMs?: number;
  changedNothing?: boolean;
}

type Outcome = { text: string } | Failure;

export class Transport {
  readonly #protocol: typeof http | typeof https;
  readonly #agent: http.Agent;
  readonly #url: URL;
  readonly #server: http.RequestOptions;
  readonly #prefix: string;
  readonly #authorization: http.OutgoingHttpHeaders;

  constructor(url: string, key?: string) {
    this.#url = new URL(url);
    const { protocol, hostname, port } = urlToHttpOptions(this.#url);
    this.#protocol = protocol === "https:" ? https : http;
    this.#agent = new this.#protocol.Agent({ keepAlive: true, timeout: IDLE_MS });
    this.#server = { protocol, hostname, port, agent: this.#agent };
    this.#prefix = this.#url.pathname.replace(/\/$/, "");
    this.#authorization = key ? { authorization: `Bearer ${key}` } : {};
  }

  /** Returns the answer's JSON. Tries again while that is safe and there is time. */
  async send<T>(request: Request): Promise<T> {
    for (;;) {
      const outcome = await this.#attempt(request);
      if ("text" in outcome) return JSON.parse(outcome.text || "null");
      const { error, retryMs = Infinity, changedNothing } = outcome;
      if ((request.isWrite && !changedNothing) || performance.now() + retryMs >= request.deadline) throw error;
      await sleep(retryMs);
    }
  }

  close(): void {
    this.#agent.destroy();
  }

  #attempt({ method, path, body, contentType = "application/json", deadline }: Request): Promise<Outcome> {
    return new Promise((resolve) => {
      const finish = (outcome: Outcome) => {
        clearTimeout(timer);
        resolve(outcome);
      };
      const broken = (cause: NodeJS.ErrnoException) => {
        const error = new UnreachableError(`${this.#url.origin}: ${cause.message || cause.code}`, { cause });
        finish({ error, retryMs: RECONNECT_MS, changedNothing: NEVER_CONNECTED.includes(cause.code ?? "") });
      };
      const headers = { ...this.#authorization, "content-type": contentType };
      const request = this.#protocol.request({ ...this.#server, method, path: this.#prefix + path, headers });
      const timer = setTimeout(() => {
        finish({ error: new DeadlineError() });
        request.destroy();
      }, deadline - performance.now());
      request.on("error", broken).end(body);
      request.on("response", (response) => {
        const chunks: Buffer[] = [];
        response.on("error", broken).on("data", (chunk) => chunks.push(chunk));
        response.on("end", () => finish(outcomeOf(response, Buffer.concat(chunks).toString())));
      });
    });
  }
}

function outcomeOf({ statusCode = 0, headers }: http.IncomingMessage, text: string): Outcome {
  if (statusCode < 300) return { text };
  const retryMs = statusCode === 503 ? 1000 * (Number(headers["retry-after"]) || 1) : undefined;
  if (headers["content-type"] !== "application/problem+json") {
    return { error: new UnreachableError(`something other than gridway answered with HTTP ${statusCode}`), retryMs };
  }
  const error = new ProblemError(JSON.parse(text));
  // A store may have failed in the middle of a commit, and a shutdown may have cut one off.
  return { error, retryMs, changedNothing: error.code === "overloaded" };
}

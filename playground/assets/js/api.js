// Requests to the server that served this page.

const KEY_ITEM = "gridway-key";

/** A refusal by the server, or a failure to reach it. */
export class ApiError extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.code = problem.code;
    /** The field or parameter at fault, if there is one. */
    this.field = problem.pointer?.split("/")[1] ?? "";
    this.choices = problem.choices ?? [];
    this.cause = problem.cause;
  }
}

/**
 * @param {unknown} error
 * @param {string} code
 * @returns {error is ApiError}
 */
export const refusedWith = (error, code) => error instanceof ApiError && error.code === code;

export const apiKey = () => sessionStorage.getItem(KEY_ITEM);

/** @param {string} key */
export const setApiKey = (key) => sessionStorage.setItem(KEY_ITEM, key);

/** @returns {Record<string, string>} */
const authorization = () => (apiKey() ? { authorization: `Bearer ${apiKey()}` } : {});

const unreachable = () => new ApiError({ code: "network", detail: "The server did not answer. Is it still running?" });

/**
 * A proxy in front of the server may answer with something other than a problem.
 * @param {number} status
 * @param {any} body
 */
const refusal = (status, body) =>
  new ApiError(body?.detail ? body : { code: "http", detail: `The server answered with status ${status}.` });

/** @param {string} id */
export const mapPath = (id) => `maps/${encodeURIComponent(id)}`;

/**
 * @param {string} method
 * @param {string} path relative to the page, so that a proxy may serve gridway under a prefix
 * @param {object} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 */
export async function request(method, path, body, headers) {
  const response = await fetch(path, {
    method,
    headers: { ...authorization(), ...headers },
    body: body && JSON.stringify(body),
    cache: "no-store",
    // A copy is deleted as the page closes.
    keepalive: method === "DELETE",
  }).catch(() => Promise.reject(unreachable()));
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw refusal(response.status, answer);
  if (answer || response.status === 204) return answer;
  throw new ApiError({ code: "cut_short", detail: "The server’s answer was cut short, or too large to read." });
}

/**
 * PUTs a file. It takes XMLHttpRequest, because `fetch` reports no upload progress.
 * @param {string} path
 * @param {Blob | FormData} body
 * @param {(fraction: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<MapInfo>}
 */
export function upload(path, body, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open("PUT", path);
    xhr.responseType = "json";
    for (const [name, value] of Object.entries(authorization())) xhr.setRequestHeader(name, value);
    xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    xhr.onload = () => (xhr.status < 300 ? resolve(xhr.response) : reject(refusal(xhr.status, xhr.response)));
    xhr.onerror = () => reject(unreachable());
    xhr.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => xhr.abort());
    xhr.send(body);
  });
}

// Writes requests as JSON. `JSON.stringify` alone would turn NaN into null, which means "blocked" or "left out".

import { ProblemError } from "./errors.js";

/** No request is nested so deeply, so a value that is must refer to itself. */
const MAX_DEPTH = 16;
/** Where null says what Infinity does: a terrain is blocked, or a limit is left out. */
const MAY_BE_INFINITE = /\/(costs\/[^/]*|max_\w+|timeout_ms|ttl_seconds)$/;
/** What `JSON.stringify` makes of NaN, of a Set or a Map, and of a typed array. */
const SIGNS_OF_LOSS = ["null", "{}", '{"0":'];

/** Returns the JSON of a request. Throws a `ProblemError` that points at a value which JSON cannot say. */
export function toJson(request: unknown): string {
  try {
    const json = JSON.stringify(request);
    if (!SIGNS_OF_LOSS.some((sign) => json.includes(sign))) return json;
  } catch {
    // The slow way finds the value at fault.
  }
  return JSON.stringify(plain(request, "", 0));
}

function plain(value: unknown, pointer: string, depth: number): unknown {
  if (typeof value === "bigint") return Number(value);
  if (typeof value === "number" && !Number.isFinite(value)) {
    if (value === Infinity && MAY_BE_INFINITE.test(pointer)) return null;
    throw invalidField(pointer, `is ${value}, and must be a finite number`);
  }
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH) throw invalidField(pointer, "refers to itself");
  if ("toJSON" in value && typeof value.toJSON === "function") return plain(value.toJSON(), pointer, depth + 1);
  const inner = (item: unknown, key: unknown) =>
    plain(
      item,
      `${pointer}/${typeof key === "string" ? key.replaceAll("~", "~0").replaceAll("/", "~1") : key}`,
      depth + 1,
    );
  if (isList(value)) return Array.from(value, inner);
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(entries.map(([key, item]) => [key, inner(item, key)]));
}

/** Whether JSON gets this value as a list. */
export function isList(value: unknown): value is Iterable<unknown> {
  return Array.isArray(value) || value instanceof Set || ArrayBuffer.isView(value);
}

/** Whether a value is what JSON has made a `copy` of. It may say no for one that JSON spells otherwise, such as a Set. */
export function isCopy(value: unknown, copy: unknown): boolean {
  if (typeof copy !== "object" || copy === null) return value === copy;
  if (Array.isArray(copy)) {
    return Array.isArray(value) && value.length === copy.length && copy.every((item, at) => isCopy(value[at], item));
  }
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return false;
  const [fields, copies] = [value as Record<string, unknown>, copy as Record<string, unknown>];
  const names = Object.keys(copies);
  return names.length === Object.keys(fields).length && names.every((name) => isCopy(fields[name], copies[name]));
}

export function invalidField(pointer: string, fault: string): ProblemError {
  return new ProblemError({ status: 422, code: "invalid_field", detail: `${pointer} ${fault}`, pointer });
}

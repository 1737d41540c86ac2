// Makes the calls of clients/tests/scenarios.yaml. players.py sends a command a line, and describes them.

import { createInterface } from "node:readline";
import { Gridway } from "gridway";

// biome-ignore lint/suspicious/noExplicitAny: a scenario names objects and methods as text
type Anything = any;

interface Call {
  target: string;
  method: string;
  args: unknown[];
  options: Anything;
  within?: number;
  as?: string;
}

const [url, key] = process.argv.slice(2);
const objects: Record<string, Anything> = { gridway: new Gridway({ url, key, deadlineMs: 30_000 }) };
const started = new Map<string, { outcomes: Promise<object[]>; isDone: boolean }>();

function plain(value: unknown) {
  return value instanceof Error ? { pointer: null, ...value, name: value.name, message: value.message } : value;
}

/** Turns the arguments of a Python method into those of its twin. */
function argumentsOf({ method, args, options }: Call): unknown[] {
  const { id, deadline, ...map } = options;
  return method === "upload" ? [map, { id, deadlineMs: deadline && 1000 * deadline }] : [...args, options];
}

async function make(call: Call): Promise<object> {
  try {
    const target = call.within ? objects[call.target].within(1000 * call.within) : objects[call.target];
    const value = await target[call.method.replace(/_(.)/g, (_, next) => next.toUpperCase())](...argumentsOf(call));
    if (call.as) objects[call.as] = value;
    return { value };
  } catch (error) {
    return { error: plain(error) };
  }
}

const find = (names: string[]) => names.reduce((object, name) => object[name], objects);

const commands: Record<string, (...args: Anything[]) => unknown> = {
  get: (path: string) => plain(find(path.split("."))),
  set(path: string, value: unknown) {
    const names = path.split(".");
    try {
      find(names.slice(0, -1))[names[names.length - 1]] = value;
      return { value: null };
    } catch (error) {
      return { error: plain(error) };
    }
  },
  remove: (name: string) => objects.crowd.units.delete(objects[name]),
  start(group: string, calls: Call[]) {
    const entry = { outcomes: Promise.all(calls.map(make)), isDone: false };
    started.set(group, entry);
    void entry.outcomes.then(() => Object.assign(entry, { isDone: true }));
  },
  is_done: (group: string) => started.get(group)?.isDone,
  finish: (group: string) => started.get(group)?.outcomes,
};

for await (const line of createInterface({ input: process.stdin })) {
  const [command, ...args] = JSON.parse(line, (_, value) => (value?.$number ? Number(value.$number) : value));
  console.log(JSON.stringify(await commands[command](...args), (_, value) => value ?? null));
}

// Gathers the calls that one turn of the event loop makes on a map, and sends them as one `/tick`.

import { setTimeout as sleep } from "node:timers/promises";
import { DeadlineError, ProblemError } from "./errors.js";
import type { Transport } from "./transport.js";
import type { MapEdit, TickAnswer, TickResult } from "./wire.js";

/** What `Retry-After` would say, which an error within a tick does not have. */
const RETRY_MS = 1000;

export type Kind = Exclude<keyof TickAnswer, "error">;

/** A promise that is rejected at its deadline, unless it is settled first. */
class Call<Body, Result> {
  readonly promise: Promise<Result>;
  readonly deadline: number;
  isOpen = true;
  resolve!: (result: Result) => void;
  reject!: (error: unknown) => void;

  constructor(
    readonly body: Body,
    deadlineMs: number,
  ) {
    this.deadline = performance.now() + deadlineMs;
    const timer = setTimeout(() => this.reject(new DeadlineError()), deadlineMs);
    const closing =
      <T>(settle: (value: T) => void) =>
      (value: T) => {
        this.isOpen = false;
        clearTimeout(timer);
        settle(value);
      };
    this.promise = new Promise((resolve, reject) => {
      this.resolve = closing(resolve);
      this.reject = closing(reject);
    });
  }
}

type Edit = Call<MapEdit, number>;
type Question = Call<{ json: string; hasTimeout: boolean; wasShed?: boolean }, TickAnswer>;

export class TickQueue {
  readonly #edits: Edit[] = [];
  readonly #questions: Question[] = [];
  /** Ends when all edits that were flushed are stored or refused. Later calls wait for it, and so keep their order. */
  #written: Promise<void> = Promise.resolve();

  constructor(
    readonly transport: Transport,
    readonly path: string,
    /** That of the last write. It is sent as `min_version`, so that any replica's answer includes the write. */
    public version: number,
  ) {}

  /** Returns the version that the edit made. */
  async edit(edit: MapEdit, deadlineMs: number): Promise<number> {
    return this.#enqueue(this.#edits, new Call(structuredClone(edit), deadlineMs));
  }

  async ask<K extends Kind>(kind: K, body: object & { timeout_ms?: number | null }, deadlineMs: number) {
    // Written at once, since the game may change its objects before the turn ends.
    const question = { json: JSON.stringify({ [kind]: body }), hasTimeout: typeof body.timeout_ms === "number" };
    const answer = await this.#enqueue(this.#questions, new Call(question, deadlineMs));
    return answer[kind] as NonNullable<TickAnswer[K]>;
  }

  /** Sends what has gathered. Ends when every edit so far is stored or refused. */
  flush(): Promise<void> {
    const groups = groupEdits(this.#edits.splice(0));
    const questions = this.#questions.splice(0);
    this.#written = this.#written.then(async () => {
      for (const group of groups) await this.#sendEdits(group, group === groups.at(-1) ? questions : []);
      void this.#sendQuestions(questions);
    });
    return this.#written;
  }

  #enqueue<Body, Result>(calls: Call<Body, Result>[], call: Call<Body, Result>): Promise<Result> {
    if (this.#edits.length + this.#questions.length === 0) setImmediate(() => this.flush());
    calls.push(call);
    return call.promise;
  }

  /** Sends edits as one, with `questions`. If that fails, the questions stay open. */
  async #sendEdits(group: Edit[], questions: Question[]): Promise<void> {
    const edits = open(group);
    if (edits.length === 0) return;
    try {
      const version = await this.#tick(edits, open(questions));
      this.version = Math.max(this.version, version);
      for (const edit of edits) edit.resolve(version);
    } catch (error) {
      if (edits.length > 1 && error instanceof ProblemError && error.status < 500) {
        // Nothing was stored. Only the edit at fault should fail.
        for (const edit of edits) await this.#sendEdits([edit], []);
      } else {
        for (const edit of edits) edit.reject(error instanceof ProblemError ? within(error, /^\/edit/) : error);
      }
    }
  }

  /** Sends the questions that are still open, until none is. */
  async #sendQuestions(questions: Question[]): Promise<void> {
    while (open(questions).length > 0) {
      if (open(questions).some((question) => question.body.wasShed)) await sleep(RETRY_MS);
      const asked = open(questions);
      try {
        if (asked.length > 0) await this.#tick([], asked);
      } catch (error) {
        for (const question of asked) question.reject(error);
      }
    }
  }

  /** Makes one request and hands out its answers. Returns the map's version. */
  async #tick(edits: Edit[], questions: Question[]): Promise<number> {
    const isWrite = edits.length > 0;
    const edit = edits.length > 1 ? { set: edits.flatMap(({ body }) => body.set ?? []) } : (edits[0]?.body ?? null);
    const requests = questions.map(({ body }) => body.json).join();
    const { map_version, answers } = await this.transport.send<TickResult>({
      method: "POST",
      path: `${this.path}/tick`,
      body: `{"min_version":${this.version},"edit":${JSON.stringify(edit)},"requests":[${requests}]}`,
      isWrite,
      deadline: (isWrite ? edits : questions).reduce((latest, call) => Math.max(latest, call.deadline), 0),
    });
    for (const [index, answer] of answers.entries()) deliver(questions[index], answer);
    return map_version;
  }
}

function open<T extends { isOpen: boolean }>(calls: T[]): T[] {
  return calls.filter((call) => call.isOpen);
}

/** Groups neighbouring edits that only paint. Any other stays alone, as one edit applies its fields in a fixed order. */
function groupEdits(edits: Edit[]): Edit[][] {
  const onlyPaints = ({ body }: Edit) => Object.keys(body).join() === "set";
  const groups: Edit[][] = [];
  for (const edit of edits) {
    const last = groups.at(-1);
    if (last && onlyPaints(last[0]) && onlyPaints(edit)) last.push(edit);
    else groups.push([edit]);
  }
  return groups;
}

/** Settles a question, but leaves it open after a 503 if its caller can wait for another try. */
function deliver(question: Question, answer: TickAnswer): void {
  const canWait = !question.body.hasTimeout && performance.now() + RETRY_MS < question.deadline;
  if (!answer.error) question.resolve(answer);
  else if (answer.error.status === 503 && canWait) question.body.wasShed = true;
  else question.reject(within(new ProblemError(answer.error), /^\/requests\/\d+(\/\w+)?/));
}

/** Makes an error's pointer start at the caller's own request, by cutting off its `place` in the tick. */
function within(error: ProblemError, place: RegExp): ProblemError {
  return Object.assign(error, { pointer: error.pointer?.replace(place, "") || undefined });
}

// Gathers the calls that one turn of the event loop makes on a map, and sends them as one `/tick` if they fit.
//
// Edits are sent one request at a time, and each call waits for the edits before it. Whatever fails only because it
// travelled with others is sent again without them.

import { Call } from "./deadline.js";
import { ProblemError, RollbackError, seenFrom } from "./errors.js";
import {
  Edit,
  groupEdits,
  groupQuestions,
  type Kind,
  PLACE_IN_BATCH,
  PLACE_IN_TICK,
  Question,
  type QuestionBody,
  Tick,
} from "./tick.js";
import type { MapShape } from "./trail.js";
import type { Piece, Transport } from "./transport.js";
import type { MapEdit, MapInfo, TickAnswer, TickResult } from "./wire.js";

/** What `Retry-After` would say, which an error within a tick does not have. */
const RETRY_MS = 1000;
/** The time for questions that travel with an edit, as later calls wait for them. A slower one is asked again alone. */
const WITH_EDIT_MS = 40;

export class TickQueue {
  /** The newest version that was written or seen. It is sent as `min_version`, so that no replica is behind it. */
  version = 0;
  /** From the newest info that was seen. A crowd needs it to draw a step across a seam. */
  shape?: MapShape;
  readonly #edits: Edit[] = [];
  readonly #questions: Question[] = [];
  /** Ends when all edits that were flushed are stored or refused. */
  #written: Promise<void> = Promise.resolve();
  /** The kinds of question that were too slow for an edit. They travel without edits until they prove quick again. */
  readonly #slowKinds = new Set<Kind>();

  constructor(
    readonly transport: Transport,
    readonly path: string,
  ) {}

  saw(version: number): void {
    if (version > this.version) this.version = version;
  }

  sawInfo({ version, width, height, wrap }: MapInfo): void {
    this.saw(version);
    this.shape = { width, height, wrap };
  }

  /** Returns the version that the edit made. */
  async edit(edit: MapEdit, deadline: number): Promise<number> {
    return await this.#enqueue(this.#edits, new Edit(edit, deadline)).promise;
  }

  async ask<K extends Kind>(kind: K, body: QuestionBody, deadline: number, written?: readonly Piece[]) {
    const answer = await this.#enqueue(this.#questions, new Question(kind, body, deadline, written)).promise;
    return answer[kind] as NonNullable<TickAnswer[K]>;
  }

  /** Ends when every edit so far is stored or refused. */
  written(deadline: number): Promise<void> {
    const call = new Call<void>(deadline);
    // The rest of this turn's calls gather first.
    setImmediate(() => this.#flush().then(() => call.resolve()));
    return call.promise;
  }

  /** Gets the map's own route, or one below it, from a replica that is not behind. */
  async read<T>(route: string, deadline: number): Promise<T> {
    await this.written(deadline);
    const minVersion = this.version;
    const path = `${this.path}${route}?min_version=${minVersion}`;
    try {
      return await this.transport.send<T>({ method: "GET", path, isWrite: false, deadline });
    } catch (error) {
      throw this.#noteRollback(error, minVersion);
    }
  }

  #enqueue<T>(calls: T[], call: T): T {
    if (this.#edits.length + this.#questions.length === 0) setImmediate(() => this.#flush());
    calls.push(call);
    return call;
  }

  #flush(): Promise<void> {
    const groups = groupEdits(this.#edits.splice(0));
    const questions = this.#questions.splice(0);
    this.#written = this.#written.then(async () => {
      for (const group of groups) {
        await this.#sendEdits(group, group === groups.at(-1) ? this.#riders(questions, group) : []);
      }
      const left = open(questions);
      if (left.length > 0) void this.#sendQuestions(groupQuestions(left));
    });
    return this.#written;
  }

  /** Chooses the questions that travel with `edits`. */
  #riders(questions: Question[], edits: Edit[]): Question[] {
    const quick = questions.filter(({ kind }) => !this.#slowKinds.has(kind));
    return groupQuestions(quick, edits)[0];
  }

  /** Sends edits as one, with `questions`. A question that is not answered stays open. */
  async #sendEdits(group: Edit[], questions: Question[]): Promise<void> {
    const edits = open(group);
    const riders = open(questions);
    if (edits.length === 0) return;
    try {
      const { version, answers } = await this.#tick(edits, riders);
      for (const edit of edits) edit.resolve(version);
      for (const { question, answer } of answers) {
        const ranOutOfTime = answer.error?.status === 503 || answer.path?.reason === "timeout";
        if (ranOutOfTime && question.timeoutMs > WITH_EDIT_MS) {
          this.#slowKinds.add(question.kind);
        } else if (answer.error?.status !== 413) {
          settle(question, answer);
        }
      }
    } catch (error) {
      if (error instanceof RollbackError) {
        for (const call of [...edits, ...riders]) call.reject(error);
      } else if (mayBeFaultOfOne(error) && edits.length + riders.length > 1) {
        for (const half of halves(edits)) await this.#sendEdits(half, []);
      } else {
        for (const edit of edits) edit.reject(error instanceof ProblemError ? seenFrom(PLACE_IN_TICK, error) : error);
      }
    }
  }

  /** Sends each group in turn. What the server refuses for the size of its group is sent again in halves. */
  async #sendQuestions(groups: Question[][]): Promise<void> {
    for (const group of groups) {
      const asked = open(group);
      if (asked.length === 0) continue;
      const [shed, sentAt] = [new Set<Question>(), performance.now()];
      try {
        for (const { question, answer } of (await this.#tick([], asked)).answers) {
          const canWait = question.timeoutMs === Infinity && performance.now() + RETRY_MS < question.deadline;
          if (answer.error?.status === 503 && canWait) shed.add(question);
          else if (answer.error?.status !== 413 || asked.length === 1) settle(question, answer);
        }
      } catch (error) {
        if (!mayBeFaultOfOne(error) || asked.length === 1) for (const question of asked) question.reject(error);
      }
      if (performance.now() - sentAt < WITH_EDIT_MS) for (const { kind } of asked) this.#slowKinds.delete(kind);
      if (shed.size > 0) setTimeout(() => this.#sendQuestions([[...shed]]), RETRY_MS);
      const refused = open(asked).filter((question) => !shed.has(question));
      if (refused.length > 0) await this.#sendQuestions(halves(refused));
    }
  }

  /** Makes one request. Returns the map's version, and each question with its answer. */
  async #tick(edits: Edit[], questions: Question[]) {
    const tick = new Tick(edits, questions);
    const minVersion = this.version;
    const isWrite = edits.length > 0;
    const calls: { deadline: number }[] = isWrite ? edits : questions;
    try {
      const { map_version, answers } = await this.transport.send<TickResult>({
        method: "POST",
        path: `${this.path}/tick`,
        body: tick.toJson(minVersion, isWrite ? WITH_EDIT_MS : undefined),
        isWrite,
        deadline: calls.reduce((latest, call) => Math.max(latest, call.deadline), 0),
      });
      this.saw(map_version);
      return { version: map_version, answers: tick.pair(answers) };
    } catch (error) {
      throw this.#noteRollback(error, minVersion);
    }
  }

  /** Returns the error that the game gets for a request with this `min_version`. Forgets a version that is lost. */
  #noteRollback(error: unknown, minVersion: number): unknown {
    if (!(error instanceof ProblemError && error.code === "version_not_reached")) return error;
    if (this.version === minVersion) this.version = 0;
    return new RollbackError(minVersion);
  }
}

function open<T extends { isOpen: boolean }>(calls: T[]): T[] {
  return calls.filter((call) => call.isOpen);
}

function halves<T>(calls: T[]): T[][] {
  return [calls.slice(0, calls.length >> 1), calls.slice(calls.length >> 1)];
}

/** Whether a refused tick changed nothing, and some of its calls may succeed without the others. */
function mayBeFaultOfOne(error: unknown): boolean {
  return error instanceof ProblemError && [400, 413, 422].includes(error.status);
}

function settle(question: Question, answer: TickAnswer): void {
  if (answer.error) question.reject(seenFrom(question.shared ? PLACE_IN_BATCH : PLACE_IN_TICK, answer.error));
  else question.resolve(answer);
}

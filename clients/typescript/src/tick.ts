// The body of a `/tick`: how edits and questions are written into it, how many fit, and which answer is whose.

import { Call } from "./deadline.js";
import { toJson } from "./json.js";
import type { Piece } from "./transport.js";
import type { BatchResult, MapEdit, PathResult, TickAnswer } from "./wire.js";

/** The default of `--max-batch`. A server with a lower limit refuses a tick, which is then sent in halves. */
const MAX_CALLS = 10_000;
/** Under the least `--max-body-mb` and nginx's default, as a body that is too long may be cut off unanswered. */
const MAX_LENGTH = 1_000_000;
/** The length in JSON from which an option of a path is worth sharing with other paths. */
const SHARED_LENGTH = 200;
/** What a question needs beside its own JSON: its kind, brackets and a comma. */
const QUESTION_FRAME = 40;

export type Kind = Exclude<keyof TickAnswer, "error" | "paths">;

export interface QuestionBody {
  [field: string]: unknown;
  timeout_ms?: number | null;
  min_version?: number | null;
}

// A call is written as JSON when it is made, since the game may change its objects before the turn ends.

/** An edit. Its result is the version that it made. */
export class Edit extends Call<number> {
  readonly json: string;
  readonly onlyPaints: boolean;

  constructor(edit: MapEdit, deadline: number) {
    const json = toJson(edit);
    super(deadline);
    this.json = json;
    this.onlyPaints = Object.keys(edit).length === 1 && json.startsWith('{"set":[{');
  }
}

export class Question extends Call<TickAnswer> {
  readonly json: string;
  /** The long options of a path, which `json` then lacks. Paths that have the same are sent as one batch. */
  readonly shared: string;
  /** The length of `json` and `written` together. */
  readonly length: number;
  readonly timeoutMs: number;

  constructor(
    readonly kind: Kind,
    body: QuestionBody,
    deadline: number,
    /** More fields, which are JSON already and each begin with a comma. `body` must then have a field too. */
    readonly written: readonly Piece[] = [],
  ) {
    // One query's `min_version` would count for its whole batch.
    const { json, shared } =
      kind === "path" && !body.min_version ? partLongOptions(body) : { json: toJson(body), shared: "" };
    super(deadline);
    this.json = json;
    this.length = written.reduce((sum, piece) => sum + piece.length, json.length);
    this.shared = shared;
    this.timeoutMs = body.timeout_ms ?? Infinity;
  }
}

/** Returns the JSON of a path's short fields, and that of its long ones or "" if it has none. */
function partLongOptions(body: object) {
  const mayBeLong = (value: unknown) => typeof value === "object" && typeof (value as unknown[])?.[0] !== "number";
  if (!Object.values(body).some(mayBeLong)) return { json: toJson(body), shared: "" };
  const [short, long]: string[][] = [[], []];
  for (const [name, value] of Object.entries(body)) {
    if (value === undefined) continue;
    const field = toJson({ [name]: value }).slice(1, -1);
    if (field) (field.length < SHARED_LENGTH ? short : long).push(field);
  }
  return { json: `{${short}}`, shared: long.length > 0 ? `{${long}}` : "" };
}

/** Groups neighbouring edits that only paint. Any other stays alone, as one edit applies its fields in a fixed order. */
export function groupEdits(edits: Edit[]): Edit[][] {
  const groups: Edit[][] = [];
  let length = 0;
  for (const edit of edits) {
    const last = groups.at(-1);
    length += edit.json.length;
    if (last?.[0].onlyPaints && edit.onlyPaints && length <= MAX_LENGTH) {
      last.push(edit);
    } else {
      groups.push([edit]);
      length = edit.json.length;
    }
  }
  return groups;
}

/** Cuts questions into ticks. The first tick also holds `edits`, so it may have no questions. */
export function groupQuestions(questions: Question[], edits: Edit[] = []): Question[][] {
  const groups: Question[][] = [[]];
  const shared = new Set<string>();
  let length = edits.reduce((sum, edit) => sum + edit.json.length, 0);
  const lengthOf = (question: Question) =>
    QUESTION_FRAME + question.length + (shared.has(question.shared) ? 0 : question.shared.length);
  for (const question of questions) {
    if (groups[groups.length - 1].length === MAX_CALLS || length + lengthOf(question) > MAX_LENGTH) {
      groups.push([]);
      shared.clear();
      length = 0;
    }
    groups[groups.length - 1].push(question);
    length += lengthOf(question);
    shared.add(question.shared);
  }
  return groups;
}

/** One request, for edits that `groupEdits` has grouped and questions that fit beside them. */
export class Tick {
  /** For each item of the tick's `requests`, its questions: one, or the paths of a batch. */
  readonly #requests: Question[][] = [];

  constructor(
    readonly edits: Edit[],
    questions: Question[],
  ) {
    const batches = new Map<string, Question[]>();
    for (const question of questions) {
      const batch = batches.get(question.shared) ?? [];
      if (batch.push(question) > 1) continue;
      this.#requests.push(batch);
      if (question.shared) batches.set(question.shared, batch);
    }
  }

  /** Returns the body. What a question has written already stays in pieces of its own, so that it is not copied. */
  toJson(minVersion: number, timeoutMs?: number): Piece[] {
    const timeout = timeoutMs === undefined ? "" : `"timeout_ms":${timeoutMs},`;
    const pieces: Piece[] = [];
    let text = `{"min_version":${minVersion},${timeout}"edit":${this.#edit()},"requests":[`;
    this.#requests.forEach((questions, place) => {
      const { kind, json, shared, written } = questions[0];
      if (place > 0) text += ",";
      if (shared) {
        text += `{"paths":{"defaults":${shared},"queries":[${questions.map((question) => question.json)}]}}`;
      } else if (written.length === 0) {
        text += `{"${kind}":${json}}`;
      } else {
        pieces.push(`${text}{"${kind}":${json.slice(0, -1)}`, ...written);
        text = "}}";
      }
    });
    return [...pieces, `${text}]}`];
  }

  /** Pairs each question with the answer that it would have had outside a batch. */
  pair(answers: readonly TickAnswer[]) {
    const pairs: { question: Question; answer: TickAnswer }[] = [];
    this.#requests.forEach((questions, place) => {
      const { paths } = answers[place];
      questions.forEach((question, index) => {
        pairs.push({ question, answer: paths ? answerInBatch(paths, index) : answers[place] });
      });
    });
    return pairs;
  }

  #edit(): string {
    if (this.edits.length <= 1) return this.edits[0]?.json ?? "null";
    return `{"set":[${this.edits.map(({ json }) => json.slice('{"set":['.length, -"]}".length))}]}`;
  }
}

function answerInBatch({ results, map_version }: BatchResult, index: number): TickAnswer {
  const { error, ...result } = results[index];
  return error ? { error } : { path: { ...result, map_version } as PathResult };
}

/** The start of a pointer that only says where a question or an edit stood in its tick. */
export const PLACE_IN_TICK = /^\/edit|^(\/requests\/\d+(\/\w+)?)?(\/queries\/\d+)?/;
/** In a batch, the long options stand apart. */
export const PLACE_IN_BATCH = /^(\/requests\/\d+(\/paths)?)?(\/queries(\/\d+)?|\/defaults)?/;

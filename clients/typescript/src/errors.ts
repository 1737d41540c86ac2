import type { ImportCause, ImportChoice, Problem, ProblemCode } from "./wire.js";

/** The base of the errors that a call can end in. */
export class GridwayError extends Error {
  override name = this.constructor.name;
}

/** The call was refused. */
export class ProblemError extends GridwayError {
  /** The HTTP status. */
  readonly status: number;
  readonly code: ProblemCode;
  /** The cause, for a person to read. */
  readonly detail: string;
  /** The field at fault, such as `/start`. */
  readonly pointer?: string;
  /** With `import_rule_needed`: the options that would select something in the file. */
  readonly choices: readonly ImportChoice[];
  /** Why a map file was refused, for a program that words its own questions. */
  declare readonly cause?: ImportCause;

  constructor({ status, code, detail, pointer, choices = [], cause }: Omit<Problem, "title">) {
    super(`${code}: ${detail}`, cause && { cause });
    this.status = status;
    this.code = code;
    this.detail = detail;
    this.pointer = pointer;
    this.choices = choices;
  }
}

/** The map has gone back to an older version, as after a restore. The call changed nothing, and later calls work. */
export class RollbackError extends ProblemError {
  constructor(lostVersion: number) {
    const detail = `the map has gone back to before version ${lostVersion}; repeat the edits that it lacks`;
    super({ status: 409, code: "version_not_reached", detail });
  }
}

/** The server could not be reached, or the connection broke. A write may have been stored all the same. */
export class UnreachableError extends GridwayError {}

/** No answer came in time. A write may have been stored all the same. */
export class DeadlineError extends GridwayError {
  constructor() {
    super("gridway did not answer within the deadline");
  }
}

/** Returns a problem as its caller sees it: the pointer loses the `place` that the call had in a larger request. */
export function seenFrom(place: RegExp, { status, code, detail, pointer }: Omit<Problem, "title">): ProblemError {
  return new ProblemError({ status, code, detail, pointer: pointer?.replace(place, "") || undefined });
}

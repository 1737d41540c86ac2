import type { ImportChoice, Problem, ProblemCode } from "./wire.js";

/** The base of the errors that a call can end in. */
export class GridwayError extends Error {
  override name = this.constructor.name;
}

/** The server refused the call. */
export class ProblemError extends GridwayError {
  /** The HTTP status. */
  readonly status: number;
  readonly code: ProblemCode;
  /** The field at fault, such as `/start`. */
  readonly pointer?: string;
  /** With `import_rule_needed`: the options that would select something in the file. */
  readonly choices: readonly ImportChoice[];

  constructor({ status, code, detail, pointer, choices = [] }: Problem) {
    super(`${code}: ${detail}`);
    this.status = status;
    this.code = code;
    this.pointer = pointer;
    this.choices = choices;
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

// A deadline is a time on the clock of `performance.now()`. It may be `Infinity`.

import { DeadlineError } from "./errors.js";

/** Node.js fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Returns the time that a call may take, if it is one. */
export function checkedDeadlineMs(deadlineMs: number): number {
  if (typeof deadlineMs === "number" && !Number.isNaN(deadlineMs)) return deadlineMs;
  throw new TypeError(`a deadline is a number of milliseconds, not ${deadlineMs}`);
}

/** A promise that is rejected at its deadline, unless it is settled first. */
export class Call<Result> {
  readonly promise: Promise<Result>;
  isOpen = true;
  readonly #timer?: NodeJS.Timeout;
  #resolve!: (result: Result) => void;
  #reject!: (error: unknown) => void;

  constructor(readonly deadline: number) {
    this.promise = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    // Timers of one whole length share a list in Node.js.
    const leftMs = Math.max(0, Math.ceil(deadline - performance.now()));
    if (leftMs <= LONGEST_TIMER_MS) this.#timer = setTimeout(() => this.reject(new DeadlineError()), leftMs);
  }

  resolve(result: Result): void {
    this.#close();
    this.#resolve(result);
  }

  reject(error: unknown): void {
    this.#close();
    this.#reject(error);
  }

  #close(): void {
    this.isOpen = false;
    clearTimeout(this.#timer);
  }
}

// Where the character is along its path at a given time.

const STEP_MS = 75;
const LONGEST_MS = 2500;

export class Walk {
  #began = performance.now();
  #duration;

  /** @param {Point[]} path */
  constructor(path) {
    this.path = path;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#duration = still ? 0 : Math.min((path.length - 1) * STEP_MS, LONGEST_MS);
  }

  get finished() {
    return performance.now() - this.#began >= this.#duration;
  }

  /** Steps taken so far, with a fraction. */
  get #progress() {
    const elapsed = performance.now() - this.#began;
    return (this.path.length - 1) * (elapsed < this.#duration ? elapsed / this.#duration : 1);
  }

  get cell() {
    return this.path[Math.round(this.#progress)];
  }

  /** The step that is being taken, and how much of it has been. @returns {[from: Point, to: Point, fraction: number]} */
  get stride() {
    const progress = this.#progress;
    return [this.path[Math.floor(progress)], this.path[Math.ceil(progress)], progress % 1];
  }
}

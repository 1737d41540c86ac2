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

  /** @returns {Point} */
  get position() {
    const progress = this.#progress;
    const [from, to] = [this.path[Math.floor(progress)], this.path[Math.ceil(progress)]];
    return [from[0] + (to[0] - from[0]) * (progress % 1), from[1] + (to[1] - from[1]) * (progress % 1)];
  }
}

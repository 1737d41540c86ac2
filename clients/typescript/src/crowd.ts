import type { MoveStatus, MovesResult, Point, StepOptions, UnitOptions } from "./wire.js";

/** One member of a crowd. Set its fields between steps: `goal` to send it somewhere, `at` to put it there. */
export interface Unit extends UnitOptions {
  at: Point;
  /** After the last step; `moving` before the first. */
  readonly status: MoveStatus;
  /** Where it stood before the last step, and where that took it. */
  readonly path: readonly Point[];
}

/** Units that move together, and never collide. */
export class Crowd {
  /** Delete a unit from here to take it out of the crowd. */
  readonly units = new Set<Unit>();
  readonly #ask: (request: object) => Promise<MovesResult>;

  /** Use `map.crowd()`. */
  constructor(
    ask: (request: object) => Promise<MovesResult>,
    /** What a unit has unless it has its own, such as the `goal` of all. */
    public defaults: UnitOptions,
  ) {
    this.#ask = ask;
  }

  add(at: Point, options: UnitOptions = {}): Unit {
    // A unit is sent as it is, so what the server does not take is not enumerable.
    const unit = Object.defineProperties(
      { at, memo: undefined, ...options },
      { status: { value: "moving", writable: true }, path: { value: [at], writable: true } },
    ) as Unit & { memo: undefined };
    this.units.add(unit);
    return unit;
  }

  /** Moves every unit by a step, or by `options.steps`. One that the game moves in the meantime stays where it was put. */
  async step(options: StepOptions = {}): Promise<void> {
    const units: Writable[] = [...this.units];
    const starts = units.map((unit) => unit.at);
    const { moves } = await this.#ask({ ...options, defaults: this.defaults, units });
    units.forEach((unit, index) => {
      if (unit.at !== starts[index]) return;
      const { path, status, memo } = moves[index];
      unit.at = path[path.length - 1];
      unit.path = path;
      unit.status = status;
      unit.memo = memo;
    });
  }
}

/** A unit as its crowd sees it. The memo is all that the server remembers of it from step to step. */
type Writable = { -readonly [Name in keyof Unit]: Unit[Name] } & { memo?: string };

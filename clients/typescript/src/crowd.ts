import { toJson } from "./json.js";
import { Mover } from "./moves.js";
import type { TickQueue } from "./tick-queue.js";
import { Unit } from "./unit.js";
import type { Point, StepOptions, UnitOptions } from "./wire.js";

/** Units that move together, and never collide. `Data` is the type of each unit's `data`. */
export class Crowd<Data = unknown> {
  /** Delete a unit from here to take it out of the crowd. */
  readonly units = new Set<Unit<Data>>();
  readonly #mover: Mover;
  readonly #deadlineMs: number;
  /** Ends with the last of the steps that are under way. */
  #lastStep?: Promise<void>;

  /** Use `map.crowd()`. */
  constructor(
    queue: TickQueue,
    deadlineMs: number,
    /** What a unit has unless it has its own, such as the `goal` of all. */
    public defaults: UnitOptions,
  ) {
    this.#mover = new Mover(this, queue);
    this.#deadlineMs = deadlineMs;
  }

  add(at: Point, options: UnitOptions & { data?: Data } = {}): Unit<Data> {
    const unit = new Unit(at, options);
    this.units.add(unit);
    return unit;
  }

  /** Moves every unit on by a tick, or by `options.steps` ticks. A step that is called during another follows it. */
  async step(options: StepOptions = {}): Promise<void> {
    // The earlier step has an earlier deadline, so the wait for it needs no timer.
    const deadline = performance.now() + this.#deadlineMs;
    const earlier = this.#lastStep;
    const own: StepOptions = JSON.parse(toJson(options));
    const step = earlier ? earlier.then(() => this.#mover.step(own, deadline)) : this.#mover.step(own, deadline);
    const end = () => {
      if (this.#lastStep === ended) this.#lastStep = undefined;
    };
    const ended = step.then(end, end);
    this.#lastStep = ended;
    await step;
  }
}

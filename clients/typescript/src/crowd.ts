import { toJson } from "./json.js";
import { type Ask, askForMoves } from "./moves.js";
import type { TickQueue } from "./tick-queue.js";
import { beginStep, endStep, forRequest, Unit } from "./unit.js";
import type { Point, StepOptions, UnitOptions } from "./wire.js";

/** Units that move together, and never collide. `Data` is the type of each unit's `data`. */
export class Crowd<Data = unknown> {
  /** Delete a unit from here to take it out of the crowd. */
  readonly units = new Set<Unit<Data>>();
  readonly #queue: TickQueue;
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
    this.#queue = queue;
    this.#deadlineMs = deadlineMs;
  }

  add(at: Point, options: UnitOptions & { data?: Data } = {}): Unit<Data> {
    const unit = new Unit(at, options);
    this.units.add(unit);
    return unit;
  }

  /** Moves every unit by a step, or by `options.steps`. A step that is called during another follows it. */
  async step(options: StepOptions = {}): Promise<void> {
    // The earlier step has an earlier deadline, so the wait for it needs no timer.
    const deadline = performance.now() + this.#deadlineMs;
    const earlier = this.#lastStep;
    const own: StepOptions = earlier ? JSON.parse(toJson(options)) : options;
    const step = earlier ? earlier.then(() => this.#step(own, deadline)) : this.#step(own, deadline);
    const end = () => {
      if (this.#lastStep === ended) this.#lastStep = undefined;
    };
    const ended = step.then(end, end);
    this.#lastStep = ended;
    await step;
  }

  async #step(options: StepOptions, deadline: number): Promise<void> {
    const units = [...this.units];
    // Loops in callbacks are compiled by themselves. One in this method would have all that it calls compiled too.
    units.forEach((unit) => void beginStep(unit, this));
    const ask: Ask = (request) => {
      // An empty object would send the request down the slow way of `toJson`.
      const defaults = Object.keys(this.defaults).length > 0 ? forRequest(this.defaults) : undefined;
      return this.#queue.ask("moves", { ...request, defaults, units: request.units.map(forRequest) }, deadline);
    };
    const { moves, errors } = await askForMoves(ask, options, units);
    units.forEach((unit, index) => void endStep(unit, moves[index], errors[index]));
  }
}

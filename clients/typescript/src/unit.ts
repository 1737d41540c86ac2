import type { ProblemError } from "./errors.js";
import { Member, type UnitStatus } from "./member.js";
import type { Point, UnitOptions } from "./wire.js";

/** A field that the server gains fails to compile until it is listed here. */
const FIELDS: Record<keyof UnitOptions, undefined> = {
  goal: undefined,
  goals: undefined,
  range: undefined,
  min_range: undefined,
  range_shape: undefined,
  in_sight: undefined,
  closest: undefined,
  speed: undefined,
  terrain_slows: undefined,
  team: undefined,
  yields: undefined,
  solid: undefined,
  hold: undefined,
  profile: undefined,
  diagonal: undefined,
  straight_cost: undefined,
  diagonal_cost: undefined,
  costs: undefined,
  transitions: undefined,
  size: undefined,
  use_links: undefined,
  use_fences: undefined,
  transparent: undefined,
  opaque: undefined,
  obstacles_stop_sight: undefined,
};

/** Only a crowd calls this. */
export let memberOf: (unit: Unit) => Member;

// biome-ignore lint/correctness/noUnusedVariables: it must repeat the parameter of the class
export interface Unit<Data = unknown> extends UnitOptions {}

/** One member of a crowd. Set `goal` to send it somewhere, and `at` to put it there. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: every merged field is optional
export class Unit<Data = unknown> {
  at: Point;
  #data!: Data;
  readonly #member: Member = new Member(this);

  /** Use `crowd.add()`. */
  constructor(at: Point, options: UnitOptions & { data?: Data }) {
    this.at = at;
    Object.assign(this, options);
  }

  /** The game's own, and never sent. */
  get data(): Data {
    return this.#data;
  }

  set data(data: Data) {
    this.#data = data;
  }

  /** As the last step left it. It is `moving` before the first, and once the unit has another place or goal. */
  get status(): UnitStatus {
    return this.#member.status;
  }

  /** While it is `blocked`: the unit before which it stands. */
  get blocked_by(): Unit<Data> | undefined {
    return this.status === "blocked" ? (this.#member.blockedBy?.unit as Unit<Data>) : undefined;
  }

  /** The cell that it held before the last step, and after each of that step's ticks. */
  get path(): readonly Point[] {
    return this.#member.path;
  }

  /** Why the last step refused this unit, if it did. */
  get error(): ProblemError | undefined {
    return this.#member.refusal?.error;
  }

  /** All that the server remembers of the unit. Only a game that saves its units needs to read it and set it. */
  get memo(): string {
    return this.#member.memo;
  }

  set memo(memo: string) {
    // The server ignores a memo that it did not write, but a comma or a quote would spoil those of the other units.
    this.#member.ownMemo = typeof memo === "string" && /^[!-~]*$/.test(memo) && !/[\\",]/.test(memo) ? memo : "";
  }

  /** Returns where to draw the unit so many `ticks` after the start of the last step, such as 0.5 for half a tick. */
  position(ticks: number): [x: number, y: number] {
    return this.#member.position(ticks);
  }

  static {
    memberOf = (unit) => unit.#member;
    // An assignment looks for its name along the prototypes, so only that of an unknown name reaches the proxy. A
    // sealed object would ignore it in silence outside strict mode.
    Object.assign(Unit.prototype, FIELDS, { toJSON: undefined });
    Object.setPrototypeOf(Unit.prototype, new Proxy({}, { set: refuseUnknownField }));
  }
}

function refuseUnknownField(target: object, name: string | symbol, value: unknown, unit: object): boolean {
  if (typeof name === "symbol") return Reflect.set(target, name, value, unit);
  throw new TypeError(`a unit has no field "${name}"; the game's own values go in its "data"`);
}

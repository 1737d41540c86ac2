import { Aim } from "./aim.js";
import type { ProblemError } from "./errors.js";
import { goalField, isAt, isCell, isSame, snapshot } from "./places.js";
import type { Move, MoveStatus, Point, UnitOptions } from "./wire.js";

/** A field that the server gains fails to compile until it is listed here. */
const FIELDS: Record<keyof UnitOptions, undefined> = {
  goal: undefined,
  goals: undefined,
  range: undefined,
  min_range: undefined,
  range_shape: undefined,
  in_sight: undefined,
  hold: undefined,
  profile: undefined,
  diagonal: undefined,
  straight_cost: undefined,
  diagonal_cost: undefined,
  costs: undefined,
  size: undefined,
  use_links: undefined,
  transparent: undefined,
  opaque: undefined,
  obstacles_stop_sight: undefined,
};

export type UnitStatus = MoveStatus | "error";

/** The fields of a unit or of a crowd's defaults. A unit has no other enumerable ones, so it is sent as it is. */
export type Fields = { [Name in keyof UnitOptions | "at"]?: unknown };

/** Returns fields as the server takes them, which has another name for a list of goals. */
export function forRequest(fields: Fields): Fields {
  const { goal } = fields;
  if (!goal || (Array.isArray(goal) && typeof goal[0] === "number") || fields.goals) return fields;
  return { ...fields, goal: undefined, ...goalField(goal) };
}

/** Only a crowd calls these: when it sends a step, and when it has the answer. */
export let beginStep: (unit: Unit, crowd: { readonly defaults: UnitOptions }) => void;
export let endStep: (unit: Unit, move?: Move, error?: ProblemError) => void;

// biome-ignore lint/correctness/noUnusedVariables: it must repeat the parameter of the class
export interface Unit<Data = unknown> extends UnitOptions {}

/** One member of a crowd. Set `goal` to send it somewhere, and `at` to put it there. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: every merged field is optional
export class Unit<Data = unknown> {
  at: Point;
  /** All that the server remembers of the unit from step to step. */
  protected memo?: string;
  #data!: Data;
  #status: UnitStatus = "moving";
  #path?: readonly Point[];
  #error?: ProblemError;
  /** A snapshot of where the last step left it, unless it is moving. */
  #restsAt: unknown;
  #crowd: { readonly defaults: UnitOptions } = { defaults: {} };
  readonly #aim = new Aim();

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
    if (this.#status === "moving") return "moving";
    const rest = this.#restsAt;
    const isThere = this.#path && isCell(rest) ? isAt(this.at, rest[0], rest[1]) : isSame(snapshot(this.at), rest);
    return isThere && this.#aim.isStillThatOf(this, this.#crowd.defaults) ? this.#status : "moving";
  }

  /** Where it stood before the last step, and where that took it. */
  get path(): readonly Point[] {
    return this.#path ?? [this.at];
  }

  /** Why the last step refused this unit, if it did. */
  get error(): ProblemError | undefined {
    return this.#error;
  }

  static {
    beginStep = (unit, crowd) => {
      unit.#status = unit.status;
      unit.#crowd = crowd;
      unit.#aim.note(unit, crowd.defaults);
    };
    endStep = (unit, move, error) => {
      if (move) {
        // A unit that the game has moved in the meantime stays where it was put.
        if (!isAt(unit.at, move.path[0][0], move.path[0][1])) return;
        unit.at = move.path[move.path.length - 1];
      }
      unit.memo = move?.memo;
      unit.#path = move?.path;
      unit.#error = error;
      unit.#status = move && !error ? move.status : "error";
      if (unit.#status !== "moving") unit.#restsAt = move ? [unit.at[0], unit.at[1]] : snapshot(unit.at);
    };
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

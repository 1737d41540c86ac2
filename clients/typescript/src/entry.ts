// A unit's fields as a packed request has them.

import { invalidField, isCopy, toJson } from "./json.js";
import { goalField, isAt, isCell, snapshot } from "./places.js";
import type { Point, UnitOptions } from "./wire.js";

/** The fields of a unit or of a crowd's defaults. A unit has no other enumerable ones. */
export type Fields = { [Name in keyof UnitOptions | "at"]?: unknown };

/** Returns fields as the server takes them, which has another name for a list of goals. */
export function forRequest(fields: Fields): Fields {
  const { goal } = fields;
  if (!goal || (Array.isArray(goal) && typeof goal[0] === "number") || fields.goals) return fields;
  return { ...fields, goal: undefined, ...goalField(goal) };
}

function isWholeCell(place: unknown): place is [number, number] {
  return isCell(place) && (place[0] | 0) === place[0] && (place[1] | 0) === place[1];
}

/** Returns a copy of a unit's `at`. Throws a `ProblemError` if that is no cell. */
export function cellOf(at: unknown): Point {
  const cell = isCell(at) ? [at[0], at[1]] : JSON.parse(toJson({ at: snapshot(at) })).at;
  if (!isWholeCell(cell)) throw invalidField("/at", "must be a point, [x, y], of two whole numbers");
  return cell;
}

const NO_FIELDS: Readonly<Record<string, unknown>> = {};

/**
 * All of a unit's fields but `at`. A goal that is one cell and a valid speed have columns of their own. The other
 * fields are the unit's kind, in which the server finds any fault.
 */
export class Entry {
  /** The JSON of a goal that is one cell, or "". */
  readonly goal: string = "";
  /** The JSON of the speed, which is 0 if that is left to the kind or the defaults. */
  readonly speed: string = "0";
  /** The JSON of the other fields, or "" if there are none. */
  readonly kind: string = "";
  readonly #speed: number = 0;
  readonly #hasCellGoal: boolean = false;
  readonly #goalX: number = 0;
  readonly #goalY: number = 0;
  readonly #others = NO_FIELDS;
  readonly #count: number;

  /** Throws a `ProblemError` that points at a value which JSON cannot say. */
  constructor(fields: Fields) {
    const { at: _, ...others } = fields;
    const goal = snapshot(others.goal);
    if (isWholeCell(goal) && !others.goals) {
      [this.#goalX, this.#goalY] = goal;
      this.#hasCellGoal = true;
      this.goal = `[${goal}]`;
      others.goal = undefined;
    }
    if (typeof others.speed === "number" && others.speed > 0 && others.speed < Infinity) {
      this.#speed = others.speed;
      this.speed = `${others.speed}`;
      others.speed = undefined;
    }
    if (Object.values(others).some((value) => value !== undefined)) {
      this.kind = toJson(forRequest(others));
      this.#others = JSON.parse(toJson(others));
    }
    this.#count = Object.keys(this.#others).length;
  }

  /** Whether these fields would make the same entry. A crowd asks this for every unit at every tick. */
  isStillThatOf(fields: Fields): boolean {
    if (this.#hasCellGoal && !isAt(fields.goal, this.#goalX, this.#goalY)) return false;
    if (this.#speed && fields.speed !== this.#speed) return false;
    let count = 0;
    for (const name of Object.keys(fields)) {
      if (name === "at" || (name === "goal" && this.#hasCellGoal) || (name === "speed" && this.#speed)) continue;
      const value = fields[name as keyof Fields];
      if (!isCopy(value, this.#others[name])) return false;
      if (value !== undefined) count++;
    }
    return count === this.#count;
  }
}

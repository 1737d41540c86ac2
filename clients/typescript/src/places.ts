// Points, areas and goals, as a game may spell them.

import { isList } from "./json.js";

/** Returns a place as nested arrays that the game cannot change. What is no place is left for the server to refuse. */
export function snapshot(place: unknown): unknown {
  if (typeof place !== "object" || place === null) return place;
  if (isList(place)) return Array.from(place, snapshot);
  return "x" in place && "y" in place && Object.keys(place).length === 2 ? [place.x, place.y] : place;
}

/** Compares two snapshots, or two plain values. */
export function isSame(one: unknown, other: unknown): boolean {
  if (!Array.isArray(one) || !Array.isArray(other)) return Object.is(one, other);
  return one.length === other.length && one.every((item, index) => isSame(item, other[index]));
}

/** Whether a place is one cell in the usual spelling. A crowd skips the slower functions above for such a place. */
export function isCell(place: unknown): place is [number, number] {
  return Array.isArray(place) && place.length === 2 && typeof place[0] === "number" && typeof place[1] === "number";
}

/** Whether a place, however it is spelled, is this cell. */
export function isAt(place: unknown, x: number, y: number): boolean {
  return isCell(place) ? place[0] === x && place[1] === y : isSame(snapshot(place), [x, y]);
}

/** Tells from its snapshot whether a goal is a list of goals, which a request has as `goals`. */
function isSeveral(goal: unknown): boolean {
  return Array.isArray(goal) && (goal.length === 0 || (typeof goal[0] === "object" && goal[0] !== null));
}

/** Returns a goal as the field of a request. */
export function goalField(goal: unknown): { goal: unknown } | { goals: unknown } {
  const copy = snapshot(goal);
  return isSeveral(copy) ? { goals: copy } : { goal: copy };
}

// Points, areas and goals, as a game may spell them.

import { isList } from "./json.js";

/** Returns a place as nested arrays that the game cannot change. What is no place is left for the server to refuse. */
export function snapshot(place: unknown): unknown {
  if (Array.isArray(place) && place.length === 2 && typeof place[0] === "number") return [place[0], place[1]];
  if (typeof place !== "object" || place === null) return place;
  if (isList(place)) return Array.from(place, snapshot);
  return "x" in place && "y" in place && Object.keys(place).length === 2 ? [place.x, place.y] : place;
}

/** Compares two snapshots, or two plain values. */
export function isSame(one: unknown, other: unknown): boolean {
  if (!Array.isArray(one) || !Array.isArray(other)) return one === other || Object.is(one, other);
  if (one.length !== other.length) return false;
  for (let index = 0; index < one.length; index++) {
    if (one[index] !== other[index] && !isSame(one[index], other[index])) return false;
  }
  return true;
}

/** Tells from its snapshot whether a goal is a list of goals, which a request has as `goals`. */
export function isSeveral(goal: unknown): boolean {
  return Array.isArray(goal) && (goal.length === 0 || (typeof goal[0] === "object" && goal[0] !== null));
}

/** Returns a goal as the field of a request. */
export function goalField(goal: unknown): { goal: unknown } | { goals: unknown } {
  const copy = snapshot(goal);
  return isSeveral(copy) ? { goals: copy } : { goal: copy };
}

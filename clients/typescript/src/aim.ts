import { isAt, isCell, isSame, snapshot } from "./places.js";
import type { UnitOptions } from "./wire.js";

/**
 * Where a unit wanted to be when a step was sent. The step's status is true only while the unit still wants that.
 *
 * A game may read every unit's status at every tick, so a goal that is one cell is compared without making an object.
 */
export class Aim {
  #goalX = 0;
  #goalY = 0;
  /** The snapshot of a goal that is not one cell, or null if there was no goal. */
  #otherGoal: unknown = null;
  #range: unknown;
  #minRange: unknown;
  #rangeShape: unknown;
  #inSight: unknown;
  #closest: unknown;
  #held: unknown;

  note(own: UnitOptions, defaults: UnitOptions): void {
    const goal = goalOf(own, defaults);
    if (isCell(goal)) {
      this.#goalX = goal[0];
      this.#goalY = goal[1];
      this.#otherGoal = undefined;
    } else {
      this.#otherGoal = goal === null ? null : snapshot(goal);
    }
    this.#range = own.range ?? defaults.range;
    this.#minRange = own.min_range ?? defaults.min_range;
    this.#rangeShape = own.range_shape ?? defaults.range_shape;
    this.#inSight = own.in_sight ?? defaults.in_sight;
    this.#closest = own.closest ?? defaults.closest;
    this.#held = own.hold ?? defaults.hold;
  }

  isStillThatOf(own: UnitOptions, defaults: UnitOptions): boolean {
    const goal = goalOf(own, defaults);
    const isSameGoal =
      this.#otherGoal === undefined ? isAt(goal, this.#goalX, this.#goalY) : isSame(snapshot(goal), this.#otherGoal);
    const wasLetGo = this.#held && !(own.hold ?? defaults.hold);
    return (
      !wasLetGo &&
      isSameGoal &&
      Object.is(own.range ?? defaults.range, this.#range) &&
      Object.is(own.min_range ?? defaults.min_range, this.#minRange) &&
      Object.is(own.range_shape ?? defaults.range_shape, this.#rangeShape) &&
      Object.is(own.in_sight ?? defaults.in_sight, this.#inSight) &&
      Object.is(own.closest ?? defaults.closest, this.#closest)
    );
  }
}

function goalOf(own: UnitOptions, defaults: UnitOptions): unknown {
  return own.goal ?? own.goals ?? defaults.goal ?? defaults.goals ?? null;
}

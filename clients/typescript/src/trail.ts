// The steps that a unit has lately taken from cell to cell, and where they put it at a given moment.

import type { MapInfo, Point } from "./wire.js";

export type MapShape = Pick<MapInfo, "width" | "height" | "wrap">;

/** The ticks that a crowd's last call covered. A crowd counts ticks from its first call. */
export interface Clock {
  start: number;
  ticks: number;
}

/** Where a step's numbers are among its `STEP_LENGTH`. Its times are those of the crowd's clock. */
const [FROM_X, FROM_Y, TO_X, TO_Y, START, END, STEP_LENGTH] = [0, 1, 2, 3, 4, 5, 6];

export class Trail {
  /** The steps, oldest first. The list is used again and again, as an object for each step keeps the collector busy. */
  readonly #numbers: number[] = [];
  /** The place of the last step in `#numbers`. */
  #last = -STEP_LENGTH;

  get isEmpty(): boolean {
    return this.#last < 0;
  }

  clear(): void {
    this.#last = -STEP_LENGTH;
  }

  add(fromX: number, fromY: number, toX: number, toY: number, start: number, end: number, clock: Clock): void {
    const numbers = this.#numbers;
    // Of the steps of earlier calls, only the last can reach into this one.
    if (this.#last > 0 && numbers[this.#last + START] < clock.start) {
      for (let place = 0; place < STEP_LENGTH; place++) numbers[place] = numbers[this.#last + place];
      this.#last = 0;
    }
    this.#last += STEP_LENGTH;
    numbers[this.#last + FROM_X] = fromX;
    numbers[this.#last + FROM_Y] = fromY;
    numbers[this.#last + TO_X] = toX;
    numbers[this.#last + TO_Y] = toY;
    numbers[this.#last + START] = start;
    numbers[this.#last + END] = end;
  }

  /** Returns the cell that the unit holds just before this tick. It holds a step's end from the tick of its start. */
  cellBefore(tick: number): Point {
    const [fromX, fromY, toX, toY, start] = this.#stepBefore(tick);
    // This makes the numbers small integers again, as those of every other cell are.
    return start < tick ? [toX | 0, toY | 0] : [fromX | 0, fromY | 0];
  }

  positionAt(time: number, shape?: MapShape): [x: number, y: number] {
    const [fromX, fromY, toX, toY, start, end] = this.#stepBefore(time);
    if (time <= start) return [fromX, fromY];
    if (time >= end) return [toX, toY];
    let dx = shorterWay(toX - fromX, shape?.wrap === "x" || shape?.wrap === "both" ? shape.width : 0);
    let dy = shorterWay(toY - fromY, shape?.wrap === "y" || shape?.wrap === "both" ? shape.height : 0);
    // A link is not walked: the unit is at one end of it, and then at the other.
    if (Math.abs(dx) > 1 || Math.abs(dy) > 1) dx = dy = 0;
    // Each half is measured from its own cell, so a unit that crosses a seam leaves at one side and enters at the other.
    const share = (time - start) / (end - start);
    return share < 0.5 ? [fromX + dx * share, fromY + dy * share] : [toX - dx * (1 - share), toY - dy * (1 - share)];
  }

  /** Returns the numbers of the last step that starts before this time, or else those of the oldest. */
  #stepBefore(time: number): number[] {
    let step = this.#last;
    while (step > 0 && this.#numbers[step + START] >= time) step -= STEP_LENGTH;
    return this.#numbers.slice(step, step + STEP_LENGTH);
  }
}

/** The `period` is the length of a side that wraps, or 0. */
function shorterWay(distance: number, period: number): number {
  return Math.abs(distance) === period - 1 ? -Math.sign(distance) : distance;
}

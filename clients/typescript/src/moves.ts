// Asks for one step of a crowd. The server refuses the whole step for one bad unit, so that unit is held where it is
// and the step is asked for again.

import { ProblemError, seenFrom } from "./errors.js";
import type { Fields, Unit } from "./unit.js";
import type { Move, MovesResult, StepOptions } from "./wire.js";

const PLACE_OF_UNIT = /^\/units\/(\d+)/;

export type Ask = (request: StepOptions & { units: readonly Fields[] }) => Promise<MovesResult>;

/** Returns each unit's move, unless it is nowhere on the map, and its error if it was refused. */
export async function askForMoves(ask: Ask, options: StepOptions, units: readonly Unit[]) {
  const sent: (Fields | undefined)[] = units.slice();
  const errors: (ProblemError | undefined)[] = [];
  const refuse = (index: number, error: ProblemError) => {
    const own = seenFrom(PLACE_OF_UNIT, error);
    sent[index] = standIn(sent[index] as Fields, own.pointer);
    errors[index] ??= own;
  };
  const tryAlone = async (index: number) => {
    try {
      if (sent[index]) await ask({ units: [sent[index]] });
    } catch (error) {
      if (isFaultOfUnit(error)) refuse(index, error);
    }
  };
  for (let attempt = 0; ; attempt++) {
    try {
      if (attempt === 0) return { moves: (await ask({ ...options, units })).moves, errors };
      const moves = (await ask({ ...options, units: sent.filter((each) => each !== undefined) })).moves.values();
      return { moves: sent.map((fields): Move | undefined => fields && moves.next().value), errors };
    } catch (error) {
      if (!isFaultOfUnit(error)) throw error;
      const present = [...sent.keys()].filter((index) => sent[index]);
      const culprit = present[Number(error.pointer.match(PLACE_OF_UNIT)?.[1])];
      refuse(culprit, error);
      // A refusal names one unit. One request finds the others, by trying units as crowds of their own: first those
      // that the last step refused, and then all.
      const suspects = present.filter((index) => index !== culprit && (attempt > 0 || units[index].error));
      await Promise.all(suspects.map(tryAlone));
    }
  }
}

function isFaultOfUnit(error: unknown): error is ProblemError & { pointer: string } {
  return error instanceof ProblemError && PLACE_OF_UNIT.test(error.pointer ?? "");
}

/**
 * Returns what is sent in place of a refused unit: a holder that covers the unit's cells. If that is refused too, it is
 * a holder on one cell, and after that nothing.
 */
function standIn(refused: Fields, pointer = ""): Fields | undefined {
  const { at, hold, size, profile, ...others } = refused;
  if (/^\/at\b/.test(pointer)) return undefined;
  if (hold !== true || Object.keys(others).length > 0) return { at, hold: true, size, profile };
  return size === undefined && profile === undefined ? undefined : { at, hold: true };
}

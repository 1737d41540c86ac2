// Asks for one step of a crowd. The server refuses the whole step for one bad unit, so that unit is held where it is
// and the step is asked for again.

import { forRequest } from "./entry.js";
import { ProblemError, seenFrom } from "./errors.js";
import { toJson } from "./json.js";
import type { Member } from "./member.js";
import { Roster } from "./roster.js";
import type { TickQueue } from "./tick-queue.js";
import { memberOf, type Unit } from "./unit.js";
import type { StepOptions, UnitOptions } from "./wire.js";

const PLACE_OF_UNIT = /^\/(units|kinds)\/\d+/;

export class Mover {
  readonly #roster: Roster;
  /** The JSON of the defaults with which the members were last read. */
  #defaults = "";

  constructor(
    readonly crowd: { readonly defaults: UnitOptions; readonly units: ReadonlySet<Unit> },
    readonly queue: TickQueue,
  ) {
    this.#roster = new Roster(crowd, queue);
  }

  async step(options: StepOptions, deadline: number): Promise<void> {
    const refused = this.#update().filter((member) => member.refusal);
    if (refused.length > 0) await this.#tryAlone(refused, deadline);
    for (let attempt = 0; ; attempt++) {
      if (attempt > 0 || refused.length > 0) this.#update();
      const defaults = forRequest(this.crowd.defaults);
      try {
        const answer = await this.queue.ask("packed_moves", { ...options, defaults }, deadline, this.#roster.fields());
        return this.#roster.apply(answer, Number(options.steps ?? 1));
      } catch (error) {
        const culprit = error instanceof ProblemError && this.#roster.blamedBy(error.pointer);
        if (!culprit) throw error;
        culprit.refuse(seenFrom(PLACE_OF_UNIT, error));
        // A refusal names one unit. If there is a second one, there may be many, and one request finds them all.
        const suspects = attempt > 0 ? Array.from(this.crowd.units, memberOf).filter((each) => !each.refusal) : [];
        await this.#tryAlone(suspects, deadline);
      }
    }
  }

  /** Returns the members that were read anew, among which are all that are refused. */
  #update(): Member[] {
    const defaults = toJson({ defaults: forRequest(this.crowd.defaults) });
    const read = this.#roster.update(this.crowd.units, defaults !== this.#defaults);
    this.#defaults = defaults;
    return read;
  }

  /** Tries each member as a crowd of its own, and so finds out whether the server refuses it. */
  async #tryAlone(members: Member[], deadline: number): Promise<void> {
    const defaults = forRequest(this.crowd.defaults);
    const tryOne = async (member: Member) => {
      member.noteAim(this.crowd);
      try {
        await this.queue.ask("moves", { defaults, units: [forRequest(member.unit)] }, deadline);
        if (member.refusal) member.pardon();
      } catch (error) {
        if (!(error instanceof ProblemError && PLACE_OF_UNIT.test(error.pointer ?? ""))) throw error;
        member.pardon();
        member.refuse(seenFrom(PLACE_OF_UNIT, error));
      }
    };
    await Promise.all(members.map(tryOne));
  }
}

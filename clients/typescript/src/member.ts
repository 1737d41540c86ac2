// What a crowd knows of one unit: what it last sent, and what the server answered.

import { Aim } from "./aim.js";
import type { Memos } from "./columns.js";
import { cellOf, Entry, type Fields } from "./entry.js";
import { ProblemError } from "./errors.js";
import { isAt, isSame, snapshot } from "./places.js";
import { type Clock, type MapShape, Trail } from "./trail.js";
import type { MoveStatus, Point, UnitOptions } from "./wire.js";

export type UnitStatus = MoveStatus | "error";

/** What the members of one crowd share. */
export interface Shared {
  readonly crowd: { readonly defaults: UnitOptions };
  readonly map: { readonly shape?: MapShape };
  readonly clock: Clock;
  readonly memos: Memos;
}

/** What is sent in place of a refused unit: a holder that covers its cells, a holder on one cell, or nothing. */
type StandIn = "whole" | "cell" | "none";

export class Member {
  /** The cell that the server knows the unit to hold. */
  x = 0;
  y = 0;
  /** The entry is missing until the unit is read, and while nothing stands in for a refused unit. */
  entry?: Entry;
  refusal?: { error: ProblemError; standIn: StandIn; at: unknown };
  /** The unit's number in its crowd's requests. */
  index = -1;
  shared?: Shared;
  /** A memo that is not among the crowd's: the game has set it, or the unit has left. */
  ownMemo?: string;
  blockedBy?: Member;
  #status: MoveStatus = "moving";
  readonly #trail = new Trail();
  /** Whether the game put the unit elsewhere while a step moved it. */
  #isAstray = false;
  #crowd: Shared["crowd"] = { defaults: {} };
  readonly #aim = new Aim();

  constructor(readonly unit: UnitOptions & { at: Point }) {}

  get status(): UnitStatus {
    const { refusal, unit } = this;
    if (!refusal && this.#status === "moving") return "moving";
    const isThere = refusal ? isSame(snapshot(unit.at), refusal.at) : this.#isInPlace();
    if (!isThere || !this.#aim.isStillThatOf(unit, this.#crowd.defaults)) return "moving";
    return refusal ? "error" : this.#status;
  }

  get memo(): string {
    return this.ownMemo ?? this.shared?.memos.get(this.index) ?? "";
  }

  get path(): Point[] {
    if (!this.shared || this.#isAstray) return [this.unit.at];
    const [{ start, ticks }, trail] = [this.shared.clock, this.#trail];
    const path: Point[] = [];
    for (let tick = start; tick <= start + ticks; tick++)
      path.push(trail.isEmpty ? [this.x, this.y] : trail.cellBefore(tick));
    return path;
  }

  position(ticks: number): [x: number, y: number] {
    if (this.shared && !this.#trail.isEmpty && this.#isInPlace()) {
      return this.#trail.positionAt(this.shared.clock.start + Math.max(0, ticks), this.shared.map.shape);
    }
    return snapshot(this.unit.at) as [number, number];
  }

  /** Whether the game has left the unit as it was last read. */
  isAsRead(): boolean {
    if (this.refusal || this.ownMemo !== undefined) return false;
    return this.#isInPlace() && (this.entry?.isStillThatOf(this.unit) ?? false);
  }

  /** Notes where the unit wants to be, as the status that the server gives is true only for that. */
  noteAim(crowd: Shared["crowd"]): void {
    // A status that the old aim has made stale must not come back with the new aim.
    if (this.status === "moving") this.#status = "moving";
    this.#crowd = crowd;
    this.#aim.note(this.unit, crowd.defaults);
  }

  /** Reads the unit's fields, or those of its stand-in, for the next request. */
  read(crowd: Shared["crowd"]): void {
    if (!this.refusal) this.noteAim(crowd);
    this.entry = undefined;
    if (this.refusal?.standIn === "none") return;
    try {
      if (!this.shared || !this.#isInPlace()) {
        // The unit gets a point of its own, since the game may use the one that it gave for something else.
        [this.x, this.y] = this.unit.at = cellOf(this.unit.at);
        this.#trail.clear();
        this.#isAstray = false;
      }
      this.entry = new Entry(this.#fields());
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      this.refuse(error);
      this.read(crowd);
    }
  }

  /** Notes a fault of the unit, or of its stand-in if it has one. */
  refuse(error: ProblemError): void {
    const { refusal } = this;
    let standIn: StandIn = refusal || /^\/(size|profile|solid)\b/.test(error.pointer ?? "") ? "cell" : "whole";
    if (refusal?.standIn === "cell" || /^\/at\b/.test(error.pointer ?? "")) standIn = "none";
    this.refusal = { error: refusal?.error ?? error, standIn, at: snapshot(this.unit.at) };
  }

  /** Forgets the last refusal. */
  pardon(): void {
    this.refusal = this.entry = undefined;
    this.#status = "moving";
  }

  join(shared: Shared, index: number): void {
    if (this.shared !== shared) this.#trail.clear();
    this.shared = shared;
    this.index = index;
    this.ownMemo = undefined;
  }

  leave(): void {
    this.ownMemo = this.memo;
    this.shared = undefined;
  }

  /** Takes a step of the answer, unless the game has put the unit elsewhere in the meantime. */
  step(toX: number, toY: number, start: number, end: number, clock: Clock): void {
    this.#isAstray = !this.#isInPlace();
    if (this.#isAstray) return;
    this.#trail.add(this.x, this.y, toX, toY, start, end, clock);
    this.x = toX;
    this.y = toY;
    this.unit.at = [toX, toY];
  }

  settle(status: MoveStatus, blockedBy?: Member): void {
    this.#status = status;
    this.blockedBy = blockedBy;
  }

  #isInPlace(): boolean {
    return !this.#isAstray && isAt(this.unit.at, this.x, this.y);
  }

  #fields(): Fields {
    if (!this.refusal) return this.unit;
    const { size, profile, solid } = this.unit;
    return this.refusal.standIn === "whole" ? { hold: true, size, profile, solid } : { hold: true };
  }
}

// A crowd in the packed form: it writes the units into a request, and hands the answer out to them.

import { Column, Memos, Speeds, Table } from "./columns.js";
import type { Entry } from "./entry.js";
import type { Member, Shared } from "./member.js";
import type { Piece } from "./transport.js";
import { memberOf, type Unit } from "./unit.js";
import type { MoveStatus, PackedMovesResult } from "./wire.js";

const STATUSES: Record<string, MoveStatus> = {
  m: "moving",
  a: "arrived",
  n: "near",
  h: "held",
  b: "blocked",
  c: "closest",
  x: "no_path",
};

export class Roster implements Shared {
  readonly clock = { start: 0, ticks: 0 };
  readonly memos = new Memos();
  /** The members that the request has, in its order. */
  #members: Member[] = [];
  readonly #at = new Column();
  readonly #speeds = new Speeds();
  readonly #goals = new Table("[0,0]");
  readonly #kinds = new Table("{}");
  /** The letter of the status that each member was last given, or "" if it must be given the next one. */
  readonly #letters: string[] = [];

  constructor(
    readonly crowd: Shared["crowd"],
    readonly map: Shared["map"],
  ) {}

  /** Brings the columns up to date, and returns the members that it read: those that have changed, or else all. */
  update(units: ReadonlySet<Unit>, readsAll: boolean): Member[] {
    const changed: Member[] = [];
    let count = 0;
    let isSameOrder = true;
    // This is the only loop that visits every unit, as a large crowd does not fit the processor's cache.
    units.forEach((unit) => {
      const member = memberOf(unit);
      const isNew = member.shared !== this;
      if (readsAll || isNew || !member.isAsRead()) {
        member.read(this.crowd);
        changed.push(member);
      }
      if (member.entry && (isNew || member !== this.#members[count++])) isSameOrder = false;
    });
    if (!isSameOrder || count !== this.#members.length) {
      this.#seat(Array.from(units, memberOf).filter((member) => member.entry));
    }
    for (const member of changed) if (member.entry) this.#write(member);
    return changed;
  }

  /** Returns the units as fields of a request, each with a comma before it. */
  fields(): Piece[] {
    const tables = [...this.#goals.fields("goals", "goal"), ...this.#kinds.fields("kinds", "kind")];
    const memos = Buffer.from(this.memos.text, "latin1");
    return [',"at":', this.#at.json, ',"speed":', this.#speeds.json, ...tables, ',"memos":"', memos, '"'];
  }

  /** Returns the member that a pointer into the request blames, if any. */
  blamedBy(pointer = ""): Member | undefined {
    const [, list, place] = pointer.match(/^\/(units|kinds)\/(\d+)/) ?? [];
    return this.#members[list === "kinds" ? this.#kinds.places.items.indexOf(Number(place)) : Number(place)];
  }

  /** Hands out the answer to a call that covered so many `ticks`. */
  apply(answer: PackedMovesResult, ticks: number): void {
    this.clock.start += this.clock.ticks;
    this.clock.ticks = ticks;
    this.memos.text = answer.memos;
    this.#applySteps(answer);
    this.#applyStatuses(answer);
  }

  #applySteps({ unit, to, times }: PackedMovesResult): void {
    const { clock } = this;
    unit.forEach((index, step) => {
      const member = this.#members[index];
      if (member.shared !== this) return;
      const start = clock.start + times[2 * step];
      member.step(to[2 * step], to[2 * step + 1], start, clock.start + times[2 * step + 1], clock);
      this.#at.set(2 * index, member.x);
      this.#at.set(2 * index + 1, member.y);
    });
  }

  #applyStatuses({ status, blocked_by }: PackedMovesResult): void {
    for (let index = 0, blocked = 0; index < status.length; index++) {
      const letter = status[index];
      if (letter === this.#letters[index] && letter !== "b") continue;
      this.#letters[index] = letter;
      this.#members[index].settle(STATUSES[letter], letter === "b" ? this.#members[blocked_by[blocked++]] : undefined);
    }
  }

  /** Numbers the members anew, since some have come or gone. */
  #seat(members: Member[]): void {
    const memos = members.map((member) => member.memo);
    const staying = new Set(members);
    for (const member of this.#members) if (member.shared === this && !staying.has(member)) member.leave();
    this.memos.replace(memos);
    this.#at.cut(2 * members.length);
    for (const column of [this.#speeds, this.#goals, this.#kinds]) column.cut(members.length);
    members.forEach((member, index) => {
      const hasMoved = member !== this.#members[index] || member.shared !== this;
      member.join(this, index);
      if (hasMoved) this.#write(member);
    });
    this.#members = members;
  }

  #write(member: Member): void {
    const { index, ownMemo } = member;
    const { goal, speed, kind } = member.entry as Entry;
    this.#at.set(2 * index, member.x);
    this.#at.set(2 * index + 1, member.y);
    this.#speeds.set(index, speed);
    this.#goals.set(index, goal);
    this.#kinds.set(index, kind);
    this.#letters[index] = "";
    if (ownMemo !== undefined) this.memos.set(index, ownMemo);
    member.ownMemo = undefined;
  }
}

// The lists of a packed request. Each list keeps its JSON, as bytes, until one of its items changes.

import type { Piece } from "./transport.js";

/** A whole number for each unit, or two. Numbers with fractions would slow down every column, so `Speeds` has those. */
export class Column {
  readonly items: number[] = [];
  #json?: Buffer;

  set(index: number, item: number): void {
    if (this.items[index] === item) return;
    this.items[index] = item;
    this.#json = undefined;
  }

  cut(length: number): void {
    if (length >= this.items.length) return;
    this.items.length = length;
    this.#json = undefined;
  }

  get json(): Buffer {
    this.#json ??= Buffer.from(JSON.stringify(this.items), "latin1");
    return this.#json;
  }
}

/** The JSON of each unit's speed, which is kept since a fraction is slow to write. */
export class Speeds {
  readonly #items: string[] = [];
  #json?: Buffer;

  set(index: number, speed: string): void {
    if (this.#items[index] === speed) return;
    this.#items[index] = speed;
    this.#json = undefined;
  }

  cut(length: number): void {
    this.#items.splice(length);
    this.#json = undefined;
  }

  get json(): Buffer {
    this.#json ??= Buffer.from(`[${this.#items}]`, "latin1");
    return this.#json;
  }
}

/** The different values that units have, as JSON, and for each unit the place of its value among those. */
export class Table {
  /** A unit that has no value has -1. */
  readonly places = new Column();
  readonly #values: string[] = [];
  readonly #userCounts: number[] = [];
  readonly #placeOf = new Map<string, number>();
  readonly #freePlaces: number[] = [];
  #json?: Buffer;

  /** The `filler` is a harmless value for the places that no unit uses any more. */
  constructor(readonly filler: string) {}

  /** Gives a unit this value, or none for "". */
  set(index: number, value: string): void {
    const old = this.places.items[index] ?? -1;
    if (old >= 0 && this.#values[old] === value) return;
    this.#release(old);
    this.places.set(index, value ? this.#use(value) : -1);
  }

  cut(length: number): void {
    for (const place of this.places.items.slice(length)) this.#release(place);
    this.places.cut(length);
  }

  /** Returns the values and the places as two fields of a request, each with a comma before it. */
  fields(valuesName: string, placesName: string): Piece[] {
    if (this.#placeOf.size === 0) return [];
    this.#json ??= Buffer.from(`[${this.#values}]`);
    return [`,"${valuesName}":`, this.#json, `,"${placesName}":`, this.places.json];
  }

  #use(value: string): number {
    let place = this.#placeOf.get(value);
    if (place === undefined) {
      place = this.#freePlaces.pop() ?? this.#values.length;
      this.#placeOf.set(value, place);
      this.#values[place] = value;
      this.#userCounts[place] = 0;
      this.#json = undefined;
    }
    this.#userCounts[place]++;
    return place;
  }

  #release(place: number): void {
    if (place < 0 || --this.#userCounts[place] > 0) return;
    this.#placeOf.delete(this.#values[place]);
    this.#values[place] = this.filler;
    this.#freePlaces.push(place);
    this.#json = undefined;
  }
}

/** The units' memos. The server's text is sent back as it came, and is split only to read or change one memo. */
export class Memos {
  #text? = "";
  #list?: string[];

  get text(): string {
    this.#text ??= this.#list?.join() ?? "";
    return this.#text;
  }

  set text(text: string) {
    this.#text = text;
    this.#list = undefined;
  }

  get(index: number): string {
    return this.#split()[index] ?? "";
  }

  set(index: number, memo: string): void {
    this.#split()[index] = memo;
    this.#text = undefined;
  }

  replace(memos: string[]): void {
    this.#list = memos;
    this.#text = undefined;
  }

  #split(): string[] {
    this.#list ??= this.text.split(",");
    return this.#list;
  }
}

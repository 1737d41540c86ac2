import { TickQueue } from "./tick-queue.js";
import type { Transport } from "./transport.js";

/** A game may make instances for ever. The objects of a map that is forgotten keep their queue, and go on working. */
const MAX_REMEMBERED = 10_000;

/** One queue for each map, so that all the objects of a map gather their calls and see each other's writes. */
export class Queues {
  /** The queues are in order of use, with the most recently used at the end. */
  readonly #byId = new Map<string, TickQueue>();

  constructor(readonly transport: Transport) {}

  of(id: string): TickQueue {
    const queue = this.#byId.get(id) ?? new TickQueue(this.transport, `/maps/${encodeURIComponent(id)}`);
    this.#byId.delete(id);
    this.#byId.set(id, queue);
    if (this.#byId.size > MAX_REMEMBERED) this.#byId.delete(this.#byId.keys().next().value as string);
    return queue;
  }
}

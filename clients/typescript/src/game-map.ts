import { Crowd } from "./crowd.js";
import { checkedDeadlineMs } from "./deadline.js";
import { toJson } from "./json.js";
import type { PathFormat, PathResult } from "./path-result.js";
import { goalField } from "./places.js";
import type { Queues } from "./queues.js";
import type { Kind, QuestionBody } from "./tick.js";
import type { TickQueue } from "./tick-queue.js";
import type * as wire from "./wire.js";
import type { Area, Goal, Point } from "./wire.js";

type Rows<Item> = readonly (readonly Item[])[];
type LimitOptions = wire.MatrixOptions & { limit: number };

/**
 * A map on the server. The edits and questions of one turn of the event loop travel as one request, in which the edits
 * come first. A call that fails spoils no other.
 */
export class GameMap {
  readonly #queues: Queues;
  readonly #queue: TickQueue;
  readonly #deadlineMs: number;

  /** Use the methods of `Gridway`. */
  constructor(
    readonly id: string,
    queues: Queues,
    deadlineMs: number,
    queue = queues.of(id),
  ) {
    this.#queues = queues;
    this.#queue = queue;
    this.#deadlineMs = checkedDeadlineMs(deadlineMs);
  }

  /** The newest version that this client has written or seen, or 0. Every answer is from this version or a later one. */
  get version(): number {
    return this.#queue.version;
  }

  /** The same map with another deadline for each call. Its calls travel with this one's. */
  within(deadlineMs: number): GameMap {
    return new GameMap(this.id, this.#queues, deadlineMs, this.#queue);
  }

  /** Finds a cheapest path. That there is none is an answer, not an error. */
  path<Format extends PathFormat = "cells">(
    start: Point,
    goal: Goal,
    options?: Omit<wire.PathOptions, "format"> & { format?: Format },
  ): Promise<PathResult<Format>> {
    return this.#ask("path", { stats: false, ...options, start, ...goalField(goal) }) as Promise<PathResult<Format>>;
  }

  /** Starts a crowd that has no units yet. */
  crowd<Data = unknown>(defaults: wire.UnitOptions = {}): Crowd<Data> {
    return new Crowd(this.#queue, this.#deadlineMs, { ...defaults });
  }

  /** Lists the cells that a unit can get to for at most `maxCost`, cheapest first. */
  async reachable(start: Point, maxCost: number, options?: wire.ReachableOptions) {
    return (await this.#ask("reachable", { ...options, start, max_cost: maxCost })).cells;
  }

  /** Finds the first step toward `goal` from every cell. */
  flowField(goal: Goal, options?: wire.FlowFieldOptions) {
    return this.#ask("flow_field", { ...options, ...goalField(goal) });
  }

  /** Finds for each start up to `limit` of the goals, cheapest first. */
  matrix(starts: readonly Point[], goals: readonly Area[], options: LimitOptions): Promise<Rows<wire.NearGoal>>;
  /** Finds the cost from each start (a row) to each goal (a column), or null where there is no path. */
  matrix(starts: readonly Point[], goals: readonly Area[], options?: wire.MatrixOptions): Promise<Rows<number | null>>;
  async matrix(starts: readonly Point[], goals: readonly Area[], options?: wire.MatrixOptions) {
    const { nearest, costs } = await this.#ask("matrix", { ...options, starts, goals });
    return nearest ?? costs;
  }

  /** Finds the sets of free cells that steps and links join: all, or those of some `points`. */
  regions(options?: wire.RegionsOptions) {
    return this.#ask("regions", { ...options });
  }

  /** Tells for each of `to` whether it can be seen from `from`. */
  async lineOfSight(from: Point, to: readonly Point[], options?: wire.SightOptions) {
    return (await this.#ask("line_of_sight", { ...options, from, to })).clear;
  }

  /** Finds the cells that can be seen within `radius` of each of `from`. */
  async visible(from: readonly Point[], radius: number, options?: wire.VisibleOptions) {
    return (await this.#ask("visible", { ...options, from, radius })).views;
  }

  /** Finds the free cell nearest to `point`, or null if none is free. */
  async nearest(point: Point, options?: wire.NearestOptions) {
    return (await this.#ask("nearest", { ...options, point })).at;
  }

  /** Finds for each path the index of the first point that can no longer be reached, or null if all can. */
  async check(paths: readonly (readonly Point[])[], options?: wire.CheckOptions) {
    return (await this.#ask("check", { ...options, paths })).broken_at;
  }

  /** Gives every cell of `area` this terrain. Returns the new version. */
  paint(area: Area, terrain: wire.Terrain): Promise<number> {
    return this.edit({ set: [{ area, terrain }] });
  }

  /** Applies all of an edit, or none of it. Returns the new version. */
  edit(edit: wire.MapEdit): Promise<number> {
    return this.#queue.edit(edit, this.#deadline());
  }

  async info(): Promise<wire.MapInfo> {
    const info = await this.#queue.read<wire.MapInfo>("", this.#deadline());
    this.#queue.sawInfo(info);
    return info;
  }

  /** Returns the map as `upload` takes it. */
  download(): Promise<wire.MapUpload> {
    return this.#queue.read("/grid", this.#deadline());
  }

  /** Makes a copy that changes on its own, such as an instance of a dungeon. */
  async clone(options: wire.CloneRequest = {}): Promise<GameMap> {
    const info = await this.#write<wire.MapInfo>("POST", "/clones", toJson(options));
    this.#queues.of(info.id).sawInfo(info);
    return new GameMap(info.id, this.#queues, this.#deadlineMs);
  }

  async delete(): Promise<void> {
    await this.#write("DELETE", "");
    // A replica that still has the map must now ask the store for a later version, and so learns that it is gone.
    this.#queue.saw(this.version + 1);
  }

  #deadline(): number {
    return performance.now() + this.#deadlineMs;
  }

  #ask<K extends Kind>(kind: K, body: QuestionBody) {
    return this.#queue.ask(kind, body, this.#deadline());
  }

  /** Makes a write that a tick cannot carry, after the edits that came before it. */
  async #write<T>(method: "POST" | "DELETE", route: string, body?: string): Promise<T> {
    const deadline = this.#deadline();
    await this.#queue.written(deadline);
    return this.#queue.transport.send({ method, path: this.#queue.path + route, body, isWrite: true, deadline });
  }
}

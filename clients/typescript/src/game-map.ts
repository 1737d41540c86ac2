import { Crowd } from "./crowd.js";
import type { PathResult } from "./path-result.js";
import { type Kind, TickQueue } from "./tick-queue.js";
import type { Request, Transport } from "./transport.js";
import type * as wire from "./wire.js";
import type { Area, Point } from "./wire.js";

/** A cell, a rectangle, or a list of them of which the cheapest to reach counts. */
export type Goal = Area | readonly Area[];

function goalField(goal: Goal) {
  return typeof goal[0] === "number" ? { goal } : { goals: goal };
}

export function pathOf(id: string): string {
  return `/maps/${encodeURIComponent(id)}`;
}

/**
 * A map on the server. The edits and questions of one turn of the event loop travel as one request, in which the edits
 * come first. A call that fails spoils no other.
 */
export class GameMap {
  readonly #queue: TickQueue;
  readonly #deadlineMs: number;

  private constructor(
    readonly id: string,
    queue: TickQueue,
    deadlineMs: number,
  ) {
    this.#queue = queue;
    this.#deadlineMs = deadlineMs;
  }

  /** Use the methods of `Gridway`. */
  static open(transport: Transport, { id, version }: Pick<wire.MapInfo, "id" | "version">, deadlineMs: number) {
    return new GameMap(id, new TickQueue(transport, pathOf(id), version), deadlineMs);
  }

  /** The version of this object's last write, or 0. Every answer is from this version or a later one. */
  get version(): number {
    return this.#queue.version;
  }

  /** The same map with another deadline for each call. Its calls travel with this one's. */
  within(deadlineMs: number): GameMap {
    return new GameMap(this.id, this.#queue, deadlineMs);
  }

  /** Finds a cheapest path. That there is none is an answer, not an error. */
  path<Format extends wire.PathFormat = "cells">(
    start: Point,
    goal: Goal,
    options?: wire.PathOptions & { format?: Format },
  ): Promise<PathResult<Format>> {
    return this.#ask("path", { stats: false, ...options, start, ...goalField(goal) }) as Promise<PathResult<Format>>;
  }

  /** Starts a crowd that has no units yet. */
  crowd(defaults: wire.UnitOptions = {}): Crowd {
    return new Crowd((request) => this.#ask("moves", request), { ...defaults });
  }

  /** Lists the cells that a unit can get to for at most `maxCost`, cheapest first. */
  async reachable(start: Point, maxCost: number, options?: wire.ReachableOptions) {
    return (await this.#ask("reachable", { ...options, start, max_cost: maxCost })).cells;
  }

  /** Finds the first step toward `goal` from every cell. */
  flowField(goal: Goal, options?: wire.FlowFieldOptions) {
    return this.#ask("flow_field", { ...options, ...goalField(goal) });
  }

  /** Finds the cost from each start (a row) to each goal (a column), or null where there is no path. */
  async matrix(starts: readonly Point[], goals: readonly Area[], options?: wire.MatrixOptions) {
    return (await this.#ask("matrix", { ...options, starts, goals })).costs;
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
    return this.#queue.edit(edit, this.#deadlineMs);
  }

  info(): Promise<wire.MapInfo> {
    return this.#send("GET", "");
  }

  /** Returns the map as `upload` takes it. */
  download(): Promise<wire.MapUpload> {
    return this.#send("GET", "/grid");
  }

  /** Makes a copy that changes on its own, such as an instance of a dungeon. */
  async clone(options: wire.CloneRequest = {}): Promise<GameMap> {
    const info = await this.#send<wire.MapInfo>("POST", "/clones", JSON.stringify(options));
    return GameMap.open(this.#queue.transport, info, this.#deadlineMs);
  }

  async delete(): Promise<void> {
    await this.#send("DELETE", "");
  }

  #ask<K extends Kind, Body extends object>(kind: K, body: Body) {
    return this.#queue.ask(kind, body, this.#deadlineMs);
  }

  /** Makes a request that a tick cannot carry, after the edits that came before it. */
  async #send<T>(method: Request["method"], route: string, body?: string): Promise<T> {
    const deadline = performance.now() + this.#deadlineMs;
    await this.#queue.flush();
    const path = this.#queue.path + route;
    return this.#queue.transport.send({ method, path, body, isWrite: method !== "GET", deadline });
  }
}

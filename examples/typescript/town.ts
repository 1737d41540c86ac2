// A town of 600 units in two teams. People run errands through doors, mud and stairs, guards keep the gates, raiders
// try those gates, and archers keep their distance from an enemy. Enemies who block each other fight. The town plays
// without pauses, and prints how that went.
//
// `node dist/town.js [TICKS [UNITS]]` hands out errands for 3,000 ticks by default, and then lets the last ones end.

import { Gridway, type Point, type Unit } from "gridway";
import { buildTown, type Place } from "./town-plan.js";

const TICKS = Number(process.argv[2] ?? 3000);
/** An errand that is still not done so many ticks after the last one began is left undone. */
const CLOSING_TICKS = 3000;
const TEAM_SIZE = Number(process.argv[3] ?? 600) / 2;
const [ARCHERS, RAIDERS] = [TEAM_SIZE / 15, TEAM_SIZE / 30];
/** In cells a tick. At 20 ticks a second, these are 3 to 7 cells a second. */
const SPEEDS = [0.15, 0.2, 0.25, 0.35];
const [DOOR_TICKS, TARGET_TICKS, MOST_REST_TICKS] = [150, 100, 60];
/** A fight lasts about so long. */
const FIGHT_TICKS = 10;
const MOST_TURNS_BACK = 0.03;

interface Person {
  role: "guard" | "archer" | "raider" | "citizen";
  side: number;
  /** The tick at which its errand began, while it has one. */
  errandSince?: number;
  restsUntil: number;
  target?: Unit<Person>;
  /** The cell that its last step left, unless it has had a new goal since. */
  cameFrom?: Point;
}

let seed = 1;
function below(limit: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

const pick = <T>(items: readonly T[]): T => items[below(items.length)];
/** Nobody is sent to the edge of a place, where the doors and the stairs are. */
const spotIn = ([x, y, width, height]: Place): Point => [x + 2 + below(width - 4), y + 2 + below(height - 4)];
const distance = (one: Point, other: Point) => Math.max(Math.abs(one[0] - other[0]), Math.abs(one[1] - other[1]));

const town = await buildTown(new Gridway());
const crowd = town.level.crowd<Person>();
const tally = { errands: 0, longestErrand: 0, fights: 0, repelled: 0, steps: 0, turnsBack: 0, wayMadeForEnemies: 0 };

for (const [side, team] of ["red", "blue"].entries()) {
  const { posts } = town.keeps[side];
  const person = (role: Person["role"]): Person => ({ role, side, restsUntil: below(MOST_REST_TICKS) });
  for (const post of posts) crowd.add(post, { team, speed: 0.25, goal: post, data: person("guard") });
  for (let count = 0; count < TEAM_SIZE - posts.length; count++) {
    // Units that start on one cell part by themselves.
    const at = spotIn(pick([town.streets, pick(town.rooms)]));
    if (count < ARCHERS) {
      crowd.add(at, { team, speed: 0.35, min_range: 3, range: 6, closest: true, data: person("archer") });
    } else {
      crowd.add(at, { team, speed: pick(SPEEDS), data: person(count < ARCHERS + RAIDERS ? "raider" : "citizen") });
    }
  }
}
const units = [...crowd.units];
const walkers = units.filter(({ data }) => data.role === "citizen" || data.role === "raider");
const archers = units.filter(({ data }) => data.role === "archer");

function send(unit: Unit<Person>, goal: Point): void {
  unit.goal = goal;
  unit.data.cameFrom = undefined;
}

function nextErrand({ role, side }: Person): Point {
  if (role === "raider") return spotIn(pick([town.keeps[1 - side].yard, town.market]));
  const choice = below(20);
  return spotIn(choice === 0 ? town.keeps[side].yard : choice < 6 ? town.market : pick(town.rooms));
}

function runErrand(unit: Unit<Person>, tick: number): void {
  const person = unit.data;
  if (person.errandSince === undefined) {
    if (tick < person.restsUntil || tick >= TICKS) return;
    send(unit, nextErrand(person));
    person.errandSince = tick;
    return;
  }
  if (unit.status !== "arrived" && unit.status !== "near") return;
  endErrand(person, tick);
}

function endErrand(person: Person, tick: number): void {
  if (person.errandSince === undefined) return;
  tally.errands++;
  tally.longestErrand = Math.max(tally.longestErrand, tick - person.errandSince);
  person.errandSince = undefined;
  person.restsUntil = tick + below(MOST_REST_TICKS);
}

/**
 * Nobody makes way for an enemy, so two who meet in a doorway would stand there for good. They fight, and the loser
 * comes round at the market, and sets out again. A guard always wins, and that ends a raid.
 */
function fight(unit: Unit<Person>, tick: number): void {
  const enemy = unit.blocked_by;
  if (!enemy || enemy.team === unit.team || below(FIGHT_TICKS) > 0) return;
  const isGuard = (fighter: Unit<Person>) => fighter.data.role === "guard";
  const loser = pick([unit, enemy].filter((fighter) => !isGuard(fighter)));
  if (!loser) return;
  tally.fights++;
  loser.at = spotIn(town.market);
  loser.data.cameFrom = undefined;
  if (!isGuard(enemy) || loser.data.role !== "raider") return;
  tally.repelled++;
  loser.goal = undefined;
  endErrand(loser.data, tick);
}

/** An archer stays within bowshot of the nearest enemy, but backs away from it. At closing time it goes to market. */
function kite(archer: Unit<Person>, tick: number): void {
  const person = archer.data;
  if (tick === TICKS) send(archer, spotIn(town.market));
  if (tick >= TICKS) return;
  if (!person.target || below(TARGET_TICKS) === 0) {
    const enemies = walkers.filter(({ data }) => data.side !== person.side);
    const gap = (enemy: Unit) => distance(enemy.at, archer.at);
    person.target = enemies.reduce((nearest, enemy) => (gap(enemy) < gap(nearest) ? enemy : nearest));
  }
  if (!archer.goal || distance(archer.goal as Point, person.target.at) > 0) send(archer, person.target.at);
}

/** Each house in its turn opens one door and shuts the other, unless somebody stands in that one. */
function swingDoors(tick: number): Promise<number>[] {
  const doors = town.doors[tick % DOOR_TICKS];
  if (!doors) return [];
  const [opened, shut] = below(2) ? doors : [doors[1], doors[0]];
  const isInUse = units.some((unit) => distance(unit.position(1), shut) < 1 || distance(unit.at, shut) === 0);
  return isInUse ? [] : [town.level.paint(opened, "."), town.level.paint(shut, "#")];
}

function countStep(unit: Unit<Person>): void {
  const [[from, to], person] = [unit.path, unit.data];
  if (unit.error) throw unit.error;
  if (distance(from, to) === 0) return;
  tally.steps++;
  if (person.cameFrom && distance(person.cameFrom, to) === 0) tally.turnsBack++;
  person.cameFrom = from;
  if (person.role !== "guard" || distance(from, unit.goal as Point) > 0) return;
  // A guard may leave its post to make way for its own team, so one of those must be at hand, and not at a post.
  const isAtPost = (other: Unit<Person>) =>
    other.data.role === "guard" && distance(other.at, other.goal as Point) === 0;
  const isFriendAtHand = (other: Unit<Person>) =>
    other !== unit && other.team === unit.team && !isAtPost(other) && distance(other.at, from) <= 2;
  if (!units.some(isFriendAtHand)) tally.wayMadeForEnemies++;
}

const undone = () => walkers.filter(({ data }) => data.errandSince !== undefined).length;
let tick = 0;
for (; tick < TICKS || (undone() > 0 && tick < TICKS + CLOSING_TICKS); tick++) {
  for (const archer of archers) kite(archer, tick);
  // The doors and the step travel as one request. Until the next one, each unit is drawn at `unit.position(fraction)`.
  await Promise.all([...swingDoors(tick), crowd.step()]);
  units.forEach(countStep);
  for (const unit of units) fight(unit, tick);
  for (const walker of walkers) runErrand(walker, tick);
}

const turnsBack = tally.turnsBack / tally.steps;
console.log(`${units.length} units took ${tally.steps} steps in ${tick} ticks`);
console.log(`errands done: ${tally.errands}, of which the longest took ${tally.longestErrand} ticks`);
console.log(`errands left undone: ${undone()}`);
console.log(`fights: ${tally.fights}, of which ${tally.repelled} ended a raid`);
console.log(`times that a guard made way for an enemy: ${tally.wayMadeForEnemies}`);
console.log(`steps that turned back: ${(100 * turnsBack).toFixed(2)}%`);
if (undone() > 0 || tally.wayMadeForEnemies > 0 || turnsBack >= MOST_TURNS_BACK) process.exitCode = 1;

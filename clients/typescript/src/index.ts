export { Crowd } from "./crowd.js";
export { DeadlineError, GridwayError, ProblemError, RollbackError, UnreachableError } from "./errors.js";
export { GameMap } from "./game-map.js";
export { Gridway, type GridwayOptions, type UploadOptions } from "./gridway.js";
export type { UnitStatus } from "./member.js";
export type { PathFormat, PathResult } from "./path-result.js";
export type { Unit } from "./unit.js";
export type * from "./wire.js";

export { Crowd, type Unit } from "./crowd.js";
export { DeadlineError, GridwayError, ProblemError, UnreachableError } from "./errors.js";
export { GameMap, type Goal } from "./game-map.js";
export { Gridway, type GridwayOptions, type UploadOptions } from "./gridway.js";
export type { PathResult } from "./path-result.js";
export type * from "./wire.js";

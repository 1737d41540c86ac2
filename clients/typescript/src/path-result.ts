import type * as wire from "./wire.js";

type Field<Name extends keyof wire.PathResult> = { [N in Name]-?: NonNullable<wire.PathResult[N]> };
type Common = Pick<wire.PathResult, "turn_ends" | "map_version" | "stats">;
type Measured = Field<"cost" | "steps">;
type Unmeasured = { cost: null; steps: null };

/** The fields that go with each status. A status that the server gains fails to compile until it is listed here. */
interface Outcomes {
  found: Measured & Pick<wire.PathResult, "goal_index">;
  closest: Measured & Field<"reason">;
  no_path: Unmeasured & Field<"reason">;
  gave_up: (Measured | Unmeasured) & Field<"reason">;
}

export type PathFormat = wire.PathFormat | "directions";

/** The fields that go with each format. */
interface Formats {
  cells: Field<"path">;
  waypoints: Field<"path">;
  smooth: Field<"path"> & Required<Pick<wire.PathResult, "length">>;
  directions: { path: string };
  digits: Field<"digits">;
  none: unknown;
}

/** A path, or why there is none. Once `status` is known to be `found` or `closest`, `cost` and `steps` are numbers. */
export type PathResult<Format extends PathFormat = "cells"> = Common &
  Formats[Format] &
  { [Status in wire.Status]: { status: Status } & Outcomes[Status] }[wire.Status];

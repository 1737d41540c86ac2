// Written by clients/generate_types.py from openapi.yaml. Do not edit.

/** A cell, `[x, y]`. x grows to the right, and y downwards. A request may also have `{"x": 3, "y": 4}`. */
export type Point = readonly [x: number, y: number];

/** One cell, written as a point is, or the rectangle `[x, y, width, height]`. */
export type Area = Point | readonly [x: number, y: number, width: number, height: number];

/**
 * What a cell holds: a character, a name of up to 64 characters, a number or a boolean. The last two may go without
 * quotes: `1`, `1.0` and `"1"` are the same. `other` and `values` are not names.
 */
export type Terrain = string | number | boolean;

/** Terrains: strings, numbers or booleans. */
export type Terrains = readonly Terrain[];

/**
 * The rows, from the top: each a string with a character a cell, or each a list of terrains. An upload may also have
 * one flat list of terrains, or one string, which `width` cuts into rows.
 */
export type Grid = readonly Terrains[] | Terrains;

/**
 * An object from terrain to the cost of entering it: 0.01 to 10,000, or `"blocked"` or null. The key `other` covers the
 * terrains that no table names. With `"values"` in place of the object, each number is its own cost and 0 or less is
 * blocked; `"values": true` in the object says so of those that it does not name.
 */
export type Costs = { readonly [terrain: string]: number | "blocked" | boolean | null } | "values";

/** `[x, y, cost]`. `with_parents` adds the index in `cells` of the position before it, or null for the start. */
export type ReachedCell = readonly [x: number, y: number, cost: number, parent?: number | null];

/**
 * How far apart two cells are. `square` (the default): the larger of dx and dy. `diamond`: dx + dy. `circle`: in a
 * straight line. It is refused on hexagons, where a range counts steps.
 */
export type RangeShape = "square" | "diamond" | "circle";

/**
 * All find the least cost, and `auto` picks the quickest. `jps` is refused unless the cells are squares, every free one
 * costs the same, and no link, fence or penalty is in play.
 */
export type Algorithm = "auto" | "astar" | "dijkstra" | "jps";

/**
 * `cells`: every position. `waypoints`: the ends, the turns and both ends of each link or step over a seam. `smooth`:
 * the path pulled taut, into walkable lines at any angle. `digits`: a string of steps in `digits`, and no `path`.
 * `none`: no `path`. The server also takes `directions`, which puts that string in `path`, where a typed client cannot
 * read it.
 */
export type PathFormat = "cells" | "waypoints" | "smooth" | "digits" | "none";

/** Makes an area dearer for this request alone. Overlaps add up. */
export interface Penalty {
  area: Area;
  /** Added to the cost of each cell. */
  cost: number;
}

/**
 * When a diagonal step may pass the two cells beside it: if both are free (the default), if one is, whatever they hold,
 * or never.
 */
export type Diagonal = "only_when_no_obstacles" | "if_at_most_one_obstacle" | "always" | "never";

export interface PathOptions {
  /** Stops within this many cells of a goal. The goal may then be blocked. */
  range?: number | null;
  /** Ends at least this far from every goal. Without `range`, the unit flees. */
  min_range?: number | null;
  range_shape?: RangeShape;
  /** With `range`: stops only where there is a line of sight to the goal. */
  in_sight?: boolean | null;
  /** If no goal can be reached, goes as near to one as possible. */
  closest?: boolean | null;
  /** Areas that may be crossed, but where the path does not end, such as allies. The start is exempt. */
  pass_only?: ReadonlyArray<Area> | null;
  /** Areas that may be entered but not left, such as zones of control. The start is exempt. */
  stop_at?: ReadonlyArray<Area> | null;
  /** Added to `cost` at each change of direction. `jps` and a trace refuse it. */
  turn_cost?: number | null;
  /** Where the unit faces at its start: 1 is up, then clockwise. Without it, the first step is no turn. */
  heading?: number | null;
  /** Finds no path dearer than this. */
  max_cost?: number | null;
  /** Gives up after expanding this many nodes. */
  max_expanded?: number | null;
  algorithm?: Algorithm;
  /** Accepts a path up to this many times the least cost, to search less. */
  weight?: number | null;
  format?: PathFormat;
  /** Cuts `path` after this many steps. `cost` and `steps` still describe all of it. */
  max_steps?: number | null;
  /** `false` leaves `stats` out of the answer. */
  stats?: boolean | null;
  /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
  obstacles?: ReadonlyArray<Area> | null;
  penalties?: ReadonlyArray<Penalty> | null;
  /** Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it. */
  timeout_ms?: number | null;
  /** Answers from this version of the map or a later one, such as that of a write to another replica. */
  min_version?: number | null;
  /** One of the map's profiles. The request's own movement fields win over it. */
  profile?: string | null;
  diagonal?: Diagonal;
  /** The length of a straight step. A step costs its length times the cost of the position entered. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given. */
  diagonal_cost?: number | null;
  /** Laid over the map's costs, key by key. */
  costs?: Costs;
  /** The unit covers a square of this many cells a side. Its position is the top left one. */
  size?: number | null;
  /** `false` keeps the unit off the map's links. */
  use_links?: boolean | null;
  /** Terrains that never stop sight, such as water. It replaces the list of the profile or the map. */
  transparent?: Terrains;
  /** Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map. */
  opaque?: Terrains;
  /** `false` lets sight pass through `obstacles`. */
  obstacles_stop_sight?: boolean | null;
}

export interface ReachableOptions {
  /** Adds to each cell the index of the one before it on a cheapest path. */
  with_parents?: boolean | null;
  /** Areas that may be entered but not left, such as zones of control. The start is exempt. */
  stop_at?: ReadonlyArray<Area> | null;
  /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
  obstacles?: ReadonlyArray<Area> | null;
  penalties?: ReadonlyArray<Penalty> | null;
  /** Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it. */
  timeout_ms?: number | null;
  /** Answers from this version of the map or a later one, such as that of a write to another replica. */
  min_version?: number | null;
  /** One of the map's profiles. The request's own movement fields win over it. */
  profile?: string | null;
  diagonal?: Diagonal;
  /** The length of a straight step. A step costs its length times the cost of the position entered. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given. */
  diagonal_cost?: number | null;
  /** Laid over the map's costs, key by key. */
  costs?: Costs;
  /** The unit covers a square of this many cells a side. Its position is the top left one. */
  size?: number | null;
  /** `false` keeps the unit off the map's links. */
  use_links?: boolean | null;
  /** Terrains that never stop sight, such as water. It replaces the list of the profile or the map. */
  transparent?: Terrains;
  /** Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map. */
  opaque?: Terrains;
  /** `false` lets sight pass through `obstacles`. */
  obstacles_stop_sight?: boolean | null;
}

export interface FlowFieldOptions {
  /** A position this many cells from a goal has arrived. */
  range?: number | null;
  /** It must also be at least this far from every goal. Without `range`, the field leads away. */
  min_range?: number | null;
  range_shape?: RangeShape;
  /** The part of the map to answer for. Paths may still leave it. */
  area?: Area;
  /** Positions dearer than this get no direction. */
  max_cost?: number | null;
  /** Adds `costs` to the answer. */
  with_costs?: boolean | null;
  /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
  obstacles?: ReadonlyArray<Area> | null;
  penalties?: ReadonlyArray<Penalty> | null;
  /** Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it. */
  timeout_ms?: number | null;
  /** Answers from this version of the map or a later one, such as that of a write to another replica. */
  min_version?: number | null;
  /** One of the map's profiles. The request's own movement fields win over it. */
  profile?: string | null;
  diagonal?: Diagonal;
  /** The length of a straight step. A step costs its length times the cost of the position entered. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given. */
  diagonal_cost?: number | null;
  /** Laid over the map's costs, key by key. */
  costs?: Costs;
  /** The unit covers a square of this many cells a side. Its position is the top left one. */
  size?: number | null;
  /** `false` keeps the unit off the map's links. */
  use_links?: boolean | null;
  /** Terrains that never stop sight, such as water. It replaces the list of the profile or the map. */
  transparent?: Terrains;
  /** Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map. */
  opaque?: Terrains;
  /** `false` lets sight pass through `obstacles`. */
  obstacles_stop_sight?: boolean | null;
}

export interface MatrixOptions {
  /** A path may end this many cells from its goal. */
  range?: number | null;
  /** It ends at least this far from its goal. */
  min_range?: number | null;
  range_shape?: RangeShape;
  /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
  obstacles?: ReadonlyArray<Area> | null;
  penalties?: ReadonlyArray<Penalty> | null;
  /** Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it. */
  timeout_ms?: number | null;
  /** Answers from this version of the map or a later one, such as that of a write to another replica. */
  min_version?: number | null;
  /** One of the map's profiles. The request's own movement fields win over it. */
  profile?: string | null;
  diagonal?: Diagonal;
  /** The length of a straight step. A step costs its length times the cost of the position entered. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given. */
  diagonal_cost?: number | null;
  /** Laid over the map's costs, key by key. */
  costs?: Costs;
  /** The unit covers a square of this many cells a side. Its position is the top left one. */
  size?: number | null;
  /** `false` keeps the unit off the map's links. */
  use_links?: boolean | null;
  /** Terrains that never stop sight, such as water. It replaces the list of the profile or the map. */
  transparent?: Terrains;
  /** Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map. */
  opaque?: Terrains;
  /** `false` lets sight pass through `obstacles`. */
  obstacles_stop_sight?: boolean | null;
}

export interface SightOptions {
  /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
  obstacles?: ReadonlyArray<Area> | null;
  penalties?: ReadonlyArray<Penalty> | null;
  /** Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it. */
  timeout_ms?: number | null;
  /** Answers from this version of the map or a later one, such as that of a write to another replica. */
  min_version?: number | null;
  /** One of the map's profiles. The request's own movement fields win over it. */
  profile?: string | null;
  diagonal?: Diagonal;
  /** The length of a straight step. A step costs its length times the cost of the position entered. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given. */
  diagonal_cost?: number | null;
  /** Laid over the map's costs, key by key. */
  costs?: Costs;
  /** The unit covers a square of this many cells a side. Its position is the top left one. */
  size?: number | null;
  /** `false` keeps the unit off the map's links. */
  use_links?: boolean | null;
  /** Terrains that never stop sight, such as water. It replaces the list of the profile or the map. */
  transparent?: Terrains;
  /** Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map. */
  opaque?: Terrains;
  /** `false` lets sight pass through `obstacles`. */
  obstacles_stop_sight?: boolean | null;
}

export interface VisibleOptions {
  range_shape?: RangeShape;
  /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
  obstacles?: ReadonlyArray<Area> | null;
  penalties?: ReadonlyArray<Penalty> | null;
  /** Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it. */
  timeout_ms?: number | null;
  /** Answers from this version of the map or a later one, such as that of a write to another replica. */
  min_version?: number | null;
  /** One of the map's profiles. The request's own movement fields win over it. */
  profile?: string | null;
  diagonal?: Diagonal;
  /** The length of a straight step. A step costs its length times the cost of the position entered. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given. */
  diagonal_cost?: number | null;
  /** Laid over the map's costs, key by key. */
  costs?: Costs;
  /** The unit covers a square of this many cells a side. Its position is the top left one. */
  size?: number | null;
  /** `false` keeps the unit off the map's links. */
  use_links?: boolean | null;
  /** Terrains that never stop sight, such as water. It replaces the list of the profile or the map. */
  transparent?: Terrains;
  /** Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map. */
  opaque?: Terrains;
  /** `false` lets sight pass through `obstacles`. */
  obstacles_stop_sight?: boolean | null;
}

export interface NearestOptions {
  /** Counts only positions that a unit can walk to from here. */
  reachable_from?: Point;
  /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
  obstacles?: ReadonlyArray<Area> | null;
  penalties?: ReadonlyArray<Penalty> | null;
  /** Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it. */
  timeout_ms?: number | null;
  /** Answers from this version of the map or a later one, such as that of a write to another replica. */
  min_version?: number | null;
  /** One of the map's profiles. The request's own movement fields win over it. */
  profile?: string | null;
  diagonal?: Diagonal;
  /** The length of a straight step. A step costs its length times the cost of the position entered. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given. */
  diagonal_cost?: number | null;
  /** Laid over the map's costs, key by key. */
  costs?: Costs;
  /** The unit covers a square of this many cells a side. Its position is the top left one. */
  size?: number | null;
  /** `false` keeps the unit off the map's links. */
  use_links?: boolean | null;
  /** Terrains that never stop sight, such as water. It replaces the list of the profile or the map. */
  transparent?: Terrains;
  /** Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map. */
  opaque?: Terrains;
  /** `false` lets sight pass through `obstacles`. */
  obstacles_stop_sight?: boolean | null;
}

/**
 * What joins a point to the next, unless a link does. `cells` (the default): one step. `waypoints`: steps in one
 * direction. `smooth`: a straight line at any angle.
 */
export type CheckFormat = "cells" | "waypoints" | "smooth";

export interface CheckOptions {
  /** The `format` that the paths were asked for in. */
  format?: CheckFormat;
  /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
  obstacles?: ReadonlyArray<Area> | null;
  penalties?: ReadonlyArray<Penalty> | null;
  /** Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it. */
  timeout_ms?: number | null;
  /** Answers from this version of the map or a later one, such as that of a write to another replica. */
  min_version?: number | null;
  /** One of the map's profiles. The request's own movement fields win over it. */
  profile?: string | null;
  diagonal?: Diagonal;
  /** The length of a straight step. A step costs its length times the cost of the position entered. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given. */
  diagonal_cost?: number | null;
  /** Laid over the map's costs, key by key. */
  costs?: Costs;
  /** The unit covers a square of this many cells a side. Its position is the top left one. */
  size?: number | null;
  /** `false` keeps the unit off the map's links. */
  use_links?: boolean | null;
  /** Terrains that never stop sight, such as water. It replaces the list of the profile or the map. */
  transparent?: Terrains;
  /** Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map. */
  opaque?: Terrains;
  /** `false` lets sight pass through `obstacles`. */
  obstacles_stop_sight?: boolean | null;
}

export interface StepOptions {
  /** How many steps to plan; 1 by default. The answer equals that of so many calls. */
  steps?: number | null;
  /** Things that stay, and that routes avoid. Other units are no obstacles: list them in `units`. */
  obstacles?: ReadonlyArray<Area> | null;
  penalties?: ReadonlyArray<Penalty> | null;
  /** Counted from the request's arrival. The server's own timeout caps it. */
  timeout_ms?: number | null;
  /** Answers from this version of the map or a later one, such as that of a write to another replica. */
  min_version?: number | null;
}

export interface UnitOptions {
  /** Without this or `goals` the unit stays, but steps aside for others. */
  goal?: Area;
  /** It heads for whichever is cheapest to reach. */
  goals?: ReadonlyArray<Area> | null;
  /** It has arrived within this many cells of a goal. */
  range?: number | null;
  /** It must also be at least this far from every goal. Without `range`, it flees. */
  min_range?: number | null;
  range_shape?: RangeShape;
  /** With `range`: only where it has a line of sight to the goal. */
  in_sight?: boolean | null;
  /** It does not move in this call. Others queue behind it, and go round it if it goes on holding. */
  hold?: boolean | null;
  /** One of the map's profiles. The unit's own movement fields win over it. */
  profile?: string | null;
  diagonal?: Diagonal;
  /** The length of a straight step. A step costs its length times the cost of the position entered. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given. */
  diagonal_cost?: number | null;
  /** Laid over the map's costs, key by key. */
  costs?: Costs;
  /** The unit covers a square of this many cells a side. Its position is the top left one. */
  size?: number | null;
  /** `false` keeps the unit off the map's links. */
  use_links?: boolean | null;
  /** Terrains that never stop sight, such as water. It replaces the list of the profile or the map. */
  transparent?: Terrains;
  /** Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map. */
  opaque?: Terrains;
  /** `false` lets sight pass through `obstacles`. */
  obstacles_stop_sight?: boolean | null;
}

/**
 * The kind of cells: squares (the default), or hexagons. Of those, the rows with an odd or an even y lie half a cell to
 * the right, or the columns with an odd or an even x lie half a cell lower. It is fixed for a map's life.
 */
export type Topology = "square" | "hex_odd_rows" | "hex_even_rows" | "hex_odd_columns" | "hex_even_columns";

/** Along which axes the last cell is beside the first. It is fixed for a map's life. */
export type Wrap = "x" | "y" | "both";

export interface FileOptions {
  /** The file's format, if its bytes do not tell. */
  format?: "json" | "movingai" | "csv" | "text" | "png" | "ldtk" | "tiled";
  /** Must cover every terrain of the grid. If not given, `0` and `.` cost 1, and `1` and `#` are blocked. */
  costs?: Costs;
  topology?: Topology;
  wrap?: Wrap;
  diagonal?: Diagonal;
  /** The length of a straight step; 1 if not given. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if not given. */
  diagonal_cost?: number | null;
  /** The side of the square of cells that a unit covers; 1 if not given. */
  size?: number | null;
  /** Terrains that never stop sight, whatever they cost. */
  transparent?: Terrains;
  /** Terrains that always stop sight, whatever they cost. */
  opaque?: Terrains;
  /** Whether a request's `obstacles` stop sight; true if not given. */
  obstacles_stop_sight?: boolean | null;
  /** Deletes the map this long after its last write or query. 0, the default, keeps it for good. */
  ttl_seconds?: number | null;
  /** PNG: a pixel darker than this is terrain 1; 128 if not given. */
  threshold?: number;
  /** PNG: swaps terrain 0 and 1. */
  invert?: boolean;
  /** PNG: a pixel's terrain is its colour, as `#rrggbb`. */
  colors?: boolean;
  /** PNG: `true` tells clear pixels from all others, and `false` lays them over white. */
  alpha?: boolean;
  /** Needed with a `grid` that is a flat list or one string, or with none. */
  width?: number | null;
  /** CSV and text: the first line to read, counted from 1. */
  first_line?: number;
  /** CSV and text: the last line to read. */
  last_line?: number;
  /** LDtk: the level to read, if there are several, or `*` for all as one map. */
  level?: string;
  /** LDtk: the IntGrid layer to read, if there are several. */
  layer?: string;
  /** Tiled: the tiles or shapes of this layer are walls. */
  blocked_layer?: ReadonlyArray<string>;
  /** Tiled: whatever no such layer covers is a wall. */
  walkable_layer?: ReadonlyArray<string>;
  /** Tiled: `NAME` or `NAME=VALUE`; whatever has that property is a wall. `A.B` is a member. */
  blocked_property?: ReadonlyArray<string>;
  /** Tiled: layers, tiles and objects of this class are walls. */
  blocked_class?: ReadonlyArray<string>;
  /** Tiled: tiles with collision shapes are walls. */
  blocked_shapes?: boolean;
  /** Tiled: `NAME` or `NAME=VALUE`; a cell where nothing has it is a wall. */
  walkable_property?: ReadonlyArray<string>;
  /** Tiled: no rule blocks what this layer covers. */
  free_layer?: ReadonlyArray<string>;
  /** Tiled: layers, tiles and objects of this class count as not there. */
  ignore_class?: ReadonlyArray<string>;
  /** Tiled: a cell's terrain is this property of its topmost tile or shape. */
  terrain_property?: string;
  /** Tiled: a cell's terrain is the class of its topmost tile or shape. */
  terrain_class?: boolean;
  /** Tiled: a cell's terrain is the id of its topmost tile, as `7` or `TILESET:7`. */
  terrain_tile?: boolean;
  /** Tiled: a cell's terrain is the colour of its topmost tile in this terrain set. */
  terrain_set?: string;
  /** Tiled: as `terrain_property`, but a number is its own cost and `none` costs 1. */
  cost_property?: string;
}

/** How one kind of unit moves. What it leaves out comes from the map. */
export interface Profile {
  diagonal?: Diagonal;
  /** The length of a straight step. A step costs its length times the cost of the position entered. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given. */
  diagonal_cost?: number | null;
  /** Laid over the map's costs, key by key. */
  costs?: Costs;
  /** The unit covers a square of this many cells a side. Its position is the top left one. */
  size?: number | null;
  /** `false` keeps the unit off the map's links. */
  use_links?: boolean | null;
  /** Terrains that never stop sight, such as water. It replaces the list of the profile or the map. */
  transparent?: Terrains;
  /** Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map. */
  opaque?: Terrains;
  /** `false` lets sight pass through `obstacles`. */
  obstacles_stop_sight?: boolean | null;
}

/** Movement rules by name, which a query picks with `profile`. */
export type Profiles = Readonly<Record<string, Profile>>;

/** Stairs, a portal or a ledge: one step between any two cells. */
export interface Link {
  from: Point;
  to: Point;
  /** The whole cost of the step: 0, or from 0.001. */
  cost: number;
  /** Leads only from `from` to `to`. */
  one_way?: boolean | null;
}

/** A thin wall between two cells that share a side. */
export interface Fence {
  from: Point;
  to: Point;
  /** Stops only the step from `from` to `to`. */
  one_way?: boolean | null;
}

/** A map: `grid`, or else `width` and `height`. */
export interface MapUpload {
  /** The cells. */
  grid?: Grid;
  /** Needed with a `grid` that is a flat list or one string, or with none. */
  width?: number | null;
  /** Needed without `grid`. */
  height?: number | null;
  /** Without `grid`: these areas hold terrain 1, and all else terrain 0. */
  blocked?: ReadonlyArray<Area> | null;
  /** The coordinates of the first cell; `[0, 0]` if not given. */
  origin?: Point;
  topology?: Topology;
  wrap?: Wrap;
  /** Must cover every terrain of the grid. If not given, `0` and `.` cost 1, and `1` and `#` are blocked. */
  costs?: Costs;
  diagonal?: Diagonal;
  /** The length of a straight step; 1 if not given. */
  straight_cost?: number | null;
  /** The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if not given. */
  diagonal_cost?: number | null;
  /** The side of the square of cells that a unit covers; 1 if not given. */
  size?: number | null;
  /** Terrains that never stop sight, whatever they cost. */
  transparent?: Terrains;
  /** Terrains that always stop sight, whatever they cost. */
  opaque?: Terrains;
  /** Whether a request's `obstacles` stop sight; true if not given. */
  obstacles_stop_sight?: boolean | null;
  /** Movement rules by name, which a query picks with `profile`. */
  profiles?: Profiles;
  links?: ReadonlyArray<Link> | null;
  fences?: ReadonlyArray<Fence> | null;
  /** Deletes the map this long after its last write or query. 0, the default, keeps it for good. */
  ttl_seconds?: number | null;
}

/** Gives cells new terrain, which the map's costs must cover. It has `area` and `terrain`, or else `at` and `grid`. */
export interface Paint {
  /** Is filled with `terrain`. */
  area?: Area;
  terrain?: Terrain;
  /** Where the first cell of `grid` goes. */
  at?: Point;
  /** A block of rows. */
  grid?: Grid;
}

/** Names a link or a fence. The one that was added may be sent back as it is: only its ends count. */
export interface Ends {
  from: Point;
  to: Point;
  /** Ignored. */
  cost?: number | null;
  /** Ignored. */
  one_way?: boolean | null;
}

/** Changes to a map, applied whole or not at all. Removals come before additions. */
export interface MapEdit {
  /** Applied in order. */
  set?: ReadonlyArray<Paint> | null;
  /** Merged into the map's, before `set`. */
  costs?: Costs;
  /** Replaces all of the map's profiles. */
  profiles?: Profiles;
  remove_links?: ReadonlyArray<Ends> | null;
  /** Each replaces any link with the same ends. */
  add_links?: ReadonlyArray<Link> | null;
  remove_fences?: ReadonlyArray<Ends> | null;
  /** Each replaces any fence with the same ends. */
  add_fences?: ReadonlyArray<Fence> | null;
  /** The map's new lifetime after its last write or query; 0 keeps it for good. */
  ttl_seconds?: number | null;
}

export interface CloneRequest {
  /** The copy's id, which must be free; a random one if not given. */
  id?: string | null;
  /** Deletes the copy this long after its last write or query. The source's expiry is not inherited. */
  ttl_seconds?: number | null;
}

/**
 * Whether this version has an index for the map's own movement rules. Answers are exact in every state; with one, long
 * paths come sooner.
 */
export type IndexState = "ready" | "building" | "none";

/** One version of a stored map, without its cells. */
export interface MapInfo {
  id: string;
  /** Rises with each write and is never used again. It is also the `ETag`. */
  version: number;
  width: number;
  height: number;
  origin: Point;
  topology: Topology;
  wrap?: Wrap | null;
  /** How many cells the map's own costs block. */
  blocked_cells: number;
  /** Left out of listings. */
  costs?: Costs;
  diagonal: Diagonal;
  straight_cost: number;
  diagonal_cost: number;
  size: number;
  /** Left out if it is empty, and out of listings. */
  transparent?: Terrains;
  /** Left out if it is empty, and out of listings. */
  opaque?: Terrains;
  /** Left out if it is true, and out of listings. */
  obstacles_stop_sight?: boolean;
  /** Left out of listings. */
  profiles?: Profiles;
  /** When the map will be deleted unless it is written or queried first. */
  expires_at: string | null;
  index: IndexState;
}

/** One page of the stored maps, in the order of their ids. */
export interface MapList {
  maps: ReadonlyArray<MapInfo>;
  /** Pass it as `after` for the next page; null on the last. */
  next: string | null;
}

export interface CheckResult {
  map_version: number;
  /** For each path, the index of the first point that cannot be reached from the one before; null if all can. */
  broken_at: ReadonlyArray<number | null>;
}

/** What went wrong. Unlike `title` and `detail`, it never changes. */
export type ProblemCode = "malformed_body" | "unauthorized" | "forbidden" | "map_not_found" | "route_not_found" | "method_not_allowed" | "request_timeout" | "map_exists" | "version_not_reached" | "version_mismatch" | "too_large" | "invalid_map" | "invalid_field" | "unknown_terrain" | "out_of_bounds" | "unsupported_algorithm" | "import_rule_needed" | "internal" | "overloaded" | "store_unavailable" | "shutting_down" | "store_full";

/** One way to say what to read from a map file. */
export interface ImportChoice {
  /** The query parameter. A `blocked_layer` value also serves for `walkable_layer`. */
  option: string;
  value: string;
  /** The tiles and objects that it selects, or null for a level. */
  count: number | null;
}

/** Why a request was refused (RFC 9457). A refused request changes nothing. */
export interface Problem {
  /** The HTTP status. */
  status: number;
  code: ProblemCode;
  /** The code in words. */
  title: string;
  /** The cause, for a person to read. */
  detail: string;
  /** A JSON pointer into the request, if one field is at fault. */
  pointer?: string;
  /** With `import_rule_needed`: the query parameters that would select something in the file. */
  choices?: ReadonlyArray<ImportChoice>;
}

/** The link to take from a position marked `L`. */
export interface LinkStep {
  from: Point;
  to: Point;
}

export interface FlowFieldResult {
  map_version: number;
  /**
   * A string a row and a character a position: `1` for up, then clockwise to `8`; `0` for arrived; `L` for a link; `.`
   * for blocked or no path.
   */
  directions: ReadonlyArray<string>;
  links: ReadonlyArray<LinkStep>;
  /** With `with_costs`: by row, the cost from each position to the goal, or null where there is no path. */
  costs?: ReadonlyArray<ReadonlyArray<number | null>>;
}

export interface SightResult {
  map_version: number;
  /** For each of `to`, whether no fence and no cell that stops sight lies on the line to it. */
  clear: ReadonlyArray<boolean>;
}

export interface MatrixResult {
  map_version: number;
  /** A row for each start and a column for each goal; null where there is no path. */
  costs: ReadonlyArray<ReadonlyArray<number | null>>;
}

/**
 * After the last step. `arrived`: it is at its goal, holds, or has no goal. `near`: its goal is full, and it stands as
 * near as there is room. `moving`: it is on its way, though it may have had to wait. `no_path`: it cannot get there,
 * and acts as one with no goal.
 */
export type MoveStatus = "arrived" | "near" | "moving" | "no_path";

export interface Move {
  /** Where the unit stands now, and after each step. A wait repeats a position. */
  path: ReadonlyArray<Point>;
  status: MoveStatus;
  /** To be sent back with the unit in the next call. */
  memo: string;
}

/** A move for each unit, in the same order. */
export interface MovesResult {
  map_version: number;
  moves: ReadonlyArray<Move>;
}

export interface NearestResult {
  map_version: number;
  at: Point | null;
}

/**
 * `found`: the path reaches a goal. `closest`: it ends as near to one as it can. `no_path`: there is none within the
 * limits. `gave_up`: the search was stopped first.
 */
export type Status = "found" | "no_path" | "closest" | "gave_up";

/** Why no goal was reached. `unreachable` is proved; after `over_max_cost` a dearer path may exist. */
export type Reason = "goal_blocked" | "start_blocked" | "unreachable" | "over_max_cost" | "max_expanded" | "timeout";

/** Positions from the start to the end, both included. */
export type Path = ReadonlyArray<Point>;

/** The search that ran. */
export type Method = "astar" | "dijkstra" | "jps" | "index";

/** The work that a search took. */
export interface Stats {
  algorithm: Method;
  /** Nodes taken from the open list. */
  expanded: number;
  /** Different nodes put on it. */
  generated: number;
  /** The search alone, in microseconds. */
  search_us: number;
}

/** A path, or why there is none. */
export interface PathResult {
  status: Status;
  /** Left out if `status` is `found`. */
  reason?: Reason;
  /** Empty if there is no path, and left out with the formats `digits` and `none`. */
  path?: Path;
  /** With `format: digits`: a digit a step (`1` is up, then clockwise to `8`), and `(x,y)` for the far end of a link. */
  digits?: string;
  /** Null if there is no path. */
  cost: number | null;
  /** Null if there is no path. */
  steps: number | null;
  /** With `format: smooth`: the summed length of the lines of `path` in cells, or null if there is no path. */
  length?: number | null;
  /** Which of `goals` the path leads to. */
  goal_index?: number;
  /** The version of the map that was searched. */
  map_version: number;
  /** Left out with `stats: false`. */
  stats?: Stats;
}

/** The answer to one query of a batch, or only `status` and `error`. */
export interface BatchEntry {
  /** As for one path, or `error` if the query was refused. */
  status: "found" | "no_path" | "closest" | "gave_up" | "error";
  /** Left out if `status` is `found`. */
  reason?: Reason;
  /** Empty if there is no path, and left out with the formats `digits` and `none`. */
  path?: Path;
  /** With `format: digits`: a digit a step (`1` is up, then clockwise to `8`), and `(x,y)` for the far end of a link. */
  digits?: string;
  /** Null if there is no path. */
  cost?: number | null;
  /** Null if there is no path. */
  steps?: number | null;
  /** With `format: smooth`: the summed length of the lines of `path` in cells, or null if there is no path. */
  length?: number | null;
  /** Which of `goals` the path leads to. */
  goal_index?: number;
  /** The version of the map that was searched. */
  map_version?: number;
  /** Left out with `stats: false`. */
  stats?: Stats;
  error?: Problem;
}

/** One result for each query, in the same order. */
export interface BatchResult {
  map_version: number;
  results: ReadonlyArray<BatchEntry>;
}

export interface ReachableResult {
  map_version: number;
  /** Cheapest first, then in reading order. The start is one of them. */
  cells: ReadonlyArray<ReachedCell>;
}

/** What is seen from one point. */
export interface View {
  /** `[x, y, width, height]` of the square around the point, clipped to the map. It may run over a seam. */
  area: ReadonlyArray<number>;
  /** A string a row and a character a cell: `1` if it is within the radius and in sight, else `0`. */
  rows: ReadonlyArray<string>;
}

export interface VisibleResult {
  map_version: number;
  /** One for each point of `from`. */
  views: ReadonlyArray<View>;
}

/** Has one key: the request's, with the answer of the route of that name, or else `error`. */
export interface TickAnswer {
  check?: CheckResult;
  error?: Problem;
  flow_field?: FlowFieldResult;
  line_of_sight?: SightResult;
  matrix?: MatrixResult;
  moves?: MovesResult;
  nearest?: NearestResult;
  path?: PathResult;
  paths?: BatchResult;
  reachable?: ReachableResult;
  visible?: VisibleResult;
}

/** One answer for each request, in the same order. */
export interface TickResult {
  /** The version that the edit made, if there was one. Every answer is of this version. */
  map_version: number;
  answers: ReadonlyArray<TickAnswer>;
}

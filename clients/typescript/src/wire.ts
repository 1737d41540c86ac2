// Generated from openapi.yaml by clients/generate_types.py. Do not edit.
export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /**
         * All find the least cost, and `auto` picks the quickest. `jps` is refused unless the cells are squares, every free one costs the same, and no link, fence, transition or penalty is in play.
         * @enum {string}
         */
        Algorithm: "auto" | "astar" | "dijkstra" | "jps";
        /** One cell, written as a point is, or the rectangle `[x, y, width, height]`. */
        Area: components["schemas"]["Point"] | readonly [
            number,
            number,
            number,
            number
        ];
        /** The answer to one query of a batch, or only `status` and `error`. */
        BatchEntry: {
            /**
             * As for one path, or `error` if the query was refused.
             * @enum {string}
             */
            status: "found" | "no_path" | "closest" | "gave_up" | "error";
            /** Left out if `status` is `found`. */
            reason?: components["schemas"]["Reason"];
            /** Empty if there is no path, and left out with the formats `digits` and `none`. */
            path?: components["schemas"]["Path"];
            /** With `format: digits`: a digit a step (`1` is up, then clockwise to `8`), and `(x,y)` for the far end of a link. */
            digits?: string;
            /**
             * Format: double
             * Null if there is no path.
             */
            cost?: number | null;
            /**
             * Format: int64
             * Null if there is no path.
             */
            steps?: number | null;
            /**
             * Format: double
             * With `format: smooth`: the summed length of the lines of `path` in cells, or null if there is no path.
             */
            length?: number | null;
            /** Which of `goals` the path leads to. */
            goal_index?: number;
            /** With `movement_points`: where the unit stands at the end of each turn, up to the one in which it arrives. */
            turn_ends?: readonly components["schemas"]["Point"][];
            /**
             * Format: int64
             * The version of the map that was searched.
             */
            map_version?: number;
            /** Left out with `stats: false`. */
            stats?: components["schemas"]["Stats"];
            error?: components["schemas"]["Problem"];
        };
        /** One result for each query, in the same order. */
        BatchResult: {
            /** Format: int64 */
            map_version: number;
            results: readonly components["schemas"]["BatchEntry"][];
        };
        /**
         * What joins a point to the next, unless a link does. `cells` (the default): one step. `waypoints`: steps in one direction. `smooth`: a straight line at any angle.
         * @enum {string}
         */
        CheckFormat: "cells" | "waypoints" | "smooth";
        CheckOptions: {
            /** The `format` that the paths were asked for in. */
            format?: components["schemas"]["CheckFormat"];
            /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
            obstacles?: readonly components["schemas"]["Area"][] | null;
            penalties?: readonly components["schemas"]["Penalty"][] | null;
            /**
             * Format: int64
             * Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
             * @example 40
             */
            timeout_ms?: number | null;
            /**
             * Format: int64
             * Answers from this version of the map or a later one, such as that of a write to another replica.
             */
            min_version?: number | null;
            /** One of the map's profiles. The request's own movement fields win over it. */
            profile?: string | null;
            /** `false` keeps the unit off the map's links. */
            use_links?: boolean | null;
            /** `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight. */
            use_fences?: boolean | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        CheckResult: {
            /** Format: int64 */
            map_version: number;
            /** For each path, the index of the first point that cannot be reached from the one before; null if all can. */
            broken_at: readonly (number | null)[];
        };
        CloneRequest: {
            /** The copy's id, which must be free; a random one if not given. */
            id?: string | null;
            /**
             * Format: int64
             * Deletes the copy this long after its last write or query. The source's expiry is not inherited.
             */
            ttl_seconds?: number | null;
        };
        /** From 0.01 to 10,000, or `"blocked"`. */
        Cost: (number | boolean | null) | "blocked";
        /** An object from terrain to the cost of entering it: 0.01 to 10,000, or `"blocked"` or null. The key `other` covers the terrains that no table names. With `"values"` in place of the object, each number is its own cost and 0 or less is blocked; `"values": true` in the object says so of those that it does not name. */
        Costs: {
            readonly [key: string]: (number | boolean | null) | "blocked";
        } | "values";
        /**
         * When a diagonal step may pass the two cells beside it: if both are free (the default), if one is, whatever they hold, or never.
         * @enum {string}
         */
        Diagonal: "only_when_no_obstacles" | "if_at_most_one_obstacle" | "always" | "never";
        /** Names a link or a fence. The one that was added may be sent back as it is: only its ends count. */
        Ends: {
            from: components["schemas"]["Point"];
            to: components["schemas"]["Point"];
            /**
             * Format: double
             * Ignored.
             */
            cost?: number | null;
            /** Ignored. */
            one_way?: boolean | null;
            /** Ignored. */
            terrain?: components["schemas"]["Terrain"];
        };
        /** A thin wall between two cells that share a side. */
        Fence: {
            from: components["schemas"]["Point"];
            to: components["schemas"]["Point"];
            /** Stops only the step from `from` to `to`. */
            one_way?: boolean | null;
            /** The fence is then a wall only for units that have this blocked. Others add its cost to a step across it. */
            terrain?: components["schemas"]["Terrain"];
        };
        FileOptions: {
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** As in a JSON body. */
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /** Up to 256 areas that only links join, with at least one cell between any two. All else is blocked. */
            floors?: readonly components["schemas"]["Area"][] | null;
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /** As in a JSON body. */
            topology?: components["schemas"]["Topology"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /**
             * Format: int64
             * Deletes the map this long after its last write or query. 0, the default, keeps it for good.
             */
            ttl_seconds?: number | null;
            /** As in a JSON body. */
            wrap?: components["schemas"]["Wrap"];
            /**
             * The file's format, if its bytes do not tell.
             * @enum {string}
             */
            format?: "json" | "movingai" | "csv" | "text" | "png" | "ldtk" | "tiled";
            /** PNG: a pixel darker than this is terrain 1; 128 if not given. */
            threshold?: number;
            /** PNG: swaps terrain 0 and 1. */
            invert?: boolean;
            /** PNG: a pixel's terrain is its colour, as `#rrggbb`. */
            colors?: boolean;
            /** PNG: `true` tells clear pixels from all others, and `false` lays them over white. */
            alpha?: boolean;
            /**
             * Format: int32
             * Needed with a `grid` that is a flat list or one string, or with none.
             */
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
            blocked_layer?: readonly string[];
            /** Tiled: whatever no such layer covers is a wall. */
            walkable_layer?: readonly string[];
            /** Tiled: `NAME` or `NAME=VALUE`; whatever has that property is a wall. `A.B` is a member. */
            blocked_property?: readonly string[];
            /** Tiled: layers, tiles and objects of this class are walls. */
            blocked_class?: readonly string[];
            /** Tiled: tiles with collision shapes are walls. */
            blocked_shapes?: boolean;
            /** Tiled: `NAME` or `NAME=VALUE`; a cell where nothing has it is a wall. */
            walkable_property?: readonly string[];
            /** Tiled: no rule blocks what this layer covers. */
            free_layer?: readonly string[];
            /** Tiled: layers, tiles and objects of this class count as not there. */
            ignore_class?: readonly string[];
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
        };
        FlowFieldOptions: {
            /**
             * Format: int32
             * A position this many cells from a goal has arrived.
             */
            range?: number | null;
            /**
             * Format: int32
             * It must also be at least this far from every goal. Without `range`, the field leads away.
             */
            min_range?: number | null;
            range_shape?: components["schemas"]["RangeShape"];
            /** The part of the map to answer for. Paths may still leave it. */
            area?: components["schemas"]["Area"];
            /**
             * Format: double
             * Positions dearer than this get no direction.
             */
            max_cost?: number | null;
            /** Adds `costs` to the answer. */
            with_costs?: boolean | null;
            /** Adds `goal_indexes` to the answer. */
            with_goal_index?: boolean | null;
            /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
            obstacles?: readonly components["schemas"]["Area"][] | null;
            penalties?: readonly components["schemas"]["Penalty"][] | null;
            /**
             * Format: int64
             * Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
             * @example 40
             */
            timeout_ms?: number | null;
            /**
             * Format: int64
             * Answers from this version of the map or a later one, such as that of a write to another replica.
             */
            min_version?: number | null;
            /** One of the map's profiles. The request's own movement fields win over it. */
            profile?: string | null;
            /** `false` keeps the unit off the map's links. */
            use_links?: boolean | null;
            /** `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight. */
            use_fences?: boolean | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        FlowFieldResult: {
            /** Format: int64 */
            map_version: number;
            /**
             * A string a row and a character a position: `1` for up, then clockwise to `8`; `0` for arrived; `L` for a
             *     link; `.` for blocked or no path.
             */
            directions: readonly string[];
            links: readonly components["schemas"]["LinkStep"][];
            /** With `with_costs`: by row, the cost from each position to the goal, or null where there is no path. */
            costs?: readonly (readonly (number | null)[])[];
            /** With `with_goal_index`: by row, the goal that each position's directions lead to, or null. */
            goal_indexes?: readonly (readonly (number | null)[])[];
        };
        /** A cell, a rectangle, or a list of them of which the cheapest to reach counts. */
        Goal: components["schemas"]["Area"] | readonly components["schemas"]["Area"][];
        /** The rows, from the top: each a string with a character a cell, or each a list of terrains. An upload may also have one flat list of terrains, or one string, which `width` cuts into rows. */
        Grid: readonly components["schemas"]["Terrains"][] | components["schemas"]["Terrains"] | string;
        /** Why a map file was refused, for a program that words its own questions. */
        ImportCause: {
            /**
             * `empty_file`, `broken_file`, `not_a_map`, `missing_file`, `ambiguous_file`, `project_needed`, `option_needed`,
             *     `unmatched_option` or `costs_needed`. More may be added.
             * @example missing_file
             */
            kind: string;
            /** What is wrong, for a person to read. Unlike `detail`, it names no parameter and gives no advice about requests. */
            finding: string;
            /** The file beside the map that is at fault, as the map names it. */
            file?: string;
            /** The query parameters of which one would settle it, or the one that matched nothing. */
            options?: readonly string[];
            /** With `costs_needed`: all the terrains of the map, up to 1,000. */
            terrains?: readonly components["schemas"]["ImportTerrain"][];
        };
        /** One way to say what to read from a map file. */
        ImportChoice: {
            /**
             * The query parameter. A `blocked_layer` value also serves for `walkable_layer`.
             * @example blocked_layer
             */
            option: string;
            /** @example Walls */
            value: string;
            /**
             * Format: int64
             * The tiles and objects that it selects, or null for a level.
             */
            count: number | null;
        };
        /** A terrain that a map file holds. */
        ImportTerrain: {
            /** Its key in `costs`. */
            terrain: string;
            /** What the editor calls it. */
            label?: string;
            /** A number as text, or `blocked`: the cost that the request gives it by name, or else its usual one. */
            cost?: string;
        };
        /**
         * Whether this version has an index for the map's own movement rules. Answers are exact in every state; with one, long paths come sooner.
         * @enum {string}
         */
        IndexState: "ready" | "building" | "none";
        /**
         * `paid` (the default): a step that does not fit waits for the next turn, and one dearer than `per_turn` is impossible. `any`: whatever is left pays for any one step.
         * @enum {string}
         */
        LastStep: "paid" | "any";
        /** Stairs, a portal or a ledge: one step between any two cells. */
        Link: {
            from: components["schemas"]["Point"];
            to: components["schemas"]["Point"];
            /**
             * Format: double
             * The whole cost of the step: 0, or from 0.001.
             */
            cost: number;
            /** Leads only from `from` to `to`. */
            one_way?: boolean | null;
            /** Its cost multiplies the link's, and the link is shut to units that have it blocked. */
            terrain?: components["schemas"]["Terrain"];
        };
        /** The link to take from a position marked `L`. */
        LinkStep: {
            from: components["schemas"]["Point"];
            to: components["schemas"]["Point"];
        };
        /** Changes to a map, applied whole or not at all. Removals come before additions. */
        MapEdit: {
            /** Applied in order. */
            set?: readonly components["schemas"]["Paint"][] | null;
            /** Merged into the map's, before `set`. */
            costs?: components["schemas"]["Costs"];
            /** Replaces all of the map's profiles. */
            profiles?: components["schemas"]["Profiles"];
            remove_links?: readonly components["schemas"]["Ends"][] | null;
            /** Each replaces any link with the same ends. */
            add_links?: readonly components["schemas"]["Link"][] | null;
            remove_fences?: readonly components["schemas"]["Ends"][] | null;
            /** Each replaces any fence with the same ends. */
            add_fences?: readonly components["schemas"]["Fence"][] | null;
            /**
             * Format: int64
             * The map's new lifetime after its last write or query; 0 keeps it for good.
             */
            ttl_seconds?: number | null;
        };
        /** One version of a stored map, without its cells. */
        MapInfo: {
            id: string;
            /**
             * Format: int64
             * Rises with each write and is never used again. It is also the `ETag`.
             */
            version: number;
            /** Format: int32 */
            width: number;
            /** Format: int32 */
            height: number;
            origin: components["schemas"]["Point"];
            topology: components["schemas"]["Topology"];
            wrap?: components["schemas"]["Wrap"] | null;
            /** Left out if there are none, and out of listings. */
            floors?: readonly components["schemas"]["Area"][];
            /**
             * Format: int64
             * How many cells the map's own costs block.
             */
            blocked_cells: number;
            /** Left out of listings. */
            costs?: components["schemas"]["Costs"];
            /** Left out if there are none, and out of listings. */
            transitions?: components["schemas"]["Transitions"];
            diagonal: components["schemas"]["Diagonal"];
            /** Format: double */
            straight_cost: number;
            /** Format: double */
            diagonal_cost: number;
            /** Format: int32 */
            size: number;
            /** Left out if it is empty, and out of listings. */
            transparent?: components["schemas"]["Terrains"];
            /** Left out if it is empty, and out of listings. */
            opaque?: components["schemas"]["Terrains"];
            /** Left out if it is true, and out of listings. */
            obstacles_stop_sight?: boolean;
            /** Left out of listings. */
            profiles?: components["schemas"]["Profiles"];
            /**
             * Format: date-time
             * When the map will be deleted unless it is written or queried first.
             */
            expires_at: string | null;
            index: components["schemas"]["IndexState"];
        };
        /** One page of the stored maps, in the order of their ids. */
        MapList: {
            maps: readonly components["schemas"]["MapInfo"][];
            /** Pass it as `after` for the next page; null on the last. */
            next: string | null;
        };
        /** A map: `grid`, or else `width` and `height`. */
        MapUpload: {
            /** The cells. */
            grid?: components["schemas"]["Grid"];
            /**
             * Format: int32
             * Needed with a `grid` that is a flat list or one string, or with none.
             */
            width?: number | null;
            /**
             * Format: int32
             * Needed without `grid`.
             */
            height?: number | null;
            /** Without `grid`: these areas hold terrain 1, and all else terrain 0. */
            blocked?: readonly components["schemas"]["Area"][] | null;
            /** The coordinates of the first cell; `[0, 0]` if not given. */
            origin?: components["schemas"]["Point"];
            topology?: components["schemas"]["Topology"];
            wrap?: components["schemas"]["Wrap"];
            /** Up to 256 areas that only links join, with at least one cell between any two. All else is blocked. */
            floors?: readonly components["schemas"]["Area"][] | null;
            /** Movement rules by name, which a query picks with `profile`. */
            profiles?: components["schemas"]["Profiles"];
            links?: readonly components["schemas"]["Link"][] | null;
            fences?: readonly components["schemas"]["Fence"][] | null;
            /**
             * Format: int64
             * Deletes the map this long after its last write or query. 0, the default, keeps it for good.
             */
            ttl_seconds?: number | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        MatrixOptions: {
            /**
             * Format: int32
             * A path may end this many cells from its goal.
             */
            range?: number | null;
            /**
             * Format: int32
             * It ends at least this far from its goal.
             */
            min_range?: number | null;
            range_shape?: components["schemas"]["RangeShape"];
            /**
             * Format: double
             * Dearer pairs count as having no path.
             */
            max_cost?: number | null;
            movement_points?: components["schemas"]["MovementPoints"];
            /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
            obstacles?: readonly components["schemas"]["Area"][] | null;
            penalties?: readonly components["schemas"]["Penalty"][] | null;
            /**
             * Format: int64
             * Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
             * @example 40
             */
            timeout_ms?: number | null;
            /**
             * Format: int64
             * Answers from this version of the map or a later one, such as that of a write to another replica.
             */
            min_version?: number | null;
            /** One of the map's profiles. The request's own movement fields win over it. */
            profile?: string | null;
            /** `false` keeps the unit off the map's links. */
            use_links?: boolean | null;
            /** `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight. */
            use_fences?: boolean | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        MatrixResult: {
            /** Format: int64 */
            map_version: number;
            /** A row for each start and a column for each goal; null where there is no path. Left out with `limit`. */
            costs?: readonly (readonly (number | null)[])[];
            /** With `limit`: for each start its nearest goals, by cost and then by index. */
            nearest?: readonly (readonly components["schemas"]["NearGoal"][])[];
        };
        /**
         * The search that ran.
         * @enum {string}
         */
        Method: "astar" | "dijkstra" | "jps" | "index";
        Move: {
            /**
             * The cell that the unit holds now, and after each tick. It holds the cell on which a step ends from the tick in
             *     which that step begins.
             */
            path: readonly components["schemas"]["Point"][];
            /**
             * Only for a unit with a `speed`: `[start, end]` for each step that begins in this call, in ticks from the call's
             *     start. Draw the unit moving evenly from cell to cell between the two.
             */
            times?: readonly (readonly number[])[];
            status: components["schemas"]["MoveStatus"];
            /** Only if it is `blocked`: the index of the unit before which it stands. */
            blocked_by?: number;
            /** To be sent back with the unit in the next call. */
            memo: string;
        };
        /**
         * After the last tick. `moving`: it is on its way, though it may have had to wait, or its last step is still under way. `arrived`: it is at its goal, or has none. `near`: its goal is full, and it stands as near as there is room. `held`: it has `hold`, and is not at its goal. `blocked`: units that will not make way shut every way to its goal, and it stands before one. `closest`: it asked for that, and stands as near to its goal as it can get. `no_path`: it cannot get there, and acts as one with no goal.
         * @enum {string}
         */
        MoveStatus: "arrived" | "near" | "moving" | "no_path" | "held" | "blocked" | "closest";
        /** The unit moves in turns. `cost` is then the points that have gone by on arrival, with those lost at the ends of turns. */
        MovementPoints: {
            /**
             * Format: double
             * The points that it has in each turn. A step spends its cost, with penalties.
             */
            per_turn: number;
            /**
             * Format: double
             * The points that it has in this turn; `per_turn` by default.
             */
            left?: number | null;
            last_step?: components["schemas"]["LastStep"];
        };
        /** A move for each unit, in the same order. */
        MovesResult: {
            /** Format: int64 */
            map_version: number;
            moves: readonly components["schemas"]["Move"][];
        };
        NearGoal: {
            goal_index: number;
            /** Format: double */
            cost: number;
        };
        NearestOptions: {
            /** Counts only positions that a unit can walk to from here. */
            reachable_from?: components["schemas"]["Point"];
            /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
            obstacles?: readonly components["schemas"]["Area"][] | null;
            penalties?: readonly components["schemas"]["Penalty"][] | null;
            /**
             * Format: int64
             * Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
             * @example 40
             */
            timeout_ms?: number | null;
            /**
             * Format: int64
             * Answers from this version of the map or a later one, such as that of a write to another replica.
             */
            min_version?: number | null;
            /** One of the map's profiles. The request's own movement fields win over it. */
            profile?: string | null;
            /** `false` keeps the unit off the map's links. */
            use_links?: boolean | null;
            /** `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight. */
            use_fences?: boolean | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        NearestResult: {
            /** Format: int64 */
            map_version: number;
            at: components["schemas"]["Point"] | null;
        };
        /** The steps that begin in this call, unit by unit and in order, and the state of every unit after them. */
        PackedMovesResult: {
            /** Format: int64 */
            map_version: number;
            /** For each step, the number of the unit that takes it. */
            unit: readonly number[];
            /** Two numbers for each step: the x and the y of the cell on which it ends. */
            to: readonly number[];
            /**
             * Two numbers for each step: when it starts and ends, in ticks from the call's start. The step of a unit without
             *     a speed lasts one whole tick.
             */
            times: readonly number[];
            /**
             * A letter for each unit: `a` for arrived, `n` for near, `m` for moving, `h` for held, `b` for blocked, `c` for
             *     closest, and `x` for no_path.
             */
            status: string;
            /** For each unit that is blocked, in order, the number of the unit before which it stands. */
            blocked_by: readonly number[];
            /** The units' memos, with commas between them. Send them back in the next call. */
            memos: string;
        };
        /** Gives cells new terrain, which the map's costs must cover. It has `area` and `terrain`, or else `at` and `grid`. */
        Paint: {
            /** Is filled with `terrain`. */
            area?: components["schemas"]["Area"];
            terrain?: components["schemas"]["Terrain"];
            /** Where the first cell of `grid` goes. */
            at?: components["schemas"]["Point"];
            /** A block of rows. */
            grid?: components["schemas"]["Grid"];
        };
        /** Positions from the start to the end, both included. */
        Path: readonly components["schemas"]["Point"][];
        /**
         * `cells`: every position. `waypoints`: the ends, the turns and both ends of each link or step over a seam. `smooth`: the path pulled taut, into walkable lines at any angle. `digits`: a string of steps in `digits`, and no `path`. `none`: no `path`. The server also takes `directions`, which puts that string in `path`, where a typed client cannot read it.
         * @enum {string}
         */
        PathFormat: "cells" | "waypoints" | "smooth" | "digits" | "none";
        PathOptions: {
            /**
             * Format: int32
             * Stops within this many cells of a goal. The goal may then be blocked.
             */
            range?: number | null;
            /**
             * Format: int32
             * Ends at least this far from every goal. Without `range`, the unit flees.
             */
            min_range?: number | null;
            range_shape?: components["schemas"]["RangeShape"];
            /** With `range`: stops only where there is a line of sight to the goal. */
            in_sight?: boolean | null;
            /** If no goal can be reached, goes as near to one as possible. */
            closest?: boolean | null;
            /** Areas that may be crossed, but where the path does not end, such as allies. The start is exempt. */
            pass_only?: readonly components["schemas"]["Area"][] | null;
            /**
             * Areas that may be entered but not left, such as zones of control. The start is exempt. With
             *     `movement_points`, entering one spends the rest of the turn, and the path may go on in the next.
             */
            stop_at?: readonly components["schemas"]["Area"][] | null;
            /**
             * Format: double
             * Added to `cost` at each change of direction. `jps` and a trace refuse it.
             */
            turn_cost?: number | null;
            /**
             * Format: int64
             * Where the unit faces at its start: 1 is up, then clockwise. Without it, the first step is no turn.
             */
            heading?: number | null;
            movement_points?: components["schemas"]["MovementPoints"];
            /**
             * Format: double
             * Finds no path dearer than this.
             */
            max_cost?: number | null;
            /**
             * Format: int64
             * Gives up after expanding this many nodes.
             */
            max_expanded?: number | null;
            algorithm?: components["schemas"]["Algorithm"];
            /**
             * Format: double
             * Accepts a path up to this many times the least cost, to search less.
             */
            weight?: number | null;
            format?: components["schemas"]["PathFormat"];
            /**
             * Format: int64
             * Cuts `path` after this many steps. `cost` and `steps` still describe all of it.
             */
            max_steps?: number | null;
            /** `false` leaves `stats` out of the answer. */
            stats?: boolean | null;
            /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
            obstacles?: readonly components["schemas"]["Area"][] | null;
            penalties?: readonly components["schemas"]["Penalty"][] | null;
            /**
             * Format: int64
             * Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
             * @example 40
             */
            timeout_ms?: number | null;
            /**
             * Format: int64
             * Answers from this version of the map or a later one, such as that of a write to another replica.
             */
            min_version?: number | null;
            /** One of the map's profiles. The request's own movement fields win over it. */
            profile?: string | null;
            /** `false` keeps the unit off the map's links. */
            use_links?: boolean | null;
            /** `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight. */
            use_fences?: boolean | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        /** A path, or why there is none. */
        PathResult: {
            status: components["schemas"]["Status"];
            /** Left out if `status` is `found`. */
            reason?: components["schemas"]["Reason"];
            /** Empty if there is no path, and left out with the formats `digits` and `none`. */
            path?: components["schemas"]["Path"];
            /** With `format: digits`: a digit a step (`1` is up, then clockwise to `8`), and `(x,y)` for the far end of a link. */
            digits?: string;
            /**
             * Format: double
             * Null if there is no path.
             */
            cost: number | null;
            /**
             * Format: int64
             * Null if there is no path.
             */
            steps: number | null;
            /**
             * Format: double
             * With `format: smooth`: the summed length of the lines of `path` in cells, or null if there is no path.
             */
            length?: number | null;
            /** Which of `goals` the path leads to. */
            goal_index?: number;
            /** With `movement_points`: where the unit stands at the end of each turn, up to the one in which it arrives. */
            turn_ends?: readonly components["schemas"]["Point"][];
            /**
             * Format: int64
             * The version of the map that was searched.
             */
            map_version: number;
            /** Left out with `stats: false`. */
            stats?: components["schemas"]["Stats"];
        };
        /** Makes an area dearer for this request alone. Overlaps add up. */
        Penalty: {
            area: components["schemas"]["Area"];
            /**
             * Format: double
             * Added to the cost of each cell.
             */
            cost: number;
        };
        /** A cell, `[x, y]`. x grows to the right, and y downwards. A request may also have `{"x": 3, "y": 4}`. */
        Point: readonly [
            number,
            number
        ];
        /** Why a request was refused (RFC 9457). A refused request changes nothing. */
        Problem: {
            /**
             * Format: int32
             * The HTTP status.
             */
            status: number;
            code: components["schemas"]["ProblemCode"];
            /** The code in words. */
            title: string;
            /** The cause, for a person to read. */
            detail: string;
            /** A JSON pointer into the request, if one field is at fault. */
            pointer?: string;
            /** With `import_rule_needed`: the query parameters that would select something in the file. */
            choices?: readonly components["schemas"]["ImportChoice"][];
            cause?: components["schemas"]["ImportCause"];
        };
        /**
         * What went wrong. Unlike `title` and `detail`, it never changes.
         * @enum {string}
         */
        ProblemCode: "malformed_body" | "unauthorized" | "forbidden" | "map_not_found" | "route_not_found" | "method_not_allowed" | "request_timeout" | "map_exists" | "version_not_reached" | "version_mismatch" | "too_large" | "invalid_map" | "invalid_field" | "unknown_terrain" | "out_of_bounds" | "unsupported_algorithm" | "import_rule_needed" | "internal" | "overloaded" | "store_unavailable" | "shutting_down" | "store_full";
        /** How one kind of unit moves. What it leaves out comes from the map. */
        Profile: {
            /** `false` keeps the unit off the map's links. */
            use_links?: boolean | null;
            /** `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight. */
            use_fences?: boolean | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        /** Movement rules by name, which a query picks with `profile`. */
        Profiles: {
            readonly [key: string]: components["schemas"]["Profile"];
        };
        /**
         * How far apart two cells are. `square` (the default): the larger of dx and dy. `diamond`: dx + dy. `circle`: in a straight line. It is refused on hexagons, where a range counts steps.
         * @enum {string}
         */
        RangeShape: "square" | "diamond" | "circle";
        ReachableOptions: {
            /** Adds to each cell the index of the one before it on a cheapest path. */
            with_parents?: boolean | null;
            /**
             * Areas that may be entered but not left, such as zones of control. The start is exempt. With
             *     `movement_points`, entering one spends the rest of the turn, and the unit may go on in the next.
             */
            stop_at?: readonly components["schemas"]["Area"][] | null;
            movement_points?: components["schemas"]["MovementPoints"];
            /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
            obstacles?: readonly components["schemas"]["Area"][] | null;
            penalties?: readonly components["schemas"]["Penalty"][] | null;
            /**
             * Format: int64
             * Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
             * @example 40
             */
            timeout_ms?: number | null;
            /**
             * Format: int64
             * Answers from this version of the map or a later one, such as that of a write to another replica.
             */
            min_version?: number | null;
            /** One of the map's profiles. The request's own movement fields win over it. */
            profile?: string | null;
            /** `false` keeps the unit off the map's links. */
            use_links?: boolean | null;
            /** `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight. */
            use_fences?: boolean | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        ReachableResult: {
            /** Format: int64 */
            map_version: number;
            /** Cheapest first, then in reading order. The start is one of them. */
            cells: readonly components["schemas"]["ReachedCell"][];
        };
        /** `[x, y, cost]`. `with_parents` adds the index in `cells` of the position before it, or null for the start. */
        ReachedCell: readonly [
            number,
            number,
            number
        ] | readonly [
            number,
            number,
            number,
            number | null
        ];
        /**
         * Why no goal was reached. `unreachable` is proved; after `over_max_cost` a dearer path may exist.
         * @enum {string}
         */
        Reason: "goal_blocked" | "start_blocked" | "unreachable" | "over_max_cost" | "max_expanded" | "timeout";
        /** Free positions that steps and links join. */
        Region: {
            /**
             * Format: int64
             * How many positions it has.
             */
            cells: number;
            /** `[x, y, width, height]` of the smallest rectangle that holds them. */
            bounds: readonly number[];
            /** Whether it touches the edge of the map, or of a floor. A seam is no edge. */
            touches_edge: boolean;
            /** With `sample`: positions of it, in random order. */
            sample?: readonly components["schemas"]["Point"][];
        };
        RegionsOptions: {
            /** Answers with only the regions of these, and adds `region_of`. */
            points?: readonly components["schemas"]["Point"][] | null;
            /** Adds `labels` to the answer. */
            with_labels?: boolean | null;
            /** The part of the map that `labels` covers. */
            area?: components["schemas"]["Area"];
            /**
             * Format: int64
             * Adds to each region this many different positions of it, drawn at random, or all if it has fewer.
             */
            sample?: number | null;
            /**
             * Format: int64
             * The same seed on the same version gives the same samples. Without one, they differ each time.
             */
            seed?: number | null;
            /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
            obstacles?: readonly components["schemas"]["Area"][] | null;
            penalties?: readonly components["schemas"]["Penalty"][] | null;
            /**
             * Format: int64
             * Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
             * @example 40
             */
            timeout_ms?: number | null;
            /**
             * Format: int64
             * Answers from this version of the map or a later one, such as that of a write to another replica.
             */
            min_version?: number | null;
            /** One of the map's profiles. The request's own movement fields win over it. */
            profile?: string | null;
            /** `false` keeps the unit off the map's links. */
            use_links?: boolean | null;
            /** `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight. */
            use_fences?: boolean | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        RegionsResult: {
            /** Format: int64 */
            map_version: number;
            /** In the reading order of their first positions. */
            regions: readonly components["schemas"]["Region"][];
            /** With `points`: for each an index into `regions`, or null if it is blocked. */
            region_of?: readonly (number | null)[];
            /** With `with_labels`: by row, each position's index into `regions`, or null if it is in none of them. */
            labels?: readonly (readonly (number | null)[])[];
        };
        SightOptions: {
            /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
            obstacles?: readonly components["schemas"]["Area"][] | null;
            penalties?: readonly components["schemas"]["Penalty"][] | null;
            /**
             * Format: int64
             * Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
             * @example 40
             */
            timeout_ms?: number | null;
            /**
             * Format: int64
             * Answers from this version of the map or a later one, such as that of a write to another replica.
             */
            min_version?: number | null;
            /** One of the map's profiles. The request's own movement fields win over it. */
            profile?: string | null;
            /** `false` keeps the unit off the map's links. */
            use_links?: boolean | null;
            /** `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight. */
            use_fences?: boolean | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        SightResult: {
            /** Format: int64 */
            map_version: number;
            /** For each of `to`, whether no fence and no cell that stops sight lies on the line to it. */
            clear: readonly boolean[];
        };
        /** The work that a search took. */
        Stats: {
            algorithm: components["schemas"]["Method"];
            /**
             * Format: int64
             * Nodes taken from the open list.
             */
            expanded: number;
            /**
             * Format: int64
             * Different nodes put on it.
             */
            generated: number;
            /**
             * Format: double
             * The search alone, in microseconds.
             */
            search_us: number;
        };
        /**
         * `found`: the path reaches a goal. `closest`: it ends as near to one as it can. `no_path`: there is none within the limits. `gave_up`: the search was stopped first.
         * @enum {string}
         */
        Status: "found" | "no_path" | "closest" | "gave_up";
        StepOptions: {
            /**
             * Format: int32
             * How many ticks to plan; 1 by default. The answer equals that of so many calls.
             */
            steps?: number | null;
            /** Things that stay, and that routes avoid. Other units are no obstacles: list them with the units. */
            obstacles?: readonly components["schemas"]["Area"][] | null;
            penalties?: readonly components["schemas"]["Penalty"][] | null;
            /**
             * Format: int64
             * Counted from the request's arrival. The server's own timeout caps it.
             * @example 40
             */
            timeout_ms?: number | null;
            /**
             * Format: int64
             * Answers from this version of the map or a later one, such as that of a write to another replica.
             */
            min_version?: number | null;
        };
        /** What a cell holds: a character, a name of up to 64 characters, a number or a boolean. The last two may go without quotes: `1`, `1.0` and `"1"` are the same. `other` and `values` are not names. */
        Terrain: string | number | boolean;
        /** Terrains: strings, numbers or booleans. */
        Terrains: readonly components["schemas"]["Terrain"][];
        /** Has one key: the request's, with the answer of the route of that name, or else `error`. */
        TickAnswer: {
            check?: components["schemas"]["CheckResult"];
            error?: components["schemas"]["Problem"];
            flow_field?: components["schemas"]["FlowFieldResult"];
            line_of_sight?: components["schemas"]["SightResult"];
            matrix?: components["schemas"]["MatrixResult"];
            moves?: components["schemas"]["MovesResult"];
            nearest?: components["schemas"]["NearestResult"];
            packed_moves?: components["schemas"]["PackedMovesResult"];
            path?: components["schemas"]["PathResult"];
            paths?: components["schemas"]["BatchResult"];
            reachable?: components["schemas"]["ReachableResult"];
            regions?: components["schemas"]["RegionsResult"];
            visible?: components["schemas"]["VisibleResult"];
        };
        /** One answer for each request, in the same order. */
        TickResult: {
            /**
             * Format: int64
             * The version that the edit made, if there was one. Every answer is of this version.
             */
            map_version: number;
            answers: readonly components["schemas"]["TickAnswer"][];
        };
        /**
         * The kind of cells: squares (the default), or hexagons. Of those, the rows with an odd or an even y lie half a cell to the right, or the columns with an odd or an even x lie half a cell lower. It is fixed for a map's life.
         * @enum {string}
         */
        Topology: "square" | "hex_odd_rows" | "hex_even_rows" | "hex_odd_columns" | "hex_even_columns";
        /** Replaces the cost of the terrain that a step enters, for steps from some terrains onto others. */
        Transition: {
            /** The terrains that the step leaves; any, if this is left out. */
            from?: components["schemas"]["Terrains"];
            /** The terrains that it enters; any, if this is left out. */
            to?: components["schemas"]["Terrains"];
            cost: components["schemas"]["Cost"];
        };
        /** For each step, the first of these that matches counts. They free no blocked cell, do not apply to links, and are refused with a `size` above 1. A request's list replaces its profile's, which replaces the map's. */
        Transitions: readonly components["schemas"]["Transition"][];
        UnitOptions: {
            /** Without this or `goals` the unit stays, but steps aside for its team. */
            goal?: components["schemas"]["Goal"];
            /** It heads for whichever is cheapest to reach. */
            goals?: readonly components["schemas"]["Area"][] | null;
            /**
             * Format: int32
             * It has arrived within this many cells of a goal.
             */
            range?: number | null;
            /**
             * Format: int32
             * It must also be at least this far from every goal. Without `range`, it flees.
             */
            min_range?: number | null;
            range_shape?: components["schemas"]["RangeShape"];
            /** With `range`: only where it has a line of sight to the goal. */
            in_sight?: boolean | null;
            /** If it cannot reach its goal, or cannot flee far enough, it gets as near to that as it can. */
            closest?: boolean | null;
            /**
             * Format: double
             * The cost that it covers in a tick: at 0.25, a straight step onto ground of cost 1 lasts 4 ticks. No step is
             *     shorter than a tick. Without a speed, every step lasts one.
             * @example 0.25
             */
            speed?: number | null;
            /** `false` makes a step last its length divided by `speed`, so that terrain only chooses the route. */
            terrain_slows?: boolean | null;
            /** It makes way only for its own team. Units without one are a team together. */
            team?: string | null;
            /** `false` has it walk its own way, and make way for nobody. */
            yields?: boolean | null;
            /** `false` lets it pass through other units, and them through it. */
            solid?: boolean | null;
            /** It begins no step in this call. Others queue behind it, and go round it if it goes on holding. */
            hold?: boolean | null;
            /** One of the map's profiles. The unit's own movement fields win over it. */
            profile?: string | null;
            /** `false` keeps the unit off the map's links. */
            use_links?: boolean | null;
            /** `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight. */
            use_fences?: boolean | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        /** What is seen from one point. */
        View: {
            /** `[x, y, width, height]` of the square around the point, clipped to the map. It may run over a seam. */
            area: readonly number[];
            /** A string a row and a character a cell: `1` if it is within the radius and in sight, else `0`. */
            rows: readonly string[];
        };
        VisibleOptions: {
            range_shape?: components["schemas"]["RangeShape"];
            /** Blocked for this request alone, such as by other units. The cells under a start are exempt. */
            obstacles?: readonly components["schemas"]["Area"][] | null;
            penalties?: readonly components["schemas"]["Penalty"][] | null;
            /**
             * Format: int64
             * Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
             * @example 40
             */
            timeout_ms?: number | null;
            /**
             * Format: int64
             * Answers from this version of the map or a later one, such as that of a write to another replica.
             */
            min_version?: number | null;
            /** One of the map's profiles. The request's own movement fields win over it. */
            profile?: string | null;
            /** `false` keeps the unit off the map's links. */
            use_links?: boolean | null;
            /** `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight. */
            use_fences?: boolean | null;
            diagonal?: components["schemas"]["Diagonal"];
            /**
             * Format: double
             * The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
             */
            straight_cost?: number | null;
            /**
             * Format: double
             * The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
             */
            diagonal_cost?: number | null;
            /**
             * A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
             *     Any other costs are laid over the map's, key by key.
             */
            costs?: components["schemas"]["Costs"];
            /** Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's. */
            transitions?: components["schemas"]["Transitions"];
            /**
             * Format: int32
             * The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
             */
            size?: number | null;
            /**
             * Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
             *     map's.
             */
            transparent?: components["schemas"]["Terrains"];
            /** Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does. */
            opaque?: components["schemas"]["Terrains"];
            /** `false` lets sight pass through `obstacles`. */
            obstacles_stop_sight?: boolean | null;
        };
        VisibleResult: {
            /** Format: int64 */
            map_version: number;
            /** One for each point of `from`. */
            views: readonly components["schemas"]["View"][];
        };
        /**
         * Along which axes the last cell is beside the first. It is fixed for a map's life.
         * @enum {string}
         */
        Wrap: "x" | "y" | "both";
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type Algorithm = components['schemas']['Algorithm'];
export type Area = components['schemas']['Area'];
export type BatchEntry = components['schemas']['BatchEntry'];
export type BatchResult = components['schemas']['BatchResult'];
export type CheckFormat = components['schemas']['CheckFormat'];
export type CheckOptions = components['schemas']['CheckOptions'];
export type CheckResult = components['schemas']['CheckResult'];
export type CloneRequest = components['schemas']['CloneRequest'];
export type Cost = components['schemas']['Cost'];
export type Costs = components['schemas']['Costs'];
export type Diagonal = components['schemas']['Diagonal'];
export type Ends = components['schemas']['Ends'];
export type Fence = components['schemas']['Fence'];
export type FileOptions = components['schemas']['FileOptions'];
export type FlowFieldOptions = components['schemas']['FlowFieldOptions'];
export type FlowFieldResult = components['schemas']['FlowFieldResult'];
export type Goal = components['schemas']['Goal'];
export type Grid = components['schemas']['Grid'];
export type ImportCause = components['schemas']['ImportCause'];
export type ImportChoice = components['schemas']['ImportChoice'];
export type ImportTerrain = components['schemas']['ImportTerrain'];
export type IndexState = components['schemas']['IndexState'];
export type LastStep = components['schemas']['LastStep'];
export type Link = components['schemas']['Link'];
export type LinkStep = components['schemas']['LinkStep'];
export type MapEdit = components['schemas']['MapEdit'];
export type MapInfo = components['schemas']['MapInfo'];
export type MapList = components['schemas']['MapList'];
export type MapUpload = components['schemas']['MapUpload'];
export type MatrixOptions = components['schemas']['MatrixOptions'];
export type MatrixResult = components['schemas']['MatrixResult'];
export type Method = components['schemas']['Method'];
export type Move = components['schemas']['Move'];
export type MoveStatus = components['schemas']['MoveStatus'];
export type MovementPoints = components['schemas']['MovementPoints'];
export type MovesResult = components['schemas']['MovesResult'];
export type NearGoal = components['schemas']['NearGoal'];
export type NearestOptions = components['schemas']['NearestOptions'];
export type NearestResult = components['schemas']['NearestResult'];
export type PackedMovesResult = components['schemas']['PackedMovesResult'];
export type Paint = components['schemas']['Paint'];
export type Path = components['schemas']['Path'];
export type PathFormat = components['schemas']['PathFormat'];
export type PathOptions = components['schemas']['PathOptions'];
export type PathResult = components['schemas']['PathResult'];
export type Penalty = components['schemas']['Penalty'];
export type Point = components['schemas']['Point'];
export type Problem = components['schemas']['Problem'];
export type ProblemCode = components['schemas']['ProblemCode'];
export type Profile = components['schemas']['Profile'];
export type Profiles = components['schemas']['Profiles'];
export type RangeShape = components['schemas']['RangeShape'];
export type ReachableOptions = components['schemas']['ReachableOptions'];
export type ReachableResult = components['schemas']['ReachableResult'];
export type ReachedCell = components['schemas']['ReachedCell'];
export type Reason = components['schemas']['Reason'];
export type Region = components['schemas']['Region'];
export type RegionsOptions = components['schemas']['RegionsOptions'];
export type RegionsResult = components['schemas']['RegionsResult'];
export type SightOptions = components['schemas']['SightOptions'];
export type SightResult = components['schemas']['SightResult'];
export type Stats = components['schemas']['Stats'];
export type Status = components['schemas']['Status'];
export type StepOptions = components['schemas']['StepOptions'];
export type Terrain = components['schemas']['Terrain'];
export type Terrains = components['schemas']['Terrains'];
export type TickAnswer = components['schemas']['TickAnswer'];
export type TickResult = components['schemas']['TickResult'];
export type Topology = components['schemas']['Topology'];
export type Transition = components['schemas']['Transition'];
export type Transitions = components['schemas']['Transitions'];
export type UnitOptions = components['schemas']['UnitOptions'];
export type View = components['schemas']['View'];
export type VisibleOptions = components['schemas']['VisibleOptions'];
export type VisibleResult = components['schemas']['VisibleResult'];
export type Wrap = components['schemas']['Wrap'];
export type $defs = Record<string, never>;
export type operations = Record<string, never>;

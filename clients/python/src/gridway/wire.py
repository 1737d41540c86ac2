"""Written by clients/generate_types.py from openapi.yaml. Do not edit."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

# A cell, `[x, y]`. x grows to the right, and y downwards. A request may also have `{"x": 3, "y": 4}`.
Point: TypeAlias = Sequence[int]

# One cell, written as a point is, or the rectangle `[x, y, width, height]`.
Area: TypeAlias = Sequence[int]

# What a cell holds: a character, a name of up to 64 characters, a number or a boolean. The last two may go without
# quotes: `1`, `1.0` and `"1"` are the same. `other` and `values` are not names.
Terrain: TypeAlias = str | float | bool

# Terrains: strings, numbers or booleans.
Terrains: TypeAlias = Sequence[Terrain]

# The rows, from the top: each a string with a character a cell, or each a list of terrains. An upload may also have one
# flat list of terrains, or one string, which `width` cuts into rows.
Grid: TypeAlias = Sequence[Terrains] | Terrains

# An object from terrain to the cost of entering it: 0.01 to 10,000, or `"blocked"` or null. The key `other` covers the
# terrains that no table names. With `"values"` in place of the object, each number is its own cost and 0 or less is
# blocked; `"values": true` in the object says so of those that it does not name.
Costs: TypeAlias = Mapping[str, float | Literal["blocked"] | None] | Literal["values"]

# `[x, y, cost]`. `with_parents` adds the index in `cells` of the position before it, or null for the start.
ReachedCell: TypeAlias = Sequence[Any]

# How far apart two cells are. `square` (the default): the larger of dx and dy. `diamond`: dx + dy. `circle`: in a
# straight line. It is refused on hexagons, where a range counts steps.
RangeShape: TypeAlias = Literal["square", "diamond", "circle"]

# All find the least cost, and `auto` picks the quickest. `jps` is refused unless the cells are squares, every free one
# costs the same, and no link, fence or penalty is in play.
Algorithm: TypeAlias = Literal["auto", "astar", "dijkstra", "jps"]

# `cells`: every position. `waypoints`: the ends, the turns and both ends of each link or step over a seam. `smooth`:
# the path pulled taut, into walkable lines at any angle. `digits`: a string of steps in `digits`, and no `path`.
# `none`: no `path`. The server also takes `directions`, which puts that string in `path`, where a typed client cannot
# read it.
PathFormat: TypeAlias = Literal["cells", "waypoints", "smooth", "digits", "none"]

# Makes an area dearer for this request alone. Overlaps add up.
class Penalty(TypedDict):
    area: Area
    # Added to the cost of each cell.
    cost: float

# When a diagonal step may pass the two cells beside it: if both are free (the default), if one is, whatever they hold,
# or never.
Diagonal: TypeAlias = Literal["only_when_no_obstacles", "if_at_most_one_obstacle", "always", "never"]

class PathOptions(TypedDict):
    # Stops within this many cells of a goal. The goal may then be blocked.
    range: NotRequired[int | None]
    # Ends at least this far from every goal. Without `range`, the unit flees.
    min_range: NotRequired[int | None]
    range_shape: NotRequired[RangeShape]
    # With `range`: stops only where there is a line of sight to the goal.
    in_sight: NotRequired[bool | None]
    # If no goal can be reached, goes as near to one as possible.
    closest: NotRequired[bool | None]
    # Areas that may be crossed, but where the path does not end, such as allies. The start is exempt.
    pass_only: NotRequired[Sequence[Area] | None]
    # Areas that may be entered but not left, such as zones of control. The start is exempt.
    stop_at: NotRequired[Sequence[Area] | None]
    # Added to `cost` at each change of direction. `jps` and a trace refuse it.
    turn_cost: NotRequired[float | None]
    # Where the unit faces at its start: 1 is up, then clockwise. Without it, the first step is no turn.
    heading: NotRequired[int | None]
    # Finds no path dearer than this.
    max_cost: NotRequired[float | None]
    # Gives up after expanding this many nodes.
    max_expanded: NotRequired[int | None]
    algorithm: NotRequired[Algorithm]
    # Accepts a path up to this many times the least cost, to search less.
    weight: NotRequired[float | None]
    format: NotRequired[PathFormat]
    # Cuts `path` after this many steps. `cost` and `steps` still describe all of it.
    max_steps: NotRequired[int | None]
    # `false` leaves `stats` out of the answer.
    stats: NotRequired[bool | None]
    # Blocked for this request alone, such as by other units. The cells under a start are exempt.
    obstacles: NotRequired[Sequence[Area] | None]
    penalties: NotRequired[Sequence[Penalty] | None]
    # Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
    timeout_ms: NotRequired[int | None]
    # Answers from this version of the map or a later one, such as that of a write to another replica.
    min_version: NotRequired[int | None]
    # One of the map's profiles. The request's own movement fields win over it.
    profile: NotRequired[str | None]
    diagonal: NotRequired[Diagonal]
    # The length of a straight step. A step costs its length times the cost of the position entered.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
    diagonal_cost: NotRequired[float | None]
    # Laid over the map's costs, key by key.
    costs: NotRequired[Costs]
    # The unit covers a square of this many cells a side. Its position is the top left one.
    size: NotRequired[int | None]
    # `false` keeps the unit off the map's links.
    use_links: NotRequired[bool | None]
    # Terrains that never stop sight, such as water. It replaces the list of the profile or the map.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map.
    opaque: NotRequired[Terrains]
    # `false` lets sight pass through `obstacles`.
    obstacles_stop_sight: NotRequired[bool | None]

class ReachableOptions(TypedDict):
    # Adds to each cell the index of the one before it on a cheapest path.
    with_parents: NotRequired[bool | None]
    # Areas that may be entered but not left, such as zones of control. The start is exempt.
    stop_at: NotRequired[Sequence[Area] | None]
    # Blocked for this request alone, such as by other units. The cells under a start are exempt.
    obstacles: NotRequired[Sequence[Area] | None]
    penalties: NotRequired[Sequence[Penalty] | None]
    # Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
    timeout_ms: NotRequired[int | None]
    # Answers from this version of the map or a later one, such as that of a write to another replica.
    min_version: NotRequired[int | None]
    # One of the map's profiles. The request's own movement fields win over it.
    profile: NotRequired[str | None]
    diagonal: NotRequired[Diagonal]
    # The length of a straight step. A step costs its length times the cost of the position entered.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
    diagonal_cost: NotRequired[float | None]
    # Laid over the map's costs, key by key.
    costs: NotRequired[Costs]
    # The unit covers a square of this many cells a side. Its position is the top left one.
    size: NotRequired[int | None]
    # `false` keeps the unit off the map's links.
    use_links: NotRequired[bool | None]
    # Terrains that never stop sight, such as water. It replaces the list of the profile or the map.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map.
    opaque: NotRequired[Terrains]
    # `false` lets sight pass through `obstacles`.
    obstacles_stop_sight: NotRequired[bool | None]

class FlowFieldOptions(TypedDict):
    # A position this many cells from a goal has arrived.
    range: NotRequired[int | None]
    # It must also be at least this far from every goal. Without `range`, the field leads away.
    min_range: NotRequired[int | None]
    range_shape: NotRequired[RangeShape]
    # The part of the map to answer for. Paths may still leave it.
    area: NotRequired[Area]
    # Positions dearer than this get no direction.
    max_cost: NotRequired[float | None]
    # Adds `costs` to the answer.
    with_costs: NotRequired[bool | None]
    # Blocked for this request alone, such as by other units. The cells under a start are exempt.
    obstacles: NotRequired[Sequence[Area] | None]
    penalties: NotRequired[Sequence[Penalty] | None]
    # Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
    timeout_ms: NotRequired[int | None]
    # Answers from this version of the map or a later one, such as that of a write to another replica.
    min_version: NotRequired[int | None]
    # One of the map's profiles. The request's own movement fields win over it.
    profile: NotRequired[str | None]
    diagonal: NotRequired[Diagonal]
    # The length of a straight step. A step costs its length times the cost of the position entered.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
    diagonal_cost: NotRequired[float | None]
    # Laid over the map's costs, key by key.
    costs: NotRequired[Costs]
    # The unit covers a square of this many cells a side. Its position is the top left one.
    size: NotRequired[int | None]
    # `false` keeps the unit off the map's links.
    use_links: NotRequired[bool | None]
    # Terrains that never stop sight, such as water. It replaces the list of the profile or the map.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map.
    opaque: NotRequired[Terrains]
    # `false` lets sight pass through `obstacles`.
    obstacles_stop_sight: NotRequired[bool | None]

class MatrixOptions(TypedDict):
    # A path may end this many cells from its goal.
    range: NotRequired[int | None]
    # It ends at least this far from its goal.
    min_range: NotRequired[int | None]
    range_shape: NotRequired[RangeShape]
    # Blocked for this request alone, such as by other units. The cells under a start are exempt.
    obstacles: NotRequired[Sequence[Area] | None]
    penalties: NotRequired[Sequence[Penalty] | None]
    # Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
    timeout_ms: NotRequired[int | None]
    # Answers from this version of the map or a later one, such as that of a write to another replica.
    min_version: NotRequired[int | None]
    # One of the map's profiles. The request's own movement fields win over it.
    profile: NotRequired[str | None]
    diagonal: NotRequired[Diagonal]
    # The length of a straight step. A step costs its length times the cost of the position entered.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
    diagonal_cost: NotRequired[float | None]
    # Laid over the map's costs, key by key.
    costs: NotRequired[Costs]
    # The unit covers a square of this many cells a side. Its position is the top left one.
    size: NotRequired[int | None]
    # `false` keeps the unit off the map's links.
    use_links: NotRequired[bool | None]
    # Terrains that never stop sight, such as water. It replaces the list of the profile or the map.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map.
    opaque: NotRequired[Terrains]
    # `false` lets sight pass through `obstacles`.
    obstacles_stop_sight: NotRequired[bool | None]

class SightOptions(TypedDict):
    # Blocked for this request alone, such as by other units. The cells under a start are exempt.
    obstacles: NotRequired[Sequence[Area] | None]
    penalties: NotRequired[Sequence[Penalty] | None]
    # Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
    timeout_ms: NotRequired[int | None]
    # Answers from this version of the map or a later one, such as that of a write to another replica.
    min_version: NotRequired[int | None]
    # One of the map's profiles. The request's own movement fields win over it.
    profile: NotRequired[str | None]
    diagonal: NotRequired[Diagonal]
    # The length of a straight step. A step costs its length times the cost of the position entered.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
    diagonal_cost: NotRequired[float | None]
    # Laid over the map's costs, key by key.
    costs: NotRequired[Costs]
    # The unit covers a square of this many cells a side. Its position is the top left one.
    size: NotRequired[int | None]
    # `false` keeps the unit off the map's links.
    use_links: NotRequired[bool | None]
    # Terrains that never stop sight, such as water. It replaces the list of the profile or the map.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map.
    opaque: NotRequired[Terrains]
    # `false` lets sight pass through `obstacles`.
    obstacles_stop_sight: NotRequired[bool | None]

class VisibleOptions(TypedDict):
    range_shape: NotRequired[RangeShape]
    # Blocked for this request alone, such as by other units. The cells under a start are exempt.
    obstacles: NotRequired[Sequence[Area] | None]
    penalties: NotRequired[Sequence[Penalty] | None]
    # Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
    timeout_ms: NotRequired[int | None]
    # Answers from this version of the map or a later one, such as that of a write to another replica.
    min_version: NotRequired[int | None]
    # One of the map's profiles. The request's own movement fields win over it.
    profile: NotRequired[str | None]
    diagonal: NotRequired[Diagonal]
    # The length of a straight step. A step costs its length times the cost of the position entered.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
    diagonal_cost: NotRequired[float | None]
    # Laid over the map's costs, key by key.
    costs: NotRequired[Costs]
    # The unit covers a square of this many cells a side. Its position is the top left one.
    size: NotRequired[int | None]
    # `false` keeps the unit off the map's links.
    use_links: NotRequired[bool | None]
    # Terrains that never stop sight, such as water. It replaces the list of the profile or the map.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map.
    opaque: NotRequired[Terrains]
    # `false` lets sight pass through `obstacles`.
    obstacles_stop_sight: NotRequired[bool | None]

class NearestOptions(TypedDict):
    # Counts only positions that a unit can walk to from here.
    reachable_from: NotRequired[Point]
    # Blocked for this request alone, such as by other units. The cells under a start are exempt.
    obstacles: NotRequired[Sequence[Area] | None]
    penalties: NotRequired[Sequence[Penalty] | None]
    # Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
    timeout_ms: NotRequired[int | None]
    # Answers from this version of the map or a later one, such as that of a write to another replica.
    min_version: NotRequired[int | None]
    # One of the map's profiles. The request's own movement fields win over it.
    profile: NotRequired[str | None]
    diagonal: NotRequired[Diagonal]
    # The length of a straight step. A step costs its length times the cost of the position entered.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
    diagonal_cost: NotRequired[float | None]
    # Laid over the map's costs, key by key.
    costs: NotRequired[Costs]
    # The unit covers a square of this many cells a side. Its position is the top left one.
    size: NotRequired[int | None]
    # `false` keeps the unit off the map's links.
    use_links: NotRequired[bool | None]
    # Terrains that never stop sight, such as water. It replaces the list of the profile or the map.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map.
    opaque: NotRequired[Terrains]
    # `false` lets sight pass through `obstacles`.
    obstacles_stop_sight: NotRequired[bool | None]

# What joins a point to the next, unless a link does. `cells` (the default): one step. `waypoints`: steps in one
# direction. `smooth`: a straight line at any angle.
CheckFormat: TypeAlias = Literal["cells", "waypoints", "smooth"]

class CheckOptions(TypedDict):
    # The `format` that the paths were asked for in.
    format: NotRequired[CheckFormat]
    # Blocked for this request alone, such as by other units. The cells under a start are exempt.
    obstacles: NotRequired[Sequence[Area] | None]
    penalties: NotRequired[Sequence[Penalty] | None]
    # Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
    timeout_ms: NotRequired[int | None]
    # Answers from this version of the map or a later one, such as that of a write to another replica.
    min_version: NotRequired[int | None]
    # One of the map's profiles. The request's own movement fields win over it.
    profile: NotRequired[str | None]
    diagonal: NotRequired[Diagonal]
    # The length of a straight step. A step costs its length times the cost of the position entered.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
    diagonal_cost: NotRequired[float | None]
    # Laid over the map's costs, key by key.
    costs: NotRequired[Costs]
    # The unit covers a square of this many cells a side. Its position is the top left one.
    size: NotRequired[int | None]
    # `false` keeps the unit off the map's links.
    use_links: NotRequired[bool | None]
    # Terrains that never stop sight, such as water. It replaces the list of the profile or the map.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map.
    opaque: NotRequired[Terrains]
    # `false` lets sight pass through `obstacles`.
    obstacles_stop_sight: NotRequired[bool | None]

class StepOptions(TypedDict):
    # How many steps to plan; 1 by default. The answer equals that of so many calls.
    steps: NotRequired[int | None]
    # Things that stay, and that routes avoid. Other units are no obstacles: list them in `units`.
    obstacles: NotRequired[Sequence[Area] | None]
    penalties: NotRequired[Sequence[Penalty] | None]
    # Counted from the request's arrival. The server's own timeout caps it.
    timeout_ms: NotRequired[int | None]
    # Answers from this version of the map or a later one, such as that of a write to another replica.
    min_version: NotRequired[int | None]

class UnitOptions(TypedDict):
    # Without this or `goals` the unit stays, but steps aside for others.
    goal: NotRequired[Area]
    # It heads for whichever is cheapest to reach.
    goals: NotRequired[Sequence[Area] | None]
    # It has arrived within this many cells of a goal.
    range: NotRequired[int | None]
    # It must also be at least this far from every goal. Without `range`, it flees.
    min_range: NotRequired[int | None]
    range_shape: NotRequired[RangeShape]
    # With `range`: only where it has a line of sight to the goal.
    in_sight: NotRequired[bool | None]
    # It does not move in this call. Others queue behind it, and go round it if it goes on holding.
    hold: NotRequired[bool | None]
    # One of the map's profiles. The unit's own movement fields win over it.
    profile: NotRequired[str | None]
    diagonal: NotRequired[Diagonal]
    # The length of a straight step. A step costs its length times the cost of the position entered.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
    diagonal_cost: NotRequired[float | None]
    # Laid over the map's costs, key by key.
    costs: NotRequired[Costs]
    # The unit covers a square of this many cells a side. Its position is the top left one.
    size: NotRequired[int | None]
    # `false` keeps the unit off the map's links.
    use_links: NotRequired[bool | None]
    # Terrains that never stop sight, such as water. It replaces the list of the profile or the map.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map.
    opaque: NotRequired[Terrains]
    # `false` lets sight pass through `obstacles`.
    obstacles_stop_sight: NotRequired[bool | None]

# The kind of cells: squares (the default), or hexagons. Of those, the rows with an odd or an even y lie half a cell to
# the right, or the columns with an odd or an even x lie half a cell lower. It is fixed for a map's life.
Topology: TypeAlias = Literal["square", "hex_odd_rows", "hex_even_rows", "hex_odd_columns", "hex_even_columns"]

# Along which axes the last cell is beside the first. It is fixed for a map's life.
Wrap: TypeAlias = Literal["x", "y", "both"]

class FileOptions(TypedDict):
    # The file's format, if its bytes do not tell.
    format: NotRequired[Literal["json", "movingai", "csv", "text", "png", "ldtk", "tiled"]]
    # Must cover every terrain of the grid. If not given, `0` and `.` cost 1, and `1` and `#` are blocked.
    costs: NotRequired[Costs]
    topology: NotRequired[Topology]
    wrap: NotRequired[Wrap]
    diagonal: NotRequired[Diagonal]
    # The length of a straight step; 1 if not given.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if not given.
    diagonal_cost: NotRequired[float | None]
    # The side of the square of cells that a unit covers; 1 if not given.
    size: NotRequired[int | None]
    # Terrains that never stop sight, whatever they cost.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, whatever they cost.
    opaque: NotRequired[Terrains]
    # Whether a request's `obstacles` stop sight; true if not given.
    obstacles_stop_sight: NotRequired[bool | None]
    # Deletes the map this long after its last write or query. 0, the default, keeps it for good.
    ttl_seconds: NotRequired[int | None]
    # PNG: a pixel darker than this is terrain 1; 128 if not given.
    threshold: NotRequired[float]
    # PNG: swaps terrain 0 and 1.
    invert: NotRequired[bool]
    # PNG: a pixel's terrain is its colour, as `#rrggbb`.
    colors: NotRequired[bool]
    # PNG: `true` tells clear pixels from all others, and `false` lays them over white.
    alpha: NotRequired[bool]
    # Needed with a `grid` that is a flat list or one string, or with none.
    width: NotRequired[int | None]
    # CSV and text: the first line to read, counted from 1.
    first_line: NotRequired[int]
    # CSV and text: the last line to read.
    last_line: NotRequired[int]
    # LDtk: the level to read, if there are several, or `*` for all as one map.
    level: NotRequired[str]
    # LDtk: the IntGrid layer to read, if there are several.
    layer: NotRequired[str]
    # Tiled: the tiles or shapes of this layer are walls.
    blocked_layer: NotRequired[Sequence[str]]
    # Tiled: whatever no such layer covers is a wall.
    walkable_layer: NotRequired[Sequence[str]]
    # Tiled: `NAME` or `NAME=VALUE`; whatever has that property is a wall. `A.B` is a member.
    blocked_property: NotRequired[Sequence[str]]
    # Tiled: layers, tiles and objects of this class are walls.
    blocked_class: NotRequired[Sequence[str]]
    # Tiled: tiles with collision shapes are walls.
    blocked_shapes: NotRequired[bool]
    # Tiled: `NAME` or `NAME=VALUE`; a cell where nothing has it is a wall.
    walkable_property: NotRequired[Sequence[str]]
    # Tiled: no rule blocks what this layer covers.
    free_layer: NotRequired[Sequence[str]]
    # Tiled: layers, tiles and objects of this class count as not there.
    ignore_class: NotRequired[Sequence[str]]
    # Tiled: a cell's terrain is this property of its topmost tile or shape.
    terrain_property: NotRequired[str]
    # Tiled: a cell's terrain is the class of its topmost tile or shape.
    terrain_class: NotRequired[bool]
    # Tiled: a cell's terrain is the id of its topmost tile, as `7` or `TILESET:7`.
    terrain_tile: NotRequired[bool]
    # Tiled: a cell's terrain is the colour of its topmost tile in this terrain set.
    terrain_set: NotRequired[str]
    # Tiled: as `terrain_property`, but a number is its own cost and `none` costs 1.
    cost_property: NotRequired[str]

# How one kind of unit moves. What it leaves out comes from the map.
class Profile(TypedDict):
    diagonal: NotRequired[Diagonal]
    # The length of a straight step. A step costs its length times the cost of the position entered.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
    diagonal_cost: NotRequired[float | None]
    # Laid over the map's costs, key by key.
    costs: NotRequired[Costs]
    # The unit covers a square of this many cells a side. Its position is the top left one.
    size: NotRequired[int | None]
    # `false` keeps the unit off the map's links.
    use_links: NotRequired[bool | None]
    # Terrains that never stop sight, such as water. It replaces the list of the profile or the map.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, such as tall grass. It replaces the list of the profile or the map.
    opaque: NotRequired[Terrains]
    # `false` lets sight pass through `obstacles`.
    obstacles_stop_sight: NotRequired[bool | None]

# Movement rules by name, which a query picks with `profile`.
Profiles: TypeAlias = Mapping[str, Profile]

# Stairs, a portal or a ledge: one step between any two cells.
Link = TypedDict("Link", {
    "from": Point,
    "to": Point,
    # The whole cost of the step: 0, or from 0.001.
    "cost": float,
    # Leads only from `from` to `to`.
    "one_way": NotRequired[bool | None],
})

# A thin wall between two cells that share a side.
Fence = TypedDict("Fence", {
    "from": Point,
    "to": Point,
    # Stops only the step from `from` to `to`.
    "one_way": NotRequired[bool | None],
})

# A map: `grid`, or else `width` and `height`.
class MapUpload(TypedDict):
    # The cells.
    grid: NotRequired[Grid]
    # Needed with a `grid` that is a flat list or one string, or with none.
    width: NotRequired[int | None]
    # Needed without `grid`.
    height: NotRequired[int | None]
    # Without `grid`: these areas hold terrain 1, and all else terrain 0.
    blocked: NotRequired[Sequence[Area] | None]
    # The coordinates of the first cell; `[0, 0]` if not given.
    origin: NotRequired[Point]
    topology: NotRequired[Topology]
    wrap: NotRequired[Wrap]
    # Must cover every terrain of the grid. If not given, `0` and `.` cost 1, and `1` and `#` are blocked.
    costs: NotRequired[Costs]
    diagonal: NotRequired[Diagonal]
    # The length of a straight step; 1 if not given.
    straight_cost: NotRequired[float | None]
    # The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if not given.
    diagonal_cost: NotRequired[float | None]
    # The side of the square of cells that a unit covers; 1 if not given.
    size: NotRequired[int | None]
    # Terrains that never stop sight, whatever they cost.
    transparent: NotRequired[Terrains]
    # Terrains that always stop sight, whatever they cost.
    opaque: NotRequired[Terrains]
    # Whether a request's `obstacles` stop sight; true if not given.
    obstacles_stop_sight: NotRequired[bool | None]
    # Movement rules by name, which a query picks with `profile`.
    profiles: NotRequired[Profiles]
    links: NotRequired[Sequence[Link] | None]
    fences: NotRequired[Sequence[Fence] | None]
    # Deletes the map this long after its last write or query. 0, the default, keeps it for good.
    ttl_seconds: NotRequired[int | None]

# Gives cells new terrain, which the map's costs must cover. It has `area` and `terrain`, or else `at` and `grid`.
class Paint(TypedDict):
    # Is filled with `terrain`.
    area: NotRequired[Area]
    terrain: NotRequired[Terrain]
    # Where the first cell of `grid` goes.
    at: NotRequired[Point]
    # A block of rows.
    grid: NotRequired[Grid]

# Names a link or a fence. The one that was added may be sent back as it is: only its ends count.
Ends = TypedDict("Ends", {
    "from": Point,
    "to": Point,
    # Ignored.
    "cost": NotRequired[float | None],
    # Ignored.
    "one_way": NotRequired[bool | None],
})

# Changes to a map, applied whole or not at all. Removals come before additions.
class MapEdit(TypedDict):
    # Applied in order.
    set: NotRequired[Sequence[Paint] | None]
    # Merged into the map's, before `set`.
    costs: NotRequired[Costs]
    # Replaces all of the map's profiles.
    profiles: NotRequired[Profiles]
    remove_links: NotRequired[Sequence[Ends] | None]
    # Each replaces any link with the same ends.
    add_links: NotRequired[Sequence[Link] | None]
    remove_fences: NotRequired[Sequence[Ends] | None]
    # Each replaces any fence with the same ends.
    add_fences: NotRequired[Sequence[Fence] | None]
    # The map's new lifetime after its last write or query; 0 keeps it for good.
    ttl_seconds: NotRequired[int | None]

class CloneRequest(TypedDict):
    # The copy's id, which must be free; a random one if not given.
    id: NotRequired[str | None]
    # Deletes the copy this long after its last write or query. The source's expiry is not inherited.
    ttl_seconds: NotRequired[int | None]

# Whether this version has an index for the map's own movement rules. Answers are exact in every state; with one, long
# paths come sooner.
IndexState: TypeAlias = Literal["ready", "building", "none"]

# One version of a stored map, without its cells.
class MapInfo(TypedDict):
    id: str
    # Rises with each write and is never used again. It is also the `ETag`.
    version: int
    width: int
    height: int
    origin: Point
    topology: Topology
    wrap: NotRequired[Wrap | None]
    # How many cells the map's own costs block.
    blocked_cells: int
    # Left out of listings.
    costs: NotRequired[Costs]
    diagonal: Diagonal
    straight_cost: float
    diagonal_cost: float
    size: int
    # Left out if it is empty, and out of listings.
    transparent: NotRequired[Terrains]
    # Left out if it is empty, and out of listings.
    opaque: NotRequired[Terrains]
    # Left out if it is true, and out of listings.
    obstacles_stop_sight: NotRequired[bool]
    # Left out of listings.
    profiles: NotRequired[Profiles]
    # When the map will be deleted unless it is written or queried first.
    expires_at: str | None
    index: IndexState

# One page of the stored maps, in the order of their ids.
class MapList(TypedDict):
    maps: Sequence[MapInfo]
    # Pass it as `after` for the next page; null on the last.
    next: str | None

class CheckResult(TypedDict):
    map_version: int
    # For each path, the index of the first point that cannot be reached from the one before; null if all can.
    broken_at: Sequence[int | None]

# What went wrong. Unlike `title` and `detail`, it never changes.
ProblemCode: TypeAlias = Literal["malformed_body", "unauthorized", "forbidden", "map_not_found", "route_not_found", "method_not_allowed", "request_timeout", "map_exists", "version_not_reached", "version_mismatch", "too_large", "invalid_map", "invalid_field", "unknown_terrain", "out_of_bounds", "unsupported_algorithm", "import_rule_needed", "internal", "overloaded", "store_unavailable", "shutting_down", "store_full"]

# One way to say what to read from a map file.
class ImportChoice(TypedDict):
    # The query parameter. A `blocked_layer` value also serves for `walkable_layer`.
    option: str
    value: str
    # The tiles and objects that it selects, or null for a level.
    count: int | None

# Why a request was refused (RFC 9457). A refused request changes nothing.
class Problem(TypedDict):
    # The HTTP status.
    status: int
    code: ProblemCode
    # The code in words.
    title: str
    # The cause, for a person to read.
    detail: str
    # A JSON pointer into the request, if one field is at fault.
    pointer: NotRequired[str]
    # With `import_rule_needed`: the query parameters that would select something in the file.
    choices: NotRequired[Sequence[ImportChoice]]

# The link to take from a position marked `L`.
LinkStep = TypedDict("LinkStep", {
    "from": Point,
    "to": Point,
})

class FlowFieldResult(TypedDict):
    map_version: int
    # A string a row and a character a position: `1` for up, then clockwise to `8`; `0` for arrived; `L` for a link; `.`
    # for blocked or no path.
    directions: Sequence[str]
    links: Sequence[LinkStep]
    # With `with_costs`: by row, the cost from each position to the goal, or null where there is no path.
    costs: NotRequired[Sequence[Sequence[float | None]]]

class SightResult(TypedDict):
    map_version: int
    # For each of `to`, whether no fence and no cell that stops sight lies on the line to it.
    clear: Sequence[bool]

class MatrixResult(TypedDict):
    map_version: int
    # A row for each start and a column for each goal; null where there is no path.
    costs: Sequence[Sequence[float | None]]

# After the last step. `arrived`: it is at its goal, holds, or has no goal. `near`: its goal is full, and it stands as
# near as there is room. `moving`: it is on its way, though it may have had to wait. `no_path`: it cannot get there, and
# acts as one with no goal.
MoveStatus: TypeAlias = Literal["arrived", "near", "moving", "no_path"]

class Move(TypedDict):
    # Where the unit stands now, and after each step. A wait repeats a position.
    path: Sequence[Point]
    status: MoveStatus
    # To be sent back with the unit in the next call.
    memo: str

# A move for each unit, in the same order.
class MovesResult(TypedDict):
    map_version: int
    moves: Sequence[Move]

class NearestResult(TypedDict):
    map_version: int
    at: Point | None

# `found`: the path reaches a goal. `closest`: it ends as near to one as it can. `no_path`: there is none within the
# limits. `gave_up`: the search was stopped first.
Status: TypeAlias = Literal["found", "no_path", "closest", "gave_up"]

# Why no goal was reached. `unreachable` is proved; after `over_max_cost` a dearer path may exist.
Reason: TypeAlias = Literal["goal_blocked", "start_blocked", "unreachable", "over_max_cost", "max_expanded", "timeout"]

# Positions from the start to the end, both included.
Path: TypeAlias = Sequence[Point]

# The search that ran.
Method: TypeAlias = Literal["astar", "dijkstra", "jps", "index"]

# The work that a search took.
class Stats(TypedDict):
    algorithm: Method
    # Nodes taken from the open list.
    expanded: int
    # Different nodes put on it.
    generated: int
    # The search alone, in microseconds.
    search_us: float

# A path, or why there is none.
class PathResult(TypedDict):
    status: Status
    # Left out if `status` is `found`.
    reason: NotRequired[Reason]
    # Empty if there is no path, and left out with the formats `digits` and `none`.
    path: NotRequired[Path]
    # With `format: digits`: a digit a step (`1` is up, then clockwise to `8`), and `(x,y)` for the far end of a link.
    digits: NotRequired[str]
    # Null if there is no path.
    cost: float | None
    # Null if there is no path.
    steps: int | None
    # With `format: smooth`: the summed length of the lines of `path` in cells, or null if there is no path.
    length: NotRequired[float | None]
    # Which of `goals` the path leads to.
    goal_index: NotRequired[int]
    # The version of the map that was searched.
    map_version: int
    # Left out with `stats: false`.
    stats: NotRequired[Stats]

# The answer to one query of a batch, or only `status` and `error`.
class BatchEntry(TypedDict):
    # As for one path, or `error` if the query was refused.
    status: Literal["found", "no_path", "closest", "gave_up", "error"]
    # Left out if `status` is `found`.
    reason: NotRequired[Reason]
    # Empty if there is no path, and left out with the formats `digits` and `none`.
    path: NotRequired[Path]
    # With `format: digits`: a digit a step (`1` is up, then clockwise to `8`), and `(x,y)` for the far end of a link.
    digits: NotRequired[str]
    # Null if there is no path.
    cost: NotRequired[float | None]
    # Null if there is no path.
    steps: NotRequired[int | None]
    # With `format: smooth`: the summed length of the lines of `path` in cells, or null if there is no path.
    length: NotRequired[float | None]
    # Which of `goals` the path leads to.
    goal_index: NotRequired[int]
    # The version of the map that was searched.
    map_version: NotRequired[int]
    # Left out with `stats: false`.
    stats: NotRequired[Stats]
    error: NotRequired[Problem]

# One result for each query, in the same order.
class BatchResult(TypedDict):
    map_version: int
    results: Sequence[BatchEntry]

class ReachableResult(TypedDict):
    map_version: int
    # Cheapest first, then in reading order. The start is one of them.
    cells: Sequence[ReachedCell]

# What is seen from one point.
class View(TypedDict):
    # `[x, y, width, height]` of the square around the point, clipped to the map. It may run over a seam.
    area: Sequence[int]
    # A string a row and a character a cell: `1` if it is within the radius and in sight, else `0`.
    rows: Sequence[str]

class VisibleResult(TypedDict):
    map_version: int
    # One for each point of `from`.
    views: Sequence[View]

# Has one key: the request's, with the answer of the route of that name, or else `error`.
class TickAnswer(TypedDict):
    check: NotRequired[CheckResult]
    error: NotRequired[Problem]
    flow_field: NotRequired[FlowFieldResult]
    line_of_sight: NotRequired[SightResult]
    matrix: NotRequired[MatrixResult]
    moves: NotRequired[MovesResult]
    nearest: NotRequired[NearestResult]
    path: NotRequired[PathResult]
    paths: NotRequired[BatchResult]
    reachable: NotRequired[ReachableResult]
    visible: NotRequired[VisibleResult]

# One answer for each request, in the same order.
class TickResult(TypedDict):
    # The version that the edit made, if there was one. Every answer is of this version.
    map_version: int
    answers: Sequence[TickAnswer]

# Generated from openapi.yaml by clients/generate_types.py. Do not edit.

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict
from collections.abc import Mapping, Sequence



Algorithm: TypeAlias = Literal['auto', 'astar', 'dijkstra', 'jps']
"""All find the least cost, and `auto` picks the quickest. `jps` is refused unless the cells are squares, every free one costs the same, and no link, fence, transition or penalty is in play."""



Area: TypeAlias = Sequence[int]
"""One cell, written as a point is, or the rectangle `[x, y, width, height]`."""



CheckFormat: TypeAlias = Literal['cells', 'waypoints', 'smooth']
"""What joins a point to the next, unless a link does. `cells` (the default): one step. `waypoints`: steps in one direction. `smooth`: a straight line at any angle."""



class CheckResult(TypedDict):
    map_version: int
    broken_at: Sequence[int | None]
    """For each path, the index of the first point that cannot be reached from the one before; null if all can."""



class CloneRequest(TypedDict):
    id: NotRequired[str | None]
    """The copy's id, which must be free; a random one if not given."""
    ttl_seconds: NotRequired[int | None]
    """Deletes the copy this long after its last write or query. The source's expiry is not inherited."""



Cost: TypeAlias = float | bool | Literal['blocked'] | None
"""From 0.01 to 10,000, or `"blocked"`."""



Costs: TypeAlias = Mapping[str, float | bool | Literal['blocked'] | None] | Literal['values']
"""An object from terrain to the cost of entering it: 0.01 to 10,000, or `"blocked"` or null. The key `other` covers the terrains that no table names. With `"values"` in place of the object, each number is its own cost and 0 or less is blocked; `"values": true` in the object says so of those that it does not name."""



Diagonal: TypeAlias = Literal['only_when_no_obstacles', 'if_at_most_one_obstacle', 'always', 'never']
"""When a diagonal step may pass the two cells beside it: if both are free (the default), if one is, whatever they hold, or never."""



Goal: TypeAlias = Area | Sequence[Area]
"""A cell, a rectangle, or a list of them of which the cheapest to reach counts."""



class ImportChoice(TypedDict):
    """One way to say what to read from a map file."""
    option: str
    """The query parameter. A `blocked_layer` value also serves for `walkable_layer`."""
    value: str
    count: int | None
    """The tiles and objects that it selects, or null for a level."""



class ImportTerrain(TypedDict):
    """A terrain that a map file holds."""
    terrain: str
    """Its key in `costs`."""
    label: NotRequired[str]
    """What the editor calls it."""
    cost: NotRequired[str]
    """A number as text, or `blocked`: the cost that the request gives it by name, or else its usual one."""



IndexState: TypeAlias = Literal['ready', 'building', 'none']
"""Whether this version has an index for the map's own movement rules. Answers are exact in every state; with one, long paths come sooner."""



LastStep: TypeAlias = Literal['paid', 'any']
"""`paid` (the default): a step that does not fit waits for the next turn, and one dearer than `per_turn` is impossible. `any`: whatever is left pays for any one step."""



Method: TypeAlias = Literal['astar', 'dijkstra', 'jps', 'index']
"""The search that ran."""



MoveStatus: TypeAlias = Literal['arrived', 'near', 'moving', 'no_path', 'held', 'blocked', 'closest']
"""After the last tick. `moving`: it is on its way, though it may have had to wait, or its last step is still under way. `arrived`: it is at its goal, or has none. `near`: its goal is full, and it stands as near as there is room. `held`: it has `hold`, and is not at its goal. `blocked`: units that will not make way shut every way to its goal, and it stands before one. `closest`: it asked for that, and stands as near to its goal as it can get. `no_path`: it cannot get there, and acts as one with no goal."""



class MovementPoints(TypedDict):
    """The unit moves in turns. `cost` is then the points that have gone by on arrival, with those lost at the ends of turns."""
    per_turn: float
    """The points that it has in each turn. A step spends its cost, with penalties."""
    left: NotRequired[float | None]
    """The points that it has in this turn; `per_turn` by default."""
    last_step: NotRequired[LastStep]



class NearGoal(TypedDict):
    goal_index: int
    cost: float



class PackedMovesResult(TypedDict):
    """The steps that begin in this call, unit by unit and in order, and the state of every unit after them."""
    map_version: int
    unit: Sequence[int]
    """For each step, the number of the unit that takes it."""
    to: Sequence[int]
    """Two numbers for each step: the x and the y of the cell on which it ends."""
    times: Sequence[float]
    """
    Two numbers for each step: when it starts and ends, in ticks from the call's start. The step of a unit without
    a speed lasts one whole tick.
    """
    status: str
    """
    A letter for each unit: `a` for arrived, `n` for near, `m` for moving, `h` for held, `b` for blocked, `c` for
    closest, and `x` for no_path.
    """
    blocked_by: Sequence[int]
    """For each unit that is blocked, in order, the number of the unit before which it stands."""
    memos: str
    """The units' memos, with commas between them. Send them back in the next call."""



PathFormat: TypeAlias = Literal['cells', 'waypoints', 'smooth', 'digits', 'none']
"""`cells`: every position. `waypoints`: the ends, the turns and both ends of each link or step over a seam. `smooth`: the path pulled taut, into walkable lines at any angle. `digits`: a string of steps in `digits`, and no `path`. `none`: no `path`. The server also takes `directions`, which puts that string in `path`, where a typed client cannot read it."""



class Penalty(TypedDict):
    """Makes an area dearer for this request alone. Overlaps add up."""
    area: Area
    cost: float
    """Added to the cost of each cell."""



Point: TypeAlias = Sequence[int]
"""A cell, `[x, y]`. x grows to the right, and y downwards. A request may also have `{"x": 3, "y": 4}`."""



ProblemCode: TypeAlias = Literal['malformed_body', 'unauthorized', 'forbidden', 'map_not_found', 'route_not_found', 'method_not_allowed', 'request_timeout', 'map_exists', 'version_not_reached', 'version_mismatch', 'too_large', 'invalid_map', 'invalid_field', 'unknown_terrain', 'out_of_bounds', 'unsupported_algorithm', 'import_rule_needed', 'internal', 'overloaded', 'store_unavailable', 'shutting_down', 'store_full']
"""What went wrong. Unlike `title` and `detail`, it never changes."""



RangeShape: TypeAlias = Literal['square', 'diamond', 'circle']
"""How far apart two cells are. `square` (the default): the larger of dx and dy. `diamond`: dx + dy. `circle`: in a straight line. It is refused on hexagons, where a range counts steps."""



ReachedCell: TypeAlias = Sequence[Any]
"""`[x, y, cost]`. `with_parents` adds the index in `cells` of the position before it, or null for the start."""



Reason: TypeAlias = Literal['goal_blocked', 'start_blocked', 'unreachable', 'over_max_cost', 'max_expanded', 'timeout']
"""Why no goal was reached. `unreachable` is proved; after `over_max_cost` a dearer path may exist."""



class Region(TypedDict):
    """Free positions that steps and links join."""
    cells: int
    """How many positions it has."""
    bounds: Sequence[int]
    """`[x, y, width, height]` of the smallest rectangle that holds them."""
    touches_edge: bool
    """Whether it touches the edge of the map, or of a floor. A seam is no edge."""
    sample: NotRequired[Sequence[Point]]
    """With `sample`: positions of it, in random order."""



class RegionsResult(TypedDict):
    map_version: int
    regions: Sequence[Region]
    """In the reading order of their first positions."""
    region_of: NotRequired[Sequence[int | None]]
    """With `points`: for each an index into `regions`, or null if it is blocked."""
    labels: NotRequired[Sequence[Sequence[int | None]]]
    """With `with_labels`: by row, each position's index into `regions`, or null if it is in none of them."""



class SightResult(TypedDict):
    map_version: int
    clear: Sequence[bool]
    """For each of `to`, whether no fence and no cell that stops sight lies on the line to it."""



class Stats(TypedDict):
    """The work that a search took."""
    algorithm: Method
    expanded: int
    """Nodes taken from the open list."""
    generated: int
    """Different nodes put on it."""
    search_us: float
    """The search alone, in microseconds."""



Status: TypeAlias = Literal['found', 'no_path', 'closest', 'gave_up']
"""`found`: the path reaches a goal. `closest`: it ends as near to one as it can. `no_path`: there is none within the limits. `gave_up`: the search was stopped first."""



class StepOptions(TypedDict):
    steps: NotRequired[int | None]
    """How many ticks to plan; 1 by default. The answer equals that of so many calls."""
    obstacles: NotRequired[Sequence[Area] | None]
    """Things that stay, and that routes avoid. Other units are no obstacles: list them with the units."""
    penalties: NotRequired[Sequence[Penalty] | None]
    timeout_ms: NotRequired[int | None]
    """Counted from the request's arrival. The server's own timeout caps it."""
    min_version: NotRequired[int | None]
    """Answers from this version of the map or a later one, such as that of a write to another replica."""



Terrain: TypeAlias = str | float | bool
"""What a cell holds: a character, a name of up to 64 characters, a number or a boolean. The last two may go without quotes: `1`, `1.0` and `"1"` are the same. `other` and `values` are not names."""



Terrains: TypeAlias = Sequence[Terrain]
"""Terrains: strings, numbers or booleans."""



Topology: TypeAlias = Literal['square', 'hex_odd_rows', 'hex_even_rows', 'hex_odd_columns', 'hex_even_columns']
"""The kind of cells: squares (the default), or hexagons. Of those, the rows with an odd or an even y lie half a cell to the right, or the columns with an odd or an even x lie half a cell lower. It is fixed for a map's life."""




Transition = TypedDict('Transition', {
    'from': NotRequired[Terrains],
    'to': NotRequired[Terrains],
    'cost': Cost,})




Transitions: TypeAlias = Sequence[Transition]
"""For each step, the first of these that matches counts. They free no blocked cell, do not apply to links, and are refused with a `size` above 1. A request's list replaces its profile's, which replaces the map's."""



class UnitOptions(TypedDict):
    goal: NotRequired[Goal]
    """Without this or `goals` the unit stays, but steps aside for its team."""
    goals: NotRequired[Sequence[Area] | None]
    """It heads for whichever is cheapest to reach."""
    range: NotRequired[int | None]
    """It has arrived within this many cells of a goal."""
    min_range: NotRequired[int | None]
    """It must also be at least this far from every goal. Without `range`, it flees."""
    range_shape: NotRequired[RangeShape]
    in_sight: NotRequired[bool | None]
    """With `range`: only where it has a line of sight to the goal."""
    closest: NotRequired[bool | None]
    """If it cannot reach its goal, or cannot flee far enough, it gets as near to that as it can."""
    speed: NotRequired[float | None]
    """
    The cost that it covers in a tick: at 0.25, a straight step onto ground of cost 1 lasts 4 ticks. No step is
    shorter than a tick. Without a speed, every step lasts one.
    """
    terrain_slows: NotRequired[bool | None]
    """`false` makes a step last its length divided by `speed`, so that terrain only chooses the route."""
    team: NotRequired[str | None]
    """It makes way only for its own team. Units without one are a team together."""
    yields: NotRequired[bool | None]
    """`false` has it walk its own way, and make way for nobody."""
    solid: NotRequired[bool | None]
    """`false` lets it pass through other units, and them through it."""
    hold: NotRequired[bool | None]
    """It begins no step in this call. Others queue behind it, and go round it if it goes on holding."""
    profile: NotRequired[str | None]
    """One of the map's profiles. The unit's own movement fields win over it."""
    use_links: NotRequired[bool | None]
    """`false` keeps the unit off the map's links."""
    use_fences: NotRequired[bool | None]
    """`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""



class View(TypedDict):
    """What is seen from one point."""
    area: Sequence[int]
    """`[x, y, width, height]` of the square around the point, clipped to the map. It may run over a seam."""
    rows: Sequence[str]
    """A string a row and a character a cell: `1` if it is within the radius and in sight, else `0`."""



class VisibleOptions(TypedDict):
    range_shape: NotRequired[RangeShape]
    obstacles: NotRequired[Sequence[Area] | None]
    """Blocked for this request alone, such as by other units. The cells under a start are exempt."""
    penalties: NotRequired[Sequence[Penalty] | None]
    timeout_ms: NotRequired[int | None]
    """Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it."""
    min_version: NotRequired[int | None]
    """Answers from this version of the map or a later one, such as that of a write to another replica."""
    profile: NotRequired[str | None]
    """One of the map's profiles. The request's own movement fields win over it."""
    use_links: NotRequired[bool | None]
    """`false` keeps the unit off the map's links."""
    use_fences: NotRequired[bool | None]
    """`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""



class VisibleResult(TypedDict):
    map_version: int
    views: Sequence[View]
    """One for each point of `from`."""



Wrap: TypeAlias = Literal['x', 'y', 'both']
"""Along which axes the last cell is beside the first. It is fixed for a map's life."""



class CheckOptions(TypedDict):
    format: NotRequired[CheckFormat]
    """The `format` that the paths were asked for in."""
    obstacles: NotRequired[Sequence[Area] | None]
    """Blocked for this request alone, such as by other units. The cells under a start are exempt."""
    penalties: NotRequired[Sequence[Penalty] | None]
    timeout_ms: NotRequired[int | None]
    """Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it."""
    min_version: NotRequired[int | None]
    """Answers from this version of the map or a later one, such as that of a write to another replica."""
    profile: NotRequired[str | None]
    """One of the map's profiles. The request's own movement fields win over it."""
    use_links: NotRequired[bool | None]
    """`false` keeps the unit off the map's links."""
    use_fences: NotRequired[bool | None]
    """`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""




Ends = TypedDict('Ends', {
    'from': Point,
    'to': Point,
    'cost': NotRequired[float | None],
    'one_way': NotRequired[bool | None],
    'terrain': NotRequired[Terrain],})





Fence = TypedDict('Fence', {
    'from': Point,
    'to': Point,
    'one_way': NotRequired[bool | None],
    'terrain': NotRequired[Terrain],})




class FileOptions(TypedDict):
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    diagonal: NotRequired[Diagonal]
    """As in a JSON body."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    floors: NotRequired[Sequence[Area] | None]
    """Up to 256 areas that only links join, with at least one cell between any two. All else is blocked."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    topology: NotRequired[Topology]
    """As in a JSON body."""
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    ttl_seconds: NotRequired[int | None]
    """Deletes the map this long after its last write or query. 0, the default, keeps it for good."""
    wrap: NotRequired[Wrap]
    """As in a JSON body."""
    format: NotRequired[Literal['json', 'movingai', 'csv', 'text', 'png', 'ldtk', 'tiled']]
    """The file's format, if its bytes do not tell."""
    threshold: NotRequired[float]
    """PNG: a pixel darker than this is terrain 1; 128 if not given."""
    invert: NotRequired[bool]
    """PNG: swaps terrain 0 and 1."""
    colors: NotRequired[bool]
    """PNG: a pixel's terrain is its colour, as `#rrggbb`."""
    alpha: NotRequired[bool]
    """PNG: `true` tells clear pixels from all others, and `false` lays them over white."""
    width: NotRequired[int | None]
    """Needed with a `grid` that is a flat list or one string, or with none."""
    first_line: NotRequired[int]
    """CSV and text: the first line to read, counted from 1."""
    last_line: NotRequired[int]
    """CSV and text: the last line to read."""
    level: NotRequired[str]
    """LDtk: the level to read, if there are several, or `*` for all as one map."""
    layer: NotRequired[str]
    """LDtk: the IntGrid layer to read, if there are several."""
    blocked_layer: NotRequired[Sequence[str]]
    """Tiled: the tiles or shapes of this layer are walls."""
    walkable_layer: NotRequired[Sequence[str]]
    """Tiled: whatever no such layer covers is a wall."""
    blocked_property: NotRequired[Sequence[str]]
    """Tiled: `NAME` or `NAME=VALUE`; whatever has that property is a wall. `A.B` is a member."""
    blocked_class: NotRequired[Sequence[str]]
    """Tiled: layers, tiles and objects of this class are walls."""
    blocked_shapes: NotRequired[bool]
    """Tiled: tiles with collision shapes are walls."""
    walkable_property: NotRequired[Sequence[str]]
    """Tiled: `NAME` or `NAME=VALUE`; a cell where nothing has it is a wall."""
    free_layer: NotRequired[Sequence[str]]
    """Tiled: no rule blocks what this layer covers."""
    ignore_class: NotRequired[Sequence[str]]
    """Tiled: layers, tiles and objects of this class count as not there."""
    terrain_property: NotRequired[str]
    """Tiled: a cell's terrain is this property of its topmost tile or shape."""
    terrain_class: NotRequired[bool]
    """Tiled: a cell's terrain is the class of its topmost tile or shape."""
    terrain_tile: NotRequired[bool]
    """Tiled: a cell's terrain is the id of its topmost tile, as `7` or `TILESET:7`."""
    terrain_set: NotRequired[str]
    """Tiled: a cell's terrain is the colour of its topmost tile in this terrain set."""
    cost_property: NotRequired[str]
    """Tiled: as `terrain_property`, but a number is its own cost and `none` costs 1."""



class FlowFieldOptions(TypedDict):
    range: NotRequired[int | None]
    """A position this many cells from a goal has arrived."""
    min_range: NotRequired[int | None]
    """It must also be at least this far from every goal. Without `range`, the field leads away."""
    range_shape: NotRequired[RangeShape]
    area: NotRequired[Area]
    """The part of the map to answer for. Paths may still leave it."""
    max_cost: NotRequired[float | None]
    """Positions dearer than this get no direction."""
    with_costs: NotRequired[bool | None]
    """Adds `costs` to the answer."""
    with_goal_index: NotRequired[bool | None]
    """Adds `goal_indexes` to the answer."""
    obstacles: NotRequired[Sequence[Area] | None]
    """Blocked for this request alone, such as by other units. The cells under a start are exempt."""
    penalties: NotRequired[Sequence[Penalty] | None]
    timeout_ms: NotRequired[int | None]
    """Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it."""
    min_version: NotRequired[int | None]
    """Answers from this version of the map or a later one, such as that of a write to another replica."""
    profile: NotRequired[str | None]
    """One of the map's profiles. The request's own movement fields win over it."""
    use_links: NotRequired[bool | None]
    """`false` keeps the unit off the map's links."""
    use_fences: NotRequired[bool | None]
    """`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""



Grid: TypeAlias = Sequence[Terrains] | Terrains
"""The rows, from the top: each a string with a character a cell, or each a list of terrains. An upload may also have one flat list of terrains, or one string, which `width` cuts into rows."""



class ImportCause(TypedDict):
    """Why a map file was refused, for a program that words its own questions."""
    kind: str
    """
    `empty_file`, `broken_file`, `not_a_map`, `missing_file`, `ambiguous_file`, `project_needed`, `option_needed`,
    `unmatched_option` or `costs_needed`. More may be added.
    """
    finding: str
    """What is wrong, for a person to read. Unlike `detail`, it names no parameter and gives no advice about requests."""
    file: NotRequired[str]
    """The file beside the map that is at fault, as the map names it."""
    options: NotRequired[Sequence[str]]
    """The query parameters of which one would settle it, or the one that matched nothing."""
    terrains: NotRequired[Sequence[ImportTerrain]]
    """With `costs_needed`: all the terrains of the map, up to 1,000."""




Link = TypedDict('Link', {
    'from': Point,
    'to': Point,
    'cost': float,
    'one_way': NotRequired[bool | None],
    'terrain': NotRequired[Terrain],})





LinkStep = TypedDict('LinkStep', {
    'from': Point,
    'to': Point,})




class MatrixOptions(TypedDict):
    range: NotRequired[int | None]
    """A path may end this many cells from its goal."""
    min_range: NotRequired[int | None]
    """It ends at least this far from its goal."""
    range_shape: NotRequired[RangeShape]
    max_cost: NotRequired[float | None]
    """Dearer pairs count as having no path."""
    movement_points: NotRequired[MovementPoints]
    obstacles: NotRequired[Sequence[Area] | None]
    """Blocked for this request alone, such as by other units. The cells under a start are exempt."""
    penalties: NotRequired[Sequence[Penalty] | None]
    timeout_ms: NotRequired[int | None]
    """Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it."""
    min_version: NotRequired[int | None]
    """Answers from this version of the map or a later one, such as that of a write to another replica."""
    profile: NotRequired[str | None]
    """One of the map's profiles. The request's own movement fields win over it."""
    use_links: NotRequired[bool | None]
    """`false` keeps the unit off the map's links."""
    use_fences: NotRequired[bool | None]
    """`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""



class MatrixResult(TypedDict):
    map_version: int
    costs: NotRequired[Sequence[Sequence[float | None]]]
    """A row for each start and a column for each goal; null where there is no path. Left out with `limit`."""
    nearest: NotRequired[Sequence[Sequence[NearGoal]]]
    """With `limit`: for each start its nearest goals, by cost and then by index."""



class Move(TypedDict):
    path: Sequence[Point]
    """
    The cell that the unit holds now, and after each tick. It holds the cell on which a step ends from the tick in
    which that step begins.
    """
    times: NotRequired[Sequence[Sequence[float]]]
    """
    Only for a unit with a `speed`: `[start, end]` for each step that begins in this call, in ticks from the call's
    start. Draw the unit moving evenly from cell to cell between the two.
    """
    status: MoveStatus
    blocked_by: NotRequired[int]
    """Only if it is `blocked`: the index of the unit before which it stands."""
    memo: str
    """To be sent back with the unit in the next call."""



class MovesResult(TypedDict):
    """A move for each unit, in the same order."""
    map_version: int
    moves: Sequence[Move]



class NearestOptions(TypedDict):
    reachable_from: NotRequired[Point]
    """Counts only positions that a unit can walk to from here."""
    obstacles: NotRequired[Sequence[Area] | None]
    """Blocked for this request alone, such as by other units. The cells under a start are exempt."""
    penalties: NotRequired[Sequence[Penalty] | None]
    timeout_ms: NotRequired[int | None]
    """Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it."""
    min_version: NotRequired[int | None]
    """Answers from this version of the map or a later one, such as that of a write to another replica."""
    profile: NotRequired[str | None]
    """One of the map's profiles. The request's own movement fields win over it."""
    use_links: NotRequired[bool | None]
    """`false` keeps the unit off the map's links."""
    use_fences: NotRequired[bool | None]
    """`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""



class NearestResult(TypedDict):
    map_version: int
    at: Point | None



class Paint(TypedDict):
    """Gives cells new terrain, which the map's costs must cover. It has `area` and `terrain`, or else `at` and `grid`."""
    area: NotRequired[Area]
    """Is filled with `terrain`."""
    terrain: NotRequired[Terrain]
    at: NotRequired[Point]
    """Where the first cell of `grid` goes."""
    grid: NotRequired[Grid]
    """A block of rows."""



Path: TypeAlias = Sequence[Point]
"""Positions from the start to the end, both included."""



class PathOptions(TypedDict):
    range: NotRequired[int | None]
    """Stops within this many cells of a goal. The goal may then be blocked."""
    min_range: NotRequired[int | None]
    """Ends at least this far from every goal. Without `range`, the unit flees."""
    range_shape: NotRequired[RangeShape]
    in_sight: NotRequired[bool | None]
    """With `range`: stops only where there is a line of sight to the goal."""
    closest: NotRequired[bool | None]
    """If no goal can be reached, goes as near to one as possible."""
    pass_only: NotRequired[Sequence[Area] | None]
    """Areas that may be crossed, but where the path does not end, such as allies. The start is exempt."""
    stop_at: NotRequired[Sequence[Area] | None]
    """
    Areas that may be entered but not left, such as zones of control. The start is exempt. With
    `movement_points`, entering one spends the rest of the turn, and the path may go on in the next.
    """
    turn_cost: NotRequired[float | None]
    """Added to `cost` at each change of direction. `jps` and a trace refuse it."""
    heading: NotRequired[int | None]
    """Where the unit faces at its start: 1 is up, then clockwise. Without it, the first step is no turn."""
    movement_points: NotRequired[MovementPoints]
    max_cost: NotRequired[float | None]
    """Finds no path dearer than this."""
    max_expanded: NotRequired[int | None]
    """Gives up after expanding this many nodes."""
    algorithm: NotRequired[Algorithm]
    weight: NotRequired[float | None]
    """Accepts a path up to this many times the least cost, to search less."""
    format: NotRequired[PathFormat]
    max_steps: NotRequired[int | None]
    """Cuts `path` after this many steps. `cost` and `steps` still describe all of it."""
    stats: NotRequired[bool | None]
    """`false` leaves `stats` out of the answer."""
    obstacles: NotRequired[Sequence[Area] | None]
    """Blocked for this request alone, such as by other units. The cells under a start are exempt."""
    penalties: NotRequired[Sequence[Penalty] | None]
    timeout_ms: NotRequired[int | None]
    """Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it."""
    min_version: NotRequired[int | None]
    """Answers from this version of the map or a later one, such as that of a write to another replica."""
    profile: NotRequired[str | None]
    """One of the map's profiles. The request's own movement fields win over it."""
    use_links: NotRequired[bool | None]
    """`false` keeps the unit off the map's links."""
    use_fences: NotRequired[bool | None]
    """`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""



class PathResult(TypedDict):
    """A path, or why there is none."""
    status: Status
    reason: NotRequired[Reason]
    """Left out if `status` is `found`."""
    path: NotRequired[Path]
    """Empty if there is no path, and left out with the formats `digits` and `none`."""
    digits: NotRequired[str]
    """With `format: digits`: a digit a step (`1` is up, then clockwise to `8`), and `(x,y)` for the far end of a link."""
    cost: float | None
    """Null if there is no path."""
    steps: int | None
    """Null if there is no path."""
    length: NotRequired[float | None]
    """With `format: smooth`: the summed length of the lines of `path` in cells, or null if there is no path."""
    goal_index: NotRequired[int]
    """Which of `goals` the path leads to."""
    turn_ends: NotRequired[Sequence[Point]]
    """With `movement_points`: where the unit stands at the end of each turn, up to the one in which it arrives."""
    map_version: int
    """The version of the map that was searched."""
    stats: NotRequired[Stats]
    """Left out with `stats: false`."""



class Problem(TypedDict):
    """Why a request was refused (RFC 9457). A refused request changes nothing."""
    status: int
    """The HTTP status."""
    code: ProblemCode
    title: str
    """The code in words."""
    detail: str
    """The cause, for a person to read."""
    pointer: NotRequired[str]
    """A JSON pointer into the request, if one field is at fault."""
    choices: NotRequired[Sequence[ImportChoice]]
    """With `import_rule_needed`: the query parameters that would select something in the file."""
    cause: NotRequired[ImportCause]



class Profile(TypedDict):
    """How one kind of unit moves. What it leaves out comes from the map."""
    use_links: NotRequired[bool | None]
    """`false` keeps the unit off the map's links."""
    use_fences: NotRequired[bool | None]
    """`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""



Profiles: TypeAlias = Mapping[str, Profile]
"""Movement rules by name, which a query picks with `profile`."""



class ReachableOptions(TypedDict):
    with_parents: NotRequired[bool | None]
    """Adds to each cell the index of the one before it on a cheapest path."""
    stop_at: NotRequired[Sequence[Area] | None]
    """
    Areas that may be entered but not left, such as zones of control. The start is exempt. With
    `movement_points`, entering one spends the rest of the turn, and the unit may go on in the next.
    """
    movement_points: NotRequired[MovementPoints]
    obstacles: NotRequired[Sequence[Area] | None]
    """Blocked for this request alone, such as by other units. The cells under a start are exempt."""
    penalties: NotRequired[Sequence[Penalty] | None]
    timeout_ms: NotRequired[int | None]
    """Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it."""
    min_version: NotRequired[int | None]
    """Answers from this version of the map or a later one, such as that of a write to another replica."""
    profile: NotRequired[str | None]
    """One of the map's profiles. The request's own movement fields win over it."""
    use_links: NotRequired[bool | None]
    """`false` keeps the unit off the map's links."""
    use_fences: NotRequired[bool | None]
    """`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""



class ReachableResult(TypedDict):
    map_version: int
    cells: Sequence[ReachedCell]
    """Cheapest first, then in reading order. The start is one of them."""



class RegionsOptions(TypedDict):
    points: NotRequired[Sequence[Point] | None]
    """Answers with only the regions of these, and adds `region_of`."""
    with_labels: NotRequired[bool | None]
    """Adds `labels` to the answer."""
    area: NotRequired[Area]
    """The part of the map that `labels` covers."""
    sample: NotRequired[int | None]
    """Adds to each region this many different positions of it, drawn at random, or all if it has fewer."""
    seed: NotRequired[int | None]
    """The same seed on the same version gives the same samples. Without one, they differ each time."""
    obstacles: NotRequired[Sequence[Area] | None]
    """Blocked for this request alone, such as by other units. The cells under a start are exempt."""
    penalties: NotRequired[Sequence[Penalty] | None]
    timeout_ms: NotRequired[int | None]
    """Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it."""
    min_version: NotRequired[int | None]
    """Answers from this version of the map or a later one, such as that of a write to another replica."""
    profile: NotRequired[str | None]
    """One of the map's profiles. The request's own movement fields win over it."""
    use_links: NotRequired[bool | None]
    """`false` keeps the unit off the map's links."""
    use_fences: NotRequired[bool | None]
    """`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""



class SightOptions(TypedDict):
    obstacles: NotRequired[Sequence[Area] | None]
    """Blocked for this request alone, such as by other units. The cells under a start are exempt."""
    penalties: NotRequired[Sequence[Penalty] | None]
    timeout_ms: NotRequired[int | None]
    """Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it."""
    min_version: NotRequired[int | None]
    """Answers from this version of the map or a later one, such as that of a write to another replica."""
    profile: NotRequired[str | None]
    """One of the map's profiles. The request's own movement fields win over it."""
    use_links: NotRequired[bool | None]
    """`false` keeps the unit off the map's links."""
    use_fences: NotRequired[bool | None]
    """`false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""



class BatchEntry(TypedDict):
    """The answer to one query of a batch, or only `status` and `error`."""
    status: Literal['found', 'no_path', 'closest', 'gave_up', 'error']
    """As for one path, or `error` if the query was refused."""
    reason: NotRequired[Reason]
    """Left out if `status` is `found`."""
    path: NotRequired[Path]
    """Empty if there is no path, and left out with the formats `digits` and `none`."""
    digits: NotRequired[str]
    """With `format: digits`: a digit a step (`1` is up, then clockwise to `8`), and `(x,y)` for the far end of a link."""
    cost: NotRequired[float | None]
    """Null if there is no path."""
    steps: NotRequired[int | None]
    """Null if there is no path."""
    length: NotRequired[float | None]
    """With `format: smooth`: the summed length of the lines of `path` in cells, or null if there is no path."""
    goal_index: NotRequired[int]
    """Which of `goals` the path leads to."""
    turn_ends: NotRequired[Sequence[Point]]
    """With `movement_points`: where the unit stands at the end of each turn, up to the one in which it arrives."""
    map_version: NotRequired[int]
    """The version of the map that was searched."""
    stats: NotRequired[Stats]
    """Left out with `stats: false`."""
    error: NotRequired[Problem]



class BatchResult(TypedDict):
    """One result for each query, in the same order."""
    map_version: int
    results: Sequence[BatchEntry]



class FlowFieldResult(TypedDict):
    map_version: int
    directions: Sequence[str]
    """
    A string a row and a character a position: `1` for up, then clockwise to `8`; `0` for arrived; `L` for a
    link; `.` for blocked or no path.
    """
    links: Sequence[LinkStep]
    costs: NotRequired[Sequence[Sequence[float | None]]]
    """With `with_costs`: by row, the cost from each position to the goal, or null where there is no path."""
    goal_indexes: NotRequired[Sequence[Sequence[int | None]]]
    """With `with_goal_index`: by row, the goal that each position's directions lead to, or null."""



class MapEdit(TypedDict):
    """Changes to a map, applied whole or not at all. Removals come before additions."""
    set: NotRequired[Sequence[Paint] | None]
    """Applied in order."""
    costs: NotRequired[Costs]
    """Merged into the map's, before `set`."""
    profiles: NotRequired[Profiles]
    """Replaces all of the map's profiles."""
    remove_links: NotRequired[Sequence[Ends] | None]
    add_links: NotRequired[Sequence[Link] | None]
    """Each replaces any link with the same ends."""
    remove_fences: NotRequired[Sequence[Ends] | None]
    add_fences: NotRequired[Sequence[Fence] | None]
    """Each replaces any fence with the same ends."""
    ttl_seconds: NotRequired[int | None]
    """The map's new lifetime after its last write or query; 0 keeps it for good."""



class MapInfo(TypedDict):
    """One version of a stored map, without its cells."""
    id: str
    version: int
    """Rises with each write and is never used again. It is also the `ETag`."""
    width: int
    height: int
    origin: Point
    topology: Topology
    wrap: NotRequired[Wrap | None]
    floors: NotRequired[Sequence[Area]]
    """Left out if there are none, and out of listings."""
    blocked_cells: int
    """How many cells the map's own costs block."""
    costs: NotRequired[Costs]
    """Left out of listings."""
    transitions: NotRequired[Transitions]
    """Left out if there are none, and out of listings."""
    diagonal: Diagonal
    straight_cost: float
    diagonal_cost: float
    size: int
    transparent: NotRequired[Terrains]
    """Left out if it is empty, and out of listings."""
    opaque: NotRequired[Terrains]
    """Left out if it is empty, and out of listings."""
    obstacles_stop_sight: NotRequired[bool]
    """Left out if it is true, and out of listings."""
    profiles: NotRequired[Profiles]
    """Left out of listings."""
    expires_at: str | None
    """When the map will be deleted unless it is written or queried first."""
    index: IndexState



class MapList(TypedDict):
    """One page of the stored maps, in the order of their ids."""
    maps: Sequence[MapInfo]
    next: str | None
    """Pass it as `after` for the next page; null on the last."""



class MapUpload(TypedDict):
    """A map: `grid`, or else `width` and `height`."""
    grid: NotRequired[Grid]
    """The cells."""
    width: NotRequired[int | None]
    """Needed with a `grid` that is a flat list or one string, or with none."""
    height: NotRequired[int | None]
    """Needed without `grid`."""
    blocked: NotRequired[Sequence[Area] | None]
    """Without `grid`: these areas hold terrain 1, and all else terrain 0."""
    origin: NotRequired[Point]
    """The coordinates of the first cell; `[0, 0]` if not given."""
    topology: NotRequired[Topology]
    wrap: NotRequired[Wrap]
    floors: NotRequired[Sequence[Area] | None]
    """Up to 256 areas that only links join, with at least one cell between any two. All else is blocked."""
    profiles: NotRequired[Profiles]
    """Movement rules by name, which a query picks with `profile`."""
    links: NotRequired[Sequence[Link] | None]
    fences: NotRequired[Sequence[Fence] | None]
    ttl_seconds: NotRequired[int | None]
    """Deletes the map this long after its last write or query. 0, the default, keeps it for good."""
    diagonal: NotRequired[Diagonal]
    straight_cost: NotRequired[float | None]
    """The length of a straight step; 1 by default. A step costs its length times the cost of the position entered."""
    diagonal_cost: NotRequired[float | None]
    """The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given."""
    costs: NotRequired[Costs]
    """
    A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
    Any other costs are laid over the map's, key by key.
    """
    transitions: NotRequired[Transitions]
    """Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's."""
    size: NotRequired[int | None]
    """The unit covers a square of this many cells a side; 1 by default. Its position is the top left one."""
    transparent: NotRequired[Terrains]
    """
    Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
    map's.
    """
    opaque: NotRequired[Terrains]
    """Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does."""
    obstacles_stop_sight: NotRequired[bool | None]
    """`false` lets sight pass through `obstacles`."""



class TickAnswer(TypedDict):
    """Has one key: the request's, with the answer of the route of that name, or else `error`."""
    check: NotRequired[CheckResult]
    error: NotRequired[Problem]
    flow_field: NotRequired[FlowFieldResult]
    line_of_sight: NotRequired[SightResult]
    matrix: NotRequired[MatrixResult]
    moves: NotRequired[MovesResult]
    nearest: NotRequired[NearestResult]
    packed_moves: NotRequired[PackedMovesResult]
    path: NotRequired[PathResult]
    paths: NotRequired[BatchResult]
    reachable: NotRequired[ReachableResult]
    regions: NotRequired[RegionsResult]
    visible: NotRequired[VisibleResult]



class TickResult(TypedDict):
    """One answer for each request, in the same order."""
    map_version: int
    """The version that the edit made, if there was one. Every answer is of this version."""
    answers: Sequence[TickAnswer]

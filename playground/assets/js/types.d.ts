// The shapes that the playground reads from the API. openapi.yaml has them in full.

type Point = [x: number, y: number];
type Area = [x: number, y: number, width: number, height: number];
/** `"values": true` marks a table laid over `"costs": "values"`. */
type CostTable = Record<string, number | "blocked" | true>;
type Costs = CostTable | "values";

interface Movement {
  costs?: Costs;
  diagonal?: string;
  straight_cost?: number;
  size?: number;
}

interface MapInfo extends Required<Movement> {
  id: string;
  version: number;
  width: number;
  height: number;
  origin: Point;
  topology: string;
  wrap: string | null;
  floors?: Upload["floors"];
  expires_at: string | null;
  profiles?: Record<string, Movement>;
}

/** A link or a fence. */
interface Ends {
  from: Point;
  to: Point;
  one_way?: boolean;
  cost?: number;
  terrain?: string | number | boolean | null;
}

interface Upload extends Movement {
  grid: (string | (string | number | boolean)[])[];
  diagonal_cost?: number;
  topology?: string;
  wrap?: string;
  links?: Ends[];
  fences?: Ends[];
  /** A floor of one cell may be written as a point. */
  floors?: (Area | Point)[] | null;
}

interface TraceNode {
  at: Point;
  g: number;
  h: number;
  f: number;
}
interface Expansion extends TraceNode {
  opened: TraceNode[];
  improved: TraceNode[];
}

interface PathResult {
  status: "found" | "no_path" | "closest" | "gave_up";
  reason?: string;
  path: Point[];
  cost: number | null;
  steps: number | null;
  turn_ends?: Point[];
  stats: { algorithm: string; expanded: number; search_us: number };
  trace?: Expansion[];
}

interface Move {
  path: Point[];
  times?: [start: number, end: number][];
  status: string;
  blocked_by?: number;
  memo: string;
}

/** What is in sight: a string for each row of `area`, with `1` for a cell that is. */
interface Sight {
  area: Area;
  rows: string[];
}

/** For each row of `area`, the region of each position, or null where it is blocked. */
interface Regions {
  area: Area;
  labels: (number | null)[][];
  /** How many regions the whole map has. */
  count: number;
}

/** A rule that a refused import could be given: `option` is its query parameter. */
interface Choice {
  option: string;
  value: string;
  count: number | null;
}
/** Why a map file was refused. */
interface Cause {
  kind: string;
  finding: string;
  file?: string;
  options?: string[];
  terrains?: { terrain: string; label?: string; cost?: string }[];
}
interface Problem {
  code: string;
  detail: string;
  pointer?: string;
  choices?: Choice[];
  cause?: Cause;
}

// The page's own.

type View = "walk" | "crowd" | "steps";

interface Rules {
  profile: string;
  diagonal: string;
  size: number;
  algorithm: string;
  closest: boolean;
  turnCost: number;
  /** How far to get from the flag; 0 to walk to it. */
  flee: number;
  /** The movement points of each turn; 0 for a game without turns. */
  points: number;
  /** How many of them are gone in this turn. */
  spent: number;
  /** Whether whatever is left pays for any one step. */
  anyStep: boolean;
}

/** All that was said about an import, from which its form can be shown again. */
interface Import {
  /** The map, then the files beside it. */
  files: File[];
  /** What the server has offered to choose from. */
  choices: Choice[];
  /** The rows of the table of costs, as they were typed. */
  costs: CostRow[];
  /** The query string. */
  options: string[][];
}

interface CostRow {
  terrain: string;
  cost: string;
  /** The cost that the form filled in. */
  usual?: string;
  /** What the editor calls it. */
  label?: string;
}

declare function SwaggerUIBundle(options: object): void;

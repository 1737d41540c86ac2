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
  expires_at: string | null;
  profiles?: Record<string, Movement>;
}

/** A link or a fence. */
interface Ends {
  from: Point;
  to: Point;
  one_way?: boolean;
}

interface Upload extends Movement {
  grid: (string | (string | number | boolean)[])[];
  diagonal_cost?: number;
  links?: Ends[];
  fences?: Ends[];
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
  stats: { algorithm: string; expanded: number; search_us: number };
  trace?: Expansion[];
}

/** A rule that a refused import could be given: `option` is its query parameter. */
interface Choice {
  option: string;
  value: string;
  count: number | null;
}
interface Problem {
  code: string;
  detail: string;
  choices?: Choice[];
}

type View = "walk" | "steps";

declare function SwaggerUIBundle(options: object): void;

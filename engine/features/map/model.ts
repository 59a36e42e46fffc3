// What the risk map draws. The webview reads these types too, so this file imports nothing.

/** A file of the workspace. */
export interface Place {
  /** The absolute path of its workspace folder. */
  root: string;
  /** Relative to `root`, with `/`. */
  path: string;
}

/** A file, or with `symbol` a function in it. */
export interface Subject extends Place {
  symbol?: string;
  line?: number;
}

export interface MapFinding {
  line: number;
  reason: string;
  /** The detector that reported it, or "model". */
  source: string;
}

export interface MapFile {
  /** The index of its root, a slash, and its path. */
  id: string;
  lines: number;
  test?: true;
  /** A script, a config or the like. */
  tooling?: true;
  /** Absent where the file has no score; `problem` then says why. */
  density?: number;
  priority?: number;
  signals: string[];
  /** "9 commits and 4 fixes in the last year". */
  history?: string;
  findings?: MapFinding[];
  /** Why it was not analysed, or not in full. */
  problem?: string;
}

export interface ProjectSummary {
  roots: { name: string; folder: string }[];
  /** The word for each score from `from` up, highest first. */
  levels: { word: string; from: number }[];
  /** False while only structure is known: findings and priority are still to come. */
  complete: boolean;
  /** What priority lacks of git history, and why. */
  historyGaps: string[];
  /** What was left out on purpose, in words: "12 tests". */
  leftOut: string[];
  warnings: string[];
}

/** The whole project, or what changed since the last update. */
export interface ProjectUpdate {
  summary: ProjectSummary;
  whole: boolean;
  files: MapFile[];
  removed: string[];
}

export interface MapFunction {
  name: string;
  line: number;
  startLine: number;
  endLine: number;
  /** Without those of the named functions inside it. */
  lines: number;
  density: number;
  signals: string[];
}

export interface FileFunctions extends Place {
  functions: MapFunction[];
}

export interface Neighbour extends Subject {
  test?: true;
  /** How it is linked, unless by a plain import or call: "types only", "renders". */
  link?: string;
  /** The link is not followed when the code runs. */
  typeOnly?: true;
}

export interface Side {
  /** Production code first. */
  listed: Neighbour[];
  total: number;
  tests: number;
}

export interface Neighbourhood {
  subject: Subject;
  /** Importers of a file, or callers of a function. */
  incoming: Side;
  outgoing: Side;
  /** What the picture may lack. */
  notes: string[];
}

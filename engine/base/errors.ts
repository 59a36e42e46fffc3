/** What the user can do. A string holds in every host. The other forms need an argument or a variable, which a host may lack. */
export type WayOut = string | { give: string } | { lower: string } | { raise: string };

/** Why a request cannot be met, as plain data. */
export interface Problem {
  /** What is at fault. `state` is the project or the machine as they stand. */
  kind: 'argument' | 'git' | 'provider' | 'state';
  /** The tool's parameter that holds the bad value. */
  parameter?: string;
  /** Whole sentences that hold in every host. */
  cause: string;
  /** Alternatives, each a clause in lower case. */
  waysOut?: WayOut[];
  /** Another program's own account. */
  detail?: string;
}

/** How a host puts a problem to its user. */
export type Wording = (problem: Problem) => string;

const clause = (way: WayOut): string => (typeof way === 'string' ? way : Object.entries(way).flat().join(' '));

/** The wording for those who pass arguments: agents and the command line. */
export const explain: Wording = ({ parameter, cause, waysOut = [], detail }) => {
  const ways = waysOut.map((way, i) => (i > 0 && i === waysOut.length - 1 ? 'or ' : '') + clause(way)).join(', ');
  const advice = ways && `${ways.charAt(0).toUpperCase()}${ways.slice(1)}.`;
  return [parameter && `${parameter}:`, cause, advice, detail && `(${detail})`].filter(Boolean).join(' ');
};

/** A request that cannot be met. Decide by `problem`, never by the message. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problem: Problem;

  constructor(given: Problem | string) {
    const problem: Problem = typeof given === 'string' ? { kind: 'state', cause: given } : given;
    super(explain(problem));
    this.problem = problem;
  }
}

export function badArgument(parameter: string | undefined, cause: string, ...waysOut: WayOut[]): InputError {
  return new InputError({ kind: 'argument', parameter, cause, waysOut });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Not by `instanceof`, which an error from another context fails, such as a script's time-out. */
export function codeOf(error: unknown): string | undefined {
  const { code } = (error ?? {}) as { code?: unknown };
  return typeof code === 'string' ? code : undefined;
}

const DISK_PROBLEMS: Record<string, string> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EACCES: 'cannot be read: permission denied',
  EPERM: 'cannot be read: permission denied',
  EISDIR: 'is a folder, not a file',
  ELOOP: 'is a link that leads back to itself',
  ENAMETOOLONG: 'has a path that is too long for this system',
};

/** Why a path could not be read, worded to follow the path: "does not exist". */
export function diskProblem(error: unknown): string {
  return DISK_PROBLEMS[codeOf(error) ?? ''] ?? `cannot be read: ${messageOf(error)}`;
}

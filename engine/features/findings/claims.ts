import type { Question } from '../../semantics/effects/questions';
import type { CalleeRef, FunctionSummary } from '../../semantics/effects/summary';
import type { Behaviour } from '../../semantics/libraries/library';
import type { Tier } from './finding';

/** What must be true of a called function. `index` is that of an argument, and `given` their number. */
export type CalleeQuestion =
  | Question
  /** Nothing shows that its result is always there. */
  | { kind: 'fallible' }
  /** It can return, or does so although an argument is missing. With `assumed`, so does a function that we cannot read. */
  | { kind: 'returns'; assumed?: true }
  | { kind: 'accepts'; index: number; assumed?: true }
  /** It is a library's search for one record. */
  | { kind: 'misses' }
  /** It is not among the functions that we can read. */
  | { kind: 'unread' }
  | { kind: 'misfits'; given: number };

export type CalleeCondition = CalleeQuestion & {
  callee: CalleeRef;
  /** Of a method that the file calls many times: how many. */
  uses?: number;
  /** How many arguments the call has, where the callee's answer may not hold for fewer than it takes. */
  given?: number;
  /** TypeScript accepts the mistake, so a package's types are worth asking in a TypeScript file too. */
  compiles?: boolean;
};

export type ProjectCondition =
  /** The callee at this reference is a library's API that has the fact. */
  | { kind: 'api'; reference: number; fact: keyof Behaviour }
  /** The manifests ask for an older major version of the package, and for none of the `or` packages. */
  | { kind: 'older'; package: string; major: number; or: string[] }
  /** No subclass, assignment or mixin gives any class this member. */
  | { kind: 'no-member'; name: string }
  /** With `inPage`, the file may be a page's script, which sees each element's id as a global. */
  | { kind: 'no-global'; name: string; inPage?: true }
  /** Some caller in another file lets a rejection of the function named on this line through, or none is known. */
  | { kind: 'uncaught'; line: number }
  | { kind: 'not-exported'; specifier: string; name: string; via: 'import' | 'require' };

/** What must hold elsewhere in the project for a claim to become a finding. */
export type Condition = CalleeCondition | ProjectCondition;

/** A finding as far as one file's text can show it. */
export interface Claim {
  detector: string;
  line: number;
  column: number;
  endColumn: number;
  /** What its id is made from. */
  anchor: string;
  score: number;
  tier?: Tier;
  cause?: string;
  reason: string;
  evidence?: [line: number, note: string][];
  when?: Condition[];
}

export interface GlobalNames {
  /** Globals that the file declares or assigns. */
  created: string[];
  /** Names that it reads and that neither it nor any runtime declares. */
  read: string[];
}

/** The `summaries` layer: what the claims of other files are settled against. */
export interface FileSummaries {
  functions: FunctionSummary[];
  globals: GlobalNames;
  /** The lines of the calls whose rejection is caught. */
  caught: number[];
}

/** The `claims` layer. */
export interface FileClaims {
  claims: Claim[];
  /** What ignore comments silence, each as a line, a space and a detector. */
  ignored?: string[];
  /** Detectors that did not finish, each with the cause. */
  failures?: [detector: string, cause: string][];
  /** The lines of the functions that the flow analysis gave up on. */
  abandoned?: number[];
  /** Ignore comments that name no detector. */
  unknownIgnores?: [line: number, name: string][];
}

declare module '../../store/layer' {
  interface Layers {
    summaries: FileSummaries;
    claims: FileClaims;
  }
}

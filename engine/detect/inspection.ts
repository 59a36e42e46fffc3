import type { CalleeRef, FunctionSummary } from '../flow/summary';
import type { DetectorName } from './catalog';

/** What must hold elsewhere in the project for a claim to become a finding. */
export type Condition =
  /** No file creates this global. */
  { kind: 'no-global'; name: string } | { kind: 'promise'; callee: CalleeRef };

/** A finding as far as one file's text can show it. */
export interface Claim {
  detector: DetectorName;
  line: number;
  column: number;
  endColumn: number;
  score: number;
  reason: string;
  evidence?: [line: number, note: string][];
  when?: Condition;
}

export interface GlobalNames {
  /** Globals that the file declares or assigns. */
  created: string[];
  /** Names that it reads and that neither it nor any runtime declares. */
  read: string[];
}

/** The `inspection` layer. */
export interface Inspection {
  claims: Claim[];
  functions: FunctionSummary[];
  globals: GlobalNames;
  /** Detectors that did not finish, each with the cause. */
  failures?: [detector: DetectorName, cause: string][];
  /** Ignore comments that name no detector. */
  unknownIgnores?: [line: number, name: string][];
}

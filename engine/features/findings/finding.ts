export const PATTERNS = [
  'race_condition',
  'null_reference',
  'off_by_one',
  'async_misuse',
  'resource_leak',
  'unhandled_error',
  'undefined_name',
  'type_mismatch',
  'logic_error',
  'none',
  'unknown',
] as const;

export type Pattern = (typeof PATTERNS)[number];

/** A score from here up is actionable. */
export const ACTIONABLE_SCORE = 0.7;

export interface Evidence {
  file: string;
  line: number;
  note: string;
}

export interface Finding {
  detector: string;
  pattern: Pattern;
  line: number;
  /** The 1-based columns of the name involved, the end exclusive. */
  column?: number;
  endColumn?: number;
  score: number;
  /** True for a firm finding, false for a lead. */
  actionable: boolean;
  reason: string;
  evidence: Evidence[];
}

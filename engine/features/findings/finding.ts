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

/**
 * What is known, strongest first. A `failure` has a path that fails. In a `contradiction` the code disagrees with itself,
 * and nothing shows that it can fail. A `lead` has the shape of a bug.
 */
export const TIERS = ['failure', 'contradiction', 'lead'] as const;

export type Tier = (typeof TIERS)[number];

const BELOW_ACTIONABLE = 0.65;

/**
 * A finding's tier, with a score that agrees with it: only a failure is actionable. Without a `stated` tier the score
 * decides. A `limit` on the score that is below the gate is a doubt, and leaves a lead whatever was stated.
 */
export function grade(score: number, stated?: Tier, limit = 1): Pick<Finding, 'tier' | 'score' | 'actionable'> {
  const claimed = stated === 'contradiction' || stated === 'lead' ? stated : score >= ACTIONABLE_SCORE && 'failure';
  const tier = claimed && limit >= ACTIONABLE_SCORE ? claimed : 'lead';
  const actionable = tier === 'failure';
  const capped = Math.min(score, limit);
  return { tier, score: actionable || capped < ACTIONABLE_SCORE ? capped : BELOW_ACTIONABLE, actionable };
}

export interface Evidence {
  file: string;
  line: number;
  note: string;
}

export interface Finding {
  /** Unique in the project, and the same while lines shift. See `withIds`. */
  id: string;
  tier: Tier;
  detector: string;
  pattern: Pattern;
  line: number;
  /** The 1-based columns of the name involved, the end exclusive. */
  column?: number;
  endColumn?: number;
  score: number;
  /** True for a failure, also called a firm finding. */
  actionable: boolean;
  reason: string;
  evidence: Evidence[];
  /** What this finding shares with others that one fix would mend, in words. Equal texts are one cause. */
  cause?: string;
}

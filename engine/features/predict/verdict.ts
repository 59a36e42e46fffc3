import type { Finding, Pattern } from '../findings';
import { rounded } from '../ranking';
import type { ProviderId } from './providers';
import type { Prediction } from './quote-check';

export const STATUSES = ['actionable', 'uncertain', 'none', 'unavailable'] as const;

/** The part of a verdict that says what was found. */
export interface Judgement extends Prediction {
  status: (typeof STATUSES)[number];
  checked: string[];
  /** All but the strongest. */
  findings?: Prediction[];
  error?: string;
}

export interface Verdict extends Judgement {
  /** Relative to its project. */
  file: string;
  /** That project, where it is not the first root. */
  root?: string;
  localFindings: Finding[];
  omittedLocalFindings?: number;
  combinedScore: number;
  staticRisk: number;
  logRisk?: number;
  viaProvider: ProviderId;
  model?: string;
  cached?: true;
  truncated?: string;
  lookups?: string[];
  /** How many secrets were masked in the prompt. */
  masked?: number;
  parseError?: string;
  logError?: string;
  warnings?: string[];
}

const blank = (pattern: Pattern, reason: string): Prediction => ({
  actionable: false,
  pattern,
  score: 0,
  line: null,
  reason,
});

/** `predictions` come strongest first. `clean` is the reason to give when there are none. */
export function judge(predictions: readonly Prediction[], checked: string[], clean: string): Judgement {
  const [strongest, ...others] = predictions;
  if (!strongest) return { status: 'none', ...blank('none', clean), checked };
  const status = strongest.actionable ? 'actionable' : 'uncertain';
  return { status, ...strongest, checked, findings: others.length > 0 ? others : undefined };
}

export function unavailable(error: string): Judgement {
  const reason = 'The file was not reviewed. This is not a clean result.';
  return { status: 'unavailable', ...blank('unknown', reason), checked: [], error };
}

export function asPrediction({ id, tier, pattern, score, line, reason, actionable }: Finding): Prediction {
  return { id, tier, pattern, score: rounded(score), line, reason, actionable };
}

export function combinedScore(score: number, staticRisk: number, logRisk?: number): number {
  const fromCode = 0.9 * score + 0.1 * staticRisk;
  return rounded(logRisk === undefined ? fromCode : 0.85 * fromCode + 0.15 * logRisk);
}

import type { Metrics } from '../../syntax/metrics';

export interface Risk {
  riskScore: number;
  riskDensity: number;
}

/** Opening a file or a function has a fixed cost, in lines. Without it, tiny ones fill the top of the list. */
const FILE_COST = 100;
const FUNCTION_COST = 30;

/** The amount and the concentration of signals at which each score is 0.5. */
const HALF_SCORE = 100;
const HALF_FUNCTION_SCORE = 25;
const HALF_DENSITY = 0.25;

/** Rises toward 1 and never reaches it, so that two different inputs keep their order. */
export const saturate = (value: number, half: number): number => value / (value + half);

function signalSum({ cognitive, asyncBoundaries, mutations, imports }: Metrics): number {
  const logic = cognitive + asyncBoundaries + mutations / 2;
  // Imports add risk only to code that does something with them: a barrel file has none.
  return logic + Math.min(imports, logic * 2);
}

export function fileRisk(metrics: Metrics): Risk {
  const sum = signalSum(metrics);
  return {
    riskScore: saturate(sum, HALF_SCORE),
    riskDensity: saturate(sum / (metrics.lines + FILE_COST), HALF_DENSITY),
  };
}

export function functionRisk(metrics: Metrics): Risk {
  const sum = signalSum(metrics);
  return {
    riskScore: saturate(sum, HALF_FUNCTION_SCORE),
    riskDensity: saturate(sum / (metrics.lines + FUNCTION_COST), HALF_DENSITY),
  };
}

/** Replies show two decimals. Order uses the unrounded value. */
export function rounded(score: number): number {
  return Math.round(score * 100) / 100;
}

/** The word for each score from `from` up. */
export const SCORE_WORDS = [
  { word: 'very high', from: 0.7 },
  { word: 'high', from: 0.5 },
  { word: 'moderate', from: 0.35 },
  { word: 'low', from: 0 },
] as const;

/** A score as it is shown, with its word. */
export function worded(unrounded: number): { score: number; word: string } {
  const score = rounded(unrounded);
  return { score, word: SCORE_WORDS.find(({ from }) => score >= from)?.word ?? 'low' };
}

export function roundedRisk({ riskScore, riskDensity }: Risk): Risk {
  return { riskScore: rounded(riskScore), riskDensity: rounded(riskDensity) };
}

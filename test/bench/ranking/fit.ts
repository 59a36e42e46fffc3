// Poisson regression of later fixes on log(1 + signal). Each repository has its own base rate and an equal say.
import { sum } from './scoring';

export interface Sample {
  signals: Record<string, number>;
  lines: number;
  fixes: number;
}

const RIDGE = 0.01;
const STEPS = 15;

const inputs = (sample: Sample, names: string[]) => names.map((name) => Math.log1p(sample.signals[name]));

/** The fixes expected, up to a factor for the repository. */
export const expected = (sample: Sample, names: string[], weights: number[]) =>
  Math.exp(sum(inputs(sample, names).map((value, i) => value * weights[i])));

/** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix: number[][], vector: number[]) {
  const rows = matrix.map((row, i) => [...row, vector[i]]);
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[i] / pivot[i];
      pivot.forEach((value, k) => (row[k] -= factor * value));
    }
  }
  return rows.map((row, i) => row.at(-1) / row[i]);
}

/** The exponent of each signal, by Newton's method. */
export function fit(repositories: Sample[][], names: string[]) {
  const prepared = repositories.map((samples) => {
    const fixes = sum(samples.map((sample) => sample.fixes));
    return samples.map((sample) => ({ x: inputs(sample, names), share: sample.fixes / fixes }));
  });
  let weights = names.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const slope = weights.map((weight) => -RIDGE * weight);
    const curvature = names.map((_, i) => names.map((_, k) => (i === k ? RIDGE : 0)));
    for (const rows of prepared) {
      const rates = rows.map(({ x }) => Math.exp(sum(x.map((value, i) => value * weights[i]))));
      const total = sum(rates);
      const mean = names.map((_, i) => sum(rows.map(({ x }, n) => x[i] * rates[n])) / total);
      rows.forEach(({ x, share }, n) => {
        for (let i = 0; i < x.length; i++) {
          slope[i] += share * (x[i] - mean[i]);
          for (let k = 0; k < x.length; k++)
            curvature[i][k] += (rates[n] / total) * (x[i] - mean[i]) * (x[k] - mean[k]);
        }
      });
    }
    const change = solve(curvature, slope);
    const size = Math.hypot(...change);
    weights = weights.map((weight, i) => weight + change[i] / Math.max(1, size * 2));
    if (size < 1e-4) break;
  }
  return weights;
}

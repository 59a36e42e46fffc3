import fc from 'fast-check';
import { expect, test } from 'vitest';
import { priorityFromStructure, priorityWithHistory } from '../../../engine/features/ranking/priority';
import { fileRisk } from '../../../engine/features/ranking/score';
import { emptyMetrics } from '../../../engine/syntax/metrics';
import { scoreOrder, scoreUnits } from '../../bench/ranking/scoring';

test('every score stays between 0 and 1, and still rises in the largest files', () => {
  const count = fc.integer({ min: 0, max: 100_000 });
  fc.assert(
    fc.property(count, count, count, (lines, cognitive, imports) => {
      const scores = (more: number) => {
        const metrics = { ...emptyMetrics(), lines, cognitive: cognitive + more, imports };
        return [
          ...Object.values(fileRisk(metrics)),
          priorityFromStructure(metrics),
          priorityWithHistory(metrics, undefined),
        ];
      };
      scores(0).forEach((score, i) =>
        expect([score >= 0, score < scores(1)[i], scores(1)[i] < 1]).toEqual([true, true, true]),
      );
    }),
    { seed: 6 },
  );
});

test("the benchmark's measures, on a case worked out on paper", () => {
  const units = [2, 0, 1, 0, 1].map((fixes, i) => ({ fixes, lines: i === 0 ? 40 : 15 }));
  expect(scoreUnits(units)).toEqual({ auc: 0.5, p10: 0.6, files20: 0.5, lines20: 0.25 });
  expect(scoreOrder({ a: { lines: 1, fixes: 1 }, b: { lines: 1, fixes: 0 } }, ['unlabelled', 'b']).auc).toBe(0);
});

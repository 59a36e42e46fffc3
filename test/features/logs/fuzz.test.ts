import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestLog } from '../../../engine/features/logs/digest';
import { templateOf } from '../../../engine/features/logs/kinds/kind';
import { logText } from './grammar';

test('any log of the grammar is read, and each of its events is counted once', async () => {
  const property = fc.asyncProperty(logText, async (text) => {
    const { kinds, events, lines } = await digestLog({ text }, true);
    expect(kinds.flatMap(({ kind }) => kind.occurrences)).toHaveLength(events);
    expect(kinds.reduce((sum, { kind }) => sum + kind.count, 0)).toBe(events);
    for (const { kind } of kinds) {
      expect([kind.first.line, kind.first.endLine, lines]).toEqual(
        [kind.first.line, kind.first.endLine, lines].sort((a, b) => a - b),
      );
      expect(kind.last.line).toBe(kind.occurrences.at(-1));
      expect(templateOf(kind).length).toBeLessThanOrEqual(3 * kind.first.message.length);
    }
  });
  await fc.assert(property, { seed: 19, numRuns: 200 });
});

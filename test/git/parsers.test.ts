import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBlame } from '../../engine/git/blame';
import { parseCommits } from '../../engine/git/commits';
import { isFixSubject } from '../../engine/git/fix-subject';
import { Git } from '../../engine/git/git';
import { diffTexts, oldLineNumbers, parseHunks, touchedLines } from '../../engine/git/line-diff';
import { busyRepository } from './repository';

const ID = 'a'.repeat(40);

test.each([
  ['fix(router): keep the query', true],
  ['Fix: crash when the list is empty', true],
  ['🐛 fix!: wrong total', true],
  ['Fixed a regression in uploads (#12)', true],
  ['feat: add a fix command', false],
  ['fix(deps): update a package', false],
  ['Fix typo', false],
  ['chore: fix lint', false],
  ['Add a prefix and fixtures', false],
])('%s is a fix: %s', (subject, expected) => {
  expect(isFixSubject(subject)).toBe(expected);
});

test("no output of git's makes a parser throw or invent records", () => {
  const piece = fc.constantFrom('\0', '\n', `@${ID} 1 `, 'R100', 'A', 'D', '@@ -1,0 +2 @@', '+', '-', `${ID} 1 1 2`);
  const output = fc.array(fc.oneof(piece, fc.string()), { maxLength: 40 }).map((pieces) => pieces.join(''));
  const count = (text: string, part: string) => text.split(part).length - 1;
  fc.assert(
    fc.property(output, fc.boolean(), (text, withoutContents) => {
      expect(parseCommits(text, withoutContents).length).toBeLessThanOrEqual(count(text, '@'));
      expect(parseBlame(text).length).toBeLessThanOrEqual(count(text, ID));
      expect(parseHunks(text).length).toBeLessThanOrEqual(count(text, '@@ -'));
    }),
    { seed: 6, numRuns: 500 },
  );
});

test('a line that a diff keeps maps to the same text, and every other line is touched', async () => {
  const git = Git.open(busyRepository());
  const lines = fc.array(fc.constantFrom('a', 'b', '', '-- c', '++ d', '@@ -1 +1 @@'), { maxLength: 14 });
  const text = (list: string[]) => list.map((line) => `${line}\n`).join('');
  await fc.assert(
    fc.asyncProperty(lines, lines, fc.constantFrom(0, 3), async (before, after, context) => {
      const hunks = await diffTexts(git, text(before), text(after), context);
      for (const [i, old] of oldLineNumbers(hunks, after.length).entries()) {
        if (old > 0) expect(before[old - 1]).toBe(after[i]);
        else expect(touchedLines(hunks)).toContain(i + 1);
      }
    }),
    { seed: 6, numRuns: 40 },
  );
});

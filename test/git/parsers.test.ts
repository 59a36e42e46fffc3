import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBlame } from '../../engine/git/blame';
import { parseCommits } from '../../engine/git/commits';
import { isFixSubject } from '../../engine/git/fix-subject';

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
  const piece = fc.constantFrom('\0', '\n', `@${ID} 1 `, ':0 0 a b R100', ':0 0 a b A', ':0 0 a b M', `${ID} 1 1 2`);
  const output = fc.array(fc.oneof(piece, fc.string()), { maxLength: 40 }).map((pieces) => pieces.join(''));
  const count = (text: string, part: string) => text.split(part).length - 1;
  fc.assert(
    fc.property(output, fc.boolean(), (text, withoutContents) => {
      expect(parseCommits(text, withoutContents).length).toBeLessThanOrEqual(count(text, '@'));
      expect(parseBlame(text).length).toBeLessThanOrEqual(count(text, ID));
    }),
    { seed: 6, numRuns: 500 },
  );
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { followLines } from '../../engine/base/follow-lines';

/** Each letter is a line, and each answer a line number, with "!" if the line was edited. */
const moves = (before: string, after: string) => {
  const follow = followLines([...before], [...after]);
  return [...before].map((_, i) => `${follow(i + 1).line}${follow(i + 1).edited ? '!' : ''}`).join(' ');
};

test.each([
  ['lines added above', 'abc', 'xxabc', '3 4 5'],
  ['edits above and below', 'abcde', 'xabcdy', '2 3 4 5 6!'],
  ['a removed line', 'abc', 'ac', '1 2! 2'],
  ['an edited line beside its twin', 'attb', 'aTtb', '1 2! 3 4'],
  ['an edited line far from its twin', 'atbtc', 'xaTbtcy', '2 3! 4 5 6'],
  ['a file that was emptied', 'ab', '', '1! 1!'],
])('follows %s', (_, before, after, expected) => expect(moves(before, after)).toBe(expected));

test('a line that is not called edited has its old text, and lines keep their order', () => {
  const text = fc.array(fc.constantFrom('a', 'b', 'c'));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const followed = before.map((_, i) => followLines(before, after)(i + 1));
      followed.forEach(({ line, edited }, i) => {
        if (!edited) expect(after[line - 1]).toBe(before[i]);
        expect(line).toBeGreaterThanOrEqual(followed[i - 1]?.line ?? 1);
      });
    }),
  );
});

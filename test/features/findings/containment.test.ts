import { expect, test } from 'vitest';
import { extractClaims } from '../../../engine/features/findings/extract';
import { parse } from '../../../engine/syntax/parse';

const source = () => parse('first();', 'js');
const sound = ({ tree }) => [{ at: tree.statements[0], score: 0.9, reason: 'Found.' }];

test.each([
  ['throws', false, () => JSON.parse('{'), /^it failed with/],
  [
    'never ends',
    true,
    () => {
      for (;;);
    },
    /took too long/,
  ],
])('a detector that %s loses its own findings and no others', (_, timed, faulty, cause) => {
  const checks = Object.entries({ 'undefined-name': sound, 'lost-this': faulty, 'lost-update': sound });
  const { claims, failures } = extractClaims(
    source(),
    timed,
    checks.map(([name, check]) => ({ name, check })),
  );
  expect(claims.map(({ detector }) => detector)).toEqual(['undefined-name', 'lost-update']);
  expect(failures).toEqual([['lost-this', expect.stringMatching(cause)]]);
});

import { expect, test } from 'vitest';
import { findingsMarkdown, toSarif, type ListedFinding } from '../../../engine/features/check';
import { lineHasher } from '../../../engine/features/check/line-hashes';
import { code, prose } from '../../../engine/toolkit/markdown';
import { makeProject } from '../../support/project';
import { runCli } from '../../support/tools';
import { faulty } from '../changes/change';

const finding = (fields: Partial<ListedFinding>): ListedFinding => ({
  id: 'x',
  tier: 'failure',
  file: 'a.js',
  line: 1,
  pattern: 'logic_error',
  reason: 'Wrong.',
  ...fields,
});

test("SARIF gives each tier its level, links the evidence, and has a rule for a model's finding", () => {
  const findings = [
    finding({ reason: 'a[0] {b} \u001b[2J\u0007', alsoAt: [{ file: 'b.js', line: 2 }] }),
    finding({
      tier: 'contradiction',
      detector: 'undefined-name',
      evidence: [{ file: 'b.js', line: 4, note: 'set\0' }],
    }),
    finding({ tier: 'lead' }),
  ];
  const json = JSON.stringify(toSarif({ directory: makeProject({ 'a.js': '' }), findings }));
  const [{ results, tool }] = JSON.parse(json).runs;
  expect(results).toMatchObject([
    { level: 'error', message: { text: 'a\\[0\\] {{b}} \\u001b\\[2J\\u0007 [b.js:2](1): the same cause' } },
    { level: 'warning', message: { text: 'Wrong. [b.js:4](1): set\\u0000' }, relatedLocations: [{ id: 1 }] },
    { level: 'note', partialFingerprints: { primaryLocationLineHash: 'c129715d7a2bc9a3:1' } },
  ]);
  for (const { ruleId, ruleIndex } of results)
    expect(tool.driver.rules[ruleIndex]).toMatchObject({ id: ruleId, fullDescription: { text: expect.any(String) } });
});

test("a line's hash is the one that GitHub's upload action computes, and repeats are numbered", () => {
  expect([1, 4, 5].map(lineHasher(' a\nb\n  \t\tc\n d'))).toEqual([
    '271789c17abda88f:1',
    'a23a3dc5e078b07b:1',
    undefined,
  ]);
  const [first, second] = [1, 2].map(lineHasher('repeat();\n'.repeat(20)));
  expect(second).toBe(first?.replace(':1', ':2'));
});

test.each([
  ['`a[0]` is <b>null</b>', '`a[0]` is \\<b\\>null\\</b\\>'],
  ['![x](y) *z*\n# h', '!\\[x\\](y) \\*z\\* \\# h'],
  ['ask @someone of #12 at https://example.com', 'ask `@someone` of `#12` at `https://example.com`'],
  ['`a``@b` and ` <i>', '`a` `@b` and \\` \\<i\\>'],
])('in Markdown %j stays text', (text, expected) => {
  expect(prose(text)).toBe(expected);
});

test('a code span cannot be closed from inside', () => {
  expect(code('a`` <b>\n.js')).toBe('``` a`` <b> .js ```');
});

test('Markdown has one row a cause, and counts the rows that it leaves out', () => {
  const shared = [1, 2].map((line) => finding({ line, cause: 'one' }));
  const leads = Array.from({ length: 22 }, () => finding({ tier: 'lead' }));
  expect(findingsMarkdown([...leads, ...shared])).toMatch(
    /^\*\*Failures\*\*\n\n- `a.js:1` \(logic error\): Wrong. Also at `a.js:2`.\n\n\*\*Leads[^]*\n- and 2 more$/,
  );
});

test('check --markdown keeps the exit status, and two formats at once are refused', () => {
  const root = makeProject({ 'a.js': faulty('a') });
  expect(runCli(root, ['check', '--markdown'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('- `a.js:3` (undefined-name): `missingTotal`'),
  });
  expect(runCli(root, ['check', '--markdown', '--sarif'])).toMatchObject({ status: 2, stdout: '' });
});

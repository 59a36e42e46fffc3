import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, makeProject, writeFiles } from '../../support/project';
import { sectionOf } from '../predict/scripted-model';
import { answer, changed, finding, SHOP, TAXED } from './support';

const search = (text) => ({ kind: 'search', text });
const lines = (file) => ({ kind: 'lines', file, from: 1, to: 50 });

test('each kind is served, the model sees its own findings, and its last answer stands', async () => {
  const asked = [
    { kind: 'definition', symbol: 'total' },
    { kind: 'callers', symbol: 'price' },
    lines('rates.yml'),
    search('fr: 0'),
  ];
  const { review, prompts } = changed(
    { ...SHOP, 'rates.yml': 'default: 0\n' },
    { ...TAXED, 'other.js': 'export const unrelated = 1;\n' },
    answer([finding()], asked),
    answer([finding({ file: 'rates.yml', line: 9, quote: 'default: 0', reason: 'The default is never read.' })]),
  );
  const reply = await review();
  const results = sectionOf(prompts()[1], 'Results of your look-ups');
  expect(results).toMatch(/definition of "total"\nIn "src\/cart.js":\n2\| export function total/);
  expect(results).toMatch(/callers of "price"\nIn "src\/cart.js"/);
  expect(results).toContain('1| default: 0');
  expect(results).toContain('4| const RATES = { fr: 0.2 };');
  expect(sectionOf(prompts()[1], 'Your findings so far')).toContain('An unknown country gives NaN.');
  expect(prompts().map((prompt) => prompt.includes('unrelated = 1'))).toEqual([true, false]);
  expect(reply).toMatchObject({ calls: 2, findings: [{ file: 'rates.yml', line: 1, actionable: true }] });
  expect(reply.lookups).toHaveLength(4);
});

test('nothing ignored, private or outside the project is reached', async () => {
  const outside = path.join(makeProject({ 'secret.txt': 'hush outside\n' }), 'secret.txt');
  const files = {
    ...SHOP,
    '.gitignore': 'local.*\n',
    '.env': 'A=hush\n',
    'local.js': 'hush();\n',
    'local.txt': 'hush\n',
  };
  const { review, prompts, root } = changed(
    files,
    TAXED,
    answer(
      [],
      [lines('.env'), lines('local.js'), lines('local.txt'), lines(outside), lines('link.txt'), lines('.git/config')],
    ),
    answer(
      [],
      [search('hus'), lines(path.relative('.', outside)), { kind: 'shell', command: 'ls' }, 7, lines('src/../.env')],
    ),
    answer(),
  );
  fs.symlinkSync(outside, path.join(root, 'link.txt'));
  git(root, 'add', '--force', 'local.txt', 'link.txt');
  git(root, 'commit', '-m', 'Track them');
  await review();
  expect(prompts().join()).not.toMatch(/hush|repositoryformatversion/);
  expect(prompts()[2].match(/^Refused/gm)).toHaveLength(10);
});

test('without context, nothing of another file is sent or served', async () => {
  const { review, prompts } = changed(
    SHOP,
    TAXED,
    answer([finding()], [search('RATES'), lines('src/price.js')]),
    answer(),
  );
  await review({ calleeContext: false });
  expect(prompts().join()).not.toMatch(/RATES\[|items\[0\]/);
  expect(sectionOf(prompts()[1], 'Results')).toMatch(/Refused[^]*2\| export function price/);
});

test('look-ups without end stop after two rounds, and the review is not clean', async () => {
  let round = 0;
  const { review, prompts } = changed(SHOP, TAXED, () =>
    answer(
      [],
      Array.from({ length: 500 }, () => search(`x${round++}`)),
    ),
  );
  const reply = await review();
  expect(reply).toMatchObject({ status: 'partial', calls: 3, warnings: [expect.stringContaining('provisional')] });
  expect(reply.lookups).toHaveLength(12);
  expect(prompts()[2]).toContain('No more look-ups');
  expect(await review({ maxCalls: 1, refresh: true })).toMatchObject({ status: 'partial', calls: 1, lookups: [] });
});

test('a failed round keeps the earlier findings and says so', async () => {
  const reply = await changed(SHOP, TAXED, answer([finding({ score: 0.5 })], [search('RATES')]), '').review();
  expect(reply).toMatchObject({
    status: 'partial',
    findings: [{ score: 0.5 }],
    error: expect.stringContaining('empty'),
  });
});

test('a cancelled review resumes without paying again, and a finished one is free', async () => {
  const stop = new AbortController();
  const cancel = () => {
    stop.abort();
    throw stop.signal.reason;
  };
  const { review, root } = changed(SHOP, TAXED, answer([finding()], [search('RATES')]), cancel, answer([finding()]));
  await expect(review({}, { signal: stop.signal })).rejects.toThrow();
  expect(await review()).toMatchObject({ status: 'actionable', calls: 1 });
  expect(await review()).toMatchObject({ status: 'actionable', calls: 0, cached: true });
  writeFiles(root, { 'src/price.js': `// A new line.\n${TAXED['src/price.js']}` });
  expect(await review()).toMatchObject({ calls: 1, findings: [{ line: 5 }] });
});

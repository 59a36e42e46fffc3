import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { FindingsCache } from '../../../engine/features/findings';
import { writeFiles } from '../../support/project';
import { openProject } from '../../support/tools';
import { changedProject, faulty, type Edits } from '../changes/change';

const allowed = (prefix: string): string => `export ${prefix}function allowed(user) {\n  return user.admin;\n}\n`;
const user = (from: string): string =>
  `import { allowed } from '${from}';\nexport function f(user) {\n  if (allowed(user)) return 1;\n  return 2;\n}\n`;
const filesOf = (reply: { findings: { file: string }[] }): string[] => [
  ...new Set(reply.findings.map(({ file }) => file)),
];

describe('a check against a base leaves out only what the change cannot affect', () => {
  const cases: [way: string, committed: Record<string, string>, edits: Edits, unaffected: number][] = [
    [
      'a chain of imports',
      { 'lib.js': allowed(''), 'all.js': "export * from './lib';", 'use.js': user('./all') },
      { 'lib.js': allowed('async ') },
      1,
    ],
    [
      'a deleted file, which uncovers another',
      { 'lib.js': allowed(''), 'lib/index.js': allowed('async '), 'use.js': user('./lib') },
      { 'lib.js': null },
      2,
    ],
    [
      'a global',
      { 'setup.js': 'globalThis.taxRate = 1;\nexport {};', 'use.js': faulty('use', 'taxRate') },
      { 'setup.js': 'export {};' },
      1,
    ],
  ];

  test.each(cases)('through %s', async (_, committed, edits, unaffected) => {
    const { call } = changedProject({ ...committed, 'other.js': faulty('other') }, edits);
    const reply = await call('check_project', { base: 'HEAD' });
    expect(filesOf(reply)).toEqual(['use.js']);
    expect(reply).toMatchObject({ preexisting: 0, skipped: { unaffected } });
    expect(await call('check_project', { base: 'HEAD', tier: 'lead' })).toMatchObject({ preexisting: 1 });
  });

  test('a CommonJS module is checked with the index that may pass it arguments', async () => {
    const committed = { 'lib/index.js': "require('./a')({});", 'lib/a.js': 'module.exports = (app) => app.run();' };
    const { call } = changedProject({ ...committed, 'b.js': '' }, { 'lib/index.js': "require('./a')([]);" });
    expect(await call('check_project', { base: 'HEAD' })).toMatchObject({ scanned: 2, skipped: { unaffected: 1 } });
  });

  test('a change to no source is clean, and parses nothing', async () => {
    const { call, workspace } = changedProject({ 'a.js': faulty('a') }, { 'notes.md': 'Notes' });
    const reply = await call('check_project', { base: 'HEAD' });
    expect(reply).toMatchObject({ total: 0, scanned: 0, skipped: { unaffected: 1 } });
    expect(reply.error).toBeUndefined();
    expect(workspace.snapshot().files.get('a.js')?.summary).toBeUndefined();
  });
});

test('findings are kept until a source, a config or the settings change', async () => {
  const { call, root, workspace } = openProject({
    'a.js': allowed('async '),
    'b.js': allowed(''),
    'use.js': user('./a'),
    'global.js': faulty('g'),
  });
  const check = async (): Promise<string[]> => filesOf(await call('check_project'));
  const first = await call('check_project');
  expect(filesOf(first)).toEqual(['global.js', 'use.js']);
  expect((await new FindingsCache(workspace.snapshot()).holding()).size).toBe(4);
  expect(await call('check_project')).toEqual(first);
  writeFiles(root, { '.eslintrc': '{ "globals": { "missingTotal": true } }' });
  expect(await check()).toEqual(['use.js']);
  fs.rmSync(path.join(root, '.eslintrc'));
  expect(await check()).toEqual(['global.js', 'use.js']);
  writeFiles(root, { 'a.js': "export * from './b';" });
  expect(await check()).toEqual(['global.js']);
  writeFiles(root, { 'faultline.json': '{"detectors":{"undefined-name":false}}' });
  expect(await check()).toEqual([]);
});

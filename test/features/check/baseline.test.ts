import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../../engine/features/check/check-project';
import { callTool } from '../../../engine/toolkit/tool';
import { writeFiles } from '../../support/project';
import { openProject, runCli } from '../../support/tools';
import { faulty } from '../changes/change';

const FILE = 'faultline-baseline.json';
const PROJECT = { 'api/a.js': faulty('a') };

test('a written baseline passes the check, outlasts a formatter, and lets no copy through', async () => {
  const { root, call } = openProject(PROJECT);
  expect(runCli(root, ['check', '--write-baseline'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Wrote 1 finding/),
  });
  const reformatted = `// Orders\n\n${faulty('a').replace('total + ', 'total\n\t\t+ ').replaceAll(';', '')}`;
  writeFiles(root, { 'api/a.js': reformatted });
  expect(runCli(root, ['check'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/In the baseline: 1/) });
  expect(await call('check_project', { directory: 'api' })).toMatchObject({ baselined: 1, findings: [] });
  writeFiles(root, { 'api/a.js': faulty('next', 'other') + reformatted, 'b.js': faulty('a') });
  expect(await call('check_project')).toMatchObject({
    baselined: 1,
    findings: [{ file: 'api/a.js', line: 3 }, { file: 'b.js' }],
  });
});

// Users have committed such files. If this fails, ids have changed: keep reading the old ones, and keep the fixture.
test('a baseline of version 1 still applies', async () => {
  const { call } = openProject({
    ...PROJECT,
    [FILE]: fs.readFileSync(path.join(import.meta.dirname, 'baseline-v1.json')),
  });
  expect(await call('check_project')).toMatchObject({ baselined: 1, total: 0 });
});

test.each([
  ['<<<<<<< HEAD', /baseline .* is damaged: it is not valid JSON. Restore it/],
  ['[]', /is damaged: its content is/],
  ['{"version":1,"findings":[{"file":"a.js"}]}', /is damaged: findings.0.id is missing/],
  ['{"version":2}', /has version 2, .* Update Faultline/],
])('the baseline %s is an error', async (text, message) => {
  await expect(openProject({ ...PROJECT, [FILE]: text }).call('check_project')).rejects.toThrow(message);
});

test('no baseline is written from a part of the findings, from no file, or over a newer one', async () => {
  const { root, workspace } = openProject({ 'a.test.js': '' });
  const write = (input = {}): Promise<unknown> => callTool(check, { writeBaseline: true, ...input }, workspace);
  await expect(write({ detectors: ['undefined-name'] })).rejects.toThrow(/holds all findings/);
  expect(await write()).toMatchObject({ error: expect.stringMatching(/No source file/) });
  expect(fs.existsSync(path.join(root, FILE))).toBe(false);
  writeFiles(root, { ...PROJECT, [FILE]: '{"version":2}' });
  await expect(write()).rejects.toThrow(/has version 2/);
});

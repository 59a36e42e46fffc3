import { describe, expect, test } from 'vitest';
import { makeProject } from '../../support/project';
import { openProject, runCli } from '../../support/tools';
import { changedProject, faulty } from '../changes/change';

const placesOf = ({ findings }: { findings: { file: string; line: number; detector: string }[] }): string[] =>
  findings.map(({ file, line, detector }) => `${file}:${line} ${detector}`);

const REASSIGNS = 'export function f() {\n  const a = 0;\n  a = 1;\n  return a;\n}\n';
const MANY = Array.from({ length: 60 }, (_, i) => faulty(`f${i}`, `missing${i}`)).join('');

test('check_project pages and filters, and the command lists every finding', async () => {
  const { call, root } = openProject({ 'a.js': MANY, 'b.js': REASSIGNS });
  const first = await call('check_project');
  const rest = await call('check_project', { offset: 50 });
  expect([first, rest]).toMatchObject([
    { total: 61, truncated: true, findings: { length: 50 } },
    { total: 61, truncated: false, findings: { length: 11 } },
  ]);
  expect(JSON.parse(runCli(root, ['check', '--json']).stdout).findings).toEqual([...first.findings, ...rest.findings]);
  expect(placesOf(await call('check_project', { detectors: ['assignment-to-constant'] }))).toEqual([
    'b.js:3 assignment-to-constant',
  ]);
  const paged = runCli(root, ['check', '--detectors', 'lost-update, assignment-to-constant', '--offset', '5']);
  expect(paged).toMatchObject({ status: 1, stdout: expect.stringMatching(/^1 finding .* Listed: 0/) });
  await expect(call('check_project', { detectors: ['undefined'] })).rejects.toThrow(/"undefined" is not a detector/);
  await expect(call('check_project', { detectors: ['broken-use'] })).rejects.toThrow(/Give a base/);
});

test('a lower tier adds findings that are not failures, after the failures', async () => {
  const { call } = openProject({
    'a.js': 'export const sum = (rows) => rows.filter((row) => row > 0).reduce((a, b) => a + b);\n',
    'b.js': REASSIGNS,
  });
  const [firm, all] = [await call('check_project'), await call('check_project', { tier: 'lead' })];
  expect(all.findings.slice(0, firm.total)).toEqual(firm.findings);
  expect(all.findings.at(-1)).toMatchObject({ file: 'a.js', actionable: false });
  expect(all.failures).toBe(firm.total);
});

test('overrides switch a detector off and on again by path, and a mistyped name in one is reported', async () => {
  const overrides = [
    { files: ['old'], detectors: { 'assignment-to-constant': false, nope: false } },
    { files: ['old/kept.js'], detectors: { 'assignment-to-constant': true } },
  ];
  const files = { 'a.js': REASSIGNS, 'old/a.js': REASSIGNS, 'old/kept.js': REASSIGNS };
  expect(
    await openProject({ ...files, 'faultline.json': JSON.stringify({ overrides }) }).call('check_project'),
  ).toMatchObject({
    findings: [{ file: 'a.js' }, { file: 'old/kept.js' }],
    warnings: [expect.stringContaining('"nope"')],
  });
});

test('a check that read nothing fails, and with --strict so does one that missed a file', async () => {
  const { root, call } = openProject({ 'a.test.js': faulty('a') });
  expect(await call('check_project')).toMatchObject({ scanned: 0, error: expect.stringMatching(/left out, as tests/) });
  const { status, stdout } = runCli(root, ['check', '--sarif']);
  expect([status, JSON.parse(stdout).runs[0].invocations[0].executionSuccessful]).toEqual([2, false]);
  const partial = makeProject({ 'good.js': faulty('a'), 'bad.js': 'function (' });
  expect(runCli(partial, ['check', '--strict'])).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/good.js:3[^]*does not allow 1 unchecked file/),
  });
});

describe('broken-use', () => {
  const BASE = {
    'lib.js': 'export const gone = () => 1;\nexport const pay = (amount) => amount;\n',
    'use.js':
      "import { gone, pay } from './lib';\nexport const a = () => pay(1);\nexport const b = () => pay(2);\nexport const c = () => gone();\n",
    'quiet.js':
      "import { pay } from './lib';\n// faultline-ignore broken-use: dead code\nexport const c = () => pay(3);\n",
  };
  const EDIT = { 'lib.js': 'export const pay = (user, amount) => amount + user;\n' };

  test('is one finding a use, and one row a cause', async () => {
    const { call, root } = changedProject(BASE, EDIT);
    const reply = await call('check_project', { base: 'HEAD' });
    expect(placesOf(reply).filter((place) => place.startsWith('use.js'))).toEqual(
      [1, 2, 3, 4].map((line) => `use.js:${line} broken-use`),
    );
    expect(placesOf(reply)).not.toContain('quiet.js:3 broken-use');
    expect(reply.notChecked).toEqual([]);
    const { status, stdout } = runCli(root, ['check', '--base', 'HEAD']);
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /use.js:2 {2}broken-use {2}2 places[^]*Same cause \(pay in lib.js: parameters.*: use.js:3\n/,
    );
  });

  test('is a lead where only a type was narrowed, since the argument may fit', async () => {
    const text = (type: string): string =>
      `function send(token: ${type}) {\n  return token;\n}\nexport const a = (t: string) => send(t);\n`;
    const { call } = changedProject({ 'a.ts': text('string | null') }, { 'a.ts': text('string') });
    expect(await call('check_project', { base: 'HEAD' })).toMatchObject({ total: 0 });
    expect(await call('check_project', { base: 'HEAD', tier: 'lead' })).toMatchObject({
      findings: [{ detector: 'broken-use', tier: 'lead', line: 4 }],
    });
  });

  test('can be switched off, which leaves what the detectors see', async () => {
    const { call } = changedProject({ ...BASE, 'faultline.json': '{"detectors":["broken-use"]}' }, EDIT);
    const reply = await call('check_project', { base: 'HEAD' });
    expect(placesOf(reply)).toContain('use.js:1 missing-export');
    expect(JSON.stringify(reply)).not.toContain('broken-use');
  });

  test('analyze_changes names a removed export once', async () => {
    const { call, root } = changedProject(BASE, EDIT);
    const { broken, findingsElsewhere = [] } = await call('analyze_changes');
    expect(broken.filter(({ name }: { name: string }) => name === 'gone')).toHaveLength(1);
    expect(placesOf({ findings: findingsElsewhere })).not.toContain('use.js:1 missing-export');
    expect(runCli(root, ['changes', '--markdown']).stdout).toContain(
      '- gone in lib.js: removed. Still used at `use.js:1`, `use.js:4`.',
    );
  });
});

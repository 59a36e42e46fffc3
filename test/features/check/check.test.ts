import { describe, expect, test } from 'vitest';
import { checkProject } from '../../../engine/features/check/check-project';
import { callTool } from '../../../engine/toolkit/tool';
import { source } from '../../git/repository';
import { commitAll, makeProject } from '../../support/project';
import { runCli } from '../../support/tools';
import { changedProject, faulty, type Edits } from '../changes/change';

describe('only what a change introduced is new', () => {
  const BASE = { 'a.js': faulty('old') + source('a'), 'b.js': source('b') };

  /** `analyze_changes` and `check --base` must agree. */
  async function introduced(edits: Edits, committed: Record<string, string> = BASE) {
    const { call, workspace } = changedProject(committed, edits);
    const { files, findingsElsewhere = [] } = await call('analyze_changes');
    const listed = [
      ...files.flatMap(({ file, newFindings }) => newFindings.map((row) => ({ file, ...row }))),
      ...findingsElsewhere,
    ];
    const checked = await callTool(checkProject, { base: 'HEAD' }, workspace);
    const places = (findings) => findings.map(({ file, line }) => `${file}:${line}`);
    expect(places(checked.findings)).toEqual(places(listed));
    return { places: places(listed), older: checked.preexisting };
  }

  test.each([
    ['lines above it', { 'a.js': source('a') + faulty('old') }],
    ['its file is renamed', { 'a.js': null, 'lib/c.js': BASE['a.js'] }],
    ['its function moves to another file', { 'a.js': source('a'), 'b.js': source('b') + faulty('old') }],
    ['its function is renamed', { 'a.js': faulty('renamed') + source('a') }],
    ['a variable on its line is renamed', { 'a.js': BASE['a.js'].replaceAll('total', 'sum') }],
    ['it is reformatted', { 'a.js': BASE['a.js'].replace('total + ', 'total +\n    ') }],
  ])('an old finding stays old when %s', async (_, edits) => {
    expect(await introduced(edits)).toEqual({ places: [], older: 1 });
  });

  test('a copy is new', async () => {
    expect(await introduced({ 'b.js': faulty('old') + source('b') })).toEqual({ places: ['b.js:3'], older: 0 });
  });

  test('fixing one fault does not excuse another', async () => {
    const edits = { 'a.js': `${faulty('old', '1')}export const next = () => other.value;\n${source('a')}` };
    expect(await introduced(edits)).toEqual({ places: ['a.js:5'], older: 0 });
  });

  test('a change can cause one in a file that it did not touch', async () => {
    const lib = (prefix: string) => `export ${prefix}function allowed(user) {\n  return user.admin;\n}\n`;
    const user =
      "import { allowed } from './lib';\nexport function f(user) {\n  if (allowed(user)) return 1;\n  return 2;\n}\n";
    const { places } = await introduced({ 'lib.js': lib('async ') }, { 'lib.js': lib(''), 'use.js': user });
    expect(places).toEqual(['use.js:3']);
  });
});

describe('faultline check', () => {
  test('exits with 1 for a firm finding, and leaves tests out', () => {
    const root = makeProject({
      'a.js': faulty('a'),
      'a.test.js': faulty('t'),
      'faultline.json': '{"detectors":{"nope":false}}',
      'b.js': '',
    });
    const { status, stdout } = runCli(root, ['check', '--json']);
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      scanned: 2,
      lines: 4,
      findings: [{ file: 'a.js', line: 3, detector: 'undefined-name', actionable: true }],
      notChecked: [],
      skipped: { tests: 1 },
      warnings: [expect.stringContaining('"nope"')],
    });
  });

  test('with --base it fails on new findings only, and with 2 on a bad ref', () => {
    const { root } = changedProject(
      { 'a.js': faulty('a') },
      { 'a.js': `\n${faulty('a')}`, 'b.js': faulty('b', 'other') },
    );
    const failing = runCli(root, ['check', '--base', 'main']);
    expect(failing).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^b.js:3[^]*1 new finding since main.*1 older/),
    });
    commitAll(root);
    expect(runCli(root, ['check', '--base', 'main']).status).toBe(0);
    expect(runCli(root, ['check', '--base=--all'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/an option/),
    });
  });

  test('names the files that it could not check, and does not pass when those are all', () => {
    const partly = runCli(makeProject({ 'good.js': source('a'), 'bad.js': 'function (' }), ['check']);
    expect(partly).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/bad.js: Syntax error[^]*1 file could not/),
    });
    expect(runCli(makeProject({ 'bad.js': 'function (' }), ['check']).status).toBe(2);
  });

  test('--sarif places each finding from the top of the repository, and keeps its fingerprint when lines shift', () => {
    const sarifOf = (text: string) => {
      const { root } = changedProject({ 'api/a b#.js': text, 'api/bad.js': 'function (' });
      const { stdout, status } = runCli(root, ['check', 'api', '--sarif']);
      expect(status).toBe(1);
      return JSON.parse(stdout);
    };
    const { version, runs } = sarifOf(faulty('a'));
    const [{ tool, results, invocations }] = runs;
    expect(version).toBe('2.1.0');
    expect(results).toMatchObject([
      { ruleId: 'undefined-name', level: 'error', message: { text: expect.stringContaining('missingTotal') } },
    ]);
    expect(results[0].locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: 'api/a%20b%23.js', uriBaseId: '%SRCROOT%' },
      region: { startLine: 3, startColumn: 18, endLine: 3, endColumn: 30 },
    });
    expect(tool.driver.rules[results[0].ruleIndex].id).toBe('undefined-name');
    expect(invocations[0].toolExecutionNotifications).toMatchObject([
      { message: { text: expect.stringContaining('Syntax error') } },
    ]);
    expect(sarifOf(`\n\n${faulty('a')}`).runs[0].results[0].partialFingerprints).toEqual(
      results[0].partialFingerprints,
    );
  });
});

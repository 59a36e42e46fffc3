import { expect, test } from 'vitest';
import { table } from '../../../engine/toolkit/terminal';
import { makeProject } from '../../support/project';
import { CALM, tangled } from '../../support/sources';
import { runCli } from '../../support/tools';

const ESCAPE = '\x1b';

test('every command has examples in its help', () => {
  const root = makeProject();
  const commands = [...runCli(root, ['--help']).stdout.matchAll(/^ {2}(\w+) \[options\]/gm)].map((match) => match[1]);
  expect(commands.sort()).toEqual([
    'analyze',
    'calls',
    'changes',
    'check',
    'imports',
    'logs',
    'mcp',
    'predict',
    'providers',
    'reproduce',
    'review',
    'scan',
    'symbols',
    'types',
  ]);
  for (const command of commands)
    expect(runCli(root, [command, '--help'])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(`Examples:\n.*faultline ${command}`),
    });
});

test('parameters are flags in kebab-case', () => {
  const root = makeProject({ 'app/a.js': CALM, 'app/a.test.js': tangled() });
  const { stdout } = runCli(root, [
    'scan',
    'app',
    '--include-tests',
    '--order-by',
    'riskScore',
    '--limit',
    '1',
    '--json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ orderedBy: 'riskScore', truncated: true, files: [{ file: 'a.test.js' }] });
});

test.each([
  [['analyze', 'missing.js'], /missing\.js does not exist/],
  [['scan', '--limit', 'many'], /from 1 to 500 \(got "many"\)/],
  [['scan', '--limt', '1'], /Did you mean --limit/],
  [['analyze'], /missing required argument/],
])('%j exits with 2 and names the cause', (args, cause) => {
  expect(runCli(makeProject(), args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });
});

test('colour is off in a pipe and under NO_COLOR', () => {
  const root = makeProject({ 'a.js': tangled() });
  const isColoured = (env) =>
    runCli(root, ['scan'], { NO_COLOR: '', FORCE_COLOR: '', CI: 'true', ...env }).stdout.includes(ESCAPE);
  expect([{}, { FORCE_COLOR: '1' }, { FORCE_COLOR: '1', NO_COLOR: '1' }].map(isColoured)).toEqual([false, true, false]);
});

test("a file's name cannot drive the terminal", () => {
  const root = makeProject({ [`${ESCAPE}[2Ja.js`]: tangled(), [`${ESCAPE}]0;b\n.js`]: 'if (' });
  const { stdout } = runCli(root, ['scan'], { NO_COLOR: '1' });
  expect(stdout).toContain('\\u001b[2Ja.js');
  expect(stdout).not.toContain(ESCAPE);
});

test('columns line up, wide characters included', () => {
  const columns = [
    { title: 'File', value: ([file]) => file },
    { title: 'N', value: ([, n]) => n, right: true },
  ];
  expect(
    table(
      [
        ['日本語.js', 7],
        ['a.js', 120],
      ],
      columns as any,
    )
      .split('\n')
      .slice(1),
  ).toEqual(['日本語.js    7', 'a.js       120']);
});

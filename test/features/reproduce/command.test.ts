import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, makeProject } from '../../support/project';
import { openProject, runCli } from '../../support/tools';
import { EDITS, FILES, PLACE, SCRIPT } from './example';

const { root, call } = openProject(FILES);
const outside = path.join(makeProject({ 'a.js': 'export const a = 1;' }), 'a.js');
fs.symlinkSync(outside, path.join(root, 'src/link.js'));

const edit = (change: object) => ({ script: SCRIPT, edits: [{ ...EDITS[0], ...change }] });

test.each([
  [{ line: 99 }, 'line: src/label.ts has only 5 lines'],
  [{ line: 2 }, 'is blank'],
  [{ claim: undefined, line: 3 }, 'claim: There is no finding on line 3'],
  [{ file: 'src/link.js', line: 1 }, 'leads outside the project'],
  [{ edits: EDITS }, 'edits: Edits are checked by a script'],
  [edit({ find: 'nowhere' }), 'edits: Edit 1: "nowhere" is not in src/label.ts'],
  [edit({ find: '' }), 'is not in src/label.ts'],
  [edit({ find: 'user' }), 'more than once'],
  [edit({ file: outside, find: 'const' }), 'is not a source file of the project'],
  [edit({ file: 'src/link.js', find: 'const' }), 'is not a source file of the project'],
  [edit({ file: 'package.json', find: 'shop' }), 'is not a source file of the project'],
])('%j is refused', (input, message) =>
  expect(call('reproduce_finding', { ...PLACE, ...input })).rejects.toThrow(message),
);

test('prints the error, the script and the fix, with no control character of the script', () => {
  const script = `${SCRIPT}\nconsole.log('\\x1b[2J');`;
  const { stdout, status } = runCli(root, [
    'reproduce',
    'src/label.ts:4',
    '--script',
    script,
    '--edits',
    JSON.stringify(EDITS),
  ]);
  expect(stdout).toMatch(
    /^Reproduced: .*\nsrc\/label.ts:4 {2}TypeError[^]*Script\n {2}const[^]*Fix, verified[^]*\+ {2}return user.address\?/,
  );
  expect(stdout).not.toContain('\x1b');
  expect(status).toBe(0);
});

test('--patch prints a diff that git applies, whatever the line endings', () => {
  const windows = `\ufeff${FILES['src/label.ts'].replaceAll('\n', '\r\n')}`;
  const cwd = makeProject({ ...FILES, 'src/label.ts': windows, 'repro.js': SCRIPT, 'fix.json': JSON.stringify(EDITS) });
  const { stdout } = runCli(cwd, [
    'reproduce',
    'src/label.ts:4',
    '--script',
    'repro.js',
    '--edits',
    'fix.json',
    '--patch',
  ]);
  fs.writeFileSync(path.join(cwd, 'fix.patch'), stdout);
  git(cwd, 'apply', 'fix.patch');
  expect(fs.readFileSync(path.join(cwd, PLACE.file), 'utf8')).toBe(windows.replace('!.', '?.'));
});

test.each([
  [['src/label.ts'], {}, 'names no line'],
  [['src/label.ts:4', '--script', 'missing.js'], {}, 'missing.js does not exist'],
  [['src/label.ts:4', '--script', SCRIPT], { FAULTLINE_UNTRUSTED: '1' }, 'off in an untrusted workspace'],
  [['src/label.ts:4', '--script', SCRIPT, '--patch'], {}, 'There is no verified fix'],
])('reproduce %j exits with 2', (args, env, message) =>
  expect(runCli(root, ['reproduce', ...args], env)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  }),
);

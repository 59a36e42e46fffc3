import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { bundledFile } from '../../engine/base/build';
import { makeProject, writeFiles } from '../support/project';
import { CALM, tangled } from '../support/sources';
import { openProject, runCli } from '../support/tools';

// An overflow inside an arrow function's parameters is what leaves the parser in a bad state for the next file.
const NEXT = 'export const f = (a) => { if (a) return (b) => b; };\n';

test.each([
  ['nesting half a million deep', `x = ${'['.repeat(500_000)}${']'.repeat(500_000)}`, /nested too deeply/],
  ['an overflow while the parser is guessing', `const f = (a = ${'('.repeat(500_000)}`, /nested too deeply|too long/],
  ['input that parses in exponential time', 'async('.repeat(40), /took too long/],
  ['an enormous chain', `x = ${'a +\n'.repeat(600_000)}a`, /nested too deeply|too long/],
  ['binary data', Buffer.from(Array.from({ length: 5000 }, (_, i) => (i * 7919) % 256)), /binary/],
  ['a file over 4 MB', `// ${'x'.repeat(4 * 1024 * 1024)}`, /limit of 4 MB/],
])('%s costs that file, and is reported', async (_, text, cause) => {
  const { call } = openProject({ 'a-bad.ts': text, 'b-next.ts': NEXT });
  const { files, unreadable, unparsed } = await call('scan_project', { verbose: true });
  expect(unreadable).toEqual([{ file: 'a-bad.ts', reason: expect.stringMatching(cause) }]);
  expect(unparsed).toEqual([]);
  expect(files).toMatchObject([{ file: 'b-next.ts', metrics: { functions: 2 } }]);
  await expect(call('analyze_file', { file: 'a-bad.ts' })).rejects.toThrow(cause);
});

test('a chain of ten thousand terms is analysed', async () => {
  const { call } = openProject({ 'a.js': `export const f = (a) => ${'a ||\n'.repeat(10_000)}a;` });
  expect((await call('analyze_file', { file: 'a.js' })).metrics.branches).toBe(10_000);
});

test('named pipes block nothing', async () => {
  const { root, call } = openProject({ 'a.js': CALM });
  execFileSync('mkfifo', ['pipe.js', '.gitignore', 'faultline.json'], { cwd: root });
  expect(await call('scan_project')).toMatchObject({
    scanned: 1,
    unreadable: [{ file: 'pipe.js', reason: expect.stringContaining('pipe') }],
    warnings: [expect.stringContaining('faultline.json is a pipe')],
  });
  await expect(call('analyze_file', { file: 'pipe.js' })).rejects.toThrow('pipe');
});

test('links are counted and not followed, and broken ones are reported', async () => {
  const { root, call } = openProject({ 'src/a.js': CALM });
  const links = { 'src/up': '..', 'copy.js': 'src/a.js', 'self.js': 'self.js', 'gone.js': 'nowhere' };
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, path.join(root, link));
  expect(await call('scan_project')).toMatchObject({
    scanned: 1,
    skipped: { links: 1, linksFolders: 1 },
    unreadable: [
      { file: 'gone.js', reason: expect.stringContaining('does not exist') },
      { file: 'self.js', reason: expect.stringContaining('back to itself') },
    ],
  });
});

test('files that vanish or change during a scan cost only themselves, and the next scan is right', async () => {
  const { root, workspace, call } = openProject({ 'changes.js': CALM, 'stays.js': CALM, 'vanishes.js': CALM });
  const snapshot = workspace.snapshot();
  fs.rmSync(path.join(root, 'vanishes.js'));
  writeFiles(root, { 'changes.js': tangled() });
  await snapshot.load(snapshot.files.values(), []);
  expect([...snapshot.files.values()].map((file) => file.problem ?? file.summary.metrics.functions)).toEqual([
    1,
    0,
    'does not exist',
  ]);
  writeFiles(root, { 'changes.js': CALM });
  expect(await call('scan_project')).toMatchObject({ files: [{ riskScore: 0 }, { riskScore: 0 }], unreadable: [] });
});

test('a file and a folder without permission are reported', () => {
  const root = makeProject({ 'a.js': CALM, 'locked.js': CALM, 'private/b.js': CALM });
  for (const name of ['locked.js', 'private']) fs.chmodSync(path.join(root, name), 0);
  // Root reads everything until it gives up that power.
  const asUser = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
  const [program, ...args] = [...asUser, process.execPath, bundledFile('cli.js'), 'scan', '--json'];
  const { stdout } = spawnSync(program, args, { cwd: root, encoding: 'utf8' });
  fs.chmodSync(path.join(root, 'private'), 0o700);
  const reason = expect.stringContaining('permission denied');
  expect(JSON.parse(stdout)).toMatchObject({
    scanned: 1,
    unreadable: [
      { file: 'private/', reason },
      { file: 'locked.js', reason },
    ],
  });
});

test('the limits on file size and file count hold under a small heap', () => {
  const root = makeProject({ 'huge.js': '' });
  fs.truncateSync(path.join(root, 'huge.js'), 3 * 1024 ** 3);
  for (let folder = 0; folder < 101; folder++) {
    const [first, ...rest] = Array.from({ length: 1000 }, (_, i) => path.join(root, `src${folder}`, `${i}.js`));
    fs.mkdirSync(path.dirname(first));
    fs.writeFileSync(first, CALM);
    for (const file of rest) fs.linkSync(first, file);
  }
  const { stdout } = runCli(root, ['scan', '--json'], { NODE_OPTIONS: '--max-old-space-size=256' });
  expect(JSON.parse(stdout)).toMatchObject({
    scanned: 99_999,
    truncated: true,
    unreadable: [{ file: 'huge.js', reason: expect.stringContaining('limit of 4 MB') }],
    warnings: [expect.stringContaining('limit of 100,000 source files')],
  });
});

import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { BUILD_ID, bundledFile } from '../../engine/base/build';
import { makeProject, writeFiles } from '../support/project';
import { tangled } from '../support/sources';

const FILES = { 'a.js': `import { g } from './b.js';\n${tangled('f')}g();\n`, 'b.js': tangled('g') + tangled('h') };
const ANALYZE = ['analyze', 'b.js', '--json'];

/** A copy of the command line that has no compiler, and so can answer from the cache alone. */
let withoutCompiler;
beforeAll(() => {
  withoutCompiler = path.join(makeProject(), 'cli.js');
  for (const name of ['cli.js', 'engine-thread.js'])
    fs.copyFileSync(bundledFile(name), path.join(path.dirname(withoutCompiler), name));
});

function setUp(files = FILES) {
  const root = makeProject(files);
  const cache = makeProject();
  const options = { cwd: root, env: { ...process.env, FAULTLINE_CACHE_DIR: cache }, encoding: 'utf8' } as const;
  const run = (args, { cli = bundledFile('cli.js'), through = [] } = {}) => {
    const [program, ...rest] = [...through, process.execPath, cli, ...args];
    const { stdout, stderr } = spawnSync(program, rest, options);
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  };
  const cacheFiles = () =>
    fs
      .readdirSync(cache, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => path.join(entry.parentPath, entry.name));
  return { root, cache, options, run, cacheFiles };
}

test.each([[['scan', '--json']], [ANALYZE]])('a cached %j never loads the compiler', (args) => {
  const { run, options } = setUp();
  expect(spawnSync(process.execPath, [withoutCompiler, ...args], options).status).toBe(2);
  const cold = run(args);
  expect(run(args, { cli: withoutCompiler })).toEqual(cold);
});

test('content is known again after a rename, and a file that beat the parser is not tried again', () => {
  const { root, run } = setUp({ ...FILES, 'deep.js': '['.repeat(500_000) } as any);
  const cold = run(['scan', '--json']);
  fs.renameSync(path.join(root, 'b.js'), path.join(root, 'c.js'));
  expect(run(['scan', '--json'], { cli: withoutCompiler })).toMatchObject({
    files: [{ ...cold.files[0], file: 'c.js' }, {}],
    unreadable: [{ file: 'deep.js' }],
  });
});

test.each([
  ['cut short', (text) => text.slice(0, text.length / 2)],
  ['emptied', () => ''],
  ['altered', (text) => text.replaceAll('"cognitive":', '"cognitive":9')],
])('a cache that was %s is rebuilt in silence', (_, damage) => {
  const { run, cacheFiles } = setUp();
  const cold = run(ANALYZE);
  for (const file of cacheFiles()) fs.writeFileSync(file, damage(fs.readFileSync(file, 'utf8')));
  expect(run(ANALYZE)).toEqual(cold);
  expect(run(ANALYZE, { cli: withoutCompiler })).toEqual(cold);
});

test("another build's cache is not believed, and is removed once it is old", () => {
  const { cache, run, options } = setUp();
  const cold = run(ANALYZE);
  const [ours] = fs.readdirSync(path.join(cache, 'index')).map((name) => path.join(cache, 'index', name));
  const theirs = ours.replace(BUILD_ID, 'another');
  fs.renameSync(ours, theirs);
  expect(spawnSync(process.execPath, [withoutCompiler, ...ANALYZE], options).status).toBe(2);
  fs.rmSync(ours, { recursive: true, force: true });
  fs.utimesSync(theirs, 0, 0);
  expect(run(ANALYZE)).toEqual(cold);
  expect(fs.existsSync(theirs)).toBe(false);
});

test('a read-only cache changes no answer', () => {
  const { cache, run, cacheFiles } = setUp();
  fs.chmodSync(cache, 0o500);
  const through = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];
  expect(run(ANALYZE, { through })).toEqual(setUp().run(ANALYZE));
  expect(cacheFiles()).toEqual([]);
});

test('a disk that takes no more changes no answer, and is left no half-written file', () => {
  const { run, cacheFiles } = setUp();
  const through = ['sh', '-c', 'trap "" XFSZ; ulimit -f 0; exec "$@"', 'sh'];
  expect(run(ANALYZE, { through })).toEqual(setUp().run(ANALYZE));
  expect(cacheFiles()).toEqual([]);
});

test('several processes share one cache', async () => {
  const { root, run, options } = setUp();
  writeFiles(root, Object.fromEntries(Array.from({ length: 60 }, (_, i) => [`m${i}.js`, tangled(`f${i}`)])));
  const args = ['scan', '--json', '--limit', '100'];
  const replies = await Promise.all(
    [1, 2, 3, 4].map(() => promisify(execFile)(process.execPath, [bundledFile('cli.js'), ...args], options)),
  );
  const cached = run(args, { cli: withoutCompiler });
  expect(cached.scanned).toBe(62);
  for (const { stdout } of replies) expect(JSON.parse(stdout)).toEqual(cached);
});

test('nothing is written into the project', () => {
  const { root, run } = setUp();
  run(ANALYZE);
  expect(fs.readdirSync(root)).toEqual(Object.keys(FILES));
});

test('a listing cut by --max-files leaves the rest of the cache', () => {
  const { root, run } = setUp({ ...FILES, 'c.js': tangled('c'), 'd.js': tangled('d') } as typeof FILES);
  const cold = run(['scan', '--json']);
  writeFiles(root, { 'a.js': FILES['a.js'].replace('./b.js', './c.js') });
  expect(run(['imports', 'a.js', '--max-files', '2', '--json']).coverage.scanLimited).toBe(true);
  expect(run(['scan', '--json'], { cli: withoutCompiler })).toEqual(cold);
});

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/project';
import { openProject, runCli } from '../../support/tools';

// A small library keeps each check quick.
const config = (options = {}, rest = {}) => JSON.stringify({ compilerOptions: { lib: ['es5'], ...options }, ...rest });
const WRONG = "export const n: number = 'one';\n";
const codes = (list) => list.map(({ code }) => code);

test('reports an error with its place, and sees each edit', async () => {
  const { root, call } = openProject({
    'tsconfig.json': config(),
    'src/a.ts': "import { b } from './b';\nexport const a: string = b;\n",
    'src/b.ts': 'export const b = 1;\n',
    'src/unasked.ts': WRONG,
  });
  expect(await call('check_types', { files: ['src/a.ts', './src/a.ts'] })).toMatchObject({
    status: 'errors',
    compiler: `TypeScript ${ts.version}`,
    projects: ['tsconfig.json'],
    checked: ['src/a.ts'],
    diagnostics: [{ file: 'src/a.ts', line: 2, column: 14, code: 2322 }],
    contextIssues: [],
    truncated: false,
  });
  writeFiles(root, { 'src/b.ts': "export const b = '';\n" });
  expect((await call('check_types', { files: ['src/a.ts'] })).status).toBe('clean');
  fs.rmSync(path.join(root, 'src/b.ts'));
  expect(codes((await call('check_types', { files: ['src/a.ts'] })).diagnostics)).toEqual([2307]);
});

test('follows references to projects that were never built, and writes nothing', async () => {
  const { root, call } = openProject({
    'tsconfig.json': JSON.stringify({ files: [], references: [{ path: 'tsconfig.app.json' }, { path: 'lib' }] }),
    'tsconfig.app.json': config(
      { incremental: true, outDir: 'out' },
      { include: ['app'], references: [{ path: 'lib' }] },
    ),
    'lib/tsconfig.json': config({ composite: true, outDir: 'dist', strict: false }),
    'lib/index.ts': 'export const price = (x): number => x;\n',
    'app/main.ts': "import { price } from '../lib';\nexport const label: string = price(1);\n",
  });
  const before = fs.readdirSync(root, { recursive: true });
  for (const project of [undefined, '.']) {
    const reply = await call('check_types', { files: ['app/main.ts', 'lib/index.ts'], project });
    expect(reply).toMatchObject({ projects: ['tsconfig.app.json', 'lib/tsconfig.json'], contextIssues: [] });
    expect(reply.diagnostics).toMatchObject([{ file: 'app/main.ts', code: 2322 }]);
  }
  expect(fs.readdirSync(root, { recursive: true })).toEqual(before);
});

test('a file belongs to the config that imports it, or else gets inferred options', async () => {
  const { call } = openProject({
    'tsconfig.json': config({ noUnusedLocals: true }, { files: ['main.ts'] }),
    'main.ts': "import './used';\n",
    'used.ts': 'const unused = 1;\nexport {};\n',
    'stray.ts': 'const unused = [1].at(0).toFixed();\n',
  });
  const reply = await call('check_types', { files: ['used.ts', 'stray.ts'] });
  expect(reply.projects).toEqual(['tsconfig.json', 'inferred options']);
  expect(codes(reply.diagnostics)).toEqual([6133, 2532]);
  expect(reply.warnings).toEqual([expect.stringContaining('stray.ts is included by no config')]);
});

test('a missing package is a context issue until it is installed', async () => {
  const { root, call } = openProject({
    'tsconfig.json': config(),
    'a.ts':
      "import { on } from 'events-kit';\nimport fs from 'node:fs';\non((event) => fs.x(event, __dirname, expect));\n",
  });
  const reply = await call('check_types', { files: ['a.ts'] });
  expect(reply).toMatchObject({ status: 'incomplete', diagnostics: [] });
  expect(JSON.stringify(reply.contextIssues)).toMatch(/events-kit.*node:fs.*__dirname.*1 error about implicit any/);
  writeFiles(root, { 'node_modules/events-kit/index.d.ts': 'export function on(name: string): void;\n' });
  expect(codes((await call('check_types', { files: ['a.ts'] })).diagnostics)).toEqual([2345]);
});

test('a wrong alias is an error; a component that exists is not', async () => {
  const { call } = openProject({
    'tsconfig.json': config({ paths: { '@/*': ['./src/*'] } }),
    'src/a.ts': "export * from '@/gone';\nexport * from './App.vue';\nexport * from './Gone.vue';\n",
    'src/App.vue': '<template />',
  });
  const reply = await call('check_types', { files: ['src/a.ts'] });
  expect(reply.diagnostics.map(({ line }) => line)).toEqual([1, 3]);
  expect(reply.contextIssues).toMatchObject([{ line: 2 }]);
});

test.each([
  ['an unknown option', config({ strictest: true }), /strictest/],
  ['a missing base', config({}, { extends: '@acme/tsconfig' }), /@acme\/tsconfig/],
  ['missing types', config({ types: ['jest'] }), /jest/],
  ['broken JSON', '{ "compilerOptions": { "lib": ["es5"] ', /expected/],
])('%s is a context issue, and the file is still checked', async (_, tsconfig, message) => {
  const reply = await openProject({ 'tsconfig.json': tsconfig, 'a.ts': WRONG }).call('check_types', {
    files: ['a.ts'],
  });
  expect(codes(reply.diagnostics)).toEqual([2322]);
  expect(reply.contextIssues[0]).toMatchObject({ file: 'tsconfig.json', message: expect.stringMatching(message) });
});

test("keeps an earlier version's defaults, and runs neither that compiler nor a plugin", async () => {
  const trap = "require('fs').writeFileSync(__dirname + '/../../ran', '');";
  const { root, call } = openProject({
    'tsconfig.json': config({
      baseUrl: '.',
      outDir: 'dist',
      moduleResolution: 'node',
      module: 'commonjs',
      plugins: [{ name: 'plugin' }],
    }),
    'node_modules/typescript/package.json': '{ "version": "5.4.2" }',
    'node_modules/typescript/index.js': trap,
    'node_modules/plugin/index.js': trap,
    'node_modules/@types/runner/index.d.ts': 'declare const suite: string;',
    'src/a.ts': 'export const f = (x) => x + suite;\n',
  });
  expect(await call('check_types', { files: ['src/a.ts'] })).toMatchObject({ status: 'clean', contextIssues: [] });
  expect(fs.existsSync(path.join(root, 'ran'))).toBe(false);
});

test('no option makes an unchecked file look clean', async () => {
  const { call } = openProject({
    'tsconfig.json': config({ noCheck: true, skipLibCheck: true, allowJs: true }),
    'a.ts': WRONG,
    'b.d.ts': 'export const b: Unknown;\n',
    'c.js': 'export const c = (x) => Math.flor(x);\n',
    'd.ts': `// @ts-nocheck\n${WRONG}`,
    'off/jsconfig.json': config({ checkJs: false }),
    'off/e.js': 'Math.flor(1);\n',
    'App.vue': '<script>1</script>',
    'App.svelte': '<script>1</script>',
  });
  const reply = await call('check_types', {
    files: ['a.ts', 'b.d.ts', 'c.js', 'd.ts', 'off/e.js', 'App.vue', 'App.svelte', 'gone.ts'],
  });
  expect(reply.diagnostics.map(({ file }) => file)).toEqual(['a.ts', 'b.d.ts', 'c.js']);
  expect(reply.skipped.map(({ file, reason }) => `${file} ${reason}`).join('\n')).toMatch(
    /App.vue.*vue-tsc\nApp.svelte.*svelte-check\ngone.ts does not exist\nd.ts.*ts-nocheck.*\noff\/e.js.*checkJs off/,
  );
  expect((await call('check_types', { files: ['App.vue'] })).status).toBe('unavailable');
});

test('a flood of errors in one file is counted, and does not hide the next file', async () => {
  const flood = Array.from({ length: 300 }, (_, i) => `export const n${i}: number = '';`).join('\n');
  const { call } = openProject({ 'tsconfig.json': config(), 'a.ts': flood, 'b.ts': WRONG });
  const reply = await call('check_types', { files: ['a.ts', 'b.ts'] });
  expect(reply).toMatchObject({ diagnosticCount: 301, truncated: true });
  expect(reply.diagnostics).toHaveLength(100);
  expect(reply.diagnostics.at(-1).file).toBe('b.ts');
});

test('bad arguments name the cause', async () => {
  const { call } = openProject({ 'a.ts': WRONG, 'notes.md': '' });
  await expect(call('check_types', { files: ['gone.ts'] })).rejects.toThrow(/files: .*gone.ts does not exist/);
  await expect(call('check_types', { files: ['notes.md'] })).rejects.toThrow(/not JavaScript or TypeScript/);
  await expect(call('check_types', { files: [] })).rejects.toThrow(/files/);
  await expect(call('check_types', { files: ['a.ts'], project: 'gone.json' })).rejects.toThrow(
    /project: .*does not exist/,
  );
});

test.skipIf(process.platform === 'win32')('a named pipe blocks nothing', async () => {
  const { root, call } = openProject({
    'tsconfig.json': config({}, { extends: './pipe.json', files: ['a.ts', 'pipe.ts'] }),
    'a.ts': `/// <reference path="pipe.ts" />\n${WRONG}`,
  });
  execFileSync('mkfifo', ['pipe.ts', 'pipe.json'], { cwd: root });
  const reply = await call('check_types', { files: ['a.ts', 'pipe.ts'] });
  expect(codes(reply.diagnostics)).toContain(2322);
  expect(reply.skipped).toEqual([{ file: 'pipe.ts', reason: expect.stringContaining('pipe') }]);
});

test('the command prints errors, and exits with 2 only when it could not check', () => {
  const { root } = openProject({ 'tsconfig.json': config(), 'a.ts': WRONG, 'App.vue': '' });
  expect(runCli(root, ['types', 'a.ts'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('a.ts:1:14 TS2322'),
  });
  expect(runCli(root, ['types', 'App.vue'])).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('not a clean result'),
  });
});

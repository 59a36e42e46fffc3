import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { makeProject, writeFiles } from '../../support/project';
import { CALM, SAVED_FORMS, tangled } from '../../support/sources';
import { openProject } from '../../support/tools';

const analyze = (file: string, text: string | Uint8Array, input = {}) =>
  openProject({ [file]: text }).call('analyze_file', { file, ...input });

test('counts each metric', async () => {
  const { metrics, functions } = await analyze(
    'a.js',
    `import a from 'a';
const b = require('b');
export async function f(rows) {
  let total = 0;
  for (const row of rows) {
    while (row.next) {
      if (a && b && row) total++;
      else if (b) total = await a();
      else break;
    }
  }
  try { rows.map((row) => (row ? 1 : 2)); } catch { return 0; }
  return total;
}
`,
  );
  // Cognitive: for 1, while 2, if 3, one run of && 1, else if 1, else 1, a conditional in a callback 2, catch 1.
  expect(metrics).toEqual({
    lines: 14,
    functions: 2,
    branches: 5,
    cyclomatic: 9,
    cognitive: 12,
    maxNesting: 3,
    nestedLoops: 1,
    longFunctions: 0,
    asyncBoundaries: 1,
    mutations: 2,
    tryCatch: 1,
    imports: 2,
  });
  expect(functions).toMatchObject([
    {
      name: 'f',
      line: 3,
      endLine: 14,
      cyclomatic: 9,
      cognitive: 12,
      signals: expect.arrayContaining(['cognitive complexity 12']),
    },
  ]);
});

test('a file of imports and re-exports has no risk', async () => {
  const esm = Array.from({ length: 40 }, (_, i) => `export * from './m${i}';\n`).join('');
  const cjs = Array.from({ length: 40 }, (_, i) => `exports.m${i} = require('./m${i}');\n`).join('');
  for (const text of [esm, cjs])
    expect(await analyze('index.js', text)).toMatchObject({ riskScore: 0, riskDensity: 0, signals: [] });
});

test('lists the riskiest 20 functions and counts the rest', async () => {
  const text = Array.from({ length: 24 }, (_, i) => `function calm${i}() {}\n`).join('') + tangled('worst');
  const { functions, omittedFunctions } = await analyze('a.js', text);
  expect([functions[0].name, functions.length, omittedFunctions]).toEqual(['worst', 20, 5]);
  expect((await analyze('a.js', text, { verbose: true })).functions).toHaveLength(25);
});

describe('dialects', () => {
  const body = '{ if (a) for (const b of a) if (b) return 1; }';
  test.each([
    ...['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts'].map((extension) => [
      `a.${extension}`,
      `function f(a) ${body}`,
    ]),
    ['jsx-in.js', `const view = <p>it's</p>; function f(a) ${body}`],
    ['cast.ts', `const n = <number>x; function f<T>(a: T[]) ${body}`],
    ['legacy.ts', `@Injectable() export class A { f(@Inject(X) a) ${body} }`],
    ['standard.js', `export @sealed class A { @logged accessor x = 1; f(a) ${body} }`],
    ['flow.js', `// @flow\nconst m = new Map<string, Array<number>>(); function f(a: ?Array<string>): number ${body}`],
    ['sloppy.js', `#!/usr/bin/env node\nchmod('\\033[0m', 0755); function f(a) ${body}`],
    ['a.vue', `<script setup lang="ts">function f(a: string[]) ${body}</script>`],
    ['a.svelte', `<script>function f(a) ${body}</script>`],
  ])('%s', async (file, text) => {
    const { parseError, functions } = await analyze(file, text);
    expect([parseError, functions[0].cognitive]).toEqual([undefined, 6]);
  });
});

test('line ends and encodings change nothing', async () => {
  const { root, call } = openProject();
  const line = fc.constantFrom(
    tangled('g'),
    CALM,
    '\n',
    '// größe 日本語 😀\n',
    'const s = `a\nb`;\n',
    'await x;\n',
    'if (\n',
  );
  const read = (content) => (
    writeFiles(root, { 'a.js': content }),
    call('analyze_file', { file: 'a.js', verbose: true })
  );
  const property = fc.asyncProperty(
    fc.array(line, { minLength: 1 }),
    fc.constantFrom(...Object.values(SAVED_FORMS)),
    async (lines, save) => {
      const text = tangled() + lines.join('');
      expect(await read(save(text))).toEqual(await read(text));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a Latin-1 file is read', async () => {
  expect((await analyze('a.js', Buffer.from(tangled('größe'), 'latin1'))).functions[0].name).toBe('größe');
});

test('a syntax error gives zero scores that cannot be taken for safe', async () => {
  const { call } = openProject({ 'a.jsx': `${tangled()}const view = <div><p></div>;\n` });
  const reply = await call('analyze_file', { file: 'a.jsx' });
  expect(reply).toMatchObject({
    riskScore: 0,
    riskDensity: 0,
    parseError: expect.stringContaining('line 4'),
    signals: [expect.stringContaining('not scored')],
  });
  expect(reply.recovered.riskDensity).toBeGreaterThan(0);
  expect(await call('scan_project')).toMatchObject({
    files: [],
    unparsed: [{ file: 'a.jsx', parseError: reply.parseError }],
  });
});

test.each([
  ['missing.js', /does not exist/],
  ['src', /is a folder/],
  ['notes.md', /not JavaScript or TypeScript.*\.svelte/],
  ['image.js', /binary data/],
  ['huge.js', /4\.1 MB, over the limit of 4 MB/],
  ['a\0.js', /NUL/],
])('%j is refused with the cause', async (file, cause) => {
  const { call } = openProject({
    'src/a.js': CALM,
    'notes.md': '',
    'image.js': Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01', 'latin1'),
    'huge.js': ' '.repeat(4 * 1024 * 1024 + 1),
  });
  await expect(call('analyze_file', { file })).rejects.toThrow(cause);
});

test('an ignored file is analysed when asked for', async () => {
  const { call } = openProject({ '.gitignore': 'scratch', 'scratch/a.js': tangled() });
  expect((await call('analyze_file', { file: 'scratch/a.js' })).riskScore).toBeGreaterThan(0);
  expect((await call('scan_project')).scanned).toBe(0);
});

test('a file outside the root belongs to its repository, else its package, else its folder', async () => {
  const other = makeProject({
    'repo/pkg/package.json': '{}',
    'repo/pkg/a.js': CALM,
    'pkg/package.json': '{}',
    'pkg/src/a.js': CALM,
    'loose/a.js': CALM,
  });
  fs.mkdirSync(path.join(other, 'repo/.git'));
  const { call } = openProject();
  const nameOf = async (file) => (await call('analyze_file', { file: path.join(other, file) })).file;
  expect([await nameOf('repo/pkg/a.js'), await nameOf('pkg/src/a.js'), await nameOf('loose/a.js')]).toEqual([
    'pkg/a.js',
    'src/a.js',
    'a.js',
  ]);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { partForCallers } from '../../../engine/features/impact/callers-graph';
import { Survey } from '../../../engine/features/impact/survey';
import { folderOf } from '../../../engine/features/impact/symbol-search';
import { callGraphOf } from '../../../engine/semantics/symbols/graph';
import { openProject } from '../../support/tools';

const padding = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`pad/${i}.js`, `export const pad${i} = 0;`]));

async function surveyed(snapshot, graph, symbol: string, depth: number) {
  const survey = new Survey(depth, 'all', {});
  await survey.add({ ...folderOf(snapshot), graph }, graph.find(symbol), 'callers');
  return {
    definitions: graph.find(symbol),
    rows: survey.rows.map(({ reached, origin }) => [reached, origin, graph.entryPointsOf(reached.definition)]),
    possible: [...survey.possible.keys()],
    notes: [...survey.notes],
  };
}

/** True if a part was enough. */
async function compare(files: Record<string, string>, symbol: string, depth = 1): Promise<boolean> {
  const snapshot = openProject({ ...files, ...padding(4) }).workspace.snapshot();
  const part = await partForCallers(snapshot, symbol, depth, {});
  if (!part) return false;
  const found = await surveyed(snapshot, part, symbol, depth);
  expect(snapshot.files.get('pad/0.js')?.summary).toBeUndefined();
  expect(found).toEqual(await surveyed(snapshot, await callGraphOf(snapshot), symbol, depth));
  return true;
}

const SAVE = 'export function save() {}';
const STORE = 'export class Store { save() {} }';

test.each<[string, Record<string, string>]>([
  [
    'a renamed export',
    { 'a.js': SAVE, 'b.js': "export { save as keep } from './a';", 'c.js': "import { keep } from './b'; keep();" },
  ],
  [
    'an argument',
    {
      'a.js': "import { run } from './b'; function save() {} run({ go: save });",
      'b.js': 'export function run(steps) { steps.go(); }',
    },
  ],
  ['an unresolved use', { 'a.js': STORE, 'b.js': 'export const f = (x) => x.s\\u0061ve();' }],
  [
    'a computed key on a namesake',
    {
      'a.js': SAVE,
      'b.js': 'export const table = { save: 1 };',
      'c.js': "import { table } from './b'; export const f = (key) => table[key]();",
    },
  ],
  ['a global that it is put on', { 'a.js': `${SAVE} window.keep = save;`, 'b.js': 'export const f = () => keep();' }],
  [
    'a global of a script',
    { 'a.js': `${STORE} lib.current = new Store(); lib.all.save();`, 'b.js': 'var x, lib = { all: new Map() };' },
  ],
  [
    'a global that a module assigns',
    {
      'a.ts': `${STORE} same(new Store()).save();`,
      'b.ts': 'export {};\n(globalThis./* for all */same as any) = <T>(x: T): T => x;',
    },
  ],
  [
    'a type in a comment',
    { 'a.js': STORE, 'b.js': "/** @param {import('./a').Store} x */ export function f(x, k) { x[k](); }" },
  ],
  ['a template', { 'a.js': SAVE, 'b.vue': '<template><save /><p @click="x.save()" /></template>' }],
])('a part has the callers through %s', async (_, files) => {
  expect(await compare(files, 'save')).toBe(true);
});

test.each<[string, Record<string, string>]>([
  ['a listener', { 'a.js': `${SAVE} bus.on('done', save);`, 'b.js': "export {}; bus.emit('done');" }],
  ['a route', { 'a.js': `${SAVE} app.post('/api/x', save);`, 'b.js': "export {}; fetch('/api/x');" }],
  ['a job', { 'a.js': `${SAVE} const job = { name: 'x', run: save };`, 'b.js': "export {}; queue.enqueue('x');" }],
  [
    'automatic imports',
    { 'package.json': '{ "dependencies": { "nuxt": "3" } }', 'utils/a.js': SAVE, 'b.js': 'export {}; save();' },
  ],
  [
    'a template in a file',
    { 'a.js': SAVE, 'c.ts': "@Component({ templateUrl: './c.html' }) class C {}", 'c.html': '{{ x.save() }}' },
  ],
])('no part is enough for %s', async (_, files) => {
  expect(await compare(files, 'save')).toBe(false);
});

const FILES = ['a.ts', 'b.ts', 'c.js', 'd.js', 'e.js', 'f.test.js'];
const name = fc.constantFrom('save', 'load', 'keep', 'Store');
const statement = fc
  .tuple(name, name, fc.constantFrom('./a', './b', './c', './d', './e'), fc.nat(21))
  .map(
    ([x, y, file, form]) =>
      [
        `export function ${x}() { return ${y}(); }`,
        `function ${x}(v) { v.${y}(); return v; }`,
        `export class ${x} { constructor() {} ${y}() { this.${x}(); } }`,
        `export interface I { ${x}(): void } export function use(i: I) { i.${x}(); }`,
        `import { ${x} as it } from '${file}'; export function ${y}(k) { it(); new it()[k](); }`,
        `import * as ns from '${file}'; export class ${x} extends ns.${y} { ${y}() {} }`,
        `import all from '${file}'; all(); all.${x}();`,
        `export * from '${file}';`,
        `export default function () { ${x}(); }`,
        `exports.${x} = require('${file}').${y};`,
        `require('${file}')(exports);`,
        `module.exports = function (N) { N.${x} = () => N.${y}(); };`,
        `window.${x} = ${y};`,
        `var ${x} = { ${y}() {} };`,
        `${x}.${y} = function () {};`,
        `${x}.${y}();`,
        `${x}[key]();`,
        `Object.defineProperty(globalThis, '${x}', { value: () => ${y} });`,
        `bus.on('done', () => ${x}());`,
        `bus.emit('done');`,
        `store.dispatch('cart/${x}');`,
        `function ${x}( {`,
      ][form],
  );
const project = fc
  .tuple(...FILES.map(() => fc.array(statement, { minLength: 1, maxLength: 2 })))
  .map((texts) => Object.fromEntries(FILES.map((file, i) => [file, texts[i].join('\n')])));

test('a part answers as the whole graph does', async () => {
  let narrowed = 0;
  const property = fc.asyncProperty(project, name, fc.integer({ min: 1, max: 3 }), async (files, symbol, depth) => {
    if (await compare(files, symbol, depth)) narrowed++;
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
  expect(narrowed).toBeGreaterThan(50);
}, 120_000);

test('the first question about a large project parses a part, and the next gives the same answer from the whole', async () => {
  const { call, workspace } = openProject({
    'a.js': SAVE,
    'b.js': "import { save } from './a'; save();",
    ...padding(300),
  });
  const parsed = (): number => [...workspace.snapshot().files.values()].filter(({ summary }) => summary).length;
  const first = await call('dependencies', { symbol: 'save', direction: 'callers' });
  expect([first.total, parsed()]).toEqual([1, 2]);
  expect(await call('dependencies', { symbol: 'save', direction: 'callers' })).toEqual(first);
  expect(parsed()).toBe(302);
});

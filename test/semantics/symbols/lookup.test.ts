import { expect, test } from 'vitest';
import { callGraphOf, lookupIn } from '../../../engine/semantics/symbols/graph';
import { openProject } from '../../support/tools';

const snapshotOf = (files: Record<string, string>) => openProject(files).workspace.snapshot();

test('a call into a namespace that another file fills resolves, and unrelated files stay unread', async () => {
  const caller = "const user = require('./user'); user.isBanned(1);";
  const mixin = 'module.exports = function (User) { User.isBanned = async function () { User.load(); }; };';
  const snapshot = snapshotOf({
    'a.js': caller,
    'user/index.js': "const User = module.exports; User.load = () => {}; require('./bans')(User);",
    'user/bans.js': mixin,
    'other.js': '',
  });
  const lookup = lookupIn(snapshot);
  expect(await lookup.resolve('a.js', [caller.indexOf('(1)'), 3])).toMatchObject([
    [{ name: 'User.isBanned', file: 'user/bans.js', async: true }],
    [],
  ]);
  expect(await lookup.resolve('user/bans.js', [mixin.indexOf('();')])).toMatchObject([[{ name: 'User.load' }]]);
  expect(snapshot.files.get('other.js').has(['symbols'])).toBe(false);
});

test.each([
  ["export const a = 1; export type T = 1; export * from './b';", ['T', 'a', 'b'], true],
  ["export * from 'pkg';", [], false],
  ["export * from './gone';", [], false],
  ['export const a = 1; if (', ['a'], false],
  ['exports.a = 1; const E = module.exports; E.b = () => {};', ['a', 'b'], true],
  ['module.exports = { a: 1 }; module.exports.b = 2;', ['a', 'b', 'default'], true],
  ["module.exports = { a: 1, ...require('pkg') };", ['a', 'default'], false],
  ['for (const key of keys) exports[key] = 1;', [], false],
  ["exports.a = 1; require('pkg')(exports);", ['a'], false],
  ['module.exports = make();', ['default'], false],
])('the exports of %s', async (text, names, complete) => {
  const found = await lookupIn(snapshotOf({ 'a.ts': text, 'b.ts': 'export const b = 1; export default 2;' })).exportsOf(
    'a.ts',
  );
  expect([[...found.names.keys()].sort(), found.complete]).toEqual([names, complete]);
});

test.each([
  [4, 'export { f }', ['f']],
  [5, 'export { f }', []],
  [4, 'export *', ['f']],
  [5, 'export *', []],
])('context is followed through at most four re-exporting files: %i of %s', async (count, form, expected) => {
  const barrels = Array.from({ length: count }, (_, i) => [`b${i}.ts`, `${form} from './b${i + 1}';`]);
  const snapshot = snapshotOf({
    'a.ts': "import { f } from './b0'; f();",
    ...Object.fromEntries(barrels),
    [`b${count}.ts`]: 'export function f() {}',
  });
  expect((await lookupIn(snapshot).usedBy('a.ts')).map(({ definition }) => definition.name)).toEqual(expected);
});

test('an unreadable star leaves context unknown', async () => {
  const snapshot = snapshotOf({
    'a.ts': "import { f } from './b'; f();",
    'b.ts': "export * from './f'; export * from './gone';",
    'f.ts': 'export function f() {}',
  });
  expect(await lookupIn(snapshot).usedBy('a.ts')).toEqual([]);
});

const library = {
  'f.ts': 'export function f() {}\nexport function g() {}',
  'index.ts': "export * from './f';",
  'a.test.ts': "import { f } from './f';\nit('runs', () => f());",
  'z.ts': "import * as lib from './index';\nfunction run() {\n  lib.f();\n}",
};

test('call sites are found through a barrel, tests last', async () => {
  const sites = await lookupIn(snapshotOf(library)).callSites('f.ts');
  expect(sites.map(({ from, lines }) => [from.name, lines])).toEqual([
    ['run', [3]],
    ['it("runs")', [2]],
  ]);
});

test('an earlier version has graphs of its own', async () => {
  const now = snapshotOf({ ...library, 'f.ts': 'export function g() {}' });
  const before = await callGraphOf(now.withTexts(new Map([['f.ts', library['f.ts']]])));
  expect(before.find('f')).toMatchObject([{ file: 'f.ts' }]);
  expect((await callGraphOf(now)).find('f')).toEqual([]);
});

test('the symbol at a cursor is the one named there, or else the one around it', async () => {
  const graph = await callGraphOf(snapshotOf(library));
  expect(graph.definitionsAt('z.ts', 3, 'f')).toMatchObject([{ name: 'f', file: 'f.ts' }]);
  expect(graph.definitionsAt('z.ts', 3, 'lib')).toMatchObject([{ name: 'run' }]);
});

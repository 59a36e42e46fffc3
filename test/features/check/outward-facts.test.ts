import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedProject, edit } from '../changes/change';

const USE = `import { find, Store } from './lib';
export function f(id) {
  if (find(id)) log(id);
  return find(null).name + new Store().get(id).name;
}
function log() {}
`;
const lib = (helper: string, before = ''): string => `${before}
${helper}
export function find(id) {
  return helper(id);
}
export class Store {
  get(id) {
    return helper(id);
  }
}
`;
const PLAIN = 'function helper(id) {\n  return { name: id };\n}';

const checked = async (after: string) => {
  const { call } = changedProject({ 'lib.js': lib(PLAIN), 'use.js': USE }, { 'lib.js': after });
  return call('check_project', { base: 'HEAD' });
};

test.each([
  ['code that moves every line and id', lib(PLAIN, '// Notes.\nfunction unused(a) {\n  return [a];\n}')],
  ['a body that gives what it gave', lib(PLAIN.replace('return', 'if (id > 1) console.log(1);\n  return'))],
])('importers are not checked after %s', async (_, after) => {
  expect(await checked(after)).toMatchObject({ scanned: 1, total: 0, skipped: { unaffected: 1 } });
});

test.each([
  ['becomes async', `async ${PLAIN}`],
  ['reads a member of its argument', PLAIN.replace('id }', 'id.name }')],
])('importers are checked where a private helper %s', async (_, helper) => {
  expect((await checked(lib(helper))).findings).toContainEqual(expect.objectContaining({ file: 'use.js' }));
});

test('an importer that the changed file calls is checked', async () => {
  const [a, b] = ["import { b } from './b';\nb();\nexport {};", "import './a';\nexport function b() {}"];
  const { call } = changedProject({ 'a.js': a, 'b.js': b, 'c.js': "import './a';" }, { 'a.js': `\n${a}` });
  expect(await call('check_project', { base: 'HEAD' })).toMatchObject({ scanned: 2, skipped: { unaffected: 1 } });
});

const helper = fc.constantFrom(
  PLAIN,
  `async ${PLAIN}`,
  PLAIN.replace('id }', 'id.name }'),
  'function helper(id) {\n  for (const row of []) if (row.id === id) return row;\n  return null;\n}',
  'function helper(id) {\n  return other(id);\n}',
  "import { sync as helper } from './deep';",
  "import { later as helper } from './deep';",
  "import * as deep from './deep';\nconst helper = (id) => deep.sync(id);",
  "import * as deep from './deep';\nconst helper = (id) => deep.later(id);",
);
const other = fc.constantFrom('', '\n\n', 'const other = (id) => ({ id });', 'const other = async (id) => ({ id });');
const version = fc.tuple(helper, other).map(([own, before]) => lib(own, before));

test('the failures are those of a check of every file', async () => {
  const deep = 'export const sync = (id) => ({ id });\nexport const later = async (id) => ({ id });';
  const counts = { spared: 0, elsewhere: 0 };
  const property = fc.asyncProperty(version, fc.array(version, { minLength: 5, maxLength: 5 }), async (before, all) => {
    const { call, root } = changedProject({ 'lib.js': before, 'use.js': USE, 'deep.js': deep });
    for (const after of [...all, `\n${before}`]) {
      edit(root, { 'lib.js': after });
      const reply = await call('check_project', { base: 'HEAD' });
      const whole = await call('check_project', { base: 'HEAD', tier: 'lead' });
      expect(reply.findings).toEqual(whole.findings.filter(({ tier }) => tier === 'failure'));
      if (reply.scanned === 1) counts.spared++;
      if (reply.findings.some(({ file }) => file === 'use.js')) counts.elsewhere++;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
  expect(Math.min(counts.spared, counts.elsewhere)).toBeGreaterThan(5);
}, 120_000);

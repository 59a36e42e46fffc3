import { expect, test } from 'vitest';
import { analyze, changedProject } from './change';

const price = (rate: number, tax = 1) =>
  `export const TAX = ${tax};\nexport function price(a) {\n  return a * ${rate};\n}\nexport function label() {\n  return TAX;\n}\nexport type Price = number;\n`;

const PROJECT = {
  'src/price.ts': price(2),
  'src/cart.ts':
    "import { price } from './price';\nexport const total = (a) => price(a);\nexport const size = () => 0;\n",
  'src/shop.ts': "import { total } from './cart';\nexport const checkout = () => total(1);\n",
  'src/lonely.ts': 'export const lonely = () => 1;\n',
  'test/a-chain.test.ts': "import { size } from '../src/cart';\nit('is empty', () => size());\n",
  'test/b-import.test.ts': "import { label } from '../src/price';\nit('labels', () => label());\n",
  'test/c-far-call.test.ts': "import { checkout } from '../src/shop';\nit('checks out', () => checkout());\n",
  'test/d-call.test.ts': "import { price } from '../src/price';\nit('doubles', () => price(1));\n",
  'test/price.test.ts': "it('has no import', () => {});\n",
  'test/types.test.ts': "import type { Price } from '../src/price';\nit('types', () => 1 as Price);\n",
  'test/fixtures/sample.ts': "import { price } from '../../src/price';\nexport const sample = price(1);\n",
};

test('callers and tests come nearest first, without fixtures or type-only links', async () => {
  const reply = await analyze(PROJECT, {
    'src/price.ts': price(3),
    'src/lonely.ts': 'export const lonely = () => 2;\n',
  });
  expect(reply.affected).toEqual([
    { name: 'total', file: 'src/cart.ts', line: 2, depth: 1 },
    { name: 'checkout', file: 'src/shop.ts', line: 2, depth: 2 },
  ]);
  expect(reply.tests).toEqual([
    { file: 'test/price.test.ts', reason: 'is named after src/price.ts' },
    { file: 'test/d-call.test.ts', reason: 'calls price' },
    { file: 'test/c-far-call.test.ts', reason: 'calls price through checkout' },
    { file: 'test/b-import.test.ts', reason: 'imports src/price.ts' },
    { file: 'test/a-chain.test.ts', reason: 'imports src/price.ts through src/cart.ts' },
  ]);
  expect(reply.untested).toEqual(['src/lonely.ts']);
});

test('a deleted file affects those that still use it, and their tests', async () => {
  const reply = await analyze(PROJECT, { 'src/price.ts': null });
  expect(reply.affected.map(({ name, depth }) => `${name} ${depth}`)).toEqual(['total 1', 'checkout 2']);
  expect(reply.tests.slice(-2)).toEqual([
    { file: 'test/c-far-call.test.ts', reason: 'uses price through checkout' },
    { file: 'test/a-chain.test.ts', reason: 'imports src/price.ts through src/cart.ts' },
  ]);
});

test('a changed constant affects the functions that read it', async () => {
  const reply = await analyze(PROJECT, { 'src/price.ts': price(2, 5) });
  expect(reply.affected).toEqual([{ name: 'label', file: 'src/price.ts', line: 5, depth: 1 }]);
  expect(reply.tests[1].file).toBe('test/b-import.test.ts');
});

test('a changed test is to be run, and a namesake in another package is no sibling', async () => {
  const files = { 'a/util.js': 'export const a = 1;\n', 'b/util.js': '', 'b/util.test.js': '', 'c.test.js': '' };
  const reply = await analyze(files, { 'a/util.js': 'export const a = 2;\n', 'c.test.js': "it('c', () => {});\n" });
  expect(reply).toMatchObject({ tests: [{ file: 'c.test.js', reason: 'was changed' }], untested: ['a/util.js'] });
});

test('among indirect links, a test that shares a word with the change comes first', async () => {
  const files = {
    'refund.js': 'start();\n',
    'near.js': "import './refund';\n",
    'far.js': "import './near';\n",
    'a.test.js': "import './near';\n",
    'partial-refunds.test.js': "import './far';\n",
  };
  const { tests } = await analyze(files, { 'refund.js': 'stop();\n' });
  expect(tests.map(({ file }) => file)).toEqual(['partial-refunds.test.js', 'a.test.js']);
});

test('a long tail of tests is cut to a number', async () => {
  const tests = Object.fromEntries(Array.from({ length: 45 }, (_, i) => [`t${i}.test.js`, "import './a';\n"]));
  const reply = await analyze({ ...tests, 'a.js': '' }, { 'a.js': 'start();\n' });
  expect([reply.tests.length, reply.omitted.tests, reply.truncated]).toEqual([20, 25, true]);
});

test('no detector runs on the importers of a file that looks the same from outside', async () => {
  const lib = 'export function total(order) {\n  return order.price;\n}\n';
  const { call, workspace } = changedProject(
    { 'lib.js': lib, 'use.js': "import { total } from './lib';\nexport const f = (order) => total(order);\n" },
    { 'lib.js': lib.replace('  return', '  console.log(1);\n  return') },
  );
  expect((await call('analyze_changes')).affected).toMatchObject([{ name: 'f', file: 'use.js' }]);
  expect(workspace.snapshot().files.get('use.js')?.has(['claims'])).toBe(false);
});

import { describe, expect, test } from 'vitest';
import { analyze, rowOf, type Edits } from './change';

describe('removed calls', () => {
  const AUTH = 'export function assertOwner(user, order) {\n  if (user.id !== order.owner) throw new Error();\n}\n';
  const orders = (body: string, more = '') =>
    `import { assertOwner } from './auth';\nexport function refund(user, order) {\n  ${body}\n  return order;\n}\n${more}`;
  const CHECKED = orders('assertOwner(user, order);\n  console.log(order);');
  const removed = async (edits: Edits, before = CHECKED) =>
    rowOf(await analyze({ 'auth.js': AUTH, 'orders.js': before }, edits), 'orders.js').removedCalls;

  test('a dropped permission check, and not a dropped call of the platform', async () => {
    expect(await removed({ 'orders.js': orders('') })).toEqual([{ name: 'assertOwner', from: 'refund', line: 2 }]);
  });

  test('also when it was commented out, and the check deleted', async () => {
    const edits = { 'auth.js': null, 'orders.js': orders('// assertOwner(user, order);') };
    expect(await removed(edits)).toMatchObject([{ name: 'assertOwner' }]);
  });

  test('middleware dropped from one route of two', async () => {
    const routes = (guard: string) =>
      orders('', `router.get('/a', assertOwner, (q, s) => s.end());\nrouter.post('/b', ${guard}(q, s) => s.end());\n`);
    expect(await removed({ 'orders.js': routes('') }, routes('assertOwner, '))).toEqual([
      { name: 'assertOwner', from: 'router.post("/b")', line: 7 },
    ]);
  });

  test('middleware dropped from a route with a named handler, unless it moved to the router', async () => {
    const routes = (guard: string, first = '') =>
      orders('', `${first}router.get('/a', assertOwner, refund);\nrouter.post('/b', ${guard}refund);\n`);
    expect(await removed({ 'orders.js': routes('') }, routes('[assertOwner], '))).toEqual([
      { name: 'assertOwner', from: 'router.post("/b")', line: 7 },
    ]);
    expect(await removed({ 'orders.js': routes('', 'router.use(assertOwner);') }, routes('assertOwner, '))).toEqual([]);
  });

  test('a check dropped from one of the listeners that a function registers', async () => {
    const listeners = (guard: string) =>
      orders(`user.on('pay', () => assertOwner(user, order));\n  user.on('drop', () => { ${guard} db.drop(); });`);
    expect(await removed({ 'orders.js': listeners('') }, listeners('assertOwner(user, order);'))).toEqual([
      { name: 'assertOwner', from: 'user.on("drop")', line: 4 },
    ]);
  });

  test('a guard that a factory made', async () => {
    const files = {
      'auth.js': "import { role } from 'acl';\nexport const assertOwner = role('owner');\n",
      'orders.js': CHECKED,
    };
    const { removedCalls } = rowOf(await analyze(files, { 'orders.js': orders('') }), 'orders.js');
    expect(removedCalls).toEqual([{ name: 'assertOwner', from: 'refund', line: 2 }]);
  });

  test('from a function that was renamed in the same change', async () => {
    const work = 'db.begin(); db.remove(order); db.commit();';
    const edits = { 'orders.js': orders(work).replace('refund', 'repay') };
    expect(await removed(edits, orders(`assertOwner(user, order); ${work}`))).toMatchObject([{ from: 'repay' }]);
  });

  test('a guard component and a decorator', async () => {
    const page = (open: string, close: string, decorator: string) =>
      `import { Guard } from './guard';\nexport const Page = () => ${open}<p />${close};\nexport class Api {\n  ${decorator} list() {}\n}\n`;
    const files = { 'guard.ts': 'export function Guard() {}\n', 'page.tsx': page('<Guard>', '</Guard>', '@Guard') };
    const { removedCalls } = rowOf(await analyze(files, { 'page.tsx': page('', '', '') }), 'page.tsx');
    expect(removedCalls.map(({ name, from }) => `${from} ${name}`)).toEqual(['Page Guard', 'Api.list Guard']);
  });

  test.each([
    [
      'moved into a helper',
      { 'orders.js': orders('guard(user, order);', 'const guard = (u, o) => assertOwner(u, o);') },
    ],
    [
      'renamed',
      { 'auth.js': AUTH.replace('assertOwner', 'own'), 'orders.js': CHECKED.replaceAll('assertOwner', 'own') },
    ],
    [
      'imported another way',
      { 'orders.js': orders('auth.assertOwner(user, order);', "import * as auth from './auth';") },
    ],
    ['gone with its caller', { 'orders.js': 'export const none = 1;\n' }],
  ])('a call is not dropped when it is %s', async (_, edits) => {
    expect(await removed(edits)).toEqual([]);
  });
});

describe('removed tests', () => {
  const SUITE = `describe('orders', () => {
  it('adds', () => { add(1); });
  it('refunds', function () { refund(2); });
  it.each([1])('ships %s', (n) => { ship(n); });
  it.skip('is old', () => { old(); });
});
`;
  const removed = async (edits: Edits) => rowOf(await analyze({ 'a.test.js': SUITE }, edits), 'a.test.js').removedTests;

  test.each([
    ["it('refunds'", "// it('refunds'", ['refunds']],
    ["it('refunds'", "it.skip('refunds'", ['refunds']],
    ["it('refunds'", "xit('refunds'", ['refunds']],
    ["it('refunds'", "it.skipIf(true)('refunds'", ['refunds']],
    ["'refunds',", "'refunds', { skip: true },", ['refunds']],
    ['refund(2)', 'this.skip(); refund(2)', ['refunds']],
    ['it.each', 'it.skip.each', ['ships %s']],
    ["it('adds'", "it.only('adds'", ['refunds', 'ships %s']],
    ['describe(', 'describe.skip(', ['adds', 'refunds', 'ships %s']],
    ["'refunds'", "'pays back'", []],
    ["'orders'", "'purchases'", []],
    ['refund(2)', 'if (slow) this.skip(); refund(3)', []],
    ["it.skip('is old'", "// it.skip('is old'", []],
  ])('%s to %s', async (from, to, expected) => {
    expect(await removed({ 'a.test.js': SUITE.replace(from, to) })).toEqual(expected);
  });

  test('those of a deleted file, unless they moved', async () => {
    const edits = { 'a.test.js': null, 'b.test.js': "it('adds', () => { add(1); });\n" };
    expect(await removed(edits)).toEqual(['refunds', 'ships %s']);
  });
});

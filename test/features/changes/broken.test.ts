import { describe, expect, test } from 'vitest';
import { analyze, type Edits } from './change';

async function broken(committed: Record<string, string>, edits: Edits) {
  const reply = await analyze(committed, edits);
  return reply.broken.map(
    ({ name, file, what, usedAt }) => `${file} ${name}: ${what} @ ${usedAt.map((use) => `${use.file}:${use.line}`)}`,
  );
}

const KEEP = 'export const keep = 1;\n';
const PAY = 'export function pay(order, card) {\n  return card.charge(order.total);\n}\n';
const USER = "import { pay } from './lib';\nexport function buy(o, c) {\n  return pay(o, c);\n}\n";

describe('a removed export', () => {
  test('that is still imported', async () => {
    expect(await broken({ 'lib.js': KEEP + PAY, 'use.js': USER }, { 'lib.js': KEEP })).toEqual([
      'lib.js pay: removed @ use.js:1,use.js:3',
    ]);
  });

  test('through a barrel file', async () => {
    const files = { 'pay.js': KEEP + PAY, 'lib.js': "export * from './pay';\n", 'use.js': USER };
    expect(await broken(files, { 'pay.js': KEEP })).toEqual(['pay.js pay: removed @ use.js:1,use.js:3']);
  });

  test('in CommonJS, by name or as a member', async () => {
    const files = {
      'lib.js': 'exports.keep = 1;\nexports.pay = function (a) { return a; };\n',
      'a.js': "const { pay } = require('./lib');\n",
      'b.js': "const lib = require('./lib');\nlib.keep;\nlib.pay(1);\n",
    };
    expect(await broken(files, { 'lib.js': 'exports.keep = 1;\n' })).toEqual(['lib.js pay: removed @ a.js:1,b.js:3']);
  });

  test('through a CommonJS barrel file', async () => {
    const files = {
      'pay.js': 'exports.keep = 1;\nexports.FEE = 2;\n',
      'lib.js': "module.exports = { ...require('./pay') };\n",
      'use.js': "const { FEE } = require('./lib');\n",
    };
    expect(await broken(files, { 'pay.js': 'exports.keep = 1;\n' })).toEqual([
      expect.stringMatching(/ FEE: removed @ use.js:1$/),
    ]);
  });

  test('a method that its own class still calls', async () => {
    const files = { 'a.js': 'export class A {\n  run() { this.step(); }\n  step() {}\n}\n' };
    expect(await broken(files, { 'a.js': files['a.js'].replace('step() {}', '') })).toEqual([
      'a.js A.step: removed @ a.js:2',
    ]);
  });

  test('a type', async () => {
    const files = { 'lib.ts': `${KEEP}export interface Card {}\n`, 'use.ts': "import type { Card } from './lib';\n" };
    expect(await broken(files, { 'lib.ts': KEEP })).toEqual(['lib.ts Card: removed @ use.ts:1']);
  });

  test('a method, and a function that a mixin adds', async () => {
    const files = (present: boolean) => ({
      'cart.ts': `export class Cart {\n  add() {}\n  ${present ? 'clear() { return 1; }' : ''}\n}\n`,
      'mixin.js': `module.exports = function (Posts) {\n  ${present ? 'Posts.purge = async (id) => id;' : ''}\n};\n`,
    });
    const users = {
      'use.ts': "import { Cart } from './cart';\nexport const f = (cart: Cart) => cart.clear();\n",
      'posts.js': "const Posts = module.exports;\nrequire('./mixin')(Posts);\n",
      'api.js': "const posts = require('./posts');\nexports.remove = (id) => posts.purge(id);\n",
    };
    expect(await broken({ ...files(true), ...users }, files(false))).toEqual([
      'cart.ts Cart.clear: removed @ use.ts:2',
      'mixin.js Posts.purge: removed @ api.js:2',
    ]);
  });

  test.each([
    ['deleted with its file', { 'lib.js': null }, 'removed with its file'],
    ['whose file moved', { 'lib.js': null, 'new/lib.js': KEEP + PAY }, 'its file moved to new/lib.js'],
    ['renamed', { 'lib.js': KEEP + PAY.replace('pay', 'charge') }, 'removed: renamed to charge'],
    ['made private', { 'lib.js': KEEP + PAY.replace('export ', '') }, 'removed from the exports'],
    ['moved to another file', { 'lib.js': KEEP, 'pay.js': PAY }, 'moved to pay.js'],
  ])('%s', async (_, edits, what) => {
    expect(await broken({ 'lib.js': KEEP + PAY, 'use.js': USER }, edits)).toEqual([
      expect.stringContaining(`lib.js pay: ${what} @ use.js:1`),
    ]);
  });

  test('a file that moved and kept its relative imports', async () => {
    expect(await broken({ 'lib.js': PAY, 'use.js': USER }, { 'use.js': null, 'deep/use.js': USER })).toEqual([
      'lib.js pay: its import no longer resolves from deep/use.js @ deep/use.js:1',
    ]);
  });

  test.each([
    ['its users were updated', { 'lib.js': KEEP, 'pay.js': PAY, 'use.js': USER.replace('./lib', './pay') }],
    ['it now comes from a package', { 'lib.js': KEEP, 'use.js': USER.replace('./lib', 'payments') }],
    ['it is re-exported', { 'lib.js': `${KEEP}export * from './pay';\n`, 'pay.js': PAY }],
    ['a package may supply it', { 'lib.js': `${KEEP}export * from 'payments';\n` }],
    ['its file became an index', { 'lib.js': null, 'lib/index.ts': KEEP + PAY }],
    ['its user went too', { 'lib.js': KEEP, 'use.js': null }],
    ['it is another, unused one', { 'lib.js': PAY }],
  ])('breaks nothing when %s', async (_, edits) => {
    expect(await broken({ 'lib.js': KEEP + PAY, 'use.js': USER }, edits)).toEqual([]);
  });
});

describe('changed parameters', () => {
  const lib = (parameters: string, prefix = '') => `export ${prefix}function pay(${parameters}) {\n  return 1;\n}\n`;
  const change = (from: string, to: string, user = USER) =>
    broken({ 'lib.ts': lib(from), 'use.js': USER }, { 'lib.ts': lib(to), 'use.js': user });

  test.each([
    ['order, card', 'order, card, user'],
    ['order, card', 'card, order'],
    ['order, card', 'order'],
    ['order, card', 'order, user?, card?'],
    ['order: string, card', 'order: number, card'],
  ])('(%s) to (%s) breaks the old call', async (from, to) => {
    expect(await change(from, to)).toEqual([`lib.ts pay: parameters changed from (${from}) to (${to}) @ use.js:3`]);
  });

  test.each([
    ['order, card', 'order, card, note = 1'],
    ['order, card', 'purchase, _card'],
    ['order, card', 'order, ...cards'],
    ['...parts: string[]', 'first: string, ...rest: string[]'],
    ['order, card, note?', 'order, card'],
    ['order: string, card', 'order: string | number, card: Card'],
  ])('(%s) to (%s) does not', async (from, to) => {
    expect(await change(from, to)).toEqual([]);
  });

  test('a call that was rewritten is trusted, and one left as it was in an edited file is not', async () => {
    expect(await change('order, card', 'card, order', USER.replace('pay(o, c)', 'pay(c, o)'))).toEqual([]);
    expect(await change('order, card', 'card, order', `\n${USER}`)).toEqual([expect.stringMatching(/@ use.js:4$/)]);
  });

  test.each([
    ['{ id }', '{ orderId }', 'takes orderId in place of id'],
    ['{ id }: { id: 1 }', '{ id, card }: { id: 1; card: 2 }', 'requires card'],
    ['{ id }: { id: 1 }', '{ id, card }: { id: 1; card?: 2 }', undefined],
    ['{ id }', '{ id: orderId, card }', undefined],
    ['{ id }', '{ card, ...others }', undefined],
    ['{ id, card }', '{ card }', undefined],
  ])('an object taken as %s and then as %s', async (from, to, now) => {
    const files = { 'lib.ts': lib(from), 'use.js': "import { pay } from './lib';\npay({ id: 1 });\n" };
    const expected = now ? [`lib.ts pay: parameters changed: its object now ${now} @ use.js:2`] : [];
    expect(await broken(files, { 'lib.ts': lib(to) })).toEqual(expected);
  });

  test.each(['', 'constructor() {}'])('a constructor that needs more than "%s" breaks new and super', async (old) => {
    const user = "import { A } from './lib';\nnew A();\nclass B extends A {\n  constructor() { super(); }\n}\n";
    const files = { 'lib.js': `export class A { ${old} }`, 'use.js': user };
    expect(await broken(files, { 'lib.js': 'export class A { constructor(db) {} }' })).toEqual([
      'lib.js A.constructor: parameters changed from () to (db) @ use.js:2,use.js:4',
    ]);
  });

  test('becoming async breaks nothing if it gave a promise before', async () => {
    const files = { 'lib.js': 'export const pay = (a, b) => Promise.resolve(1);', 'use.js': USER };
    expect(await broken(files, { 'lib.js': lib('a, b', 'async ') })).toEqual([]);
  });

  test('becoming async breaks the calls that do not wait', async () => {
    const waiting =
      "import { pay } from './lib';\nexport const f = async () => await pay(1, 2);\nexport const g = async () => pay(1, 2);\nPromise.all([pay(1, 2)]);\n";
    const files = { 'lib.js': lib('a, b'), 'use.js': USER, 'waits.js': waiting };
    expect(await broken(files, { 'lib.js': lib('a, b', 'async ') })).toEqual(['lib.js pay: became async @ use.js:3']);
  });
});

import { afterAll, describe, expect, test } from 'vitest';
import { applyEdits } from '../../../engine/features/reproduce/edits';
import { Sandbox } from '../../../engine/features/reproduce/sandbox/sandbox';
import { Trial } from '../../../engine/features/reproduce/trial';
import { openProject } from '../../support/tools';

const FILE = 'src/shop.js';
const SOURCE = `import { db } from './db';
import log from 'pino';
import { bus, flags } from 'absent';
import { mode } from './mode';
export function city(user) {
  log.child().info('city');
  return user.address.city; // crash
}
export const first = (list) => list[0].id; // arrow
export function save(item) {
  db.put(item); // floating
}
export function wait(ok) {
  return new Promise((resolve) => ok && resolve()); // hang
}
export function later(item) {
  setTimeout(() => item.id, 500); // timer
}
export function half(n) {
  return n >> 1; // wrong
}
export function label(item) {
  return item
    ? item.tag.name // arm
    : '';
}
export function flagged(item) {
  if (flags.strict) return item.id; // flag
}
export function moded(item) {
  return mode === 'on' ? 0 : item.id; // moded
}
export function listen(seen) {
  bus.on('a', () => seen.push(1)); // listen
  bus.emit('a');
}
export class Cart {
  items() { return []; }
  count() { return this.items().length; } // method
}
export function spin(n) {
  while (n !== 0) n -= 2; // loop
}
export function recurse(n) {
  return n === 0 ? 0 : 1 + recurse(n - 2); // deep
}
export function title() {
  return document.title; // browser
}
export function guarded(item) {
  try { return require('./broken').value; } catch { return item.id; } // hidden
}
export function place(name) {
  return require('path').join(flags.folder, name); // passed
}
export function warn(text) {
  const line = text.trim(); // framework
  sails.log.warn(line);
}
export function find(query, { sort = query }) { // options
  return sort;
}
export const head = ([item], { id }) => item[id]; // pair
`;

const { root, workspace } = openProject({
  [FILE]: SOURCE,
  'src/db.js': `import { connect } from 'pg';\nexport const db = connect();`,
  'src/mode.js': `import { flags } from 'absent';\nexport const mode = flags.mode === 1 ? 'on' : 'off';`,
  'src/broken.js': 'throw new Error("needs a database");',
  'src/user.js': `import { half } from './shop';\nexport const shown = () => half(2).toFixed();`,
  'node_modules/native/index.js': `module.exports = require('./build/addon');`,
  'node_modules/native/build/addon.node': new Uint8Array([0x7f, 0x45, 0x4c, 0x46, 0, 0]),
  'node_modules/late/index.js': `exports.hash = () => require('native');`,
});
const snapshot = workspace.snapshot(root);
const sandbox = new Sandbox(snapshot, {}, 120_000);
afterAll(() => sandbox.dispose());

const lineOf = (mark: string) => SOURCE.split('\n').findIndex((line) => line.endsWith(`// ${mark}`)) + 1;

function run(mark: string, trigger: string, { before = '', control = '', edits = [], on = sandbox } = {}) {
  const script = `${before}\nconst shop = load('${FILE}');\ncontrol(async () => { ${control} });\ntrigger(async () => { ${trigger} });`;
  const trial = new Trial({ snapshot, file: FILE, line: lineOf(mark), text: SOURCE }, on, {});
  return trial.run(
    script,
    applyEdits(
      snapshot,
      edits.map(([find, replace]) => ({ file: FILE, find, replace })),
    ),
  );
}

const REJECTING_DB = `stub('./db', { db: { put: async (item) => { if (!item) throw new TypeError('fetch failed'); } } }, 'It needs a server.');`;

describe('reproduced', () => {
  test.each([
    ['a throw', 'crash', 'shop.city({})', /^TypeError: cannot read property 'city'/],
    ['a throw in a one-line function', 'arrow', 'shop.first([])', /^TypeError/],
    ['a throw in one arm of a condition', 'arm', 'shop.label({})', /^TypeError/],
    ['a throw in a parameter', 'options', 'shop.find(1)', /^TypeError/],
    ['a throw in a parameter of an arrow', 'pair', `shop.head(['ab'], null)`, /^TypeError/],
    [
      'a wrong result from destructured parameters',
      'pair',
      `expect(shop.head(['ab'], { id: 1 }) !== 'b', 'is b')`,
      /is b/,
    ],
    ['an unhandled rejection', 'floating', 'shop.save()', /^Unhandled rejection: TypeError: fetch failed/],
    ['a promise that never settles', 'hang', 'await shop.wait(false)', /never settles/],
    ['a throw in a timer after the part has ended', 'timer', 'shop.later()', /^TypeError/],
    ['a false expect', 'wrong', `expect(shop.half(2 ** 32) === 2 ** 31, 'half is wrong')`, /half is wrong/],
    ['a false expect that is caught', 'wrong', `try { expect(shop.half(3) === 1.5, 'lost'); } catch {}`, /lost/],
  ])('by %s', async (_, mark, trigger, message) => {
    expect(await run(mark, trigger, { before: REJECTING_DB })).toMatchObject({
      status: 'reproduced',
      error: { message: expect.stringMatching(message), file: FILE, line: lineOf(mark) },
    });
  });

  test('with every stub and stand-in that took part listed', async () => {
    const { stubs } = await run('crash', 'shop.save(1); shop.city({})', { before: REJECTING_DB });
    expect(stubs).toEqual([
      { name: 'src/db.js', why: 'It needs a server.' },
      { name: 'pino', why: expect.stringContaining('not installed') },
    ]);
  });
});

test('a trigger that passes is not reproduced, and says if it missed the line', async () => {
  expect(await run('wrong', 'shop.half(2)')).toMatchObject({
    status: 'not_reproduced',
    reason: expect.stringContaining('does not refute'),
  });
  expect(await run('wrong', '')).toMatchObject({
    status: 'not_reproduced',
    reason: expect.stringContaining('never runs'),
  });
});

describe('inconclusive', () => {
  const FAIL = 'expect(false, "made up")';
  test.each([
    ['control fails', 'crash', 'shop.city({})', { control: 'shop.city()' }, 'control fails: TypeError'],
    ['the failure is elsewhere', 'crash', 'shop.first([])', {}, 'never runs'],
    ['a one-line function is only declared', 'arrow', FAIL, {}, 'never runs'],
    ['the other arm runs', 'arm', `shop.label(); ${FAIL}`, {}, 'never runs'],
    ['the line runs only before the part', 'wrong', FAIL, { before: `load('${FILE}').half(1)` }, 'never runs'],
    ['the line runs only after the failure', 'wrong', `try { ${FAIL} } catch { shop.half(1); }`, {}, 'never runs'],
    [
      'the file is stubbed',
      'crash',
      'shop.city()',
      { before: `stub('./shop', { city: (u) => u.a })` },
      'stubs src/shop.js',
    ],
    [
      'a method is replaced',
      'method',
      'shop.Cart.prototype.items = () => null; new shop.Cart().count()',
      {},
      'replaces Cart.prototype.items',
    ],
    [
      'a method is replaced and put back',
      'method',
      'const p = shop.Cart.prototype, old = p.items; p.items = () => null; try { new shop.Cart().count(); } finally { p.items = old; }',
      {},
      'replaces Cart.prototype.items',
    ],
    ['a branch rests on a stand-in', 'flag', 'shop.flagged()', {}, 'absent.flags.strict'],
    [
      'a branch rests on what a stub lacks',
      'flag',
      'shop.flagged()',
      { before: `stub('absent', {})` },
      'absent.flags.strict',
    ],
    ['a module tests a stand-in as it loads', 'moded', 'shop.moded()', {}, 'as it loads'],
    [
      'a stand-in swallows a listener',
      'listen',
      'const seen = []; shop.listen(seen); expect(seen.length === 1)',
      {},
      'absent.bus',
    ],
    ['a stand-in makes a library throw', 'passed', `shop.place('a')`, {}, 'absent.flags.folder'],
    ["a framework's global is missing", 'framework', `shop.warn('a')`, {}, 'Set globalThis.sails'],
    ['the script slips', 'wrong', 'shop.half(2).a.b', {}, 'The script itself failed'],
    ['the script does not parse', 'wrong', 'shop.half(', {}, 'has a syntax error'],
    ['a browser global is missing', 'browser', 'shop.title()', {}, 'It needs document'],
    [
      'the code catches the error of a module that does not load',
      'hidden',
      'shop.guarded()',
      {},
      'src/broken.js did not load',
    ],
    ['a loop never ends', 'loop', 'try { shop.spin(1); } catch { shop.spin(1); }', {}, 'million steps'],
    ['timers never end', 'hang', 'setInterval(() => {}, 1); await shop.wait(false)', {}, 'timers'],
    ['the stack runs out', 'deep', 'shop.recurse(1)', {}, 'stack'],
    ['one allocation is huge', 'wrong', 'shop.half(1); new Uint8Array(2 ** 30)', {}, 'memory limit'],
    [
      'memory fills up',
      'wrong',
      'shop.half(1); for (const all = []; ; ) all.push(new Uint8Array(2 ** 24))',
      {},
      'memory limit',
    ],
    ['a native addon is needed', 'wrong', `shop.half(1); require('native')`, {}, 'native addon'],
    ['a package needs a native addon later', 'wrong', `shop.half(1); require('late').hash()`, {}, 'native addon'],
    ['a path leads outside', 'wrong', `shop.half(1); load('../other.js')`, {}, 'not a module of the project'],
  ])('when %s', async (_, mark, trigger, options, reason) => {
    const outcome = await run(mark, trigger, options);
    expect(outcome).toMatchObject({ status: 'inconclusive', reason: expect.stringContaining(reason) });
    expect(outcome.error).toBeUndefined();
  });

  test('when a native call never ends, and the next run starts afresh', async () => {
    const impatient = new Sandbox(snapshot, {}, 4000);
    const control = 'Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1)';
    expect((await run('crash', '', { control, on: impatient })).reason).toMatch(/time limit|million steps/);
    expect((await run('crash', 'shop.city({})', { on: impatient })).status).toBe('reproduced');
    await impatient.dispose();
  });
});

describe("a script cannot reach the runner's records", () => {
  test.each([
    '__hit()',
    'globalThis.__hit()',
    `load('${FILE}', '__hit')()`,
    `load('${FILE}', 'half, __hit')()`,
    '__host.fail()',
  ])('through %s', async (forgery) => {
    const outcome = await run('wrong', `try { ${forgery} } catch {} expect(false)`);
    expect(outcome).toMatchObject({ status: 'inconclusive', reason: expect.stringContaining('never runs') });
  });

  test('by changing what the runtime is built on', async () => {
    const before = 'WeakMap.prototype.get = () => undefined; WeakMap.prototype.set = () => undefined;';
    expect((await run('flag', 'shop.flagged()', { before })).reason).toContain('A stand-in decided');
  });
});

describe('a fix', () => {
  const crash = (...edits: string[][]) =>
    run('crash', 'shop.city({})', { control: `expect(shop.city({ address: { city: 'Oslo' } }) === 'Oslo')`, edits });

  test('is verified when both parts pass', async () =>
    expect((await crash(['address.city', 'address?.city'])).fix).toEqual({
      verified: true,
      patch: expect.stringContaining('+  return user.address?.city;'),
    }));

  test.each([
    ['leaves the failure', [['user.address', 'user?.address']], 'trigger fails'],
    ['breaks ordinary use', [['user.address.city', 'undefined']], 'control fails'],
    ['does not parse', [['address.city', 'address?.(']], 'has a syntax error'],
    [
      'brings a firm finding',
      [
        ['address.city', 'address?.city'],
        ['n >> 1', 'amount >> 1'],
      ],
      'new finding at src/shop.js',
    ],
    [
      'breaks a caller',
      [
        ['address.city', 'address?.city'],
        ['export function half', 'export async function half'],
      ],
      'new finding at src/user.js',
    ],
  ])('is not verified if it %s', async (_, edits, reason) =>
    expect((await crash(...edits)).fix).toMatchObject({ verified: false, reason: expect.stringContaining(reason) }),
  );

  test('is not verified if nothing failed', async () =>
    expect((await run('wrong', 'shop.half(2)', { edits: [['n >> 1', 'n / 2']] })).fix.verified).toBe(false));
});

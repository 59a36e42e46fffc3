import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeProject, writeFiles } from '../../support/project';
import { connectMcp, openProject, runCli } from '../../support/tools';

const shop = {
  'src/tax.ts':
    'export function tax(n: string): number;\nexport function tax(n: number): number;\nexport function tax(n: any) {\n  return n;\n}\n',
  'src/cart.ts':
    "import { tax } from './tax';\nexport class Cart {\n  constructor() {}\n  total() {\n    return tax(1) +\n      tax(2);\n  }\n}\n",
  'src/main.ts':
    "import { Cart } from './cart';\nfunction main() {\n  new Cart().total();\n}\nexport function loose(x) {\n  x.total();\n}\n",
  'test/cart.test.ts': "import { Cart } from '../src/cart';\nit('adds', () => new Cart().total());\n",
};
const names = ({ results }) => results.map(({ name }) => name);
const many = (count: number, each: (i: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => each(i)));

describe('dependencies', () => {
  test('gives each symbol once, nearest first, with where it is used', async () => {
    const reply = await openProject(shop).call('dependencies', { symbol: 'tax', direction: 'incoming' });
    expect(reply.definitions).toEqual([{ name: 'tax', file: 'src/tax.ts', line: 3 }]);
    expect(reply.results).toEqual([
      {
        name: 'Cart.total',
        file: 'src/cart.ts',
        line: 4,
        kind: 'calls',
        depth: 1,
        direction: 'callers',
        from: 'tax',
        at: { file: 'src/cart.ts', lines: [5, 6] },
      },
      {
        name: 'main',
        file: 'src/main.ts',
        line: 2,
        kind: 'calls',
        depth: 2,
        direction: 'callers',
        from: 'Cart.total',
        at: { file: 'src/main.ts', lines: [3] },
      },
    ]);
  });

  test('scope filters the records and not the start', async () => {
    const { results } = await openProject(shop).call('dependencies', { symbol: 'tax', scope: 'test' });
    expect(results).toMatchObject([{ name: 'it("adds")', depth: 2, callback: true }]);
  });

  test('an unresolved call is counted and offered, and is no edge', async () => {
    const { call } = openProject(shop);
    const reply = await call('dependencies', { symbol: 'total', direction: 'callers' });
    expect(names(reply)).toEqual(['main']);
    expect(reply.possibleCallers).toEqual([{ file: 'src/main.ts', line: 6 }]);
    expect(await call('dependencies', { symbol: 'loose', direction: 'callees' })).toMatchObject({
      results: [],
      unresolvedCalls: 1,
    });
  });

  test('a class is asked about with its constructor, and an alias with its target', async () => {
    const { call } = openProject({
      ...shop,
      'src/old.ts': "import { tax } from './tax'; export const vat = tax; function pay() { vat(1); }",
    });
    expect((await call('dependencies', { symbol: 'Cart', direction: 'callers' })).results).toMatchObject([
      { name: 'main', kind: 'instantiates' },
    ]);
    expect(names(await call('dependencies', { symbol: 'vat', direction: 'callers', depth: 1 }))).toContain('pay');
  });

  test('two apps with a UserService each are never merged', async () => {
    const app = (name: string) => ({
      [`${name}/users.ts`]: 'export class UserService { find() {} }',
      [`${name}/main.ts`]: `import { UserService } from './users'; function ${name}(users: UserService) { users.find(); }`,
    });
    const { call } = openProject({ ...app('admin'), ...app('store') });
    const both = await call('dependencies', { symbol: 'UserService.find' });
    expect(both.definitions.map(({ file }) => file)).toEqual(['admin/users.ts', 'store/users.ts']);
    expect(both.warnings[0]).toContain('2 definitions');
    expect(names(await call('dependencies', { symbol: 'find', file: 'store/users.ts' }))).toEqual(['store']);
    expect((await call('dependencies', { symbol: 'find', file: 'store/main.ts' })).warnings[0]).toContain(
      'It is defined in admin/users.ts',
    );
  });

  test('an unknown name gets near ones', async () => {
    const reply = await openProject(shop).call('dependencies', { symbol: 'Cart.totla' });
    expect(reply).toMatchObject({ results: [], definitions: [], suggestions: ['Cart.total'] });
  });

  test('recursion is listed once', async () => {
    const { call } = openProject({ 'a.js': 'function a() { a(); b(); } function b() { a(); }' });
    expect(names(await call('dependencies', { symbol: 'a', direction: 'callees', depth: 5 }))).toEqual(['a', 'b']);
  });

  test('says that a decorated method may have callers it cannot see', async () => {
    const { call } = openProject({ 'a.ts': 'class A { @Get() list() {} }' });
    expect((await call('dependencies', { symbol: 'list' })).warnings[0]).toContain('decorator');
  });

  test('a half-typed file gives what could be read, and says so', async () => {
    const { call } = openProject({
      ...shop,
      'src/new.ts': "import { tax } from './tax';\nfunction draft() {\n  tax(1);\n  if (\n",
    });
    const reply = await call('dependencies', { symbol: 'tax', depth: 1 });
    expect(names(reply)).toContain('draft');
    expect(reply.warnings).toEqual([expect.stringMatching(/^src\/new\.ts: Read only in part/)]);
    expect((await call('map_dependencies', { file: 'src/tax.ts' })).issues).toMatchObject([{ file: 'src/new.ts' }]);
  });

  test('a file that is deleted and restored is in the next answer', async () => {
    const { root, call } = openProject(shop);
    const callers = async () => names(await call('dependencies', { symbol: 'tax', direction: 'callers' }));
    expect(await callers()).toHaveLength(2);
    fs.rmSync(path.join(root, 'src/cart.ts'));
    expect(await callers()).toEqual([]);
    writeFiles(root, { 'src/cart.ts': shop['src/cart.ts'] });
    expect(await callers()).toHaveLength(2);
  });

  test('rows are dropped farthest first to stay within 32,000 characters', async () => {
    const callers = Array.from(
      { length: 400 },
      (_, i) => `function near${i}() { f(); } function far${i}() { near${i}(); }`,
    );
    const reply = await openProject({ 'a.js': `function f() {}\n${callers.join('\n')}` }).call('dependencies', {
      symbol: 'f',
    });
    expect(JSON.stringify(reply).length).toBeLessThanOrEqual(32_000);
    expect(reply).toMatchObject({ total: 800, truncated: true, resultCount: reply.results.length });
    expect(new Set(reply.results.map(({ depth }) => depth))).toEqual(new Set([1]));
  });
});

describe('symbols', () => {
  test('gives kind, signature and whether it is exported', async () => {
    const { call } = openProject({
      ...shop,
      'src/key.js': "const KEY = 'secret';\nexports.sign = async (text) => KEY;",
    });
    expect((await call('symbols', { name: 'total' })).results).toEqual([
      { name: 'Cart.total', kind: 'method', file: 'src/cart.ts', line: 4, signature: 'total()', exported: true },
    ]);
    expect((await call('symbols', { name: 'KEY' })).results).toMatchObject([
      { kind: 'variable', signature: 'const KEY', exported: false },
    ]);
    expect((await call('symbols', { name: 'sign' })).results).toMatchObject([
      { kind: 'function', signature: 'exports.sign = async (text)', exported: true },
    ]);
    expect(await call('symbols', { name: 'Cart', kind: 'enum' })).toMatchObject({
      results: [],
      warnings: [expect.stringContaining('another kind')],
    });
    expect((await call('symbols', { name: 'cart' })).suggestions[0]).toBe('Cart');
  });

  test('names that every object has are ordinary names', async () => {
    const { call } = openProject({
      'a.js': 'exports.__proto__ = function () {}; exports.toString = () => {}; ({}).constructor.valueOf();',
    });
    expect(names(await call('symbols', { name: '__proto__' }))).toEqual(['__proto__']);
    expect(names(await call('symbols', { name: 'valueOf' }))).toEqual([]);
  });
});

describe('map_dependencies', () => {
  test('chains run from importer to imported in both lists, and tests are marked', async () => {
    const { dependents } = await openProject(shop).call('map_dependencies', { file: 'src/tax.ts', depth: 2 });
    expect(dependents.map(({ file, test, via }) => [file, test, via.map(({ to }) => to)])).toEqual([
      ['src/cart.ts', undefined, ['src/tax.ts']],
      ['src/main.ts', undefined, ['src/cart.ts', 'src/tax.ts']],
      ['test/cart.test.ts', true, ['src/cart.ts', 'src/tax.ts']],
    ]);
  });

  test('limits are kept and reported', async () => {
    const { call } = openProject({
      'hub.js': "import './z';",
      'z.js': '',
      ...many(200, (i) => [`${'long'.repeat(30)}${i}.js`, "import './hub';"]),
    });
    expect(await call('map_dependencies', { file: 'hub.js', limit: 2 })).toMatchObject({
      totalNeighbors: 201,
      returned: 2,
      truncated: true,
      dependencies: [{ file: 'z.js' }],
    });
    const large = await call('map_dependencies', { file: 'hub.js', limit: 200 });
    expect(JSON.stringify(large).length).toBeLessThanOrEqual(32_000);
    expect(large.returned).toBe(large.dependencies.length + large.dependents.length);
    const cut = await call('map_dependencies', { file: 'hub.js', maxFiles: 5 });
    expect(cut.coverage).toMatchObject({ discoveredFiles: 5, scanLimited: true });
    expect(cut.issues[0].reason).toContain('limit of 5');
  });
});

test.each([
  ['dependencies', { symbol: 'tax', depth: 6 }, 'depth: must be a whole number from 1 to 5'],
  ['dependencies', { symbol: 'tax', direction: 'up' }, 'callers'],
  ['dependencies', { symbol: ' ' }, 'symbol'],
  ['symbols', { name: 'tax', kind: 'macro' }, 'interface'],
  ['map_dependencies', { file: 'gone.ts' }, 'does not exist'],
])('%s refuses %j', async (tool, input, message) => {
  await expect(openProject(shop).call(tool, input)).rejects.toThrow(message);
});

test('over MCP the records are a bare array, and every root is searched', async () => {
  const other = makeProject({ 'tax.js': 'export function tax() {}' });
  const { client } = await connectMcp([makeProject(shop), other]);
  const ask = (symbol: string): Promise<any> => client.callTool({ name: 'dependencies', arguments: { symbol } });
  const plain = await ask('main');
  expect(plain.content).toHaveLength(1);
  expect(JSON.parse(plain.content[0].text)).toEqual(plain.structuredContent.results);
  expect(plain._meta.resultCount).toBe(3);
  expect((await ask('tax')).content[1].text).toContain(`${other.replaceAll('\\', '/')}/tax.js:1`);
  expect((await ask('nothing')).content.map(({ text }) => text)).toEqual([
    '[]',
    expect.stringContaining('No symbol is named'),
  ]);
});

test('the command line prints tables', () => {
  const root = makeProject(shop);
  expect(runCli(root, ['calls', 'tax']).stdout).toMatch(/1 +Cart\.total +calls +tax +src\/cart\.ts:5,6/);
  expect(runCli(root, ['imports', 'src/cart.ts']).stdout).toMatch(/test\/cart\.test\.ts +1 +import, test/);
  expect(runCli(root, ['symbols', 'Cart']).stdout).toMatch(/class, exported +src\/cart\.ts:2 +export class Cart/);
});

test('Owner.member finds a function that was put on an object, and an inherited method', async () => {
  const { call } = openProject({
    'tree.js': 'const Tree = module.exports;\nfunction walk() {}\nTree.visit = walk;',
    'shapes.js': 'class Shape {\n  draw() {}\n}\nexport class Circle extends Shape {}',
  });
  const definitionsOf = async (symbol) => (await call('dependencies', { symbol })).definitions;
  expect(await definitionsOf('Tree.visit')).toEqual([{ name: 'walk', file: 'tree.js', line: 2 }]);
  expect(await definitionsOf('Circle.draw')).toEqual([{ name: 'Shape.draw', file: 'shapes.js', line: 2 }]);
  expect(await definitionsOf('Circle.walk')).toEqual([]);
});

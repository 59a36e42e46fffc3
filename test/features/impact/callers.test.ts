import { expect, test } from 'vitest';
import { openProject } from '../../support/tools';

const callers = (files: Record<string, string>, symbol: string, more = {}) =>
  openProject(files).call('dependencies', { symbol, direction: 'callers', depth: 1, ...more });

test('a use that is not resolved elsewhere is a possible caller', async () => {
  const lines = [
    "import { Base, locate, Mocked } from 'di'; import { Pane, Other, table } from './pane';",
    'const pane = locate(Pane); pane.split();',
    'export function a(got) { let x = null; [x] = got; x.split2 ?? x.widen(); }',
    'export function b(props) { return props.widen; }',
    'export function c({ widen }) {}',
    'export function d(m: Mocked<Pane>) { m.widen(); }',
    'export function e(p: Pane, key: string) { p[key](); }',
    'export function f(w: { widen(): void }) { w.widen(); }',
    'pane.widen();',
    'new Other().widen();',
  ];
  const { results, possibleCallers, warnings } = await callers(
    {
      'pane.ts':
        "import { Base } from 'di'; export class Pane extends Base { widen() {} } export class Other { widen() {} }",
      'use.ts': lines.join('\n'),
      'page.ejs': 'We widen it.\n<%= pane.widen() %>',
    },
    'Pane.widen',
  );
  expect(results).toEqual([]);
  expect(possibleCallers.map(({ file, line }) => `${file}:${line}`).sort()).toEqual([
    'page.ejs:2',
    ...[3, 4, 5, 6, 7, 8, 9].map((line) => `use.ts:${line}`),
  ]);
  expect(warnings.join()).toContain('a kind that is not read, such as page.ejs');
});

test('an empty answer looks in strings, and says that nothing imports the file', async () => {
  const reply = await callers(
    { 'tasks.js': 'export function sweep() {}', 'plan.js': "export default { nightly: 'tasks#sweep' };" },
    'sweep',
  );
  expect(reply.possibleCallers).toEqual([{ file: 'plan.js', line: 1 }]);
  expect(reply.warnings.join()).toContain('No file imports tasks.js');
});

test('cut lines are counted, and a record names its namesake', async () => {
  const { results } = await callers(
    {
      'a.js': `function ring() {}\nfunction six() {${'\nring();'.repeat(6)} }`,
      'b.js': 'function ring() {}\nfunction one() { ring(); }',
    },
    'ring',
  );
  expect(results.map(({ at, definition }) => [at.total, definition])).toEqual([
    [6, { file: 'a.js', line: 1 }],
    [undefined, { file: 'b.js', line: 1 }],
  ]);
});

test('a route is found by its method and path, by a URL, and by its call', async () => {
  const files = {
    's.js': "export function mount(app) {\n  app.put('/pots/:id', (q, s) => s.end());\n}",
    's.test.js': "it('waters', () => request(app).put('/pots/7'));",
  };
  for (const symbol of ['PUT /pots/:id', 'put /pots/[name]', '/pots/7', 'app.put("/pots/:id")']) {
    const { results } = await callers(files, symbol, { scope: 'all' });
    expect(results.map(({ name, kind, via }) => [name, kind, via])).toEqual([
      ['it("waters")', 'calls', 'http'],
      ['mount', 'references', undefined],
    ]);
  }
});

test("the users of a package's API are found under any name", async () => {
  const { results, possibleCallers } = await callers(
    {
      'db.ts': "import { PrismaClient } from '@prisma/client'; export const prisma = new PrismaClient();",
      'a.ts': `import { prisma } from './db'; export const a = () => prisma.seat.update({});
        export const b = () => prisma.$transaction((tx) => tx.seat.update({}));
        export const c = (db) => db.seat.update({});
        export const d = () => prisma.row.update({});`,
    },
    'prisma.seat.update',
  );
  expect(results.map(({ name }) => name)).toEqual(['a', 'b']);
  expect(possibleCallers).toEqual([{ file: 'a.ts', line: 3 }]);
});

test('a name that is destructured at the top level is a definition', async () => {
  const project = openProject({
    'theme.ts': `import { channel } from 'wires';
      const [offer, { accept = 'hidden' }] = channel();
      const { flush } = channel();
      export { offer, accept };
      export const drain = () => flush();`,
    'pane.ts': "import { accept } from './theme'; export const paint = () => accept();",
    'old.js': "const { accept } = require('./theme'); function legacy() { accept(); }",
    'sink.ts': 'export class Sink { flush() {} }',
  });
  const ask = (symbol: string) => project.call('dependencies', { symbol, direction: 'callers', depth: 1 });
  const { definitions, results } = await ask('accept');
  expect(definitions).toEqual([{ name: 'accept', file: 'theme.ts', line: 2 }]);
  expect(results.map(({ name }) => name)).toEqual(expect.arrayContaining(['legacy', 'paint']));
  expect((await ask('flush')).results.map(({ name }) => name)).toEqual(['drain']);
  expect((await ask('Sink.flush')).possibleCallers).toContainEqual({ file: 'theme.ts', line: 5 });
});

test("a package's API is followed through a generated, renamed or injected client", async () => {
  const project = openProject({
    'store.ts': `import { PrismaClient } from './made/client';
      export const store = globalThis.kept ?? new PrismaClient();
      export class Vault extends PrismaClient {}`,
    'desk.ts': `import { store, Vault } from './store'; import { pad } from 'strings';
      export class Desk {
        constructor(private vault: Vault) {}
        book() { this.vault.seat.update({}); return pad('a'.trim()); }
      }
      export const swap = () => store.$transaction(async (inner) => inner.seat.update({}));
      export const loose = (given) => given.row.upsert({});`,
  });
  const ask = (symbol: string, direction: 'callers' | 'callees') =>
    project.call('dependencies', { symbol, direction, depth: 1 });
  for (const symbol of ['prisma.seat.update', 'PrismaClient.seat.update'])
    expect((await ask(symbol, 'callers')).results.map(({ name }) => name)).toEqual(['Desk.book', 'swap']);
  expect((await ask('Desk.book', 'callees')).warnings).toEqual([
    'Also called, in packages: PrismaClient.seat.update (desk.ts:4), strings.pad (desk.ts:4).',
  ]);
  expect((await ask('swap', 'callees')).warnings.join()).toContain('PrismaClient.seat.update (desk.ts:6)');
  expect(await ask('prisma.row.upsert', 'callers')).toMatchObject({
    results: [],
    possibleCallers: [{ file: 'desk.ts', line: 7 }],
  });
});

test('brief gives the source of each call, and says what it cut', async () => {
  const files = (count: number) => ({
    'n.js': 'export function note() {}',
    'u.js': `import { note } from './n';\n${Array.from({ length: count }, (_, i) => `function u${i}() { note(${i}); }`).join('\n')}`,
  });
  expect((await callers(files(1), 'note', { brief: true })).brief).toBe(
    'note n.js:1\nCallers:\nu.js\n 2 u0: function u0() { note(0); }',
  );
  const { brief, truncated, resultCount } = await callers(files(400), 'note', { brief: true });
  expect(truncated).toBe(true);
  expect(brief).toContain(`Showing the nearest ${resultCount} of 400`);
  expect(brief.length).toBeLessThan(8192);
});

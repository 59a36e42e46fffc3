import { describe, expect, test } from 'vitest';
import { commitAll, writeFiles } from '../../support/project';
import { answer, claim, numbersIn, reviewProject, sectionOf } from './scripted-model';

const times = (count: number, make: (i: number) => string) => Array.from({ length: count }, (_, i) => make(i)).join('');

/** Makes a file this many characters longer, and so raises its budget. */
const padding = (characters: number) => times(characters / 100, () => `${'//'.padEnd(99, '.')}\n`);
const body = (lines: number) => times(lines, (i) => `    void 'filler that takes up fifty characters, ${i}';\n`);

const FIND = 'export function find(id) {\n  return NEEDLE[id];\n}\n';

/** The excerpts under one heading, as `[title, listing]`. */
const excerptsIn = (prompt: string, title: string) =>
  sectionOf(prompt, title)
    .split(/^## /m)
    .slice(1)
    .map((part) => [part.slice(0, part.indexOf('\n')), part.slice(part.indexOf('\n')).trim()]);

async function contextOf(files, input = {}) {
  const prompt = await reviewProject(files).promptFor({ file: Object.keys(files)[0], ...input });
  const definitions = excerptsIn(prompt, 'Definitions');
  const calls = excerptsIn(prompt, 'How it is called');
  const leads = sectionOf(prompt, 'Leads').match(/^- line.*/gm) ?? [];
  const size = [...[...definitions, ...calls].map(([, listing]) => listing), ...leads].join('').length;
  return { prompt, definitions, calls, leads, size, text: definitions.map(([, listing]) => listing).join('\n') };
}

describe('a definition', () => {
  test('comes with its comment and its own line numbers, and without the rest of its file', async () => {
    const { definitions } = await contextOf({
      'a.js': "import { find } from './db.js';\nfind(1).name;\n",
      'db.js': `export const unused = 1;\n\n/** Undefined if there is none. */\n${FIND}export function other() {}\n`,
    });
    expect(definitions).toEqual([
      [
        '"find" in "db.js"',
        '3| /** Undefined if there is none. */\n4| export function find(id) {\n5|   return NEEDLE[id];\n6| }',
      ],
    ]);
  });

  const repo = 'export class Repo {\n  find(id) {\n    return NEEDLE[id];\n  }\n}\n';

  test.each(
    Object.entries({
      'a barrel': {
        'a.ts': "import { get } from './lib';\nget(1);\n",
        'lib/index.ts': "export { find as get } from './db';\n",
        'lib/db.ts': FIND,
      },
      'a path alias': {
        'a.ts': "import { find } from '@/db';\nfind(1);\n",
        'tsconfig.json': '{"compilerOptions":{"paths":{"@/*":["./src/*"]}}}',
        'src/db.ts': FIND,
      },
      CommonJS: {
        'a.js': "const db = require('./db');\ndb.find(1);\n",
        'db.js': 'exports.find = (id) => NEEDLE[id];\n',
      },
      'a prototype': {
        'a.js': "const Db = require('./db');\nnew Db().find(1);\n",
        'db.js':
          'function Db() {}\nDb.prototype.find = function (id) {\n  return NEEDLE[id];\n};\nmodule.exports = Db;\n',
      },
      'a namespace re-export': {
        'a.ts': "import { db } from './all';\ndb.find(1);\n",
        'all.ts': "export * as db from './db';\n",
        'db.ts': FIND,
      },
      'a declared object': {
        'a.ts': "import { limits } from './b';\nexport const n = limits.most;\n",
        'b.ts': 'export const limits = {\n  most: NEEDLE,\n};\n',
      },
      'a constructor': {
        'a.ts': "import { Box } from './b';\nnew Box(1);\n",
        'b.ts': 'export class Box {\n  constructor(n) {\n    NEEDLE(n);\n  }\n}\n',
      },
      'a type': {
        'a.ts': "import type { User } from './b';\nexport const f = (u: User) => u;\n",
        'b.ts': 'export interface User {\n  NEEDLE?: string;\n}\n',
      },
      'the type that a function returns': {
        'a.ts': "import { load } from './b';\nload();\n",
        'b.ts': "import type { User } from './c';\nexport function load(): Promise<User> {\n  return fetchIt();\n}\n",
        'c.ts': 'export type User = { NEEDLE?: string };\n',
      },
      'an injected instance': {
        'a.ts':
          "import { Repo } from './repo';\nexport class Service {\n  constructor(private readonly repo: Repo) {}\n  name(id) {\n    return this.repo.find(id).name;\n  }\n}\n",
        'repo.ts': repo,
      },
      'an exported instance': {
        'a.ts': "import { repo } from './b';\nrepo.find(1);\n",
        'b.ts': "import { Repo } from './repo';\nexport const repo = new Repo();\n",
        'repo.ts': repo,
      },
    }),
  )('is found through %s', async (_, files) => {
    expect((await contextOf(files)).text.match(/NEEDLE/g)).toHaveLength(1);
  });

  test.each([
    [4, true],
    [5, false],
  ])('behind %s re-exporting files is sent: %s', async (count, sent) => {
    const chain = Array.from({ length: count }, (_, i) => [`r${i}.ts`, `export * from './r${i + 1}';\n`]);
    const { prompt } = await contextOf({
      'a.ts': "import { find } from './r0';\nfind(1);\n",
      ...Object.fromEntries(chain),
      [`r${count}.ts`]: FIND,
    });
    expect(prompt.includes('NEEDLE')).toBe(sent);
  });

  test.each([
    [20, true],
    [200, false],
  ])('in a barrel of %s files, past 128 steps or not, is sent: %s', async (count, sent) => {
    const parts = Array.from({ length: count }, (_, i) => [`p${i}.ts`, `export const other${i} = 1;\n`]);
    const { prompt } = await contextOf({
      'a.ts': "import { find } from './all';\nfind(1);\n",
      'all.ts': `${times(count, (i) => `export * from './p${i}';\n`)}export * from './db';\n`,
      'db.ts': FIND,
      ...Object.fromEntries(parts),
    });
    expect(prompt.includes('NEEDLE')).toBe(sent);
  });

  const use = "import { find } from './all';\nfind(1);\n";

  test.each(
    Object.entries({
      'a package': { 'a.js': "import { find } from 'db';\nfind(1);\n", 'node_modules/db/index.js': FIND },
      'a package, by its path': {
        'a.js': "import { find } from './node_modules/db/index.js';\nfind(1);\n",
        'node_modules/db/index.js': FIND,
      },
      'an ignored file': { 'a.js': use, '.gitignore': 'all.js\n', 'all.js': FIND },
      'an excluded file': { 'a.js': use, 'faultline.json': '{"exclude":["all.js"]}', 'all.js': FIND },
      'two export * that conflict': {
        'a.ts': use,
        'all.ts': "export * from './b';\nexport * from './c';\n",
        'b.ts': FIND,
        'c.ts': FIND,
      },
      'an export * beside an unreadable one': {
        'a.ts': use,
        'all.ts': "export * from './b';\nexport * from './c';\n",
        'b.ts': FIND,
        'c.ts': Buffer.alloc(200, 1),
      },
    }),
  )('is never taken from %s', async (_, files) => {
    expect((await contextOf(files)).prompt).not.toContain('NEEDLE');
  });
});

describe('an oversized definition', () => {
  test('of a class keeps the member called, its fields and its helpers, in order, with gaps marked', async () => {
    const store = `export class Store {
  private rows = new Map();
  private unrelated = 1;
  constructor(private readonly clock) {}
  before() {\n${body(40)}  }
  private key(id) {\n    return this.prefix() + id;\n  }
  after() {\n${body(40)}  }
  find(id) {\n    return this.rows.get(this.key(id));\n  }
  private prefix() {\n    return this.clock.day;\n  }\n}\n`;
    const { text } = await contextOf({
      'a.ts': "import { Store } from './store';\nexport const f = (s: Store) => s.find(1);\n",
      'store.ts': store,
    });
    expect(text).toBe(`1| export class Store {
2|   private rows = new Map();
... 3 omitted
4|   constructor(private readonly clock) {}
... 5-46 omitted
47|   private key(id) {\n48|     return this.prefix() + id;\n49|   }
... 50-91 omitted
92|   find(id) {\n93|     return this.rows.get(this.key(id));\n94|   }
95|   private prefix() {\n96|     return this.clock.day;\n97|   }\n98| }`);
  });

  test('of a class names every member that is called, however long the others are', async () => {
    const { text } = await contextOf({
      'a.js': "import { Child } from './b.js';\nconst child = new Child();\nchild.kill();\nchild.init();\n",
      'b.js': `export class Child {\n  kill() {\n${body(14)}  }\n  init() {\n${body(80)}    return null;\n  }\n}\n`,
    });
    expect(text).toMatch(/kill\(\) \{[^]*init\(\) \{[^]*omitted\n99\| {5}return null;/);
  });

  test('of a function keeps the ways out of it', async () => {
    const { text } = await contextOf({
      'a.js': "import { big } from './b.js';\nbig();\n",
      'b.js': `export function big(a) {\n${body(50)}  if (!a) {\n    throw new Error();\n  }\n${body(50)}  return a.b;\n}\n`,
    });
    expect(text).toMatch(
      /omitted\n52\| {3}if \(!a\) \{\n53\| {5}throw new Error\(\);\n.* omitted\n105\| {3}return a\.b;/,
    );
  });

  test('of an object keeps the member called and what it reads', async () => {
    const api = `export const api = {\n  big() {\n${body(80)}  },\n  base: '/v1',\n  get(path) {\n    return api.base + path;\n  },\n};\n`;
    const { text } = await contextOf({ 'a.js': "import { api } from './api.js';\napi.get('/');\n", 'api.js': api });
    expect(numbersIn(text)).toEqual([1, 84, 85, 86, 87, 88]);
  });

  test.each([
    [
      'a function',
      `export function big() {\n${body(200)}}\n`,
      /^1\| export function big\(\) \{\n[^]*\n\.\.\. \d+-202 omitted$/,
    ],
    [
      'one line',
      `export function big() { ${body(70).replaceAll('\n', '')} }\n${'void 0;\n'.repeat(50)}`,
      /^1\| export function big\(\) \{ .*\n\.\.\. the rest omitted$/,
    ],
  ])('of %s keeps its beginning, within 3,000 characters', async (_, big, shape) => {
    const { text } = await contextOf({
      'a.js': `import { big } from './b.js';\nbig();\n${padding(20_000)}`,
      'b.js': big,
    });
    expect(text).toMatch(shape);
    expect(text.length).toBeLessThanOrEqual(3000);
    expect(text.length).toBeGreaterThan(2800);
  });
});

describe('the budget', () => {
  const usingMany = (count: number, lines: number, more = '') => ({
    'a.js': `${times(count, (i) => `import { f${i} } from './m${i}.js';\nf${i}();\n`)}${more}`,
    ...Object.fromEntries(
      Array.from({ length: count }, (_, i) => [`m${i}.js`, `export function f${i}() {\n${body(lines)}}\n`]),
    ),
  });

  test.each([
    [0, 1000],
    [6000, undefined],
    [40_000, 16_000],
  ])(
    "follows the file's length (%s more characters), for definitions, calls and leads together",
    async (extra, fixed) => {
      const files = {
        ...usingMany(10, 60, `export function own(order) {\n  return ordre;\n}\n${padding(extra)}`),
        'caller.js': "import { own } from './a.js';\nown(null);\n",
      };
      const { size, definitions, calls, leads } = await contextOf(files);
      const budget = fixed ?? files['a.js'].length;
      expect(size).toBeLessThanOrEqual(budget);
      expect(size).toBeGreaterThan(budget * 0.85);
      expect([definitions.length > 0, calls.length, leads.length]).toEqual([true, 1, 1]);
    },
  );

  test('holds 12 definitions at most, reads 24 files at most, and counts what it leaves out', async () => {
    const { root, predict, workspace } = reviewProject(usingMany(40, 1, padding(20_000)));
    const { context } = await predict({ file: 'a.js', verbose: true });
    expect([context.definitions.length, context.omittedDefinitions]).toEqual([12, 28]);
    const outlined = [...workspace.snapshot(root).files.values()].filter((file) => file.facts('outline'));
    expect(outlined.filter(({ path }) => path !== 'a.js')).toHaveLength(24);
  });

  test('goes first to what changed code uses', async () => {
    const files = usingMany(20, 1, padding(20_000));
    const { root, promptFor } = reviewProject(files);
    commitAll(root);
    writeFiles(root, { 'a.js': files['a.js'].replace('f19();', 'f19(1);') });
    expect(await promptFor({ file: 'a.js' })).not.toContain('"f19" in');
    expect(excerptsIn(await promptFor({ file: 'a.js', base: 'HEAD' }), 'Definitions')[0][0]).toBe('"f19" in "m19.js"');
  });
});

describe('call sites', () => {
  const caller = (name: string, argument: string) =>
    `import { ${name} } from './a.js';\nexport function handle(request) {\n${body(20)}  const value = ${argument};\n  return ${name}(value);\n}\n`;
  const files = {
    'a.js': `import { find } from './db.js';\nexport const one = (x) => find(x);\nexport const two = (x) => x.y;\n${padding(8000)}`,
    'db.js': FIND,
    'a.test.js': caller('one', 'FROM_TEST'),
    ...Object.fromEntries(['b', 'c', 'd', 'e'].map((name) => [`${name}.js`, caller('one', 'request.query.id')])),
    'z.js': caller('two', 'null'),
  };

  test('are three at most, of different functions, from real code before tests, and show the arguments', async () => {
    const { calls } = await contextOf(files);
    expect(calls.map(([title]) => title)).toEqual([
      '"one" is used in "b.js"',
      '"two" is used in "z.js"',
      '"one" is used in "c.js"',
    ]);
    expect(calls[1][1]).toMatch(
      /^2\| export function handle\(request\) \{\n\.\.\. 3-\d+ omitted\n[^]*23\| {3}const value = null;\n24\| {3}return two\(value\);\n25\| \}$/,
    );
  });

  test('and definitions stay out with calleeContext false', async () => {
    const { prompt } = await contextOf(files, { calleeContext: false });
    expect(prompt.match(/^#.*/gm)).toEqual(['# File under review: "a.js"', '# Your task']);
  });

  test('and definitions are part of what a saved verdict depends on', async () => {
    const { root, predict } = reviewProject(files);
    const cachedAfter = async (edits) => {
      writeFiles(root, edits);
      return (await predict({ file: 'a.js' })).cached === true;
    };
    await cachedAfter({});
    expect(await cachedAfter({ 'db.js': `${FIND}export const unrelated = 1;\n` })).toBe(true);
    expect(await cachedAfter({ 'db.js': FIND.replace('NEEDLE[id]', 'null') })).toBe(false);
    expect(await cachedAfter({ 'z.js': caller('two', '{}') })).toBe(false);
  });

  test('and definitions cannot carry a finding over the gate', async () => {
    const { predict } = reviewProject(files, answer(claim({ line: 2, quote: 'return NEEDLE[id];', score: 0.9 })));
    expect(await predict({ file: 'a.js' })).toMatchObject({
      status: 'uncertain',
      reason: expect.stringContaining('is in db.js'),
    });
  });
});

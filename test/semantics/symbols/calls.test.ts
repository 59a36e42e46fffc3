import { describe, expect, test } from 'vitest';
import { edgesOf } from './ask';

type Case = [title: string, files: Record<string, string>, edges: string[]];

/** Each case lists every call edge of its project, so that a wrong edge fails as a missing one does. */
const check = (cases: Case[], kinds?: RegExp) =>
  test.each(cases)('%s', async (_, files, edges) => expect(await edgesOf(files, kinds)).toEqual([...edges].sort()));

describe('bindings', () =>
  check([
    [
      'a local or a parameter shadows a function',
      {
        'a.js':
          'function save() {} function a(save) { save(); } function b() { const save = make(); save(); } function c() { save(); }',
      },
      ['c > save'],
    ],
    [
      'a name alone is no edge',
      { 'a.js': 'export function save() {}', 'b.js': 'export function run(x) { x.save(); save(); }' },
      [],
    ],
    [
      'aliases, namespaces, barrels and default exports',
      {
        'lib.ts': 'export function one() {} export function two() {} export default function three() {}',
        'barrel.ts': "export * from './lib'; export * as all from './lib'; export { default as third } from './lib';",
        'a.ts':
          "import { one as uno, all, third } from './barrel'; const alias = all.two; function run() { uno(); alias(); third(); }",
      },
      ['run > one', 'run > two', 'run > three'],
    ],
    [
      'two stars that disagree give nothing, and a cycle of stars ends',
      {
        'x.ts': "export function f() {} export * from './barrel';",
        'y.ts': 'export function f() {} export function g() {}',
        'barrel.ts': "export * from './x'; export * from './y';",
        'a.ts': "import { f, g, h } from './barrel'; function run() { f(); g(); h(); }",
      },
      ['run > g'],
    ],
    [
      'a dynamic import',
      {
        'b.js': 'export function f() {} export function g() {}',
        'a.js': "async function run() { const { f } = await import('./b'); f(); import('./b').then((m) => m.g()); }",
      },
      ['run > f', 'run > g'],
    ],
    ['a namespace', { 'a.ts': 'namespace A.B { export function f() {} } function run() { A.B.f(); }' }, ['run > f']],
    [
      'browser scripts share a global',
      {
        'app.js': 'var App = {};',
        'view.js': 'App.view = (function () { function draw() {} return { draw: draw }; })();',
        'a.js': 'function run() { App.view.draw(); }',
      },
      ['run > draw'],
    ],
  ]));

describe('CommonJS', () =>
  check([
    [
      'a function on exports, through a destructured require',
      {
        'b.js': 'exports.x = function () {}; module.exports.y = () => exports.x();',
        'a.js': "const { x, y: z } = require('./b'); function run() { x(); z(); }",
      },
      ['run > x', 'run > y', 'y > x'],
    ],
    [
      'an exported function with members, also from an ES module',
      {
        'b.js': 'module.exports = main; function main() {} main.sync = function () {};',
        'a.mjs': "import main, { sync } from './b.js'; function run() { main(); sync(); }",
      },
      ['run > main', 'run > main.sync'],
    ],
    [
      'a namespace object that other files fill',
      {
        'user/index.js':
          "const User = module.exports; User.exists = async () => {}; require('./create')(User); require('./ban')(User);",
        'user/create.js':
          'module.exports = function (User) { User.create = async function () { await User.exists(); User.ban(); }; };',
        'user/ban.js': 'module.exports = function (module) { module.ban = () => {}; };',
        'a.js': "const user = require('./user'); function run() { user.create(); }",
      },
      [
        '<module> > default',
        '<module> > default',
        'User.create > User.exists',
        'User.create > module.ban',
        'run > User.create',
      ],
    ],
    [
      'prototypes and their inheritance',
      {
        'a.js': `function Base() {} Base.prototype.open = function () { this.step(); }; Base.prototype.step = function () {};
          function File() { Base.call(this); } require('util').inherits(File, Base);
          Object.assign(File.prototype, { step() { this.open(); } });
          function run() { new File().open(); }`,
      },
      [
        'Base.open > Base.step',
        'Base.open > File.step dispatch',
        'File > Base',
        'File.step > Base.open',
        'run > File instantiates',
        'run > Base.open',
      ],
    ],
    [
      "a test's stub does not define a member",
      {
        'db.js': 'exports.open = () => {};',
        'db.test.js': "require('./db').close = () => {};",
        'a.js': "function run() { require('./db').close(); }",
      },
      [],
    ],
    [
      'an object handed to a constructor is followed, a callback is not',
      {
        'service.js':
          'module.exports = class Service { constructor(db, done) { this.db = db; done(); } load() { this.db.query(); } };',
        'a.js':
          "const Service = require('./service'); class Db { query() {} } function done() {} new Service(new Db(), done);",
      },
      ['<module> > Db instantiates', '<module> > Service.constructor instantiates', 'Service.load > Db.query'],
    ],
  ]));

describe('receivers', () => {
  const repo = { 'repo.ts': 'export class Repo { save() {} static open(): Repo { return null; } }' };
  const using = (title: string, code: string, file = 'a.ts'): Case => [
    title,
    { ...repo, [file]: `import { Repo } from './repo'; ${code}` },
    ['run > Repo.save'],
  ];
  check([
    using('a parameter', 'function run(repo?: Repo | null) { repo?.save(); }'),
    using('a destructured parameter', 'interface Deps { repo: Repo } function run({ repo }: Deps) { repo.save(); }'),
    using(
      'an awaited result',
      'function run(load: () => Promise<Repo>) { load().then(async () => (await load()).save()); }',
    ),
    using(
      'an element in a loop',
      'function run(all: Map<string, Repo[]>) { for (const [, list] of all) list[0].save(); }',
    ),
    using(
      'an element in a callback',
      'function run(all: Repo[]) { all.filter(Boolean).forEach((repo) => repo.save()); }',
    ),
    using('a type argument', 'interface Box<T> { value: T } function run(box: Box<Repo>) { box.value.save(); }'),
    using('a constraint', 'function run<T extends Repo>(repo: T) { repo.save(); }'),
    using('a test with instanceof', 'function run(x: unknown) { if (x instanceof Repo) x.save(); }'),
    using('a member taken from an instance', 'function run(repo: Repo) { const { save } = repo; save(); }'),
    using('JSDoc', '/** @param {Array<?Repo>} all */ function run(all) { all[0].save(); }', 'a.js'),
    using(
      'a JSDoc typedef',
      '/** @typedef {import("./repo").Repo} R */\nfunction run(x) { /** @type {R} */ (x).save(); }',
      'a.js',
    ),
    [
      'an injected service, a static member and a written return type',
      {
        ...repo,
        'a.ts':
          "import { Repo } from './repo'; class A { constructor(private repo: Repo) {} a() { this.repo.save(); } b() { Repo.open().save(); } }",
      },
      ['A.a > Repo.save', 'A.b > Repo.open', 'A.b > Repo.save'],
    ],
    [
      'send() that calls this.socket.send() is no recursion',
      {
        'a.js':
          'class Socket { send() {} } class Client { constructor() { this.socket = new Socket(); } send() { this.socket.send(); } }',
      },
      ['Client.constructor > Socket instantiates', 'Client.send > Socket.send'],
    ],
    [
      'an instance of a class from another workspace package',
      {
        'package.json': '{ "workspaces": ["libs/*"] }',
        'libs/db/package.json': '{ "name": "db", "main": "dist/index.js" }',
        'libs/db/src/index.ts': 'export class Db { query() {} }',
        'a.ts': "import { Db } from 'db'; const db = new Db(); function run() { db.query(); }",
      },
      ['<module> > Db instantiates', 'run > Db.query'],
    ],
    [
      'a chain that returns this keeps its class',
      { 'a.ts': 'class A { a() { return this; } } class B extends A { b() {} } function run(b: B) { b.a().b(); }' },
      ['run > A.a', 'run > B.b'],
    ],
  ]);
});

describe('inheritance', () =>
  check([
    [
      'this dispatches to overrides, and super does not',
      {
        'a.ts':
          'class A { constructor() {} run() { this.step(); } step() {} } class B extends A { constructor() { super(); } step() { super.step(); } }',
      },
      ['A.run > A.step', 'A.run > B.step dispatch', 'B.constructor > A.constructor', 'B.step > A.step'],
    ],
    [
      'a sibling class is not reached',
      { 'a.ts': 'class A { f() {} } class B extends A {} class C extends A { f() {} } function run(b: B) { b.f(); }' },
      ['run > A.f'],
    ],
    [
      'an interface reaches classes, inherited methods and object literals',
      {
        'a.ts': `interface Store { get(): void } class Base { get() {} } class Disk extends Base implements Store {}
          const memory: Store = { get() {} }; class Other { get() {} } function run(store: Store) { store.get(); }`,
      },
      ['run > Store.get', 'run > Base.get dispatch', 'run > memory.get dispatch'],
    ],
    [
      'a ring of classes ends',
      { 'a.js': 'class A extends B { a() { this.x(); this.b(); } } class B extends A { b() {} }' },
      ['A.a > B.b'],
    ],
  ]));

describe('wrappers, components and callbacks', () =>
  check([
    [
      'wrapped functions',
      {
        'b.js':
          "import { wrap } from 'x'; function page() {} export const f = wrap(() => g()); function g() {} export default wrap({})(page);",
        'a.js': "import page, { f } from './b'; function run() { f(); page(); }",
      },
      ['f > g', 'run > f', 'run > page'],
    ],
    [
      "a hook's result and JSX",
      {
        'hook.js':
          'export function useCart() { const add = useCallback(() => {}, []); return { add }; } export const Row = () => <li />;',
        'page.jsx': 'export default function Page() {}',
        'a.jsx':
          "import * as ui from './hook'; const Lazy = lazy(() => import('./page')); function App() { const { add } = ui.useCart(); return <ui.Row onClick={() => add()}><Lazy /></ui.Row>; }",
      },
      ['App > useCart', 'App > add', 'App > Row renders', 'App > Page renders'],
    ],
    [
      'each route and test is a caller',
      {
        'a.js':
          "function load() {} router.get('/a', () => load()); router.post('/b', async () => [1].map(() => load())); it('loads', () => load());",
      },
      ['router.get("/a") > load', 'router.post("/b") > load', 'it("loads") > load'],
    ],
    [
      "a component's options and template",
      {
        'App.vue':
          "<template><my-row :a=\"format(1)\" /></template>\n<script>\nimport MyRow from './Row.vue'; import { format } from './f';\nexport default { mounted() { this.load(); }, methods: { load() {} } };\n</script>",
        'Row.vue': '<template><li /></template>',
        'f.js': 'export function format() {}',
      },
      ['<module> > <module> renders', '<module> > format', 'mounted > methods.load'],
    ],
  ]));

describe('other kinds of use', () =>
  check(
    [
      [
        'values, accessors and constants are references; an export is not',
        {
          'a.js':
            'const LIMIT = 5; function f() {} class A { get size() {} m() {} n() { [].map(f); on(this.m); return this.size > LIMIT; } } module.exports = { f, A };',
        },
        ['A.n > f references', 'A.n > A.m references', 'A.n > A.size references', 'A.n > LIMIT references'],
      ],
      [
        'types, where a value has the same name',
        {
          't.ts': 'export interface Id {} export const Id = 1; export class Base {} export type Name = string;',
          'a.ts': "import { Id, Base, Name } from './t'; class A extends Base implements Id { f(name: Name) {} }",
        },
        ['A > Base extends', 'A > Id implements', 'A.f > Name type_ref'],
      ],
    ],
    /./,
  ));

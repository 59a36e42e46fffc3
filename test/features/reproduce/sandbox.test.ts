import fs from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { Sandbox } from '../../../engine/features/reproduce/sandbox/sandbox';
import { makeProject } from '../../support/project';
import { openProject } from '../../support/tools';

const outside = makeProject({ 'secret.js': 'module.exports = "secret";', 'package.json': '{"main":"secret.js"}' });

const { root, workspace } = openProject({
  '.gitignore': 'node_modules\nprivate/\nlocal.js\nkeys.json\n',
  '.env': 'KEY=secret',
  '.env.json': '"secret"',
  'keys.json': '"secret"',
  'local.js': 'module.exports = "secret";',
  'private/keys.json': '"secret"',
  'package.json': '{ "name": "shop" }',
  'tsconfig.base.json': '{ "compilerOptions": { "experimentalDecorators": true, "paths": { "@/*": ["./src/*"] } } }',
  'tsconfig.json': '{ "extends": "./tsconfig.base.json" }',
  'src/main.ts': 'export const one: number = 1;\nconst hidden = () => 2;',
  'src/rates.json': '{ "vat": 0.2 }',
  'src/typed.ts': `import { one } from '@/main';
    import rates from './rates.json';
    import { Injectable, Inject } from '@nestjs/common';
    enum Size { Small = 1, Large }
    const twice = (_: object, __: string, d: PropertyDescriptor) => { const f = d.value; d.value = () => f() * 2; };
    @Injectable() export class Service { constructor(@Inject('db') private db?: object) {} @twice size() { return Size.Large + one + rates.vat; } }`,
  'src/late.mjs': `import { createRequire } from 'node:module';
    const require = createRequire(import.meta.url);
    const __dirname = 'own';
    export const value = await new Promise((resolve) => setTimeout(resolve, 5000, require('./rates.json').vat));
    export const url = import.meta.url + __dirname;`,
  'src/uses-late.js': `import { value } from './late.mjs';\nexport const read = async () => value + (await import('./main')).one;`,
  'src/barrel.ts': `export * from './explodes';\nexport * from 'absent';\nexport * from './main';`,
  'src/explodes.ts': `export const other = 1;\nthrow new Error('no database');`,
  'src/sloppy.js': `const { other } = require('./explodes'), path = require('path');\nleaked = 1;\nexports.base = () => path.basename('a/b');`,
  'src/Card.vue': `<template><p/></template>\n<script lang="ts">\nexport default { size: (n: number) => n + 1 };\n</script>`,
  'src/Counter.tsx': `import { useEffect, useState } from 'react';
    export function Counter({ start }: { start?: { n: number } }) {
      const [n, set] = useState(0);
      useEffect(() => set(start!.n), [start]);
      return <button onClick={() => set(n + 1)}>{n}</button>;
    }`,
  'node_modules/plain/package.json': '{ "main": "lib" }',
  'node_modules/plain/lib/index.js': `try { require('optional'); } catch { exports.fellBack = true; }\nexports.inner = require('inner');`,
  'node_modules/plain/node_modules/inner/index.js': 'module.exports = "nested";',
  'node_modules/modern/package.json':
    '{ "type": "module", "exports": { ".": { "types": "./a.d.ts", "import": "./a.js" } }, "imports": { "#b": "./b.js" } }',
  'node_modules/modern/a.js': `import b from '#b';\nexport default () => b;`,
  'node_modules/modern/b.js': 'export default 7;',
  'node_modules/nosy/index.js':
    'exports.read = (name) => { try { return require(name); } catch { return "refused"; } };',
});
fs.symlinkSync(path.join(outside, 'secret.js'), path.join(root, 'src/link.js'));
fs.symlinkSync(outside, path.join(root, 'node_modules/linked'), 'junction');

const sandbox = new Sandbox(workspace.snapshot(root), {}, 120_000);
afterAll(() => sandbox.dispose());

const run = (body: string) =>
  sandbox.run({ script: `trigger(async () => { ${body} })`, part: 'trigger', file: 'src/main.ts', texts: new Map() });

async function valueOf(body: string) {
  const { logs, failure, obstacle, tested } = await run(
    `console.log(JSON.stringify(await (async () => { ${body} })()));`,
  );
  expect({ failure, obstacle, tested }).toEqual({ tested: [] });
  return JSON.parse(logs.at(-1));
}

describe('modules', () => {
  test.each([
    ['types, aliases, JSON and decorators', `return new (load('src/typed.ts').Service)().size()`, 6.4],
    ['a name that is not exported', `return load('src/main', 'hidden')()`, 2],
    ['top-level await and import()', `return load('src/uses-late.js').read()`, 1.2],
    ['metadata of decorators', `Reflect.defineMetadata('a', 1, Map); return Reflect.getMetadata('a', Map)`, 1],
    ['import.meta', `return load('src/late.mjs').url`, 'file:///project/src/late.mjsown'],
    ['a barrel, without the modules it does not need', `return load('src/barrel.ts').one`, 1],
    ['sloppy CommonJS, without the modules it does not use', `return load('src/sloppy.js').base()`, 'b'],
    ["a component's script", `return load('src/Card.vue').default.size(1)`, 2],
    [
      'a package with an optional and a nested dependency',
      `return require('plain')`,
      { fellBack: true, inner: 'nested' },
    ],
    ['a package that is an ES module', `return require('modern').default()`, 7],
    [
      'a stub of a project file',
      `stub('@/rates.json', { vat: 1 }); return new (load('src/typed.ts').Service)().size()`,
      8,
    ],
  ])('loads %s', async (_, body, expected) => expect(await valueOf(body)).toEqual(expected));

  test.each(['.env', '.env.json', 'keys.json', 'local.js', 'private/keys.json', 'src/link.js', `${outside}/secret.js`])(
    'does not read %s',
    async (file) => {
      const absolute = path.resolve(root, file);
      expect((await run(`load(${JSON.stringify(file)})`)).obstacle).toContain('not a module of the project');
      const fromPackage = JSON.stringify(path.relative(path.join(root, 'node_modules/nosy'), absolute));
      expect(await valueOf(`return require('nosy').read(${fromPackage})`)).toBe('refused');
      const fromSource = JSON.stringify(`./${path.relative(path.join(root, 'src'), absolute)}`);
      expect((await run(`console.log(require(${fromSource}))`)).logs[0]).toMatch(/^\[stand-in/);
    },
  );

  test('does not follow a package that is a link to the outside', async () =>
    expect((await run(`console.log(require('linked'))`)).logs).toEqual(['[stand-in linked]']));

  test('renders a component, runs its effects and handles a click', async () => {
    const body = `const { container } = await render(load('src/Counter.tsx').Counter, { start: { n: 4 } });
      container.querySelector('button').click();
      await sleep(1);
      return container.innerHTML;`;
    expect(await valueOf(body)).toBe('<button>5</button>');
  });

  test("places an effect's error at its line", async () => {
    const { failure, stubs } = await run(`await render(load('src/Counter.tsx').Counter, {})`);
    expect(failure.frames[0]).toEqual({ file: 'src/Counter.tsx', line: 4 });
    expect(stubs.map(({ name }) => name)).toEqual(['react']);
  });
});

describe('built-ins agree with Node', () => {
  const AsyncFunction = (async () => {}).constructor as any;
  test.each([
    `const e = new (require('events'))(), seen = []; e.once('a', (x) => seen.push(x)); e.emit('a', 1); e.emit('a', 2);
     try { e.emit('error', new Error('x')); } catch (error) { seen.push(error.message); } return seen`,
    `const u = require('node:util'); return [u.format('%s:%d', 'a', 2), u.isDeepStrictEqual({ a: [1] }, { a: [1] }), await u.promisify((f) => f(null, 3))()]`,
    `const p = require('path'); return [p.join('a', '../b', 'c.d.ts'), p.extname('.rc'), p.relative('/a/b', '/a/c')]`,
    `return [Buffer.from('é?>').toString('base64url'), Buffer.from('w6k_Pg', 'base64url').toString(), Buffer.byteLength('€')]`,
    `const u = new URL('../b?x=1 2#h', 'https://Ex.com:443/a/c/'); u.searchParams.append('y', '&'); return [u.href, URL.canParse('nope'), require('url').parse('/a?b=1', true).query.b]`,
    `try { require('assert').deepStrictEqual({ a: 1 }, { a: '1' }); } catch (error) { return error.code; }`,
    `const { Readable, Transform } = require('stream'), out = [];
     await require('stream/promises').pipeline(Readable.from(['a', 'b']), new Transform({ transform: (c, _, done) => (out.push(String(c)), done()) })); return out`,
    `const c = new AbortController(); let n = 0; c.signal.addEventListener('abort', () => n++); c.abort(); return [n, c.signal.aborted, c.signal.reason.name]`,
    `const t = new EventTarget(); let n = 0; t.addEventListener('a', () => n++, { once: true }); t.dispatchEvent(new Event('a')); t.dispatchEvent(new Event('a')); return n`,
    `const a = { d: new Date(5), m: new Map([[1, 2]]) }, b = structuredClone(a); return [b.d.getTime(), b.m.get(1), a.m === b.m]`,
    `return [[...new TextEncoder().encode('é')], new TextDecoder().decode(new Uint8Array([195, 169])), btoa('a')]`,
    `const r = Response.json({ a: 1 }, { status: 404 }); return [r.ok, await r.json(), r.headers.get('Content-Type'), await new Request('http://a/', { method: 'POST', body: 'b' }).text()]`,
    `return [new Response().body, [...(await new Response('é').body.getReader().read()).value]]`,
    `const f = new FormData(); f.append('a', 1); return [f.get('a'), f.get('b')]`,
    `const r = new ReadableStream({ start(c) { c.enqueue(1); c.close(); } }).getReader(); return [await r.read(), await r.read()]`,
    `const c = require('crypto'); return [c.createHash('sha256').update('a').digest('hex'), c.createHmac('md5', 'k').update('a').digest('base64'), c.randomUUID().length, c.randomBytes(40).length]`,
    `return [['b', 'a', 'B', 'ä'].sort((a, b) => a.localeCompare(b, 'en')), (1234.5).toLocaleString('de'), new Date(0).toLocaleDateString('en-GB', { timeZone: 'UTC' })]`,
    `try { new Intl.DateTimeFormat('en').format(new Date(NaN)); } catch (error) { return error.name; }`,
    `const seen = []; await new Promise((done) => setTimeout(() => { setTimeout(done, 2); setImmediate(() => seen.push('immediate'));
     queueMicrotask(() => seen.push('microtask')); process.nextTick(() => seen.push('tick')); })); return seen.slice(0, 2)`,
  ])('%s', async (body) => {
    const inNode = await new AsyncFunction('require', body)(process.getBuiltinModule);
    expect(await valueOf(body)).toEqual(JSON.parse(JSON.stringify(inNode)));
  });
});

test('a year passes on the virtual clock', async () =>
  expect(await valueOf('for (let i = 0; i < 365; i++) await sleep(864e5); return new Date()')).toBe(
    '2027-01-01T00:00:00.000Z',
  ));

test('randomness is the same in every run', async () => {
  const body = 'return [Math.random(), crypto.randomUUID()]';
  expect(await valueOf(body)).toEqual(await valueOf(body));
});

test('there is no environment, and the disk, the network and processes are stand-ins', async () => {
  expect(await valueOf('return process.env')).toEqual({});
  const { logs } = await run(
    `console.log(require('fs').readFileSync('package.json'), require('child_process').execSync, fetch)`,
  );
  expect(logs).toEqual(['[stand-in fs.readFileSync()] [stand-in child_process.execSync] [stand-in fetch]']);
});

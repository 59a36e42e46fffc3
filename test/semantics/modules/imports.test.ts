import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../../support/project';
import { openProject } from '../../support/tools';
import { importsOf } from '../symbols/ask';

const json = JSON.stringify;

describe('forms of import', () => {
  test('each has its kind and line, and type-only ones are marked', async () => {
    const { dependencies } = await importsOf({
      'main.ts': [
        "import { a } from './a'; a();",
        "export * from './b';",
        "const c = () => import('./c');",
        "const d = require('./d');",
        "import e = require('./e'); e();",
        "import type { F } from './f';",
        "let g: import('./g').G;",
        "import { H } from './h'; let h: H;",
        "export { I } from './i';",
        "import './j';",
      ].join('\n'),
      ...Object.fromEntries([...'abcdefghj'].map((name) => [`${name}.ts`, ''])),
      'i.ts': 'export interface I {}',
    });
    expect(dependencies.map(({ via: [edge] }) => `${edge.line} ${edge.kind}${edge.typeOnly ? ' type' : ''}`)).toEqual([
      '1 import',
      '2 re-export',
      '3 dynamic-import',
      '4 require',
      '5 require',
      '6 import type',
      '7 import type',
      '8 import type',
      '9 re-export type',
      '10 import',
    ]);
  });

  test('data and packages are no failures, and each failure has its reason', async () => {
    const reply = await importsOf({
      'main.js': [
        "import './a.css'; import d from './d.json'; require('./data'); import t from './text.js?raw';",
        "import fs from 'node:fs/promises'; import x from '@scope/pkg/deep'; import p from 'path';",
        "import './gone';",
        'require(name);',
        "import './lib.min.js';",
        "import '../outside.js';",
        "import 'parts/button';",
      ].join('\n'),
      'data.json': '{}',
      'lib.min.js': '',
      'src/parts/button.js': '',
    });
    expect(reply.external).toEqual(['@scope/pkg', 'node:fs', 'path']);
    expect(reply.unresolved).toEqual([
      { line: 3, specifier: './gone', reason: 'There is no source file at gone.' },
      { line: 4, reason: expect.stringContaining('computed') },
      { line: 5, specifier: './lib.min.js', reason: expect.stringContaining('(minified)') },
      { line: 6, specifier: '../outside.js', reason: 'It leads outside the directory.' },
      { line: 7, specifier: 'parts/button', reason: expect.stringContaining('alias for src/parts/button.js') },
    ]);
    expect(reply.coverage.unresolved).toBe(5);
  });

  test('.js means .ts or .tsx, and a folder its index', async () => {
    const { files } = await importsOf({
      'main.ts': "import './x.js'; import './y.js'; import './z.mjs'; import './folder'; import './user.service';",
      ...{ 'x.ts': '', 'y.tsx': '', 'z.mts': '', 'folder/index.ts': '', 'user.service.ts': '' },
    });
    expect(files).toEqual(['folder/index.ts', 'user.service.ts', 'x.ts', 'y.tsx', 'z.mts']);
  });

  test('a component has its imports at their true lines, and its template keeps them at run time', async () => {
    const { dependencies } = await importsOf({
      'App.vue':
        '<template>\n  <Row />\n</template>\n<script setup lang="ts">\nimport Row from \'./Row.svelte\';\n</script>\n',
      'Row.svelte': '<p>row</p>',
    });
    expect(dependencies[0].via).toEqual([{ from: 'App.vue', to: 'Row.svelte', line: 5, kind: 'import' }]);
  });
});

test('a generated file is an importer like any other', async () => {
  const { call } = openProject({ 'routes.js': "// @generated\nimport './home.js';", 'home.js': 'export {};' });
  expect(await call('map_dependencies', { file: 'home.js' })).toMatchObject({
    dependents: [{ file: 'routes.js' }],
    issues: [],
  });
  expect((await call('scan_project', {})).files).toMatchObject([{ file: 'home.js' }]);
});

describe('compiler settings', () => {
  const source = { 'src/main.ts': "import '@lib/a';", 'src/lib/a.ts': '' };
  const paths = { '@lib/*': ['./src/lib/*'] };

  test('paths come through extends, with comments', async () => {
    const reply = await importsOf({
      ...source,
      'tsconfig.json': '{ // why\n "extends": "./config/base", }',
      'config/base.json': '/* shared */ { "compilerOptions": { "paths": { "@lib/*": ["../src/lib/*"] } } }',
    });
    expect(reply).toMatchObject({ files: ['src/lib/a.ts'], issues: [] });
  });

  test.each([
    ['{ "compilerOptions": { "paths": ', 'not valid JSON'],
    [json({ extends: './tsconfig.json' }), 'leads back to itself'],
    [json({ references: [{ path: './gone' }] }), 'references gone/tsconfig.json'],
  ])('a config that cannot be read is reported: %s', async (config, reason) => {
    const { issues } = await importsOf({ ...source, 'tsconfig.json': config });
    expect(issues).toEqual([{ file: 'tsconfig.json', reason: expect.stringContaining(reason) }]);
  });

  test('options are inherited from an installed package', async () => {
    const reply = await importsOf({
      ...source,
      'tsconfig.json': json({ extends: '@company/tsconfig' }),
      'node_modules/@company/tsconfig/tsconfig.json': json({
        compilerOptions: { paths: { '@lib/*': ['${configDir}/src/lib/*'] } },
      }),
    });
    expect(reply).toMatchObject({ files: ['src/lib/a.ts'], issues: [] });
  });

  test('local options are kept, with a warning, if that package is not installed', async () => {
    const reply = await importsOf({
      ...source,
      'tsconfig.json': json({ extends: '@company/tsconfig', compilerOptions: { paths } }),
    });
    expect(reply.files).toEqual(['src/lib/a.ts']);
    expect(reply.issues[0].reason).toContain('extends @company/tsconfig, which was not found');
  });

  test('under a root of only references, each file uses the config that includes it', async () => {
    const files = {
      ...source,
      'tools/build.ts': "import '@lib/a';",
      'tools/a.ts': '',
      'tsconfig.json': json({
        files: [],
        references: [{ path: './tsconfig.app.json' }, { path: './tsconfig.node.json' }],
      }),
      'tsconfig.app.json': json({ include: ['src'], compilerOptions: { paths } }),
      'tsconfig.node.json': json({
        include: ['tools/**/*.ts'],
        compilerOptions: { paths: { '@lib/*': ['./tools/*'] } },
      }),
    };
    expect((await importsOf(files)).files).toEqual(['src/lib/a.ts']);
    expect((await importsOf(files, 'tools/build.ts')).files).toEqual(['tools/a.ts']);
  });

  test('a jsconfig above the directory applies, with its baseUrl', async () => {
    const { call } = openProject({
      'src/main.js': "import 'lib/a';",
      'src/lib/a.js': '',
      'jsconfig.json': json({ compilerOptions: { baseUrl: 'src' } }),
    });
    expect((await call('map_dependencies', { directory: 'src', file: 'main.js' })).dependencies[0].file).toBe(
      'lib/a.js',
    );
  });

  test('a change to a base config shows in the next answer', async () => {
    const { root, call } = openProject({
      ...source,
      'tsconfig.json': json({ extends: './base.json' }),
      'base.json': '{}',
    });
    expect((await call('map_dependencies', { file: 'src/main.ts' })).dependencies).toEqual([]);
    writeFiles(root, { 'base.json': json({ compilerOptions: { paths } }) });
    expect((await call('map_dependencies', { file: 'src/main.ts' })).dependencies).toHaveLength(1);
  });
});

describe('packages', () => {
  const packages = {
    'apps/web/main.ts': "import '@shop/core'; import '@shop/core/tax/vat';",
    'packages/core/package.json': json({
      name: '@shop/core',
      exports: { '.': { types: './dist/index.d.ts', import: './dist/esm/index.js' }, './tax/*': './dist/tax/*.js' },
    }),
    'packages/core/src/index.ts': '',
    'packages/core/src/tax/vat.ts': '',
  };
  const sources = ['packages/core/src/index.ts', 'packages/core/src/tax/vat.ts'];

  test.each([
    ['npm', { 'package.json': json({ workspaces: ['packages/*'] }) }],
    ['Yarn', { 'package.json': json({ workspaces: { packages: ['packages/**'] } }) }],
    [
      'pnpm',
      { 'pnpm-workspace.yaml': "# ours\npackages:\n  - 'apps/*'\n  - packages/* # libraries\ncatalog:\n  a: 1\n" },
    ],
    ['a link', { 'apps/web/package.json': json({ dependencies: { '@shop/core': 'file:../../packages/core' } }) }],
  ])('an unbuilt, unlinked package of %s is reached at its source', async (_, manifests) => {
    expect((await importsOf({ ...packages, ...manifests })).files).toEqual(sources);
  });

  test('so is a built and linked one', async () => {
    const { root, call } = openProject({
      ...packages,
      'package.json': json({ workspaces: ['packages/*'] }),
      'packages/core/dist/esm/index.js': '',
      'packages/core/dist/index.d.ts': '',
    });
    fs.mkdirSync(path.join(root, 'node_modules/@shop'), { recursive: true });
    fs.symlinkSync(path.join(root, 'packages/core'), path.join(root, 'node_modules/@shop/core'), 'junction');
    const { dependencies } = await call('map_dependencies', { file: 'apps/web/main.ts' });
    expect(dependencies.map(({ file }) => file)).toEqual(sources);
  });

  test('a fixture does not capture the package whose name it has', async () => {
    const reply = await importsOf({
      'main.js': "import 'react';",
      'fixtures/react/package.json': json({ name: 'react' }),
      'fixtures/react/index.js': '',
    });
    expect(reply).toMatchObject({ files: [], external: ['react'] });
  });

  test("a package's own name and its imports table resolve", async () => {
    const reply = await importsOf({
      'src/main.js': "import 'shop/cart'; import '#db/users'; import '#fetch'; import '#none';",
      'package.json': json({
        name: 'shop',
        exports: { './cart': './src/cart.js' },
        imports: { '#db/*': './src/db/*.js', '#fetch': 'undici' },
      }),
      ...{ 'src/cart.js': '', 'src/db/users.js': '' },
    });
    expect(reply).toMatchObject({
      files: ['src/cart.js', 'src/db/users.js'],
      external: ['undici'],
      unresolved: [{ specifier: '#none' }],
    });
  });
});

describe('cycles', () => {
  const ring = {
    'a.ts': "import { b } from './b'; export interface A {} b();",
    'b.ts': "import { c } from './c'; export const b = c;",
  };

  test('a ring of three files is one cycle', async () => {
    expect((await importsOf({ ...ring, 'c.ts': "import './a';" })).cycles).toEqual([['a.ts', 'b.ts', 'c.ts']]);
  });

  test.each([
    "import { A } from './a'; let a: A;",
    "export { A } from './a';",
    "export const c = () => import('./a');",
  ])('a ring closed only by %s is none', async (text) => {
    expect(await importsOf({ ...ring, 'c.ts': text })).toMatchObject({ cycles: [], dependents: [{ file: 'c.ts' }] });
  });
});

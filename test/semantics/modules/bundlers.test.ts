import { expect, test } from 'vitest';
import { openProject } from '../../support/tools';
import { importsOf } from '../symbols/ask';

const json = JSON.stringify;

test.each([
  [
    'vite.config.ts',
    "const src = fileURLToPath(new URL('./code', import.meta.url)); export default { resolve: { alias: { ui: join(src, 'ui') } } };",
  ],
  [
    'vite.config.mjs',
    'export default { resolve: { alias: [{ find: /^ui\\/(.*)$/, replacement: `${root}/code/ui/$1` }] } };',
  ],
  [
    'webpack.config.js',
    "// alias: { ui: 'old' }\nmodule.exports = { resolve: { alias: { ui: path.resolve(__dirname, 'code', 'ui') } } };",
  ],
  ['svelte.config.js', "export default { kit: { alias: { 'ui/*': 'code/ui/*' } } };"],
  ['package.json', json({ jest: { moduleNameMapper: { '^ui/(.*)$': '<rootDir>/code/ui/$1' } } })],
  ['deno.json', json({ imports: { 'ui/': './code/ui/' } })],
])('an alias in %s', async (config, text) => {
  const reply = await importsOf({ 'main.js': "import 'ui/card';", 'code/ui/card.js': '', [config]: text });
  expect(reply).toMatchObject({ files: ['code/ui/card.js'], external: [] });
});

test('baseUrl hides a built-in from an import, and generated route types are no failure', async () => {
  const reply = await importsOf({
    'lib/main.ts': "import 'events'; import 'node:util'; import type { A } from './$types';",
    'lib/events.ts': '',
    'lib/util.ts': '',
    'tsconfig.json': json({ compilerOptions: { baseUrl: 'lib' } }),
  });
  expect(reply).toMatchObject({ files: ['lib/events.ts'], unresolved: [] });
});

test('a glob, platform files and a generated list of components', async () => {
  const reply = await importsOf({
    'Main.vue':
      "<template><star-bar /></template>\n<script setup>import './buzz'; import.meta.glob(['./steps/*.js', '!./steps/b.js']);</script>",
    'components.d.ts':
      "declare module 'vue' { interface GlobalComponents { StarBar: typeof import('./w/Stars.vue')['default'] } }",
    ...Object.fromEntries(
      ['buzz.ios.js', 'buzz.web.js', 'steps/a.js', 'steps/b.js', 'w/Stars.vue'].map((file) => [file, '']),
    ),
  });
  expect(reply.files).toEqual(['buzz.ios.js', 'buzz.web.js', 'steps/a.js', 'w/Stars.vue']);
});

test('a missing export is reported only where the import has no rival target', async () => {
  const { call } = openProject({
    'package.json': json({
      workspaces: ['p/*'],
      dependencies: { kit: '^1' },
      imports: { '#io': { browser: './b.js', node: './n.js' } },
    }),
    'main.js':
      "import { a } from '#io';\nimport { b } from './disk';\nimport { c } from 'kit';\nimport { d } from './n.js';\na(b, c, d);",
    'jsconfig.json': json({ compilerOptions: { moduleSuffixes: ['.native', ''] } }),
    'p/kit/package.json': json({ name: 'kit', version: '3.0.0' }),
    'b.js': 'export const a = 1;',
    'disk.native.js': 'export const b = 1;',
    ...Object.fromEntries(['n.js', 'disk.js', 'p/kit/index.js'].map((file) => [file, 'export const other = 1;'])),
  });
  expect((await call('analyze_file', { file: 'main.js' })).findings.map(({ line }) => line)).toEqual([4]);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { importGraphOf } from '../../../engine/semantics/modules/graph';
import { importGraphAround } from '../../../engine/semantics/modules/importers';
import { searchSpecifiers } from '../../../engine/semantics/modules/specifier-search';
import { lookupIn } from '../../../engine/semantics/symbols/graph';
import { extractImports } from '../../../engine/syntax/imports/extract';
import { parse } from '../../../engine/syntax/parse';
import { openProject } from '../../support/tools';

const FORMS = [
  "import { a } from '@';",
  'import a, * as b from"@"',
  "import '@'",
  "import { a } '@';",
  "import { a } from '@",
  "import { 'a;b' as a } from '@';",
  "import { a /* it's; */ } from\n'@';",
  "import a from /* 'b'; */ '@';",
  "import a = require('@');",
  "let a: import('@').A;",
  "export * from '@';",
  "export type { A } '@';",
  'import(`@`);',
  'import(/* webpackChunkName: "b" */ "@");',
  "require((<'b'>'@'));",
  "require?.('@' as string);",
  "module.require(// b's\n'@');",
  "requ\\u0069re('@');",
  "import(/* a's */ // b\n /* c */ ('@'));",
  "require(/* a */ <'b'>'@');",
  "require<'b'>('@');",
];
const NOISE = ['', "// from Bob's", '// we require this', 'Array.from(a);', 'const s = "import";', 'f(`from`, /"/);'];

const textWith = (specifiers: string[]): fc.Arbitrary<string> =>
  fc
    .array(fc.tuple(fc.constantFrom(...NOISE), fc.constantFrom(...FORMS), fc.constantFrom(...specifiers)), {
      maxLength: 3,
    })
    .map((rows) => rows.map(([noise, form, specifier]) => `${noise}\n${form.replace('@', specifier)}\n`).join(''));

test('a text search finds each specifier that the parser does, or gives up', () => {
  let searched = 0;
  fc.assert(
    fc.property(textWith(['./a', '../b c', 'from', '#d', './\\x65', '.\\/f']), (text) => {
      const found = searchSpecifiers(text);
      if (!found) return;
      searched++;
      const parsed = extractImports(parse(text, 'ts')).imports.flatMap(({ specifier }) => specifier ?? []);
      expect(found).toEqual(expect.arrayContaining(parsed));
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(searched).toBeGreaterThan(100);
});

test.each([
  '// taken from\n// the list\nconst a = 1;',
  '// comes from <b>\nconst a = 1;',
  "Array.from(a, f('\\d'));",
  "const a = '\\u0061\\u007f';",
])('prose and data do not make the search give up: %s', (text) => {
  expect(searchSpecifiers(`${text}\nimport './a';`)).toContain('./a');
});

test('the importers of a file are those of the whole graph', async () => {
  const specifiers = ['./0', './1.js', '.', '~/2', 'alias', 'pkg', '#inner', './none'];
  const texts = fc.sample(textWith(specifiers), { seed: 1, numRuns: 60 });
  const { workspace } = openProject({
    ...Object.fromEntries(texts.map((text, index) => [`src/${index}.ts`, text])),
    'package.json': JSON.stringify({ workspaces: ['pkg'], imports: { '#inner': './src/3.ts' } }),
    'tsconfig.json': JSON.stringify({ compilerOptions: { paths: { '~/*': ['./src/*'], alias: ['./src/4.ts'] } } }),
    'pkg/package.json': JSON.stringify({ name: 'pkg', exports: { import: './esm.ts', require: './cjs.ts' } }),
    'pkg/esm.ts': '',
    'pkg/cjs.ts': '',
    'src/index.ts': '',
    'src/glob.ts': "import.meta.glob('./5*.ts');",
    'src/generated.ts': "// @generated\nimport './0';",
    'src/View.vue': "<script>\nimport './0';\n</script>",
  });
  const snapshot = workspace.snapshot();
  const paths = [...snapshot.files.keys()];
  const found = [];
  for (const path of paths) found.push((await importGraphAround(snapshot, [path], {})).importersOf(path));
  const whole = await importGraphOf(snapshot);
  expect(found).toEqual(paths.map((path) => whole.importersOf(path)));
  expect(found.filter((edges) => edges.length > 0).length).toBeGreaterThan(8);
});

test('call sites are found through barrels, and no unrelated file is parsed', async () => {
  const { workspace } = openProject({
    'lib/a.ts': 'export function a() {}',
    'lib/index.ts': "export * from './a';",
    'index.ts': "export * from './lib';",
    'user.ts': "import { a } from '.';\na();",
    'other.ts': "import 'lib-a';",
  });
  const snapshot = workspace.snapshot();
  expect((await lookupIn(snapshot).callSites('lib/a.ts')).map(({ from }) => from.file)).toEqual(['user.ts']);
  expect(snapshot.files.get('other.ts')?.summary).toBeUndefined();
});

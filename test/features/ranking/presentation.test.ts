import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { fileMarks } from '../../../engine/features/findings/queries';
import { loadRanking, rankingPage } from '../../../engine/features/ranking/queries';
import { parse } from '../../../engine/syntax/parse';
import { measure } from '../../../engine/syntax/measure';
import { busyRepository } from '../../git/repository';
import { openFolder, openProject, runCli } from '../../support/tools';

const LOGIC = 'for (const a of b) { if (a) { if (a.b) c(); } }';
const VIEW = { order: 'riskDensity', includeTests: false, groupBy: 'none', limit: 50 } as const;

test.each([
  [`const f = ((cache) => async (x) => { ${LOGIC} })({});`, 'f'],
  [`export const table = await (async () => { ${LOGIC} })();`, 'table'],
  [`exports.run = (function () { return function () { ${LOGIC} }; }).call(this);`, 'run'],
  [`const api = { get: make(() => { ${LOGIC} })(options) };`, 'api.get'],
  [`const one = new (function () { ${LOGIC} })();`, 'one'],
  [`function outer() { const x = (() => { ${LOGIC} })(); }`, 'outer'],
  [`(() => { ${LOGIC} })();`, '<module>'],
  [`const all = rows.map(() => { ${LOGIC} }).join();`, '<module>'],
])('the logic of %s belongs to %s', (text, name) => {
  expect(measure(parse(text, 'js')).functions.map((row) => row.name)).toEqual([name]);
});

test('people see "top level" at its most complex piece, and replies keep <module>', async () => {
  const { root, workspace, call } = openProject({
    'a.js': `import b from 'b';\nif (b) b();\n(() => {\n  ${LOGIC}\n})();\nif (!b) b();\n`,
  });
  expect((await call('analyze_file', { file: 'a.js' })).functions).toMatchObject([
    { name: '<module>', line: 1, riskiestLine: 4 },
  ]);
  const marks = await fileMarks({ file: path.join(root, 'a.js'), threshold: 0, limit: 5 }, workspace, {});
  expect(marks.functions).toMatchObject([
    { name: 'top level', line: 4, word: 'high', reason: 'complexity 11 in 6 lines' },
  ]);
  expect(runCli(root, ['analyze', 'a.js']).stdout).toMatch(/ 4 {2}top level/);
});

describe('Flow', () => {
  test.each([
    'use((a: any));',
    'const b = ((a.b: any): Map<string, (n: number) => void>);',
    'const c = a ? (a: any) : ({ b: 1 }: {\n b: number });',
    '(a: any)[key] = (call((b: any)): ?string);',
    'const d = <A b={(a: any)} c={(x: number) => (x: mixed)} />;',
  ])('the cast in %j is read, and lines stay', (cast) => {
    const source = parse(`// @flow\nfunction f(a: Object) {\n${cast}\n}\nfunction g() {}\n`, 'js');
    expect(source.error).toBeUndefined();
    expect(measure(source).functions.at(-1)).toMatchObject({ name: 'g', line: source.lines });
  });

  test('a real mistake beside a cast, and a cast without the pragma, are still errors', () => {
    expect(parse('// @flow\nuse((a: any));\nif (', 'js').error).toBeDefined();
    expect(parse('use((a: any));', 'js').error).toMatchObject({ line: 1 });
  });
});

describe('tooling', () => {
  const TOOLING = [
    'scripts/release.js',
    'tools/lint.js',
    'vite.config.ts',
    'docs/theme/index.ts',
    'apps/web/webpack.prod.cjs',
    'apps/web/gulpfile.js',
    'apps/web/scripts/seed.ts',
    'apps/guide/src/search.ts',
  ];
  const PRODUCT = [
    'bin/cli.js',
    'apps/web/src/app.config.ts',
    'apps/web/src/scripts/menu.js',
    'apps/web/tools/search.ts',
    'apps/web/app/docs/page.ts',
  ];
  const FILES = {
    ...Object.fromEntries(TOOLING.map((file) => [file, LOGIC.repeat(9)])),
    ...Object.fromEntries(PRODUCT.map((file) => [file, LOGIC])),
    'apps/web/package.json': '{"main":"a.js","devDependencies":{"vitepress":"1"}}',
    'apps/guide/package.json': '{"dependencies":{"@docusaurus/core":"3"}}',
  };

  test('has a role in a scan, and a group of its own in the editor', async () => {
    const { root, workspace, call } = openProject(FILES);
    const { files } = await call('scan_project');
    const tooling = files.flatMap(({ file, role }: { file: string; role?: string }) =>
      role === 'tooling' ? file : [],
    );
    expect(tooling).toEqual(TOOLING.toSorted());
    const page = await rankingPage(VIEW, workspace, {});
    expect(page.files.map(({ file }) => file)).toEqual(PRODUCT.toSorted().map((file) => path.join(root, file)));
    expect(page.tooling).toMatchObject({ files: TOOLING.length, word: 'high' });
    const inGroup = await rankingPage({ ...VIEW, groupBy: 'package', group: page.tooling?.folder }, workspace, {});
    expect(inGroup).toMatchObject({ total: TOOLING.length, files: { length: TOOLING.length }, tooling: undefined });
  });
});

test("a row's short reason follows the order", async () => {
  const { workspace } = openFolder(busyRepository());
  await loadRanking(VIEW, workspace, {});
  const reasons = async (order: 'priority' | 'riskDensity'): Promise<string[]> =>
    (await rankingPage({ ...VIEW, order }, workspace, {})).files.map(({ reason }) => reason);
  expect(await reasons('priority')).toEqual(['2 fixes in 3 commits', '1 commit']);
  expect(await reasons('riskDensity')).toEqual(['complexity 8 in 25 lines', 'complexity 8 in 25 lines']);
});

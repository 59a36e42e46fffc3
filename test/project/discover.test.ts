import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { StampedCache } from '../../engine/base/stamp';
import { discover } from '../../engine/project/discover';
import { parseIndex } from '../../engine/project/git-index';
import { loadSettings } from '../../engine/project/settings';
import { isTestPath } from '../../engine/project/test-paths';
import { commitAll, git, makeProject, writeFiles } from '../support/project';
import { CALM, SAVED_FORMS } from '../support/sources';
import { openProject } from '../support/tools';

const sources = (...names: string[]) => Object.fromEntries(names.map((name) => [name, CALM]));
const listing = (root: string, maxFiles?: number) => discover(root, loadSettings(root), new StampedCache(), maxFiles);
const found = (root: string) => [...listing(root).files.keys()].sort();

describe('ignore files', () => {
  test.each<[string, Record<string, string>]>([
    ['the default global file', { '.config/git/ignore': 'secret.js\n' }],
    [
      'core.excludesFile',
      { '.gitconfig': '[Core]\r\n\tExcludesFile = "~/my ignore" ; mine\r\n', 'my ignore': 'secret.js' },
    ],
    [
      'an included file',
      {
        '.gitconfig': '[includeIf "gitdir:project-*/"]\npath = work\n[includeIf "gitdir:/none/"]\npath = other\n',
        work: '[core] excludesfile = ~/rules\n',
        other: '[core]\nexcludesfile = ~/none',
        rules: 'secret.js',
      },
    ],
  ])('apply from %s, as in git', (_, home) => {
    vi.stubEnv('HOME', makeProject(home));
    onTestFinished(() => void vi.unstubAllEnvs());
    const root = makeProject(sources('a.js', 'secret.js'));
    git(root, 'init');
    expect(git(root, 'ls-files', '--others', '--exclude-standard')).toBe('a.js');
    expect(found(root)).toEqual(['a.js']);
  });

  test.each(['sha1', 'sha256'])("a linked worktree has the repository's info/exclude, and its %s index", (format) => {
    const main = makeProject(sources('a.js', 'scratch/tracked.js'));
    git(main, 'init', `--object-format=${format}`);
    commitAll(main);
    writeFiles(main, { '.git/info/exclude': 'scratch/\n' });
    const root = path.join(makeProject(), 'linked');
    git(main, 'worktree', 'add', root);
    writeFiles(root, sources('scratch/secret.js'));
    expect(found(root)).toEqual(['a.js', 'scratch/tracked.js']);
  });

  test('apply without git, nested ones too, and the nearest wins', () => {
    const root = makeProject({
      '.gitignore': 'odd-output/\n*.tmp.js\nlib/\n[unclosed\n',
      'app/.gitignore': '/local.js\n!keep.tmp.js\n!lib/\n',
      ...sources('odd-output/a.js', 'a.tmp.js', 'local.js', 'lib/a.js'),
      ...sources('app/local.js', 'app/deep/local.js', 'app/keep.tmp.js', 'app/lib/a.js', 'app/lib/b.tmp.js'),
    });
    expect(found(root)).toEqual(['app/deep/local.js', 'app/keep.tmp.js', 'app/lib/a.js', 'local.js']);
  });

  test.each(Object.entries(SAVED_FORMS))('are read as %s', (_, save) => {
    expect(found(makeProject({ '.gitignore': save('a.js\nb.js\n'), ...sources('a.js', 'b.js', 'c.js') }))).toEqual([
      'c.js',
    ]);
  });

  test('reach a subfolder from above, unless they ignore the folder that was asked for', () => {
    const root = makeProject({ '.gitignore': '*.tmp.js\nscratch\n' });
    commitAll(root);
    fs.cpSync(makeProject(sources('app/a.js', 'app/b.tmp.js', 'scratch/a.js')), root, { recursive: true });
    expect(found(path.join(root, 'app'))).toEqual(['a.js']);
    expect(found(path.join(root, 'scratch'))).toEqual(['a.js']);
  });

  test.each(['2', '3', '4'])('do not hide tracked source (index version %s)', (version) => {
    const root = makeProject({
      '.gitignore': 'build\n',
      ...sources('src/a.js', 'src/build/plän.js', 'src/build/output.js'),
    });
    commitAll(root);
    git(root, 'add', '--force', 'src/build/plän.js');
    git(root, 'update-index', '--skip-worktree', 'src/a.js');
    git(root, 'update-index', '--index-version', version);
    expect(found(root)).toEqual(['src/a.js', 'src/build/plän.js']);
  });

  test("git's index reader ends on any bytes", () => {
    const header = (version) => Buffer.from([68, 73, 82, 67, 0, 0, 0, version, 255, 255, 255, 255]);
    const property = fc.property(
      fc.constantFrom(2, 4),
      fc.uint8Array({ maxLength: 900, size: 'max' }),
      (version, bytes) => {
        expect(parseIndex(Buffer.concat([header(version), bytes])).entries.length).toBeLessThanOrEqual(
          bytes.length / 62,
        );
      },
    );
    fc.assert(property, { seed: 1 });
  });
});

describe('code that is not the project’s own', () => {
  test('is left out, and look-alikes are kept', () => {
    const kept = [
      'src/build/plan.js',
      'src/deploy/run.js',
      'src/coverage/policy.js',
      'src/modules/vendor/vendor.service.ts',
      'packages/build/index.js',
      'build/release.ts',
    ];
    const dropped = [
      'node_modules/x/index.js',
      'packages/a/node_modules/y.js',
      'dist/a.js',
      'out/a.js',
      'packages/a/dist/a.js',
      'packages/a/build/a.js',
      'coverage/prettify.js',
      'vendor/jquery.js',
      'public/vendor/chart.js',
      '.next/a.js',
      '.eslintrc.js',
      'src/lib.min.js',
      'src/api.generated.ts',
      'src/__generated__/types.ts',
    ];
    expect(found(makeProject({ 'packages/a/package.json': '{}', ...sources(...kept, ...dropped) }))).toEqual(
      kept.sort(),
    );
  });

  test('tracked source is read in a package’s build folder, and under a node_modules that the ignore file keeps', () => {
    const names = ['packages/a/build/plugin.js', 'packages/node_modules/@app/core/index.js'];
    const root = makeProject({
      '.gitignore': 'node_modules\n!packages/node_modules\n',
      'packages/a/package.json': '{}',
      ...sources(...names, 'packages/node_modules/@app/core/node_modules/dep.js'),
    });
    commitAll(root);
    expect(found(root)).toEqual(names);
  });

  test('is told by its content, and counted with the reason', async () => {
    const { call } = openProject({
      'lib.js': `/*! lib */\n${'function a(b){if(b){return c(b)}var d=1;return d};'.repeat(100)}`,
      'client.ts': `// Code generated by a tool. DO NOT EDIT.\n${CALM}`,
      'compiled.js': `${CALM}//# sourceMappingURL=compiled.js.map\n`,
      'generator.js': `export const header = '// @generated';\n`,
      'logo.js': `export const logo = () => '${'iVBORw0KGgo'.repeat(900)}';\n`,
      'ids.js': `// Ids are generated by the server.\n${CALM}`,
    });
    const { files, skipped } = await call('scan_project');
    expect(files.map(({ file }) => file)).toEqual(['generator.js', 'ids.js', 'logo.js']);
    expect(skipped).toMatchObject({ minified: 1, generated: 2 });
    expect((await call('analyze_file', { file: 'lib.js' })).metrics.functions).toBe(100);
    expect((await call('scan_project')).scanned).toBe(3);
  });

  test('a worktree inside the checkout counts once, and answers for itself', () => {
    const root = makeProject(sources('a.js'));
    commitAll(root);
    git(root, 'worktree', 'add', 'trees/next');
    fs.writeFileSync(path.join(root, 'trees/next/b.js'), CALM);
    expect(found(root)).toEqual(['a.js']);
    expect(found(path.join(root, 'trees/next'))).toEqual(['a.js', 'b.js']);
  });
});

test('tests are told by path', () => {
  const tests = [
    'a.test.ts',
    'src/a.spec.jsx',
    'a_test.js',
    'app.e2e-spec.ts',
    'test/a.js',
    'src/__tests__/a.js',
    'src/__mocks__/fs.js',
    'examples/a.js',
    'src/fixtures/a.js',
    'src/B.stories.tsx',
  ];
  const production = [
    'src/latest.js',
    'src/contest/a.js',
    'src/testimonials.ts',
    'src/components/Tests/index.js',
    'lib/mock/agent.js',
    'src/inspect.js',
  ];
  expect([...tests, ...production].filter(isTestPath)).toEqual(tests);
});

describe('limits', () => {
  test('discovery stops at the file limit, keeps what it found and says so', () => {
    const root = makeProject(sources('a.js', 'b.js', 'c/d.js'));
    expect(listing(root, 3).limits).toEqual([]);
    expect(listing(root, 2).files.size).toBe(2);
    expect(listing(root, 2).limits).toEqual([expect.stringContaining('limit of 2 source files')]);
  });

  test('a folder past 64 levels is named', async () => {
    const { call } = openProject(sources(`${'d/'.repeat(64)}a.js`, `${'d/'.repeat(65)}b.js`));
    expect(await call('scan_project')).toMatchObject({
      scanned: 1,
      truncated: true,
      warnings: [expect.stringContaining('64 folder levels')],
    });
  });
});

test('the settings cannot admit a link that leads outside', () => {
  const root = makeProject({ 'faultline.json': '{ "include": ["a.js", "b.js"] }', ...sources('a.js') });
  fs.symlinkSync(path.join(makeProject(sources('private.js')), 'private.js'), path.join(root, 'b.js'));
  expect(listing(root).skipped).toEqual([{ path: 'b.js', reason: 'links' }]);
});

test('every spelling of a path has its importers', async () => {
  const { root, call } = openProject({ 'src/a.js': CALM, 'src/b.js': "import './a.js';" });
  const linkedRoot = path.join(makeProject(), 'link');
  fs.symlinkSync(root, linkedRoot);
  fs.symlinkSync('src', path.join(root, 'alias'));
  for (const input of [
    { file: 'alias/a.js' },
    { file: path.join(linkedRoot, 'src/a.js') },
    { file: path.join(linkedRoot, 'src/a.js'), directory: root },
    { file: path.join(root, 'src/a.js'), directory: linkedRoot },
  ])
    expect(await call('map_dependencies', input)).toMatchObject({
      file: 'src/a.js',
      dependents: [{ file: 'src/b.js' }],
    });
});

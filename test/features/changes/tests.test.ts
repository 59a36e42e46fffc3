import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { shellWord } from '../../../engine/features/changes/tests/command';
import { testOfSnapshot } from '../../../engine/features/changes/tests/data';
import { analyze } from './change';

const IT = "it('works', () => {});\n";
const filesOf = ({ tests }: { tests: { file: string }[] }): string[] => tests.map(({ file }) => file).sort();

test('changed data leads to the tests of the code that loads it, and a snapshot to its own', async () => {
  const reply = await analyze(
    {
      'package.json': '{"name":"shop"}',
      'src/rates.json': '1',
      'other/rates.json': '1',
      'src/theme/base.css': '',
      'src/a.js': "module.exports = require('./rates');\n",
      'src/b.js': "import css from '@/theme/base.css?inline';\n",
      'one.test.js': `import './src/a';\n${IT}`,
      'two.test.js': `import './src/b';\n${IT}`,
      'three.test.js': `import rates from './other/rates.json';\n${IT}`,
      'four.test.js': IT,
    },
    { 'src/rates.json': '2', 'src/theme/base.css': 'a{}', '__snapshots__/four.test.js.snap': '' },
  );
  expect(filesOf(reply)).toEqual(['four.test.js', 'one.test.js', 'two.test.js']);
  expect(reply.tests).toContainEqual({ file: 'one.test.js', reason: 'imports src/rates.json through src/a.js' });
  expect(reply.untested).toEqual([]);
});

test.each([
  ['e2e/a.spec.ts-snapshots/home-linux.png', 'e2e/a.spec.ts'],
  ['test/a.test.mjs.snapshot', 'test/a.test.mjs'],
  ['test/snapshots/a.js.snap', 'test/a.js'],
  ['README.md', undefined],
])('%s is a snapshot of %s', (file, owner) => {
  expect(testOfSnapshot(file)).toBe(owner);
});

test("a setup file links what it loads to every test under its runner's config, and to no other", async () => {
  const part = (name: string, config: Record<string, string>): Record<string, string> =>
    Object.fromEntries(
      Object.entries({
        'package.json': `{"name":"${name}"}`,
        'boot.js': "import './db';\n",
        'db.js': '',
        'x.test.js': IT,
        ...config,
      }).map(([file, text]) => [`${name}/${file}`, text]),
    );
  const project = {
    ...part('a', { 'vitest.config.ts': "export default { test: { setupFiles: [resolve(__dirname, 'boot.js')] } };\n" }),
    ...part('b', { 'package.json': '{"jest":{"setupFilesAfterEnv":["<rootDir>/boot.js"]}}' }),
    ...part('c', { '.mocharc.json': '{"require":"./boot"}' }),
    ...part('d', { 'package.json': '{"scripts":{"test":"node --import=./boot.js --test"}}' }),
    ...part('e', { 'jest.config.js': "module.exports = { /* setupFiles: ['./boot.js'] */ };\n" }),
  };
  const reply = await analyze(project, Object.fromEntries([...'abcde'].map((name) => [`${name}/db.js`, 'open();\n'])));
  expect(filesOf(reply)).toEqual([...'abcd'].map((name) => `${name}/x.test.js`));
  expect(reply.tests[0].reason).toBe('is set up by a/boot.js, which loads a/db.js');
  expect(reply.untested).toEqual(['e/db.js']);
});

describe('in a monorepo', () => {
  const PROJECT = {
    'package.json': '{"devDependencies":{"mocha":"1"}}',
    'core/package.json': '{"name":"core","devDependencies":{"jest":"1"}}',
    'core/sum.js': '',
    'core/bare.js': '',
    'core/runner.js': '',
    "core/it's $(a).test.js": `import './sum';\n${IT}`,
    'app/package.json': '{"name":"app","scripts":{"test":"TZ=UTC vitest"}}',
    'app/app.test.js': `import '../core/sum';\nimport '../core/bare';\n${IT}`,
    'app/runner.test.js': IT,
    'examples/shop/sum.test.js': `import '../../core/sum';\nimport '../../core/runner';\n${IT}`,
    'test/node.test.js': "import test from 'node:test';\n",
  };

  test("tests stay in a package that has some, and are never an example or another package's namesake", async () => {
    expect(await analyze(PROJECT, { 'core/sum.js': 'a();\n', 'core/runner.js': 'a();\n' })).toMatchObject({
      tests: [{ file: "core/it's $(a).test.js" }],
      testsInOtherPackages: 1,
      untested: ['core/runner.js'],
      testCommand: "cd core && npx jest --runTestsByPath 'it'\\''s $(a).test.js'",
    });
  });

  test("other packages' tests stand in where it has none, each with its own runner", async () => {
    const reply = await analyze(PROJECT, {
      'core/bare.js': 'a();\n',
      'test/node.test.js': "import { it } from 'node:test';\n",
    });
    expect(reply.testCommand).toBe('node --test test/node.test.js && (cd app && npm test -- --run app.test.js)');
  });
});

test('there is no command where no runner is known', async () => {
  const reply = await analyze({ 'a.test.js': '' }, { 'a.test.js': IT });
  expect([reply.tests.length, reply.testCommand]).toEqual([1, undefined]);
});

test.skipIf(process.platform === 'win32')('a shell reads a quoted path as that path', () => {
  const paths = ["a'b.js", '$(echo x) `y`.js', '[id]/*.js', '~/a;b.js', 'größe.js'];
  const script = `printf '%s\\n' ${paths.map((file) => shellWord(file)).join(' ')}`;
  expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe(`${paths.join('\n')}\n`);
});

test('a path is never an option, and is left out where it cannot be quoted', () => {
  expect([
    shellWord('--x.js'),
    shellWord('a\nb.js'),
    shellWord('a b.js', 'win32'),
    shellWord('a&b.js', 'win32'),
  ]).toEqual(['./--x.js', undefined, '"a b.js"', undefined]);
});

test('a private function whose parameters changed is broken where its calls did not follow', async () => {
  const text = (parameters: string, second: string): string =>
    `function label(${parameters}) {\n  return name;\n}\nexport const a = () => label('a');\nexport const b = () => label(${second});\n`;
  const reply = await analyze({ 'a.js': text('name', "'b'") }, { 'a.js': text('locale, name', "'en', 'b'") });
  expect(reply.broken).toMatchObject([
    { name: 'label', kind: 'parameters', line: 1, usedAt: [{ file: 'a.js', line: 4 }] },
  ]);
});

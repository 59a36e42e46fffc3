import { expect, test } from 'vitest';
import { differsInLayoutOnly } from '../../../engine/git/layout';
import { commit, scanHistory, source } from '../../git/repository';
import { git, makeProject, writeFiles } from '../../support/project';
import { openFolder } from '../../support/tools';

const formatted = (text: string): string =>
  text.replaceAll("'", '"').replaceAll(';', '').replaceAll('(a)', '(\n\ta,\n)');

test('a commit that changes layout alone does not count, whatever its subject says', async () => {
  const root = makeProject();
  commit(root, 'Start', { 'a.js': source('a'), 'b.js': source('b') }, 3);
  commit(root, 'fix: tidy', { 'a.js': formatted(source('a')), 'b.js': formatted(source('b')) }, 2);
  commit(root, 'Run the formatter', { 'a.js': source('a'), 'b.js': source('b', 1) }, 1);
  expect((await scanHistory(root)).reasons).toEqual({
    'a.js': '2 commits in the last year',
    'b.js': '2 commits in the last year',
  });
});

test('a commit stops counting, for files and functions, once .git-blame-ignore-revs lists it', async () => {
  const root = makeProject();
  commit(root, 'Start', { 'a.js': source('a') }, 2);
  commit(root, 'fix: rename', { 'a.js': source('a').replace("'a' : 0", "'b' : 0") }, 1);
  const history = async (): Promise<string[]> => [
    (await scanHistory(root)).reasons['a.js'],
    (await openFolder(root).call('analyze_file', { file: 'a.js', verbose: true })).functions[0].history,
  ];
  expect(await history()).toEqual(Array(2).fill('2 commits and 1 fix in the last year'));
  writeFiles(root, { '.git-blame-ignore-revs': `# noise\nnot an id\n${git(root, 'rev-parse', 'HEAD')} # codemod\r\n` });
  expect(await history()).toEqual(Array(2).fill('1 commit in the last year'));
});

test('an edit is told from layout wherever it stands in a long file', () => {
  const padding = 'let x = 1;\n'.repeat(70);
  for (let at = 0; at < padding.length; at += 11) {
    const around = (code: string): Buffer => Buffer.from(padding.slice(0, at) + code + padding.slice(at));
    expect(differsInLayoutOnly(around('f(a, b);'), around('f(\n a,\n b,\n)'))).toBe(true);
    expect(differsInLayoutOnly(around("f('${a}');"), around('f(`${a}`);'))).toBe(false);
    expect(differsInLayoutOnly(around(''), around('let x = 1;\n'))).toBe(false);
  }
});

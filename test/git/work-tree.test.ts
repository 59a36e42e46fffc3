import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Git, usualGitFolders } from '../../engine/git/git';
import { changedPaths } from '../../engine/git/work-tree';
import { detailsOf, readIndex } from '../../engine/project/git-index';
import { commitAll, git, makeProject, writeFiles } from '../support/project';

test.each([
  ['version 4', ['update-index', '--index-version', '4']],
  ['split', ['update-index', '--split-index']],
  ['sparse', ['sparse-checkout', 'set', '--cone', '--sparse-index', 'src']],
])('a %s index gives what git lists, and the changed paths', async (_, command) => {
  const many = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`src/m${i}.js`, `${i}`]));
  const root = makeProject({ ...many, 'far/a.js': 'a', 'far/b.js': 'b' });
  commitAll(root);
  const base = git(root, 'rev-parse', 'HEAD');
  writeFiles(root, { 'far/b.js': 'changed' });
  commitAll(root);
  git(root, 'config', 'splitIndex.maxPercentChange', '100');
  git(root, ...command);
  writeFiles(root, { 'src/m70.js': 'changed', 'src/new.js': 'new' });
  git(root, 'add', 'src');
  git(root, 'rm', 'src/m99.js');
  const entries = readIndex(`${root}/.git`).map((entry) => `${detailsOf(entry).id} 0\t${entry.path}`);
  expect(entries.sort()).toEqual(
    git(root, 'ls-files', '--stage', '--sparse')
      .match(/(?<=^\d+ ).*/gm)
      .sort(),
  );
  const changed = (await changedPaths(Git.open(root), base)).map(({ file }) => file);
  expect(changed.sort()).toEqual(['far/b.js', 'src/m70.js', 'src/m99.js', 'src/new.js']);
});

test('with core.trustctime off, a filtered file whose ctime alone has moved is unchanged', async () => {
  const root = makeProject({ '.gitattributes': '*.js ident', 'a.js': '// $Id: expanded $' });
  const file = path.join(root, 'a.js');
  fs.utimesSync(file, 1000, 1000);
  commitAll(root);
  fs.linkSync(file, path.join(root, '.git/second-name'));
  const changed = (): Promise<unknown[]> => changedPaths(Git.open(root), git(root, 'rev-parse', 'HEAD'));
  expect(await changed()).toMatchObject([{ file: 'a.js' }]);
  git(root, 'config', 'core.trustctime', 'false');
  expect(await changed()).toEqual([]);
});

test('on Windows git is also sought where its installer puts it', () => {
  const env = { ProgramFiles: '/programs', LocalAppData: '/local' };
  expect(usualGitFolders({ env, home: '/', windows: true })).toEqual(
    ['/programs/Git/cmd', '/local/Programs/Git/cmd'].map((folder) => path.normalize(folder)),
  );
  expect(usualGitFolders({ env, home: '/', windows: false })).toEqual([]);
});

import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { changesQueries } from '../../../engine/features/changes/queries';
import { busyRepository, cloneOf, commit, removeObject, scanHistory, source, tracedGit } from '../../git/repository';
import { git, makeProject, writeFiles } from '../../support/project';
import { openFolder, runCli } from '../../support/tools';

const HOT = '3 commits and 2 fixes in the last year';
const posix = process.platform !== 'win32';
const PRIORITY = ['scan', '--order-by', 'priority', '--json'];

describe('priority', () => {
  test('puts the file with the fixes first and says why, with ages counted from HEAD', async () => {
    const reply = await scanHistory(busyRepository());
    expect(reply.reasons).toEqual({ 'hot.js': HOT, 'calm.js': '1 commit in the last year' });
    expect(reply.files[0].file).toBe('hot.js');
    expect(reply.files[0].priority).toBeGreaterThan(reply.files[1].priority);
    expect(reply).toMatchObject({ orderedBy: 'priority', commits: 3 });
    expect(reply.warnings).toBeUndefined();
  });

  test('weighs old fixes less, and forgets those older than four years', async () => {
    const root = makeProject();
    commit(root, 'fix: ancient', { 'ancient.js': source('anc') }, 1600);
    commit(root, 'fix: old', { 'old.js': source('old') }, 800);
    commit(root, 'fix: new', { 'young.js': source('you') });
    const { reasons } = await scanHistory(root);
    expect(Object.entries(reasons)).toEqual([
      ['young.js', '1 commit and 1 fix in the last year'],
      ['old.js', 'last changed 2 years ago'],
      ['ancient.js', 'no recent commits'],
    ]);
  });

  test('leaves out merges, and commits that touch more than 30 source files', async () => {
    const root = busyRepository();
    git(root, 'checkout', '-b', 'side');
    const many = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`f${i}.js`, `export const a = ${i};\n`]));
    commit(root, 'fix: everything', { ...many, 'hot.js': source('hot', 3) });
    git(root, 'checkout', 'main');
    git(root, 'merge', '--no-ff', '--no-commit', 'side');
    commit(root, 'Merge the fix');
    expect((await scanHistory(root)).reasons['hot.js']).toBe(HOT);
  });

  test('follows a file through renames, and gives a new file of the old name no past', async () => {
    const root = busyRepository();
    git(root, 'mv', 'hot.js', 'warm.js');
    commit(root, 'Rename', {}, 5);
    fs.rmSync(path.join(root, 'warm.js'));
    commit(root, 'Move and edit', { 'lib/heat.ts': source('hot', 9) }, 4);
    commit(root, 'Add', { 'hot.js': source('new') });
    expect((await scanHistory(root)).reasons).toMatchObject({
      'lib/heat.ts': '4 commits and 2 fixes in the last year',
      'hot.js': '1 commit in the last year',
    });
  });

  test('is shown on the command line', () => {
    expect(runCli(busyRepository(), PRIORITY.slice(0, 3)).stdout).toMatch(new RegExp(`^Priority.*\n.*hot.js +${HOT}`));
  });
});

describe('without history it falls back to structure and says why', () => {
  const expectFallback = (reply, cause: RegExp) => {
    expect(reply.commits).toBe(0);
    expect(reply.files[0].priority).toBeGreaterThan(0);
    expect(reply.warnings).toEqual([expect.stringMatching(/^Priority comes from structure alone/)]);
    expect(reply.warnings[0]).toMatch(cause);
  };

  test('no repository', async () => {
    expectFallback(await scanHistory(makeProject({ 'a.js': source('a') })), /not in a git repository/);
  });

  test('no commits', async () => {
    const root = makeProject({ 'a.js': source('a') });
    git(root, 'init');
    expectFallback(await scanHistory(root), /no commits yet/);
  });

  test('no git', () => {
    expectFallback(JSON.parse(runCli(busyRepository(), PRIORITY, { PATH: makeProject() }).stdout), /git was not found/);
  });

  test('a damaged .git, even inside a sound repository', async () => {
    const outer = busyRepository();
    writeFiles(outer, { 'inner/.git/HEAD': 'nonsense', 'inner/hot.js': source('a') });
    expectFallback(await scanHistory(path.join(outer, 'inner')), /could not read the repository.*not a git repository/);
  });

  test('a clone of depth 1', async () => {
    expectFallback(await scanHistory(cloneOf(busyRepository(), '--depth=1')), /shallow.*--unshallow/);
  });
});

describe('awkward repositories', () => {
  test('a shallow clone is read as far as it goes, and again once it is deepened', async () => {
    const root = cloneOf(busyRepository(), '--depth=2');
    const shallow = await scanHistory(root);
    expect(shallow.reasons).toEqual({
      'hot.js': '1 commit and 1 fix in the last year',
      'calm.js': 'no recent commits',
    });
    expect(shallow.warnings).toEqual([expect.stringContaining('shallow')]);
    git(root, 'fetch', '--unshallow');
    const whole = await scanHistory(root);
    expect([whole.reasons['hot.js'], whole.warnings]).toEqual([HOT, undefined]);
  });

  test('a clone without old contents follows a move by name, and fetches nothing', async () => {
    const origin = busyRepository();
    fs.rmSync(path.join(origin, 'hot.js'));
    commit(origin, 'Move and edit', { 'lib/hot.js': source('hot', 9) });
    const root = cloneOf(origin, '--filter=blob:none');
    const packs = () => fs.readdirSync(path.join(root, '.git/objects/pack'));
    const before = packs();
    const reply = await scanHistory(root);
    expect(reply.reasons['lib/hot.js']).toBe('4 commits and 2 fixes in the last year');
    expect(reply.warnings).toEqual([expect.stringContaining('by file name alone')]);
    expect(packs()).toEqual(before);
  });

  test('a clone without old trees says how many commits it could not read', async () => {
    const reply = await scanHistory(cloneOf(busyRepository(), '--filter=tree:0'));
    expect(reply.warnings).toEqual([expect.stringContaining('3 commits could not be read')]);
  });

  test('a missing tree costs the two commits that need it', async () => {
    const root = busyRepository();
    commit(root, 'fix: later', { 'calm.js': source('cal', 1) });
    removeObject(root, 'HEAD~2^{tree}');
    const reply = await scanHistory(root);
    expect(reply.reasons['calm.js']).toBe('2 commits and 1 fix in the last year');
    expect(reply.warnings).toEqual([expect.stringContaining('2 commits could not be read')]);
  });

  test('a missing commit ends history there', async () => {
    const root = busyRepository();
    commit(root, 'fix: later', { 'calm.js': source('cal', 1) });
    removeObject(root, 'HEAD~3');
    const reply = await scanHistory(root);
    expect(reply.reasons['calm.js']).toBe('1 commit and 1 fix in the last year');
    expect(reply.warnings).toContainEqual(expect.stringContaining('could not read an older one'));
  });

  test('a linked worktree has the history of its own HEAD', async () => {
    const tree = path.join(makeProject(), 'tree');
    git(busyRepository(), 'worktree', 'add', '--detach', tree, 'HEAD~1');
    expect((await scanHistory(tree)).reasons['hot.js']).toBe('2 commits and 1 fix in the last year');
  });

  test('files of a submodule have its history, scanned from inside or from above', async () => {
    const root = makeProject();
    commit(root, 'Start', { 'app.js': source('app') });
    git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', busyRepository(), 'part');
    commit(root, 'Add a part');
    expect((await scanHistory(path.join(root, 'part'))).reasons['hot.js']).toBe(HOT);
    expect((await scanHistory(root)).reasons).toMatchObject({
      'part/hot.js': HOT,
      'app.js': '1 commit in the last year',
    });
  });

  test('a project in a subfolder keeps the history from before it moved there', async () => {
    const root = busyRepository('old/');
    git(root, 'mv', 'old', 'pack[age] *');
    commit(root, 'Move', { 'hot.js': source('top') });
    expect((await scanHistory(path.join(root, 'pack[age] *'))).reasons['hot.js']).toBe(HOT);
  });

  test.runIf(posix)('unusual file names and subjects', async () => {
    const names = [
      'with space.js',
      'é/日本.js',
      'line\nbreak.js',
      '-rf.js',
      '"quoted".js',
      '@abc 1 fix.js',
      ':(top)*.js',
    ];
    const root = makeProject();
    commit(root, 'fix: @0 1 M\tx.js %n', Object.fromEntries(names.map((name, i) => [name, source(`n${i}`)])));
    expect((await scanHistory(root)).reasons).toEqual(
      Object.fromEntries(names.map((name) => [name, '1 commit and 1 fix in the last year'])),
    );
  });

  test('a repository with SHA-256 ids', async () => {
    const root = makeProject();
    git(root, 'init', '--object-format=sha256');
    commit(root, 'fix: it', { 'a.js': source('a') });
    expect((await scanHistory(root)).reasons['a.js']).toBe('1 commit and 1 fix in the last year');
    expect((await openFolder(root).call('analyze_changes')).files).toEqual([]);
  });
});

describe.runIf(posix)('the cache', () => {
  test('reads each commit once, through new commits, other branches and new processes', () => {
    const root = busyRepository();
    const traced = tracedGit();
    const scan = () => JSON.parse(runCli(root, PRIORITY, traced.env).stdout);
    const first = scan();
    const calls = traced.runs().length;
    expect(scan()).toEqual(first);
    expect(traced.runs().slice(calls)).toEqual([expect.stringContaining('rev-parse')]);

    commit(root, 'fix: more', { 'hot.js': source('hot', 3) });
    expect(scan().files[0].signals[0]).toBe('4 commits and 3 fixes in the last year');
    git(root, 'checkout', 'HEAD~1');
    expect(scan()).toEqual(first);
    git(root, 'checkout', 'main');
    expect(scan().commits).toBe(4);
    const commitsRead = traced.inputLines().filter((id) => git(root, 'cat-file', '-t', id) === 'commit');
    expect(commitsRead.sort()).toEqual(git(root, 'rev-list', 'HEAD').split('\n').sort());
  });

  test('is rebuilt when damaged', () => {
    const root = busyRepository();
    const env = { FAULTLINE_CACHE_DIR: makeProject() };
    const first = runCli(root, PRIORITY, env).stdout;
    const files = fs.readdirSync(env.FAULTLINE_CACHE_DIR, { recursive: true, encoding: 'utf8' });
    fs.truncateSync(
      path.join(
        env.FAULTLINE_CACHE_DIR,
        files.find((file) => file.endsWith('history')),
      ),
      100,
    );
    expect(runCli(root, PRIORITY, env).stdout).toBe(first);
  });
});

describe('function history', () => {
  const code = (first: number, second: number) =>
    `export function first() {\n  const a = ${first};\n  return a;\n}\nexport function second() {\n  const b = ${second};\n  return b;\n}\n`;

  test('counts the commits whose lines survive, at the lines of unsaved text', async () => {
    const root = makeProject();
    commit(root, 'Start', { 'a.js': code(0, 0) }, 400);
    commit(root, 'fix: the second', { 'a.js': code(0, 1) });
    const { workspace } = openFolder(root);
    workspace.setOverlay(path.join(root, 'a.js'), `function fresh() {\n  work();\n  more();\n}\n${code(0, 1)}`);
    expect((await changesQueries.functionHistory({ file: 'a.js' }, workspace, {})).functions).toEqual([
      { name: 'fresh', line: 1, commits: 0, fixes: 0, history: 'no recent commits' },
      { name: 'first', line: 5, commits: 0, fixes: 0, history: 'last changed 1 year ago' },
      { name: 'second', line: 9, commits: 1, fixes: 1, history: '1 commit and 1 fix in the last year' },
    ]);
  });

  test('says why there is none', async () => {
    const root = busyRepository();
    writeFiles(root, { 'new.js': code(0, 0) });
    const reply = await changesQueries.functionHistory({ file: 'new.js' }, openFolder(root).workspace, {});
    expect(reply).toEqual({ functions: [], unavailable: 'new.js is not committed yet.' });
  });
});

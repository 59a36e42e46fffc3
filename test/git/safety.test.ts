// Each trap is a script of the test's own that writes one line. Plain git is shown to spring it first.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { oldLineNumbers } from '../../engine/git/line-diff';
import { diffSince } from '../../engine/features/changes/change-set';
import { changesQueries } from '../../engine/features/changes/queries';
import { Git } from '../../engine/git/git';
import { git, makeProject, writeFiles } from '../support/project';
import { openFolder, runCli } from '../support/tools';
import { busyRepository, cloneOf, commit, scanHistory, source, tracedGit, tracer } from './repository';

/** Everything of ours that starts git. */
async function useGit(root: string) {
  const { call, workspace } = openFolder(root);
  const scan = await scanHistory(root);
  const changes = await call('analyze_changes', { base: 'main' });
  await changesQueries.branches({}, workspace, {});
  const history = await changesQueries.functionHistory({ file: 'hot.js' }, workspace, {});
  const { snapshot, file } = workspace.locate('hot.js');
  const diff = await diffSince(workspace, snapshot, file, 'HEAD');
  const lineCount = snapshot.text(file).text.split('\n').length;
  return {
    commits: scan.commits,
    changed: changes.files.map((row) => row.file),
    history,
    lines: oldLineNumbers(diff.hunks, lineCount).flatMap((old, at) => (old === 0 ? at + 1 : [])),
  };
}

function signHead(root: string) {
  const signature = 'gpgsig -----BEGIN PGP SIGNATURE-----\n \n none\n -----END PGP SIGNATURE-----';
  const signed = git(root, 'cat-file', 'commit', 'HEAD').replace('\n\n', `\n${signature}\n\n`);
  const id = execFileSync('git', ['hash-object', '-t', 'commit', '-w', '--stdin'], { cwd: root, input: `${signed}\n` });
  git(root, 'update-ref', 'HEAD', id.toString().trim());
}

const TRAPS: [name: string, settings: (program: string) => string, plainGit: string[]][] = [
  ['file-system monitor', (program) => `[core]\nfsmonitor = ${program}`, ['ls-files']],
  ['hook', (program) => `[core]\nhooksPath = ${path.dirname(program)}`, ['add', '--all']],
  ['clean filter', (program) => `[filter "a=b"]\nclean = ${program}`, ['diff']],
  ['filter process', (program) => `[filter "a=b"]\nprocess = ${program}`, ['diff']],
  ['textconv', (program) => `[diff "x"]\ntextconv = ${program}`, ['blame', 'HEAD', '--', 'hot.js']],
  ['diff driver', (program) => `[diff "x"]\ncommand = ${program}`, ['diff']],
  ['external diff', (program) => `[diff]\nexternal = ${program}`, ['diff']],
  ['gpg', (program) => `[log]\nshowSignature = true\n[gpg]\nprogram = ${program}`, ['log', '-1']],
];

describe.runIf(process.platform !== 'win32')("a repository's settings run nothing", () => {
  test.each(TRAPS)('%s, set through an include', async (_, settings, plainGit) => {
    const root = busyRepository();
    const trap = tracer('exit 1', path.join(makeProject(), 'post-index-change'));
    signHead(root);
    git(root, 'config', 'include.path', 'more');
    writeFiles(root, {
      '.git/more': `${settings(trap.file)}\n[core]\npager = ${trap.file}\n`,
      '.git/info/attributes': '* filter=a=b diff=x\n',
      'hot.js': source('hot', 7),
    });
    const { history, ...rest } = await useGit(root);
    expect(rest).toEqual({ commits: 3, changed: ['hot.js'], lines: [25] });
    expect(history.functions).toHaveLength(8);
    expect(trap.runs()).toEqual([]);
    spawnSync('git', plainGit, { cwd: root });
    expect(trap.runs()).not.toEqual([]);
  });

  test('a partial clone does not call its remote for what it lacks', async () => {
    const root = cloneOf(busyRepository(), '--filter=blob:none');
    const trap = tracer();
    git(root, 'config', 'remote.origin.uploadpack', trap.file);
    git(root, 'config', 'protocol.file.allow', 'always');
    expect((await useGit(root)).commits).toBe(3);
    const { files } = await openFolder(root).call('analyze_changes', { base: 'HEAD~1' });
    expect(files).toMatchObject([{ file: 'hot.js', problem: expect.stringContaining('not in this clone') }]);
    expect(trap.runs()).toEqual([]);
    spawnSync('git', ['diff', 'HEAD~1'], { cwd: root });
    expect(trap.runs()).not.toEqual([]);
  });

  test("a submodule's settings", async () => {
    const root = busyRepository();
    git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', busyRepository(), 'part');
    commit(root, 'Add a part');
    const trap = tracer();
    git(path.join(root, 'part'), 'config', 'core.fsmonitor', trap.file);
    expect((await useGit(root)).changed).toEqual([]);
    expect(trap.runs()).toEqual([]);
    spawnSync('git', ['status'], { cwd: root });
    expect(trap.runs()).not.toEqual([]);
  });

  test('a missing blame.ignoreRevsFile does not cost the function history', async () => {
    const root = busyRepository();
    git(root, 'config', 'blame.ignoreRevsFile', 'missing');
    expect((await useGit(root)).history.functions).toHaveLength(8);
  });

  test('core.worktree cannot point the comparison at another folder', async () => {
    const root = busyRepository();
    git(root, 'config', 'core.worktree', makeProject({ 'secret.txt': '' }));
    expect(await openFolder(root).call('analyze_changes')).toMatchObject({ files: [], notAnalyzed: [] });
  });

  test('a git that hangs on its settings is ended by the time limit, or by cancelling', async () => {
    const root = busyRepository();
    execFileSync('mkfifo', [path.join(root, '.git/pipe')]);
    git(root, 'config', 'include.path', 'pipe');
    await expect(Git.open(root).read('rev-parse', ['HEAD'], { timeLimitMs: 100 })).rejects.toThrow(/did not finish/);
    await expect(Git.open(root, AbortSignal.timeout(100)).read('rev-parse', ['HEAD'])).rejects.toThrow(/aborted/);
  });
});

describe.runIf(process.platform !== 'win32')('starting git', () => {
  test('a git in the project is passed over, however PATH names it', () => {
    const root = busyRepository();
    const traps = ['git', 'bin/git', 'node_modules/.bin/git'].map((file) => tracer('exit 1', path.join(root, file)));
    const linked = makeProject();
    fs.symlinkSync(traps[0].file, path.join(linked, 'git'));
    const PATH = ['', '.', 'bin', `${root}/bin`, `${root}/node_modules/.bin`, linked, process.env.PATH].join(':');
    expect(JSON.parse(runCli(root, ['scan', '--order-by', 'priority', '--json'], { PATH }).stdout).commits).toBe(3);
    expect(traps.flatMap((trap) => trap.runs())).toEqual([]);
  });

  test('the default scan, a plain check and an untrusted workspace start none', () => {
    const root = busyRepository();
    const { env, runs } = tracedGit();
    const untrusted = { ...env, FAULTLINE_UNTRUSTED: '1' };
    expect(runCli(root, ['scan'], env).status).toBe(0);
    expect(runCli(root, ['check'], env).status).toBe(0);
    expect(runCli(root, ['scan', '--order-by', 'priority'], untrusted).stdout).toMatch(/structure alone.*untrusted/);
    expect(runCli(root, ['changes'], untrusted)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/untrusted/),
    });
    expect(runs()).toEqual([]);
    runCli(root, ['changes'], env);
    expect(runs()).not.toEqual([]);
  });

  test("a hook's variables do not redirect it", () => {
    const other = makeProject();
    commit(other, 'Start');
    const env = { GIT_DIR: path.join(other, '.git'), GIT_INDEX_FILE: path.join(other, '.git/index') };
    expect(JSON.parse(runCli(busyRepository(), ['changes', '--json'], env).stdout).files).toEqual([]);
  });

  test('nothing in the project or its .git is written, though the index is stale', async () => {
    const root = busyRepository();
    writeFiles(root, { 'hot.js': source('hot', 7), 'calm.js': source('cal') });
    const state = () =>
      fs.readdirSync(root, { recursive: true }).map((file) => [file, fs.statSync(path.join(root, file)).ctimeMs]);
    const before = state();
    expect((await useGit(root)).changed).toEqual(['hot.js']);
    expect(state()).toEqual(before);
  });
});

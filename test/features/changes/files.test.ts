import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { diffSince } from '../../../engine/features/changes/change-set';
import { changesQueries } from '../../../engine/features/changes/queries';
import { cloneOf, source } from '../../git/repository';
import { commitAll, git, makeProject } from '../../support/project';
import { connectMcp, openFolder, openProject, runCli } from '../../support/tools';
import { analyze, changedProject, edit, faulty, rowOf } from './change';

const changesOf = (reply) => Object.fromEntries(reply.files.map(({ file, change }) => [file, change]));
const functionsOf = (reply, file: string) =>
  rowOf(reply, file).functions.map(({ name, change }) => `${change} ${name}`);

describe('which files changed', () => {
  test('staged, unstaged and untracked work counts, and ignored files do not', async () => {
    const { root, call } = changedProject(
      { 'a.js': source('a'), 'b.js': source('b'), 'c.js': source('c'), 'same.js': source('s'), '.gitignore': 'x.js\n' },
      { 'a.js': source('a', 1), 'b.js': null, 'c.js': null, 'lib/d.ts': source('c', 1), 'x.js': '', 'notes.md': '' },
    );
    git(root, 'add', 'a.js');
    edit(root, { 'new.js': 'export const fresh = 1;\n', 'same.js': source('s') });
    const reply = await call('analyze_changes');
    expect(changesOf(reply)).toEqual({
      'a.js': 'modified',
      'b.js': 'deleted',
      'lib/d.ts': 'renamed',
      'new.js': 'added',
    });
    expect(rowOf(reply, 'lib/d.ts').from).toBe('c.js');
    expect(reply).toMatchObject({ base: 'HEAD', truncated: false, notAnalyzed: ['notes.md'] });
  });

  test('an edit that keeps the size and the time is seen', async () => {
    const root = makeProject({ 'a.js': source('a', 1) });
    fs.utimesSync(path.join(root, 'a.js'), 1000, 1000);
    commitAll(root);
    edit(root, { 'a.js': source('a', 2) });
    fs.utimesSync(path.join(root, 'a.js'), 1000, 1000);
    expect(changesOf(await openFolder(root).call('analyze_changes'))).toEqual({ 'a.js': 'modified' });
  });

  test('other line ends, and files outside a sparse checkout, are no change', async () => {
    const { root, call } = changedProject({ 'a.js': source('a'), 'a.md': 'a\n', 'far/b.js': source('b') });
    git(root, 'sparse-checkout', 'set', 'near');
    edit(root, { 'a.js': source('a').replaceAll('\n', '\r\n'), 'a.md': 'a\r\n' });
    expect(fs.existsSync(path.join(root, 'far'))).toBe(false);
    expect(await call('analyze_changes')).toMatchObject({ files: [], notAnalyzed: [] });
  });

  test('unsaved text counts', async () => {
    const { root, call, workspace } = changedProject({ 'a.js': source('a') });
    workspace.setOverlay(path.join(root, 'a.js'), source('a', 1));
    expect(changesOf(await call('analyze_changes'))).toEqual({ 'a.js': 'modified' });
  });

  test('a project in a subfolder sees its own files, by its own paths', async () => {
    const files = (version: number) => ({ 'p[1]/é b.js': source('a', version), 'p1/b.js': source('b', version) });
    const reply = await analyze(files(0), files(1), { directory: 'p[1]' });
    expect(changesOf(reply)).toEqual({ 'é b.js': 'modified' });
  });

  test('generated and built files are listed, not analysed', async () => {
    const reply = await analyze(
      { 'dist/old.js': source('a') },
      { 'dist/old.js': null, 'api.js': `// @generated\n${faulty('f')}` },
    );
    expect(reply).toMatchObject({ files: [], notAnalyzed: ['api.js', 'dist/old.js'] });
  });

  test('a file with a syntax error is said to be so, and nothing is claimed about it', async () => {
    const reply = await analyze(
      { 'a.js': source('a'), 'b.js': "import { a7 } from './a';\na7();\n" },
      { 'a.js': 'export function a0( {\n' },
    );
    expect(reply.files).toMatchObject([{ problem: 'The file has a syntax error on line 1.', functions: [] }]);
    expect(reply.broken).toEqual([]);
    expect(reply.warnings).toEqual([expect.stringContaining('1 changed file could not be compared')]);
  });

  test('the inside of a submodule is said to be left out', async () => {
    const { root, call } = changedProject({ 'a.js': source('a') });
    git(
      root,
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      changedProject({ 'b.js': source('b') }).root,
      'part',
    );
    commitAll(root);
    expect((await call('analyze_changes')).warnings).toEqual([expect.stringContaining('not compared: part/')]);
  });
});

describe('which functions changed', () => {
  const two =
    "export function plain(a) {\n  return a + 'x';\n}\nexport function other(list) {\n  return list.length;\n}\n";

  test('only the changed ones, with their risk before and after', async () => {
    const reply = await analyze(
      { 'a.js': two },
      {
        'a.js': `\n${two.replace('return list.length', 'for (const x of list) if (x && x.y) return x')}const more = () => 1;\n`,
      },
    );
    const { functions, riskBefore, riskAfter } = rowOf(reply, 'a.js');
    expect(functionsOf(reply, 'a.js')).toEqual(['modified other', 'added more']);
    expect(functions[0]).toMatchObject({ line: 5, riskBefore: 0, riskAfter: 0.14 });
    expect(riskAfter).toBeGreaterThan(riskBefore);
  });

  test('comments, layout and quotes change none', async () => {
    const restyled = two.replace("return a + 'x';", '// Why.\n  return (a +\n "x")');
    expect(functionsOf(await analyze({ 'a.js': two }, { 'a.js': restyled }), 'a.js')).toEqual([]);
  });

  test('renamed and moved ones are followed', async () => {
    const [plain, other] = two.split(/(?=export)/);
    const reply = await analyze(
      { 'a.js': two, 'b.js': source('b') },
      { 'a.js': plain.replace('plain', 'simple'), 'b.js': source('b') + other },
    );
    expect(rowOf(reply, 'a.js').functions).toMatchObject([{ name: 'simple', change: 'renamed', from: 'plain' }]);
    expect(rowOf(reply, 'b.js').functions).toMatchObject([{ name: 'other', change: 'renamed', from: 'a.js' }]);
  });

  test('a route handler is a function, and a constant belongs to the module', async () => {
    const routes = (limit: number, status: number) =>
      `const LIMIT = ${limit};\nrouter.post('/a', (q, s) => s.send(${status}));\nrouter.get('/b', (q, s) => s.send(LIMIT));\n`;
    const changed = async (text: string) =>
      functionsOf(await analyze({ 'a.js': routes(1, 200) }, { 'a.js': text }), 'a.js');
    expect(await changed(routes(1, 201))).toEqual(['modified router.post("/a")']);
    expect(await changed(routes(2, 200))).toEqual(['modified <module>']);
  });
});

describe('the base', () => {
  function branched() {
    const project = changedProject({ 'a.js': source('a'), 'b.js': source('b') });
    git(project.root, 'branch', 'feature');
    edit(project.root, { 'b.js': source('b', 1) });
    commitAll(project.root);
    git(project.root, 'checkout', 'feature');
    edit(project.root, { 'a.js': source('a', 1) });
    commitAll(project.root);
    return project;
  }

  test('a branch means its merge base, and a commit itself', async () => {
    const { root, call } = branched();
    const reply = await call('analyze_changes', { base: 'main' });
    expect([changesOf(reply), reply.baseCommit]).toEqual([{ 'a.js': 'modified' }, git(root, 'rev-parse', 'HEAD~1')]);
    expect((await call('analyze_changes', { base: git(root, 'rev-parse', 'main') })).files).toHaveLength(2);
  });

  test('with nothing changed, the hint names the default branch', async () => {
    expect((await branched().call('analyze_changes')).hint).toMatch(/Nothing has changed.*default branch, main/);
  });

  test.each([
    ['nowhere', /base: "nowhere" is not a branch, tag or commit.*such as main/],
    ['--output=x', /base: "--output=x" looks like an option/],
    ['main..feature', /does not name one commit/],
    ['a\0b', /does not name one commit/],
    ['@{upstream}', /is not a branch, tag or commit/],
    ['HEAD:a.js', /is not a branch, tag or commit/],
  ])('%j is refused', async (base, message) => {
    await expect(changedProject({ 'a.js': '' }).call('analyze_changes', { base })).rejects.toThrow(message);
  });

  test('a shallow clone is told to fetch', async () => {
    const { call } = openFolder(cloneOf(branched().root, '--depth=1', '--no-single-branch'));
    await expect(call('analyze_changes', { base: 'main' })).rejects.toThrow(/Did you mean origin\/main/);
    await expect(call('analyze_changes', { base: 'origin/main' })).rejects.toThrow(/no commit in common.*--unshallow/);
  });

  test('no repository is an error; with no commits every file is added', async () => {
    const { root, call } = openProject({ 'a.js': source('a') });
    await expect(call('analyze_changes')).rejects.toThrow(/is not in a git repository/);
    git(root, 'init');
    const reply = await call('analyze_changes');
    expect([changesOf(reply), reply.warnings]).toEqual([{ 'a.js': 'added' }, [expect.stringContaining('no commits')]]);
  });

  test('a merge in progress is named, and so is each conflict', async () => {
    const { root, call } = branched();
    edit(root, { 'b.js': source('b', 2) });
    commitAll(root);
    expect(() => git(root, 'merge', 'main')).toThrow();
    const reply = await call('analyze_changes');
    expect(reply.warnings[0]).toMatch(/^A merge is in progress, with conflicts in 1 file/);
    expect(reply.files).toMatchObject([{ file: 'b.js', problem: 'The file has an unresolved conflict.' }]);
  });

  test('the editor gets the branches and the old text', async () => {
    const { workspace } = branched();
    const textOf = async (file: string) =>
      (await changesQueries.textAtBase({ file, base: 'main' }, workspace, {})).text;
    const { names, ...rest } = await changesQueries.branches({}, workspace, {});
    expect([names.sort(), rest]).toEqual([['feature', 'main'], { current: 'feature', defaultBranch: 'main' }]);
    expect([await textOf('a.js'), await textOf('absent.js')]).toEqual([source('a'), undefined]);
    await expect(textOf('../outside.js')).rejects.toThrow(/outside/);
  });

  test("one file's diff follows a rename", async () => {
    const { workspace } = changedProject({ 'a.js': source('a') }, { 'a.js': null, 'b.js': source('a', 1) });
    const { snapshot, file } = workspace.locate('b.js');
    const { change, hunks } = await diffSince(workspace, snapshot, file, 'HEAD');
    expect([change, hunks.map(({ newLine }) => newLine)]).toEqual(['renamed', [22]]);
    expect(hunks[0].rows.slice(-2)).toEqual(['-export const version = 0;', '+export const version = 1;']);
  });
});

describe('the reply', () => {
  test('a large change stays near 8 KB, keeps the worst file first and counts what it cuts', async () => {
    const many = Object.fromEntries(Array.from({ length: 70 }, (_, i) => [`f${i}.js`, source(`f${i}_`)]));
    const { call } = changedProject({}, { ...many, 'z.js': faulty('z') });
    const reply = await call('analyze_changes');
    expect(JSON.stringify(reply).length).toBeLessThan(8300);
    expect([reply.truncated, reply.files[0].file, reply.files.length + reply.omitted.files]).toEqual([
      true,
      'z.js',
      71,
    ]);
    expect(reply.files[1].functions.length + reply.files[1].omitted.functions).toBe(8);
    expect(await call('analyze_changes', { limit: 500 })).toMatchObject({ truncated: false, files: { length: 71 } });
    expect((await call('analyze_changes', { limit: 2 })).files).toHaveLength(2);
  });

  test('is the same over MCP and on the command line, where names stay text', async () => {
    const { root, call } = changedProject(
      { 'a.js': source('a'), 'b.js': "import { a7 } from './a';\n", 'a.test.js': "it('\\x1b[2Jadds', () => {});\n" },
      { 'a.js': faulty('a0'), 'a.test.js': '' },
    );
    const reply = await call('analyze_changes');
    const { client } = await connectMcp([root]);
    expect((await client.callTool({ name: 'analyze_changes' })).structuredContent).toEqual(reply);
    const { stdout, status } = runCli(root, ['changes']);
    expect(status).toBe(0);
    expect(stdout).toContain('a7 in a.js: removed\n    still used at b.js:1');
    expect(stdout).toContain('a.js:3  undefined-name');
    expect(stdout).toContain('a.test.js  \\u001b[2Jadds');
  });
});

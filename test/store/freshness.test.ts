import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeProject, writeFiles } from '../support/project';
import { CALM, tangled } from '../support/sources';
import { openFolder, openProject } from '../support/tools';

const names = async (call) => (await call('scan_project')).files.map(({ file }) => file);

test('a file that is deleted, queried and restored is back in the next answer', async () => {
  const { root, call } = openProject({ 'a.js': tangled(), 'b.js': CALM });
  expect(await names(call)).toEqual(['a.js', 'b.js']);
  fs.rmSync(path.join(root, 'a.js'));
  expect(await names(call)).toEqual(['b.js']);
  writeFiles(root, { 'a.js': tangled() });
  expect(await names(call)).toEqual(['a.js', 'b.js']);
});

test('an edit that keeps the size and the modification time is seen', async () => {
  const { root, call } = openProject();
  for (const name of ['one', 'two', 'six']) {
    writeFiles(root, { 'a.js': tangled(name) });
    fs.utimesSync(path.join(root, 'a.js'), 1000, 1000);
    expect((await call('analyze_file', { file: 'a.js' })).functions[0].name).toBe(name);
  }
});

test('unsaved text stands in for the file until it is taken back', async () => {
  const { root, workspace, call } = openProject({ 'a.js': CALM, 'b.js': tangled() });
  workspace.setOverlay(path.join(root, 'a.js'), (tangled('g') + tangled('h')).replaceAll('\n', '\r\n'));
  expect(await names(call)).toEqual(['a.js', 'b.js']);
  workspace.setOverlay(path.join(root, 'a.js'), undefined);
  expect(await names(call)).toEqual(['b.js', 'a.js']);
});

test('a snapshot lasts until a source, a config or a file that was read for it changes', () => {
  const { root, workspace } = openProject({ 'a.js': CALM });
  let snapshot = workspace.snapshot();
  expect(workspace.snapshot()).toBe(snapshot);
  for (const file of ['b.js', 'tsconfig.json', 'base.json']) {
    snapshot.readConfig('base.json');
    writeFiles(root, { [file]: '{}' });
    expect(workspace.snapshot()).not.toBe(snapshot);
    snapshot = workspace.snapshot();
  }
});

test('after any edits, renames and deletions the live index equals a fresh one', async () => {
  const name = fc.constantFrom('a.js', 'b.ts', 'src/c.js', 'src/d.vue', 'test/e.js', '.gitignore');
  const text = fc.constantFrom(
    tangled('f'),
    tangled('g'),
    CALM,
    'if (',
    'src\n',
    `// @generated\n${CALM}`,
    '\0\x01\x02\x03',
  );
  const step = fc.record({ action: fc.constantFrom('write', 'write', 'rename', 'delete'), file: name, to: name, text });
  const input = { includeTests: true, verbose: true };
  const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 14 }), async (steps) => {
    const { root, call } = openProject({ 'src/keep.js': CALM, 'test/keep.js': CALM });
    let live;
    for (const { action, file, to, text } of steps) {
      if (action === 'write') writeFiles(root, { [file]: text });
      else if (action === 'delete') fs.rmSync(path.join(root, file), { force: true });
      else if (fs.existsSync(path.join(root, file))) fs.renameSync(path.join(root, file), path.join(root, to));
      live = await call('scan_project', input);
    }
    const copy = makeProject();
    fs.cpSync(root, copy, { recursive: true });
    expect(live).toEqual(await openFolder(copy).call('scan_project', input));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a finding follows the file that it depends on, and the config that leads there', async () => {
  const paths = (target: string) => JSON.stringify({ compilerOptions: { paths: { lib: [target] } } });
  const { root, call } = openProject({
    'main.js': "import { load } from 'lib';\nload();",
    'old.js': 'export const load = () => 1;',
    'new.js': 'export const read = () => 1;',
    'jsconfig.json': paths('./old.js'),
  });
  const detectors = async (edits = {}) => {
    writeFiles(root, edits);
    return (await call('analyze_file', { file: 'main.js' })).findings.map(({ detector }) => detector);
  };
  expect(await detectors()).toEqual([]);
  expect(await detectors({ 'jsconfig.json': paths('./new.js') })).toEqual(['missing-export']);
  expect(await detectors({ 'new.js': 'export const load = () => 2;' })).toEqual([]);
});

import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { FileChanged } from '../../engine/store/consistency';
import { callTool } from '../../engine/toolkit/tool';
import { writeFiles } from '../support/project';
import { tangled } from '../support/sources';
import { openProject } from '../support/tools';

/** Reads two layers of a.js, and lets `meddle` act between them. */
function readTwoLayers(meddle: (root: string, attempt: number) => unknown) {
  const { root, workspace } = openProject({ 'a.js': tangled('first') });
  let attempts = 0;
  const run = async () => {
    const snapshot = workspace.snapshot(root, { reuseListing: true });
    const file = snapshot.files.get('a.js');
    if (!file) return { gone: true };
    await snapshot.load([file], ['functions']);
    meddle(root, ++attempts);
    await snapshot.load([file], ['outline']);
    return { names: file.facts('functions').map(({ name }) => name), text: snapshot.text(file).text, attempts };
  };
  return callTool({ name: 'two_layers', input: z.object({}), run } as any, {}, workspace);
}

test('a file that changes between two layers is read again from the start', async () => {
  const reply = await readTwoLayers(
    (root, attempt) => attempt === 1 && writeFiles(root, { 'a.js': tangled('second') }),
  );
  expect(reply).toEqual({ names: ['second'], text: tangled('second'), attempts: 2 });
});

test('a file that is deleted between two layers is gone from the answer', async () => {
  expect(await readTwoLayers((root) => fs.rmSync(path.join(root, 'a.js')))).toEqual({ gone: true });
});

test('a file that keeps changing ends the call, and is named', async () => {
  const reply = readTwoLayers((root, attempt) => writeFiles(root, { 'a.js': tangled(`f${attempt}`) }));
  await expect(reply).rejects.toThrow(/4 attempts.*a\.js/);
});

test('text and facts agree, whichever is read first', async () => {
  const { root, workspace } = openProject({ 'a.js': tangled('a'), 'b.js': tangled('b') });
  const snapshot = workspace.snapshot();
  const [a, b] = [snapshot.files.get('a.js'), snapshot.files.get('b.js')];
  await snapshot.load([a], ['functions']);
  snapshot.text(b);
  writeFiles(root, { 'a.js': tangled('c'), 'b.js': tangled('d') });
  expect(() => snapshot.text(a)).toThrow(FileChanged);
  await expect(snapshot.load([b], ['functions'])).rejects.toThrow(FileChanged);
  expect(a.facts('functions')).toMatchObject([{ name: 'a' }]);
});

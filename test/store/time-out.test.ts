import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bundledFile } from '../../engine/base/build';
import { heapLimits } from '../../engine/base/limits';
import type { Layer } from '../../engine/store/layer';
import { Workspace } from '../../engine/store/workspace';
import { makeProject } from '../support/project';
import { CALM } from '../support/sources';

/** A parser that stalls at one stage, and else is the real one. */
const stalling = (layer: string): string => `
const { parentPort, workerData } = require('node:worker_threads');
parentPort.on('message', ({ layers }) => {
  if ('${layer}' && !layers.includes('${layer}')) return;
  Atomics.store(workerData, 0, layers.indexOf('${layer}'));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
});
require(${JSON.stringify(bundledFile('parser-worker.js'))});`;

async function problemIn(workspace: Workspace, layer: Layer): Promise<string | undefined> {
  const { snapshot, file } = workspace.locate('a.js');
  await snapshot.load([file], [layer]);
  return file.problemWith(layer);
}

test.each(['', 'imports'])('a time-out at the stage "%s" is reported, and holds only for a while', async (stage) => {
  const roots = [makeProject({ 'a.js': CALM })];
  const folder = makeProject({ 'worker.cjs': stalling(stage) });
  const busy = new Workspace({
    roots,
    parserLimits: { script: path.join(folder, 'worker.cjs'), timeoutMs: () => 1500 },
  });
  expect(await problemIn(busy, 'imports')).toMatch(/took too long/);
  const { file } = busy.locate('a.js');
  expect(file.problemWith('imports')).toMatch(/took too long/);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 600_000);
  await busy.dispose();
  expect(busy.locate('a.js').file.problemWith('imports')).toBeUndefined();
  clock.mockRestore();

  const later = new Workspace({ roots });
  onTestFinished(() => later.dispose());
  expect(await problemIn(later, 'imports')).toBeUndefined();
});

test("all heaps together leave room in Electron's 4 GB", () => {
  const { engineMb, checkerMb, parserMb, parsers } = heapLimits(true);
  expect(engineMb + checkerMb + parserMb * parsers).toBeLessThan(3700);
});

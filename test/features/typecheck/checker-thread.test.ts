import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CheckerThread } from '../../../engine/semantics/types/checker-thread';
import { makeProject } from '../../support/project';

const root = makeProject({
  'small/tsconfig.json': '{ "compilerOptions": { "lib": ["es5"] } }',
  'small/a.ts': "export const n: number = '';",
  'large/b.ts': `export const rows = [${'{ a: [1, 2, 3], b: { c: 1 } },'.repeat(100_000)}];`,
});
const small = { files: [path.join(root, 'small/a.ts')] };

function start(limits = {}) {
  const checker = new CheckerThread(limits);
  onTestFinished(() => checker.dispose());
  return checker;
}

test('the time limit ends the worker and is named', async () => {
  const checker = start({ timeoutMs: 5 });
  expect(await checker.check(small, {})).toEqual({ files: [], failure: expect.stringContaining('time limit') });
  expect(checker.running).toBe(false);
});

test('the memory limit keeps the files that were finished, and the next check works', async () => {
  const checker = start({ heapMb: 80 });
  const result = await checker.check({ files: [...small.files, path.join(root, 'large/b.ts')] }, {});
  expect(result).toMatchObject({ files: [{ total: 1 }], failure: expect.stringContaining('memory limit of 80 MB') });
  expect(await checker.check(small, {})).toMatchObject({ files: [{ total: 1 }], failure: undefined });
});

test('cancelling one call leaves the next in line alone, and an idle worker is released', async () => {
  const checker = start({ idleMs: 20 });
  const abort = new AbortController();
  const cancelled = checker.check(small, { signal: abort.signal, onProgress: () => abort.abort() });
  const next = checker.check(small, {});
  await expect(cancelled).rejects.toThrow(/abort/);
  expect((await next).files).toMatchObject([{ total: 1 }]);
  expect(checker.running).toBe(true);
  await vi.waitFor(() => expect(checker.running).toBe(false), 30_000);
});

import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Engine, InputError } from '../../../engine';
import { makeProject } from '../../support/project';
import { CALM, tangled } from '../../support/sources';

function start(files) {
  const root = makeProject(files);
  const onCrash = vi.fn();
  const engine = new Engine({ roots: [root], trusted: true, askEditorModel: vi.fn(), onCrash });
  onTestFinished(() => engine.dispose());
  return { root, engine, onCrash };
}

test('passes replies, progress, input errors and cancellation between threads', async () => {
  const { engine } = start(Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`m${i}.js`, tangled(`f${i}`)])));
  const controller = new AbortController();
  await expect(
    engine.call('scan_project', {}, { signal: controller.signal, onProgress: () => controller.abort() }),
  ).rejects.toThrow(/abort/i);
  expect((await engine.call('scan_project', {})).scanned).toBe(50);
  await expect(engine.call('analyze_file', { file: 'missing.js' })).rejects.toBeInstanceOf(InputError);
});

test('a dead engine thread fails its calls, and the next one starts with the unsaved text', async () => {
  const { root, engine, onCrash } = start({ 'a.js': CALM, 'slow.ts': 'async('.repeat(40) });
  engine.setOverlay(path.join(root, 'a.js'), tangled('unsaved'));
  const inFlight = expect(engine.call('analyze_file', { file: 'slow.ts' })).rejects.toThrow('engine stopped');
  await (engine as any).connection.worker.terminate();
  await inFlight;
  expect(onCrash).toHaveBeenCalledOnce();
  expect((await engine.call('analyze_file', { file: 'a.js' })).functions[0].name).toBe('unsaved');
});

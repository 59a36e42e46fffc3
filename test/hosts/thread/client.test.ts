import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Engine, explainInEditor, InputError } from '../../../engine';
import { problemOf, ProviderFailure } from '../../../engine/features/predict/failure';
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

test('an error keeps its kind and data between threads, and the editor words it without the argument', async () => {
  const { root, engine } = start({ 'a.js': CALM });
  const cause = `${path.join(root, 'gone.js')} does not exist.`;
  const { problem, message } = await engine.call('analyze_file', { file: 'gone.js' }).catch((error) => error);
  expect(problem).toMatchObject({ kind: 'argument', parameter: 'file', cause });
  expect(message).toBe(`file: ${cause} Give the path of a readable source file.`);
  expect(explainInEditor(problem)).toBe(cause);

  const reply = await engine.call('predict_failures', {
    files: ['a.js', 'gone.js'],
    provider: 'local',
    logFile: 'no.log',
  });
  expect(reply.failures).toEqual([{ file: 'gone.js', error: cause }]);
  expect(reply.results?.[0].logError).toBe(
    `${path.join(root, 'no.log')} does not exist. Choose the path of a text log.`,
  );
});

test.each([
  [
    'rate_limited',
    'Wait and ask again, lower concurrency, or choose another provider.',
    'Wait and ask again, or choose another provider.',
  ],
  ['timed_out', 'Ask again, or raise FAULTLINE_PROVIDER_TIMEOUT (seconds).', 'Ask again.'],
] as const)('the editor offers only the ways out that it has: %s', (kind, forAgents, forEditor) => {
  const problem = problemOf(new ProviderFailure(kind, 'why'), { name: 'codex', signIn: '' });
  expect(new InputError(problem).message).toBe(`${problem.cause} ${forAgents} (why)`);
  expect(explainInEditor(problem)).toBe(`${problem.cause} ${forEditor} (why)`);
});

test('a dead engine thread fails its calls, and the next one starts with the unsaved text', async () => {
  const { root, engine, onCrash } = start({ 'a.js': CALM, 'slow.ts': 'async('.repeat(40) });
  engine.setOverlay(path.join(root, 'a.js'), tangled('unsaved'));
  const inFlight = expect(engine.call('analyze_file', { file: 'slow.ts' })).rejects.toThrow('engine stopped');
  await (engine as any).connection.worker.worker.terminate();
  await inFlight;
  expect(onCrash).toHaveBeenCalledOnce();
  expect((await engine.call('analyze_file', { file: 'a.js' })).functions[0].name).toBe('unsaved');
});

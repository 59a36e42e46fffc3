import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { JOBS_AHEAD, ParserPool } from '../../engine/store/parser-pool';
import { makeProject } from '../support/project';
import { CALM } from '../support/sources';

// A worker that does what the text of the job says.
const OBEDIENT = `
const { parentPort, workerData: stage } = require('node:worker_threads');
const fs = require('node:fs');
parentPort.on('message', ({ text, layers, timed }) => {
  Atomics.store(stage, 0, -1);
  if (text === 'exit') process.exit(1);
  if (text === 'exit once' && !fs.existsSync(__filename + '.died')) fs.writeFileSync(__filename + '.died', ''), process.exit(1);
  if (text === 'hang in symbols' && layers.includes('symbols')) Atomics.store(stage, 0, layers.indexOf('symbols')), (text = 'hang');
  if (text === 'hang in a detector' && !timed) Atomics.store(stage, 0, layers.indexOf('claims')), (text = 'hang');
  while (text === 'hang');
  parentPort.postMessage({ summary: text, layers: Object.fromEntries(layers.map((layer) => [layer, '1'])) });
});
parentPort.postMessage('ready');`;

function startPool(limits) {
  const pool = new ParserPool(limits);
  onTestFinished(() => pool.dispose());
  return (text, layers = [], requestSize = 1, signal?: AbortSignal) =>
    pool.parse({ text, dialect: 'js', layers }, requestSize, signal);
}

const obedient = () =>
  startPool({ script: path.join(makeProject({ 'worker.cjs': OBEDIENT }), 'worker.cjs'), timeoutMs: () => 1500 });

test.each([
  ['exit', /ended the parser/],
  ['hang', /took too long/],
])('a worker that does "%s" costs that file only', async (text, cause) => {
  const parse = obedient();
  expect(await Promise.all([parse('a'), parse(text), parse('b')])).toMatchObject([
    { summary: 'a' },
    { failure: expect.stringMatching(cause) },
    { summary: 'b' },
  ]);
});

test('a worker that is killed once costs nothing', async () => {
  expect(await obedient()('exit once')).toMatchObject({ summary: 'exit once' });
});

test('a layer that hangs costs that layer only', async () => {
  const { layers }: any = await obedient()('hang in symbols', ['functions', 'symbols', 'claims']);
  expect(layers).toEqual({ functions: '1', symbols: expect.stringMatching(/^took too long/), claims: '1' });
});

test('detectors that hang run again, each with a time limit', async () => {
  expect(await obedient()('hang in a detector', ['claims'])).toMatchObject({ layers: { claims: '1' } });
});

test('a file that exhausts the heap costs that file only', async () => {
  const parse = startPool({ heapMb: 64, timeoutMs: () => 100_000 });
  expect(await parse('a;'.repeat(1_500_000))).toEqual({
    provisional: true,
    failure: expect.stringContaining('more memory'),
  });
  expect(await parse(CALM)).toMatchObject({ summary: { metrics: { lines: 1 } } });
});

test('a small request goes ahead of a larger one that waits', async () => {
  const parse = obedient();
  const order = [];
  const texts = [...Array.from({ length: 50 }, (_, i) => `file ${i}`), 'open'];
  await Promise.all(texts.map((text) => parse(text, [], text === 'open' ? 1 : 50).then(() => order.push(text))));
  expect(order.indexOf('open')).toBe(JOBS_AHEAD);
});

test('a worker that cannot start is an error of ours, not of the file', async () => {
  const script = path.join(makeProject(), 'worker.cjs');
  const parse = startPool({ script });
  await expect(parse(CALM)).rejects.toThrow('parser could not start');
  fs.writeFileSync(script, OBEDIENT);
  expect(await parse('a')).toMatchObject({ summary: 'a' });
});

test('a worker that never becomes ready is ended', async () => {
  const script = path.join(makeProject({ 'worker.cjs': 'for (;;);' }), 'worker.cjs');
  await expect(startPool({ script, startMs: 50 })(CALM)).rejects.toThrow('could not start (not ready after 0.05 s)');
});

test('a cancelled file gives up its worker, and the files behind it are done', async () => {
  const script = path.join(makeProject({ 'worker.cjs': OBEDIENT }), 'worker.cjs');
  const parse = startPool({ script, timeoutMs: () => Infinity });
  const controller = new AbortController();
  const cancelled = expect(parse('hang', [], 1, controller.signal)).rejects.toThrow(/abort/i);
  const behind = parse('a');
  controller.abort();
  expect(await behind).toMatchObject({ summary: 'a' });
  await cancelled;
});

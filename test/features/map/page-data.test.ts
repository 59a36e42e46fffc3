import { expect, test, vi } from 'vitest';
import { PageData } from '../../../extension/map/page-data';

/** An engine whose calls the test answers by hand. */
function setUp() {
  const calls = [];
  const posted = [];
  const call = (name, input, { signal }) =>
    new Promise((resolve, reject) => {
      calls.push({ name, input, resolve, reject });
      signal.addEventListener('abort', () => reject(signal.reason));
    });
  const post = (message) => message.type !== 'progress' && posted.push(message.json ?? message.message);
  const data = new PageData({ call } as any, { post, given: () => ({}), report: (error: Error) => error.message });
  const next = () => vi.waitUntil(() => calls.shift(), { timeout: 60_000, interval: 1 });
  return { data, posted, next };
}

test('draws structure first, then asks once for any number of changes made meanwhile', async () => {
  const { data, posted, next } = setUp();
  data.start(false);
  const sketch = await next();
  sketch.resolve({ version: '1', json: 'structure' });
  const full = await next();
  for (let edit = 0; edit < 5; edit++) data.refresh();
  full.resolve({ version: '2', json: 'findings' });
  const again = await next();
  again.resolve({ version: '2' });
  data.watch({ type: 'watchFunctions', file: { root: '/', path: 'a.js' } });
  expect((await next()).name).toBe('mapFunctions');
  expect([sketch, full, again].map(({ input }) => [input.sketch, input.since])).toEqual([
    [true, undefined],
    [false, '1'],
    [false, '2'],
  ]);
  expect(posted).toEqual(['structure', 'findings']);
});

test('shows a failure, and then starts from nothing', async () => {
  const { data, posted, next } = setUp();
  data.start(false);
  (await next()).resolve({ version: '1', json: 'structure' });
  (await next()).reject(new Error('The engine stopped.'));
  await expect.poll(() => posted, { timeout: 60_000 }).toEqual(['structure', 'The engine stopped.']);
  data.refresh();
  expect((await next()).input.since).toBeUndefined();
});

test('drops the answer to a selection that was replaced, without calling that a failure', async () => {
  const { data, posted, next } = setUp();
  data.watch({ type: 'watchNeighbourhood', subject: { root: '/', path: 'a.js' } });
  const first = await next();
  data.watch({ type: 'watchNeighbourhood', subject: { root: '/', path: 'b.js' } });
  first.resolve('a');
  (await next()).resolve('b');
  await expect.poll(() => posted, { timeout: 60_000 }).toEqual(['b']);
});

import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { analyze, MESSAGE, places, TRACE } from './support';

// Each file is a runner's own output for three tests: one throws, one passes and one fails an assertion.
const folder = path.join(import.meta.dirname, 'data/runners');

describe.each<[string, (line: string, i: number) => string]>([
  ['as printed', (line) => line],
  ['in a CI log', (line, i) => `test (22.x)\tRun npm test\t2026-03-01T10:00:00.${1000000 + i}Z ${line}`],
  ['quoted in Markdown', (line) => `> ${line}`],
])('%s', (_, wrap) => {
  test.each(fs.readdirSync(folder))('%s: each failure counts once, and nothing else does', async (name) => {
    const { anomalies } = await analyze(fs.readFileSync(path.join(folder, name), 'utf8').split('\n').map(wrap));
    expect(anomalies).toMatchObject([
      { count: 1, level: 'error', text: expect.stringMatching(/^TypeError.*'postcode'\)$/) },
      { count: 1, level: 'error', text: expect.stringMatching(/deep(?:ly)?.equal/) },
    ]);
    expect(places(anomalies[0].frames)).toEqual(['src/orders.js:2']);
    expect(anomalies[0].causeFrames).toBeUndefined();
  });
});

test.each([['Tests:       2 failed, 5 passed, 7 total'], ['  ✕ prints a label (3 ms)'], ['not ok 3 - prints a label']])(
  'without the failure itself, %s is reported',
  async (line) => {
    expect((await analyze(['INFO ready', line])).anomalies).toMatchObject([{ line: 2 }]);
  },
);

test('what a test prints is not a failure, though the runner gives it a frame', async () => {
  const { anomalies } = await analyze(['  console.log', '    cart is ready', '', `  ${TRACE[1]}`], { threshold: 0 });
  expect(anomalies).toMatchObject([{ level: 'info', text: 'cart is ready' }]);
});

test('a numbered list is no test report', async () => {
  const { anomalies } = await analyze(['1) install', '   run npm ci', MESSAGE, '1) check the address', TRACE[1]]);
  expect(anomalies).toMatchObject([{ line: 3, text: MESSAGE, frames: [{ line: 2 }] }]);
});

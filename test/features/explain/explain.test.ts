import path from 'node:path';
import { expect, test } from 'vitest';
import { explainFailure, previewExplanation } from '../../../engine/features/explain/explain';
import { listReported } from '../../../engine/features/triage/reported';
import { runCli } from '../../support/tools';
import { claim, PRICE, reviewProject } from '../predict/scripted-model';

const PASSWORD = 'Zk4x9QvT7mLw';
const FILES = {
  'src/price.js': PRICE,
  'src/cart.js': "import { price } from './price.js';\nexport const total = (row) => price({ net: row.net });\n",
  'app.log': [
    'INFO signed in as ada@shop.example',
    `ERROR no price from postgres://shop:${PASSWORD}@db.example/shop TypeError: rate`,
    '    at price (/app/src/price.js:3:25)',
    '    at total (/app/src/cart.js:2:31)',
    'ERROR disk full',
  ].join('\n'),
};
const INPUT = { logFile: 'app.log', provider: 'editor' } as const;
const IN_CALLER = claim({
  file: 'src/cart.js',
  line: 9,
  quote: 'price({ net: row.net })',
  reason: 'No tax is passed.',
});

test("sends one event, masked, with its frames' code, and lists a cause in a caller's file", async () => {
  const { root, workspace, model } = reviewProject(
    FILES,
    JSON.stringify({ summary: 'No tax.', findings: [IN_CALLER] }),
  );
  const preview = await previewExplanation(INPUT, workspace, {});
  expect(model.requests).toEqual([]);
  expect(await explainFailure(INPUT, workspace, {})).toMatchObject({
    status: 'actionable',
    line: 2,
    masked: 1,
    findings: [{ file: 'src/cart.js', line: 2, tier: 'failure' }],
  });
  const [{ prompt }] = model.requests;
  expect(preview.text).toContain(prompt);
  expect(prompt).toMatch(/!\| no price from[^]*3\| {3}return item\.net[^]*2\| export const total/);
  expect(prompt).not.toMatch(new RegExp(`${PASSWORD}|ada@|disk full`));
  expect(listReported(workspace).findings).toMatchObject([
    { file: path.join(root, 'src/cart.js'), line: 2, reason: 'No tax is passed.' },
  ]);
  expect(JSON.stringify(listReported(workspace))).not.toContain(PASSWORD);
  expect([(await explainFailure(INPUT, workspace, {})).cached, model.requests.length]).toEqual([true, 1]);
});

test.each([
  ['uncertain', JSON.stringify({ findings: [claim({ quote: 'return invented.code;' })] })],
  ['none', JSON.stringify({ summary: 'The database was down.', findings: [] })],
  ['unavailable', 'I cannot help with that.'],
])('the status is %s for the reply %s', async (status, reply) => {
  expect((await explainFailure(INPUT, reviewProject(FILES, reply).workspace, {})).status).toBe(status);
});

test('an event with no frame, or no event, is refused and nothing is sent', async () => {
  const { workspace, model } = reviewProject(FILES);
  await expect(explainFailure({ ...INPUT, event: 5 }, workspace, {})).rejects.toThrow(/no stack frame in the project/);
  await expect(explainFailure({ ...INPUT, event: 3 }, workspace, {})).rejects.toThrow(/first stands on line 3/);
  expect(model.requests).toEqual([]);
});

test('the command prints its prompt, and fails without a model', () => {
  const { root } = reviewProject(FILES);
  expect(runCli(root, ['logs', 'app.log', '--explain', '--print-prompt'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('# File "src/cart.js"'),
    stderr: '1 secret masked.\n',
  });
  expect(runCli(root, ['logs', 'app.log', '--explain'])).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('unavailable'),
  });
});

import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, git, writeFiles } from '../../support/project';
import { openProject } from '../../support/tools';
import { ORDERS } from './support';

const traceAt = (...frames: string[]) => ['Error: boom', ...frames.map((frame) => `    at ${frame}`)].join('\n');
const LABEL = 'shippingLabel (/app/src/orders.js:2:24)';
const CHARGE = 'Gateway.charge (/app/src/orders.js:6:11)';

function deploy(files: Record<string, string> = { 'src/orders.js': ORDERS }) {
  const { root, call, workspace } = openProject(files);
  git(root, 'init', '-q');
  commitAll(root, 'Add orders');
  git(root, 'branch', 'production');
  const rowFor = async (text: string, commit?: string) => (await call('analyze_logs', { text, commit })).anomalies[0];
  return { root, call, workspace, rowFor };
}

test("a trace from fifty commits back lands on today's line, in a file that was renamed since", async () => {
  const { root, rowFor } = deploy();
  for (let n = 1; n <= 50; n++) {
    writeFiles(root, { 'src/orders.js': `${'//\n'.repeat(n)}${ORDERS}` });
    git(root, 'commit', '-qam', `Step ${n}`);
  }
  fs.renameSync(path.join(root, 'src/orders.js'), path.join(root, 'src/shipping.js'));
  const { frames, suspects } = await rowFor(traceAt(LABEL), 'HEAD~50');
  expect(frames).toEqual([
    {
      file: 'src/shipping.js',
      line: 52,
      column: 24,
      function: 'shippingLabel',
      deployedAt: { file: 'src/orders.js', line: 2 },
    },
  ]);
  expect(suspects).toMatchObject([{ subject: 'Add orders' }]);
});

test('says when the line or its function has changed since, and follows code that moved', async () => {
  const { root, rowFor } = deploy();
  const edited = ORDERS.replace('  return order.address.', '  log(1);\n  return order.address?.').replace(
    '    throw',
    '    audit();\n    throw',
  );
  writeFiles(root, { 'src/orders.js': edited });
  expect((await rowFor(traceAt(LABEL, CHARGE), 'production')).frames).toMatchObject([
    { line: 3, changed: 'line' },
    { line: 8, changed: 'function' },
  ]);
  const [label, gateway] = ORDERS.split(/(?=export class)/);
  writeFiles(root, { 'src/orders.js': label, 'src/gateway.js': gateway });
  const { frames } = await rowFor(traceAt(LABEL, CHARGE), 'production');
  expect(frames).toMatchObject([{ line: 2 }, { file: 'src/gateway.js', line: 3 }]);
  expect(frames[0].changed).toBeUndefined();
  fs.rmSync(path.join(root, 'src'), { recursive: true });
  expect((await rowFor(traceAt(LABEL), 'production')).unresolvedFrames).toEqual([
    expect.stringContaining('since been deleted'),
  ]);
});

test('a branch means its tip, also when HEAD does not descend from it', async () => {
  const { root, rowFor, call } = deploy();
  git(root, 'checkout', '-q', 'production');
  writeFiles(root, { 'src/orders.js': `\n\n\n${ORDERS}` });
  commitAll(root, 'Hotfix');
  git(root, 'checkout', '-q', '-');
  expect((await rowFor(traceAt('/app/src/orders.js:5:3'), 'production')).frames).toMatchObject([{ line: 2 }]);
  await expect(call('analyze_logs', { text: 'x', commit: 'v9' })).rejects.toThrow(/commit: "v9" is not a branch/);
});

test('a row has the findings on its frames, and the commits that last changed them', async () => {
  const { root, rowFor } = deploy();
  writeFiles(root, { 'src/orders.js': ORDERS.replace('order.address', 'ordre.address') });
  expect((await rowFor(traceAt(LABEL))).suspects).toBeUndefined();
  commitAll(root, 'Rename a variable');
  const { findings, suspects } = await rowFor(traceAt(LABEL));
  expect(findings).toMatchObject([{ file: 'src/orders.js', line: 2, detector: 'undefined-name' }]);
  expect(suspects).toEqual([
    {
      commit: expect.stringMatching(/^\w{12}$/),
      date: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
      subject: 'Rename a variable',
    },
  ]);
  expect((await rowFor(traceAt(CHARGE))).findings).toBeUndefined();
});

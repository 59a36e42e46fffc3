import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { TOOLS } from '../../../engine/hosts/features';
import { bundledFile } from '../../../engine/base/build';
import { makeProject } from '../../support/project';
import { CALM, tangled } from '../../support/sources';
import { connectMcp, runCli } from '../../support/tools';

const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`m${i}.js`, tangled(`f${i}`)]));

test("lists the contract's tools, and only those that ask a model may have effects", async () => {
  const { client } = await connectMcp([makeProject()]);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(TOOLS.map(({ name }) => name));
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name)).toEqual([
    'predict_failures',
    'review_changes',
    'reproduce_finding',
  ]);
  for (const { outputSchema } of tools) expect(outputSchema.type).toBe('object');
});

test.each([
  ['scan_project', { limit: 501 }, /limit: must be a whole number from 1 to 500 \(got 501\)/],
  ['scan_project', { orderBy: 'size' }, /orderBy: .*riskDensity.*riskScore.*priority/],
  ['scan_project', { dir: '.' }, /no parameter dir\. It takes directory/],
  ['scan_project', { directory: 'nowhere' }, /directory: .*nowhere does not exist/],
  ['scan_project', { directory: 'a.js' }, /directory: .*is a file/],
  ['analyze_file', {}, /file is required/],
  ['analyse', {}, /no tool named analyse.*analyze_file/],
])('%s %j is a tool error that says what is valid', async (name, input, message) => {
  const { client } = await connectMcp([makeProject({ 'a.js': CALM })]);
  expect(await client.callTool({ name, arguments: input })).toEqual({
    isError: true,
    content: [{ type: 'text', text: expect.stringMatching(message) }],
  });
});

test('finds a relative file in any root, and says which roots a scan left out', async () => {
  const roots = [makeProject({ 'a.js': CALM }), makeProject({ 'b.js': tangled() })];
  const { client } = await connectMcp(roots);
  expect(
    (await client.callTool({ name: 'analyze_file', arguments: { file: 'b.js', verbose: null } })).structuredContent,
  ).toMatchObject({ file: 'b.js' });
  expect((await client.callTool({ name: 'scan_project' })).structuredContent).toMatchObject({
    scanned: 1,
    warnings: [expect.stringContaining(roots[1])],
  });
});

test('a root that does not exist stops the server with the cause', () => {
  expect(runCli(makeProject(), ['mcp', '--root', 'nowhere'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('nowhere does not exist'),
  });
});

test('sends rising progress', async () => {
  const { client } = await connectMcp([makeProject(many(60))]);
  const seen = [];
  await client.callTool({ name: 'scan_project' }, undefined, { onprogress: ({ progress }) => seen.push(progress) });
  expect(seen.length).toBeGreaterThan(0);
  expect(seen).toEqual([...new Set(seen)].sort((a, b) => a - b));
});

test('answers 200 overlapping calls, each with its own reply, while others are cancelled', async () => {
  const { client } = await connectMcp([makeProject(many(100))]);
  const cancelled = Array.from({ length: 20 }, () => {
    const controller = new AbortController();
    const call = client.callTool({ name: 'scan_project' }, undefined, { signal: controller.signal });
    controller.abort();
    return call.then(
      () => 'answered',
      () => 'cancelled',
    );
  });
  const ask = async (name, input): Promise<any> =>
    (await client.callTool({ name, arguments: input }, undefined, { timeout: 120_000 })).structuredContent;
  const files = Array.from({ length: 100 }, (_, i) => ask('analyze_file', { file: `m${i}.js` }));
  const scans = Array.from({ length: 100 }, (_, i) => ask('scan_project', { limit: i + 1 }));
  expect((await Promise.all(files)).map(({ functions }) => functions[0].name)).toEqual(files.map((_, i) => `f${i}`));
  expect((await Promise.all(scans)).map(({ scanned, returned }) => [scanned, returned])).toEqual(
    scans.map((_, i) => [100, i + 1]),
  );
  expect(new Set(await Promise.all(cancelled))).toEqual(new Set(['cancelled']));
});

test.each([
  ['closes its pipes', (server) => (server.stdout.destroy(), server.stdin.destroy())],
  ['sends SIGTERM', (server) => server.kill('SIGTERM')],
])('ends in the middle of work when the client %s', async (_, leave) => {
  const root = makeProject({ ...many(30), 'z.ts': 'async('.repeat(40) });
  const server = spawn(process.execPath, [bundledFile('cli.js'), 'mcp', '--root', path.resolve(root)]);
  onTestFinished(() => void server.kill('SIGKILL'));
  const params = { name: 'scan_project', _meta: { progressToken: 1 } };
  server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
  expect(String(await once(server.stdout, 'data'))).toContain('notifications/progress');
  leave(server);
  expect(await once(server, 'exit')).toEqual([0, null]);
});

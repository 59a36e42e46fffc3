import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { bundledFile } from '../../engine/base/build';
import { fakeClis } from '../features/predict/fake-cli';
import { makeProject } from '../support/project';
import { CALM } from '../support/sources';

/** The real engine, but reading a file named `stuck.js` never returns. It first says so on standard error. */
const STICKY_THREAD = `
const fs = require('node:fs');
const { openSync } = fs;
fs.openSync = (file, ...rest) => {
  if (String(file).endsWith('stuck.js')) for (fs.writeSync(2, 'stuck\\n'); ; );
  return openSync(file, ...rest);
};
require(${JSON.stringify(bundledFile('engine-thread.js'))});`;

let cli: string;
beforeAll(() => {
  cli = path.join(makeProject({ 'engine-thread.js': STICKY_THREAD }), 'cli.js');
  fs.copyFileSync(bundledFile('cli.js'), cli);
});

const FILES = { 'stuck.js': CALM, 'a.js': CALM };

async function connect(
  root: string,
  client = new Client({ name: 'test', version: '0' }),
): Promise<{ client: Client; transport: StdioClientTransport }> {
  const env = process.env as Record<string, string>;
  const args = [cli, 'mcp', '--root', root];
  const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: 'pipe' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return { client, transport };
}

const analyze = (client: Client, file: string, signal?: AbortSignal): Promise<Record<string, unknown>> =>
  client.callTool({ name: 'analyze_file', arguments: { file } }, undefined, { signal });

test('the server answers while its engine is stuck, and a cancel hands the waiting call to a new one', async () => {
  const { client, transport } = await connect(makeProject(FILES));
  const controller = new AbortController();
  const stuck = expect(analyze(client, 'stuck.js', controller.signal)).rejects.toThrow(/abort/i);
  await once(transport.stderr!, 'data');
  const waiting = analyze(client, 'a.js');
  expect(await client.ping()).toEqual({});
  expect((await client.listTools()).tools.length).toBeGreaterThan(0);
  controller.abort();
  await stuck;
  expect(await waiting).toMatchObject({ structuredContent: { file: 'a.js' } });
});

describe.skipIf(process.platform === 'win32')('SIGTERM', () => {
  test('ends a command whose engine is stuck', async () => {
    const command = spawn(process.execPath, [cli, 'analyze', 'stuck.js'], { cwd: makeProject(FILES) });
    onTestFinished(() => void command.kill('SIGKILL'));
    await once(command.stderr, 'data');
    const said = once(command.stderr, 'data');
    command.kill('SIGTERM');
    expect(await once(command, 'exit')).toEqual([2, null]);
    expect(String(await said)).toBe('faultline: Cancelled.\n');
  });

  test('ends a stuck server, and the model CLI and child that it was waiting for', async () => {
    // Both processes hold the pipe open, so its end shows that both are gone.
    const pipe = path.join(makeProject(), 'alive');
    await once(spawn('mkfifo', [pipe]), 'exit');
    fakeClis({
      claude: `const held = require('fs').openSync(${JSON.stringify(pipe)}, 'w');
        require('child_process').spawn(process.execPath, ['-e', 'console.log(1); setTimeout(() => {}, 300000)'], { stdio: ['ignore', held, 'ignore'] });
        setTimeout(() => {}, 300000);`,
    });
    const { client, transport } = await connect(makeProject({ 'a.js': CALM }));
    const alive = fs.createReadStream(pipe);
    const ended = once(alive, 'end');
    const calls = [client.callTool({ name: 'predict_failures', arguments: { file: 'a.js', provider: 'claude' } })];
    await once(alive, 'data');
    calls.push(
      client.callTool({ name: 'analyze_file', arguments: { file: path.join(makeProject(FILES), 'stuck.js') } }),
    );
    await once(transport.stderr!, 'data');
    process.kill(transport.pid!, 'SIGTERM');
    expect(await Promise.allSettled(calls)).toMatchObject([{ status: 'rejected' }, { status: 'rejected' }]);
    await ended;
  });
});

test("a root that the client left unexpanded gives way to the client's roots, as they change", async () => {
  let root = makeProject({ 'first.js': CALM });
  const client = new Client({ name: 'test', version: '0' }, { capabilities: { roots: { listChanged: true } } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  await connect('${workspaceFolder}', client);
  const scan = async (): Promise<unknown> => (await client.callTool({ name: 'scan_project' })).structuredContent;
  expect(await scan()).toMatchObject({ files: [{ file: 'first.js' }] });
  root = makeProject({ 'second.js': CALM });
  await client.sendRootsListChanged();
  expect(await scan()).toMatchObject({ files: [{ file: 'second.js' }] });
});

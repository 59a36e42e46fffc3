import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, test } from 'vitest';
import { installLauncher, refreshLauncher, serverCommand } from '../../../extension/agents/launcher';
import { makeProject, writeFiles } from '../../support/project';
import { installExtension } from './installation';

const posix = test.skipIf(process.platform === 'win32');

/** Starts the server as an agent does, in a project and with nothing on PATH, and gives the files that it ranks. */
async function scanThrough({ command, args, env }: any, extraEnv = {}) {
  const cwd = makeProject({ 'src/a.js': 'export const a = 1;' });
  const client = new Client({ name: 'test', version: '0' });
  await client.connect(
    new StdioClientTransport({ command, args, cwd, env: { ...env, ...extraEnv, PATH: makeProject() } }),
  );
  const reply: any = await client.callTool({ name: 'scan_project', arguments: {} });
  await client.close();
  return reply.structuredContent.files.map(({ file }) => file);
}

const start = ({ command, args }) => spawnSync(command, args, { input: '', encoding: 'utf8' });

test.each([process.platform, 'win32'] as const)(
  "the %s entry serves the agent's folder without Node on PATH, and shares the editor's cache",
  async (platform) => {
    const cache = makeProject();
    const { installation: usual } = installExtension();
    const installation = { ...usual, platform, env: { ...usual.env, FAULTLINE_CACHE_DIR: cache } };
    installLauncher(installation);
    expect(await scanThrough(serverCommand(installation))).toEqual(['src/a.js']);
    await expect.poll(() => fs.readdirSync(cache), { timeout: 60_000 }).toContain('index');
  },
);

test("starts under Electron's runtime, where argument parsers behave differently", async () => {
  const { installation } = installExtension();
  installLauncher(installation);
  const preload = path.join(makeProject({ 'electron.cjs': "process.versions.electron = '37.0.0';" }), 'electron.cjs');
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
  expect(await scanThrough(serverCommand(installation), env)).toEqual(['src/a.js']);
});

test('finds the newest version after an update, before the extension has run again', async () => {
  const { base, installation, update } = installExtension();
  installLauncher(installation);
  update('0.10.0');
  const decoys = ['faultline.faultline-0.9.5', 'faultline.faultline-other-9.0.0'];
  for (const name of decoys) writeFiles(path.join(base, 'extensions', name), { 'dist/cli.js': 'process.exit(9);' });
  expect(await scanThrough(serverCommand(installation))).toEqual(['src/a.js']);
});

posix('says what to do when the runtime has moved, and the next activation repairs the same entry', async () => {
  const { base, installation } = installExtension();
  const before = { ...installation, runtime: path.join(base, 'old-editor', 'node') };
  installLauncher(before);
  expect(start(serverCommand(before))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Open the editor once'),
  });
  refreshLauncher(installation);
  expect(await scanThrough(serverCommand(before))).toEqual(['src/a.js']);
});

test('says so when the extension was removed', () => {
  const { installation } = installExtension();
  installLauncher(installation);
  fs.rmSync(installation.extensionFolder, { recursive: true });
  expect(start(serverCommand(installation))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Install it again'),
  });
});

test('writes nothing for a user who has connected no agent', () => {
  const { installation } = installExtension();
  refreshLauncher(installation);
  expect(fs.existsSync(installation.storage)).toBe(false);
});

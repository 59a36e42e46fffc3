import { spawnSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, onTestFinished } from 'vitest';
import { bundledFile } from '../../engine/base/build';
import { TOOLS } from '../../engine/hosts/features';
import { Workspace } from '../../engine/store/workspace';
import { callTool } from '../../engine/toolkit/tool';
import { makeProject } from './project';

// One workspace for a whole test file, so that its tests share a warm parser.
let shared: Workspace | undefined;
afterAll(() => shared?.dispose());

/** A tiny project, and a way to call the tools on it. Each reply is checked against the tool's schema. */
export function openProject(files: Record<string, string | Uint8Array> = {}) {
  return openFolder(makeProject(files));
}

export function openFolder(root: string) {
  const workspace = (shared ??= new Workspace({ roots: [] }));
  workspace.setRoots([root]);
  const call = async (name: string, input: object = {}): Promise<any> => {
    const tool = TOOLS.find((candidate) => candidate.name === name);
    workspace.setRoots([root]);
    const reply = JSON.parse(JSON.stringify(await callTool(tool, input, workspace)));
    tool.output.parse(reply);
    return reply;
  };
  return { root, workspace, call };
}

/** Runs the bundled command line. */
export function runCli(cwd: string, args: string[], env: Record<string, string> = {}) {
  const options = { cwd, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 1 << 28 } as const;
  return spawnSync(process.execPath, [bundledFile('cli.js'), ...args], options);
}

/** The SDK's client on the bundled server. It closes with the test. */
export async function connectMcp(roots: string[], env: Record<string, string> = {}) {
  const args = [bundledFile('cli.js'), 'mcp', ...roots.flatMap((root) => ['--root', root])];
  const transport = new StdioClientTransport({ command: process.execPath, args, env: { ...process.env, ...env } });
  const client = new Client({ name: 'test', version: '0' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  // Once it has the list, the client checks every reply against its output schema.
  await client.listTools();
  return { client, transport };
}

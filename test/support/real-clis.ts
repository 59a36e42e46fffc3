// The real claude, codex and copilot CLIs, each started inside a network namespace that holds only the mock model.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, onTestFinished, test } from 'vitest';
import { startMock, type Script } from './mock-model';
import { makeProject, writeFiles } from './project';

export const CLI_NAMES = ['claude', 'codex', 'copilot'] as const;

const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';
const NAMESPACE = ['--user', '--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/** Opens a port inside the namespace and hands it out, so that the mock can live in the test's own process. */
const HOLDER = `const server = require('net').createServer().listen(0, '127.0.0.1', () =>
  process.send('listening', server, () => server.close()));
process.on('disconnect', () => process.exit());`;

const hasNamespaces = () =>
  process.platform === 'linux' &&
  spawnSync('unshare', [...NAMESPACE, 'nsenter', '--version'], { env: { PATH: SYSTEM_PATH } }).status === 0;

/** Like `describe`. Where the CLIs cannot be cut off from the network they do not run, and under CI that fails. */
export function describeWithRealClis(name: string, define: () => void) {
  if (hasNamespaces()) return describe(name, { timeout: 600_000 }, define);
  const message = `SKIPPED: "${name}". The real model CLIs run only in a Linux network namespace (unshare, nsenter, ip).`;
  process.stderr.write(`\n${'!'.repeat(80)}\n${message}\n${'!'.repeat(80)}\n`);
  test.skipIf(process.env.CI !== 'true')(name, () => {
    throw new Error(message);
  });
}

let installed: string | undefined;

function commandsOf(folder: string) {
  const modules = path.join(folder, 'node_modules');
  return {
    // Its package's launcher is filled in by an install script, which is not run.
    claude: [path.join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`)],
    codex: [process.execPath, fs.realpathSync(path.join(modules, '.bin/codex'))],
    copilot: [process.execPath, fs.realpathSync(path.join(modules, '.bin/copilot'))],
  };
}

const shellWord = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/** A script that stands for a program, with more variables for it alone. */
export function writeLauncher(file: string, command: string[], env: Record<string, string> = {}) {
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}\n`);
  fs.writeFileSync(file, `#!/bin/sh\n${exports.join('')}exec ${command.map(shellWord).join(' ')} "$@"\n`, {
    mode: 0o755,
  });
}

function namespaceOf(pid: string | number) {
  try {
    return fs.readlinkSync(`/proc/${pid}/ns/net`);
  } catch {
    return undefined;
  }
}

/**
 * Call it inside a test; all of it ends with that test. `env` is a whole environment: a new HOME, dummy keys, and a
 * PATH on which the three names enter the namespace. Start programs asynchronously, or the mock cannot answer.
 */
export async function startRealClis(script: Script = {}, finished = onTestFinished) {
  const installer = path.join(import.meta.dirname, '../real-clis/install.mjs');
  installed ??= execFileSync(process.execPath, [installer], { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] }).trim();
  const holder = spawn('unshare', [...NAMESPACE, process.execPath, '-e', HOLDER], {
    env: { PATH: SYSTEM_PATH },
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const [, socket] = await once(holder, 'message');
  const mock = await startMock(script, socket);
  const namespace = namespaceOf(holder.pid);
  if (namespace === namespaceOf(process.pid)) throw new Error('The namespace was not made.');

  /** The ids of all that runs in the namespace: the CLIs and whatever they started. */
  const processes = () =>
    fs
      .readdirSync('/proc')
      .filter((pid) => /^\d+$/.test(pid) && Number(pid) !== holder.pid && namespaceOf(pid) === namespace)
      .map(Number);
  finished(async () => {
    for (const pid of processes()) spawnSync('kill', ['-KILL', String(pid)]);
    holder.kill();
    await mock.close();
  });

  const [home, bin] = [makeProject(), makeProject()];
  const enter = ['nsenter', `--target=${holder.pid}`, '--user', '--net', '--preserve-credentials'];
  for (const [name, command] of Object.entries(commandsOf(installed)))
    writeLauncher(path.join(bin, name), [...enter, ...command]);
  fs.symlinkSync(process.execPath, path.join(bin, 'node'));
  /** codex takes its address from this file alone. Keep these lines first in any other that you write. */
  const codexConfig = `openai_base_url = "${mock.url}/v1"\nanalytics.enabled = false\n`;
  writeFiles(home, { '.codex/config.toml': codexConfig });

  const env: Record<string, string> = {
    HOME: home,
    TMPDIR: os.tmpdir(),
    PATH: `${bin}:${SYSTEM_PATH}`,
    FAULTLINE_PROVIDER_PATH: bin,
    FAULTLINE_CACHE_DIR: makeProject(),
    HTTPS_PROXY: mock.url,
    NO_PROXY: '127.0.0.1',
    ANTHROPIC_BASE_URL: mock.url,
    ANTHROPIC_API_KEY: 'dummy-anthropic-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    CODEX_API_KEY: 'dummy-codex-key',
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${mock.url}/v1`,
    COPILOT_MODEL: 'mock-model',
    COPILOT_AUTO_UPDATE: 'false',
    // Each new cache folder would be filled with 235 MB.
    COPILOT_CACHE_HOME: path.join(installed, 'copilot-cache'),
  };
  return { mock, env, home, bin, codexConfig, processes };
}

/** Runs a program to its end in exactly this environment, without blocking the mock. */
export async function runProgram(file: string, args: string[], options: { cwd: string; env: object; input?: string }) {
  const child = spawn(file, args, { cwd: options.cwd, env: options.env as NodeJS.ProcessEnv });
  child.stdin.on('error', () => {}).end(options.input);
  const text = async (stream) => (await stream.setEncoding('utf8').toArray()).join('');
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}

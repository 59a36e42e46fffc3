#!/usr/bin/env node
import { codeOf, messageOf } from '../../base/errors';
import { EXIT } from '../../toolkit/command';
import { Engine } from '../thread/client';
import { saveStandardInput } from './standard-input';

// This thread has the signals and the standard streams, and loads little else. The engine's thread runs the command.

// With heap limits as high as ours, V8 lets each heap grow to four times what is live before it collects. A changed
// flag voids Node's code cache for the threads that start later, so a quick command is left to end first.
setTimeout(() => void import('node:v8').then((v8) => v8.setFlagsFromString('--heap-growing-percent=40')), 500).unref();

// The first signal cancels, which ends any model CLI with its children. A second one ends us the usual way.
const interrupt = new AbortController();
const { signal } = interrupt;
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => interrupt.abort());

process.stdout.on('error', (error) => {
  // A reader such as `head` has seen enough.
  if (codeOf(error) !== 'EPIPE') throw error;
});

const engine = new Engine({
  roots: ['.'],
  trusted: process.env.FAULTLINE_UNTRUSTED !== '1',
  saveStandardInput: (maxBytes) => saveStandardInput(maxBytes, signal),
});

async function main(): Promise<void> {
  const progress = process.stderr.isTTY ? (await import('../../toolkit/terminal')).progressLine() : undefined;
  const input = { args: process.argv.slice(2), columns: process.stdout.columns };
  const { stdout, stderr, exitCode, serve } = await engine
    .call('commandLine', input, { signal, onProgress: progress?.update })
    .finally(progress?.clear);
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  process.exitCode = exitCode;
  if (serve) await (await import('../mcp/server')).serve(engine, serve, signal);
}

void main()
  .catch((error: unknown) => {
    console.error(`faultline: ${signal.aborted ? 'Cancelled.' : messageOf(error)}`);
    process.exitCode = EXIT.failed;
  })
  .finally(() => engine.dispose(signal));

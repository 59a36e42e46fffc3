#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf, messageOf } from '../../base/errors';
import { EXIT } from '../../toolkit/command';
import { plain } from '../../toolkit/terminal';
import { createProgram } from './program';

// The first signal cancels, which ends any model CLI with its children. A second one ends us the usual way.
const interrupt = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interrupt.abort());

process.stdout.on('error', (error) => {
  // A reader such as `head` has seen enough.
  if (codeOf(error) !== 'EPIPE') throw error;
});

createProgram(interrupt.signal)
  // Left to itself, commander takes the editor's Electron runtime for a packaged app and misreads the arguments.
  .parseAsync(process.argv)
  .catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.failed;
      return;
    }
    console.error(`faultline: ${interrupt.signal.aborted ? 'Cancelled.' : plain(messageOf(error))}`);
    process.exitCode = EXIT.failed;
  });

import * as vscode from 'vscode';
import { InputError } from '../../engine';
import { notify, registerCommand } from './commands';
import { shownPath } from './navigation';
import { cutRows, type Row } from './row-tree';
import type { Services } from './services';
import { requireTrust } from './targets';

type TestSection = Row & { files: string[] };

/** A list of tests, nearest first, with buttons that run or copy them. */
export function testSection(label: string, tests: Row[], omitted = 0): TestSection {
  const files = [...new Set(tests.flatMap(({ place }) => place?.file ?? []))];
  const description = String(tests.length + omitted);
  return { label, description, kind: 'tests', files, children: cutRows(tests, omitted), expanded: true };
}

export function registerTestCommands(services: Services): void {
  registerCommand(services, 'runTests', async ({ files }: TestSection) => {
    requireTrust('Running tests');
    const { root, command } = await services.engine.call('testCommand', { files });
    if (!command) throw new InputError("These tests' runner is not known. Copy their paths, and run them yourself.");
    const terminal = vscode.window.createTerminal({ name: 'Faultline tests', cwd: root });
    terminal.show();
    // Tests are the project's code, so the user reads the command and presses Enter.
    terminal.sendText(command, false);
  });
  registerCommand(services, 'copyTests', async ({ files }: TestSection) => {
    await vscode.env.clipboard.writeText(files.map(shownPath).join('\n'));
    notify(
      'information',
      files.length === 1 ? "Copied the test's path." : `Copied the paths of ${files.length} tests.`,
    );
  });
}

import path from 'node:path';
import * as vscode from 'vscode';
import { InputError, plural } from '../../engine';
import { registerCommand, withProgress } from '../shell/commands';
import { RowTree } from '../shell/row-tree';
import { setContext, type Services } from '../shell/services';
import { dotted } from '../shell/text';
import { chooseLog, pastedLog, type LogSource } from './choose-log';
import { explanation } from './explain';
import { FailureMarks } from './failure-marks';
import { logRows, type EventRow } from './rows';

const MAX_EVENTS = 200;

export function registerLogs(services: Services): void {
  const tree = new RowTree(services, 'log');
  const marks = new FailureMarks();
  services.context.subscriptions.push(marks);
  let shown: { source: LogSource; root: string; all: boolean; commit?: string } | undefined;
  // A large log that is still being read must not replace one that was asked for later.
  let latest = 0;

  const analyse = async (
    source: LogSource | undefined,
    { all = false, commit }: { all?: boolean; commit?: string } = {},
  ): Promise<void> => {
    if (!source) return;
    const turn = ++latest;
    const { logFile, text } = source;
    const name = source.logFile === undefined ? source.name : path.basename(source.logFile);
    const input = { logFile, text, commit, limit: MAX_EVENTS, threshold: all ? 0 : undefined };
    const follow = services.places.now();
    const report = await withProgress(`Reading ${name}`, (task) => services.engine.call('logReport', input, task));
    if (turn !== latest) return;
    shown = { source, root: report.root, all, commit };
    // Harmless events are listed on request, and are still not failures of the lines they name.
    if (!all) marks.show(report, follow);
    tree.show(logRows(services, source, report), {
      description: dotted(name, plural(report.lines, 'line'), commit && `deployed at ${commit}`),
      follow,
    });
    await Promise.all([setContext('log.all', all), tree.reveal()]);
  };

  registerCommand(services, 'analyzeLog', async (target: unknown) => analyse(await chooseLog(target, shown?.source)));
  registerCommand(services, 'analyzeClipboard', async () => analyse(await pastedLog()));
  registerCommand(services, 'showAllEvents', () => analyse(shown?.source, { ...shown, all: true }));
  registerCommand(services, 'showAnomalies', () => analyse(shown?.source, { ...shown, all: false }));
  registerCommand(services, 'setDeployedCommit', async () => {
    const commit = await vscode.window.showInputBox({
      title: 'Set Deployed Commit',
      prompt: "The tag, branch or commit that wrote this log. Leave it empty for today's code.",
      value: shown?.commit,
    });
    if (commit !== undefined) await analyse(shown?.source, { ...shown, commit: commit.trim() || undefined });
  });
  registerCommand(services, 'explainFailure', (row?: EventRow) => {
    if (!shown) throw new InputError('Analyze a log file or a stack trace first.');
    const { source, root: directory, commit } = shown;
    const chosen = { logFile: source.logFile, text: source.text, directory, commit, event: row?.event };
    return services.consent.send(explanation(services, chosen));
  });
  registerCommand(services, 'clearLog', () => {
    latest++;
    shown = undefined;
    marks.show(undefined);
    return tree.hide();
  });
}

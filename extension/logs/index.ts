import path from 'node:path';
import { plural } from '../../engine';
import { registerCommand, withProgress } from '../shell/commands';
import { RowTree } from '../shell/row-tree';
import { setContext, type Services } from '../shell/services';
import { dotted } from '../shell/text';
import { chooseLog, pastedLog, type LogSource } from './choose-log';
import { FailureMarks } from './failure-marks';
import { logRows } from './rows';

const MAX_EVENTS = 200;

export function registerLogs(services: Services): void {
  const tree = new RowTree(services, 'log');
  const marks = new FailureMarks();
  services.context.subscriptions.push(marks);
  let shown: LogSource | undefined;
  // A large log that is still being read must not replace one that was asked for later.
  let latest = 0;

  const analyse = async (source: LogSource | undefined, { all = false } = {}): Promise<void> => {
    if (!source) return;
    const turn = ++latest;
    const { logFile, text } = source;
    const name = source.logFile === undefined ? source.name : path.basename(source.logFile);
    const input = { logFile, text, limit: MAX_EVENTS, threshold: all ? 0 : undefined };
    const follow = services.places.now();
    const report = await withProgress(`Reading ${name}`, (task) => services.engine.call('logReport', input, task));
    if (turn !== latest) return;
    shown = source;
    // Harmless events are listed on request, and are still not failures of the lines they name.
    if (!all) marks.show(report, follow);
    tree.show(logRows(services, source, report), { description: dotted(name, plural(report.lines, 'line')), follow });
    await Promise.all([setContext('log.all', all), tree.reveal()]);
  };

  registerCommand(services, 'analyzeLog', async (target: unknown) => analyse(await chooseLog(target)));
  registerCommand(services, 'analyzeClipboard', async () => analyse(await pastedLog()));
  registerCommand(services, 'showAllEvents', () => analyse(shown, { all: true }));
  registerCommand(services, 'showAnomalies', () => analyse(shown));
  registerCommand(services, 'clearLog', () => {
    latest++;
    shown = undefined;
    marks.show(undefined);
    return tree.hide();
  });
}

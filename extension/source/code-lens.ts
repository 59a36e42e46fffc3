import * as vscode from 'vscode';
import { plural, type Calls } from '../../engine';
import { logError } from '../shell/commands';
import { describeScore } from '../shell/heat';
import { lineStart } from '../shell/navigation';
import type { Services } from '../shell/services';
import { onDidChangeSettings, setting } from '../shell/settings';
import { capitalized } from '../shell/text';
import type { OpenFiles } from './open-files';

type SymbolName = Calls['countCallers']['input'];

/** Filled in when it comes into view, because the count needs the whole project's calls. */
class CallersLens extends vscode.CodeLens {
  constructor(
    readonly symbol: SymbolName,
    /** Names it within the project, wherever edits move it. */
    readonly key: string,
  ) {
    super(lineStart(symbol.line));
  }
}

function describeCallers({ callers, complete }: Calls['countCallers']['reply']): string {
  if (complete) return plural(callers, 'caller');
  return callers > 0 ? `${callers}+ callers` : 'callers unknown';
}

/** Above each marked function: its risk, its callers, and Predict Failures. */
export function registerCodeLens(services: Services, files: OpenFiles): void {
  const changed = new vscode.EventEmitter<void>();
  // Kept until the project changes on disk, or every pause in the typing would build the call graph again.
  const counts = new Map<string, Promise<string>>();
  const count = (symbol: SymbolName): Promise<string> =>
    services.engine.call('countCallers', symbol).then(describeCallers, (error: unknown) => {
      logError(services, error);
      return 'callers unknown';
    });

  const provider: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: changed.event,
    provideCodeLenses(document) {
      const { uri } = document;
      const functions = (setting('codeLens.enabled', uri) && files.get(document)?.marks?.functions) || [];
      return functions.flatMap(({ name, line, score, reasons }, i) => {
        const namesakes = functions.slice(0, i).filter((other) => other.name === name).length;
        const risk = { title: `Risk ${describeScore(score)}`, tooltip: capitalized(reasons.join(', ')), command: '' };
        const predict = { title: 'Predict Failures', command: 'faultline.predictFailures', arguments: [uri] };
        return [
          new vscode.CodeLens(lineStart(line), risk),
          new CallersLens({ file: uri.fsPath, name, line }, `${uri.fsPath}:${name}:${namesakes}`),
          new vscode.CodeLens(lineStart(line), predict),
        ];
      });
    },
    async resolveCodeLens(lens) {
      if (!(lens instanceof CallersLens)) return lens;
      const title = counts.get(lens.key) ?? count(lens.symbol);
      counts.set(lens.key, title);
      const { file, line } = lens.symbol;
      lens.command = { title: await title, command: 'faultline.showImpact', arguments: [{ place: { file, line } }] };
      return lens;
    },
  };
  services.context.subscriptions.push(
    changed,
    vscode.languages.registerCodeLensProvider({ scheme: 'file' }, provider),
    files.onDidChange(({ uri }) => setting('codeLens.enabled', uri) && changed.fire()),
    onDidChangeSettings(() => changed.fire()),
    services.onDidChangeProject(() => counts.clear()),
  );
}

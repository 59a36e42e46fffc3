import type * as vscode from 'vscode';
import { notify, registerCommand } from '../shell/commands';
import { isSource } from '../shell/navigation';
import type { Problems } from '../shell/problems';
import { RowTree } from '../shell/row-tree';
import { setContext, type Services } from '../shell/services';
import { sourcePlace, type Target } from '../shell/targets';
import { changedFiles, riskiestFiles, type Batch } from './batches';
import { chooseProvider, tryProvider } from './choose-provider';
import { forgetConsents, showPrompts } from './consent';
import { registerPredictionDiagnostics } from './diagnostics';
import { review } from './review';
import { currentReviewer, type Request } from './reviewer';
import { predictionRows, type VerdictRow } from './rows';

function registerView(services: Services): void {
  const list = services.verdicts;
  const tree = new RowTree(services, 'predictions');
  let dismissedShown = false;
  const draw = (): void => tree.show(predictionRows(list, dismissedShown));
  const showDismissed = (shown: boolean): Promise<void> => {
    dismissedShown = shown;
    draw();
    return setContext('showDismissed', shown);
  };
  services.context.subscriptions.push(
    list.onDidChange(() => {
      draw();
      void setContext('predictions.shown', list.verdicts.length + list.failures.size > 0);
    }),
  );
  registerCommand(services, 'showDismissed', () => showDismissed(true));
  registerCommand(services, 'hideDismissed', () => showDismissed(false));
}

function registerListCommands(services: Services): void {
  const { engine, verdicts: list } = services;
  const setDismissed = async (row: VerdictRow, dismissed: boolean): Promise<void> => {
    const { file } = sourcePlace(row);
    if (row.markId !== undefined) await engine.call('dismissVerdict', { file, id: row.markId, dismissed });
    else if (row.kind === 'failure') list.failures.delete(file);
    else await engine.call('clearVerdicts', { files: [file] });
    await list.refresh();
  };
  registerCommand(services, 'dismissVerdict', (row: VerdictRow) => setDismissed(row, true));
  registerCommand(services, 'restoreVerdict', (row: VerdictRow) => setDismissed(row, false));
  registerCommand(services, 'clearPredictions', async () => {
    list.failures.clear();
    await engine.call('clearVerdicts', {});
    await list.refresh();
  });
}

export function registerPredictions(services: Services, problems: Problems): void {
  registerView(services);
  registerListCommands(services);
  registerPredictionDiagnostics(services, problems);

  const one = (target: Target): Request[] => [{ files: [sourcePlace(target).file] }];
  const reviewBatch = ({ requests, description }: Batch): Promise<void> => review(services, requests, description);
  registerCommand(services, 'predictFailures', (target: Target, explorerSelection?: unknown) => {
    const selected = Array.isArray(explorerSelection) ? (explorerSelection as vscode.Uri[]).filter(isSource) : [];
    if (selected.length < 2) return review(services, one(target));
    return review(services, [{ files: selected.map(({ fsPath }) => fsPath) }], 'These are the selected source files.');
  });
  registerCommand(services, 'predictAgain', (row: VerdictRow) => {
    // Without `refresh`, an unchanged file would get its saved answer back.
    const requests = one(row).map((request) => ({ ...request, refresh: true }));
    return review(services, requests);
  });
  registerCommand(services, 'predictChangedFiles', async () => reviewBatch(await changedFiles(services)));
  registerCommand(services, 'predictRiskiestFiles', async () => reviewBatch(await riskiestFiles(services)));
  registerCommand(services, 'showPrompt', async (target: Target) =>
    showPrompts(services, await currentReviewer(services), one(target)),
  );
  registerCommand(services, 'chooseProvider', () => chooseProvider(services));
  registerCommand(services, 'tryProvider', (provider?: string, model?: string) =>
    tryProvider(services, provider, model),
  );
  registerCommand(services, 'forgetConsent', async () => {
    await forgetConsents(services);
    notify('information', 'Faultline will ask again before code goes to any model.');
  });
}

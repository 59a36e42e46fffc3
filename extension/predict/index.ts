import { notify, registerCommand } from '../commands';
import type { Problems } from '../problems';
import { RowTree } from '../row-tree';
import { setContext, type Services } from '../services';
import { sourcePlace, type Target } from '../targets';
import { changedFiles, riskiestFiles, type Batch } from './batches';
import { chooseProvider, tryProvider } from './choose-provider';
import { forgetConsents, showPrompts } from './consent';
import { registerPredictionDiagnostics } from './diagnostics';
import { review } from './review';
import { currentReviewer, type Request } from './reviewer';
import { predictionRows, type VerdictRow } from './rows';
import { VerdictList } from './verdict-list';

function registerView(services: Services, list: VerdictList): void {
  const tree = new RowTree(services, 'predictions');
  const draw = (showDismissed = false): void => tree.show(predictionRows(list, showDismissed));
  let dismissedShown = false;
  const showDismissed = (shown: boolean): Promise<void> => {
    draw((dismissedShown = shown));
    return setContext('showDismissed', shown);
  };
  services.context.subscriptions.push(
    list.onDidChange(() => {
      draw(dismissedShown);
      void setContext('predictions.shown', list.verdicts.length + list.failures.size > 0);
    }),
  );
  registerCommand(services, 'showDismissed', () => showDismissed(true));
  registerCommand(services, 'hideDismissed', () => showDismissed(false));
}

function registerListCommands(services: Services, list: VerdictList): void {
  const { engine } = services;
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
  const list = new VerdictList(services);
  services.context.subscriptions.push(list);
  registerView(services, list);
  registerListCommands(services, list);
  registerPredictionDiagnostics(services, list, problems);

  const one = (target: Target): Request[] => [{ files: [sourcePlace(target).file] }];
  const reviewBatch = ({ requests, description }: Batch): Promise<void> =>
    review(services, list, requests, description);
  registerCommand(services, 'predictFailures', (target: Target) => review(services, list, one(target)));
  registerCommand(services, 'predictAgain', (row: VerdictRow) => {
    // A fresh verdict is only worth asking for again if the saved answer is passed over.
    const requests = one(row).map((request) => ({ ...request, refresh: true }));
    return review(services, list, requests);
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

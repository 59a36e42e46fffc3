import type * as vscode from 'vscode';
import { registerCommand } from '../shell/commands';
import { isSource } from '../shell/navigation';
import type { Services } from '../shell/services';
import { sourcePlace, type Target } from '../shell/targets';
import { changedFiles, riskiestFiles, type Batch } from './batches';
import { chooseProvider, tryProvider } from './choose-provider';
import { review } from './review';
import type { Request } from './reviewer';

export function registerPredictions(services: Services): void {
  const one = (target: Target, refresh?: true): Request[] => [{ files: [sourcePlace(target).file], refresh }];
  const send = (requests: Request[], batch?: string): Promise<void> =>
    services.consent.send(review(services, requests, batch));
  const sendBatch = ({ requests, description }: Batch): Promise<void> => send(requests, description);
  registerCommand(services, 'predictFailures', (target: Target, explorerSelection?: unknown) => {
    const selected = Array.isArray(explorerSelection) ? (explorerSelection as vscode.Uri[]).filter(isSource) : [];
    if (selected.length < 2) return send(one(target));
    return send([{ files: selected.map(({ fsPath }) => fsPath) }], 'These are the selected source files.');
  });
  // Without `refresh`, an unchanged file would get its saved answer back.
  registerCommand(services, 'predictAgain', (target: Target) => send(one(target, true)));
  registerCommand(services, 'predictChangedFiles', async () => sendBatch(await changedFiles(services)));
  registerCommand(services, 'predictRiskiestFiles', async () => sendBatch(await riskiestFiles(services)));
  registerCommand(services, 'showPrompt', (target: Target) => services.consent.show(review(services, one(target))));
  registerCommand(services, 'chooseProvider', () => chooseProvider(services));
  registerCommand(services, 'tryProvider', (provider?: string, model?: string) =>
    tryProvider(services, provider, model),
  );
}

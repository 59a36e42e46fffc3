import * as vscode from 'vscode';
import { explainInEditor, InputError, messageOf, type Task } from '../../engine';
import type { Services } from './services';
import { capitalized, inertMessage } from './text';

export const isCancellation = (error: unknown): boolean =>
  error instanceof vscode.CancellationError || (error instanceof Error && error.name === 'AbortError');

export const explain = (error: unknown): string =>
  error instanceof InputError ? explainInEditor(error.problem) : messageOf(error);

export function logError({ log }: Pick<Services, 'log'>, error: unknown): void {
  if (error instanceof InputError) log.warn(error.message);
  else if (!isCancellation(error)) log.error(error instanceof Error ? error : String(error));
}

/** Shows a notification without waiting for it. Each offer is a button and the command that it runs. */
export function notify(
  kind: 'information' | 'warning' | 'error',
  message: string,
  offers: Record<string, [command: string, ...args: unknown[]]> = {},
): void {
  const show = `show${capitalized(kind)}Message` as 'showErrorMessage';
  void vscode.window[show](inertMessage(message), ...Object.keys(offers)).then((choice) => {
    const command = choice && offers[choice];
    return command && vscode.commands.executeCommand(...command);
  });
}

/** Registers `faultline.<name>`. The engine has the text on screen before it runs, and a failure is shown. */
export function registerCommand<Args extends unknown[]>(
  services: Pick<Services, 'context' | 'log' | 'unsaved'>,
  name: string,
  handler: (...args: Args) => unknown,
): void {
  const run = async (...args: Args): Promise<void> => {
    try {
      services.unsaved.flush();
      await handler(...args);
    } catch (error) {
      logError(services, error);
      if (error instanceof InputError) notify('warning', explain(error));
      else if (!isCancellation(error))
        notify('error', `Faultline failed: ${messageOf(error)}`, { 'Show Output': ['faultline.showOutput'] });
    }
  };
  services.context.subscriptions.push(vscode.commands.registerCommand(`faultline.${name}`, run));
}

/** Runs engine work under a notification that shows how far it is and can cancel it. */
export async function withProgress<T>(title: string, work: (task: Task) => Promise<T>): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: inertMessage(title), cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    let shown = 0;
    return work({
      signal: signalOf(token),
      onProgress({ message, done = 0, total }) {
        const percent = total ? Math.max(shown, (100 * done) / total) : shown;
        const text = total ? `${message} (${Math.round((100 * done) / total)}%)` : message;
        progress.report({ message: inertMessage(text), increment: percent - shown || undefined });
        shown = percent;
      },
    });
  });
}

function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}

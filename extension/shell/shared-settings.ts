import fs from 'node:fs';
import path from 'node:path';
import type * as vscode from 'vscode';
import { messageOf, writeAtomically } from '../../engine';
import { notify } from './commands';
import { onDidChangeSettings, setting } from './settings';

const fileOf = ({ globalStorageUri }: vscode.ExtensionContext): string =>
  path.join(globalStorageUri.fsPath, 'model-settings.json');

/** The variable that binds a server to the user's provider and context settings. */
export const settingsVariable = (context: vscode.ExtensionContext): Record<string, string> => ({
  FAULTLINE_EDITOR_SETTINGS: fileOf(context),
});

/** Keeps the file that servers read before each model call. The settings are the application's, so all windows agree. */
export function shareSettings(context: vscode.ExtensionContext): vscode.Disposable {
  const file = fileOf(context);
  const write = (): void => {
    const settings = {
      provider: setting('provider'),
      model: setting('model'),
      sendContext: setting('predict.sendContext'),
    };
    try {
      writeAtomically(file, JSON.stringify(settings));
    } catch (error) {
      // A server that finds no file asks no model. One that found the old file would follow the old settings.
      fs.rm(file, { force: true }, (stuck) => {
        const outcome = stuck ? 'may follow your earlier settings' : 'will ask no model';
        notify('warning', `Faultline could not pass on its settings, so agents ${outcome}: ${messageOf(error)}`);
      });
    }
  };
  write();
  return onDidChangeSettings(write);
}

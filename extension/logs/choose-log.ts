import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../engine';
import { shownFolder } from '../shell/navigation';
import { inertLabel } from '../shell/text';

/** A file on disk, or text with a name to show it under. */
export type LogSource = { logFile: string; text?: undefined } | { text: string; name: string; logFile?: undefined };

const LOG_NAME = /\.(?:log|out|err|jsonl|ndjson)(?:\.\d+)?(?:\.gz)?$/i;
const MAX_OFFERED = 100;

async function askForFile(): Promise<vscode.Uri | undefined> {
  const found = await vscode.workspace.findFiles('**/*.{log,log.*,jsonl,ndjson}', '**/node_modules/**', MAX_OFFERED);
  const items: (vscode.QuickPickItem & { uri?: vscode.Uri })[] = found
    .sort((a, b) => a.path.localeCompare(b.path))
    .map((uri) => ({
      label: inertLabel(path.basename(uri.fsPath)),
      description: inertLabel(shownFolder(uri.fsPath)),
      uri,
    }));
  const title = 'Analyze Log File';
  if (items.length > 0) {
    const choice = await vscode.window.showQuickPick([...items, { label: 'Another file…', alwaysShow: true }], {
      title,
    });
    if (!choice || choice.uri) return choice?.uri;
  }
  return (await vscode.window.showOpenDialog({ title, openLabel: 'Analyze' }))?.[0];
}

/** The log that was clicked, else the one being looked at unless that is `shown` already, else the one the user picks. */
export async function chooseLog(target: unknown, shown?: LogSource): Promise<LogSource | undefined> {
  const active = vscode.window.activeTextEditor?.document;
  // Our own read-only tabs show a part of a log, under a log's name.
  const isOther =
    active &&
    active.uri.scheme !== 'faultline' &&
    active.uri.fsPath !== shown?.logFile &&
    active.getText() !== shown?.text;
  const isLog = isOther && (active.languageId === 'log' || LOG_NAME.test(active.fileName));
  const uri = target instanceof vscode.Uri ? target : isLog ? active.uri : await askForFile();
  if (!uri) return undefined;
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
  if (uri.scheme === 'file' && !document?.isDirty) return { logFile: uri.fsPath };
  if (!document) throw new InputError(`${path.basename(uri.path)} is not a file on this disk. Open it first.`);
  return { text: document.getText(), name: path.basename(uri.path) };
}

export async function pastedLog(): Promise<LogSource> {
  const text = await vscode.env.clipboard.readText();
  if (!text.trim()) throw new InputError('The clipboard holds no text. Copy a stack trace first.');
  return { text, name: 'Pasted trace' };
}

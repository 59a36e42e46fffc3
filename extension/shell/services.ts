import * as vscode from 'vscode';
import type { Engine } from '../../engine';
import type { FindingList } from './finding-list';
import type { Places } from './places';
import type { Preferences } from './preferences';
import type { Gate } from './sending';
import type { UnsavedText } from './unsaved-text';
import type { VirtualDocuments } from './virtual-documents';

/** What every part of the extension is given. */
export interface Services {
  context: vscode.ExtensionContext;
  engine: Engine;
  log: vscode.LogOutputChannel;
  preferences: Preferences;
  unsaved: UnsavedText;
  texts: VirtualDocuments;
  places: Places;
  findings: FindingList;
  consent: Gate;
  /** Files on disk, the commit, the workspace's folders or its trust changed. A burst of changes fires it once. */
  onDidChangeProject: vscode.Event<void>;
  /** As `onDidChangeProject`, and also for any other file and for a branch that moved. */
  onDidChangeWorkTree: vscode.Event<void>;
}

export function workspaceRoots(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : []));
}

/** The name that the workspace gives one of its folders. */
export const rootName = (root: string): string =>
  vscode.workspace.getWorkspaceFolder(vscode.Uri.file(root))?.name ?? root;

/** Sets `faultline.<key>` for the `when` clauses of package.json. */
export async function setContext(key: string, value: string | boolean | undefined): Promise<void> {
  await vscode.commands.executeCommand('setContext', `faultline.${key}`, value);
}

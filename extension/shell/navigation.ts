import path from 'node:path';
import * as vscode from 'vscode';
import { dialectOf } from '../../engine';

export interface Place {
  /** Absolute. */
  file: string;
  /** 1-based. */
  line?: number;
}

export const isSource = ({ scheme, fsPath }: vscode.Uri): boolean =>
  scheme === 'file' && dialectOf(fsPath) !== undefined;

export function lineStart(line: number): vscode.Range {
  const index = Math.max(0, line - 1);
  return new vscode.Range(index, 0, index, 0);
}

/** What a click on a row does. VS Code gives its own `open` the list's habits: preview, and to the side with Alt. */
export function openCommand({ file, line }: Place): vscode.Command {
  const options: vscode.TextDocumentShowOptions = line === undefined ? {} : { selection: lineStart(line) };
  return { command: 'vscode.open', title: 'Open', arguments: [vscode.Uri.file(file), options] };
}

/** Relative to the workspace, with the folder's name in front where there are several. */
export const shownPath = (file: string): string => vscode.workspace.asRelativePath(vscode.Uri.file(file));

/** Empty for a file at the top of the only folder. */
export const shownFolder = (file: string): string => path.dirname(shownPath(file)).replace(/^\.$/, '');

/** Names that a convention gives to a file in every folder. */
const COMMON_NAME = /^(?:\+[\w.@-]+|index|route|page|layout)\.\w+$/;

/** "orders.ts:12", or "orders/route.ts:12" where the name alone says nothing. */
export function shortPlace({ file, line }: Place): string {
  const name = path.basename(file);
  const folder = COMMON_NAME.test(name) ? path.basename(shownFolder(file)) : '';
  return (folder && `${folder}/`) + name + (line ? `:${line}` : '');
}

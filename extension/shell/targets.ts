import path from 'node:path';
import * as vscode from 'vscode';
import { InputError, SOURCE_EXTENSIONS } from '../../engine';
import { isSource, type Place } from './navigation';
import type { Row } from './row-tree';
import { workspaceRoots } from './services';

/** What a command is run on: a file from a menu, a row of one of our views, or nothing from the palette. */
export type Target = vscode.Uri | Pick<Row, 'place'> | undefined;

/** The source file that a command is about: the one given, else the one being edited. */
export function sourcePlace(target: Target): Place {
  if (target && 'place' in target && target.place) return target.place;
  const uri = target instanceof vscode.Uri ? target : vscode.window.activeTextEditor?.document.uri;
  if (!uri) throw new InputError('Open a JavaScript or TypeScript file first.');
  if (uri.scheme === 'untitled') throw new InputError('Save this file first: Faultline needs its name and its folder.');
  if (uri.scheme !== 'file') throw new InputError('This is not a file on disk. Open the file itself first.');
  if (isSource(uri)) return { file: uri.fsPath };
  const name = path.basename(uri.fsPath);
  throw new InputError(`${name} is not JavaScript or TypeScript. Faultline reads ${SOURCE_EXTENSIONS.join(', ')}.`);
}

export function requireRoots(): [string, ...string[]] {
  const [first, ...rest] = workspaceRoots();
  if (first === undefined) throw new InputError("Open a project's folder first.");
  return [first, ...rest];
}

export function requireTrust(what: string): void {
  if (vscode.workspace.isTrusted) return;
  throw new InputError(`${what} is off in Restricted Mode. Run "Workspaces: Manage Workspace Trust" to turn it on.`);
}

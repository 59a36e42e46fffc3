import path from 'node:path';
import * as vscode from 'vscode';
import type { ChangesReply } from '../../engine';
import { lineStart } from '../shell/navigation';
import type { Services } from '../shell/services';

export type ChangedFile = ChangesReply['files'][number];

/** One folder's comparison. Its paths are relative to `root`. */
export interface Comparison extends ChangesReply {
  root: string;
}

/** Shows a file beside its text at the base. The right side is the file itself, and can be edited. */
export async function openDiff(
  { engine, texts }: Services,
  { root, base, baseCommit = base }: Comparison,
  { file, from = file, change }: ChangedFile,
  line?: number,
): Promise<void> {
  const { text = '' } = await engine.call('textAtBase', { directory: root, file: from, base: baseCommit });
  const name = path.basename(file);
  const before = texts.uriOf(from, text);
  const after = change === 'deleted' ? texts.uriOf(file, '') : vscode.Uri.file(path.join(root, file));
  const options = { selection: line === undefined ? undefined : lineStart(line), preserveFocus: true };
  await vscode.commands.executeCommand('vscode.diff', before, after, `${name} (${base} ↔ now)`, options);
}

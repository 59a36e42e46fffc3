import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../engine';
import type { Services } from '../shell/services';
import type { Shown } from './result-text';

const FIX_FOLDER = 'fix';

/** Opens the fix as a diff of each file. */
export async function showFix({ texts }: Services, { edited }: Shown): Promise<void> {
  for (const { file, before, after } of edited) {
    const name = path.basename(file);
    const sides = [texts.uriOf(name, before), texts.uriOf(`${FIX_FOLDER}/${name}`, after)];
    await vscode.commands.executeCommand('vscode.diff', ...sides, `Fix for ${name}`, { preview: edited.length === 1 });
  }
}

const isFixTab = ({ input }: vscode.Tab): boolean =>
  input instanceof vscode.TabInputTextDiff &&
  input.modified.scheme === 'faultline' &&
  input.modified.path.startsWith(`/${FIX_FOLDER}/`);

/** Replaces only the lines that differ, so that the cursor and the marks around them stay. */
function editOf(before: string, after: string): vscode.TextEdit {
  let [start, tail] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  start = start === 0 ? 0 : before.lastIndexOf('\n', start - 1) + 1;
  while (tail < shorter - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  while (tail > 0 && before.at(-tail) !== '\n') tail--;
  const positionAt = (offset: number): vscode.Position => {
    const lines = before.slice(0, offset).split('\n');
    return new vscode.Position(lines.length - 1, lines.at(-1)?.length ?? 0);
  };
  return vscode.TextEdit.replace(
    new vscode.Range(positionAt(start), positionAt(before.length - tail)),
    after.slice(start, after.length - tail),
  );
}

/** One edit, which one Undo takes back. It is refused unless every file is still the text on which the fix was tried. */
export async function applyFix({ root, edited }: Shown): Promise<void> {
  const documents = await Promise.all(
    edited.map(({ file }) => vscode.workspace.openTextDocument(path.join(root, file))),
  );
  const edit = new vscode.WorkspaceEdit();
  for (const [i, { file, before, after }] of edited.entries()) {
    const document = documents[i];
    if (document?.getText().replaceAll('\r\n', '\n') !== before)
      throw new InputError(
        `${path.basename(file)} has changed since the fix was checked. Choose Run Again to check it on the present code.`,
      );
    edit.set(document.uri, [editOf(before, after)]);
  }
  if (!(await vscode.workspace.applyEdit(edit)))
    throw new InputError('The editor refused the fix. The file may be read-only.');
  await vscode.window.tabGroups.close(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isFixTab)));
}

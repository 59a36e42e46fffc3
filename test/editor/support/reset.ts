import fs from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';
import { git } from '../../support/project';
import { patience, SETTINGS } from './launch.mjs';

async function resetWindow(vscode, probe, { changed, initial }) {
  const run = vscode.commands.executeCommand;
  for (const stop of probe.stopThinking) stop(new Error('The test is over.'));
  // A command that is still running would open its view, or save its verdict, after they were cleared.
  await probe.product.exports.idle();
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await run('workbench.action.revertAndCloseActiveEditor');
  }
  const collapse = 'workbench.actions.treeView.faultline.ranking.collapseAll';
  if ((await vscode.commands.getCommands()).includes(collapse)) await run(collapse);
  // With the side bar closed, the ranking does no work during the tests that are not about it.
  for (const part of ['QuickOpen', 'AllEditors', 'Panel', 'Sidebar']) await run(`workbench.action.close${part}`);
  for (const id of [
    'clearFilter',
    'closeImpact',
    'closeChanges',
    'closeReproduction',
    'clearLog',
    'clearPredictions',
    'hideDismissed',
    'forgetConsent',
  ])
    await run(`faultline.${id}`);
  for (const terminal of vscode.window.terminals) terminal.dispose();
  await probe.product.exports.forgetChoices();
  const settings = vscode.workspace.getConfiguration();
  for (const key of [...changed, ...Object.keys(probe.product.packageJSON.contributes.configuration.properties)]) {
    if (settings.inspect(key).globalValue !== initial[key]) await settings.update(key, initial[key], true);
  }
  for (const id of ['clearAll', 'hideList']) await run(`notifications.${id}`);
  probe.showModel?.();
  Object.assign(probe, { reply: '', firstReplies: [], requests: [], notifications: [], stopThinking: new Set() });
}

/** A document can outlive its tab, and the editor reloads it some time after its file has changed. */
function documentsMatchDisk(vscode, probe) {
  const fs = probe.require('node:fs');
  return vscode.workspace.textDocuments
    .filter(({ uri }) => uri.scheme === 'file' && vscode.workspace.getWorkspaceFolder(uri) && fs.existsSync(uri.fsPath))
    .every((document) => document.getText() === fs.readFileSync(document.uri.fsPath, 'utf8'));
}

function removeEntries(folder: string, except: string[] = []) {
  for (const name of fs.readdirSync(folder))
    if (!except.includes(name)) fs.rmSync(path.join(folder, name), { recursive: true });
}

/** Undoes what a test may have left: dialogs, edits, settings, choices, views, and files in the project and at home. */
export async function reset(editor, homeEntries: string[]) {
  await editor.page.keyboard.press('Escape');
  await editor.page.mouse.move(0, 0);
  await editor.run(resetWindow, { changed: [...editor.changedSettings], initial: SETTINGS });
  editor.changedSettings.clear();
  removeEntries(editor.home, homeEntries);
  removeEntries(editor.providers);
  git(editor.root, 'checkout', '--force', '-B', 'main', 'start');
  git(editor.root, 'clean', '-dfx');
  await vi.waitUntil(() => editor.run(documentsMatchDisk), patience());
  await editor.idle();
}

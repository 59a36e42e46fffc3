import * as vscode from 'vscode';
import { InputError, plural } from '../../engine';
import { notify, registerCommand } from '../shell/commands';
import type { FindingRef, ShownFinding } from '../shell/finding-list';
import { lineStart, shownPath } from '../shell/navigation';
import type { Row } from '../shell/row-tree';
import { setContext, type Services } from '../shell/services';
import { sourcePlace } from '../shell/targets';
import { inertChat, lines } from '../shell/text';

export type FindingTarget = FindingRef | Row;

interface Action {
  command: string;
  /** In a thread. */
  link: string;
  /** Among the quick fixes. */
  fix: string;
}

const OPEN_CHAT = 'workbench.action.chat.open';

/** The commands that exist in this editor. Not every one has a chat. */
let available = new Set<string>();

export function actionsOn({ detector, dismissed }: ShownFinding): Action[] {
  if (dismissed) return [{ command: 'faultline.restoreVerdict', link: 'Restore', fix: 'Restore this finding' }];
  const actions = [
    available.has('faultline.reproduce') && ['reproduce', 'Reproduce', 'Reproduce this finding'],
    available.has(OPEN_CHAT) && ['fixWithChat', 'Fix with Chat', 'Fix this finding with Chat'],
    detector && ['ignoreFinding', 'Ignore', `Ignore ${detector} on this line`],
    ['dismissVerdict', 'Dismiss', 'Dismiss this finding'],
  ];
  return actions.flatMap((action) => {
    const [name, link = '', fix = ''] = action || [];
    return name ? { command: `faultline.${name}`, link, fix } : [];
  });
}

/** The finding that a command is about, as it stands now. */
export function findingAt({ findings }: Services, target: FindingTarget | undefined): ShownFinding {
  const ref = target && ('id' in target ? target : target.finding);
  const finding = ref && findings.find(ref);
  if (!finding) throw new InputError('This finding is no longer listed: its code has changed.');
  return finding;
}

async function ignore({ engine }: Services, { file, line, column, detector }: ShownFinding): Promise<void> {
  if (!detector)
    throw new InputError("Only a detector's finding can be ignored by a comment. Dismiss this one instead.");
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(file), { selection: lineStart(line) });
  const { version } = editor.document;
  const comment = await engine.call('ignoreComment', { file, line, column, detector });
  if (editor.document.version !== version) throw new InputError('The file has changed meanwhile. Ignore it again.');
  const snippet = new vscode.SnippetString()
    .appendText(comment.before)
    .appendPlaceholder('reason')
    .appendText(comment.after);
  const options = { undoStopBefore: true, undoStopAfter: true, keepWhitespace: true };
  await editor.insertSnippet(snippet, new vscode.Position(line - 1, comment.column - 1), options);
}

/** The request is left in the chat's input, and the user sends it. */
async function fixWithChat({ file, line, reason, evidence = [] }: ShownFinding): Promise<void> {
  if (!available.has(OPEN_CHAT)) throw new InputError('This editor has no chat.');
  const report = lines(
    `${shownPath(file)}:${line}: ${reason}`,
    ...evidence.map((place) => `- ${shownPath(place.file)}:${place.line}: ${place.note}`),
  );
  const query = `Faultline reports the failure below. Check that it is real, and if so make the smallest fix.\n\n${inertChat(report)}`;
  const attachFiles = [vscode.Uri.file(file)];
  await vscode.commands.executeCommand(OPEN_CHAT, { query, isPartialQuery: true, mode: 'agent', attachFiles });
}

async function dismiss(services: Services, target: FindingTarget | undefined): Promise<void> {
  const { engine, findings } = services;
  if (!target || 'id' in target || target.finding) return findings.setDismissed([findingAt(services, target)], true);
  if (target.kind === 'cause' && Array.isArray(target.children))
    return findings.setDismissed(
      target.children.map((row) => findingAt(services, row)),
      true,
    );
  const { file } = sourcePlace(target);
  if (target.kind === 'failure') findings.failures.delete(file);
  else await engine.call('clearSaved', { file });
  await findings.refresh();
}

async function clear({ engine, findings }: Services): Promise<void> {
  const count = findings.saved.findings.length + findings.saved.quiet.length;
  findings.failures.clear();
  const receipts = await engine.call('clearSaved', {});
  await findings.refresh();
  if (receipts.length === 0) return;
  const undo = async (): Promise<void> => {
    await engine.call('restoreSaved', { receipts });
    await findings.refresh();
  };
  const message = `Cleared ${plural(count, 'result')} of models. The detectors' findings stay.`;
  notify('information', message, { Undo: ['faultline.runRowAction', undo] });
}

export function registerActions(services: Services): void {
  const on = (name: string, handler: (finding: ShownFinding) => unknown): void =>
    registerCommand(services, name, (target?: FindingTarget) => handler(findingAt(services, target)));
  on('ignoreFinding', (finding) => ignore(services, finding));
  on('fixWithChat', fixWithChat);
  on('restoreVerdict', (finding) => services.findings.setDismissed([finding], false));
  registerCommand(services, 'dismissVerdict', (target?: FindingTarget) => dismiss(services, target));
  registerCommand(services, 'clearPredictions', () => clear(services));
  // Once every feature has registered its own.
  queueMicrotask(() => {
    void vscode.commands.getCommands(true).then((commands) => {
      available = new Set(commands);
      return setContext('hasChat', available.has(OPEN_CHAT));
    });
  });
}

import * as vscode from 'vscode';
import { commandLink } from '../shell/command-link';
import { registerCommand } from '../shell/commands';
import { refOf, type ShownFinding } from '../shell/finding-list';
import { lineStart, shortPlace } from '../shell/navigation';
import type { Services } from '../shell/services';
import { proseMarkdown } from '../shell/text';
import { openThread, revealLine, say } from '../shell/thread';
import { actionsOn, findingAt, type FindingTarget } from './actions';
import { remarksOn, titleOf } from './wording';

function bodyOf(finding: ShownFinding): vscode.MarkdownString {
  const actions = actionsOn(finding);
  const evidence = (finding.evidence ?? []).map(
    ({ file, line, note }) =>
      `- ${commandLink(shortPlace({ file, line }), 'faultline.openPlace', { file, line })} ${proseMarkdown(note)}`,
  );
  const parts = [
    proseMarkdown(finding.reason),
    evidence.join('\n'),
    proseMarkdown(remarksOn(finding).join(' ')),
    actions.map((action) => `**${commandLink(action.link, action.command, refOf(finding))}**`).join(' · '),
  ];
  const body = new vscode.MarkdownString(parts.filter(Boolean).join('\n\n'));
  body.isTrusted = { enabledCommands: ['faultline.openPlace', ...actions.map(({ command }) => command)] };
  return body;
}

/** Shows the finding that was last opened beside its code: the whole reason, the evidence, and what can be done. */
export function registerThread(services: Services): void {
  const controller = vscode.comments.createCommentController('faultline.findings', 'Faultline');
  let shown: { finding: ShownFinding; thread: vscode.CommentThread; drawn?: string } | undefined;
  const close = (): void => {
    shown?.thread.dispose();
    shown = undefined;
  };
  const draw = (): void => {
    if (!shown) return;
    const { thread, finding: opened } = shown;
    const finding = services.findings.find(opened);
    if (!finding || (finding.dismissed && !opened.dismissed)) return close();
    const body = bodyOf(finding);
    const drawn = titleOf(finding) + body.value;
    if (shown.drawn === drawn) return;
    Object.assign(shown, { finding, drawn });
    thread.range = lineStart(finding.line);
    say(services, thread, titleOf(finding), body);
  };
  registerCommand(services, 'openFinding', async (target?: FindingTarget) => {
    const finding = findingAt(services, target);
    close();
    shown = { finding, thread: openThread(controller, finding.file, finding.line) };
    draw();
    await revealLine(finding.file, finding.line, true);
  });
  registerCommand(services, 'closeFinding', close);
  services.context.subscriptions.push(controller, services.findings.onDidChange(draw));
}

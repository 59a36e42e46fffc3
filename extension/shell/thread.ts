import * as vscode from 'vscode';
import { lineStart } from './navigation';
import type { Services } from './services';

const LINES_ABOVE = 4;

/** Opens an empty thread under a line, which takes no replies. */
export function openThread(controller: vscode.CommentController, file: string, line: number): vscode.CommentThread {
  const thread = controller.createCommentThread(vscode.Uri.file(file), lineStart(line), []);
  thread.canReply = false;
  thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
  return thread;
}

export function say(
  { context }: Services,
  thread: vscode.CommentThread,
  title: string,
  body: vscode.MarkdownString,
): void {
  const author = { name: 'Faultline', iconPath: vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png') };
  thread.label = title;
  thread.comments = [{ author, body, mode: vscode.CommentMode.Preview }];
}

/** Near the top, since the editor opens its Comments panel over the lower half for a window's first thread. */
export async function revealLine(file: string, line: number, preserveFocus: boolean): Promise<void> {
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(file), {
    selection: lineStart(line),
    preserveFocus,
  });
  editor.revealRange(lineStart(line - LINES_ABOVE), vscode.TextEditorRevealType.AtTop);
}

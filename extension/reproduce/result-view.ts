import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../engine';
import { lineStart } from '../shell/navigation';
import type { Follow } from '../shell/places';
import { setContext, type Services } from '../shell/services';
import { oneLine } from '../shell/text';
import { openThread, revealLine, say } from '../shell/thread';
import { bodyOf, titleOf, type State } from './result-text';

/** The latest result, as a thread under its line, with the error at the end of the line that threw it. */
export class ResultView implements vscode.Disposable {
  private shown?: { state: State; follow: Follow; thread: vscode.CommentThread };
  private readonly controller = vscode.comments.createCommentController('faultline.reproductions', 'Faultline');
  private readonly errorMark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    after: { color: new vscode.ThemeColor('editorError.foreground'), margin: '0 0 0 2em' },
  });
  private readonly listener = vscode.window.onDidChangeVisibleTextEditors(() => this.markError());

  constructor(private readonly services: Services) {}

  get state(): State {
    if (!this.shown) throw new InputError('Reproduce a finding first.');
    return this.shown.state;
  }

  /** The line under review, as it stands now. */
  get place(): { file: string; line: number } {
    const { root, file, line } = this.state;
    const place = { file: path.join(root, file), line };
    return this.shown?.follow(place) ?? place;
  }

  /** `follow` is `places.now()` from before the engine was asked. */
  async show(state: State, follow: Follow): Promise<void> {
    this.close();
    const { file, line } = follow({ file: path.join(state.root, state.file), line: state.line });
    await revealLine(file, line, false);
    const thread = openThread(this.controller, file, line);
    say(this.services, thread, titleOf(state), bodyOf(state));
    this.shown = { state, follow, thread };
    this.markError();
    await setContext('hasFix', state.edited.length > 0 && !state.applied);
  }

  close(): void {
    this.shown?.thread.dispose();
    this.shown = undefined;
    this.markError();
    void setContext('hasFix', false);
  }

  dispose(): void {
    vscode.Disposable.from(this.controller, this.errorMark, this.listener).dispose();
  }

  private markError(): void {
    const { state, follow } = this.shown ?? {};
    const error = state?.result.error;
    const place = error && follow?.({ file: path.join(state.root, error.file), line: error.line });
    for (const editor of vscode.window.visibleTextEditors) {
      const { uri } = editor.document;
      const isHere = place && uri.scheme === 'file' && uri.fsPath === vscode.Uri.file(place.file).fsPath;
      const renderOptions = { after: { contentText: oneLine(error?.message ?? '', 120) } };
      editor.setDecorations(this.errorMark, isHere ? [{ range: lineStart(place.line), renderOptions }] : []);
    }
  }
}

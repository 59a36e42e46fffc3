import path from 'node:path';
import * as vscode from 'vscode';
import { plural, type LogReport } from '../../engine';
import { unmoved, type Follow } from '../shell/places';
import { codeRange } from '../shell/ranges';
import { inertMarkdown } from '../shell/text';

type FailingLine = LogReport['failingLines'][number];

function markOf(
  document: vscode.TextDocument,
  { line, count, raised, text, logLine, approximate }: FailingLine,
): vscode.DecorationOptions {
  const where = approximate ? 'near here' : 'here';
  const passed = count > raised ? `${plural(count - raised, 'failure')} passed through` : '';
  const label =
    raised > 0
      ? `failed ${where} ${raised === 1 ? 'once' : plural(raised, 'time')}${passed && `, ${passed}`}`
      : `${passed} ${where}`;
  const hover = `**Faultline: ${label}**\n\n${inertMarkdown(text)}\n\nThat is the worst of them, first on line ${logLine} of the log.`;
  const { end } = codeRange(document, line);
  return {
    range: new vscode.Range(end, end),
    hoverMessage: new vscode.MarkdownString(hover),
    renderOptions: { after: { contentText: `◀ ${label}` } },
  };
}

/** Writes after each line of source how often the log's failures went through it. */
export class FailureMarks implements vscode.Disposable {
  /** By URI. */
  private readonly lines = new Map<string, FailingLine[]>();
  private follow = unmoved;
  private readonly type = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor('faultline.heat.severe'), fontStyle: 'italic', margin: '0 0 0 2em' },
    overviewRulerColor: new vscode.ThemeColor('faultline.heat.severe'),
    overviewRulerLane: vscode.OverviewRulerLane.Right,
  });
  private readonly listeners = [vscode.window.onDidChangeVisibleTextEditors(() => this.draw())];

  /** Undefined clears the marks. */
  show(report: LogReport | undefined, follow: Follow = unmoved): void {
    this.follow = follow;
    this.lines.clear();
    for (const failing of report?.failingLines ?? []) {
      const uri = vscode.Uri.file(path.resolve(report?.root ?? '', failing.file)).toString();
      this.lines.set(uri, [...(this.lines.get(uri) ?? []), { ...failing }]);
    }
    this.draw();
  }

  dispose(): void {
    vscode.Disposable.from(this.type, ...this.listeners).dispose();
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const lines = this.lines.get(editor.document.uri.toString()) ?? [];
      editor.setDecorations(
        this.type,
        lines.map((line) => markOf(editor.document, this.follow({ ...line, file: editor.document.uri.fsPath }))),
      );
    }
  }
}

import * as vscode from 'vscode';
import type { FunctionRow } from '../../engine';
import { describeScore, heatIcon, heatOf, HEATS, type Heat } from '../shell/heat';
import type { Services } from '../shell/services';
import { onDidChangeSettings, setting } from '../shell/settings';
import { capitalized, inertMarkdown } from '../shell/text';
import type { OpenFiles } from './open-files';
import { nameRange } from '../shell/ranges';

function decorationType(context: vscode.ExtensionContext, { level, from }: Heat): vscode.TextEditorDecorationType {
  const { light, dark } = heatIcon(context, from);
  return vscode.window.createTextEditorDecorationType({
    light: { gutterIconPath: light },
    dark: { gutterIconPath: dark },
    gutterIconSize: '90%',
    overviewRulerColor: level === 'low' ? undefined : new vscode.ThemeColor(`faultline.heat.${level}`),
    overviewRulerLane: vscode.OverviewRulerLane.Center,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

function hover({ score, reasons }: FunctionRow): vscode.MarkdownString {
  const why = reasons.length > 0 ? `${capitalized(reasons.join(', '))}.` : 'No sign of risk.';
  const text = new vscode.MarkdownString(
    `**Faultline: risk density ${describeScore(score)}**\n\n${inertMarkdown(why)}\n\n` +
      '[Predict Failures](command:faultline.predictFailures) · [Hide Marks](command:faultline.toggleMarks)',
  );
  text.isTrusted = { enabledCommands: ['faultline.predictFailures', 'faultline.toggleMarks'] };
  return text;
}

/** Marks each risky function in the gutter and the overview ruler, with the reasons in a hover on its name. */
export function registerMarks({ context }: Services, files: OpenFiles): void {
  const types = new Map(HEATS.map((heat) => [heat, decorationType(context, heat)]));
  const draw = (only?: vscode.TextDocument): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const analysis = files.get(document);
      if (!analysis || (only && document !== only)) continue;
      const functions = (setting('marks.enabled') && analysis.marks?.functions) || [];
      for (const [heat, type] of types) {
        const marks = functions
          .filter(({ score }) => heatOf(score) === heat)
          .map((row) => ({ range: nameRange(document, row.line, row.name), hoverMessage: hover(row) }));
        editor.setDecorations(type, marks);
      }
    }
  };
  context.subscriptions.push(
    ...types.values(),
    files.onDidChange(draw),
    vscode.window.onDidChangeVisibleTextEditors(() => draw()),
    onDidChangeSettings(() => draw()),
  );
}

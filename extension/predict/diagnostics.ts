import * as vscode from 'vscode';
import type { Mark, SavedVerdict } from '../../engine';
import type { Problems } from '../shell/problems';
import type { Services } from '../shell/services';
import { codeRange } from '../shell/ranges';
import type { VerdictRow } from './rows';

const SOURCE = 'Faultline prediction';

type PlacedMark = Mark & { currentLine: number };

/** An edit may have mended what the detectors found, and they say so afresh as it is typed. */
function shownMarks({ marks, stale, verdict }: SavedVerdict): PlacedMark[] {
  if (stale && verdict.viaProvider === 'local') return [];
  return marks.filter((mark): mark is PlacedMark => !mark.dismissed && mark.currentLine !== null);
}

function diagnosticOf({ stale }: SavedVerdict, mark: PlacedMark, document?: vscode.TextDocument): vscode.Diagnostic {
  const { Warning, Information, Hint } = vscode.DiagnosticSeverity;
  const { currentLine: line, reason, actionable } = mark;
  const diagnostic = new vscode.Diagnostic(
    document ? codeRange(document, line) : new vscode.Range(line - 1, 0, line - 1, mark.text.length),
    stale ? `(Stale: the file has changed since this review.) ${reason}` : reason,
    actionable ? (stale ? Information : Warning) : Hint,
  );
  diagnostic.source = SOURCE;
  diagnostic.code = mark.pattern;
  return diagnostic;
}

function dismissAction(diagnostic: vscode.Diagnostic, saved: SavedVerdict): vscode.CodeAction[] {
  const mark = shownMarks(saved).find(({ reason }) => diagnostic.message.endsWith(reason));
  if (!mark || diagnostic.source !== SOURCE) return [];
  const action = new vscode.CodeAction('Dismiss this prediction', vscode.CodeActionKind.QuickFix);
  const row: Partial<VerdictRow> = { place: { file: saved.file }, markId: mark.id };
  action.diagnostics = [diagnostic];
  action.command = { command: 'faultline.dismissVerdict', title: action.title, arguments: [row] };
  return [action];
}

/** Puts actionable predictions in Problems, and uncertain ones in the source as hints. */
export function registerPredictionDiagnostics({ context, verdicts: list }: Services, problems: Problems): void {
  let published: string[] = [];
  const publish = (): void => {
    const files = list.verdicts.map(({ file }) => file);
    for (const file of published) if (!files.includes(file)) problems.set('predictions', vscode.Uri.file(file), []);
    published = files;
    const documents = new Map(vscode.workspace.textDocuments.map((document) => [document.uri.toString(), document]));
    for (const saved of list.verdicts) {
      const uri = vscode.Uri.file(saved.file);
      const diagnostics = shownMarks(saved).map((mark) => diagnosticOf(saved, mark, documents.get(uri.toString())));
      problems.set('predictions', uri, diagnostics);
    }
  };
  const provider: vscode.CodeActionProvider = {
    provideCodeActions({ uri }, _range, { diagnostics }) {
      const saved = diagnostics.length > 0 && list.of(uri);
      return saved ? diagnostics.flatMap((diagnostic) => dismissAction(diagnostic, saved)) : [];
    },
  };
  context.subscriptions.push(
    list.onDidChange(publish),
    // Only an open document tells where the code on a line starts.
    vscode.workspace.onDidOpenTextDocument(({ uri }) => list.of(uri) && publish()),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, provider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
}

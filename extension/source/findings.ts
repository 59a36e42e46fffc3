import * as vscode from 'vscode';
import type { Finding } from '../../engine';
import { lineStart } from '../shell/navigation';
import type { Problems } from '../shell/problems';
import type { Services } from '../shell/services';
import { ignoreComment } from './ignore-comment';
import type { OpenFiles } from './open-files';
import { codeRange, lineOf } from '../shell/ranges';

/** A kind of its own, so that a key can be bound to it. */
const IGNORE = vscode.CodeActionKind.QuickFix.append('faultline');

function rangeOf(document: vscode.TextDocument, { line, column, endColumn }: Finding): vscode.Range {
  if (column === undefined || endColumn === undefined) return codeRange(document, line);
  return document.validateRange(new vscode.Range(line - 1, column - 1, line - 1, endColumn - 1));
}

function diagnosticOf(document: vscode.TextDocument, finding: Finding): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    rangeOf(document, finding),
    finding.reason,
    vscode.DiagnosticSeverity.Warning,
  );
  diagnostic.source = 'Faultline';
  diagnostic.code = finding.detector;
  diagnostic.relatedInformation = finding.evidence.map(({ file, line, note }) => ({
    location: new vscode.Location(vscode.Uri.file(file), lineStart(line)),
    message: note,
  }));
  return diagnostic;
}

function ignoreAction(
  document: vscode.TextDocument,
  diagnostic: vscode.Diagnostic,
  detector: string,
): vscode.CodeAction {
  const line = diagnostic.range.start.line + 1;
  const { text, range } = lineOf(document, line);
  const above = document.getText(new vscode.Range(Math.max(0, line - 20), 0, line - 1, 0));
  const { before, after } = ignoreComment(detector, { file: document.fileName, above, line: text });
  const snippet = new vscode.SnippetString().appendText(before).appendPlaceholder('reason').appendText(`${after}\n`);
  const insertion = vscode.SnippetTextEdit.insert(range.start, snippet);
  insertion.keepWhitespace = true;
  const action = new vscode.CodeAction(`Ignore ${detector} on this line`, IGNORE);
  action.diagnostics = [diagnostic];
  action.edit = new vscode.WorkspaceEdit();
  action.edit.set(document.uri, [insertion]);
  return action;
}

/** Shows the firm findings of open files in Problems, each with a quick fix that silences it. */
export function registerFindings({ context }: Services, files: OpenFiles, problems: Problems): void {
  const provider: vscode.CodeActionProvider = {
    provideCodeActions: (document, _range, { diagnostics }) =>
      diagnostics.flatMap((diagnostic) => {
        const finding = files.get(document)?.findings.find(({ detector }) => detector === diagnostic.code);
        return finding && diagnostic.source === 'Faultline' ? ignoreAction(document, diagnostic, finding.detector) : [];
      }),
  };
  context.subscriptions.push(
    files.onDidChange((document) => {
      const diagnostics = files.get(document)?.findings.map((finding) => diagnosticOf(document, finding));
      problems.set('findings', document.uri, diagnostics ?? []);
    }),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, provider, {
      providedCodeActionKinds: [IGNORE],
    }),
  );
}

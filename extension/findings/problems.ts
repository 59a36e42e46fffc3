import * as vscode from 'vscode';
import { DETECTORS } from '../../engine';
import { isLikely, refOf, type ShownFinding } from '../shell/finding-list';
import { lineStart } from '../shell/navigation';
import { codeRange } from '../shell/ranges';
import type { Services } from '../shell/services';
import { onDidChangeSettings, setting } from '../shell/settings';
import { quoted } from '../shell/text';
import { actionsOn } from './actions';

/** A kind of its own, so that a key can be bound to it. */
const IGNORE = vscode.CodeActionKind.QuickFix.append('faultline');

/** TypeScript reports the fault behind this finding itself. */
function isRepeatOf({ detector, line }: ShownFinding, { source, code, severity, range }: vscode.Diagnostic): boolean {
  if (!/^(?:ts|js|ts-plugin)$/.test(source ?? '') || severity === vscode.DiagnosticSeverity.Hint) return false;
  const codes = DETECTORS.find(({ name }) => name === detector)?.typescriptCodes ?? [];
  return range.start.line === line - 1 && codes.includes(Number(typeof code === 'object' ? code.value : code));
}

function rangeOf({ line, column, endColumn }: ShownFinding, document?: vscode.TextDocument): vscode.Range {
  if (!document) return lineStart(line);
  if (column === undefined || endColumn === undefined) return codeRange(document, line);
  return document.validateRange(new vscode.Range(line - 1, column - 1, line - 1, endColumn - 1));
}

function diagnosticOf(finding: ShownFinding, document?: vscode.TextDocument): vscode.Diagnostic {
  const { Warning, Information, Hint } = vscode.DiagnosticSeverity;
  const { reason, tier, stale, confirmed, detector, pattern, evidence = [] } = finding;
  const lead = confirmed ? 'Confirmed: ' : stale ? '(Stale: the file has changed since this review.) ' : '';
  const severity = tier !== 'failure' ? Hint : stale && !confirmed ? Information : Warning;
  const diagnostic = new vscode.Diagnostic(rangeOf(finding, document), lead + quoted(reason), severity);
  diagnostic.source = detector ? 'Faultline' : 'Faultline prediction';
  diagnostic.code = detector ?? pattern;
  diagnostic.relatedInformation = evidence.map(({ file, line, note }) => ({
    location: new vscode.Location(vscode.Uri.file(file), lineStart(line)),
    message: quoted(note),
  }));
  return diagnostic;
}

/** Shows findings in the source and in Problems, each with quick fixes. The detectors' are shown for open files only. */
export function registerProblems({ context, findings: list }: Services): void {
  const collection = vscode.languages.createDiagnosticCollection('faultline');
  /** By URI. */
  let candidates = new Map<string, ShownFinding[]>();
  const published = new Map<string, string>();

  const publish = (uri: vscode.Uri): void => {
    const key = uri.toString();
    if (!candidates.has(key) && !published.has(key)) return;
    const others = vscode.languages.getDiagnostics(uri);
    const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === key);
    const diagnostics = (candidates.get(key) ?? [])
      .filter((finding) => !others.some((other) => isRepeatOf(finding, other)))
      .map((finding) => diagnosticOf(finding, document));
    // Setting them fires the event that calls this, so the same list must not be set twice.
    const shown = JSON.stringify(diagnostics.map((diagnostic) => ({ ...diagnostic })));
    if (shown === (published.get(key) ?? '[]')) return;
    if (diagnostics.length > 0) published.set(key, shown);
    else published.delete(key);
    collection.set(uri, diagnostics.length > 0 ? diagnostics : undefined);
  };
  const update = (): void => {
    candidates = new Map();
    for (const finding of list.all()) {
      const { file, detector, dismissed, stale } = finding;
      const uri = vscode.Uri.file(file);
      if (dismissed || stale === 'line') continue;
      if (detector && !(isLikely(finding) && list.isOpenFile(file) && setting('findings.enabled', uri))) continue;
      candidates.set(uri.toString(), [...(candidates.get(uri.toString()) ?? []), finding]);
    }
    for (const key of new Set([...published.keys(), ...candidates.keys()])) publish(vscode.Uri.parse(key));
  };
  const provider: vscode.CodeActionProvider = {
    provideCodeActions: ({ uri }, _range, { diagnostics }) =>
      diagnostics.flatMap((diagnostic) => {
        const finding = candidates
          .get(uri.toString())
          ?.filter(
            ({ reason }) => diagnostic.source?.startsWith('Faultline') && diagnostic.message.endsWith(quoted(reason)),
          )
          .sort(
            (a, b) =>
              Math.abs(a.line - diagnostic.range.start.line - 1) - Math.abs(b.line - diagnostic.range.start.line - 1),
          )[0];
        return (finding ? actionsOn(finding) : []).map(({ command, fix: title }) => {
          const isIgnore = command === 'faultline.ignoreFinding';
          const action = new vscode.CodeAction(title, isIgnore ? IGNORE : vscode.CodeActionKind.QuickFix);
          action.diagnostics = [diagnostic];
          action.command = { command, title, arguments: finding && [refOf(finding)] };
          return action;
        });
      }),
  };
  context.subscriptions.push(
    collection,
    list.onDidChange(update),
    onDidChangeSettings(update),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => uris.forEach(publish)),
    // Only an open document tells where the code on a line starts.
    vscode.workspace.onDidOpenTextDocument(({ uri }) => publish(uri)),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, provider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix, IGNORE],
    }),
  );
}

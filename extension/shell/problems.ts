import * as vscode from 'vscode';
import { DETECTORS } from '../../engine';

type Origin = 'findings' | 'predictions';

/** TypeScript reports the fault behind this finding itself. */
function isRepeatOf(finding: vscode.Diagnostic, { source, code, severity, range }: vscode.Diagnostic): boolean {
  if (!/^(?:ts|js|ts-plugin)$/.test(source ?? '') || severity === vscode.DiagnosticSeverity.Hint) return false;
  const codes = DETECTORS.find(({ name }) => name === finding.code)?.typescriptCodes ?? [];
  return (
    range.start.line === finding.range.start.line &&
    codes.includes(Number(typeof code === 'object' ? code.value : code))
  );
}

const identity = ({ range, message }: vscode.Diagnostic): string => `${range.start.line}:${message}`;

/** Our entries in Problems, each said once: not again by a prediction, and not if TypeScript says it already. */
export class Problems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('faultline');
  private readonly files = new Map<string, Record<Origin, vscode.Diagnostic[]> & { shown?: string }>();
  private readonly listener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) this.publish(uri);
  });

  set(origin: Origin, uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): void {
    const file = this.files.get(uri.toString()) ?? { findings: [], predictions: [] };
    file[origin] = diagnostics;
    this.files.set(uri.toString(), file);
    this.publish(uri);
  }

  dispose(): void {
    vscode.Disposable.from(this.listener, this.collection).dispose();
  }

  private publish(uri: vscode.Uri): void {
    const file = this.files.get(uri.toString());
    if (!file) return;
    const others = vscode.languages.getDiagnostics(uri);
    const found = new Set(file.findings.map(identity));
    const diagnostics = [
      ...file.findings.filter((finding) => !others.some((other) => isRepeatOf(finding, other))),
      ...file.predictions.filter((prediction) => !found.has(identity(prediction))),
    ];
    if (file.findings.length + file.predictions.length === 0) this.files.delete(uri.toString());
    // Setting them fires the event that calls this, so the same list must not be set twice.
    const shown = JSON.stringify(diagnostics.map((diagnostic) => ({ ...diagnostic })));
    if (shown === (file.shown ?? '[]')) return;
    file.shown = shown;
    this.collection.set(uri, diagnostics.length > 0 ? diagnostics : undefined);
  }
}

import fs from 'node:fs';
import * as vscode from 'vscode';
import { followLines } from '../../engine';
import { isSource, type Place } from './navigation';
import type { UnsavedText } from './unsaved-text';

/** Gives a place as it stands in the text on screen. */
export type Follow = <P extends Place>(place: P) => P;

/** For places that are current already. */
export const unmoved: Follow = (place) => place;

const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim());

function textOnDisk(file: string): string {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/**
 * Follows the engine's line numbers through typing. It compares texts and does not add up edits, so an undo, a revert or
 * a formatter leaves each line where it belongs.
 */
export class Places implements vscode.Disposable {
  /** The engine's text of each file that is being edited. */
  private readonly edited = new Map<string, string>();
  /** For each `Follow` in use, the texts that its lines are about. */
  private readonly baselines = new Set<WeakRef<Map<string, string>>>();
  private version = 0;
  private readonly listeners: vscode.Disposable[];

  constructor(unsaved: UnsavedText) {
    this.listeners = [
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.noteEdit(document)),
      unsaved.onDidSend((document) => {
        this.version++;
        if (document.isDirty && !document.isClosed) this.edited.set(document.uri.fsPath, document.getText());
        else this.edited.delete(document.uri.fsPath);
      }),
    ];
  }

  /** Call it just before asking the engine, and pass each place of the answer through the result whenever it is used. */
  now(): Follow {
    const baseline = new Map(this.edited);
    for (const old of this.baselines) if (!old.deref()) this.baselines.delete(old);
    this.baselines.add(new WeakRef(baseline));
    const known = new Map<string, { version: number; follow: ReturnType<typeof followLines> }>();
    return (place) => {
      const { file, line } = place;
      const { fsPath } = vscode.Uri.file(file);
      const before = baseline.get(fsPath);
      if (line === undefined || before === undefined) return place;
      let lines = known.get(fsPath);
      if (lines?.version !== this.version) {
        const open = vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'file' && uri.fsPath === fsPath);
        const follow = followLines(linesOf(before), linesOf(open?.getText() ?? textOnDisk(fsPath)));
        known.set(fsPath, (lines = { version: this.version, follow }));
      }
      return { ...place, line: lines.follow(line).line };
    };
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private noteEdit({ uri, isDirty }: vscode.TextDocument): void {
    if (!isSource(uri)) return;
    this.version++;
    if (!isDirty || this.edited.has(uri.fsPath)) return;
    const text = textOnDisk(uri.fsPath);
    this.edited.set(uri.fsPath, text);
    for (const baseline of [...this.baselines].flatMap((reference) => reference.deref() ?? []))
      if (!baseline.has(uri.fsPath)) baseline.set(uri.fsPath, text);
  }
}

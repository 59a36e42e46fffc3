import * as vscode from 'vscode';
import type { Engine } from '../../engine';
import { Delay } from './activity';
import { isSource } from './navigation';

const TYPING_PAUSE_MS = 200;

/** Keeps the engine's copy of each edited file the same as the text on screen. */
export class UnsavedText implements vscode.Disposable {
  private readonly sent = new vscode.EventEmitter<vscode.TextDocument>();
  /** The engine has this document's new text, or reads it from disk again. */
  readonly onDidSend = this.sent.event;
  private readonly waiting = new Set<vscode.TextDocument>();
  private readonly listeners: vscode.Disposable[];
  private readonly pause = new Delay(TYPING_PAUSE_MS, () => this.flush());

  constructor(private readonly engine: Engine) {
    const ifDirty = (document: vscode.TextDocument): unknown => document.isDirty && this.sendSoon(document);
    this.listeners = [
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.sendSoon(document)),
      vscode.workspace.onDidSaveTextDocument((document) => this.sendSoon(document)),
      vscode.workspace.onDidCloseTextDocument(ifDirty),
      vscode.workspace.onDidOpenTextDocument(ifDirty),
    ];
    vscode.workspace.textDocuments.forEach(ifDirty);
  }

  /** Sends what is waiting for a pause in the typing. */
  flush(): void {
    this.pause.dispose();
    const documents = [...this.waiting];
    this.waiting.clear();
    for (const document of documents) {
      const unsaved = document.isDirty && !document.isClosed;
      this.engine.setOverlay(document.uri.fsPath, unsaved ? document.getText() : undefined);
    }
    for (const document of documents) this.sent.fire(document);
  }

  dispose(): void {
    vscode.Disposable.from(this.pause, this.sent, ...this.listeners).dispose();
  }

  private sendSoon(document: vscode.TextDocument): void {
    if (!isSource(document.uri)) return;
    this.waiting.add(document);
    this.pause.restart();
  }
}

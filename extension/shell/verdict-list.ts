import * as vscode from 'vscode';
import type { Engine, SavedVerdict } from '../../engine';
import { SingleJob } from './single-job';
import type { UnsavedText } from './unsaved-text';

/** A review that gave no verdict. The engine saves none of these, so they last as long as the window. */
export interface Failure {
  /** Absolute. */
  file: string;
  error: string;
  /** ISO 8601. */
  at: string;
}

/** The latest verdict on each file, whoever asked for it, kept current as files are edited. */
export class VerdictList implements vscode.Disposable {
  verdicts: SavedVerdict[] = [];
  /** Saved verdicts that are damaged, or from a newer release. */
  unreadable = 0;
  readonly failures = new Map<string, Failure>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly job: SingleJob;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly engine: Engine,
    unsaved: UnsavedText,
    onDidChangeProject: vscode.Event<void>,
    onError: (error: unknown) => void,
  ) {
    this.job = new SingleJob((signal) => this.read(signal), onError);
    this.listeners = [
      onDidChangeProject(() => this.refresh()),
      unsaved.onDidSend(({ uri }) => this.of(uri) && this.refresh()),
    ];
    this.watchOtherProcesses().catch(onError);
    void this.refresh();
  }

  of(uri: vscode.Uri): SavedVerdict | undefined {
    return this.verdicts.find(({ file }) => vscode.Uri.file(file).fsPath === uri.fsPath);
  }

  refresh(): Promise<void> {
    return this.job.request();
  }

  dispose(): void {
    vscode.Disposable.from(this.job, this.changed, ...this.listeners).dispose();
  }

  /** An agent's verdicts are written by the MCP server or the command line. */
  private async watchOtherProcesses(): Promise<void> {
    const folder = vscode.Uri.file(await this.engine.call('verdictFolder', {}));
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, '*.json'));
    this.listeners.push(
      watcher,
      watcher.onDidCreate(() => this.refresh()),
      watcher.onDidChange(() => this.refresh()),
    );
  }

  private async read(signal: AbortSignal): Promise<void> {
    Object.assign(this, await this.engine.call('savedVerdicts', {}, { signal }));
    for (const { file, savedAt } of this.verdicts) {
      if (savedAt > (this.failures.get(file)?.at ?? savedAt)) this.failures.delete(file);
    }
    this.changed.fire();
  }
}

import * as vscode from 'vscode';
import type { FileMarks, Finding } from '../../engine';
import { explain, logError } from '../shell/commands';
import type { Services } from '../shell/services';
import { onDidChangeSettings, setting } from '../shell/settings';
import { SingleJob } from '../shell/single-job';
import { isSource } from '../shell/navigation';
import { lineMover } from '../shell/moved-line';

const MAX_MARKS = 300;

/** What is known of a file in the editor. Its lines are those of the text on screen. */
export interface Analysis {
  /** From the last text that parsed, so that marks do not come and go with a half-typed line. */
  marks?: FileMarks;
  /** Why the text on screen has no score. */
  problem?: string;
  findings: Finding[];
  /** Why `findings` may be incomplete. */
  gaps: string[];
}

interface Tracked extends Analysis {
  job: SingleJob;
  /** The disk may have changed since the last run. */
  outdated: boolean;
}

/** Analyses the source files in the editor as they are typed, with one job at a time for each. */
export class OpenFiles implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.TextDocument>();
  readonly onDidChange = this.changed.event;
  private readonly tracked = new Map<vscode.TextDocument, Tracked>();
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly services: Services) {
    this.listeners = [
      vscode.window.onDidChangeVisibleTextEditors(() => this.analyseVisible()),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
      vscode.workspace.onDidCloseTextDocument((document) => this.forget(document)),
      // A change of language closes a document and opens it again, in the same editor.
      vscode.workspace.onDidOpenTextDocument(() => this.analyseVisible()),
      services.unsaved.onDidSend((document) => void this.tracked.get(document)?.job.restart()),
      services.onDidChangeProject(() => this.analyseAgain()),
      onDidChangeSettings(() => this.analyseAgain()),
    ];
    this.analyseVisible();
  }

  get(document: vscode.TextDocument): Analysis | undefined {
    return this.tracked.get(document);
  }

  dispose(): void {
    for (const { job } of this.tracked.values()) job.dispose();
    vscode.Disposable.from(this.changed, ...this.listeners).dispose();
  }

  private analyseVisible(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      if (!isSource(document.uri) || document.isClosed) continue;
      const file = this.tracked.get(document) ?? this.track(document);
      if (file.outdated) void file.job.request();
    }
  }

  /** A file in the background waits until it is shown, unless it has findings that Problems shows now. */
  private analyseAgain(): void {
    for (const file of this.tracked.values()) {
      file.outdated = true;
      if (file.findings.length > 0) void file.job.request();
    }
    this.analyseVisible();
  }

  private track(document: vscode.TextDocument): Tracked {
    const failed = (error: unknown): void => {
      logError(this.services, error);
      Object.assign(file, { marks: undefined, problem: explain(error), findings: [], gaps: [] });
      this.changed.fire(document);
    };
    const job = new SingleJob((signal) => this.analyse(document, file, signal), failed);
    const file: Tracked = { job, outdated: true, findings: [], gaps: [] };
    this.tracked.set(document, file);
    return file;
  }

  private forget(document: vscode.TextDocument): void {
    this.tracked.get(document)?.job.dispose();
    if (this.tracked.delete(document)) this.changed.fire(document);
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const file = this.tracked.get(document);
    if (!file || contentChanges.length === 0) return;
    // An answer on its way is about the old text. The new text is asked about when the typing pauses.
    file.job.dispose();
    const moved = lineMover(contentChanges);
    for (const row of [...(file.marks?.functions ?? []), ...file.findings]) row.line = moved(row.line);
  }

  private async analyse(document: vscode.TextDocument, file: Tracked, signal: AbortSignal): Promise<void> {
    const { engine, unsaved } = this.services;
    unsaved.flush();
    signal.throwIfAborted();
    const { uri } = document;
    const input = { file: uri.fsPath, reuseListing: !file.outdated };
    const wantsFindings = setting('findings.enabled', uri);
    // The first marks do not wait for the detectors, at the price of a second parse.
    const beforeFindings = wantsFindings && file.marks !== undefined;
    const threshold = setting('marks.threshold', uri);
    file.outdated = false;

    const marks = await engine.call('fileMarks', { ...input, threshold, limit: MAX_MARKS, beforeFindings }, { signal });
    file.problem = marks.parseError;
    if (!marks.parseError) file.marks = marks;
    if (!wantsFindings) Object.assign(file, { findings: [], gaps: [] });
    this.changed.fire(document);
    if (marks.parseError || !wantsFindings) return;

    const { findings, problems } = await engine.call('fileFindings', { ...input, reuseListing: true }, { signal });
    Object.assign(file, { findings, gaps: problems });
    this.changed.fire(document);
  }
}

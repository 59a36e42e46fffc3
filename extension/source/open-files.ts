import * as vscode from 'vscode';
import type { FileMarks } from '../../engine';
import { explain, logError } from '../shell/commands';
import type { Services } from '../shell/services';
import { onDidChangeSettings, setting } from '../shell/settings';
import { SingleJob } from '../shell/single-job';
import { isSource } from '../shell/navigation';
import { unmoved, type Follow } from '../shell/places';

const MAX_MARKS = 300;

/** What is known of a file in the editor. Its lines are those of the text on screen. */
export interface Analysis {
  /** From the last text that parsed, so that marks do not come and go with a half-typed line. */
  marks?: FileMarks;
  /** Why the text on screen has no score. */
  problem?: string;
  /** Why its findings may be incomplete. */
  gaps: string[];
}

interface Tracked extends Analysis {
  job: SingleJob;
  /** For the lines of `marks`. */
  follow: Follow;
  hasFindings: boolean;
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
      // An answer on its way is about the old text. The new text is asked about when the typing pauses.
      vscode.workspace.onDidChangeTextDocument(
        ({ document, contentChanges }) => contentChanges.length > 0 && this.tracked.get(document)?.job.dispose(),
      ),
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
    const file = this.tracked.get(document);
    if (!file?.marks) return file;
    const functions = file.marks.functions.map((row) => file.follow({ ...row, file: document.uri.fsPath }));
    return { ...file, marks: { ...file.marks, functions } };
  }

  dispose(): void {
    for (const { job } of this.tracked.values()) job.dispose();
    vscode.Disposable.from(this.changed, ...this.listeners).dispose();
  }

  private analyseVisible(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      if (!isSource(document.uri) || document.isClosed) continue;
      const file = this.tracked.get(document) ?? this.track(document);
      if (file.outdated) this.services.findings.putFirst(file.job.request());
      if (setting('findings.enabled', document.uri)) this.services.findings.followProject();
    }
  }

  /** A file in the background waits until it is shown, unless it has findings that Problems shows now. */
  private analyseAgain(): void {
    for (const file of this.tracked.values()) {
      file.outdated = true;
      if (file.hasFindings) void file.job.request();
    }
    this.analyseVisible();
  }

  private track(document: vscode.TextDocument): Tracked {
    const failed = (error: unknown): void => {
      logError(this.services, error);
      Object.assign(file, { marks: undefined, problem: explain(error), gaps: [], hasFindings: false });
      this.services.findings.forgetOpenFile(document.uri.fsPath);
      this.changed.fire(document);
    };
    const job = new SingleJob((signal) => this.analyse(document, file, signal), failed);
    const file: Tracked = { job, outdated: true, follow: unmoved, hasFindings: false, gaps: [] };
    this.tracked.set(document, file);
    return file;
  }

  private forget(document: vscode.TextDocument): void {
    this.tracked.get(document)?.job.dispose();
    if (!this.tracked.delete(document)) return;
    this.services.findings.forgetOpenFile(document.uri.fsPath);
    this.changed.fire(document);
  }

  private async analyse(document: vscode.TextDocument, file: Tracked, signal: AbortSignal): Promise<void> {
    const { engine, unsaved, places, findings: list } = this.services;
    unsaved.flush();
    signal.throwIfAborted();
    const { uri } = document;
    const input = { file: uri.fsPath, reuseListing: !file.outdated };
    const wantsFindings = setting('findings.enabled', uri);
    // The first marks do not wait for the detectors, at the price of a second parse.
    const beforeFindings = wantsFindings && file.marks !== undefined;
    const threshold = setting('marks.threshold', uri);
    file.outdated = false;

    const follow = places.now();
    const marks = await engine.call('fileMarks', { ...input, threshold, limit: MAX_MARKS, beforeFindings }, { signal });
    file.problem = marks.parseError;
    if (!marks.parseError) Object.assign(file, { marks, follow });
    if (!wantsFindings) {
      file.gaps = [];
      list.forgetOpenFile(uri.fsPath);
    }
    this.changed.fire(document);
    if (marks.parseError || !wantsFindings) return;

    const { findings, gaps } = await list.checkOpenFile(uri.fsPath, signal);
    Object.assign(file, { hasFindings: findings.length > 0, gaps: gaps.map(({ reason }) => reason) });
    // `analyseAgain` passed over it meanwhile, when it had no findings yet.
    if (file.outdated && file.hasFindings) void file.job.request();
    this.changed.fire(document);
  }
}

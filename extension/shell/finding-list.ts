import path from 'node:path';
import * as vscode from 'vscode';
import type { Calls, Engine, FindingReport } from '../../engine';
import { mergeFindings, type ShownFinding } from './merge-findings';
import { unmoved, type Follow, type Places } from './places';
import { SingleJob } from './single-job';
import type { UnsavedText } from './unsaved-text';

export type { ShownFinding };

/** How rows, threads and quick fixes name a finding to a command. `faultline.reproduce` takes the same. */
export interface FindingRef {
  id: string;
  file: string;
  line: number;
  claim: string;
}

export const refOf = ({ id, file, line, reason }: ShownFinding): FindingRef => ({ id, file, line, claim: reason });

/** It counts in badges, in the ranking and on the map. */
export const isLikely = ({ tier, dismissed, baselined, stale }: ShownFinding): boolean =>
  tier === 'failure' && !dismissed && !baselined && stale !== 'line';

/** A review that gave no verdict. The engine saves none of these, so they last as long as the window. */
export interface Failure {
  file: string;
  error: string;
}

type Detected = Calls['projectFindings']['reply'];

/** The detectors' answer to one question. Of two answers about a file, the one asked for later counts. */
type Answer = Detected & { turn: number; follow: Follow };

interface Sources {
  engine: Engine;
  places: Places;
  unsaved: UnsavedText;
  onDidChangeProject: vscode.Event<void>;
  onError: (error: unknown) => string;
}

const keyOf = (file: string): string => vscode.Uri.file(file).fsPath;

/** Every finding in the workspace, whoever found it, kept current as files are edited. */
export class FindingList implements vscode.Disposable {
  /** By absolute path. */
  readonly failures = new Map<string, Failure>();
  saved: Calls['savedFindings']['reply'] & { follow: Follow } = {
    findings: [],
    quiet: [],
    unreadable: 0,
    follow: unmoved,
  };
  /** Undefined until the first pass over the project has ended. */
  project?: Answer;
  private readonly openFiles = new Map<string, Answer>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly savedJob: SingleJob;
  private readonly projectJob: SingleJob;
  private readonly listeners: vscode.Disposable[];
  /** What was dismissed or restored since the answers came. */
  private readonly dismissals = new Map<string, boolean>();
  private askConfirmed?: () => Promise<string[]>;
  private confirmed = new Set<string>();
  private urgent: Promise<unknown> = Promise.resolve();
  private followsProject = false;
  private turns = 0;

  constructor(private readonly sources: Sources) {
    const { unsaved, onDidChangeProject, onError } = sources;
    this.savedJob = new SingleJob((signal) => this.readSaved(signal), onError);
    this.projectJob = new SingleJob(
      (signal) => this.checkProject(signal),
      (error) => {
        this.project = { findings: [], gaps: [{ reason: onError(error) }], checked: 0, turn: 0, follow: unmoved };
        this.changed.fire();
      },
    );
    this.listeners = [
      onDidChangeProject(() => {
        void this.refresh();
        if (this.followsProject) void this.projectJob.request();
      }),
      unsaved.onDidSend(({ uri }) => {
        const isAbout = ({ file }: { file: string }): boolean => keyOf(file) === uri.fsPath;
        if (this.saved.findings.some(isAbout) || this.saved.quiet.some(isAbout) || this.confirmed.size > 0)
          void this.refresh();
      }),
      vscode.workspace.onDidRenameFiles(({ files }) => this.followRenames(files).catch(onError)),
    ];
    this.watchOtherProcesses().catch(onError);
    void this.refresh();
  }

  /** At the lines on screen, dismissed ones too. */
  all(): ShownFinding[] {
    const { project, openFiles, saved } = this;
    const found = new Set(project?.findings.map(({ file }) => keyOf(file)));
    const open = new Map([...openFiles].filter(([file, { turn }]) => !found.has(file) || turn > (project?.turn ?? 0)));
    const closed = project && { ...project, findings: project.findings.filter(({ file }) => !open.has(keyOf(file))) };
    const reports = [...open.values(), closed ?? [], saved].flat().flatMap(({ findings, follow }) =>
      findings.map((finding) => ({
        ...follow(finding),
        ids: [finding.id],
        evidence: finding.evidence?.map(follow),
        dismissed: this.dismissals.get(finding.dismissal) ?? finding.dismissed,
        ...(this.confirmed.has(finding.id) && { confirmed: true, tier: 'failure' as const }),
      })),
    );
    return mergeFindings(reports);
  }

  /** As it stands now, if it is still listed. */
  find({ file, id }: Pick<FindingRef, 'file' | 'id'>): ShownFinding | undefined {
    return this.inFile(file).find(({ ids }) => ids.includes(id));
  }

  inFile(file: string): ShownFinding[] {
    return this.all().filter((finding) => keyOf(finding.file) === keyOf(file));
  }

  /**
   * Lists a feature's findings in place of those that it gave before, and saves them. `follow` is `places.now()` from
   * before the engine was asked for them. Gives those that could not be listed, because their file is gone.
   */
  async report(origin: string, found: FindingReport[], follow: Follow): Promise<FindingReport[]> {
    this.sources.unsaved.flush();
    const findings = found.map((finding) => ({ ...follow(finding), evidence: finding.evidence?.map(follow) }));
    const unlisted = await this.sources.engine.call('reportFindings', { origin, findings });
    await this.refresh();
    return unlisted;
  }

  /** `ask` gives the ids of the confirmed findings. It is asked at each `refresh`. */
  confirmWith(ask: () => Promise<string[]>): void {
    this.askConfirmed = ask;
    void this.refresh();
  }

  /** Reads again what models have said, and what is confirmed. */
  refresh(): Promise<void> {
    return this.savedJob.request();
  }

  async setDismissed(findings: ShownFinding[], dismissed: boolean): Promise<void> {
    const keys = findings.map(({ dismissal }) => dismissal);
    await this.sources.engine.call('dismissFindings', { keys, dismissed });
    for (const key of keys) this.dismissals.set(key, dismissed);
    this.changed.fire();
  }

  /** Starts checking the whole project, now and after each change on disk. A window without source never needs it. */
  followProject(): void {
    if (!this.followsProject) void this.projectJob.request();
    this.followsProject = true;
  }

  /** A pass over the project does not start before this work has ended. */
  putFirst(work: Promise<void>): void {
    this.urgent = Promise.allSettled([this.urgent, work]).then(() => undefined);
  }

  /** Checks one file's text on screen. Its findings stand until `forgetOpenFile`. */
  async checkOpenFile(file: string, signal?: AbortSignal): Promise<Detected> {
    const wasOpen = this.isOpenFile(file);
    const answer = await this.ask(() =>
      this.sources.engine.call('fileFindings', { file, reuseListing: true }, { signal }),
    );
    // The file may have been closed meanwhile, or checked again.
    const held = this.openFiles.get(keyOf(file));
    if (held ? held.turn < answer.turn : !wasOpen) this.openFiles.set(keyOf(file), answer);
    this.changed.fire();
    return answer;
  }

  /** Resolves once the list holds what the detectors now find in these files. */
  async checkFiles(files: string[]): Promise<void> {
    const open = files.filter((file) => this.isOpenFile(file));
    const closed = open.length < files.length;
    this.followsProject ||= closed;
    await Promise.all([closed && this.projectJob.request(), ...open.map((file) => this.checkOpenFile(file))]);
  }

  isOpenFile(file: string): boolean {
    return this.openFiles.has(keyOf(file));
  }

  forgetOpenFile(file: string): void {
    if (this.openFiles.delete(keyOf(file))) this.changed.fire();
  }

  dispose(): void {
    vscode.Disposable.from(this.savedJob, this.projectJob, this.changed, ...this.listeners).dispose();
  }

  private async ask(call: () => Promise<Detected>): Promise<Answer> {
    const when = { turn: ++this.turns, follow: this.sources.places.now() };
    return { ...(await call()), ...when };
  }

  private async checkProject(signal: AbortSignal): Promise<void> {
    await this.urgent;
    const location = { viewId: 'faultline.predictions' };
    const call = (): Promise<Detected> => this.sources.engine.call('projectFindings', {}, { signal });
    this.project = await vscode.window.withProgress({ location }, () => this.ask(call));
    // The pass has walked the disk, and so the engine now knows of files that were renamed.
    await this.refresh();
  }

  private async readSaved(signal: AbortSignal): Promise<void> {
    const follow = this.sources.places.now();
    const [saved, confirmed] = await Promise.all([
      this.sources.engine.call('savedFindings', {}, { signal }),
      this.askConfirmed?.(),
    ]);
    this.saved = { ...saved, follow };
    this.confirmed = new Set(confirmed);
    this.changed.fire();
  }

  private async followRenames(renames: vscode.FileRenameEvent['files']): Promise<void> {
    const before = this.all();
    for (const { oldUri, newUri } of renames.filter(({ newUri }) => newUri.scheme === 'file')) {
      const [from, to] = [oldUri.fsPath, newUri.fsPath];
      const findings = before
        .filter(({ file, detector }) => detector && `${keyOf(file)}${path.sep}`.startsWith(`${from}${path.sep}`))
        .map((finding) => ({ ...finding, file: path.join(to, path.relative(from, finding.file)) }));
      await this.sources.engine.call('moveSaved', { from, to, findings });
    }
    await this.refresh();
  }

  /** An agent's verdicts are written by the MCP server or the command line. */
  private async watchOtherProcesses(): Promise<void> {
    const folder = vscode.Uri.file(await this.sources.engine.call('verdictFolder', {}));
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, '*.json'));
    this.listeners.push(
      watcher,
      watcher.onDidCreate(() => this.refresh()),
      watcher.onDidChange(() => this.refresh()),
    );
  }
}

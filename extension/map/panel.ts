import path from 'node:path';
import * as vscode from 'vscode';
import type { Choices, FromPage, ToPage } from '../../webview/messages';
import { Delay } from '../shell/activity';
import { explain, logError, notify } from '../shell/commands';
import { isLikely } from '../shell/finding-list';
import { lineStart } from '../shell/navigation';
import { rootName, workspaceRoots, type Services } from '../shell/services';
import { quoted } from '../shell/text';
import { PageData, type PageLink } from './page-data';
import { pageHtml } from './page-html';

/** Typing changes the map too, but it waits for a pause. */
const PAUSE_MS = 500;

/** The editor tab that holds the map. */
export class MapPanel {
  private readonly data: PageData;
  private ready = false;
  /** The project changed while the tab was hidden. */
  private stale = false;
  private readonly pause = new Delay(PAUSE_MS, () => this.refresh({ diskChanged: false }));
  /** Gives the selected function with its present line, if that is another. */
  private selectionMoved?: () => ToPage | undefined;
  private toReveal?: vscode.Uri;
  /** Of two clicks, the later one decides what is open. */
  private opened = 0;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly services: Services,
  ) {
    const { context, engine, preferences, unsaved } = services;
    const { webview } = panel;
    const report = (error: unknown): string => (logError(services, error), explain(error));
    this.data = new PageData(engine, { post: (message) => this.post(message), report, given: () => this.given() });
    services.findings.followProject();
    const listeners = [
      webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      panel.onDidChangeViewState(() => this.stale && this.refresh()),
      services.onDidChangeProject(() => this.refresh()),
      unsaved.onDidSend(() => {
        const moved = this.selectionMoved?.();
        if (moved) this.post(moved);
        this.pause.restart();
      }),
      services.findings.onDidChange(() => this.pause.restart()),
      preferences.onDidChange(() => this.followChoices()),
    ];
    panel.onDidDispose(() => {
      this.ready = false;
      vscode.Disposable.from(this.pause, this.data, ...listeners).dispose();
    });
    const dist = vscode.Uri.joinPath(context.extensionUri, 'dist');
    const source = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    webview.html = pageHtml({ script: source('webview.js'), style: source('webview.css') });
  }

  /** Brings the tab forward, with a file or folder in view if one is given. */
  show(target: vscode.Uri | undefined): void {
    this.panel.reveal();
    this.toReveal = target;
    this.reveal();
  }

  private get choices(): Choices {
    const { order, includeTests } = this.services.preferences.value;
    return { metric: order === 'priority' ? 'priority' : 'density', includeTests };
  }

  private given(): ReturnType<PageLink['given']> {
    const list = this.services.findings;
    const findings = list
      .all()
      .filter(isLikely)
      .map(({ file, line, reason, detector = 'model' }) => ({ file, line, reason: quoted(reason), source: detector }));
    return { names: workspaceRoots().map(rootName), found: list.project && { findings, gaps: list.project.gaps } };
  }

  private post(message: ToPage): void {
    if (this.ready) void this.panel.webview.postMessage(message);
  }

  private receive(message: FromPage): void {
    switch (message.type) {
      case 'ready':
        this.ready = true;
        this.data.start(this.choices.includeTests);
        this.followChoices();
        return this.reveal();
      case 'choose': {
        const { metric, includeTests } = message.choices;
        return void this.services.preferences.set({
          order: metric === 'priority' ? metric : 'riskDensity',
          includeTests,
        });
      }
      case 'open': {
        const { root, path: file, line } = message.subject;
        return void this.open(vscode.Uri.file(path.join(root, file)), line);
      }
      case 'watchNeighbourhood': {
        const { subject } = message;
        const follow = this.services.places.now();
        this.selectionMoved = () => {
          const line = subject && follow({ file: path.join(subject.root, subject.path), line: subject.line }).line;
          return subject && line !== subject.line ? { type: 'moved', subject: { ...subject, line } } : undefined;
        };
        return this.data.watch(message);
      }
      default:
        return this.data.watch(message);
    }
  }

  private followChoices(): void {
    const { choices } = this;
    this.post({ type: 'choices', choices });
    if (this.ready) this.data.watchProject(choices.includeTests);
  }

  private reveal(): void {
    const target = this.toReveal;
    const folder = target && vscode.workspace.getWorkspaceFolder(target);
    if (!this.ready || !folder) return;
    this.toReveal = undefined;
    const steps = path.relative(folder.uri.fsPath, target.fsPath).split(path.sep).filter(Boolean);
    this.post({ type: 'reveal', id: [workspaceRoots().indexOf(folder.uri.fsPath), ...steps].join('/') });
  }

  private refresh({ diskChanged = true } = {}): void {
    this.pause.dispose();
    if (this.panel.visible) this.data.refresh({ diskChanged: diskChanged || this.stale });
    this.stale = !this.panel.visible;
  }

  /** Undefined for a file without logic, and for one that cannot be read, which the map shows as such. */
  private async riskiestLine({ fsPath: file }: vscode.Uri): Promise<number | undefined> {
    const input = { file, reuseListing: true, threshold: 0.01, limit: 1 };
    return (await this.services.engine.call('fileMarks', input).catch(() => undefined))?.functions[0]?.line;
  }

  /** In another group, so that the map stays in view, and without taking the keyboard from it. */
  private async open(file: vscode.Uri, given: number | undefined): Promise<void> {
    const turn = ++this.opened;
    const other = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn !== this.panel.viewColumn);
    try {
      if (!vscode.workspace.getWorkspaceFolder(file)) throw new Error('It is outside the workspace.');
      const line = given ?? (await this.riskiestLine(file));
      if (turn !== this.opened) return;
      await vscode.window.showTextDocument(file, {
        viewColumn: other?.viewColumn ?? vscode.ViewColumn.Beside,
        selection: line === undefined ? undefined : lineStart(line),
        preserveFocus: true,
        preview: true,
      });
    } catch (error) {
      notify('warning', `${path.basename(file.fsPath)} could not be opened. ${explain(error)}`);
    }
  }
}

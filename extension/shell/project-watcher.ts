import * as vscode from 'vscode';
import { dialectOf } from '../../engine';
import { Delay } from './activity';

const SETTLE_MS = 400;

const SHAPES_PROJECT =
  /\/(?:(?:package|faultline(?:-baseline)?|lerna|[jt]sconfig[^/]*)\.json|pnpm-workspace\.yaml|\.\w*ignore)$/;
/** An Angular component may name it as its template. */
const TEMPLATE = /\.html$/i;
const GIT_STATE = /^\.git\/(?:HEAD|logs\/HEAD|info\/exclude)$/;
const GIT_REFS = /^\.git\/(?:packed-refs|(?:refs|reftable)\/.*)$/;

/** A comparison with a base also depends on files that are not source, and on where branches point. */
function mattersToGit(uri: vscode.Uri): boolean {
  const relative = vscode.workspace.asRelativePath(uri, false);
  return GIT_REFS.test(relative) || !/(?:^|\/)(?:node_modules|\.git)(?:\/|$)/.test(relative);
}

/** A folder that is made, moved or deleted is reported alone, without the files in it. */
function matters(uri: vscode.Uri, mayBeFolder: boolean): boolean {
  const relative = vscode.workspace.asRelativePath(uri, false);
  if (/(?:^|\/)(?:node_modules|\.git)\//.test(relative)) return GIT_STATE.test(relative);
  return mayBeFolder || dialectOf(uri.path) !== undefined || TEMPLATE.test(uri.path) || SHAPES_PROJECT.test(uri.path);
}

/** Says when the project may have changed. The engine finds out what did, so a false alarm costs one walk. */
export class ProjectWatcher implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly treeChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeWorkTree = this.treeChanged.event;
  private readonly treeDelay = new Delay(SETTLE_MS, () => this.treeChanged.fire());
  private readonly listeners: vscode.Disposable[];
  private readonly delay = new Delay(SETTLE_MS, () => this.changed.fire());

  constructor() {
    const files = vscode.workspace.createFileSystemWatcher('**/*');
    let focused = vscode.window.state.focused;
    const hear = (mayBeFolder: boolean) => (uri: vscode.Uri) => {
      if (matters(uri, mayBeFolder)) this.fireSoon();
      else if (mattersToGit(uri)) this.treeDelay.start();
    };
    this.listeners = [
      files,
      files.onDidChange(hear(false)),
      files.onDidCreate(hear(true)),
      files.onDidDelete(hear(true)),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => matters(uri, false) && this.fireSoon()),
      // No watcher sees the git folder of a worktree, or of a repository above the workspace.
      vscode.window.onDidChangeWindowState((state) => {
        if (state.focused && !focused) this.fireSoon();
        focused = state.focused;
      }),
    ];
  }

  /** The wait is not renewed by later changes, or a build that never stops writing would put it off for ever. */
  fireSoon(): void {
    this.delay.start();
    this.treeDelay.start();
  }

  dispose(): void {
    vscode.Disposable.from(this.delay, this.changed, this.treeDelay, this.treeChanged, ...this.listeners).dispose();
  }
}

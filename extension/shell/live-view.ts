import * as vscode from 'vscode';
import type { Task } from '../../engine';
import { explain, logError } from './commands';
import { RowTree, type Row } from './row-tree';
import { setContext, type Services } from './services';
import { SingleJob } from './single-job';

export interface Content {
  rows: Row[];
  description?: string;
}

/** A view that a command opens, and that then follows the project for as long as it is in sight. */
export class LiveView {
  private readonly tree: RowTree;
  private readonly job: SingleJob;
  private content?: (task: Task) => Promise<Content>;
  private outdated = false;

  constructor(
    private readonly services: Services,
    private readonly name: string,
    onDidChange = services.onDidChangeProject,
  ) {
    this.tree = new RowTree(services, name);
    this.job = new SingleJob(
      (signal) => this.draw(signal),
      (error) => {
        logError(services, error);
        this.tree.show([], { message: explain(error) });
      },
    );
    services.context.subscriptions.push(
      this.job,
      onDidChange(() => this.refresh()),
      this.tree.view.onDidChangeVisibility(() => this.outdated && this.refresh()),
    );
  }

  /** `waiting` stands in the view until the first content is there. */
  async open(waiting: string, content: (task: Task) => Promise<Content>): Promise<void> {
    this.content = content;
    this.outdated = false;
    this.tree.show([], { message: waiting });
    await Promise.all([this.job.restart(), this.tree.reveal()]);
  }

  /** Puts the view back as it was before a reload. It takes no focus, and does no work until it is in sight. */
  async restore(waiting: string, content: (task: Task) => Promise<Content>): Promise<void> {
    this.content = content;
    this.tree.show([], { message: waiting });
    this.refresh();
    await setContext(`${this.name}.shown`, true);
  }

  close(): Promise<void> {
    this.content = undefined;
    this.job.dispose();
    return this.tree.hide();
  }

  private refresh(): void {
    this.outdated = !this.tree.view.visible;
    if (!this.outdated) void this.job.request();
  }

  private async draw(signal: AbortSignal): Promise<void> {
    const { content } = this;
    if (!content) return;
    const location = { viewId: `faultline.${this.name}` };
    const follow = this.services.places.now();
    // Content takes several calls, and new text between two of them would mix the lines of two versions.
    const typing = this.services.unsaved.onDidSend(() => signal.aborted || this.refresh());
    const { rows, description } = await vscode.window.withProgress({ location }, () =>
      content({ signal }).finally(() => typing.dispose()),
    );
    signal.throwIfAborted();
    this.tree.show(rows, { description, follow });
  }
}

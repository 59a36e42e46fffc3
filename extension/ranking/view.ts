import * as vscode from 'vscode';
import { plural, type GroupRow, type RankingPage } from '../../engine';
import { explain, logError } from '../shell/commands';
import { isLikely } from '../shell/finding-list';
import { moreRow, RowTree, warningRow, type Row } from '../shell/row-tree';
import { setContext, type Services } from '../shell/services';
import { SingleJob } from '../shell/single-job';
import { dotted } from '../shell/text';
import { fileRows, groupRow, leftOutRow, notAnalysedRow, toolingRow } from './rows';

/** VS Code converts every row on the extension host's thread, so a list grows a page at a time. */
const PAGE_ROWS = 100;
const REDRAW_WHILE_LOADING_MS = 1000;

/** The files of all the workspace's folders, riskiest first. It does no work while it is out of sight. */
export class RankingTree implements vscode.Disposable {
  private readonly tree: RowTree;
  private readonly loading: SingleJob;
  private readonly drawing: SingleJob;
  /** How many rows are shown, by group. The top level has none. */
  private readonly limits = new Map<string | undefined, number>();
  private readonly listeners: vscode.Disposable[];
  private outdated = true;
  private notAnalysed: string[] = [];
  /** The files of the findings that the rows count. */
  private counted = '';

  constructor(private readonly services: Services) {
    this.tree = new RowTree(services, 'ranking');
    const showError = (error: unknown): void => {
      logError(services, error);
      this.tree.show([], { message: `The ranking failed: ${explain(error)} Refresh to try again.` });
    };
    this.loading = new SingleJob((signal) => this.load(signal), showError);
    this.drawing = new SingleJob((signal) => this.draw(signal), showError);
    this.listeners = [
      this.tree.view.onDidChangeVisibility(() => this.outdated && this.refresh()),
      services.onDidChangeProject(() => this.refresh()),
      services.unsaved.onDidSend(({ uri }) => this.notAnalysed.includes(uri.fsPath) && this.refresh()),
      services.findings.onDidChange(() => this.counted !== this.filesOfFindings() && this.recount()),
      services.preferences.onDidChange(() => {
        this.limits.clear();
        this.loading.dispose();
        this.refresh();
      }),
    ];
    this.refresh();
  }

  refresh(): void {
    this.outdated = !this.tree.view.visible;
    if (!this.outdated) void this.loading.request();
  }

  dispose(): void {
    vscode.Disposable.from(this.loading, this.drawing, ...this.listeners).dispose();
  }

  private filesOfFindings(): string {
    return this.services.findings
      .all()
      .filter(isLikely)
      .map(({ file }) => file)
      .sort()
      .join('\n');
  }

  private recount(): void {
    if (this.tree.view.visible) void this.drawing.request();
    else this.outdated = true;
  }

  private async load(signal: AbortSignal): Promise<void> {
    const { engine, preferences, log } = this.services;
    const started = Date.now();
    let drawn = 0;
    const onProgress = (): void => {
      if (Date.now() - drawn < REDRAW_WHILE_LOADING_MS) return;
      drawn = Date.now();
      void this.drawing.request();
    };
    await vscode.window.withProgress({ location: { viewId: 'faultline.ranking' } }, async () => {
      await engine.call('loadRanking', preferences.value, { signal, onProgress });
      await this.drawing.request();
    });
    log.debug(`Brought the ranking up to date in ${Date.now() - started} ms.`);
  }

  private async draw(signal: AbortSignal): Promise<void> {
    const page = await this.page(undefined, signal);
    this.notAnalysed = page.notAnalysed.map(({ file }) => vscode.Uri.file(file).fsPath);
    this.counted = this.filesOfFindings();
    const { ranked, pending, notAnalysedTotal, skipped, warnings } = page;
    const empty = ranked + pending + notAnalysedTotal + warnings.length === 0;
    await setContext('ranking.empty', empty ? (skipped.tests ? 'onlyTests' : 'noSource') : undefined);
    if (empty) return this.tree.show([]);
    const order = this.services.preferences.value.order === 'priority' ? 'By priority' : 'By risk density';
    this.tree.show([...warnings.map(warningRow), ...notAnalysedRow(page), ...this.rows(page), ...leftOutRow(page)], {
      // Not the view's description, which VS Code hides while this is the only view.
      message: dotted(order, pending > 0 ? `${ranked} of ${ranked + pending} so far` : plural(ranked, 'file')),
    });
  }

  private page(group: string | undefined, signal?: AbortSignal): Promise<RankingPage> {
    const { engine, preferences } = this.services;
    const limit = this.limits.get(group) ?? PAGE_ROWS;
    return engine.call('rankingPage', { ...preferences.value, group, limit }, { signal });
  }

  private rows({ files, groups, tooling, total }: RankingPage, group?: string): Row[] {
    const inside =
      ({ folder }: GroupRow): Row['children'] =>
      async () =>
        this.rows(await this.page(folder), folder);
    const rows = [
      ...groups.map((row) => groupRow(this.services, row, inside(row))),
      ...fileRows(this.services, files, this.services.findings.all().filter(isLikely)),
    ];
    const showMore = (): void => {
      this.limits.set(group, rows.length + PAGE_ROWS);
      void this.drawing.request();
    };
    const noun = groups.length > 0 ? this.services.preferences.value.groupBy : 'file';
    return [
      ...rows,
      ...moreRow(total - rows.length, noun, showMore),
      ...(tooling && !group ? [toolingRow(tooling, inside(tooling))] : []),
    ];
  }
}

import * as vscode from 'vscode';
import { plural } from '../../engine';
import { Delay, track } from './activity';
import { explain, logError } from './commands';
import { openCommand, type Place } from './navigation';
import { setContext, type Services } from './services';
import { inertMessage, oneLine } from './text';

/** A row of any of our views. All its text is shown as it stands. */
export interface Row {
  label: string;
  description?: string;
  tooltip?: string;
  icon?: vscode.TreeItem['iconPath'];
  /** Tells it from its siblings from one refresh to the next, so that it stays open. Default: the label. */
  key?: string;
  /** Chooses the row's menu in package.json, as `faultline.<kind>`. */
  kind?: 'file' | 'symbol' | 'verdict' | 'failure' | 'dismissed';
  /** What the menu's commands act on, and where a click goes unless there is a `command`. */
  place?: Place;
  command?: vscode.Command;
  children?: Row[] | (() => Row[] | Promise<Row[]>);
  expanded?: boolean;
}

export const icon = (name: string, color?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(name, color === undefined ? undefined : new vscode.ThemeColor(color));

export const WARNING_COLOR = 'problemsWarningIcon.foreground';
export const ERROR_COLOR = 'problemsErrorIcon.foreground';

/** A remark among the rows, such as what an answer leaves out. */
export const noteRow = (text: string): Row => ({ label: text, tooltip: text, icon: icon('info') });

export const warningRow = (text: string): Row => ({ label: text, tooltip: text, icon: icon('warning', WARNING_COLOR) });

/** A heading with its count; nothing if it has no rows. */
export function section(label: string, rows: Row[], rest: Partial<Row> = {}): Row[] {
  return rows.length > 0 ? [{ label, description: String(rows.length), children: rows, expanded: true, ...rest }] : [];
}

/** What a click on a row does, where no command does it. */
export const action = (run: () => unknown): vscode.Command => ({
  command: 'faultline.runRowAction',
  title: 'Open',
  arguments: [run],
});

/** Ends a list that was cut. */
export function moreRow(hidden: number, noun: string, showMore: () => void): Row[] {
  if (hidden <= 0) return [];
  const command = action(showMore);
  return [{ label: 'Show more', description: `${plural(hidden, noun)} left`, icon: icon('ellipsis'), command }];
}

/** VS Code holds a change to a tree back for this long, and then replaces the rows and their commands. */
const TREE_DEBOUNCE_MS = 200;

/** The view `faultline.<name>`, showing rows. */
export class RowTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly ids = new WeakMap<Row, string>();
  private readonly redraw = new Delay(TREE_DEBOUNCE_MS);
  private rows: Row[] = [];

  constructor(
    private readonly services: Services,
    private readonly name: string,
  ) {
    this.view = vscode.window.createTreeView(`faultline.${name}`, { treeDataProvider: this });
    services.context.subscriptions.push(this);
  }

  /** With no rows and no message, the view shows its welcome text. */
  show(rows: Row[], { description, message }: { description?: string; message?: string } = {}): void {
    this.rows = rows;
    this.view.description = description;
    this.view.message = message && inertMessage(message);
    this.changed.fire();
    this.redraw.restart();
  }

  /** Brings out a view that is hidden until it has something to show. */
  async reveal(): Promise<void> {
    await setContext(`${this.name}.shown`, true);
    await vscode.commands.executeCommand(`faultline.${this.name}.focus`);
  }

  async hide(): Promise<void> {
    this.show([]);
    await setContext(`${this.name}.shown`, false);
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    const rows = await track(this.childrenOf(parent ?? { children: this.rows }));
    const seen = new Map<string, number>();
    for (const row of rows) {
      const key = row.key ?? row.label;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      this.ids.set(row, `${(parent && this.ids.get(parent)) ?? ''}/${key}#${seen.get(key)}`);
    }
    return rows;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const opens = typeof row.children === 'function' || Boolean(row.children?.length);
    const label = oneLine(row.label);
    const description = row.description && oneLine(row.description);
    return {
      id: this.ids.get(row),
      label,
      description,
      tooltip: row.tooltip,
      iconPath: row.icon,
      contextValue: row.kind && `faultline.${row.kind}`,
      command: row.command ?? (row.place && openCommand(row.place)),
      collapsibleState: opens ? (row.expanded ? Expanded : Collapsed) : None,
      accessibilityInformation: { label: description ? `${label}, ${description}` : label },
    };
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.redraw, this.changed).dispose();
  }

  private async childrenOf({ children = [] }: Pick<Row, 'children'>): Promise<Row[]> {
    try {
      return typeof children === 'function' ? await children() : children;
    } catch (error) {
      logError(this.services, error);
      return [warningRow(explain(error))];
    }
  }
}

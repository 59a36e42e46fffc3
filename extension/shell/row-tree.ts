import * as vscode from 'vscode';
import { plural } from '../../engine';
import { Delay, track } from './activity';
import { explain, logError } from './commands';
import type { FindingRef } from './finding-list';
import { openCommand, shortPlace, type Place } from './navigation';
import { unmoved, type Follow } from './places';
import { setContext, type Services } from './services';
import { inertMessage, oneLine, quoted } from './text';

/** A row of any of our views. All its text is shown as it stands. */
export interface Row {
  label: string;
  description?: string;
  tooltip?: string;
  icon?: vscode.TreeItem['iconPath'];
  /** Tells it from its siblings from one refresh to the next, so that it stays open. Default: the label. */
  key?: string;
  /** Chooses the row's menu in package.json, as `faultline.<kind>`. */
  kind?: 'file' | 'symbol' | 'tests' | 'detected' | 'verdict' | 'cause' | 'quiet' | 'failure' | 'dismissed' | 'event';
  /** What the menu's commands act on, and where a click goes unless there is `opens` or a `command`. It follows typing. */
  place?: Place;
  opens?: Place;
  finding?: FindingRef;
  command?: vscode.Command;
  children?: Row[] | (() => Row[] | Promise<Row[]>);
  expanded?: boolean;
}

export const icon = (name: string, color?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(name, color === undefined ? undefined : new vscode.ThemeColor(color));

export const WARNING_COLOR = 'problemsWarningIcon.foreground';
export const ERROR_COLOR = 'problemsErrorIcon.foreground';

/** A remark among the rows, such as what an answer leaves out. */
export const noteRow = (text: string): Row => ({ label: quoted(text), tooltip: quoted(text), icon: icon('info') });

export const warningRow = (text: string): Row => ({ ...noteRow(text), icon: icon('warning', WARNING_COLOR) });

/** A heading with its count; nothing if it has no rows. */
export function section(label: string, rows: Row[], rest: Partial<Row> = {}): Row[] {
  return rows.length > 0 ? [{ label, description: String(rows.length), children: rows, expanded: true, ...rest }] : [];
}

const FIRST_ROWS = 10;

/** The first rows, with the rest folded into one. `omitted` counts those that the engine did not give. */
export function cutRows(rows: Row[], omitted = 0): Row[] {
  const unlisted = omitted > 0 ? [noteRow(`and ${omitted} more, not listed`)] : [];
  if (rows.length <= FIRST_ROWS + 1) return [...rows, ...unlisted];
  const children = [...rows.slice(FIRST_ROWS), ...unlisted];
  const label = `${rows.length - FIRST_ROWS + omitted} more`;
  return [...rows.slice(0, FIRST_ROWS), { key: 'more', label, icon: icon('ellipsis'), children }];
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

const hasChildren = ({ children }: Row): boolean => typeof children === 'function' || Boolean(children?.length);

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
  private follow = unmoved;
  /** The rows that VS Code has asked for, each with its places as the engine gave them. */
  private origins = new Map<Row, Pick<Row, 'place' | 'opens'> & { follow: Follow; drawn?: string }>();
  /** Children that took a call, so that a redraw takes none. */
  private loaded = new Map<Row, Promise<{ rows: Row[]; follow: Follow }>>();

  constructor(
    private readonly services: Services,
    private readonly name: string,
  ) {
    this.view = vscode.window.createTreeView(`faultline.${name}`, { treeDataProvider: this });
    const followTyping = (): void => {
      if ([...this.origins].some(([row, { drawn }]) => drawn !== this.linesOf(row))) this.draw();
    };
    services.context.subscriptions.push(this, services.unsaved.onDidSend(followTyping));
  }

  /**
   * With no rows and no message, the view shows its welcome text. `follow` is `places.now()` from before the engine was
   * asked for the rows. The default suits an answer that came at once.
   */
  show(rows: Row[], options: { description?: string; message?: string; follow?: Follow } = {}): void {
    const { description, message, follow = this.services.places.now() } = options;
    Object.assign(this, { rows, follow, origins: new Map(), loaded: new Map() });
    this.view.description = description;
    this.view.message = message && inertMessage(message);
    this.draw();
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
    const { rows, follow } = await track(this.childrenOf(parent));
    const seen = new Map<string, number>();
    for (const row of rows) {
      if (!this.origins.has(row)) this.origins.set(row, { place: row.place, opens: row.opens, follow });
      // VS Code keeps the state of an id that it knows, so a row that gains its first children would stay closed.
      const key = `${row.key ?? row.label}${hasChildren(row) ? '+' : ''}`;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      this.ids.set(row, `${(parent && this.ids.get(parent)) ?? ''}/${key}#${seen.get(key)}`);
    }
    return rows;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const origin = this.origins.get(row);
    if (origin) origin.drawn = this.linesOf(row);
    const [given, target] = [origin?.opens ?? origin?.place, row.opens ?? row.place];
    const worded = (text: string): string =>
      oneLine(given && target ? text.replace(shortPlace(given), () => shortPlace(target)) : text);
    const label = worded(row.label);
    const description = row.description && worded(row.description);
    return {
      id: this.ids.get(row),
      label,
      description,
      tooltip: row.tooltip,
      iconPath: row.icon,
      contextValue: row.kind && `faultline.${row.kind}`,
      command: row.command ?? (target && openCommand(target)),
      collapsibleState: hasChildren(row) ? (row.expanded ? Expanded : Collapsed) : None,
      accessibilityInformation: { label: description ? `${label}, ${description}` : label },
    };
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.redraw, this.changed).dispose();
  }

  private draw(): void {
    this.changed.fire();
    this.redraw.restart();
  }

  /** Brings a row's places up to date, and gives their lines. */
  private linesOf(row: Row): string {
    const { place, opens, follow = unmoved } = this.origins.get(row) ?? { ...row, follow: undefined };
    Object.assign(row, { place: place && follow(place), opens: opens && follow(opens) });
    return `${row.place?.line} ${row.opens?.line}`;
  }

  private async childrenOf(parent?: Row): Promise<{ rows: Row[]; follow: Follow }> {
    if (!parent) return { rows: this.rows, follow: this.follow };
    const { children = [] } = parent;
    if (typeof children !== 'function')
      return { rows: children, follow: this.origins.get(parent)?.follow ?? this.follow };
    const load = async (): Promise<{ rows: Row[]; follow: Follow }> => {
      this.services.unsaved.flush();
      const follow = this.services.places.now();
      try {
        return { rows: await children(), follow };
      } catch (error) {
        logError(this.services, error);
        return { rows: [warningRow(explain(error))], follow };
      }
    };
    const loading = this.loaded.get(parent) ?? load();
    this.loaded.set(parent, loading);
    return loading;
  }
}

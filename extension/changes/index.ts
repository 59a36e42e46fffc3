import * as vscode from 'vscode';
import { InputError, type Task } from '../../engine';
import { explain, registerCommand } from '../shell/commands';
import { LiveView, type Content } from '../shell/live-view';
import { icon, noteRow, warningRow, type Row } from '../shell/row-tree';
import { rootName, workspaceRoots, type Services } from '../shell/services';
import { requireRoots, requireTrust } from '../shell/targets';
import { baseOf, chooseBase } from '../shell/choose-base';
import { ChangeRows } from './rows';

const MAX_ROWS = 500;
const IS_OPEN = 'changes.open';

async function folderRows(services: Services, root: string, task: Task): Promise<Row[]> {
  const input = { directory: root, base: baseOf(services, root), limit: MAX_ROWS };
  try {
    const follow = services.places.now();
    return new ChangeRows(
      services,
      { ...(await services.engine.call('analyze_changes', input, task)), root },
      follow,
    ).all();
  } catch (error) {
    // One folder without git, or with a base that is gone, must not hide the others.
    if (error instanceof InputError && workspaceRoots().length > 1) return [warningRow(explain(error))];
    throw error;
  }
}

async function content(services: Services, task: Task): Promise<Content> {
  const roots = workspaceRoots();
  const since = (root: string): string => `since ${baseOf(services, root)}`;
  const [only] = roots;
  if (only && roots.length === 1) return { rows: await folderRows(services, only, task), description: since(only) };
  const rows: Row[] = [];
  for (const root of roots) {
    const own = await folderRows(services, root, task);
    const children = own.length > 0 ? own : [noteRow('No changes')];
    rows.push({
      key: root,
      label: rootName(root),
      description: since(root),
      icon: icon('root-folder'),
      children,
      expanded: true,
    });
  }
  return { rows };
}

export function registerChanges(services: Services): void {
  const { workspaceState } = services.context;
  const view = new LiveView(services, 'changes', services.onDidChangeWorkTree);
  const compare = (task: Task): Promise<Content> => content(services, task);
  const show = async (): Promise<void> => {
    requireRoots();
    requireTrust('Reading changes from git');
    await Promise.all([view.open('Comparing…', compare), workspaceState.update(IS_OPEN, true)]);
  };
  if (workspaceState.get(IS_OPEN) && vscode.workspace.isTrusted) void view.restore('Comparing…', compare);
  registerCommand(services, 'showChanges', show);
  registerCommand(services, 'chooseBase', async () => (await chooseBase(services)) && show());
  registerCommand(services, 'closeChanges', () =>
    Promise.all([view.close(), workspaceState.update(IS_OPEN, undefined)]),
  );
}

import * as vscode from 'vscode';
import { plural } from '../../engine';
import { registerCommand } from '../shell/commands';
import { isLikely } from '../shell/finding-list';
import { unmoved } from '../shell/places';
import { RowTree } from '../shell/row-tree';
import { setContext, type Services } from '../shell/services';
import { registerActions } from './actions';
import { registerProblems } from './problems';
import { findingRows } from './rows';
import { registerThread } from './thread';

/** The Findings view. Its id is from the time when it listed predictions only. */
function registerView(services: Services): void {
  const list = services.findings;
  const tree = new RowTree(services, 'predictions');
  let [filter, showDismissed, drawn] = ['', false, ''];

  const messageFor = (hasRows: boolean, hasFindings: boolean): string | undefined => {
    if (!list.project) return 'Checking the project…';
    if (filter) return `${hasRows ? 'Filtered by' : 'Nothing matches'} "${filter}".`;
    if (hasFindings || !hasRows) return undefined;
    return `No likely failure is open in ${plural(list.project.checked, 'file')}.`;
  };
  const draw = (): void => {
    const all = list.all();
    const count = all.filter(isLikely).length;
    const rows = findingRows(list, filter, showDismissed);
    const message = messageFor(rows.length > 0, count > 0);
    const empty = all.length > 0 ? 'dismissed' : list.project?.checked ? 'clean' : 'noSource';
    // A click on a row that is being replaced is lost.
    const state = JSON.stringify([rows, message, count, empty]);
    if (state === drawn) return;
    drawn = state;
    tree.show(rows, { message, follow: unmoved });
    tree.view.badge = count > 0 ? { value: count, tooltip: plural(count, 'likely failure') } : undefined;
    void setContext('predictions.empty', empty);
    void setContext('predictions.shown', list.saved.findings.length + list.saved.quiet.length + list.failures.size > 0);
  };
  const setFilter = (text: string): Promise<void> => {
    filter = text.trim();
    draw();
    return setContext('predictions.filtered', filter !== '');
  };
  const askForFilter = async (): Promise<void> => {
    const before = filter;
    const typed = await vscode.window.showInputBox({
      title: 'Filter Findings',
      prompt: 'Words of a path, a reason or a detector',
      value: filter,
      validateInput: (text) => void setFilter(text),
    });
    await setFilter(typed ?? before);
  };
  const setShowDismissed = (shown: boolean): Promise<void> => {
    showDismissed = shown;
    draw();
    return setContext('showDismissed', shown);
  };
  const followIfVisible = (): unknown => tree.view.visible && list.followProject();
  draw();
  followIfVisible();
  services.context.subscriptions.push(list.onDidChange(draw), tree.view.onDidChangeVisibility(followIfVisible));
  registerCommand(services, 'filterFindings', async (text?: unknown) => {
    await vscode.commands.executeCommand('faultline.predictions.focus');
    await (typeof text === 'string' ? setFilter(text) : askForFilter());
  });
  registerCommand(services, 'clearFilter', () => setFilter(''));
  registerCommand(services, 'showDismissed', () => setShowDismissed(true));
  registerCommand(services, 'hideDismissed', () => setShowDismissed(false));
}

export function registerFindings(services: Services): void {
  registerView(services);
  registerProblems(services);
  registerThread(services);
  registerActions(services);
}

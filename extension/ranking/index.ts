import * as vscode from 'vscode';
import { registerCommand } from '../shell/commands';
import { setContext, type Services } from '../shell/services';
import { RankingTree } from './view';

const GROUPINGS = [
  { groupBy: 'none', label: 'Nothing', detail: 'One list of all files' },
  { groupBy: 'package', label: 'Package', detail: 'By the nearest package.json' },
  { groupBy: 'folder', label: 'Folder', detail: 'By the folder that holds each file' },
] as const;

async function chooseGrouping({ preferences }: Services): Promise<void> {
  const items = GROUPINGS.map((item) => ({
    ...item,
    description: item.groupBy === preferences.value.groupBy ? 'current' : undefined,
  }));
  const choice = await vscode.window.showQuickPick(items, { title: 'Group the Ranking By' });
  if (choice) await preferences.set({ groupBy: choice.groupBy });
}

export function registerRanking(services: Services): void {
  const { context, preferences } = services;
  const showSwitches = (): void => {
    void setContext('order', preferences.value.order);
    void setContext('includeTests', preferences.value.includeTests);
  };
  showSwitches();
  context.subscriptions.push(new RankingTree(services), preferences.onDidChange(showSwitches));
  registerCommand(services, 'orderByPriority', () => preferences.set({ order: 'priority' }));
  registerCommand(services, 'orderByDensity', () => preferences.set({ order: 'riskDensity' }));
  registerCommand(services, 'showTests', () => preferences.set({ includeTests: true }));
  registerCommand(services, 'hideTests', () => preferences.set({ includeTests: false }));
  registerCommand(services, 'groupBy', () => chooseGrouping(services));
}

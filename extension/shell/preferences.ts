import * as vscode from 'vscode';
import type { RankingView } from '../../engine';

const KEY = 'ranking';
const INITIAL: RankingView = { order: 'riskDensity', includeTests: false, groupBy: 'none' };

/** How the ranking is shown. It is remembered for each workspace, and not written into the project's settings. */
export class Preferences implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly state: vscode.Memento) {}

  get value(): RankingView {
    return { ...INITIAL, ...this.state.get<Partial<RankingView>>(KEY) };
  }

  async set(change: Partial<RankingView>): Promise<void> {
    const saved = this.state.update(KEY, { ...this.value, ...change });
    this.changed.fire();
    await saved;
  }

  dispose(): void {
    this.changed.dispose();
  }
}

import * as vscode from 'vscode';
import type { ImpactNode } from '../../engine';
import { registerCommand } from '../shell/commands';
import { LiveView } from '../shell/live-view';
import type { Place } from '../shell/navigation';
import type { Services } from '../shell/services';
import { sourcePlace, type Target } from '../shell/targets';
import { labelOf, subjectRow } from './rows';

/** The editor's menu and the explorer's both pass a file. Only the explorer's adds its selection. */
function placeOf(target: Target, explorerSelection: unknown): Place & { word?: string } {
  const place = sourcePlace(target);
  const editor = vscode.window.activeTextEditor;
  const isRow = target !== undefined && !(target instanceof vscode.Uri);
  if (isRow || Array.isArray(explorerSelection) || editor?.document.uri.fsPath !== place.file) return place;
  const { document, selection } = editor;
  const word = document.getWordRangeAtPosition(selection.active, /[\p{ID_Continue}$#]+/u);
  return { ...place, line: selection.active.line + 1, word: word && document.getText(word) };
}

export function registerImpact(services: Services): void {
  const view = new LiveView(services, 'impact');
  registerCommand(services, 'showImpact', (target: Target, explorerSelection?: unknown) => {
    const place = placeOf(target, explorerSelection);
    // The place is read once: later it may hold something else, while the symbol has only moved.
    let subjects: ImpactNode[] | undefined;
    return view.open('Reading the calls and imports…', async (task) => {
      subjects = await (subjects
        ? Promise.all(subjects.map((node) => services.engine.call('currentImpactNode', node, task)))
        : services.engine.call('impactSubjects', place, task));
      const rows = await Promise.all(subjects.map((node) => subjectRow(services, node, task)));
      return { rows, description: [...new Set(subjects.map(labelOf))].join(', ') };
    });
  });
  registerCommand(services, 'closeImpact', () => view.close());
}

import * as vscode from 'vscode';
import { plural } from '../../engine';
import { describeScore, shortScore } from '../shell/heat';
import type { Services } from '../shell/services';
import { onDidChangeSettings, setting } from '../shell/settings';
import { capitalized, lines, quoted } from '../shell/text';
import type { Analysis, OpenFiles } from './open-files';

function label({ marks, problem, gaps }: Analysis): string {
  if (!marks) return problem ? '$(warning) Risk unknown' : '$(loading~spin) Risk';
  const sign = problem || gaps.length > 0 ? 'warning' : setting('marks.enabled') ? 'pulse' : 'eye-closed';
  return `$(${sign}) Risk ${shortScore(marks.score)}`;
}

function explanation({ marks, problem, gaps }: Analysis): string {
  if (!marks) return problem ? `Faultline could not score this file. ${problem}` : 'Faultline is analysing this file.';
  return lines(
    `Faultline: this file's risk density is ${describeScore(marks.score)}.`,
    marks.reasons.length > 0 && `${capitalized(marks.reasons.join(', '))}.`,
    problem && `That is from the last text that parsed. ${problem}`,
    marks.omittedFunctions > 0 &&
      `The riskiest functions are marked, and ${plural(marks.omittedFunctions, 'other')} not.`,
    ...gaps.map(quoted),
    `Click to ${setting('marks.enabled') ? 'hide' : 'show'} the marks.`,
  );
}

/** The current file's density, so that a file without marks is seen to be calm and not merely unread. */
export function registerStatusBar({ context }: Services, files: OpenFiles): void {
  const item = vscode.window.createStatusBarItem('risk', vscode.StatusBarAlignment.Right, 101);
  item.name = 'Faultline Risk Density';
  item.command = 'faultline.toggleMarks';
  const draw = (): void => {
    const document = vscode.window.activeTextEditor?.document;
    const analysis = document && files.get(document);
    if (!analysis) return item.hide();
    item.text = label(analysis);
    item.tooltip = explanation(analysis);
    item.accessibilityInformation = { label: item.tooltip };
    item.show();
  };
  draw();
  context.subscriptions.push(
    item,
    files.onDidChange(draw),
    vscode.window.onDidChangeActiveTextEditor(draw),
    onDidChangeSettings(draw),
  );
}

import * as vscode from 'vscode';
import { SCORE_WORDS } from '../../engine';

const [SEVERE, HIGH, MODERATE, LOW] = SCORE_WORDS;

/** The marks differ in their number of bars, so that colour is never the only sign. */
export const HEATS = [
  { level: 'severe', ...SEVERE },
  { level: 'high', ...HIGH },
  { level: 'moderate', ...MODERATE },
  { level: 'low', ...LOW },
] as const;

export type Heat = (typeof HEATS)[number];

export const heatOf = (score: number): Heat => HEATS.find(({ from }) => score >= from) ?? HEATS[3];

export const formatScore = (score: number): string => score.toFixed(2);

/** "0.62 (high)". */
export const describeScore = (score: number): string => `${formatScore(score)} (${heatOf(score).word})`;

/** "high 0.62", for a narrow row. */
export const shortScore = (score: number): string => `${heatOf(score).word} ${formatScore(score)}`;

export function heatIcon(context: vscode.ExtensionContext, score: number): { light: vscode.Uri; dark: vscode.Uri } {
  const file = (theme: string): vscode.Uri =>
    vscode.Uri.joinPath(context.extensionUri, 'media', 'heat', `${heatOf(score).level}-${theme}.svg`);
  return { light: file('light'), dark: file('dark') };
}

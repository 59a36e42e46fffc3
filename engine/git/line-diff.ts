import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Git } from './git';

export interface Hunk {
  /** The 1-based line of its first row in each version. */
  oldLine: number;
  newLine: number;
  /** Each starts with a space, `-` or `+`. */
  rows: string[];
}

export function parseHunks(diff: string): Hunk[] {
  const hunks: Hunk[] = [];
  for (const row of diff.split('\n')) {
    const [, oldLine, noOld, newLine, noNew] = /^@@ -(\d+)(?:(,0)|,\d+)? \+(\d+)(?:(,0)|,\d+)? @@/.exec(row) ?? [];
    // An empty side is numbered by the line before it.
    if (oldLine)
      hunks.push({ oldLine: Number(oldLine) + (noOld ? 1 : 0), newLine: Number(newLine) + (noNew ? 1 : 0), rows: [] });
    else if (/^[ +-]/.test(row)) hunks.at(-1)?.rows.push(row);
  }
  return hunks;
}

/** Compares two texts, either of which may exist only in memory. */
export async function diffTexts(git: Git, before: string, after: string, contextLines: number): Promise<Hunk[]> {
  if (before === after) return [];
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'faultline-diff-'));
  try {
    fs.writeFileSync(path.join(folder, 'old'), before);
    fs.writeFileSync(path.join(folder, 'new'), after);
    const { stdout, status, failure } = await git.compareIn(folder, contextLines);
    if (failure !== undefined && status !== 1) throw git.error(failure);
    return parseHunks(stdout.toString());
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** For each line of the new text, the line it had in the old one, or 0 if it is new. Index 0 is line 1. */
export function oldLineNumbers(hunks: readonly Hunk[], newLineCount: number): number[] {
  const numbers: number[] = [];
  let old = 1;
  for (const { newLine, rows } of hunks) {
    while (numbers.length < Math.min(newLine - 1, newLineCount)) numbers.push(old++);
    for (const row of rows) {
      if (row.startsWith('-')) old++;
      else numbers.push(row.startsWith('+') ? 0 : old++);
    }
  }
  while (numbers.length < newLineCount) numbers.push(old++);
  return numbers;
}

/** The lines of the new text that were added, and those before which something was removed. */
export function touchedLines(hunks: readonly Hunk[]): number[] {
  const lines = new Set<number>();
  for (const { newLine, rows } of hunks) {
    let line = newLine;
    for (const row of rows) {
      if (!row.startsWith(' ')) lines.add(line);
      if (!row.startsWith('-')) line++;
    }
  }
  return [...lines];
}

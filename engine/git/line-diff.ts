import { diffArrays } from 'diff';
import { slideChanges, type Side } from './slide-changes';

export interface Hunk {
  /** The 1-based line of its first row in each version. */
  oldLine: number;
  newLine: number;
  /** Each starts with a space, `-` or `+`. */
  rows: string[];
}

/** The search costs edits × edits at best and edits × lines at worst. Past either bound, a changed stretch is replaced whole. */
const MAX_EDITS = 4000;
const MAX_COMPARISONS = 200_000_000;

/**
 * The lines from `start` to `end` that are worth matching. Git leaves out those that the other text lacks, and common
 * ones, such as a lone brace, that stand among many of those.
 */
function matchable(lines: readonly string[], other: readonly string[], start: number, end: number): number[] {
  const counts = new Map<string, number>();
  for (const line of other) counts.set(line, (counts.get(line) ?? 0) + 1);
  const common = Math.min(1024, 2 ** Math.ceil(Math.log2(lines.length + 1) / 2));
  const matches = lines.slice(start, end).map((line) => counts.get(line) ?? 0);
  const runFrom = (at: number, step: number): { absent: number; length: number } => {
    const run = { absent: 0, length: 1 };
    for (; run.length <= 100; run.length++) {
      const count = matches[at + run.length * step];
      if (count === 0) run.absent++;
      else if (count === undefined || count < common) break;
    }
    return run;
  };
  return matches.flatMap((count, at) => {
    if (count < common) return count > 0 ? start + at : [];
    const [up, down] = [runFrom(at, -1), runFrom(at, 1)];
    const lost = up.absent > 0 && down.absent > 0 && (up.absent + down.absent) * 4 > (up.length + down.length) * 3;
    return lost ? [] : start + at;
  });
}

function markChanges(before: string, after: string): [Side, Side] {
  const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const [a, b] = [linesOf(before), linesOf(after)];
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const sideOf = (lines: string[]): Side => ({
    lines,
    changed: new Uint8Array(lines.length).fill(1, head, lines.length - tail),
  });
  const [old, now] = [sideOf(a), sideOf(b)];
  const [inOld, inNew] = [matchable(a, b, head, a.length - tail), matchable(b, a, head, b.length - tail)];
  const maxEditLength = Math.min(MAX_EDITS, MAX_COMPARISONS / (inOld.length + inNew.length));
  const parts =
    diffArrays(
      inOld.map((at) => a[at]),
      inNew.map((at) => b[at]),
      { maxEditLength },
    ) ?? [];
  let [i, k] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed) {
      for (const at of inOld.slice(i, i + count)) old.changed[at] = 0;
      for (const at of inNew.slice(k, k + count)) now.changed[at] = 0;
    }
    if (!added) i += count;
    if (!removed) k += count;
  }
  slideChanges(old, now);
  slideChanges(now, old);
  return [old, now];
}

/** Compares two texts by line, and cuts the hunks where `git diff` would. */
export function diffTexts(before: string, after: string, contextLines: number): Hunk[] {
  const [old, now] = markChanges(before, after);
  const hunks: Hunk[] = [];
  const add = (mark: string, lines: readonly string[]): void => {
    for (const line of lines) hunks.at(-1)?.rows.push(mark + line.replace('\n', ''));
  };
  let shown = 0;
  for (let i = 0, k = 0; i < old.lines.length || k < now.lines.length; i++, k++) {
    if (!old.changed[i] && !now.changed[k]) continue;
    if (hunks.length === 0 || i - shown > 2 * contextLines) {
      add(' ', old.lines.slice(shown, shown + contextLines));
      shown = Math.max(0, i - contextLines);
      hunks.push({ oldLine: shown + 1, newLine: k - (i - shown) + 1, rows: [] });
    }
    add(' ', old.lines.slice(shown, i));
    while (old.changed[i]) add('-', old.lines.slice(i, ++i));
    while (now.changed[k]) add('+', now.lines.slice(k, ++k));
    shown = i;
  }
  add(' ', old.lines.slice(shown, shown + contextLines));
  return hunks;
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

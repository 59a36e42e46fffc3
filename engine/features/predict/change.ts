import type { Hunk } from '../../git/line-diff';
import { holds, linesIn, rangesOf, type Range } from './context/listing';
import { maskSecrets } from './model/secrets';

/** Lines that are gone since the base. They stood above the present line `before`. */
export interface Removal {
  before: number;
  lines: string[];
}

export interface Change {
  /** The file did not exist at the base. */
  isNew: boolean;
  added: Range[];
  removed: Removal[];
}

const MAX_REMOVED_CHARACTERS = 16_000;

export function changeOf(hunks: readonly Hunk[], isNew: boolean): Change {
  const added: number[] = [];
  const removed: Removal[] = [];
  for (const { newLine, rows } of isNew ? [] : hunks) {
    let line = newLine;
    for (const row of rows) {
      if (row.startsWith('+')) added.push(line++);
      else if (!row.startsWith('-')) line++;
      else if (removed.at(-1)?.before === line) removed.at(-1)?.lines.push(row.slice(1));
      else removed.push({ before: line, lines: [row.slice(1)] });
    }
  }
  return { isNew, added: rangesOf(added), removed };
}

/** True for a line that was added, or that stands next to where lines were removed and not replaced. */
export function isChanged({ isNew, added, removed }: Change, line: number): boolean {
  const replaced = (before: number): boolean => added.some(({ start }) => start === before);
  return (
    isNew ||
    added.some((range) => holds(range, line)) ||
    removed.some(({ before }) => (line === before || line === before - 1) && !replaced(before))
  );
}

/** The removed lines are masked in the text that they stood in, as the rest of a secret may not have changed. */
export async function maskedChange(change: Change, lines: readonly string[]): Promise<Change> {
  if (change.removed.length === 0) return change;
  const added = new Set(change.added.flatMap(linesIn));
  const old: string[] = [];
  let next = 1;
  const keepUpTo = (line: number): void => {
    for (; next < line; next++) if (!added.has(next)) old.push(lines[next - 1] ?? '');
  };
  const places = change.removed.map(({ before, lines: gone }) => {
    keepUpTo(before);
    for (const line of gone) old.push(line);
    return { before, start: old.length - gone.length, end: old.length };
  });
  keepUpTo(lines.length + 1);
  const masked = (await maskSecrets(old.join('\n'))).split('\n');
  return { ...change, removed: places.map(({ before, start, end }) => ({ before, lines: masked.slice(start, end) })) };
}

/** As many removed lines as may be sent, and the number of those left out. */
export function removalsToSend({ removed }: Change): { removals: Removal[]; omitted: number } {
  let room = MAX_REMOVED_CHARACTERS;
  const fits = (line: string): boolean => (room -= line.length + 1) >= 0;
  const removals = removed.map(({ before, lines }) => ({ before, lines: lines.filter(fits) }));
  const count = (list: Removal[]): number => list.reduce((sum, { lines }) => sum + lines.length, 0);
  return { removals: removals.filter(({ lines }) => lines.length > 0), omitted: count(removed) - count(removals) };
}

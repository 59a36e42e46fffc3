import fs from 'node:fs';
import path from 'node:path';
import { comparePaths, isInside, realPath, relativePath } from '../../../base/paths';
import type { Workspace } from '../../../store/workspace';
import { splitLines } from '../context/listing';
import type { Prediction } from '../quote-check';
import type { Verdict } from '../verdict';
import { isDismissed } from './dismissals';
import { latestUnder, sourceDigest, type Latest } from './latest';

/** One finding of a saved verdict. */
export interface Mark extends Omit<Prediction, 'dismissed'> {
  /** What `dismissVerdict` takes. */
  id: string;
  /** Its line as it read when reviewed, trimmed. */
  text: string;
  /** Where that text stands now. Null once the line itself was edited or removed. */
  currentLine: number | null;
  dismissed: boolean;
}

export interface SavedVerdict {
  /** Absolute. */
  file: string;
  verdict: Verdict;
  /** ISO 8601. */
  savedAt: string;
  /** The file, unsaved edits included, is no longer the text that was reviewed. */
  stale: boolean;
  /** All of its marks are. */
  dismissed: boolean;
  /** The strongest finding, then `verdict.findings`. A clean verdict has one, with no line. */
  marks: Mark[];
}

export const MAX_MARK_LENGTH = 400;

function nearestLine(lines: readonly string[], text: string, line: number): number | null {
  const reads = (at: number): boolean => lines[at - 1]?.trim().slice(0, MAX_MARK_LENGTH) === text;
  for (let distance = 0; distance <= Math.max(line, lines.length); distance++) {
    const found = [line + distance, line - distance].find(reads);
    if (found !== undefined) return found;
  }
  return null;
}

function describe({ verdict, savedAt, source, marks: saved }: Latest, file: string, now: string): SavedVerdict {
  const lines = splitLines(now);
  const marks = [verdict, ...(verdict.findings ?? [])].flatMap((finding, i): Mark[] => {
    const { pattern, score, line, reason, actionable, introduced } = finding;
    const mark = saved[i];
    if (!mark) return [];
    const currentLine = line === null ? null : nearestLine(lines, mark.text, line);
    const dismissed = isDismissed(mark.id);
    return [{ ...mark, pattern, score, line, reason, actionable, introduced, currentLine, dismissed }];
  });
  const stale = source !== sourceDigest(now);
  return { file, verdict, savedAt, stale, dismissed: marks.every((mark) => mark.dismissed), marks };
}

/** A model's verdict on the present text comes first, then the newest. */
function rank({ stale, verdict }: SavedVerdict): number {
  return stale ? 0 : verdict.viaProvider === 'local' ? 1 : 2;
}

/** One verdict for each file of the roots that has one and still exists, strongest first. */
export function listVerdicts(workspace: Workspace): { verdicts: SavedVerdict[]; unreadable: number } {
  const { records, unreadable } = latestUnder(workspace.roots.map((root) => realPath(root)));
  const best = new Map<string, SavedVerdict>();
  for (const root of workspace.roots) {
    const realRoot = realPath(root);
    const own = records
      .filter(({ file }) => isInside(realRoot, file))
      .sort((a, b) => comparePaths(b.savedAt, a.savedAt))
      .map((record) => ({ record, file: path.join(root, path.relative(realRoot, record.file)) }))
      .filter(({ file }) => workspace.rootOf(file) === root && fs.existsSync(file));
    if (own.length === 0) continue;
    const snapshot = workspace.snapshot(root, { wanted: own.map(({ file }) => file), reuseListing: true });
    for (const { record, file } of own) {
      const indexed = snapshot.files.get(relativePath(root, file));
      const text = indexed && snapshot.text(indexed).text;
      if (!indexed || text === undefined) continue;
      const saved = describe({ ...record, verdict: { ...record.verdict, file: indexed.path } }, file, text);
      const known = best.get(file);
      if (!known || rank(saved) > rank(known)) best.set(file, saved);
    }
  }
  const verdicts = [...best.values()].sort((a, b) => b.verdict.score - a.verdict.score || comparePaths(a.file, b.file));
  return { verdicts, unreadable };
}

import { comparePaths } from '../../../base/paths';
import type { Workspace } from '../../../store/workspace';
import type { Prediction } from '../quote-check';
import type { Verdict } from '../verdict';
import { placeRecords, type Placed } from './anchor';
import { isDismissed } from './dismissals';
import { LATEST, type Latest } from './latest';

/** One finding of a saved verdict. */
export interface Mark extends Omit<Prediction, 'dismissed'> {
  /** What its dismissal is saved under. */
  id: string;
  /** Its line as it read when reviewed, trimmed. */
  text: string;
  /** Where that text stands now. Null once the line itself was edited or removed. */
  currentLine: number | null;
  /** Where it stands, or where the edit was that ended it. */
  nearLine: number | null;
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

/** For a record of the first release, which knows no more of the file than this text. */
function nearestLine(lines: readonly string[], text: string, line: number): number | null {
  const reads = (at: number): boolean => lines[at - 1]?.trim().slice(0, MAX_MARK_LENGTH) === text;
  for (let distance = 0; distance <= Math.max(line, lines.length); distance++) {
    const found = [line + distance, line - distance].find(reads);
    if (found !== undefined) return found;
  }
  return null;
}

function describe({ record, file, path, lines, stale, follow }: Placed<Latest>): SavedVerdict {
  const { verdict, savedAt } = record;
  const marks = [verdict, ...(verdict.findings ?? [])].flatMap((finding, i): Mark[] => {
    const { pattern, score, line, reason, actionable, introduced } = finding;
    const mark = record.marks[i];
    if (!mark) return [];
    const followed = line === null ? undefined : follow?.(line);
    const currentLine =
      line === null || followed?.edited ? null : (followed?.line ?? nearestLine(lines, mark.text, line));
    const now = { currentLine, nearLine: currentLine ?? followed?.line ?? line, dismissed: isDismissed(mark.id) };
    return [{ ...mark, pattern, score, line, reason, actionable, introduced, ...now }];
  });
  const dismissed = marks.every((mark) => mark.dismissed);
  return { file, verdict: { ...verdict, file: path }, savedAt, stale, dismissed, marks };
}

/** The latest verdict of a model on each file of the roots, strongest first. */
export function listVerdicts(workspace: Workspace): { verdicts: SavedVerdict[]; unreadable: number } {
  const { placed, unreadable } = placeRecords(workspace, LATEST);
  const verdicts = placed
    .map(describe)
    .sort((a, b) => b.verdict.score - a.verdict.score || comparePaths(a.file, b.file));
  return { verdicts, unreadable };
}

import { realPath } from '../../base/paths';
import type { IndexedFile } from '../../store/indexed-file';
import type { Finding, Pattern, Tier } from '../findings';
import { findingId } from '../predict';

/** A finding as a feature hands it to the editor's list. Its paths are absolute. */
export interface FindingReport {
  /** The same while lines shift. */
  id: string;
  tier: Tier;
  file: string;
  line: number;
  pattern: Pattern;
  reason: string;
  /** Who found it, to follow "By": "Claude Code, reviewing the change". */
  by: string;
  score?: number;
  evidence?: Finding['evidence'];
  /** Findings with the same text here share a row. */
  cause?: string;
  /** Whatever else the reader should know, a sentence each. */
  notes?: string[];
}

/** A finding as the editor lists it, whoever found it. */
export interface ListedFinding extends FindingReport, Pick<Finding, 'column' | 'endColumn'> {
  /** Only a detector's finding has one. */
  detector?: string;
  /** The project's baseline holds it, so `check` passes over it. */
  baselined?: boolean;
  /** What has changed since a model said this: its own line, or something else in its file. */
  stale?: 'line' | 'file';
  /** What its dismissal is saved under. Findings of one kind on one line share it, whoever found them. */
  dismissal: string;
  dismissed: boolean;
}

/** Gives the key of each finding's dismissal. The file's `functions` must be loaded, and its findings come in source order. */
export function dismissalKeys(
  absolute: string,
  file: IndexedFile,
  text: string,
): (finding: Pick<Finding, 'pattern' | 'line'>) => string {
  const place = { realFile: realPath(absolute), lines: text.split('\n'), functions: file.facts('functions') ?? [] };
  const seen = new Map<string, number>();
  return (finding) => {
    const key = `${finding.line} ${finding.pattern}`;
    const nth = seen.get(key) ?? 0;
    seen.set(key, nth + 1);
    return findingId(finding, place, nth);
  };
}

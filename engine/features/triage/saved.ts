import path from 'node:path';
import { realPath } from '../../base/paths';
import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { grade, locateOpenFile } from '../findings';
import {
  LATEST,
  listVerdicts,
  moveRecords,
  placeRecords,
  PROVIDERS,
  setDismissed,
  type Anchor,
  type AnchoredStore,
  type SavedVerdict,
} from '../predict';
import { dismissalKeys, type ListedFinding } from './listed';
import { listReported, REPORTED } from './reported';

/** A file in which a model reported nothing. */
export interface QuietReview {
  file: string;
  by: string;
  stale: boolean;
  notes: string[];
}

export interface Saved {
  findings: ListedFinding[];
  quiet: QuietReview[];
  /** Saved files that are damaged, or from a newer release. */
  unreadable: number;
}

const STORES: AnchoredStore<Anchor>[] = [LATEST, REPORTED];

function reviewOf({ file, stale, savedAt, verdict }: SavedVerdict): QuietReview {
  const { viaProvider, model, checked, truncated, parseError } = verdict;
  const notes = [
    truncated && `Not all of the file was reviewed: ${truncated}`,
    parseError,
    checked.length > 0 && `It checked for: ${checked.join(', ').replaceAll('_', ' ')}.`,
  ];
  const by = `${PROVIDERS[viaProvider].label}${model ? ` (${model})` : ''}, on ${savedAt.slice(0, 10)}`;
  return { file, stale, by, notes: notes.flatMap((note) => note || []) };
}

function findingsIn(saved: SavedVerdict): ListedFinding[] {
  const { file, stale, by, notes } = reviewOf(saved);
  const predictions: { id?: string; line: unknown }[] = [saved.verdict, ...(saved.verdict.findings ?? [])];
  return saved.marks.map(({ id, pattern, score, reason, line, nearLine, currentLine, introduced, dismissed }, i) => ({
    id: predictions[i]?.id ?? id,
    tier: grade(score).tier,
    file,
    line: nearLine ?? 1,
    pattern,
    score,
    reason,
    by,
    notes: [...(line === null ? ['It names no line.'] : introduced ? ['It lies in changed code.'] : []), ...notes],
    stale: !stale ? undefined : currentLine === null ? 'line' : 'file',
    dismissal: id,
    dismissed,
  }));
}

/** All that models have said of the files in the roots, whoever asked them. */
export function savedFindings(_input: object, workspace: Workspace): Saved {
  const { verdicts, unreadable } = listVerdicts(workspace);
  const reported = listReported(workspace);
  const isQuiet = ({ verdict }: SavedVerdict): boolean => verdict.status === 'none';
  return {
    findings: [...verdicts.filter((saved) => !isQuiet(saved)).flatMap(findingsIn), ...reported.findings],
    quiet: verdicts.filter(isQuiet).map(reviewOf),
    unreadable: unreadable + reported.unreadable,
  };
}

export function dismissFindings({ keys, dismissed }: { keys: string[]; dismissed: boolean }): void {
  for (const key of keys.filter((candidate) => /^\w+$/.test(candidate))) setDismissed(key, dismissed);
}

const receiptOf = ({ file, savedAt }: Anchor): string => `${savedAt} ${file}`;

/**
 * Takes what models said off the list, for one file's verdict or for all. Answers and dismissals stay, so asking again is
 * free. Gives what `restoreSaved` takes.
 */
export function clearSaved({ file }: { file?: string }, workspace: Workspace): string[] {
  return (file === undefined ? STORES : STORES.slice(0, 1)).flatMap((store) =>
    placeRecords(workspace, store)
      .placed.filter((placed) => file === undefined || placed.file === file)
      .map(({ record }) => (store.save({ ...record, cleared: true }), receiptOf(record))),
  );
}

/** Undoes `clearSaved`, except where a newer record has come since. */
export function restoreSaved({ receipts }: { receipts: string[] }, workspace: Workspace): void {
  for (const store of STORES) {
    const cleared = store
      .under(workspace.roots.map(realPath))
      .records.filter((record) => receipts.includes(receiptOf(record)));
    for (const record of cleared) store.save({ ...record, cleared: undefined });
  }
}

/** After a file or folder was renamed. `findings` are those that were in it, under their new paths. */
export async function moveSaved(
  input: { from: string; to: string; findings: Pick<ListedFinding, 'file' | 'line' | 'pattern' | 'dismissed'>[] },
  workspace: Workspace,
  task: Task,
): Promise<void> {
  const from = path.join(realPath(path.dirname(input.from)), path.basename(input.from));
  for (const store of STORES) moveRecords(store, from, realPath(input.to));
  // A dismissal is saved under its file's path.
  for (const absolute of new Set(input.findings.flatMap(({ file, dismissed }) => (dismissed ? file : [])))) {
    const { snapshot, file } = locateOpenFile({ file: absolute }, workspace);
    await snapshot.load([file], ['functions'], task);
    const keyOf = dismissalKeys(absolute, file, snapshot.text(file).text ?? '');
    for (const finding of input.findings.filter((other) => other.file === absolute)) {
      const key = keyOf(finding);
      if (finding.dismissed) setDismissed(key, true);
    }
  }
}

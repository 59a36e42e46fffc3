import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { findingsOf } from '../findings';
import { listVerdicts, type SavedVerdict } from '../predict';
import type { MapFinding } from './model';

const MAX_WARNINGS = 50;

/** A verdict of the detectors is left out, because their findings of the moment are marked anyway. */
function predictedIn({ verdict, marks, stale }: SavedVerdict): MapFinding[] {
  if (verdict.viaProvider === 'local') return [];
  const source = `predicted by ${verdict.viaProvider}${stale ? ', before the last edit' : ''}`;
  return marks.flatMap(({ actionable, dismissed, currentLine: line, reason }) =>
    actionable && !dismissed && line !== null ? { line, reason, source } : [],
  );
}

/** What is marked, by path: the detectors' firm findings and models' actionable verdicts. Files with none are absent. */
export async function mapFindings(
  workspace: Workspace,
  snapshot: Snapshot,
  files: readonly IndexedFile[],
  task: Task,
): Promise<{ findings: Map<string, MapFinding[]>; warnings: string[] }> {
  const local = await findingsOf(snapshot, files, task);
  const { verdicts, unreadable } = listVerdicts(workspace);
  const own = verdicts.filter(({ file }) => workspace.rootOf(file) === snapshot.root);
  const predicted = new Map(own.map((saved) => [saved.verdict.file, predictedIn(saved)]));
  const findings = new Map<string, MapFinding[]>();
  const problems = new Set(unreadable > 0 ? [`${plural(unreadable, 'saved verdict')} could not be read.`] : []);
  for (const file of files) {
    const result = local.get(file.path);
    const marked = (result?.findings ?? [])
      .filter(({ actionable }) => actionable)
      .map(({ line, reason, detector }) => ({ line, reason, source: detector }))
      .concat(predicted.get(file.path) ?? [])
      .sort((a, b) => a.line - b.line);
    if (marked.length > 0) findings.set(file.path, marked);
    // A file that was not analysed says so on its own tile.
    if (file.summary && !file.summary.error) for (const problem of result?.problems ?? []) problems.add(problem);
  }
  const warnings = [...problems].slice(0, MAX_WARNINGS);
  if (problems.size > MAX_WARNINGS)
    warnings.push(`${plural(problems.size - MAX_WARNINGS, 'more problem')} like these.`);
  return { findings, warnings };
}

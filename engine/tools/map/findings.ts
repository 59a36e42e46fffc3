import { plural } from '../../project/plural';
import type { Task } from '../../project/task';
import { findingsOf } from '../../workspace/findings';
import type { IndexedFile } from '../../workspace/indexed-file';
import type { Snapshot } from '../../workspace/snapshot';
import type { MapFinding } from './model';

const MAX_WARNINGS = 50;

/** The findings to mark, by path: the detectors' firm ones. Files without any are absent. */
export async function mapFindings(
  snapshot: Snapshot,
  files: readonly IndexedFile[],
  task: Task,
): Promise<{ findings: Map<string, MapFinding[]>; warnings: string[] }> {
  const local = await findingsOf(snapshot, files, task);
  const findings = new Map<string, MapFinding[]>();
  const problems = new Set<string>();
  for (const file of files) {
    const result = local.get(file.path);
    const marked = (result?.findings ?? [])
      .filter(({ actionable }) => actionable)
      .map(({ line, reason, detector }) => ({ line, reason, source: detector }));
    if (marked.length > 0)
      findings.set(
        file.path,
        marked.sort((a, b) => a.line - b.line),
      );
    // A file that was not analysed says so on its own tile.
    if (file.summary && !file.summary.error) for (const problem of result?.problems ?? []) problems.add(problem);
  }
  const warnings = [...problems].slice(0, MAX_WARNINGS);
  if (problems.size > MAX_WARNINGS)
    warnings.push(`${plural(problems.size - MAX_WARNINGS, 'more problem')} like these.`);
  return { findings, warnings };
}

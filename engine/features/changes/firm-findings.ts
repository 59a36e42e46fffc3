import type { Task } from '../../base/task';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import {
  FINDING_LAYERS,
  findingsOf,
  settingsProblems,
  TIERS,
  type Finding,
  type FindingsCache,
  type Tier,
  type TypedSettling,
} from '../findings';
import type { ChangeSet } from './change-set';
import { introducedFindings, type PlacedFinding } from './new-findings';

export interface FirmFindings {
  /** In the order of the files, then by line. */
  findings: PlacedFinding[];
  /** What could not be checked in a file, in words. */
  problems: { file: string; reason: string }[];
  /** Mistakes in the settings, each once. */
  warnings: string[];
}

/** Adds what a finding is known by in another version. The file's `functions` must be loaded. */
export function placeFindings(snapshot: Snapshot, file: IndexedFile, findings: readonly Finding[]): PlacedFinding[] {
  const lines = snapshot.text(file).text?.split('\n') ?? [];
  return findings.map((finding) => {
    const { line } = finding;
    const owner = file.facts('functions')?.findLast(({ startLine, endLine }) => startLine <= line && line <= endLine);
    return { finding, file: file.path, code: lines[line - 1] ?? '', owner: owner?.name ?? '<module>' };
  });
}

/** The firm findings of these files, or all down to the tier `lowest`. */
export async function firmFindings(
  snapshot: Snapshot,
  files: readonly IndexedFile[],
  task: Task,
  lowest: Tier = 'failure',
  types?: TypedSettling,
  cache?: FindingsCache,
): Promise<FirmFindings> {
  if (!cache) await snapshot.load(files, ['functions', ...FINDING_LAYERS], task);
  const results = await (cache ? cache.findingsOf(files, task) : findingsOf(snapshot, files, task, types));
  const firm = files.flatMap((file) => {
    const findings =
      results.get(file.path)?.findings.filter(({ tier }) => TIERS.indexOf(tier) <= TIERS.indexOf(lowest)) ?? [];
    return findings.length > 0 ? [{ file, findings: findings.sort((a, b) => a.line - b.line) }] : [];
  });
  await snapshot.load(
    firm.map(({ file }) => file),
    ['functions'],
    task,
  );
  const problems = files.flatMap(
    ({ path: file }) => results.get(file)?.problems.map((reason) => ({ file, reason })) ?? [],
  );
  const warnings = files.length > 0 ? settingsProblems(snapshot) : [];
  return {
    findings: firm.flatMap(({ file, findings }) => placeFindings(snapshot, file, findings)),
    problems: problems.filter(({ reason }) => !warnings.includes(reason)),
    warnings,
  };
}

/**
 * Those of `present` that the change introduced, in a changed file or through one. `present` must cover every changed
 * file that could have findings, or code moved out of one would excuse a copy of itself.
 */
export async function newFindings(
  present: readonly PlacedFinding[],
  atBase: Snapshot,
  { files }: ChangeSet,
  task: Task,
  lowest?: Tier,
): Promise<PlacedFinding[]> {
  if (present.length === 0 || files.length === 0) return [];
  const renamed = new Map(files.flatMap(({ file, from }) => (from === undefined ? [] : [[from, file]])));
  const paths = new Set([...files.map(({ file, from }) => from ?? file), ...present.map(({ file }) => file)]);
  const old = [...paths].flatMap((path) => atBase.files.get(path) ?? []).filter(({ test }) => !test);
  const { findings } = await firmFindings(atBase, old, task, lowest);
  // Where the old text is lost, the present one stands in for it, and must not excuse itself.
  const lost = new Set(files.flatMap(({ file, before }) => (before === undefined ? file : [])));
  const before = findings.filter(({ file }) => !lost.has(file));
  return introducedFindings(
    before.map((placed) => ({ ...placed, file: renamed.get(placed.file) ?? placed.file })),
    present,
  );
}

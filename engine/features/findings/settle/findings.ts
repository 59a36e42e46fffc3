import { setImmediate } from 'node:timers/promises';
import type { Task } from '../../../base/task';
import { SETTINGS_FILE } from '../../../project/settings';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Snapshot } from '../../../store/snapshot';
import { DETECTORS, isDetectorName, patternOf } from '../catalog';
import type { Finding } from '../finding';
import type { FileClaims } from '../claims';
import { ClaimSettler, FINDING_LAYERS, type Basis } from './claims';
import type { TypedRulings, TypedSettling } from './typed';

export { FINDING_LAYERS };

export interface FileFindings {
  /** Firm findings and leads, strongest first, without those that settings or ignore comments silence. */
  findings: Finding[];
  /** What could not be checked in this file, in words. A mistake in the settings is repeated for every file. */
  problems: string[];
}

/** Settling makes way for other calls this often, such as those of typing. */
const SLICE_MS = 20;
const ORDER = new Map(DETECTORS.map(({ name }, index) => [name, index]));

export const settingsProblems = ({ settings }: Snapshot): string[] =>
  [...settings.namedDetectors]
    .filter((name) => !isDetectorName(name))
    .map((name) => `${SETTINGS_FILE} names ${JSON.stringify(name)}, which is not a detector.`);

function problemsOf(
  snapshot: Snapshot,
  file: IndexedFile,
  { failures = [], abandoned = [], unknownIgnores = [] }: FileClaims,
): string[] {
  const disabledDetectors = snapshot.settings.disabledIn(file.path);
  const problem = file.problemWith('claims');
  const error = file.summary?.error;
  return [
    ...(problem ? [`${file.path} ${problem}, so no detector ran on it.`] : []),
    ...(error ? [`${file.path} has a syntax error on line ${error.line}, so no finding in it can be firm.`] : []),
    ...failures
      .filter(([name]) => !disabledDetectors.has(name))
      .map(([name, cause]) => `The detector ${name} did not finish on ${file.path}: ${cause}.`),
    ...abandoned.map((line) => `The function at ${file.path}:${line} is too large to follow missing values through.`),
    ...unknownIgnores.map(([line, name]) => `${file.path}:${line} ignores "${name}", which is not a detector.`),
    ...settingsProblems(snapshot),
  ];
}

/** Strongest first, and one for each fault: several detectors often see the same missing value. */
function distinct(findings: Finding[]): Finding[] {
  const order = ({ detector }: Finding): number => ORDER.get(detector) ?? 0;
  const seen = new Set<string>();
  return findings
    .sort((a, b) => b.score - a.score || a.line - b.line || order(a) - order(b))
    .filter(({ line, column, detector }) => {
      const place = `${line}:${column} ${patternOf(detector)}`;
      return !seen.has(place) && seen.add(place);
    });
}

/** The local detectors' results for these files, by path. A file's do not depend on which others are asked for. */
export async function findingsOf(
  snapshot: Snapshot,
  files: readonly IndexedFile[],
  task: Task = {},
  types?: TypedSettling,
  onSettled?: (file: IndexedFile, basis: Basis) => void,
): Promise<Map<string, FileFindings>> {
  await snapshot.load(files, FINDING_LAYERS, task);
  const settler = new ClaimSettler(snapshot, task, types, onSettled);
  const results = new Map<string, FileFindings>();
  const settle = async (file: IndexedFile, fileClaims: FileClaims, typed?: TypedRulings): Promise<void> => {
    const { claims, ignored = [] } = fileClaims;
    const disabledDetectors = snapshot.settings.disabledIn(file.path);
    const enabled = claims.filter(({ detector }) => !disabledDetectors.has(detector));
    const findings = await settler.settle(file, enabled, typed);
    // Silencing comes last, so that it does not uncover another detector's weaker report of the same fault.
    const shown = distinct(findings).filter(({ line, detector }) => !ignored.includes(`${line} ${detector}`));
    results.set(file.path, { findings: shown, problems: problemsOf(snapshot, file, fileClaims) });
  };
  const doubted = new Map<IndexedFile, FileClaims>();
  let pause = performance.now() + SLICE_MS;
  for (const file of files) {
    const fileClaims = file.factsOnce('claims') ?? { claims: [] };
    await settle(file, fileClaims);
    if (types?.hasDoubts(file)) doubted.set(file, fileClaims);
    if (performance.now() < pause) continue;
    await setImmediate(undefined, { signal: task.signal });
    pause = performance.now() + SLICE_MS;
  }
  for (const [file, typed] of (await types?.ask(snapshot, task)) ?? [])
    await settle(file, doubted.get(file) ?? { claims: [] }, typed);
  return results;
}

import { DETECTORS, patternOf } from '../detect/catalog';
import { ACTIONABLE_SCORE, type Finding } from '../detect/finding';
import type { Claim } from '../detect/inspection';
import { SETTINGS_FILE } from '../project/settings';
import type { Task } from '../project/task';
import { ProjectGlobals } from './findings-globals';
import type { IndexedFile } from './indexed-file';
import type { Snapshot } from './snapshot';

export interface FileFindings {
  /** Firm findings and leads, strongest first, without those that settings or ignore comments silence. */
  findings: Finding[];
  /** What could not be checked in this file, in words. A mistake in the settings is repeated for every file. */
  problems: string[];
}

/** All that `findingsOf` reads. A caller that loads layers of its own should add these, to save a parse. */
export const FINDING_LAYERS = ['imports', 'symbols', 'inspection'] as const;

const LEAD_SCORE = 0.5;

const isDetector = (name: string): boolean => DETECTORS.some((detector) => detector.name === name);
const globalsOf = (snapshot: Snapshot): ProjectGlobals => new ProjectGlobals(snapshot);

function problemsOf(snapshot: Snapshot, file: IndexedFile): string[] {
  const { disabledDetectors } = snapshot.settings;
  const { failures = [], unknownIgnores = [] } = file.facts('inspection') ?? {};
  const problem = file.problemWith('inspection');
  const error = file.summary?.error;
  return [
    ...(problem ? [`${file.path} ${problem}, so no detector ran on it.`] : []),
    ...(error ? [`${file.path} has a syntax error on line ${error.line}, so no finding in it can be firm.`] : []),
    ...failures
      .filter(([name]) => !disabledDetectors.has(name))
      .map(([name, cause]) => `The detector ${name} did not finish on ${file.path}: ${cause}.`),
    ...unknownIgnores.map(([line, name]) => `${file.path}:${line} ignores "${name}", which is not a detector.`),
    ...[...disabledDetectors]
      .filter((name) => !isDetector(name))
      .map((name) => `${SETTINGS_FILE} switches off ${JSON.stringify(name)}, which is not a detector.`),
  ];
}

function findingOf(file: IndexedFile, claim: Claim, limit: number): Finding {
  const { detector, line, column, endColumn, reason } = claim;
  const score = Math.min(claim.score, limit, file.summary?.error ? LEAD_SCORE : 1);
  const evidence = (claim.evidence ?? []).map(([at, note]) => ({ file: file.path, line: at, note }));
  const actionable = score >= ACTIONABLE_SCORE;
  return { detector, pattern: patternOf(detector), line, column, endColumn, score, actionable, reason, evidence };
}

/** The local detectors' results for these files, by path. */
export async function findingsOf(
  snapshot: Snapshot,
  files: readonly IndexedFile[],
  task: Task = {},
): Promise<Map<string, FileFindings>> {
  await snapshot.load(files, FINDING_LAYERS, task);
  const claimsOf = (file: IndexedFile): Claim[] =>
    file.facts('inspection')?.claims.filter(({ detector }) => !snapshot.settings.disabledDetectors.has(detector)) ?? [];
  const globals = snapshot.derived.get(globalsOf);
  const names = files.flatMap(claimsOf).flatMap(({ when }) => (when?.kind === 'no-global' ? [when.name] : []));
  await globals.prepare([...new Set(names)], FINDING_LAYERS, task);
  return new Map(
    files.map((file) => {
      const findings = claimsOf(file).flatMap((claim) => {
        const status = claim.when?.kind === 'no-global' ? globals.statusOf(claim.when.name, file.path) : 'absent';
        return status === 'present' ? [] : [findingOf(file, claim, status === 'absent' ? 1 : LEAD_SCORE)];
      });
      findings.sort((a, b) => b.score - a.score || a.line - b.line);
      return [file.path, { findings, problems: problemsOf(snapshot, file) }];
    }),
  );
}

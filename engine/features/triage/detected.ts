import path from 'node:path';
import { InputError } from '../../base/errors';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { readBaseline } from '../check';
import { FindingsCache, findingsOf, locateOpenFile, type Finding, type OpenFile } from '../findings';
import { isDismissed } from '../predict';
import { filesToRank } from '../ranking';
import { dismissalKeys, type ListedFinding } from './listed';

export interface Detected {
  /** Failures and contradictions. The detectors' leads are too many to list. */
  findings: ListedFinding[];
  /** What keeps the list from being complete. `file` is absolute. */
  gaps: { file?: string; reason: string }[];
  /** How many files were looked at. */
  checked: number;
}

const MAX_FINDINGS_A_FILE = 200;

type Baseline = ReturnType<typeof readBaseline>;

/** One that cannot be read is a gap, and accepts nothing. */
function baselineOf({ root }: Snapshot): { outside?: Baseline; problem?: string } {
  try {
    return { outside: readBaseline(root) };
  } catch (error) {
    if (error instanceof InputError) return { problem: error.problem.cause };
    throw error;
  }
}

function listed(snapshot: Snapshot, file: IndexedFile, findings: Finding[], outside: Baseline): ListedFinding[] {
  const absolute = path.join(snapshot.root, file.path);
  const keyOf = dismissalKeys(absolute, file, snapshot.text(file).text ?? '');
  return findings
    .sort((a, b) => a.line - b.line || (a.column ?? 0) - (b.column ?? 0))
    .map((found) => {
      const { actionable: _, ...finding } = found;
      const baselined = outside?.([{ ...found, file: file.path }]).length === 0;
      const dismissal = keyOf(finding);
      const evidence = finding.evidence.map((place) => ({ ...place, file: path.join(snapshot.root, place.file) }));
      const by = `the detector ${finding.detector}`;
      return { ...finding, file: absolute, evidence, by, baselined, dismissal, dismissed: isDismissed(dismissal) };
    });
}

async function detect(snapshot: Snapshot, files: IndexedFile[], task: Task, cache?: FindingsCache): Promise<Detected> {
  const results = await (cache ? cache.findingsOf(files, task) : findingsOf(snapshot, files, task));
  const read = files.filter((file) => !file.skipped);
  const gaps = new Map<string, Detected['gaps'][number]>();
  const found = new Map<IndexedFile, Finding[]>();
  for (const file of read) {
    const { findings = [], problems = [] } = results.get(file.path) ?? {};
    const firm = findings.filter(({ tier }) => tier !== 'lead');
    const cut = firm.splice(MAX_FINDINGS_A_FILE).length;
    if (firm.length > 0) found.set(file, firm);
    for (const reason of cut > 0 ? [...problems, `${file.path} has ${plural(cut, 'more finding')}.`] : problems)
      gaps.set(reason, { reason, file: reason.includes(file.path) ? path.join(snapshot.root, file.path) : undefined });
  }
  await snapshot.load(found.keys(), ['functions'], task);
  const { outside, problem } = baselineOf(snapshot);
  if (problem) gaps.set(problem, { reason: problem });
  const findings = [...found].flatMap(([file, own]) => listed(snapshot, file, own, outside));
  return { findings, gaps: [...gaps.values()], checked: read.length };
}

/** What the detectors find in one file, which may be a test or lie outside the roots. */
export function fileFindings(input: OpenFile, workspace: Workspace, task: Task): Promise<Detected> {
  const { snapshot, file } = locateOpenFile(input, workspace);
  return detect(snapshot, [file], task);
}

/** What the detectors find in all roots, tests left out. A root that cannot be read is a gap, and hides no other. */
export async function projectFindings(_input: object, workspace: Workspace, task: Task): Promise<Detected> {
  const parts: Detected[] = [];
  for (const root of workspace.roots) {
    try {
      const snapshot = workspace.snapshot(root);
      const own = filesToRank(snapshot, false).filter((file) => workspace.rootOf(path.join(root, file.path)) === root);
      const part = await detect(snapshot, own, task, new FindingsCache(snapshot));
      const unread = snapshot.listing.unreadable.map(({ file, reason }) => `${file}: ${reason}`);
      parts.push({ ...part, gaps: [...[...snapshot.warnings, ...unread].map((reason) => ({ reason })), ...part.gaps] });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      parts.push({ findings: [], gaps: [{ reason: error.problem.cause }], checked: 0 });
    }
  }
  return {
    findings: parts.flatMap(({ findings }) => findings),
    gaps: parts.flatMap(({ gaps }) => gaps),
    checked: parts.reduce((sum, { checked }) => sum + checked, 0),
  };
}

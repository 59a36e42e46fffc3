import { badArgument } from '../../base/errors';
import { comparePaths } from '../../base/paths';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { checkerOf } from '../../semantics/types/service';
import type { Workspace } from '../../store/workspace';
import { brokenUses, changesSince, fingerprintOf, firmFindings, newFindings, snapshotAtBase } from '../changes';
import {
  affectedFiles,
  BROKEN_USE,
  DETECTORS,
  FindingsCache,
  hasPackages,
  TIERS,
  TypedSettling,
  type CHECKER_STATES,
  type Finding,
  type Tier,
} from '../findings';
import { filesToRank, survey } from '../ranking';

export interface Selection {
  directory?: string;
  base?: string;
  detectors?: string[];
  /** The lowest to keep. */
  tier: Tier;
  checker: boolean;
}

/** All that the detectors say of a project, before a baseline or a limit applies. */
export interface Collected {
  directory: string;
  scanned: number;
  lines: number;
  /** By tier, then by place. */
  findings: (Finding & { file: string; fingerprint: string })[];
  preexisting?: number;
  checker: (typeof CHECKER_STATES)[number];
  notChecked: { file: string; reason: string }[];
  skipped: Record<string, number>;
  warnings: string[];
}

/** A name that selects nothing would make the check pass. */
function checkNames({ detectors = [], base }: Selection): void {
  const names = [...DETECTORS, BROKEN_USE].map(({ name }) => name);
  const unknown = detectors.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw badArgument('detectors', `${JSON.stringify(unknown)} is not a detector.`, {
      give: `any of ${names.join(', ')}`,
    });
  if (base === undefined && detectors.includes(BROKEN_USE.name))
    throw badArgument('detectors', `${BROKEN_USE.name} compares two versions.`, { give: 'a base' });
}

const faultOf = ({ file, finding }: { file: string; finding: Finding }): string =>
  `${file}:${finding.line} ${finding.pattern}`;

export async function collect(selection: Selection, workspace: Workspace, task: Task): Promise<Collected> {
  checkNames(selection);
  const { directory, base, detectors, tier } = selection;
  const isWanted = (detector: string): boolean => !detectors?.length || detectors.includes(detector);
  const snapshot = workspace.snapshot(directory);
  const changes = base === undefined ? undefined : await changesSince(workspace, snapshot, base, task);
  const atBase = changes && snapshotAtBase(snapshot, changes);
  const changed = changes?.files.flatMap(({ file, from }) => (from === undefined ? file : [file, from])) ?? [];
  // A lead can rest on a guess about any file.
  const affected = atBase && tier !== 'lead' ? await affectedFiles(snapshot, atBase, changed, task) : undefined;
  const sources = filesToRank(snapshot, false);
  const files = sources.filter(({ path }) => affected?.has(path) ?? true);
  const types =
    selection.checker && hasPackages(snapshot, sources)
      ? new TypedSettling(checkerOf(workspace), base === undefined)
      : undefined;
  const cache = changes ? undefined : new FindingsCache(snapshot, types);
  const all = await firmFindings(snapshot, files, task, tier, types, cache);
  await snapshot.load(files, [], task);
  const { ranked, unparsed, unreadable, skipped } = survey(snapshot, false, affected);
  const checked = new Set(ranked.map(({ file }) => file.path));
  const present = all.findings.filter(({ file, finding }) => checked.has(file) && isWanted(finding.detector));
  const fresh = changes && atBase ? await newFindings(present, atBase, changes, task, tier) : present;
  const uses = changes && isWanted(BROKEN_USE.name) ? await brokenUses(snapshot, changes, task) : [];
  const broken = uses.filter(({ finding }) => TIERS.indexOf(finding.tier) <= TIERS.indexOf(tier));
  // A detector often sees a broken use too, without knowing of the change that caused it.
  const explained = new Set(broken.filter(({ finding }) => finding.actionable).map(faultOf));
  const findings = [...broken, ...fresh.filter((placed) => !explained.has(faultOf(placed)))]
    .map((placed) => ({ file: placed.file, ...placed.finding, fingerprint: fingerprintOf(placed) }))
    .sort((a, b) => TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier) || comparePaths(a.file, b.file) || a.line - b.line);

  const warnings = [...snapshot.warnings, ...all.warnings, ...(changes?.warnings ?? [])];
  if (types?.warning) warnings.push(types.warning);
  const uncompared = changes?.files.filter(({ file, problem }) => problem && checked.has(file)) ?? [];
  if (uncompared[0]) {
    const { file, problem } = uncompared[0];
    warnings.push(
      `${plural(uncompared.length, 'file')} could not be compared with the base, so old findings may count as new: ${file} ${problem}.`,
    );
  }
  return {
    directory: snapshot.root,
    scanned: ranked.length,
    lines: ranked.reduce((sum, { metrics }) => sum + metrics.lines, 0),
    findings,
    preexisting: changes && present.length - fresh.length,
    checker: types?.state ?? (selection.checker ? 'not-installed' : 'off'),
    notChecked: [
      ...unparsed.map(({ file, parseError }) => ({ file, reason: parseError })),
      ...unreadable,
      ...all.problems.filter(({ file }) => checked.has(file)),
      ...snapshot.listing.limits.map((reason) => ({ file: '.', reason })),
    ],
    skipped,
    warnings,
  };
}

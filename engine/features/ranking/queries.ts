import path from 'node:path';
import { InputError, messageOf } from '../../base/errors';
import { comparePaths, isInside } from '../../base/paths';
import type { Task } from '../../base/task';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { groupOf, type GroupBy } from './groups';
import { prioritize, type PrioritizedFile } from './history';
import { filesToRank, survey, type RankedFile } from './ranking';
import { roleOf } from './role';
import { worded } from './score';
import { shortReason, signalsOf } from './signals';

export interface RankingView {
  order: 'riskDensity' | 'priority';
  includeTests: boolean;
  groupBy: GroupBy;
}

export interface FileRow {
  /** Absolute. */
  file: string;
  score: number;
  /** The score in a word, such as "high". */
  word: string;
  /** A few words on why it stands where it does in the order shown. */
  reason: string;
  lines: number;
  functions: number;
  reasons: string[];
  test: boolean;
}

export interface GroupRow {
  /** Absolute. */
  folder: string;
  name: string;
  files: number;
  /** That of its riskiest file. */
  score: number;
  word: string;
}

export interface RankingPage {
  files: FileRow[];
  groups: GroupRow[];
  /** Scripts, configs, benchmarks and docs sites, to stand below the other rows. Its `folder` is the `group` that lists them. */
  tooling?: GroupRow;
  /** How many rows of the kind returned there are in all. */
  total: number;
  ranked: number;
  pending: number;
  /** Source files by the reason they were left out. */
  skipped: Record<string, number>;
  notAnalysed: { file: string; reason: string }[];
  notAnalysedTotal: number;
  warnings: string[];
}

interface Entry extends RankedFile, Pick<PrioritizedFile, 'history' | 'past'> {
  snapshot: Snapshot;
  score: number;
}

const MAX_NOT_ANALYSED = 200;

/** No folder's path, since those are absolute. */
const TOOLING = 'tooling';

const absolute = ({ root }: Snapshot, file: string): string => path.join(root, file);

/** One folder of a workspace that is gone must not hide the others. */
function snapshotsOf(workspace: Workspace, reuseListing: boolean, warnings: string[] = []): Snapshot[] {
  return workspace.roots.flatMap((root) => {
    try {
      return workspace.snapshot(root, { reuseListing });
    } catch (error) {
      warnings.push(error instanceof InputError ? error.problem.cause : messageOf(error));
      return [];
    }
  });
}

/** Brings every root up to date. `rankingPage` answers meanwhile, with what is known so far. */
export async function loadRanking(view: RankingView, workspace: Workspace, task: Task): Promise<void> {
  for (const snapshot of snapshotsOf(workspace, false)) {
    await snapshot.load(filesToRank(snapshot, view.includeTests), [], task);
  }
}

function groupRows(entries: Entry[], groupBy: GroupBy): GroupRow[] {
  const groups = new Map<string, GroupRow>();
  for (const { snapshot, file, score } of entries) {
    const { folder, name } = groupOf(snapshot, file.path, groupBy);
    const group = groups.get(folder) ?? { folder, name, files: 0, ...worded(score) };
    group.files++;
    groups.set(folder, group);
  }
  return [...groups.values()];
}

const fileRow = ({ snapshot, file, score, metrics, history, past }: Entry): FileRow => ({
  file: absolute(snapshot, file.path),
  ...worded(score),
  reason: shortReason(metrics, past),
  lines: metrics.lines,
  functions: metrics.functions,
  reasons: signalsOf(metrics, history),
  test: file.test,
});

/** The first rows over all roots: groups when the view is grouped, and else files, as also for one `group`. */
export async function rankingPage(
  { order, includeTests, groupBy, group, limit }: RankingView & { group?: string; limit: number },
  workspace: Workspace,
  task: Task,
): Promise<RankingPage> {
  const warnings: string[] = [];
  const skipped: Record<string, number> = {};
  const notAnalysed: RankingPage['notAnalysed'] = [];
  let entries: Entry[] = [];
  let pending = 0;
  for (const snapshot of snapshotsOf(workspace, true, warnings)) {
    const typed = filesToRank(snapshot, includeTests).filter((file) => file.overlay !== undefined);
    await snapshot.load(typed, [], task);
    const found = survey(snapshot, includeTests);
    // A root inside this one lists its own files.
    const inner = workspace.roots.filter((root) => root !== snapshot.root && isInside(snapshot.root, root));
    const isOwn = (file: string): boolean => !inner.some((root) => isInside(root, absolute(snapshot, file)));
    const own = found.ranked.filter(({ file }) => isOwn(file.path));
    if (order === 'priority' && own.length > 0) {
      const priorities = await prioritize(workspace, snapshot, own, task);
      entries = entries.concat(priorities.ranked.map((row) => ({ ...row, snapshot, score: row.priority })));
      if (found.pending === 0) warnings.push(...priorities.warnings);
    } else entries = entries.concat(own.map((row) => ({ ...row, snapshot, score: row.riskDensity })));
    const unparsed = found.unparsed.map(({ file, parseError }) => ({ file, reason: parseError }));
    for (const { file, reason } of [...unparsed, ...found.unreadable]) {
      if (isOwn(file)) notAnalysed.push({ file: absolute(snapshot, file), reason });
    }
    for (const [reason, count] of Object.entries(found.skipped)) skipped[reason] = (skipped[reason] ?? 0) + count;
    pending += found.pending;
    warnings.push(...snapshot.warnings);
  }
  entries.sort((a, b) => b.score - a.score || comparePaths(a.file.path, b.file.path));

  const ranked = entries.length;
  const isTooling = ({ snapshot, file }: Entry): boolean => roleOf(snapshot, file.path) === 'tooling';
  const tooling = new Set(entries.filter(isTooling));
  const [riskiestTool] = group === undefined ? tooling : [];
  entries = entries.filter((entry) => tooling.has(entry) === (group === TOOLING));
  const groups = groupBy !== 'none' && group === undefined ? groupRows(entries, groupBy) : undefined;
  if (group !== undefined && group !== TOOLING)
    entries = entries.filter(({ snapshot, file }) => groupOf(snapshot, file.path, groupBy).folder === group);
  return {
    files: groups ? [] : entries.slice(0, limit).map(fileRow),
    groups: groups?.slice(0, limit) ?? [],
    tooling: riskiestTool && { folder: TOOLING, name: 'Tooling', files: tooling.size, ...worded(riskiestTool.score) },
    total: (groups ?? entries).length,
    ranked,
    pending,
    skipped,
    notAnalysed: notAnalysed.slice(0, MAX_NOT_ANALYSED),
    notAnalysedTotal: notAnalysed.length,
    warnings: [...new Set(warnings)],
  };
}

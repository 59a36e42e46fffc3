import path from 'node:path';
import { InputError } from '../../base/errors';
import { isInside, relativePath } from '../../base/paths';
import { plural } from '../../base/plural';
import { explainTo, type Task } from '../../base/task';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { SCORE_WORDS, signalsOf, prioritize, filesToRank, roleOf, survey } from '../ranking';
import type { MapFile, MapFinding, ProjectSummary } from './model';

export interface ProjectQuestion {
  includeTests: boolean;
  /** Structure alone, which is quick, for a first picture. */
  sketch?: boolean;
  /** Only unsaved text has changed since the last question. */
  reuseListing?: boolean;
  /** What the workspace calls each root, in their order. */
  names?: string[];
  /** What the Findings view lists, once it has checked the project. The map seeks none itself. Paths are absolute. */
  found?: { findings: (MapFinding & { file: string })[]; gaps: { file?: string; reason: string }[] };
}

interface Gathered {
  files: MapFile[];
  warnings: string[];
  historyGaps: string[];
  skipped: Record<string, number>;
}

const MAX_GAPS = 50;

/** Finer than replies show, so that the page can order by it, and coarse enough to keep updates small. */
export const mapScore = (score: number): number => Math.round(score * 1e6) / 1e6;

function describeSkipped(reason: string, count: number): string {
  const kind = reason
    .replace(/Folders$/, '')
    .replace(/ies$/, 'y')
    .replace(/s$/, '');
  return plural(count, `${kind} ${reason.endsWith('Folders') ? 'folder' : 'file'}`);
}

async function gather(
  snapshot: Snapshot,
  { includeTests, sketch, found }: ProjectQuestion,
  workspace: Workspace,
  task: Task,
): Promise<Gathered> {
  const { root } = snapshot;
  // A workspace folder inside this one has tiles of its own.
  const nested = workspace.roots.flatMap((other) =>
    other !== root && isInside(root, other) ? `${relativePath(root, other)}/` : [],
  );
  const isOwn = (file: string): boolean => !nested.some((folder) => file.startsWith(folder));
  const candidates = filesToRank(snapshot, includeTests).filter((file) => isOwn(file.path));
  await snapshot.load(candidates, [], task);
  const { ranked, unparsed, unreadable, skipped } = survey(snapshot, includeTests);
  const drawn = candidates.filter((file) => !file.skipped);
  const priorities = sketch ? undefined : await prioritize(workspace, snapshot, ranked, task);
  const findings = new Map<string, MapFinding[]>();
  for (const { file, ...finding } of found?.findings.toSorted((a, b) => a.line - b.line) ?? []) {
    const name = relativePath(root, file);
    findings.set(name, [...(findings.get(name) ?? []), finding]);
  }

  const rows: ((typeof ranked)[number] & { priority?: number; history?: string })[] = priorities?.ranked ?? ranked;
  const scores = new Map(rows.map((row) => [row.file.path, row]));
  const isFolder = ({ file }: { file: string }): boolean => file.endsWith('/');
  const unreadFolders = unreadable.filter(isFolder).map(({ file, reason }) => `${file}: ${reason}`);
  const problems = new Map([
    ...unparsed.map(({ file, parseError }) => [file, parseError] as const),
    ...unreadable.filter((entry) => !isFolder(entry)).map(({ file, reason }) => [file, reason] as const),
  ]);
  const tileOf = (name: string): MapFile => {
    const file = snapshot.files.get(name);
    const row = scores.get(name);
    return {
      id: `${workspace.roots.indexOf(root)}/${name}`,
      lines: file?.summary?.metrics.lines ?? 0,
      test: file?.test || undefined,
      tooling: roleOf(snapshot, name) === 'tooling' || undefined,
      density: row && mapScore(row.riskDensity),
      priority: row?.priority === undefined ? undefined : mapScore(row.priority),
      signals: row ? signalsOf(row.metrics) : [],
      history: row?.history,
      findings: findings.get(name),
      problem: problems.get(name),
    };
  };
  // A file that was not analysed says so on its own tile.
  const gaps = (found?.gaps ?? []).flatMap(({ file, reason }) =>
    file !== undefined && workspace.rootOf(file) === root && !problems.has(relativePath(root, file)) ? reason : [],
  );
  const names = new Set([...drawn.map((file) => file.path), ...problems.keys()].filter(isOwn));
  return {
    files: [...names].map(tileOf),
    warnings: [
      ...snapshot.warnings,
      ...unreadFolders,
      ...gaps.slice(0, MAX_GAPS),
      ...(gaps.length > MAX_GAPS ? [`${plural(gaps.length - MAX_GAPS, 'more problem')} like these.`] : []),
    ],
    historyGaps: priorities?.warnings ?? [],
    skipped,
  };
}

/** A tile's worth of facts for each file of each root. A root that cannot be read costs a warning, not the map. */
export async function projectFiles(
  question: ProjectQuestion,
  workspace: Workspace,
  task: Task,
): Promise<{ summary: ProjectSummary; files: MapFile[] }> {
  const roots = workspace.roots.map((folder, i) => ({
    folder,
    name: question.names?.[i] ?? (path.basename(folder) || folder),
  }));
  const parts: Gathered[] = [];
  for (const { folder, name } of roots) {
    try {
      const part = await gather(
        workspace.snapshot(folder, { reuseListing: question.reuseListing }),
        question,
        workspace,
        task,
      );
      const named = (text: string): string => (roots.length > 1 ? `${name}: ${text}` : text);
      parts.push({ ...part, warnings: part.warnings.map(named), historyGaps: part.historyGaps.map(named) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      parts.push({ files: [], warnings: [explainTo(task, error.problem)], historyGaps: [], skipped: {} });
    }
  }
  const skipped = new Map<string, number>();
  for (const [reason, count] of parts.flatMap((part) => Object.entries(part.skipped))) {
    if (count > 0) skipped.set(reason, (skipped.get(reason) ?? 0) + count);
  }
  return {
    summary: {
      roots,
      levels: SCORE_WORDS.map(({ word, from }) => ({ word, from })),
      complete: !question.sketch && question.found !== undefined,
      historyGaps: parts.flatMap((part) => part.historyGaps),
      leftOut: [...skipped].map(([reason, count]) => describeSkipped(reason, count)),
      warnings: parts.flatMap((part) => part.warnings),
    },
    files: parts.flatMap((part) => part.files),
  };
}

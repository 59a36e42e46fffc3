import path from 'node:path';
import { z } from 'zod';
import { isInside } from '../../base/paths';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { callGraphOf } from '../../semantics/symbols/graph';
import type { Issue } from '../../semantics/modules/model';
import type { CallGraph } from '../../semantics/symbols/model';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';

/** What `symbols` and `dependencies` share. */

export const nameParameter = z.string().trim().min(1).max(500);

export const scopeParameter = z
  .enum(['impl', 'test', 'all'])
  .default('impl')
  .describe('Return production code, tests or both.');

export type Scope = z.output<typeof scopeParameter>;

export interface Searched {
  snapshot: Snapshot;
  graph: CallGraph;
  /** A file as the reply spells it: relative to the first root, and absolute in any other. */
  spell(file: string): string;
  inScope(file: string, scope: Scope): boolean;
}

export async function searched(snapshot: Snapshot, task: Task, isFirst = true): Promise<Searched> {
  return {
    snapshot,
    graph: await callGraphOf(snapshot, task),
    spell: (file) => (isFirst || !file ? file : path.join(snapshot.root, file).replaceAll(path.sep, '/')),
    inScope: (file, scope) => scope === 'all' || (snapshot.files.get(file)?.test ?? false) === (scope === 'test'),
  };
}

/** The folder named, or else every root. One that lies inside another is searched with it. */
export async function searchedFolders(
  workspace: Workspace,
  directory: string | undefined,
  task: Task,
): Promise<Searched[]> {
  const { roots } = workspace;
  const outermost = roots.filter((root) => !roots.some((other) => other !== root && isInside(other, root)));
  if (directory !== undefined || roots.length < 2) return [await searched(workspace.snapshot(directory), task)];
  const all: Searched[] = [];
  for (const root of outermost) all.push(await searched(workspace.snapshot(root), task, root === roots[0]));
  return all;
}

export function nearNamesIn(projects: readonly Searched[], name: string): string[] {
  return [...new Set(projects.flatMap(({ graph }) => graph.nearNames(name)))].slice(0, 8);
}

/** Says what could not be read, since a symbol or a caller may stand there. */
export function issueWarnings(
  projects: readonly Searched[],
  select: (project: Searched) => readonly Issue[] = ({ graph }) => graph.issues,
): string[] {
  const issues = projects.flatMap((project) =>
    select(project).map(({ file, reason }) => (file === '.' ? reason : `${project.spell(file)}: ${reason}`)),
  );
  const shown = issues.slice(0, 3).map((issue) => issue.slice(0, 400));
  if (issues.length > shown.length)
    shown.push(`${plural(issues.length - shown.length, 'more file')} could not be read in full.`);
  return shown;
}

/** The first text block is the bare array of records, and a second one carries whatever that array cannot say. */
export function presentRecords(
  results: readonly unknown[],
  notes: readonly string[],
): { texts: string[]; meta: Record<string, unknown> } {
  return {
    texts: [JSON.stringify(results), ...(notes.length > 0 ? [notes.join('\n')] : [])],
    meta: { resultCount: results.length },
  };
}

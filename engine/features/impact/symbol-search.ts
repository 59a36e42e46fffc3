import path from 'node:path';
import { z } from 'zod';
import { isInside } from '../../base/paths';
import { plural } from '../../base/plural';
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

export interface Folder {
  snapshot: Snapshot;
  /** A file as the reply spells it: relative to the first root, and absolute in any other. */
  spell(file: string): string;
  inScope(file: string, scope: Scope): boolean;
}

export interface Searched extends Folder {
  graph: CallGraph;
}

export const folderOf = (snapshot: Snapshot, isFirst = true): Folder => ({
  snapshot,
  spell: (file) => (isFirst || !file ? file : path.join(snapshot.root, file).replaceAll(path.sep, '/')),
  inScope: (file, scope) => scope === 'all' || (snapshot.files.get(file)?.test ?? false) === (scope === 'test'),
});

/** The folder named, or else every root. One that lies inside another is searched with it. */
export function foldersOf(workspace: Workspace, directory: string | undefined): Folder[] {
  const { roots } = workspace;
  if (directory !== undefined || roots.length < 2) return [folderOf(workspace.snapshot(directory))];
  return roots
    .filter((root) => !roots.some((other) => other !== root && isInside(other, root)))
    .map((root) => folderOf(workspace.snapshot(root), root === roots[0]));
}

export async function withGraphs(
  folders: readonly Folder[],
  graphOf: (snapshot: Snapshot) => Promise<CallGraph>,
): Promise<Searched[]> {
  const all: Searched[] = [];
  for (const folder of folders) all.push({ ...folder, graph: await graphOf(folder.snapshot) });
  return all;
}

export function nearNamesIn(projects: readonly Searched[], name: string): string[] {
  return [...new Set(projects.flatMap(({ graph }) => graph.nearNames(name)))].slice(0, 8);
}

/** Says what could not be read, since a symbol or a caller may stand there. */
export function issueWarnings<Project extends Folder>(
  projects: readonly Project[],
  select: (project: Project) => readonly Issue[],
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

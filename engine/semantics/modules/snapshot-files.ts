import { comparePaths } from '../../base/paths';
import type { IndexedFile } from '../../store/indexed-file';
import type { Query } from '../../store/memo';
import type { Snapshot } from '../../store/snapshot';
import type { Issue } from './model';
import type { Epoch } from './project-files';
import { Resolver } from './resolver';

const latest = (): { resolver?: Resolver } => ({});

function newResolver(snapshot: Snapshot): Resolver {
  const last = snapshot.project.memo.get(latest);
  return (last.resolver = new Resolver(snapshot, last.resolver));
}

export const resolverOf = (snapshot: Snapshot): Resolver => snapshot.derived.get(newResolver);

/** A tracked result that resolves specifiers reads this, in place of each resolution. */
export const RESOLUTION: Query<Snapshot, undefined, Epoch> = { ask: (snapshot) => resolverOf(snapshot).epoch };

export const inPathOrder = (snapshot: Snapshot): IndexedFile[] =>
  [...snapshot.files.values()].sort((a, b) => comparePaths(a.path, b.path));

/** All that keeps a graph from being complete: limits and settings first, then files, and machine-made ones last. */
export function issuesOf(snapshot: Snapshot, files: readonly IndexedFile[], layer: 'imports' | 'symbols'): Issue[] {
  const issueOf = (file: IndexedFile): Issue | [] => {
    const problem = file.problemWith(layer);
    if (problem) return { file: file.path, reason: `It ${problem}.` };
    const error = file.summary?.error;
    return error
      ? { file: file.path, reason: `Read only in part: syntax error at line ${error.line}: ${error.message}` }
      : [];
  };
  return [
    ...snapshot.warnings.map((reason) => ({ file: '.', reason })),
    ...resolverOf(snapshot).issues(),
    ...snapshot.listing.unreadable,
    ...files.filter((file) => !file.skipped).flatMap(issueOf),
    ...files.filter((file) => file.skipped).flatMap(issueOf),
  ];
}

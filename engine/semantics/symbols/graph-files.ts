import { comparePaths } from '../../base/paths';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import { Resolver } from '../modules/resolver';
import { Module, resolveTerms } from './calls/module';
import type { Issue } from '../modules/model';

/** What both graphs and the lazy lookup take from a snapshot's files. */

export const resolverOf = (snapshot: Snapshot): Resolver => new Resolver(snapshot);

export const inPathOrder = (snapshot: Snapshot): IndexedFile[] =>
  [...snapshot.files.values()].sort((a, b) => comparePaths(a.path, b.path));

/** Undefined for a file that has no symbols loaded, or none to give. */
export function moduleOf(file: IndexedFile, resolver: Resolver): Module | undefined {
  const facts = file.facts('symbols');
  const info = { path: file.path, test: file.test, partial: file.summary?.error !== undefined };
  return facts && new Module(info, facts, resolveTerms(file.path, facts, resolver));
}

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
    ...snapshot.derived.get(resolverOf).issues(),
    ...snapshot.listing.unreadable,
    ...files.filter((file) => !file.skipped).flatMap(issueOf),
    ...files.filter((file) => file.skipped).flatMap(issueOf),
  ];
}

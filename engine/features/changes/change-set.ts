import { badArgument } from '../../base/errors';
import { comparePaths } from '../../base/paths';
import { plural } from '../../base/plural';
import { explainTo, type Task } from '../../base/task';
import { readBlobs, textAt, treeOf } from '../../git/blobs';
import type { Git } from '../../git/git';
import { diffTexts, type Hunk } from '../../git/line-diff';
import { resolveBase, unfinishedOperation, type Base } from '../../git/refs';
import { changedPaths, type PathChange } from '../../git/work-tree';
import { dialectOf } from '../../project/dialect';
import { isForeignPath, machineMadeName } from '../../project/foreign-code';
import type { IndexedFile } from '../../store/indexed-file';
import { perObject } from '../../store/memo';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { gitFor, repositoryFinder } from '../ranking';
import type { ChangedFile } from './changed-file';
import { findRenames } from './renames';

const CONTEXT_LINES = 3;

export interface ChangeSet {
  base: Base;
  /** By path. Unsaved edits count. */
  files: ChangedFile[];
  /** Changed paths that are not the project's source. */
  others: string[];
  warnings: string[];
}

export interface FileDiff {
  base: Base;
  change: ChangedFile['change'] | 'unchanged';
  /** With three lines of context. An added file is one hunk. */
  hunks: Hunk[];
}

function wasSource(snapshot: Snapshot, { file, before }: PathChange): boolean {
  const { settings, listing } = snapshot;
  if (!dialectOf(file) || !before?.mode.startsWith('100') || settings.excludesFile(file)) return false;
  if (isForeignPath(file, snapshot.files) || machineMadeName(file)) return false;
  return !listing.skipped.some(({ path }) => path.endsWith('/') && file.startsWith(path));
}

async function pathsWithUnsaved(git: Git, snapshot: Snapshot, commit: string | undefined): Promise<PathChange[]> {
  const paths = await changedPaths(git, commit);
  const listed = new Set(paths.map(({ file }) => file));
  const unsaved = [...snapshot.files.values()].filter(
    ({ path, overlay }) => overlay !== undefined && !listed.has(path),
  );
  if (unsaved.length === 0 || commit === undefined) return paths;
  const tree = await treeOf(git, commit);
  const tracked = unsaved.filter(({ path }) => tree.has(path));
  return [
    ...paths,
    ...tracked.map(({ path }) => ({ file: path, before: tree.get(path), exists: true, conflicted: false })),
  ];
}

function withRenames(files: ChangedFile[]): ChangedFile[] {
  const texts = (change: ChangedFile['change'], side: 'before' | 'after'): Map<string, string> =>
    new Map(files.filter((file) => file.change === change).map((file) => [file.file, file[side] ?? '']));
  const deleted = texts('deleted', 'before');
  const renames = findRenames(deleted, texts('added', 'after'));
  const sources = new Set(renames.values());
  return files
    .filter(({ file }) => !sources.has(file))
    .map((file) => {
      const from = renames.get(file.file);
      return from === undefined ? file : { ...file, change: 'renamed', from, before: deleted.get(from) };
    });
}

async function changeSet(git: Git, snapshot: Snapshot, base: Base, task: Task): Promise<ChangeSet> {
  const paths = (await pathsWithUnsaved(git, snapshot, base.commit)).sort((a, b) => comparePaths(a.file, b.file));
  const source = new Set(
    paths.filter((path) => (path.exists ? snapshot.files.has(path.file) : wasSource(snapshot, path))),
  );
  const ids = [...source].flatMap(({ before }) => before?.id ?? []);
  const blobs = await readBlobs(git, base.commit ?? '', ids);
  const files = [...source].flatMap(({ file, before: entry, conflicted }): ChangedFile[] => {
    const present = snapshot.files.get(file);
    const before = entry && blobs.get(entry.id);
    const after = present && snapshot.text(present);
    if (before?.text !== undefined && before.text === after?.text) return [];
    const problem = conflicted
      ? 'has an unresolved conflict'
      : (after?.problem ?? (before?.problem && `at the base ${before.problem}`));
    const change = !entry ? 'added' : present ? 'modified' : 'deleted';
    return [{ file, change, before: before?.text, after: after?.text, problem }];
  });
  const warnings: string[] = [];
  if (base.commit === undefined) warnings.push('The repository has no commits yet, so every file counts as added.');
  const operation = unfinishedOperation(git);
  const conflicts = paths.filter(({ conflicted }) => conflicted).length;
  if (operation) {
    const unresolved = conflicts > 0 ? `, with conflicts in ${plural(conflicts, 'file')}` : '';
    warnings.push(
      `A ${operation} is in progress${unresolved}, so what it brings in may count as changed. Finish or abort it for a clear comparison.`,
    );
  }
  const nested = [...new Set([...snapshot.files.keys()].map(repositoryFinder(snapshot)))].filter(Boolean);
  if (nested.length > 0) {
    const more = nested.length > 3 ? ` and ${nested.length - 3} more` : '';
    const cause = `Files in nested repositories were not compared: ${nested.slice(0, 3).join(', ')}${more}.`;
    warnings.push(explainTo(task, { kind: 'git', cause, waysOut: [{ give: 'one as directory to see its changes' }] }));
  }
  const others = paths.filter((path) => !source.has(path)).map(({ file }) => file);
  return { base, files: withRenames(files), others, warnings };
}

/** What differs between a git ref and the project as it is now. Throws an `InputError` for a bad ref or no repository. */
export async function changesSince(
  workspace: Workspace,
  snapshot: Snapshot,
  ref: string,
  task: Task = {},
): Promise<ChangeSet> {
  const git = gitFor(workspace, snapshot.root, task);
  return changeSet(git, snapshot, await resolveBase(git, ref), task);
}

/** The project's source as it stood at the base. A file whose old text cannot be had stays as it is now. */
export function snapshotAtBase(snapshot: Snapshot, { files }: ChangeSet): Snapshot {
  const texts = new Map<string, string | undefined>();
  for (const { file, change, from, before } of files) {
    if (change === 'added' || change === 'renamed') texts.set(file, undefined);
    if (before !== undefined) texts.set(from ?? file, before);
  }
  return snapshot.withTexts(texts);
}

interface Comparison {
  base: Base;
  /** By path, computed on first need. */
  files?: Promise<Map<string, ChangedFile>>;
}

/** One call may ask about many files, and compares the work tree once for each project and ref. */
const comparisonsOf = perObject((_task: Task) => perObject((_snapshot: Snapshot) => new Map<string, Comparison>()));

/** One file's changes since a git ref, through a rename. Throws an `InputError` for a bad ref or no repository. */
export async function diffSince(
  workspace: Workspace,
  snapshot: Snapshot,
  file: IndexedFile,
  ref: string,
  task: Task = {},
): Promise<FileDiff> {
  const git = gitFor(workspace, snapshot.root, task);
  const comparisons = comparisonsOf(task)(snapshot);
  const comparison = comparisons.get(ref) ?? { base: await resolveBase(git, ref) };
  comparisons.set(ref, comparison);
  const { base } = comparison;
  const old = base.commit === undefined ? undefined : await textAt(git, base.commit, file.path);
  if (old?.problem)
    throw badArgument('base', `${file.path} at ${ref} ${old.problem}.`, { give: 'another base, or none' });
  const byPath = async (): Promise<Map<string, ChangedFile>> =>
    new Map((await changeSet(git, snapshot, base, task)).files.map((row) => [row.file, row]));
  const moved = old ? undefined : (await (comparison.files ??= byPath())).get(file.path);
  const hunks = diffTexts(old?.text ?? moved?.before ?? '', snapshot.text(file).text ?? '', CONTEXT_LINES);
  const change = !old ? (moved?.change ?? 'added') : hunks.length > 0 ? 'modified' : 'unchanged';
  return { base, change, hunks };
}

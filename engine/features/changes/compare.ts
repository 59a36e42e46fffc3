import { comparePaths } from '../../base/paths';
import type { Task } from '../../base/task';
import { importGraphOf } from '../../semantics/modules/graph';
import { callGraphOf, lookupIn } from '../../semantics/symbols/graph';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import { FINDING_LAYERS } from '../findings';
import { snapshotAtBase, type ChangeSet } from './change-set';
import type { ChangedFile } from './changed-file';
import type { Comparison, Version } from './version';

const LAYERS = ['functions', 'shape', ...FINDING_LAYERS] as const;

export const filesAt = (snapshot: Snapshot, paths: Iterable<string>): IndexedFile[] =>
  [...paths].flatMap((path) => snapshot.files.get(path) ?? []);

function versionOf(snapshot: Snapshot, task: Task): Version {
  return {
    lookup: lookupIn(snapshot, task),
    imports: () => importGraphOf(snapshot, task),
    calls: () => callGraphOf(snapshot, task),
    async shapes(paths) {
      const files = filesAt(snapshot, paths);
      await snapshot.load(files, ['shape'], task);
      return new Map(
        files.flatMap((file) => {
          const shape = file.facts('shape');
          return shape ? [[file.path, shape]] : [];
        }),
      );
    },
  };
}

/** Half-parsed code seems to have lost whatever follows the error, so it is compared with nothing. */
function problemOf(file: IndexedFile | undefined): string | undefined {
  const error = file?.summary?.error;
  return error ? `has a syntax error on line ${error.line}` : file?.problemWith('shape');
}

export interface Compared {
  base: Snapshot;
  /** The changed source, each file with the problem that keeps it out of `comparison`, if any. */
  files: ChangedFile[];
  notAnalyzed: string[];
  comparison: Comparison;
  present: (row: ChangedFile) => IndexedFile | undefined;
  old: (row: ChangedFile) => IndexedFile | undefined;
}

/** Parses both versions of the changed files. */
export async function compare(snapshot: Snapshot, all: ChangeSet, task: Task): Promise<Compared> {
  const base = snapshotAtBase(snapshot, all);
  const present = ({ file }: ChangedFile): IndexedFile | undefined => snapshot.files.get(file);
  const old = ({ file, from, before }: ChangedFile): IndexedFile | undefined =>
    before === undefined ? undefined : base.files.get(from ?? file);
  await snapshot.load(
    all.files.flatMap((row) => [present(row) ?? [], old(row) ?? []].flat()),
    LAYERS,
    task,
  );
  const isSource = (row: ChangedFile): boolean => !(present(row) ?? old(row))?.skipped;
  const files = all.files.filter(isSource).map((row) => {
    const earlier = problemOf(old(row));
    return { ...row, problem: row.problem ?? problemOf(present(row)) ?? (earlier && `at the base ${earlier}`) };
  });
  const notAnalyzed = [...all.others, ...all.files.filter((row) => !isSource(row)).map(({ file }) => file)].sort(
    comparePaths,
  );
  const comparison: Comparison = {
    before: versionOf(base, task),
    after: versionOf(snapshot, task),
    files: files.filter(({ problem }) => !problem),
  };
  return { base, files, notAnalyzed, comparison, present, old };
}

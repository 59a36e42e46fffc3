import type { Task } from '../../base/task';
import type { IndexedFile } from '../../store/indexed-file';
import { TrackedMemo, type Query } from '../../store/memo';
import type { Snapshot } from '../../store/snapshot';
import type { ImportFacts } from '../../syntax/imports/facts';
import { ProjectImports, resolveImports, type ResolvedImports } from './import-graph';
import type { ImportGraph } from './model';
import { inPathOrder, issuesOf, RESOLUTION, resolverOf } from './snapshot-files';

const resolvedImports = (): TrackedMemo<Snapshot, string, ResolvedImports> => new TrackedMemo();

/** Generated code is not worth ranking, but what it imports is as needed as any other file. */
export const withImports = (file: IndexedFile): IndexedFile => (file.skipped === 'generated' ? file.asWanted() : file);

const IMPORTS: Query<Snapshot, string, ImportFacts | undefined> = {
  ask(snapshot, path) {
    const file = snapshot.files.get(path);
    return file && withImports(file).facts('imports');
  },
};

/** Undefined for a file without loaded imports. */
export function resolvedImportsOf(snapshot: Snapshot, file: IndexedFile): ResolvedImports | undefined {
  const facts = withImports(file).facts('imports');
  if (!facts) return undefined;
  return snapshot.project.memo.get(resolvedImports).get(snapshot, file.path, (read) => {
    read(IMPORTS, file.path);
    read(RESOLUTION, undefined);
    return resolveImports(file.path, facts, resolverOf(snapshot));
  });
}

function buildImportGraph(snapshot: Snapshot): ImportGraph {
  const files = snapshot.derived.get(inPathOrder).map(withImports);
  const resolved = new Map<string, ResolvedImports>();
  for (const file of files) {
    const imports = resolvedImportsOf(snapshot, file);
    if (imports) resolved.set(file.path, imports);
  }
  snapshot.project.memo.get(resolvedImports).prune(snapshot);
  return new ProjectImports(resolved, issuesOf(snapshot, files, 'imports'));
}

/** Only the first loading shows which files are generated. */
export async function loadImports(snapshot: Snapshot, files: readonly IndexedFile[], task: Task): Promise<void> {
  await snapshot.load(files, ['imports'], task);
  await snapshot.load(files.map(withImports), ['imports'], task);
}

/** Which file imports which, tests included. Built once for a snapshot. */
export async function importGraphOf(snapshot: Snapshot, task: Task = {}): Promise<ImportGraph> {
  await loadImports(snapshot, [...snapshot.files.values()], task);
  return snapshot.derived.get(buildImportGraph);
}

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
const withImports = (file: IndexedFile): IndexedFile => (file.skipped === 'generated' ? file.asWanted() : file);

const IMPORTS: Query<Snapshot, string, ImportFacts | undefined> = {
  ask(snapshot, path) {
    const file = snapshot.files.get(path);
    return file && withImports(file).facts('imports');
  },
};

function buildImportGraph(snapshot: Snapshot): ImportGraph {
  const memo = snapshot.project.memo.get(resolvedImports);
  const files = snapshot.derived.get(inPathOrder).map(withImports);
  const resolved = new Map<string, ResolvedImports>();
  for (const file of files) {
    const facts = file.facts('imports');
    if (!facts) continue;
    const imports = memo.get(snapshot, file.path, (read) => {
      read(IMPORTS, file.path);
      read(RESOLUTION, undefined);
      return resolveImports(file.path, facts, resolverOf(snapshot));
    });
    resolved.set(file.path, imports);
  }
  memo.prune(snapshot);
  return new ProjectImports(resolved, issuesOf(snapshot, files, 'imports'));
}

/** Which file imports which, tests included. Built once for a snapshot. */
export async function importGraphOf(snapshot: Snapshot, task: Task = {}): Promise<ImportGraph> {
  await snapshot.load(snapshot.files.values(), ['imports'], task);
  await snapshot.load([...snapshot.files.values()].map(withImports), ['imports'], task);
  return snapshot.derived.get(buildImportGraph);
}

import { pauseAfter } from '../../base/pause';
import { append } from '../../base/multimap';
import type { Task } from '../../base/task';
import type { IndexedFile } from '../../store/indexed-file';
import { perObject } from '../../store/memo';
import type { Snapshot } from '../../store/snapshot';
import { loadImports, resolvedImportsOf, withImports } from './graph';
import { ProjectImports } from './import-graph';
import type { ImportGraph } from './model';
import type { Resolution } from './resolver';
import { resolverOf } from './snapshot-files';
import { searchSpecifiers } from './specifier-search';

interface Candidates {
  /** By path, the files that may import it. */
  byTarget: Map<string, IndexedFile[]>;
  /** The files that may import anything. */
  open: IndexedFile[];
}

const searched = perObject((file: IndexedFile, snapshot: Snapshot) => {
  const { text = '' } = snapshot.text(file);
  return { specifiers: searchSpecifiers(text), requires: /require|\\u/.test(text) };
});

/** All that a file imports, and perhaps more. Undefined if that takes a parse. */
function possibleImports(snapshot: Snapshot, file: IndexedFile): Resolution[] | undefined {
  if (snapshot.recall(withImports(file), ['imports'])) return resolvedImportsOf(snapshot, file)?.resolutions ?? [];
  return importsInText(snapshot, file);
}

/** As `possibleImports`, from the text alone, and so with those in comments. */
export function importsInText(snapshot: Snapshot, file: IndexedFile): Resolution[] | undefined {
  const { path, dialect } = file;
  const resolver = resolverOf(snapshot);
  const automatic = dialect === 'vue' ? resolver.autoImports(path) : undefined;
  if (automatic && automatic.components.size + automatic.declared.size > 0) return undefined;
  const { specifiers, requires } = searched(file, snapshot);
  return specifiers?.flatMap((specifier) =>
    (requires ? [false, true] : [false]).map((required) => resolver.resolve(path, specifier, required)),
  );
}

async function findCandidates(snapshot: Snapshot, { signal }: Task): Promise<Candidates> {
  const candidates: Candidates = { byTarget: new Map(), open: [] };
  for (const [index, file] of [...snapshot.files.values()].entries()) {
    const resolutions = possibleImports(snapshot, file);
    if (!resolutions) candidates.open.push(file);
    for (const target of new Set(resolutions?.flatMap((each) => [each.file ?? [], each.also ?? []].flat())))
      append(candidates.byTarget, target, file);
    await pauseAfter(index + 1, signal);
  }
  return candidates;
}

const keptCandidates = (): { candidates?: Candidates } => ({});

async function candidatesOf(snapshot: Snapshot, task: Task): Promise<Candidates> {
  return (snapshot.derived.get(keptCandidates).candidates ??= await findCandidates(snapshot, task));
}

/** The files in whose text something resolves to one of these. */
export async function likelyImporters(
  snapshot: Snapshot,
  targets: readonly string[],
  task: Task,
): Promise<IndexedFile[]> {
  const { byTarget } = await candidatesOf(snapshot, task);
  return [...new Set(targets.flatMap((path) => byTarget.get(path) ?? []))];
}

/** The part of the import graph that has every importer of these files. A text search keeps the others from the parser. */
export async function importGraphAround(
  snapshot: Snapshot,
  targets: readonly string[],
  task: Task,
): Promise<Pick<ImportGraph, 'importersOf' | 'neighbors'>> {
  const { open } = await candidatesOf(snapshot, task);
  const own = targets.flatMap((path) => snapshot.files.get(path) ?? []);
  const files = [...new Set([...own, ...(await likelyImporters(snapshot, targets, task)), ...open])];
  await loadImports(snapshot, files, task);
  const resolved = files.flatMap((file) => {
    const imports = resolvedImportsOf(snapshot, file);
    return imports ? [[file.path, imports] as const] : [];
  });
  return new ProjectImports(new Map(resolved), []);
}

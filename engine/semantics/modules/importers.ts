import { setImmediate } from 'node:timers/promises';
import { append } from '../../base/multimap';
import type { Task } from '../../base/task';
import type { IndexedFile } from '../../store/indexed-file';
import type { Layer } from '../../store/layer';
import { perObject } from '../../store/memo';
import type { Snapshot } from '../../store/snapshot';
import { loadImports, resolvedImportsOf, withImports } from './graph';
import { ProjectImports } from './import-graph';
import type { ImportGraph } from './model';
import type { Resolution } from './resolver';
import { resolverOf } from './snapshot-files';
import { searchSpecifiers } from './specifier-search';

const FILES_BETWEEN_PAUSES = 200;

interface Candidates {
  /** By path, the files that may import it. */
  byTarget: Map<string, IndexedFile[]>;
  /** The files that may import anything. */
  open: IndexedFile[];
}

const searched = perObject((file: IndexedFile, snapshot: Snapshot) => {
  const { text = '' } = snapshot.text(file);
  return { specifiers: searchSpecifiers(text), requires: text.includes('require') };
});

/** All that a file imports, and perhaps more. Undefined if that takes a parse. */
function possibleImports(snapshot: Snapshot, file: IndexedFile): Resolution[] | undefined {
  const { path, dialect } = file;
  if (snapshot.recall(withImports(file), ['imports'])) return resolvedImportsOf(snapshot, file)?.resolutions ?? [];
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
    if ((index + 1) % FILES_BETWEEN_PAUSES === 0) await setImmediate(undefined, { signal });
  }
  return candidates;
}

const keptCandidates = (): { candidates?: Candidates } => ({});

/**
 * The part of the import graph that has every importer of these files. A text search keeps the others from the parser.
 * `layers` are loaded in the same parse, for a caller that will need them of the importers.
 */
export async function importGraphAround(
  snapshot: Snapshot,
  targets: readonly string[],
  task: Task,
  layers: readonly Layer[] = [],
): Promise<Pick<ImportGraph, 'importersOf' | 'neighbors'>> {
  const kept = snapshot.derived.get(keptCandidates);
  const { byTarget, open } = (kept.candidates ??= await findCandidates(snapshot, task));
  const likely = new Set(targets.flatMap((path) => [snapshot.files.get(path) ?? [], byTarget.get(path) ?? []].flat()));
  await snapshot.load(likely, ['imports', ...layers.filter((layer) => layer !== 'imports')], task);
  const files = [...new Set([...likely, ...open])];
  await loadImports(snapshot, files, task);
  const resolved = files.flatMap((file) => {
    const imports = resolvedImportsOf(snapshot, file);
    return imports ? [[file.path, imports] as const] : [];
  });
  return new ProjectImports(new Map(resolved), []);
}

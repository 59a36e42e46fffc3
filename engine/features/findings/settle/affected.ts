import { pauseAfter } from '../../../base/pause';
import type { Task } from '../../../base/task';
import { importGraphAround, likelyImporters } from '../../../semantics/modules/importers';
import { folderOf } from '../../../semantics/modules/project-files';
import { resolverOf } from '../../../semantics/modules/snapshot-files';
import { passerStems } from '../../../semantics/symbols/calls/partial-project';
import { lookupIn } from '../../../semantics/symbols/graph';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Snapshot } from '../../../store/snapshot';
import { FINDING_LAYERS } from './claims';
import { memberNames, supplies } from './facts';
import { sameOutwardFacts } from './outward-facts';

/** The reverse of settling: each way in which it reads another file is followed back here. */

const LAYERS = ['functions', ...FINDING_LAYERS] as const;
const MAY_BE_COMMONJS = /\bexports\b|\bexport\s*=/;
const WORD = /[\p{ID_Continue}$]+/gu;

/** The globals and members that a file vouched for, and no longer does in the same way. */
function withdrawnNames(before: IndexedFile | undefined, after: IndexedFile | undefined): string[] {
  const globals = (['created', 'read'] as const).flatMap((role) => {
    const kept = new Set(after?.facts('summaries')?.globals[role]);
    return before?.facts('summaries')?.globals[role].filter((name) => !kept.has(name)) ?? [];
  });
  const [old, present] = [before?.facts('symbols'), after?.facts('symbols')];
  if (!old) return globals;
  const members = [...memberNames(old)].filter((name) => {
    const was = supplies(old, name);
    return was && was !== (present && supplies(present, name));
  });
  return [...globals, ...members];
}

/** The files that can reach these without importing them: through what a framework imports, or as a mixin's argument. */
function silentUsers(snapshot: Snapshot, paths: readonly string[]): string[] {
  const resolver = resolverOf(snapshot);
  const homeOf = (path: string): string => resolver.homeOf(folderOf(path));
  const importsItself = (path: string): boolean => {
    const { components, declared, modules } = resolver.autoImports(path);
    return components.size + declared.size + modules.length > 0;
  };
  const homes = new Set(paths.filter(importsItself).map(homeOf));
  const stems = new Set(paths.map((path) => path.replace(/\.\w+$/, '')));
  const isPassedTo = (file: IndexedFile): boolean =>
    passerStems(file.path).some((stem) => stems.has(stem)) && MAY_BE_COMMONJS.test(snapshot.text(file).text ?? '');
  return [...snapshot.files.values()]
    .filter((file) => (homes.size > 0 && homes.has(homeOf(file.path))) || isPassedTo(file))
    .map(({ path }) => path);
}

async function usersOf(snapshot: Snapshot, paths: readonly string[], task: Task): Promise<string[]> {
  const graph = await importGraphAround(snapshot, paths, task);
  return [...paths.flatMap((path) => graph.importersOf(path).map(({ from }) => from)), ...silentUsers(snapshot, paths)];
}

/** The importers, at any distance, that these files use in turn. Their findings can rest on whether a caller catches. */
async function usedImporters(
  snapshot: Snapshot,
  before: Snapshot,
  paths: readonly string[],
  task: Task,
): Promise<string[]> {
  const importers = new Set(paths);
  for (const path of importers)
    for (const file of await likelyImporters(snapshot, [path], task)) importers.add(file.path);
  const used: string[] = [];
  for (const lookup of [lookupIn(before, task), lookupIn(snapshot, task)])
    for (const path of paths) for (const { definition } of await lookup.usedBy(path)) used.push(definition.file);
  return used.filter((path) => importers.has(path));
}

/**
 * The files whose findings can differ between two versions that differ at these paths. A callee that is only guessed
 * from its file's name is not followed back, nor is a caller that catches the rejection of a file that does not import it.
 */
export async function affectedFiles(
  snapshot: Snapshot,
  before: Snapshot,
  changed: readonly string[],
  task: Task,
): Promise<Set<string>> {
  const versions = changed.map((path) => [before.files.get(path), snapshot.files.get(path)] as const);
  await snapshot.load(
    versions.flat().filter((file) => file !== undefined),
    LAYERS,
    task,
  );
  const gone = changed.filter((path) => !snapshot.files.has(path));
  const contained = changed.filter((path) => sameOutwardFacts(before.files.get(path), snapshot.files.get(path)));
  const affected = new Set(changed.filter((path) => !contained.includes(path)));
  for (const path of gone.length > 0 ? await usersOf(before, gone, task) : []) affected.add(path);
  for (let next = [...affected]; next.length > 0;) {
    // One parse serves the search and the detectors.
    const likely = (await likelyImporters(snapshot, next, task)).filter(({ test }) => !test);
    await snapshot.load(likely, LAYERS, task);
    next = (await usersOf(snapshot, next, task)).filter((path) => !affected.has(path) && affected.add(path));
  }
  for (const path of [...contained, ...(await usedImporters(snapshot, before, contained, task))]) affected.add(path);

  const names = new Set(versions.flatMap(([old, present]) => withdrawnNames(old, present)));
  const others = names.size > 0 ? [...snapshot.files.values()].filter(({ path }) => !affected.has(path)) : [];
  for (const [index, file] of others.entries()) {
    const words: string[] = snapshot.text(file).text?.match(WORD) ?? [];
    if (words.some((word) => names.has(word))) affected.add(file.path);
    await pauseAfter(index + 1, task.signal);
  }
  return affected;
}

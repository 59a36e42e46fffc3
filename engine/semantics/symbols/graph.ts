import type { Task } from '../../base/task';
import type { Snapshot } from '../../store/snapshot';
import { importGraphAround } from '../modules/importers';
import type { Neighbor } from '../modules/model';
import { resolverOf } from '../modules/snapshot-files';
import { buildCallGraph } from './build-call-graph';
import { PartialProject, type ModuleSource } from './calls/partial-project';
import { LazyLookup } from './lookup';
import type { CallGraph, Lookup } from './model';
import { moduleIn } from './snapshot-modules';

const MAX_DEPENDENT_DEPTH = 3;

/** A project with fewer files is indexed about as fast as it is searched. */
const MIN_FILES_TO_SEARCH = 300;

const questionsIn = (): { asked?: true } => ({});

const graphsOf = (): { calls?: CallGraph; building?: Promise<unknown> } => ({});

/** Which symbol uses which, tests included. Built once for a snapshot, from what still holds of the last one. */
export async function callGraphOf(snapshot: Snapshot, task: Task = {}): Promise<CallGraph> {
  snapshot.project.memo.get(questionsIn).asked = true;
  const graphs = snapshot.derived.get(graphsOf);
  // If the call that started a build is cancelled, the next one that waits takes over.
  while (!graphs.calls && graphs.building) await graphs.building;
  if (graphs.calls) return graphs.calls;
  const build = buildCallGraph(snapshot, task).then((calls) => (graphs.calls = calls));
  graphs.building = build.catch(() => undefined).then(() => (graphs.building = undefined));
  return build;
}

/**
 * The graph that `ofPart` gives, or else the whole. Only the first question about a large project tries a part: where
 * more follow, as in a server, the whole graph answers each without a search.
 */
export async function leastCallGraph(
  snapshot: Snapshot,
  task: Task,
  ofPart: () => Promise<CallGraph | undefined>,
): Promise<CallGraph> {
  const questions = snapshot.project.memo.get(questionsIn);
  const triesPart = !questions.asked && snapshot.files.size >= MIN_FILES_TO_SEARCH;
  questions.asked = true;
  return (triesPart ? await ofPart() : undefined) ?? callGraphOf(snapshot, task);
}

export const moduleSourceOf = (snapshot: Snapshot): ModuleSource => ({
  exists: (path) => snapshot.files.has(path),
  isLoaded: (path) => snapshot.files.get(path)?.has(['symbols']) ?? true,
  module: (path) => moduleIn(snapshot, path),
});

const partialProjectOf = (snapshot: Snapshot): PartialProject => new PartialProject(moduleSourceOf(snapshot));

/** The files that import one, then those that import a barrel of it; tests last. */
async function dependentsOf(snapshot: Snapshot, file: string, task: Task): Promise<string[]> {
  const reExports = (edges: Neighbor['via']): boolean => edges.every(({ kind }) => kind === 're-export');
  let near: Neighbor[] = [];
  for (let depth = 1; depth <= MAX_DEPENDENT_DEPTH; depth++) {
    const graph = await importGraphAround(snapshot, [file, ...near.map((neighbor) => neighbor.file)], task);
    near = graph.neighbors(file, 'dependents', depth);
    if (!near.some(({ via }) => via.length === depth && reExports(via))) break;
  }
  const reaches = near.filter(({ via }) => reExports(via.slice(1)));
  const paths = reaches.map((neighbor) => neighbor.file);
  const isTest = (path: string): number => Number(snapshot.files.get(path)?.test ?? false);
  return paths.sort((a, b) => isTest(a) - isTest(b));
}

/** For questions about single files, which should not wait for the whole project. */
export function lookupIn(
  snapshot: Snapshot,
  task: Task = {},
  project = snapshot.derived.get(partialProjectOf),
): Lookup {
  return new LazyLookup({
    project,
    load: (paths) =>
      snapshot.load(
        paths.flatMap((path) => snapshot.files.get(path) ?? []),
        ['symbols'],
        task,
      ),
    resolveImport(file, specifier) {
      const found = resolverOf(snapshot).resolve(file, specifier);
      return found.also || found.doubtful ? undefined : found.file;
    },
    dependents: (file) => dependentsOf(snapshot, file, task),
  });
}

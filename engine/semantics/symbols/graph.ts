import type { Task } from '../../base/task';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import { ProjectImports, resolveImports, type ResolvedImports } from '../modules/import-graph';
import type { Resolver } from '../modules/resolver';
import type { Module } from './calls/module';
import { PartialProject } from './calls/partial-project';
import { buildCallGraph } from './graph-calls';
import { inPathOrder, issuesOf, moduleOf, resolverOf } from './graph-files';
import { LazyLookup } from './lookup';
import type { ImportGraph } from '../modules/model';
import type { CallGraph, Lookup } from './model';

const graphsOf = (): { imports?: ImportGraph; calls?: CallGraph; building?: Promise<unknown> } => ({});

/** What the last import graph of a project was built from. */
const earlierOf = (): { resolver?: Resolver; resolved?: Map<string, ResolvedImports> } => ({});

function buildImportGraph(snapshot: Snapshot, files: readonly IndexedFile[]): ImportGraph {
  const earlier = snapshot.project.lasting.get(earlierOf);
  const resolver = snapshot.derived.get(resolverOf);
  const before = earlier.resolver && resolver.continues(earlier.resolver) ? earlier.resolved : undefined;
  const resolved = new Map<string, ResolvedImports>();
  for (const file of files) {
    const facts = file.facts('imports');
    const known = before?.get(file.path);
    if (facts) resolved.set(file.path, known?.facts === facts ? known : resolveImports(file.path, facts, resolver));
  }
  Object.assign(earlier, { resolver, resolved });
  return new ProjectImports(resolved, issuesOf(snapshot, files, 'imports'));
}

/** Which file imports which, tests included. Built once for a snapshot. */
export async function importGraphOf(snapshot: Snapshot, task: Task = {}): Promise<ImportGraph> {
  const graphs = snapshot.derived.get(graphsOf);
  if (graphs.imports) return graphs.imports;
  await snapshot.load(snapshot.files.values(), ['imports'], task);
  // Generated code is not worth ranking, but what it imports is as needed as any other file.
  const files = snapshot.derived
    .get(inPathOrder)
    .map((file) => (file.skipped === 'generated' ? file.asWanted() : file));
  await snapshot.load(files, ['imports'], task);
  return (graphs.imports ??= buildImportGraph(snapshot, files));
}

/** Which symbol uses which, tests included. Built once for a snapshot, from what still holds of the last one. */
export async function callGraphOf(snapshot: Snapshot, task: Task = {}): Promise<CallGraph> {
  const graphs = snapshot.derived.get(graphsOf);
  // If the call that started a build is cancelled, the next one that waits takes over.
  while (!graphs.calls && graphs.building) await graphs.building;
  if (graphs.calls) return graphs.calls;
  const build = buildCallGraph(snapshot, task).then((calls) => (graphs.calls = calls));
  graphs.building = build.catch(() => undefined).then(() => (graphs.building = undefined));
  return build;
}

/** Each keystroke makes a snapshot, which should not resolve the imports of every file it looks into again. */
const lastLookupOf = (): { resolver?: Resolver; modules?: Map<string, Module | undefined> } => ({});

function partialProjectOf(snapshot: Snapshot): PartialProject {
  const last = snapshot.project.lasting.get(lastLookupOf);
  const resolver = snapshot.derived.get(resolverOf);
  const modules = new Map(last.resolver && resolver.continues(last.resolver) ? last.modules : []);
  Object.assign(last, { resolver, modules });
  return new PartialProject({
    exists: (path) => snapshot.files.has(path),
    isLoaded: (path) => snapshot.files.get(path)?.has(['symbols']) ?? true,
    module(path) {
      const file = snapshot.files.get(path);
      if (!file) return undefined;
      if (modules.get(path)?.facts !== file.facts('symbols')) modules.set(path, moduleOf(file, resolver));
      return modules.get(path);
    },
  });
}

/** The files that import one, then those that import a barrel of it; tests last. */
async function dependentsOf(snapshot: Snapshot, file: string, task: Task): Promise<string[]> {
  const graph = await importGraphOf(snapshot, task);
  const reaches = graph
    .neighbors(file, 'dependents', 3)
    .filter(({ via }) => via.slice(1).every(({ kind }) => kind === 're-export'));
  const paths = reaches.map((neighbor) => neighbor.file);
  const isTest = (path: string): number => Number(snapshot.files.get(path)?.test ?? false);
  return paths.sort((a, b) => isTest(a) - isTest(b));
}

/** For questions about single files, which should not wait for the whole project. */
export function lookupIn(snapshot: Snapshot, task: Task = {}): Lookup {
  return new LazyLookup({
    project: snapshot.derived.get(partialProjectOf),
    load: (paths) =>
      snapshot.load(
        paths.flatMap((path) => snapshot.files.get(path) ?? []),
        ['symbols'],
        task,
      ),
    resolveImport: (file, specifier) => snapshot.derived.get(resolverOf).resolve(file, specifier).file,
    dependents: (file) => dependentsOf(snapshot, file, task),
  });
}

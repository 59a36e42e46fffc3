import path from 'node:path';
import { comparePaths } from '../../base/paths';
import type { CallEdge, CallGraph, Definition, Lookup } from '../../semantics/symbols/model';
import type { Snapshot } from '../../store/snapshot';
import { manifestIn } from '../ranking';
import { runs } from './affected';
import { packageOf } from './packages';

export const ENTRY_KINDS = ['route', 'procedure', 'job', 'listener', 'command', 'page', 'export'] as const;

export interface ReachedEntryPoint {
  kind: (typeof ENTRY_KINDS)[number];
  name: string;
  file: string;
  line: number;
  /** The shortest chain of calls, from its handler to the changed code. */
  path: string[];
}

/** The names under which a package that can be published offers its definitions. */
function publicNames(snapshot: Snapshot, graph: CallGraph, lookup: Lookup, folder: string): Map<Definition, string> {
  const { name, exports, private: isPrivate } = manifestIn(snapshot, folder) ?? {};
  const names = new Map<Definition, string>();
  if (isPrivate || typeof name !== 'string') return names;
  const subpaths =
    typeof exports === 'object' ? Object.keys(exports ?? {}).filter((key) => /^\.\/[^*]+$/.test(key)) : [];
  for (const specifier of [name, ...subpaths.map((key) => name + key.slice(1))]) {
    const entry = lookup.resolveImport(path.posix.join(folder, 'package.json'), specifier);
    for (const [exported, definition] of (entry === undefined ? undefined : graph.exportsOf(entry))?.names ?? [])
      if (definition && !names.has(definition))
        names.set(definition, exported === 'default' ? specifier : `${exported} from ${specifier}`);
  }
  return names;
}

/** The routes, jobs, pages and the like from which production code reaches `starts`, nearest first. */
export function entryPointsReaching(
  snapshot: Snapshot,
  graph: CallGraph,
  lookup: Lookup,
  starts: readonly Definition[],
): ReachedEntryPoint[] {
  const inProduction = ({ file }: Definition): boolean => !snapshot.settings.isTest(file);
  const own = starts.filter(inProduction);
  const reached = graph.reach(own, 'callers', Infinity, (edge: CallEdge) => runs(edge) && inProduction(edge.from));
  const callees = new Map(reached.map(({ definition, edge }) => [definition, edge.to]));
  // Recursion reaches a start again, and a path must end there.
  for (const start of own) callees.delete(start);
  const pathFrom = (first: Definition): string[] => {
    const names: string[] = [];
    for (let step: Definition | undefined = first; step; step = callees.get(step))
      names.push(step.component ?? step.name);
    return names;
  };
  const offered = new Map<string, Map<Definition, string>>();
  const exportOf = (definition: Definition): Pick<ReachedEntryPoint, 'kind' | 'name'>[] => {
    const folder = packageOf(snapshot, definition.file);
    const names = offered.get(folder) ?? publicNames(snapshot, graph, lookup, folder);
    offered.set(folder, names);
    const name = names.get(definition) ?? (definition.owner && names.get(definition.owner));
    return name === undefined ? [] : [{ kind: 'export', name }];
  };
  const seen = new Set<string>();
  const isExport = ({ kind }: ReachedEntryPoint): number => Number(kind === 'export');
  return [...new Set([...own, ...callees.keys()])]
    .flatMap((definition) =>
      [...graph.entryPointsOf(definition), ...exportOf(definition)].flatMap(({ kind, name }) => {
        const { file, line } = definition;
        const key = `${kind} ${name} ${file}`;
        return !seen.has(key) && seen.add(key) ? { kind, name, file, line, path: pathFrom(definition) } : [];
      }),
    )
    .sort(
      (a, b) =>
        isExport(a) - isExport(b) || a.path.length - b.path.length || comparePaths(a.file, b.file) || a.line - b.line,
    );
}

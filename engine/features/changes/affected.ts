import { comparePaths } from '../../base/paths';
import type { CallEdge, CallGraph, Definition } from '../../semantics/symbols/model';
import { definitionOf, type Broken } from './broken';
import type { Pairing } from './pairing';
import type { Comparison, PlacedFunction } from './version';

const CALLER_DEPTH = 3;

export interface Affected {
  name: string;
  file: string;
  line: number;
  depth: number;
}

export const runs = ({ kind }: CallEdge): boolean => kind !== 'type_ref' && kind !== 'implements';

/** The functions, and the top-level constants and classes, whose code is not what it was. */
export async function changedDefinitions(
  { before, after, files }: Comparison,
  { pairs, added }: Pairing<PlacedFunction>,
): Promise<Definition[]> {
  const graph = await after.calls();
  const edited = pairs.filter((pair) => pair.before.hash !== pair.after.hash).map((pair) => pair.after);
  const definitions = [...edited, ...added].flatMap((item) => definitionOf(graph, item) ?? []);
  const oldShapes = await before.shapes(files.map(({ file, from }) => from ?? file));
  const oldStatements = new Set(
    [...oldShapes.values()].flatMap(({ statements }) => statements.map(({ hash }) => hash)),
  );
  for (const [file, { statements }] of await after.shapes(files.map((row) => row.file))) {
    const lines = new Set(statements.filter(({ hash }) => !oldStatements.has(hash)).map(({ line }) => line));
    for (const definition of graph.definitionsIn(file))
      if (!definition.owner && !definition.arity && lines.has(definition.startLine)) definitions.push(definition);
  }
  return [...new Set(definitions)];
}

export interface Stranded extends Broken {
  /** The functions that still use it. No edge leads from them to what is gone. */
  users: Definition[];
}

/** A lost export breaks at its import, which lies in no function, so the base tells who used it there. */
async function usersAtBase({ before, after }: Comparison, { kind, name, file, usedAt }: Broken): Promise<Definition[]> {
  if (kind !== 'removed') return [];
  const [old, graph] = [await before.calls(), await after.calls()];
  const lost = old.exportsOf(file)?.names.get(name);
  return (lost ? old.callersOf(lost) : [])
    .filter((edge) => runs(edge) && usedAt.some((use) => use.file === edge.from.file))
    .flatMap(({ from }) => graph.nearest(from.file, from.name, from.line) ?? []);
}

export async function withUsers(comparison: Comparison, broken: readonly Broken[]): Promise<Stranded[]> {
  const graph = await comparison.after.calls();
  const rows: Stranded[] = [];
  for (const row of broken) {
    const atUses = row.usedAt.flatMap(({ file, line }) => graph.definitionsAt(file, line));
    const users = new Set([...atUses, ...(await usersAtBase(comparison, row))]);
    rows.push({ ...row, users: [...users].filter(({ arity }) => arity) });
  }
  return rows;
}

/** Production code that calls what changed or broke and did not change itself, nearest first. */
export function affectedCallers(
  graph: CallGraph,
  changed: Definition[],
  broken: readonly Stranded[],
  isTest: (file: string) => boolean,
): Affected[] {
  const inProduction = (edge: CallEdge): boolean => runs(edge) && !isTest(edge.from.file);
  const users = broken.flatMap((row) => row.users).filter(({ file }) => !isTest(file));
  const reached = [
    ...graph.reach(changed, 'callers', CALLER_DEPTH, inProduction),
    ...users.map((definition) => ({ definition, depth: 1 })),
    ...graph.reach(users, 'callers', CALLER_DEPTH - 1, inProduction).map((row) => ({ ...row, depth: row.depth + 1 })),
  ];
  const seen = new Set(changed);
  return reached
    .sort((a, b) => a.depth - b.depth)
    .filter(({ definition }) => !seen.has(definition) && seen.add(definition))
    .map(({ definition: { name, file, line }, depth }) => ({ name, file, line, depth }))
    .sort((a, b) => a.depth - b.depth || comparePaths(a.file, b.file) || a.line - b.line);
}

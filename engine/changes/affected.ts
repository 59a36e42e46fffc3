import type { CallEdge, CallGraph, Definition } from '../graph/model';
import { comparePaths } from '../project/paths';
import { definitionOf } from './broken';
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

/** Production code that calls what changed and did not change itself, nearest first. */
export function affectedCallers(
  graph: CallGraph,
  changed: Definition[],
  isTest: (file: string) => boolean,
): Affected[] {
  const starts = new Set(changed);
  return graph
    .reach(changed, 'callers', CALLER_DEPTH, (edge) => runs(edge) && !isTest(edge.from.file))
    .filter(({ definition }) => !starts.has(definition))
    .map(({ definition: { name, file, line }, depth }) => ({ name, file, line, depth }))
    .sort((a, b) => a.depth - b.depth || comparePaths(a.file, b.file) || a.line - b.line);
}

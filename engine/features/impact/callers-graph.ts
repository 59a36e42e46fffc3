import type { Task } from '../../base/task';
import type { CallGraph } from '../../semantics/symbols/model';
import { partialCallGraph } from '../../semantics/symbols/partial-graph';
import { usedName } from '../../semantics/symbols/possible-callers';
import { searchDefinitions } from '../../semantics/symbols/search';
import type { Snapshot } from '../../store/snapshot';
import { startsFor } from './dependency-notes';

/** The graph of a part of the project in which a `Survey` of a symbol's callers finds what it does in the whole. */
export async function partForCallers(
  snapshot: Snapshot,
  symbol: string,
  depth: number,
  task: Task,
): Promise<CallGraph | undefined> {
  const { definitions } = (await searchDefinitions(snapshot, symbol, task)) ?? {};
  if (!definitions) return undefined;
  const start = definitions.map(({ file }) => file);
  return partialCallGraph(snapshot, start, task, (graph) => {
    const starts = graph.find(symbol).flatMap((definition) => startsFor(graph, definition));
    const reached = graph.reach(starts, 'callers', depth);
    const opened = [...starts, ...reached.flatMap((each) => (each.depth < depth ? each.definition : []))];
    return {
      files: [...starts, ...reached.map(({ definition }) => definition)].map(({ file }) => file),
      names: opened.map(usedName),
    };
  });
}

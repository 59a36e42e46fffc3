import type { CallGraph, Definition } from '../graph/model';
import type { Use } from '../syntax/shape-facts';
import type { Pairing } from './pairing';
import { lastName, type Comparison, type PlacedFunction, type Version } from './version';

/** A call that went into a helper, or a helper's helper, is still made. */
const HELPER_DEPTH = 2;

export interface RemovedCall {
  file: string;
  name: string;
  from: string;
  /** Of the function that made it. */
  line: number;
}

const isCallable = ({ kind }: Definition): boolean => kind === 'function' || kind === 'method';

async function resolved(
  { lookup }: Version,
  file: string,
  uses: Use[],
): Promise<{ use: Use; targets: Definition[] }[]> {
  const targets = await lookup.resolve(
    file,
    uses.map(({ reference }) => reference),
  );
  return uses.map((use, i) => ({ use, targets: targets[i] ?? [] }));
}

function reachedThrough(graph: CallGraph, helpers: Definition[]): Definition[] {
  // Definitions from a lookup are not the graph's own objects.
  const starts = helpers.flatMap(({ file, name, line }) =>
    graph.definitionsIn(file).filter((other) => other.name === name && other.line === line),
  );
  return graph.reach(starts, 'callees', HELPER_DEPTH, ({ kind }) => kind !== 'type_ref').map((row) => row.definition);
}

/** The project's functions that a surviving function used to call, or hand to a call as middleware is, and no longer does. */
export async function removedCalls(
  comparison: Comparison,
  { pairs }: Pairing<PlacedFunction>,
  isTest: (file: string) => boolean,
): Promise<RemovedCall[]> {
  const newNames = new Map(pairs.map(({ before, after }) => [`${before.file}\0${before.name}`, after.name]));
  const removed: RemovedCall[] = [];
  for (const { before, after } of pairs.filter((pair) => !isTest(pair.after.file))) {
    const paths = new Set(after.uses.map(({ path }) => path));
    const dropped = before.uses.filter(({ path }) => !paths.has(path));
    if (dropped.length === 0) continue;
    const lost = (await resolved(comparison.before, before.file, dropped))
      .flatMap(({ targets }) => targets)
      .filter(isCallable);
    if (lost.length === 0) continue;
    const present = await resolved(comparison.after, after.file, after.uses);
    const oldPaths = new Set(before.uses.map(({ path }) => path));
    const helpers = present.filter(({ use }) => !oldPaths.has(use.path)).flatMap(({ targets }) => targets);
    const indirect = helpers.length > 0 ? reachedThrough(await comparison.after.calls(), helpers) : [];
    const kept = new Set([...present.flatMap(({ targets }) => targets), ...indirect].map(({ name }) => name));
    // A call of the same name that cannot be resolved may well be the same call.
    const doubtful = present.filter(({ use, targets }) => targets.length === 0 && !oldPaths.has(use.path));
    const maybeKept = new Set(doubtful.map(({ use }) => lastName(use.path)));
    const names = lost
      .filter(({ file, name }) => !kept.has(newNames.get(`${file}\0${name}`) ?? name) && !maybeKept.has(lastName(name)))
      .map(({ name }) => name);
    for (const name of new Set(names)) removed.push({ file: after.row, name, from: after.name, line: after.line });
  }
  return removed;
}

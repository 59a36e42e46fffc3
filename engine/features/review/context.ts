import type { CallEdge, CallGraph, Definition } from '../../semantics/symbols/model';
import type { Excerpt, Excerpts } from '../predict';
import type { FileDiff } from './diffs';

const CALLEE_LENGTH = 1200;
const CALL_LENGTH = 450;
const CALLERS_PER_FUNCTION = 3;
/** More than can be shown, because some turn out not to fit. */
const MAX_TRIED = 60;

/** Code outside the diff that bears on one file of it. */
export interface Related extends Excerpt {
  /** The changed file that calls it, or that it calls. */
  about: string;
  heading: 'callee' | 'touched caller' | 'untouched caller';
}

const runs = ({ kind }: CallEdge): boolean => kind === 'calls' || kind === 'instantiates' || kind === 'renders';

/** Takes one from each list in turn, so that no changed function uses up the room of the others. */
function interleaved<T>(lists: T[][]): T[] {
  const ranked = lists.flatMap((list) => list.map((item, rank) => ({ item, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

/** The bodies that changed lines call, and the callers of changed functions, in at most `room` characters. */
export async function relatedCode(
  part: readonly FileDiff[],
  all: ReadonlyMap<string, FileDiff>,
  graph: CallGraph,
  source: Excerpts,
  room: number,
): Promise<Related[]> {
  const shownLines = (diff: FileDiff): number[] => diff.rows.map((row) => parseInt(row, 10));
  const shown = new Map(part.map((diff) => [diff.file, new Set(shownLines(diff))]));
  const isShown = (file: string, line: number): boolean => shown.get(file)?.has(line) === true;
  const isTest = ({ file }: Definition): boolean => source.files.snapshot.files.get(file)?.test === true;
  const isTouched = ({ file, startLine, endLine }: Definition): boolean =>
    [...(all.get(file)?.touched ?? [])].some((line) => startLine <= line && line <= endLine);
  const changed = part.flatMap(({ file }) => graph.definitionsIn(file).filter((one) => !isTest(one) && isTouched(one)));

  const isNew = ({ from, lines }: CallEdge): boolean =>
    lines.some((line) => all.get(from.file)?.touched.has(line) && isShown(from.file, line));
  const callees = interleaved(
    changed.map((one) =>
      graph
        .calleesOf(one)
        .filter((edge) => edge.kind !== 'renders' && runs(edge) && isNew(edge) && !isShown(edge.to.file, edge.to.line)),
    ),
  );
  // An untouched caller is the one that may still count on the old behaviour.
  const callers = interleaved(
    changed.map((one) =>
      graph
        .callersOf(one)
        .filter((edge) => runs(edge) && !isTest(edge.from) && !isShown(edge.from.file, edge.lines[0] ?? 0))
        .sort((a, b) => Number(isTouched(a.from)) - Number(isTouched(b.from)))
        .slice(0, CALLERS_PER_FUNCTION),
    ),
  );

  const related: Related[] = [];
  const seen = new Set<string>();
  let free = room;
  const wanted = interleaved([
    callees.map((edge) => ({ edge, isCallee: true })),
    callers.map((edge) => ({ edge, isCallee: false })),
  ]);
  for (const { edge, isCallee } of wanted.slice(0, MAX_TRIED)) {
    const excerpt = await (isCallee ? source.definition(edge.to, CALLEE_LENGTH) : source.call(edge, CALL_LENGTH));
    const length = excerpt ? excerpt.listing.length + excerpt.file.length + excerpt.name.length + 50 : Infinity;
    if (!excerpt || length > free || seen.has(excerpt.listing)) continue;
    seen.add(excerpt.listing);
    free -= length;
    const heading = isCallee ? 'callee' : isTouched(edge.from) ? 'touched caller' : 'untouched caller';
    related.push({ ...excerpt, heading, about: (isCallee ? edge.from : edge.to).file });
  }
  return related;
}

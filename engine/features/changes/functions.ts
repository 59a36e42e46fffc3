import { TOP_LEVEL } from '../../syntax/function-facts';
import { pairUp, type Identity, type Pairing } from './pairing';
import { lastName, type Comparison, type PlacedFunction, type Version } from './version';

/** Smaller functions are often alike by chance. */
const DISTINCTIVE_SIZE = 6;
const DISTINCTIVE_CALLS = 2;
const SHARED_CALLS = 0.75;

const isModule = ({ id }: PlacedFunction): boolean => id === TOP_LEVEL.id;

function callSet({ uses }: PlacedFunction): string[] {
  return [...new Set(uses.filter(({ call }) => call).map(({ path }) => path))].sort();
}

/** Untouched; edited; moved; renamed; moved and edited; renamed and edited. */
const IDENTITIES: Identity<PlacedFunction>[] = [
  ({ row, name, hash }) => [row, name, hash],
  ({ row, name }) => [row, name],
  (item) => (isModule(item) ? undefined : [lastName(item.name), item.hash]),
  (item) => (isModule(item) ? undefined : [item.size < DISTINCTIVE_SIZE ? item.row : '', item.hash]),
  (item) => (isModule(item) || item.name === 'default' ? undefined : [item.name]),
  (item) => (isModule(item) || callSet(item).length < DISTINCTIVE_CALLS ? undefined : [item.row, ...callSet(item)]),
];

/** Renamed, with its calls edited too: the one new function of the file that shares most of them. */
function pairByCalls({ pairs, gone, added }: Pairing<PlacedFunction>): Pairing<PlacedFunction> {
  const waiting = new Map<string, Map<PlacedFunction, Set<string>>>();
  for (const item of added)
    waiting.set(
      item.row,
      (waiting.get(item.row) ?? new Map<PlacedFunction, Set<string>>()).set(item, new Set(callSet(item))),
    );
  const found = gone.flatMap((before) => {
    const calls = callSet(before);
    const candidates = waiting.get(before.row);
    const alike = [...(candidates ?? [])].filter(([, others]) => {
      const shared = calls.filter((call) => others.has(call)).length;
      return shared > DISTINCTIVE_CALLS && shared >= Math.max(calls.length, others.size) * SHARED_CALLS;
    });
    const after = alike.length === 1 ? alike[0]?.[0] : undefined;
    return after && candidates?.delete(after) ? [{ before, after }] : [];
  });
  const taken = new Set(found.flatMap(({ before, after }) => [before, after]));
  const isFree = (item: PlacedFunction): boolean => !taken.has(item);
  return { pairs: [...pairs, ...found], gone: gone.filter(isFree), added: added.filter(isFree) };
}

async function functionsIn(version: Version, rows: ReadonlyMap<string, string>): Promise<PlacedFunction[]> {
  return [...(await version.shapes(rows.keys()))].flatMap(([file, { functions }]) =>
    functions.map((shape) => ({ ...shape, file, row: rows.get(file) ?? file })),
  );
}

/** Every function of the changed files with what became of it. */
export async function pairFunctions({ before, after, files }: Comparison): Promise<Pairing<PlacedFunction>> {
  const existed = files.filter(({ change }) => change !== 'added');
  const old = await functionsIn(before, new Map(existed.map(({ file, from }) => [from ?? file, file])));
  const present = await functionsIn(after, new Map(files.map(({ file }) => [file, file])));
  const { pairs, gone, added } = pairUp(old, present, IDENTITIES);
  // The top level comes and goes with its file.
  return pairByCalls({
    pairs,
    gone: gone.filter((item) => !isModule(item)),
    added: added.filter((item) => !isModule(item)),
  });
}

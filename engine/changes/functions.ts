import { pairUp, type Identity, type Pairing } from './pairing';
import { lastName, type Comparison, type PlacedFunction, type Version } from './version';

/** Smaller functions are often alike by chance. */
const DISTINCTIVE_SIZE = 6;
const DISTINCTIVE_CALLS = 2;

const isModule = ({ name }: PlacedFunction): boolean => name === '<module>';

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
  return { pairs, gone: gone.filter((item) => !isModule(item)), added: added.filter((item) => !isModule(item)) };
}

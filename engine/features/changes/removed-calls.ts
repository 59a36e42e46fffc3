import type { CallGraph, Definition } from '../../semantics/symbols/model';
import type { Pairing } from './pairing';
import type { Use } from './shape/facts';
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
  return graph.reach(helpers, 'callees', HELPER_DEPTH, ({ kind }) => kind !== 'type_ref').map((row) => row.definition);
}

/** A function, or a route that it registers, with its uses in both versions. */
interface Site {
  name: string;
  line: number;
  old: Use[];
  present: Use[];
}

/** Routes come first, each on its own: one may lose its guard while the others keep it. */
function sitesOf(before: PlacedFunction, after: PlacedFunction): Site[] {
  const inRoute = ({ uses }: PlacedFunction, name: string | undefined): Use[] =>
    uses.filter(({ route }) => route === name);
  const whole = { name: after.name, line: after.line, old: before.uses, present: after.uses };
  // A handler that is written in place already stands for its route.
  if (after.callback || !before.uses.some(({ route }) => route)) return [whole];
  // A guard may have moved from its route to the whole router.
  const oldShared = new Set(inRoute(before, undefined).map(({ path }) => path));
  const shared = inRoute(after, undefined).filter(({ path }) => !oldShared.has(path));
  const names = new Set(after.uses.flatMap(({ route }) => route ?? []));
  const routes = [...names].map((name) => {
    const own = inRoute(after, name);
    return { name, line: own[0]?.line ?? after.line, old: inRoute(before, name), present: [...own, ...shared] };
  });
  return [...routes, { ...whole, old: before.uses.filter(({ route }) => route === undefined || !names.has(route)) }];
}

/** Guards that a factory made, as in `export const adminOnly = hasRole('admin')`, are constants to the call graph. */
async function constantsBehind({ before, after }: Comparison, file: string, uses: Use[]): Promise<Definition[]> {
  const run = uses.filter(({ call, route }) => call ?? route);
  if (run.length === 0) return [];
  const imported = (await before.lookup.usedBy(file))
    .filter(({ definition, lines }) =>
      run.some(({ path, line }) => lines.includes(line) && lastName(path) === lastName(definition.name)),
    )
    .map(({ definition }) => definition);
  const own = (await before.lookup.definitionsIn(file)).filter(({ name }) =>
    run.some(({ path, route }) => route && path === name),
  );
  const constants: Definition[] = [];
  // One that is gone was most likely renamed.
  for (const constant of [...imported, ...own].filter(({ kind }) => kind === 'variable'))
    if ((await after.lookup.definitionsIn(constant.file)).some(({ name }) => name === constant.name))
      constants.push(constant);
  return constants;
}

async function lostAt(comparison: Comparison, file: string, { old, present }: Site): Promise<Definition[]> {
  const paths = new Set(present.map(({ path }) => path));
  const dropped = await resolved(
    comparison.before,
    file,
    old.filter(({ path }) => !paths.has(path)),
  );
  const unknown = dropped.filter(({ targets }) => targets.length === 0).map(({ use }) => use);
  return [
    ...dropped.flatMap(({ targets }) => targets).filter(isCallable),
    ...(await constantsBehind(comparison, file, unknown)),
  ];
}

/** The names of what a site calls now, and the last names of its new calls that lead to nothing known. */
async function keptAt(now: Version, file: string, site: Site): Promise<{ sure: Set<string>; maybe: Set<string> }> {
  const present = await resolved(now, file, site.present);
  const oldPaths = new Set(site.old.map(({ path }) => path));
  const fresh = present.filter(({ use }) => !oldPaths.has(use.path));
  const helpers = fresh.flatMap(({ targets }) => targets);
  const indirect = helpers.length > 0 ? reachedThrough(await now.calls(), helpers) : [];
  return {
    sure: new Set([...present.flatMap(({ targets }) => targets), ...indirect].map(({ name }) => name)),
    maybe: new Set(fresh.filter(({ targets }) => targets.length === 0).map(({ use }) => lastName(use.path))),
  };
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
    for (const site of sitesOf(before, after)) {
      const lost = await lostAt(comparison, before.file, site);
      if (lost.length === 0) continue;
      const { sure, maybe } = await keptAt(comparison.after, after.file, site);
      const names = lost
        .filter(({ file, name }) => !sure.has(newNames.get(`${file}\0${name}`) ?? name) && !maybe.has(lastName(name)))
        .map(({ name }) => name);
      for (const name of new Set(names)) removed.push({ file: after.row, name, from: site.name, line: site.line });
    }
  }
  return removed;
}

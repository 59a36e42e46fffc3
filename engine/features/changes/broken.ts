import { comparePaths } from '../../base/paths';
import type { CallGraph, Definition, ModuleExports, Place } from '../../semantics/symbols/model';
import type { Pairing } from './pairing';
import type { Shape, Use } from './shape/facts';
import { signatureChanges } from './signature';
import { lastName, type Comparison, type PlacedFunction } from './version';

export const BROKEN_KINDS = ['removed', 'parameters', 'types', 'async'] as const;

export interface Broken {
  /** The path, where a file is loaded as a whole. */
  name: string;
  file: string;
  /** Of what still exists. */
  line?: number;
  kind: (typeof BROKEN_KINDS)[number];
  what: string;
  usedAt: Place[];
}

const usesIn = (shape: Shape | undefined): Use[] => shape?.functions.flatMap(({ uses }) => uses) ?? [];

export function definitionOf(graph: CallGraph, { file, id }: PlacedFunction): Definition | undefined {
  return graph.definitionsIn(file).find((definition) => definition.id === id);
}

/** An export list that has become open, as through a new `export *` of a package, may still hold the name. */
function lacks(name: string, old: ModuleExports, present: ModuleExports | undefined): boolean {
  return !present || (old.names.has(name) && !present.names.has(name) && (present.complete || !old.complete));
}

/** Finds code that still uses what a change took away or altered. */
class Search {
  readonly rows = new Map<string, Broken>();
  private readonly oldPaths: Map<string, string>;
  private readonly newPaths: Map<string, string>;

  constructor(
    private readonly comparison: Comparison,
    private readonly functions: Pairing<PlacedFunction>,
  ) {
    const renamed = comparison.files.flatMap(({ file, from }) => (from === undefined ? [] : [[file, from] as const]));
    this.oldPaths = new Map(renamed);
    this.newPaths = new Map(renamed.map(([file, from]) => [from, file]));
  }

  /** Imports that worked at the base, and whose name or file is gone. */
  async imports(): Promise<void> {
    const { before, after, files } = this.comparison;
    const shrunk = new Set<string>();
    for (const { file, from = file } of files) if (await this.lostExports(from)) shrunk.add(from);
    if (shrunk.size === 0) return;
    const graph = await before.imports();
    const providers = new Set(shrunk);
    const users = new Set(files.map(({ file }) => file));
    // A set's iteration also visits what is added on the way, which follows chains of barrel files.
    for (const provider of providers) {
      for (const { from } of graph.importersOf(provider)) {
        users.add(this.newPaths.get(from) ?? from);
        if (!providers.has(from) && (await this.lostExports(from))) providers.add(from);
      }
    }
    for (const [user, { imported }] of await after.shapes(users)) {
      for (const { specifier, name, line } of imported) {
        const source = before.lookup.resolveImport(this.oldPaths.get(user) ?? user, specifier);
        const target = after.lookup.resolveImport(user, specifier);
        if (source === undefined || !(providers.has(source) || (target === undefined && this.oldPaths.has(user))))
          continue;
        const old = await before.lookup.exportsOf(source);
        if (!old || !lacks(name, old, target === undefined ? undefined : await after.lookup.exportsOf(target)))
          continue;
        // A module that is loaded whole and then read by name is reported by those names.
        if (name === '*' && imported.some((other) => other.specifier === specifier && other.name !== '*')) continue;
        const definition = old.names.get(name);
        const file = !shrunk.has(source) && definition && shrunk.has(definition.file) ? definition.file : source;
        const what =
          target === undefined && file === source ? this.whatBecameOfFile(file, user) : this.whatBecameOf(file, name);
        this.add({ name: name === '*' ? file : name, file, kind: 'removed', what }, [{ file: user, line }]);
      }
    }
  }

  /** Calls of a function or method that is gone. */
  async calls(): Promise<void> {
    const { before, after } = this.comparison;
    const renamed = this.functions.pairs.filter((pair) => lastName(pair.before.name) !== lastName(pair.after.name));
    const gone = [...this.functions.gone, ...renamed.map((pair) => pair.before)].filter(({ callback }) => !callback);
    if (gone.length === 0) return;
    const graph = await before.calls();
    for (const old of gone) {
      const definition = definitionOf(graph, old);
      const edges = definition ? graph.callersOf(definition) : [];
      for (const { from, lines, dispatch } of edges) {
        if (dispatch) continue;
        const file = this.newPaths.get(from.file) ?? from.file;
        const oldUses = usesIn((await before.shapes([from.file])).get(from.file));
        const named = oldUses.filter(({ line, path }) => lines.includes(line) && lastName(path) === lastName(old.name));
        const owners = (await after.shapes([file])).get(file)?.functions.filter(({ name }) => name === from.name) ?? [];
        // A bare name may now come from a package. If it does not, its import is what broke.
        const imported = this.rows.get(`${old.file}\0${lastName(old.name)}`)?.usedAt.some((use) => use.file === file);
        const uses = owners
          .flatMap((owner) => owner.uses)
          .filter(({ path }) => (imported || path.includes('.')) && named.some((use) => use.path === path));
        const targets = await after.lookup.resolve(
          file,
          uses.map(({ reference }) => reference),
        );
        const places = uses.filter((_, i) => !targets[i]?.length).map(({ line }) => ({ file, line }));
        const name = imported ? lastName(old.name) : old.name;
        this.add({ name, file: old.file, kind: 'removed', what: this.whatBecameOf(old.file, old.name) }, places);
      }
    }
  }

  /** Calls, as they were written at the base, of a function whose parameters no longer fit them. */
  async signatures(): Promise<void> {
    const { before, after } = this.comparison;
    // A class that gains a constructor was built without one.
    const constructors = this.functions.added.filter(({ name }) => name.endsWith('.constructor'));
    const pairs = [
      ...this.functions.pairs,
      ...constructors.map((item) => ({ before: { parameters: [] }, after: item })),
    ];
    for (const pair of pairs) {
      const changes = signatureChanges(pair.before, pair.after);
      if (changes.length === 0) continue;
      const graph = await after.calls();
      const definition = definitionOf(graph, pair.after);
      const edges = definition ? graph.callersOf(definition).filter(({ dispatch }) => !dispatch) : [];
      const files = [...new Set(edges.map(({ from }) => from.file))];
      const oldShapes = await before.shapes(files.map((file) => this.oldPaths.get(file) ?? file));
      for (const [file, shape] of await after.shapes(files)) {
        const written = ({ path, call }: Use): string => `${path}(${call?.hash})`;
        const old = new Set(usesIn(oldShapes.get(this.oldPaths.get(file) ?? file)).map(written));
        const unchanged = usesIn(shape).filter((use) => use.call && old.has(written(use)));
        const stale = unchanged.filter(({ call }) => call && changes.some((change) => change.breaks(call)));
        const targets = await after.lookup.resolve(
          file,
          stale.map(({ reference }) => reference),
        );
        const { id, name, line, file: home } = pair.after;
        const isTarget = (target: Definition): boolean => target.file === home && target.id === id;
        const places = stale.filter((_, i) => targets[i]?.some(isTarget)).map((use) => ({ file, line: use.line }));
        const kind =
          changes.find((change) => change.kind !== 'types' && stale.some(({ call }) => call && change.breaks(call)))
            ?.kind ?? 'types';
        this.add({ name, file: home, line, kind, what: changes.map(({ what }) => what).join(', and ') }, places);
      }
    }
  }

  private async lostExports(file: string): Promise<boolean> {
    const old = await this.comparison.before.lookup.exportsOf(file);
    const present = old && (await this.comparison.after.lookup.exportsOf(file));
    return old !== undefined && (!present || [...old.names.keys()].some((name) => lacks(name, old, present)));
  }

  private whatBecameOfFile(file: string, user: string): string {
    const moved = this.newPaths.get(file);
    if (moved !== undefined) return `its file moved to ${moved}`;
    const deleted = this.comparison.files.some((row) => row.file === file && row.change === 'deleted');
    return deleted ? 'removed with its file' : `its import no longer resolves from ${user}`;
  }

  private whatBecameOf(file: string, name: string): string {
    const { after } = this.functions.pairs.find(({ before }) => before.file === file && before.name === name) ?? {};
    if (!after) return 'removed';
    if (after.file !== file) return `moved to ${after.file}${after.name === name ? '' : ` as ${after.name}`}`;
    return after.name === name ? 'removed from the exports' : `removed: renamed to ${after.name}`;
  }

  private add(subject: Omit<Broken, 'usedAt'>, places: Place[]): void {
    if (places.length === 0) return;
    const key = `${subject.file}\0${subject.name}`;
    const row = this.rows.get(key) ?? { ...subject, usedAt: [] };
    this.rows.set(key, row);
    for (const place of places) row.usedAt.push(place);
  }
}

/** Exports, functions and methods that were removed or altered and are still used, the most used first. */
export async function findBroken(comparison: Comparison, functions: Pairing<PlacedFunction>): Promise<Broken[]> {
  const search = new Search(comparison, functions);
  await search.imports();
  await search.calls();
  await search.signatures();
  const rows = [...search.rows.values()].map((row) => {
    const places = new Map(row.usedAt.map((place) => [`${place.file}:${place.line}`, place]));
    return { ...row, usedAt: [...places.values()].sort((a, b) => comparePaths(a.file, b.file) || a.line - b.line) };
  });
  return rows.sort((a, b) => b.usedAt.length - a.usedAt.length || comparePaths(a.file + a.name, b.file + b.name));
}

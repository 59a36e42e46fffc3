import { append } from '../../base/multimap';
import { Dispatch } from './calls/dispatch';
import { Evaluator } from './calls/evaluator';
import { isStronger, type Links } from './calls/link';
import { compareDefinitions, definitionsNamed, inSourceOrder, shortName, type Module } from './calls/module';
import { exportsOf } from './calls/module-exports';
import { nearNames } from './calls/near-names';
import { aliasedBy, calledBy, definitionsOf } from './calls/targets';
import type { WholeProject } from './calls/whole-project';
import type { Slot } from './extract/facts';
import { entryPointsNamed, joinAll } from './frameworks/join-all';
import type { Joins, Packaging } from './frameworks/joins';
import type { Issue } from '../modules/model';
import {
  EDGE_KINDS,
  type CallEdge,
  type CallGraph,
  type Definition,
  type EntryPoint,
  type ModuleExports,
  type PackageCall,
  type Place,
  type Reached,
} from './model';
import { packageCalls, packageUses } from './package-uses';
import { UnresolvedUses, usedName } from './possible-callers';

/** Direct before dispatched, then by kind. */
const rank = (edge: CallEdge): number => EDGE_KINDS.indexOf(edge.kind) * 2 + (edge.dispatch ? 1 : 0);

/** One edge for each symbol at the far end. Where there is a direct one, dispatch adds nothing. */
function merged(direct: readonly CallEdge[], dispatched: readonly CallEdge[], end: 'from' | 'to'): CallEdge[] {
  const groups = new Map<Definition, CallEdge[]>();
  for (const edge of [...direct, ...dispatched])
    if (groups.get(edge[end])?.[0]?.dispatch === edge.dispatch || !groups.has(edge[end]))
      append(groups, edge[end], edge);
  const edges = new Map<Definition, CallEdge>();
  for (const [far, group] of groups) {
    const strongest = group.reduce((best, edge) => (isStronger(edge.kind, best.kind) ? edge : best));
    const lines =
      group.length > 1 ? [...new Set(group.flatMap((edge) => edge.lines))].sort((a, b) => a - b) : undefined;
    edges.set(far, lines ? { ...strongest, lines } : strongest);
  }
  return [...edges.values()].sort((a, b) => rank(a) - rank(b) || compareDefinitions(a[end], b[end]));
}

export class ProjectCalls implements CallGraph {
  private readonly unresolved = new Map<string, Map<Definition, number>>();
  private readonly found = new Map<string, Definition[]>();
  /** The packages' APIs that have been asked for, with the uses that may be theirs. */
  private readonly external = new Map<Definition, { edges: CallEdge[]; possible: Place[] }>();
  private indexed?: Record<'from' | 'to', Map<Definition, CallEdge[]>>;
  private joined?: Joins;
  private added?: Map<string, Definition[]>;
  private unresolvedUses?: UnresolvedUses;
  private dispatched?: Dispatch;
  private allNames?: Set<string>;

  constructor(
    readonly project: WholeProject,
    private readonly links: ReadonlyMap<string, Links>,
    readonly issues: readonly Issue[],
    private readonly packaging: Packaging,
  ) {}

  definitionsIn(file: string): readonly Definition[] {
    const [own = [], added] = [this.project.module(file)?.definitions, this.addedSymbols.get(file)];
    return added ? [...own, ...added].sort(inSourceOrder) : own;
  }

  nearest(file: string, name: string, line: number): Definition | undefined {
    const namesakes = this.definitionsIn(file).filter((definition) => definition.name === name);
    return namesakes.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0];
  }

  find(name: string): Definition[] {
    const member = name.slice(name.indexOf('.') + 1);
    const found = definitionsNamed(name, (short) => this.withShortName(short));
    if (found.length === 0 && member !== name) found.push(...this.heldBy(name.slice(0, -member.length - 1), member));
    if (found.length === 0) found.push(...[...this.addedSymbols.values()].flat().filter((each) => each.name === name));
    return (found.length > 0 ? found : entryPointsNamed(this.joins, name)).sort(compareDefinitions);
  }

  findExternal(name: string): Definition | undefined {
    const place = { file: '', line: 0, startLine: 0, endLine: 0 };
    const definition: Definition = { id: -1, name, kind: 'function', signature: name, exported: false, ...place };
    const uses = packageUses(this.project, name, definition);
    this.external.clear();
    this.external.set(definition, uses);
    return uses.edges.length + uses.possible.length > 0 ? definition : undefined;
  }

  /** A member that is defined under another name: inherited, or a function that was put on an object. */
  private heldBy(owner: string, member: string): Definition[] {
    const run = new Evaluator(this.project);
    const held = this.withShortName(owner).flatMap((definition) => {
      const { module, slot } = this.slotOf(definition) ?? {};
      if (!module || !slot) return [];
      const values = (['itself', 'instance'] as const).map((is) => ({ is, module, slot }));
      return run.ask(() => calledBy(run, run.member(values.slice(0, slot.is === 'class' ? 2 : 1), member)), []);
    });
    return [...new Set(held)];
  }

  private slotOf(definition: Definition): { module: Module; slot: Slot } | undefined {
    const module = this.project.module(definition.file);
    const slot = module?.facts.slots.find((each) => module.definitionOf(each) === definition);
    return module && slot && { module, slot };
  }

  nearNames(name: string): string[] {
    this.allNames ??= new Set(
      [...this.project.modules.values()].flatMap(({ names }) =>
        [...names.values()].flat().map((each) => each.component ?? each.name),
      ),
    );
    if (name.includes('/'))
      return nearNames(
        name.replace(/^\w+\s+/, ''),
        [...this.joins.entryPoints.values()].flat().map((each) => each.name),
      );
    return nearNames(name, this.allNames);
  }

  definitionsAt(file: string, line: number, word?: string): Definition[] {
    const around = this.definitionsIn(file).filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
    const isNamed = (definition: Definition): boolean =>
      shortName(definition) === word || definition.name === `${word}.constructor`;
    const declared = around.filter((definition) => definition.line === line && shortName(definition) === word);
    if (declared.length > 0) return declared;
    const used = this.links.get(file)?.edges.filter(({ to, lines }) => isNamed(to) && lines.includes(line)) ?? [];
    if (used.length > 0) return [...new Set(used.map(({ to }) => to))];
    return around.filter(({ kind, line: named }) => kind !== 'variable' || named === line).slice(-1);
  }

  callersOf(definition: Definition): CallEdge[] {
    const direct = this.external.get(definition)?.edges ?? this.edges.to.get(definition) ?? [];
    return merged(direct, this.dispatch.to(definition), 'from');
  }

  calleesOf(definition: Definition): CallEdge[] {
    return merged(this.edges.from.get(definition) ?? [], this.dispatch.from(definition), 'to');
  }

  reach(
    starts: readonly Definition[],
    direction: 'callers' | 'callees',
    depth: number,
    follow?: (edge: CallEdge) => boolean,
  ): Reached[] {
    const end = direction === 'callers' ? 'from' : 'to';
    const seen = new Set<Definition>();
    const levels: Reached[][] = [];
    for (let level = 1, near = starts; level <= depth && near.length > 0; level++) {
      const best = new Map<Definition, CallEdge>();
      for (const definition of near) {
        for (const edge of direction === 'callers' ? this.callersOf(definition) : this.calleesOf(definition)) {
          if (seen.has(edge[end]) || (follow && !follow(edge))) continue;
          const known = best.get(edge[end]);
          if (!known || rank(edge) < rank(known)) best.set(edge[end], edge);
        }
      }
      const reached = [...best].map(([definition, edge]) => ({ definition, depth: level, edge }));
      levels.push(
        reached.sort((a, b) => rank(a.edge) - rank(b.edge) || compareDefinitions(a.definition, b.definition)),
      );
      near = reached.map(({ definition }) => definition);
      // A start is listed if it calls itself or another start, and not for a longer way round.
      for (const definition of level === 1 ? [...starts, ...near] : near) seen.add(definition);
    }
    return levels.flat();
  }

  aliased(definition: Definition): Definition[] {
    const place = definition.kind === 'variable' ? this.slotOf(definition) : undefined;
    const run = new Evaluator(this.project);
    return place ? run.ask(() => definitionsOf(aliasedBy(run, { is: 'itself', ...place })), []) : [];
  }

  unresolvedCalls(definition: Definition): number {
    let counts = this.unresolved.get(definition.file);
    if (!counts) {
      this.unresolved.set(definition.file, (counts = new Map<Definition, number>()));
      for (const { name, from, form } of this.links.get(definition.file)?.unresolved ?? []) {
        // A method whose name nothing in the project has is a package's or the platform's.
        if (form === 'bare' || (form === 'member' && this.withShortName(name).length > 0))
          counts.set(from, (counts.get(from) ?? 0) + 1);
      }
    }
    return counts.get(definition) ?? 0;
  }

  packageCalls(definitions: readonly Definition[]): PackageCall[] {
    const byFile = new Map<string, Definition[]>();
    for (const definition of definitions) append(byFile, definition.file, definition);
    return [...byFile].flatMap(([file, inFile]) => {
      const module = this.project.module(file);
      return module ? packageCalls(this.project, module, inFile) : [];
    });
  }

  possibleCallers(definition: Definition): Place[] {
    if (definition.kind === 'type' || definition.kind === 'interface') return [];
    const callers = this.callersOf(definition);
    // What no other file can name, and nothing passes on, is used nowhere else.
    const isConfined = definition.scoped && !definition.exported && callers.every(({ kind }) => kind !== 'references');
    const named = (this.unresolvedUses ??= new UnresolvedUses(this.links.values())).named(usedName(definition));
    const all = this.external.get(definition)?.possible ?? [
      ...(this.joins.possible.get(definition) ?? []),
      ...this.throughInterfaces(definition),
      ...named.filter(({ file }) => !isConfined || file === definition.file),
    ];
    const known = new Set(callers.flatMap(({ from, lines }) => lines.map((line) => `${from.file}:${line}`)));
    return all.filter(({ file, line }) => !known.has(`${file}:${line}`) && known.add(`${file}:${line}`));
  }

  /** A class or an object may satisfy an interface without saying so. */
  private throughInterfaces(definition: Definition): Place[] {
    const name = shortName(definition);
    if (definition.bodiless || name === 'constructor' || (definition.scoped && !definition.exported)) return [];
    const declared = this.withShortName(name).filter(({ bodiless }) => bodiless);
    return declared
      .flatMap((each) => this.edges.to.get(each) ?? [])
      .flatMap(({ from: { file }, lines }) => lines.map((line) => ({ file, line })));
  }

  entryPointsOf(definition: Definition): readonly EntryPoint[] {
    const entries = this.joins.entryPoints.get(definition) ?? [];
    return definition.serverAction ? [...entries, { kind: 'procedure', name: definition.name }] : entries;
  }

  /** Whether a request or a message can lead into a file, which it may do from any other. */
  receivesIn(file: string): boolean {
    return this.joins.receiving.has(file);
  }

  exportsOf(file: string): ModuleExports | undefined {
    const module = this.project.module(file);
    return module && exportsOf(new Evaluator(this.project), module, this.project.starsOf(module));
  }

  private get joins(): Joins {
    return (this.joined ??= joinAll(this.project, this.links, this.packaging));
  }

  private get edges(): Record<'from' | 'to', Map<Definition, CallEdge[]>> {
    if (this.indexed) return this.indexed;
    const [from, to] = [new Map<Definition, CallEdge[]>(), new Map<Definition, CallEdge[]>()];
    for (const { edges } of [...this.links.values(), this.joins]) {
      for (const edge of edges) {
        append(from, edge.from, edge);
        append(to, edge.to, edge);
      }
    }
    return (this.indexed = { from, to });
  }

  /** By file, the routes and listeners that have no function of their own. */
  private get addedSymbols(): Map<string, Definition[]> {
    if (this.added) return this.added;
    const routes = [...this.links.values()].flatMap(({ sites }) => sites.calls.flatMap(({ route }) => route ?? []));
    this.added = new Map();
    for (const each of [...routes, ...this.joins.symbols]) if (each.id < 0) append(this.added, each.file, each);
    return this.added;
  }

  private get dispatch(): Dispatch {
    return (this.dispatched ??= new Dispatch([...this.links.values()]));
  }

  private withShortName(name: string): Definition[] {
    let found = this.found.get(name);
    if (!found) {
      found = [];
      for (const { names } of this.project.modules.values()) for (const each of names.get(name) ?? []) found.push(each);
      this.found.set(name, found);
    }
    return found;
  }
}

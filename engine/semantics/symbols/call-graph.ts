import { append } from '../../base/multimap';
import { comparePaths } from '../../base/paths';
import { Dispatch } from './calls/dispatch';
import { Evaluator } from './calls/evaluator';
import { isStronger, type Links, type UnresolvedUse } from './calls/link';
import { shortName, type Module } from './calls/module';
import { exportsOf, linesUsingExport } from './calls/module-exports';
import { nearNames } from './calls/near-names';
import { aliasedBy, calledBy, definitionsOf } from './calls/targets';
import type { WholeProject } from './calls/whole-project';
import type { Slot } from './extract/facts';
import type { Issue } from '../modules/model';
import {
  EDGE_KINDS,
  type CallEdge,
  type CallGraph,
  type Definition,
  type ModuleExports,
  type Place,
  type Reached,
} from './model';

const compareDefinitions = (a: Definition, b: Definition): number =>
  comparePaths(a.file, b.file) || a.line - b.line || comparePaths(a.name, b.name);

/** Direct before dispatched, then by kind. */
const rank = (edge: CallEdge): number => EDGE_KINDS.indexOf(edge.kind) * 2 + (edge.dispatch ? 1 : 0);

/** One edge for each symbol at the far end. Where there is a direct one, dispatch adds nothing. */
function merged(direct: readonly CallEdge[], dispatched: readonly CallEdge[], end: 'from' | 'to'): CallEdge[] {
  const edges = new Map(direct.map((edge) => [edge[end], edge]));
  for (const edge of dispatched) {
    const known = edges.get(edge[end]);
    if (!known) edges.set(edge[end], edge);
    else if (known.dispatch) {
      if (isStronger(edge.kind, known.kind)) known.kind = edge.kind;
      known.lines = [...new Set([...known.lines, ...edge.lines])].sort((a, b) => a - b);
    }
  }
  return [...edges.values()].sort((a, b) => rank(a) - rank(b) || compareDefinitions(a[end], b[end]));
}

export class ProjectCalls implements CallGraph {
  private readonly outgoing = new Map<string, Map<Definition, CallEdge[]>>();
  private readonly unresolved = new Map<string, Map<Definition, number>>();
  private readonly found = new Map<string, Definition[]>();
  private incoming?: Map<Definition, CallEdge[]>;
  private dispatched?: Dispatch;
  private allNames?: Set<string>;

  constructor(
    private readonly project: WholeProject,
    private readonly links: ReadonlyMap<string, Links>,
    readonly issues: readonly Issue[],
  ) {}

  definitionsIn(file: string): readonly Definition[] {
    return this.project.module(file)?.definitions ?? [];
  }

  nearest(file: string, name: string, line: number): Definition | undefined {
    const namesakes = this.definitionsIn(file).filter((definition) => definition.name === name);
    return namesakes.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0];
  }

  find(name: string): Definition[] {
    const member = name.slice(name.indexOf('.') + 1);
    const owned = member === name ? [] : this.withShortName(member).filter((definition) => definition.name === name);
    const found = [...this.withShortName(name), ...owned];
    if (found.length > 0 || member === name) return found.sort(compareDefinitions);
    return this.heldBy(name.slice(0, -member.length - 1), member).sort(compareDefinitions);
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
      [...this.project.modules.values()].flatMap(({ names }) => [...names.values()].flat().map((each) => each.name)),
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
    if (!this.incoming) {
      this.incoming = new Map();
      for (const { edges } of this.links.values()) for (const edge of edges) append(this.incoming, edge.to, edge);
    }
    return merged(this.incoming.get(definition) ?? [], this.dispatch.to(definition), 'from');
  }

  calleesOf(definition: Definition): CallEdge[] {
    let byCaller = this.outgoing.get(definition.file);
    if (!byCaller) {
      this.outgoing.set(definition.file, (byCaller = new Map<Definition, CallEdge[]>()));
      for (const edge of this.links.get(definition.file)?.edges ?? []) append(byCaller, edge.from, edge);
    }
    return merged(byCaller.get(definition) ?? [], this.dispatch.from(definition), 'to');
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

  possibleCallers(definition: Definition): Place[] {
    if (definition.kind === 'type' || definition.kind === 'interface') return [];
    const own = shortName(definition);
    const name = own === 'constructor' ? definition.name.slice(0, -own.length - 1) : own;
    const reaching = new Set(this.dispatch.to(definition).map(({ from, lines }) => `${from.file}:${lines[0]}`));
    const callsFirst = (use: UnresolvedUse): number => (use.form === 'read' ? 1 : 0);
    const uses = [...this.links.values()].flatMap(({ unresolved }) => unresolved.filter((use) => use.name === name));
    uses.sort((a, b) => callsFirst(a) - callsFirst(b) || comparePaths(a.from.file, b.from.file) || a.line - b.line);
    const places = new Map(uses.map(({ from: { file }, line }) => [`${file}:${line}`, { file, line }]));
    return [...places].flatMap(([key, place]) => (reaching.has(key) ? [] : place));
  }

  entryPointsOf(): [] {
    return [];
  }

  exportsOf(file: string): ModuleExports | undefined {
    const module = this.project.module(file);
    return module && exportsOf(new Evaluator(this.project), module, this.project.starsOf(module));
  }

  usesOfExport(file: string, name: string): Place[] {
    const home = this.project.module(file);
    if (!home) return [];
    const run = new Evaluator(this.project);
    const users = [...this.project.modules.values()].filter((user) => user !== home);
    return users.flatMap((user) => linesUsingExport(run, user, home, name).map((line) => ({ file: user.path, line })));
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

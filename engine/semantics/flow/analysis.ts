import { perSource, type Source } from '../../syntax/parse';
import { flowOf } from './build-cfg';
import { admitsMissing, type Cfg, type CfgNode } from './cfg';
import { factAbout, NULLISH, type Facts, type Kinds } from './facts';
import { seedsAt, type Seed } from './origins';
import { joinStates, type Carrier, type Origin, type State } from './state';
import { Transfer } from './transfer';
import type { AccessPath } from './access-paths';

/** One forward analysis of each function, which follows all its origins of missing values at once. */

/** A step is one node, or one carrier at one node. The allowance grows with the function, so the cost stays linear. */
const STEPS_A_NODE = 80;
const STEPS_A_FUNCTION = 20_000;

const EMPTY: State = { facts: [], carriers: [] };

export interface Nullness {
  /** By node. An origin that is not listed is known not to be missing, or is not used afterwards. */
  origins: Map<CfgNode, Origin[]>;
  /** The tests for a missing value that an earlier dereference has made pointless, each with that dereference. */
  lateTests: Map<CfgNode, CfgNode>;
  /** The functions that ran out of budget. Nothing is reported of them. */
  abandoned: Cfg[];
  steps: number;
}

type Seeds = (node: CfgNode, before: Facts, after: Facts) => readonly Seed[];

/** The fixed point for one function. */
class Solver {
  private readonly states: (State | undefined)[] = [];
  private readonly origins = new Map<CfgNode, Origin[]>();
  private readonly lateTests = new Map<CfgNode, CfgNode>();
  private readonly loopHeads = new Set<CfgNode>();
  /** The functions that run at once inside this one, each with the state that it starts in. */
  readonly closures = new Map<Cfg, State>();
  steps = 0;

  constructor(
    private readonly run: Run,
    private readonly cfg: Cfg,
    private readonly entry: State,
  ) {}

  /** False if the budget ran out. */
  solve({ origins, lateTests }: Nullness): boolean {
    const budget = STEPS_A_FUNCTION + STEPS_A_NODE * this.cfg.nodes.length;
    const inherited = this.entry.carriers.map(({ origin }) => [origin, origin.arrivals.length] as const);
    // Only the last pass has seen all routes, so each begins by forgetting what the one before it found.
    const forget = (): void => {
      for (const [origin, length] of inherited) origin.arrivals.length = length;
      for (const origin of [...this.origins.values()].flat()) origin.arrivals.length = 0;
      this.lateTests.clear();
    };
    // Nodes are in evaluation order, so a pass sees every predecessor first, except along a loop's back edge.
    do {
      forget();
      for (const node of this.cfg.nodes) {
        if (node.reachable) this.visit(node);
        if (this.steps > budget) return (forget(), false);
      }
    } while (this.widenLoopHeads());
    for (const [node, list] of this.origins) origins.set(node, list);
    for (const [test, use] of this.lateTests) lateTests.set(test, use);
    return true;
  }

  private widenLoopHeads(): boolean {
    let changed = false;
    for (const head of this.loopHeads) {
      const state = this.states[head.place];
      this.states[head.place] = this.joinAt(head, state);
      changed ||= this.states[head.place] !== state;
    }
    return changed;
  }

  private joinAt(node: CfgNode, start: State | undefined): State | undefined {
    let joined = start;
    for (const { place } of node.predecessors ?? []) {
      let state = this.states[place];
      if (place >= node.place) {
        this.loopHeads.add(node);
        // The next round meets an origin inside the loop again.
        state &&= { facts: state.facts, carriers: state.carriers.filter(({ origin }) => origin.node.id < node.id) };
      }
      this.steps += 1 + (state?.carriers.length ?? 0) + (joined?.carriers.length ?? 0);
      if (state) joined = joined ? joinStates(joined, state) : state;
    }
    return joined;
  }

  private visit(node: CfgNode): void {
    const { states, run } = this;
    if (node.predecessors) {
      states[node.place] = this.joinAt(node, this.loopHeads.has(node) ? states[node.place] : undefined);
      return;
    }
    const before = (node.dominator ? states[node.dominator.place] : this.entry) ?? EMPTY;
    this.steps += 1 + before.carriers.length;
    const facts = run.transfer.facts(node, before.facts);
    let carriers = this.advance(node, before);
    const added = run.seeds(node, before.facts, facts).flatMap((seed) => this.start(node, seed) ?? []);
    if (node.kind === 'write') added.push(...this.copies(node, carriers));
    if (added.length > 0)
      carriers = [...carriers.filter(({ id }) => !added.some((it) => it.id === id)), ...added].sort(
        (a, b) => a.id - b.id,
      );
    if (node.kind === 'test' && admitsMissing(node)) {
      const known = factAbout(before.facts, node.path);
      if (known?.by.kind === 'dereference' && !(known.kinds & NULLISH)) this.lateTests.set(node, known.by);
    }
    if (node.inner?.home)
      this.closures.set(node.inner, { facts, carriers: carriers.filter((each) => run.transfer.enters(node, each)) });
    states[node.place] = facts === before.facts && carriers === before.carriers ? before : { facts, carriers };
  }

  private advance(node: CfgNode, { facts, carriers }: State): readonly Carrier[] {
    let result: Carrier[] | undefined;
    carriers.forEach((carrier, place) => {
      const next = this.run.transfer.carrier(node, carrier, facts);
      if (next !== carrier) result ??= carriers.slice(0, place);
      if (next) result?.push(next);
    });
    return result ?? carriers;
  }

  private lastUseOf(path: AccessPath): number {
    return (this.cfg.home ?? this.cfg).lastUses.get(path) ?? 0;
  }

  private start(node: CfgNode, { path, kinds, facts }: Seed): Carrier | undefined {
    if (this.lastUseOf(path) <= node.id) return undefined;
    const list = this.origins.get(node) ?? [];
    let origin = list.find((each) => each.path === path);
    if (origin) origin.kinds = kinds;
    else this.origins.set(node, [...list, (origin = { node, path, kinds, arrivals: [] })]);
    const decided = node.kind === 'test' && node.control ? [node.control.test] : [];
    return this.carrying(node, path, kinds, { origin, facts, decided, passed: [] });
  }

  /** `const b = a` gives `b` whatever `a` is missing for. */
  private copies(write: CfgNode, carriers: readonly Carrier[]): Carrier[] {
    const { path, value } = write;
    const original = carriers.length > 0 && value && this.run.pathOf(value);
    if (!original || !path || this.lastUseOf(path) <= write.id) return [];
    return carriers.flatMap((each) =>
      each.path === original ? this.carrying(write, path, each.facts[0]?.kinds ?? NULLISH, each) : [],
    );
  }

  private carrying(
    by: CfgNode,
    path: AccessPath,
    kinds: Kinds,
    from: Pick<Carrier, 'origin' | 'facts' | 'decided' | 'passed'>,
  ): Carrier {
    const { origin, decided, passed } = from;
    const others = from.facts.filter((fact) => fact.path !== path || fact.key !== undefined);
    const facts = [{ path, key: undefined, kinds, other: undefined, by }, ...others];
    return { id: this.run.idOf(origin, path), origin, path, lastUse: this.lastUseOf(path), facts, decided, passed };
  }
}

/** The analysis of some functions of one file. */
class Run {
  readonly result: Nullness = { origins: new Map(), lateTests: new Map(), abandoned: [], steps: 0 };
  readonly transfer: Transfer;
  readonly seeds: Seeds;
  readonly pathOf;
  private readonly ids = new Map<string, number>();

  constructor(source: Source, seeds?: Seeds) {
    const { paths } = flowOf(source);
    this.transfer = new Transfer(source, paths);
    this.seeds =
      seeds ?? ((node, before, after): Seed[] => seedsAt(node, before, after, paths, this.transfer.evaluator));
    this.pathOf = paths.of.bind(paths);
  }

  idOf(origin: Origin, path: AccessPath): number {
    const key = `${origin.node.id} ${origin.path.id} ${path.id}`;
    if (!this.ids.has(key)) this.ids.set(key, this.ids.size);
    return this.ids.get(key) ?? 0;
  }

  analyse(cfg: Cfg, entry = EMPTY): void {
    const solver = new Solver(this, cfg, entry);
    const solved = solver.solve(this.result);
    this.result.steps += solver.steps;
    if (!solved) this.result.abandoned.push(cfg);
    else for (const [inner, state] of solver.closures) this.analyse(inner, withoutOverwritten(state, inner));
  }
}

/** A callback may run many times, and each run sees what the one before it wrote. */
function withoutOverwritten({ facts, carriers }: State, cfg: Cfg): State {
  const isKept = ({ path }: { path: AccessPath }): boolean => !path.writes || (!!path.writer && path.writer !== cfg);
  return {
    facts: facts.filter(isKept),
    carriers: carriers.filter(isKept).map((each) => ({ ...each, facts: each.facts.filter(isKept) })),
  };
}

export const nullnessOf = perSource((source): Nullness => {
  const run = new Run(source);
  for (const cfg of flowOf(source).cfgs.values()) if (!cfg.home) run.analyse(cfg);
  return run.result;
});

/** Follows one more origin, which is none of those in `origins.ts`, through its function. */
export function followOrigin(source: Source, from: CfgNode, path: AccessPath): Origin | undefined {
  const run = new Run(source, (node, _, facts) => (node === from ? [{ path, kinds: NULLISH, facts }] : []));
  run.analyse(from.cfg);
  return run.result.origins.get(from)?.[0];
}

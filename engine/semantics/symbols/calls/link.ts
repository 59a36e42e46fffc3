import { append } from '../../../base/multimap';
import { wiringNamed } from '../../libraries/api';
import { ALL_MEMBERS, USE_KINDS, type Slot, type TermId } from '../extract/facts';
import { routeSymbol } from '../frameworks/declared-routes';
import { literalsOf, readSites, type Call, type FileSites } from '../frameworks/read-sites';
import { EDGE_KINDS, type CallEdge, type Definition, type EdgeKind, type Via } from '../model';
import { doubtfulNames } from './doubts';
import { Evaluator } from './evaluator';
import { templatePath, type Module } from './module';
import type { ProjectView } from './project-view';
import { signatureOf } from './signatures';
import { calledBy, isCall, outcomeOf, type Outcome } from './targets';
import { isEntity, type Entity, type Values } from './values';

/** A use of a member that a subtype of the receiver may override or implement. */
export interface VirtualUse {
  from: Definition;
  receiver: Slot;
  name: string;
  kind: EdgeKind;
  line: number;
}

/** A class, an interface or an object literal, with its place in the hierarchy. */
export interface Subtype {
  slot: Slot;
  extended: Slot[];
  implemented: Slot[];
  methods: Map<string, Definition[]>;
}

export interface UnresolvedUse {
  /** Empty where there is none. */
  name: string;
  from: Definition;
  line: number;
  /** A member that is called or a `read` of one, or a call of anything else. A `doubtful` call seems to be a package's. */
  form: 'member' | 'read' | 'bare' | 'doubtful';
}

/** The edges, and what edges are later made from, of the uses in one file. */
export interface Links {
  edges: CallEdge[];
  virtual: VirtualUse[];
  subtypes: Subtype[];
  unresolved: UnresolvedUse[];
  sites: FileSites;
  /** How many uses needed more work than the limits allow, and how much work was done in all. */
  abandoned: number;
  steps: number;
}

interface Resolved extends Outcome {
  receivers?: Slot[];
  via?: Via;
  /** The names that it may also mean. */
  doubts: string[];
}

const GIVEN_UP: Resolved = { targets: [], unresolved: true, doubts: [] };

export const isStronger = (a: EdgeKind, b: EdgeKind): boolean => EDGE_KINDS.indexOf(a) < EDGE_KINDS.indexOf(b);

const instanceSlots = (values: Values): Slot[] =>
  values.flatMap((value) => (value.is === 'instance' ? value.slot : []));

function receiversOf(run: Evaluator, module: Module, id: TermId): Slot[] {
  const term = module.term(id);
  if (term[0] !== 'member') return [];
  return instanceSlots(
    run.settle(run.evaluate(module, term[1])).filter((value) => value.is === 'instance' && !value.exact),
  );
}

/** The names under which a class or an object may have methods of its own. */
function ownNames(run: Evaluator, value: Entity): string[] {
  const { module, slot } = value;
  if (slot.is === 'shape') return [];
  if (slot.is === 'object') return Object.keys(slot.members ?? {});
  const copied = run.bases(value).flatMap((base) => (base.is === 'itself' ? Object.keys(base.slot.members ?? {}) : []));
  return [...Object.keys((slot.is === 'function' ? module.facts.assigned : slot.instance) ?? {}), ...copied];
}

function subtypeOf(run: Evaluator, module: Module, slot: Slot): Subtype {
  const value: Entity = { is: slot.is === 'object' ? 'itself' : 'instance', module, slot };
  const implemented = instanceSlots(run.settle(slot.implemented?.flatMap((term) => run.evaluate(module, term)) ?? []));
  const extended = slot.is === 'object' ? [] : instanceSlots(run.bases(value));
  const methods = new Map<string, Definition[]>();
  for (const name of ownNames(run, value)) {
    const values = run.ask(() => calledBy(run, run.member([value], name)), []);
    if (values.length > 0) methods.set(name, values);
  }
  return { slot, extended, implemented, methods };
}

/** Constructor functions that are given a base through their prototype. */
function inheritingFunctions(run: Evaluator, module: Module): Slot[] {
  const targets = module.assigned(ALL_MEMBERS).filter((_, index) => index % 2 === 0);
  const slots = targets.flatMap((term) => run.ask(() => instanceSlots(run.evaluate(module, term)), []));
  return [...new Set(slots)].filter((slot) => slot.is === 'function' && module.definitionOf(slot));
}

/** Each edge of a file once, with its strongest kind and all its lines. */
class Edges {
  readonly all: CallEdge[] = [];
  private readonly known = new Map<Definition, Map<Definition, CallEdge>>();

  connect(from: Definition, to: Definition, kind: EdgeKind, line: number, via?: Via): void {
    if (from === to && !isCall(kind)) return;
    let known = this.known.get(from);
    if (!known) this.known.set(from, (known = new Map<Definition, CallEdge>()));
    let edge = known.get(to);
    if (!edge) known.set(to, (edge = this.all[this.all.length] = { from, to, kind, lines: [] }));
    if (isStronger(kind, edge.kind)) edge.kind = kind;
    if (via) edge.via ??= via;
    if (edge.lines.at(-1) !== line) edge.lines.push(line);
  }
}

function resolveUse(run: Evaluator, module: Module, id: TermId, kind: EdgeKind): Resolved {
  const found = outcomeOf(run, module, id, kind);
  if (!isCall(kind) && kind !== 'references') return { ...found, doubts: [] };
  const mayDispatch = isCall(kind) || found.targets[0]?.definition.kind === 'method';
  return {
    ...found,
    receivers: mayDispatch ? receiversOf(run, module, id) : undefined,
    via: run.contents(run.evaluate(module, id)).find(isEntity)?.via,
    doubts: doubtfulNames(run, module, id),
  };
}

/** Gives each route its symbol. Returns those with the offsets of their arguments, whose uses are the route's. */
function declareRoutes(calls: readonly Call[], edges: Edges): Call[] {
  for (const call of calls) {
    const route = (call.route = routeSymbol(call));
    if (!route) continue;
    edges.connect(call.from, route, 'references', call.line);
    for (const { options, functions } of call.args)
      for (const each of options?.handler?.functions ?? functions) edges.connect(route, each, 'references', call.line);
  }
  return calls.filter(({ route }) => route).sort((a, b) => a.extent[0] - b.extent[0]);
}

/** Works out where each use in a file leads. It yields now and then, so that a large file can be interrupted. */
export function* link(module: Module, project: ProjectView): Generator<void, Links> {
  const run = new Evaluator(project);
  const edges = new Edges();
  const sites = readSites(run, module);
  const links: Links = { edges: edges.all, virtual: [], subtypes: [], unresolved: [], sites, abandoned: 0, steps: 0 };
  const routes = new Map<Definition, Call[]>();
  for (const call of declareRoutes(sites.calls, edges)) append(routes, call.from, call);
  for (const { from, line, name, api, callee, args } of sites.calls) {
    const isByName = api?.described
      ? api.behaviour.callsByName
      : callee !== 'project' && wiringNamed(name).some(({ callsByName }) => callsByName);
    for (const text of isByName ? args.flatMap(literalsOf) : [])
      links.unresolved.push({ name: text.replace(/.*\//, ''), from, line, form: 'read' });
  }

  const { slots, templateStart = Infinity } = module.facts;
  const outcomes = new Map<number, Resolved>();
  for (const { owner, term: id, kind, line, reference } of module.readUses()) {
    const written = module.definitionOf(module.slot(owner));
    if (!written || kind === 'imports') continue;
    const from =
      routes.get(written)?.findLast(({ extent }) => extent[0] < reference && reference < extent[1])?.route ?? written;
    const key = id * USE_KINDS.length + USE_KINDS.indexOf(kind);
    let outcome = outcomes.get(key);
    if (!outcome) {
      outcomes.set(key, (outcome = run.ask(() => resolveUse(run, module, id, kind), GIVEN_UP)));
      yield;
    }
    if (outcome === GIVEN_UP) links.abandoned++;
    for (const { definition, kind: edgeKind } of outcome.targets) {
      const isRemote = definition.serverAction && definition.file !== from.file && !from.serverAction;
      edges.connect(
        from,
        definition,
        edgeKind,
        line,
        reference > templateStart
          ? 'template'
          : isRemote
            ? 'rpc'
            : definition.kind === 'variable'
              ? undefined
              : outcome.via,
      );
    }
    const term = module.term(id);
    const name = term[0] === 'member' ? term[2] : term[0] === 'name' ? term[1] : '';
    for (const receiver of outcome.receivers ?? []) links.virtual.push({ from, receiver, name, kind, line });
    const isCounted = outcome.unresolved && (isCall(kind) || (name !== '' && outcome === GIVEN_UP));
    if (isCounted)
      links.unresolved.push({
        name,
        from,
        line,
        form: !isCall(kind) ? 'read' : term[0] === 'member' ? 'member' : 'bare',
      });
    for (const doubt of outcome.doubts)
      if (!isCounted || doubt !== name)
        links.unresolved.push({ name: doubt, from, line, form: isCall(kind) && doubt === name ? 'doubtful' : 'read' });
  }

  const types = slots.filter((slot) => slot.is === 'class' || (slot.is === 'shape' && slot.bases) || slot.implemented);
  for (const slot of [...types, ...inheritingFunctions(run, module)]) {
    const subtype = run.ask(() => subtypeOf(run, module, slot), undefined);
    if (subtype) links.subtypes.push(subtype);
    // A class without a constructor runs that of its base.
    const from = slot.is === 'class' && slot.callable === undefined ? module.definitionOf(slot) : undefined;
    const inherited = from && run.ask(() => signatureOf(run, { is: 'itself', module, slot }), undefined);
    const to = inherited?.module.definitionOf(inherited.slot);
    if (from && to) edges.connect(from, to, 'references', from.line);
    yield;
  }
  for (const { url, host, line } of module.facts.templateUrls ?? []) {
    const from = module.definitionOf(module.slot(host));
    const [template] = project.module(templatePath(module.path, url))?.definitions ?? [];
    if (from && template) edges.connect(from, template, 'renders', line, 'template');
  }
  for (const edge of links.edges)
    if (edge.lines.length > 1) edge.lines = [...new Set(edge.lines)].sort((a, b) => a - b);
  links.steps = run.totalSteps;
  return links;
}

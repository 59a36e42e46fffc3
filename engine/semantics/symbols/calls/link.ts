import { ALL_MEMBERS, USE_KINDS, type Slot, type TermId } from '../extract/facts';
import { EDGE_KINDS, type CallEdge, type Definition, type EdgeKind } from '../model';
import { Evaluator } from './evaluator';
import type { Module } from './module';
import type { ProjectView } from './project-view';
import { signatureOf } from './signatures';
import { calledBy, isCall, outcomeOf, type Outcome } from './targets';
import type { Entity, Values } from './values';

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
  /** A member that is called or a `read` of one, or a call of anything else. */
  form: 'member' | 'read' | 'bare';
}

/** The edges, and what edges are later made from, of the uses in one file. */
export interface Links {
  edges: CallEdge[];
  virtual: VirtualUse[];
  subtypes: Subtype[];
  unresolved: UnresolvedUse[];
}

const GIVEN_UP: Outcome & { receivers?: Slot[] } = { targets: [], unresolved: true };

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

/** Works out where each use in a file leads. */
export function link(module: Module, project: ProjectView): Links {
  const run = new Evaluator(project);
  const links: Links = { edges: [], virtual: [], subtypes: [], unresolved: [] };
  const edges = new Map<Definition, Map<Definition, CallEdge>>();
  const connect = (from: Definition, to: Definition, kind: EdgeKind, line: number): void => {
    if (from === to && !isCall(kind)) return;
    let known = edges.get(from);
    if (!known) edges.set(from, (known = new Map<Definition, CallEdge>()));
    const edge = known.get(to);
    if (!edge) known.set(to, (links.edges[links.edges.length] = { from, to, kind, lines: [line] }));
    else {
      if (isStronger(kind, edge.kind)) edge.kind = kind;
      if (edge.lines.at(-1) !== line) edge.lines.push(line);
    }
  };

  const { slots } = module.facts;
  const outcomes = new Map<number, typeof GIVEN_UP>();
  for (const { owner, term: id, kind, line } of module.readUses()) {
    const from = module.definitionOf(module.slot(owner));
    if (!from || kind === 'imports') continue;
    const key = id * USE_KINDS.length + USE_KINDS.indexOf(kind);
    let outcome = outcomes.get(key);
    if (!outcome) {
      outcome = run.ask(() => {
        const found = outcomeOf(run, module, id, kind);
        const mayDispatch = isCall(kind) || found.targets[0]?.definition.kind === 'method';
        return {
          targets: found.targets,
          unresolved: found.unresolved,
          receivers: mayDispatch ? receiversOf(run, module, id) : undefined,
        };
      }, GIVEN_UP);
      outcomes.set(key, outcome);
    }
    for (const target of outcome.targets) connect(from, target.definition, target.kind, line);
    const term = module.term(id);
    const name = term[0] === 'member' ? term[2] : term[0] === 'name' ? term[1] : '';
    for (const receiver of outcome.receivers ?? []) links.virtual.push({ from, receiver, name, kind, line });
    if (outcome.unresolved && (name || isCall(kind)))
      links.unresolved.push({
        name,
        from,
        line,
        form: !isCall(kind) ? 'read' : term[0] === 'member' ? 'member' : 'bare',
      });
  }

  const types = slots.filter((slot) => slot.is === 'class' || (slot.is === 'shape' && slot.bases) || slot.implemented);
  for (const slot of [...types, ...inheritingFunctions(run, module)]) {
    const subtype = run.ask(() => subtypeOf(run, module, slot), undefined);
    if (subtype) links.subtypes.push(subtype);
    // A class without a constructor runs that of its base.
    const from = slot.is === 'class' && slot.callable === undefined ? module.definitionOf(slot) : undefined;
    const inherited = from && run.ask(() => signatureOf(run, { is: 'itself', module, slot }), undefined);
    const to = inherited?.module.definitionOf(inherited.slot);
    if (from && to) connect(from, to, 'references', from.line);
  }
  for (const edge of links.edges)
    if (edge.lines.length > 1) edge.lines = [...new Set(edge.lines)].sort((a, b) => a - b);
  return links;
}

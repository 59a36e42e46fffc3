import type ts from 'typescript';
import type { FunctionNode } from '../../syntax/nodes';
import { FALSY, NULLISH, TRUTHY, type Kinds } from './facts';
import type { AccessPath } from './access-paths';
import type { Predicate } from './predicates';

/** The control-flow graph of one function, or of the file's top level. */
export interface Cfg {
  ast: FunctionNode | ts.SourceFile;
  /** The nodes in evaluation order, beginning with the `start` node. */
  nodes: CfgNode[];
  /** The `closure` node of the enclosing CFG that creates this function. */
  createdAt?: CfgNode;
  /** For a function that runs at once inside another, the `home` of that one, or else that one. */
  home?: Cfg;
  /** For each path, the id of the last node that dereferences it or hands it on, here or in a function whose home this is. */
  lastUses: Map<AccessPath, number>;
  /** The `return` and `throw` nodes that can be reached. */
  exits: CfgNode[];
  /** Where control runs past the last statement, if it can. */
  end?: CfgNode;
}

/** A statement or an expression that branches. */
export interface Construct {
  /** The id of its last node. */
  end: number;
  loop: boolean;
}

/** A test that decides whether a node runs. One whose construct has ended does so by an early exit. */
export interface Control {
  /** One branch of the test. */
  test: CfgNode;
  construct: Construct;
  outer: Control | undefined;
}

export type CfgNodeKind =
  | 'start'
  | 'join'
  | 'test'
  | 'write'
  | 'dereference'
  | 'optional-access'
  | 'call'
  | 'await'
  | 'closure'
  | 'return'
  | 'throw';

/** A node of the control-flow graph. All kinds share one shape, which keeps the analysis fast. */
export class CfgNode {
  /** Ids grow in evaluation order, through the whole file. */
  id = 0;
  /** Its index among the nodes of its CFG. */
  place = 0;
  /** The immediate dominator. A start node and unreachable code have none. */
  dominator: CfgNode | undefined = undefined;
  /** A dominator further up, and the length of the chain, which make `dominates` logarithmic. */
  shortcut: CfgNode = this;
  depth = 0;
  /** The innermost test that decides whether it runs. For a test, that is the test itself. */
  control: Control | undefined = undefined;
  /** Set on a join. Any other node's sole predecessor is its dominator. */
  predecessors: CfgNode[] | undefined = undefined;
  reachable = true;
  /** The expression that a write assigns, if known, or that an exit returns or throws. */
  value: ts.Expression | undefined = undefined;
  /** What a test asks, and whether that holds on this branch. */
  predicate: Predicate | undefined = undefined;
  holds = false;
  /** A weak test picks a default or states an assertion, and so does not show that the value is ever nullish. */
  weak = false;
  /** The CFG of the function that a closure node creates. */
  inner: Cfg | undefined = undefined;
  /** The search that last visited this node. */
  mark = 0;

  constructor(
    readonly kind: CfgNodeKind,
    readonly cfg: Cfg,
    /** The dereferenced expression, the target of a write, the condition of a test, or else the whole construct. */
    readonly ast: ts.Node,
    /** The access path that is dereferenced, written, tested or returned. For a call, that of the receiver. */
    readonly path: AccessPath | undefined,
  ) {}
}

/** Every route to `later` passes `earlier`. With `outward`, also through the places where closures are created. */
export function dominates(earlier: CfgNode, later: CfgNode, outward = false): boolean {
  let cfgNode: CfgNode | undefined = later;
  while (cfgNode && cfgNode.id > earlier.id) {
    const { shortcut, dominator, cfg }: CfgNode = cfgNode;
    if (dominator) cfgNode = shortcut.id >= earlier.id ? shortcut : dominator;
    else cfgNode = outward ? cfg.createdAt : undefined;
  }
  return cfgNode === earlier;
}

/** The nodes of a CFG that are evaluated after `first` and before `last`, on any route. */
export function nodesBetween(first: CfgNode, last: CfgNode): CfgNode[] {
  return first.cfg.nodes.slice(first.place + 1, last.place);
}

/** In a list in evaluation order, the index of the first node that comes after an id. */
export function indexAfter(nodes: readonly CfgNode[], id: number): number {
  let low = 0;
  for (let high = nodes.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((nodes[middle]?.id ?? 0) <= id) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Of a list in evaluation order, the nearest nodes before one, latest first and no more than `most`. */
export function nodesBefore(nodes: readonly CfgNode[] = [], { id }: CfgNode, most: number): CfgNode[] {
  const end = indexAfter(nodes, id - 1);
  return nodes.slice(Math.max(0, end - most), end).reverse();
}

/** The tests that decide whether a node runs, innermost first and no more than `most`. */
export function controlsOf(node: CfgNode, most: number): Control[] {
  const controls: Control[] = [];
  for (let each = node.control; each && controls.length < most; each = each.outer) controls.push(each);
  return controls;
}

let searches = 0;

/** A value for `CfgNode.mark` that no node has yet. */
const newMark = (): number => ++searches;

/** The path's reaching definitions at a node. Undefined if its value can come from outside the function. */
export function reachingWrites(path: AccessPath, at: CfgNode): CfgNode[] | undefined {
  if (path.writes?.some((write) => write.cfg !== at.cfg)) return undefined;
  const mark = newMark();
  const found: CfgNode[] = [];
  const pending = at.dominator ? [at.dominator] : [];
  for (let cfgNode = pending.pop(); cfgNode; cfgNode = pending.pop()) {
    if (cfgNode.mark === mark) continue;
    cfgNode.mark = mark;
    if (cfgNode.kind === 'write' && cfgNode.path === path) found.push(cfgNode);
    else if (cfgNode.predecessors) pending.push(...cfgNode.predecessors);
    else if (cfgNode.dominator) pending.push(cfgNode.dominator);
    else return undefined;
  }
  return found.length > 0 ? found : undefined;
}

/** What the tested path can be on this branch of a test. */
export const kindsOnBranch = ({ predicate, holds }: CfgNode): Kinds =>
  (holds ? predicate?.ifHolds : predicate?.ifFails) ?? 0;

/** This is the branch of a test that is taken for a missing value, and for none that is truthy. */
export const admitsMissing = (test: CfgNode): boolean =>
  (kindsOnBranch(test) & NULLISH) !== 0 && (kindsOnBranch(test) & TRUTHY) === 0;

/** On this branch of a test, the tested path is known not to be null, or not to be undefined. */
export const showsPresence = (test: CfgNode): boolean =>
  (kindsOnBranch(test) & NULLISH) !== NULLISH && !admitsMissing(test);

/** The branch is also taken for `''`, `0` and `false`, so the test need not be about a missing value. */
export const admitsFalsy = (test: CfgNode): boolean => (kindsOnBranch(test) & FALSY) !== 0;

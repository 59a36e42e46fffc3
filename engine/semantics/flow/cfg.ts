import type ts from 'typescript';
import type { FunctionNode } from '../../syntax/nodes';
import type { AccessPath } from './access-paths';

/** What one branch of a test shows of the tested path. `object` is `typeof x === 'object'`, which null passes. */
export type Nullness = 'present' | 'falsy' | 'nullish' | 'null' | 'undefined' | 'not-null' | 'not-undefined' | 'object';

/** The control-flow graph of one function, or of the file's top level. */
export interface Cfg {
  ast: FunctionNode | ts.SourceFile;
  /** The nodes in evaluation order, beginning with the `start` node. */
  nodes: CfgNode[];
  /** The `closure` node of the enclosing CFG that creates this function. */
  createdAt?: CfgNode;
  /** Control can run past the last statement. */
  fallsOff: boolean;
  /** Some `return` can be reached. */
  returns: boolean;
}

export type CfgNodeKind =
  'start' | 'join' | 'test' | 'write' | 'dereference' | 'optional-access' | 'call' | 'await' | 'closure';

/** A node of the control-flow graph. All kinds share one shape, which keeps the searches fast. */
export class CfgNode {
  /** Ids grow in evaluation order, through the whole file. */
  id = 0;
  /** The immediate dominator. A start node and unreachable code have none. */
  dominator: CfgNode | undefined = undefined;
  next: CfgNode | undefined = undefined;
  otherNext: CfgNode[] | undefined = undefined;
  /** Set on a join. Any other node's sole predecessor is its dominator. */
  predecessors: CfgNode[] | undefined = undefined;
  reachable = true;
  /** The expression that a write assigns, if known, or that a test compares its path with. */
  value: ts.Expression | undefined = undefined;
  /** A test's `Predicate.key`, such as `truthy` or `=3`, and whether the predicate holds on this branch. */
  predicate = '';
  holds = false;
  nullness: Nullness | undefined = undefined;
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
    /** The access path that is dereferenced, written or tested. For a call, that of the receiver. */
    readonly path: AccessPath | undefined,
  ) {}
}

/** Every route to `later` passes `earlier`. With `outward`, also through the places where closures are created. */
export function dominates(earlier: CfgNode, later: CfgNode, outward = false): boolean {
  let cfgNode: CfgNode | undefined = later;
  while (cfgNode && cfgNode.id > earlier.id)
    cfgNode = cfgNode.dominator ?? (outward ? cfgNode.cfg.createdAt : undefined);
  return cfgNode === earlier;
}

/** The nodes of a CFG that are evaluated after `first` and before `last`, on any route. */
export function nodesBetween(first: CfgNode, last: CfgNode): CfgNode[] {
  return first.cfg.nodes.slice(placeOf(first) + 1, placeOf(last));
}

export function placeOf({ id, cfg: { nodes: cfgNodes } }: CfgNode): number {
  let low = 0;
  for (let high = cfgNodes.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((cfgNodes[middle]?.id ?? 0) < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

let searches = 0;

/** A value for `CfgNode.mark` that no node has yet. */
export const newMark = (): number => ++searches;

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

/** On this branch of a test, the tested path may be nullish. */
export const admitsMissing = ({ nullness }: CfgNode): boolean =>
  nullness === 'falsy' || nullness === 'nullish' || nullness === 'null' || nullness === 'undefined';

/** Appends nodes to the CFG of the function being read. */
export class CfgWriter {
  current: CfgNode;
  private count = 0;

  constructor(public cfg: Cfg) {
    this.current = this.enter(cfg);
  }

  enter(cfg: Cfg): CfgNode {
    this.cfg = cfg;
    return (this.current = this.create('start', cfg.ast, undefined));
  }

  add(kind: CfgNodeKind, node: ts.Node, path?: AccessPath, after = this.current): CfgNode {
    const cfgNode = this.create(kind, node, path);
    cfgNode.reachable = after.reachable;
    if (after.reachable) link((cfgNode.dominator = after), cfgNode);
    return (this.current = cfgNode);
  }

  /** Ends the current route, after a jump or a call that never returns. */
  stop(): void {
    this.current = this.create('join', this.cfg.ast, undefined);
    this.current.reachable = false;
  }

  /** Continues from where these routes meet. A loop head is always a node of its own. */
  join(routes: readonly CfgNode[], loopHead = false): CfgNode {
    const before = routes.filter((route) => route.reachable);
    const [first] = before;
    if (!first) this.stop();
    else if (before.length === 1 && !loopHead) this.current = first;
    else {
      const cfgNode = (this.current = this.create('join', this.cfg.ast, undefined));
      cfgNode.predecessors = before;
      cfgNode.dominator = before.reduce(commonDominator);
      for (const route of before) link(route, cfgNode);
    }
    return this.current;
  }

  /** Adds a back edge, which changes no dominator. */
  repeat(head: CfgNode): void {
    if (!this.current.reachable) return;
    head.predecessors?.push(this.current);
    link(this.current, head);
  }

  private create(kind: CfgNodeKind, node: ts.Node, path: AccessPath | undefined): CfgNode {
    const cfgNode = new CfgNode(kind, this.cfg, node, path);
    cfgNode.id = ++this.count;
    this.cfg.nodes.push(cfgNode);
    return cfgNode;
  }
}

function link(from: CfgNode, to: CfgNode): void {
  if (from.next) (from.otherNext ??= []).push(to);
  else from.next = to;
}

function commonDominator(one: CfgNode, other: CfgNode): CfgNode {
  let [a, b] = [one, other];
  while (a !== b) {
    if (a.id < b.id) [a, b] = [b, a];
    if (!a.dominator) return b;
    a = a.dominator;
  }
  return a;
}

import type ts from 'typescript';
import { CfgNode, type Cfg, type CfgNodeKind, type Construct, type Control } from './cfg';
import type { AccessPath } from './access-paths';

function setDominator(node: CfgNode, dominator: CfgNode): void {
  const { shortcut, depth } = dominator;
  node.dominator = dominator;
  node.depth = depth + 1;
  // Myers's skew-binary jump pointers.
  node.shortcut = depth - shortcut.depth === shortcut.depth - shortcut.shortcut.depth ? shortcut.shortcut : dominator;
}

function commonDominator(one: CfgNode, other: CfgNode): CfgNode {
  let [a, b] = [one, other];
  while (a !== b) {
    if (a.id < b.id) [a, b] = [b, a];
    if (!a.dominator) return b;
    a = a.shortcut.id >= b.id ? a.shortcut : a.dominator;
  }
  return a;
}

/** Appends nodes to the CFG of the function being read. */
export class CfgWriter {
  current: CfgNode;
  control: Control | undefined;
  /** How many jumps have been written that leave the statement being read. */
  jumps = 0;
  private construct: Construct = { end: 0, loop: false };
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
    if (after.reachable) setDominator(cfgNode, after);
    return (this.current = cfgNode);
  }

  /** Adds both branches of a test, which then decides about all that follows in its construct. */
  branch(node: ts.Node, path: AccessPath | undefined): [CfgNode, CfgNode] {
    const from = this.current;
    const [one, other] = [this.add('test', node, path, from), this.add('test', node, path, from)];
    this.control = one.control = other.control = { test: one, construct: this.construct, outer: this.control };
    return [one, other];
  }

  /** Writes something that branches. Unless a jump leaves it, its tests decide nothing after it. */
  branching(write: () => void, loop = false): void {
    const { construct, control, jumps } = this;
    const inner = (this.construct = { end: 0, loop });
    write();
    inner.end = this.count;
    this.construct = construct;
    if (this.jumps === jumps) this.control = control;
  }

  /** Writes the second branch of a choice. The early exits of the first decide nothing in it, only after it. */
  apartFrom(common: Control | undefined, write: () => void): void {
    const exits: Control[] = [];
    for (let each = this.control; each && each !== common; each = each.outer) exits.push(each);
    this.control = common;
    write();
    for (const exit of exits.reverse()) this.control = { ...exit, outer: this.control };
  }

  /** Notes that the current node needs the value of a path. */
  use(path: AccessPath | undefined): void {
    if (path) (this.cfg.home ?? this.cfg).lastUses.set(path, this.count);
  }

  /** Ends the current route. */
  stop(): void {
    this.current = this.create('join', this.cfg.ast, undefined);
    this.current.reachable = false;
  }

  /** Ends the current route by a jump, or by a call that never returns. */
  leave(): void {
    this.jumps++;
    this.stop();
  }

  /** Continues from where these routes meet. A loop head is always a node of its own. */
  join(routes: readonly CfgNode[], loopHead = false): CfgNode {
    const before = routes.filter((route) => route.reachable);
    const [first] = before;
    if (!first) this.stop();
    else if (before.length === 1 && !loopHead) this.current = first;
    else {
      this.current = this.create('join', this.cfg.ast, undefined);
      this.current.predecessors = before;
      setDominator(this.current, before.reduce(commonDominator));
    }
    return this.current;
  }

  /** Adds a back edge, which changes no dominator. */
  repeat(head: CfgNode): void {
    if (this.current.reachable) head.predecessors?.push(this.current);
  }

  private create(kind: CfgNodeKind, node: ts.Node, path: AccessPath | undefined): CfgNode {
    const cfgNode = new CfgNode(kind, this.cfg, node, path);
    cfgNode.id = ++this.count;
    cfgNode.place = this.cfg.nodes.push(cfgNode) - 1;
    cfgNode.control = this.control;
    return cfgNode;
  }
}

import ts from 'typescript';
import { NodeTable } from '../../syntax/node-table';
import { isFunction } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import { flowOf } from './build-cfg';
import { isStatement } from './calls';
import { controlsOf, type CfgNode } from './cfg';
import { isAccess, isCall, isLogical, operatorOf, receiverOf } from './expressions';
import type { AccessPath } from './access-paths';

/** Whether a condition may be a guard in disguise. It is decided by data and control dependence, never by names. */

/** The statement or expression that a condition belongs to, with its branches. */
export function constructOf(condition: ts.Node): ts.Node {
  let node = condition;
  while (isLogical(node.parent) || ts.isParenthesizedExpression(node.parent) || ts.isPrefixUnaryExpression(node.parent))
    node = node.parent;
  const { parent } = node;
  const branches = ts.isIfStatement(parent) || ts.isConditionalExpression(parent) || ts.isSwitchStatement(parent);
  return branches || ts.isIterationStatement(parent, false) ? parent : node;
}

/** The part of `child`'s parent that decides whether `child` runs. For a loop over a collection, the collection. */
export function conditionOver(child: ts.Node): ts.Node | undefined {
  const { parent } = child;
  let condition: ts.Node | undefined;
  switch (parent.kind) {
    case ts.SyntaxKind.IfStatement:
    case ts.SyntaxKind.WhileStatement:
    case ts.SyntaxKind.ForInStatement:
    case ts.SyntaxKind.ForOfStatement:
    case ts.SyntaxKind.SwitchStatement:
      condition = (parent as ts.IfStatement).expression;
      break;
    case ts.SyntaxKind.ForStatement:
    case ts.SyntaxKind.ConditionalExpression:
      condition = (parent as ts.ConditionalExpression).condition;
      break;
    case ts.SyntaxKind.BinaryExpression:
      condition = isLogical(parent) ? parent.left : undefined;
      break;
    case ts.SyntaxKind.CallExpression:
      condition =
        isFunction(child) || parent.flags & ts.NodeFlags.OptionalChain
          ? receiverOf(parent as ts.CallExpression)
          : undefined;
  }
  return condition && condition.end <= child.pos ? condition : undefined;
}

/** The access paths that some code reads. */
export interface Reads {
  /** Each of them, with all that it is reached through. */
  all: Set<AccessPath>;
  /** Those that a call, `in` or an index is given whole, and so may look into or look up. */
  consulted: Set<AccessPath>;
}

/** How many nodes of one expression are looked at. The rest is in the bodies of long callbacks. */
const MAX_NODES = 200;
const MAX_SOURCES = 24;
const MAX_CONTROLS = 8;

function collect(source: Source, root: ts.Node, { all, consulted }: Reads): void {
  const { paths } = flowOf(source);
  const { bindingOf } = scopesOf(source);
  let budget = MAX_NODES;
  const visit = (node: ts.Node, isGiven: boolean): void => {
    if (budget-- < 0 || ts.isTypeNode(node)) return;
    const isPath =
      isAccess(node) ||
      isCall(node) ||
      node.kind === ts.SyntaxKind.ThisKeyword ||
      (ts.isIdentifier(node) && (isGiven || bindingOf(node)));
    const path = isPath ? paths.of(node as ts.Expression) : undefined;
    if (path) all.add(path);
    if (path && isGiven) consulted.add(path);
    if (isCall(node) || ts.isNewExpression(node)) {
      visit((isCall(node) && receiverOf(node)) || node.expression, true);
      for (const argument of node.arguments ?? []) visit(argument, true);
    } else if (ts.isPropertyAccessExpression(node)) visit(node.expression, false);
    else {
      const looksUp = ts.isElementAccessExpression(node) || operatorOf(node) === ts.SyntaxKind.InKeyword;
      ts.forEachChild(node, (child) => visit(child, isGiven || looksUp));
    }
  };
  visit(root, false);
}

const memos = perSource((source) => ({
  direct: new NodeTable<Reads>(source),
  transitive: new NodeTable<Reads[]>(source),
  inputs: new Map<AccessPath, Reads>(),
}));

export function readsOf(source: Source, node: ts.Node): Reads {
  const { direct } = memos(source);
  let reads = direct.get(node);
  if (!reads) {
    direct.set(node, (reads = { all: new Set(), consulted: new Set() }));
    collect(source, node, reads);
  }
  return reads;
}

/** What decides the value of a path: what is assigned or added to it, what it is destructured with, and the tests around those. */
function inputsOf(source: Source, path: AccessPath): Reads {
  const { inputs } = memos(source);
  const known = inputs.get(path);
  if (known) return known;
  const reads: Reads = { all: new Set(), consulted: new Set() };
  inputs.set(path, reads);
  const addControls = (change: CfgNode): void => {
    for (const { test, construct } of controlsOf(change, MAX_CONTROLS))
      if (construct.end >= change.id && test.cfg === change.cfg) collect(source, test.ast, reads);
  };
  for (const write of path.writes ?? []) {
    const { parent } = write.ast;
    if (ts.isBindingElement(parent)) collect(source, ts.walkUpBindingElementsAndPatterns(parent), reads);
    else if (write.value) collect(source, write.value, reads);
    else if (ts.isBinaryExpression(parent)) collect(source, parent.right, reads);
    if (!ts.isVariableDeclaration(parent) && !ts.isBindingElement(parent)) addControls(write);
  }
  for (const call of path.kind === 'this' ? [] : (path.methodCalls ?? [])) if (isStatement(call.ast)) addControls(call);
  // A table is also changed by writes of its entries.
  for (const child of path.kind === 'variable' ? (path.children?.values() ?? []) : [])
    child.writes?.forEach(addControls);
  return reads;
}

/** What an expression reads, and what the values that it reads were made from, nearest first. */
export function sourcesOf(source: Source, node: ts.Node): readonly Reads[] {
  const { transitive } = memos(source);
  const known = transitive.get(node);
  if (known) return known;
  const found = [readsOf(source, node)];
  const seen = new Set<AccessPath>();
  for (const { all } of found) {
    let looked = 0;
    for (const path of all) {
      if (found.length > MAX_SOURCES || looked++ > MAX_NODES) break;
      if ((path.writes ?? path.methodCalls) && !seen.has(path) && seen.add(path)) found.push(inputsOf(source, path));
    }
  }
  transitive.set(node, found);
  return found;
}

/** The value of the expression may tell whether the path is there. */
export function mayReveal(source: Source, node: ts.Node, path: AccessPath): boolean {
  const { parent } = path;
  const holder = path.kind === 'call' ? parent?.parent : parent;
  return sourcesOf(source, node).some(({ all, consulted }) => all.has(path) || (!!holder && consulted.has(holder)));
}

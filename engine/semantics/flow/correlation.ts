import ts from 'typescript';
import { isAssignmentOperator, isFunction, isWritten } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import { contains, isAccess, isCall, isLogical, lastName, operatorOf, receiverOf, within } from './expressions';
import type { AccessPath } from './access-paths';
import { admitsMissing, type CfgNode } from './cfg';

/** Two tests that cannot both have had these outcomes, if nothing was written between them. */
export function contradicts(known: CfgNode, next: CfgNode): boolean {
  if (known.path !== next.path) {
    // `a?.b` is there only if `a` is.
    const through = (a: CfgNode, b: CfgNode): boolean =>
      a.nullness === 'present' && admitsMissing(b) && !!b.path && !!a.path?.parent?.dependsOn(b.path);
    return through(known, next) || through(next, known);
  }
  if (!known.path) return known.holds !== next.holds && known.ast.getText() === next.ast.getText();
  if (known.predicate === next.predicate) return known.holds !== next.holds;
  if (known.holds && next.holds && known.predicate.startsWith('=') && next.predicate.startsWith('=')) return true;
  const there = ({ nullness }: CfgNode): boolean =>
    nullness === 'present' || nullness === 'not-null' || nullness === 'not-undefined';
  return (there(known) && admitsMissing(next)) || (admitsMissing(known) && there(next));
}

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

/** The names that the nearest declaration or assignment around a node gives a value to. */
function namesAssignedFrom(source: Source, node: ts.Node): ts.Identifier[] {
  for (let inner = node; inner.parent && !ts.isSourceFile(inner.parent); inner = inner.parent) {
    const { parent } = inner;
    if (ts.isVariableDeclaration(parent)) return within(source, parent.name, ts.SyntaxKind.Identifier);
    if (isAssignmentOperator(operatorOf(parent) ?? ts.SyntaxKind.Unknown)) {
      const { left } = parent as ts.BinaryExpression;
      return left === inner ? [] : within<ts.Identifier>(source, left, ts.SyntaxKind.Identifier).slice(-1);
    }
    if (parent.kind === ts.SyntaxKind.Block) break;
  }
  return [];
}

/** The name is assigned, or added to with `push` or the like. */
function isChanged(name: ts.Identifier): boolean {
  const node = ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
  const { parent } = node;
  return isWritten(node) || (isAccess(parent) && isCall(parent.parent) && /^(?:push|add|set)$/.test(lastName(parent)));
}

/**
 * The names of the variables and fields whose value may tell whether a path is there: flags that hold a test of it,
 * values computed from it, those set in a branch that tests or sets it, and those that were destructured with it.
 */
export function correlatedNames(source: Source, path: AccessPath): ReadonlySet<string> {
  if (path.correlated) return path.correlated;
  const found: ts.Identifier[] = [];
  const takeChanges = (region: ts.Node): void => {
    for (const name of within<ts.Identifier>(source, region, ts.SyntaxKind.Identifier))
      if (isChanged(name)) found.push(name);
  };
  const cfgNodes = [...(path.tests ?? []), ...(path.optionalAccesses ?? [])];
  for (const node of [
    ...(path.binding?.references ?? cfgNodes.map((cfgNode) => cfgNode.ast)),
    ...(path.binding?.declarations ?? []),
  ])
    found.push(...namesAssignedFrom(source, node));
  for (const test of path.tests ?? []) if (test.holds) takeChanges(constructOf(test.ast));
  for (const { ast: node, cfg } of path.writes ?? []) {
    const block = ts.findAncestor(node, (outer) => ts.isBlock(outer) || ts.isCaseClause(outer));
    const declares = ts.isVariableDeclaration(node.parent);
    if (block && !declares && block.parent !== cfg.ast && contains(cfg.ast, block)) takeChanges(block);
  }
  const { bindingOf } = scopesOf(source);
  const derived = found.flatMap((name) =>
    name.text === path.name ? [] : (bindingOf(name)?.references.flatMap((use) => namesAssignedFrom(source, use)) ?? []),
  );
  const names = new Set([...found, ...derived].map((name) => name.text));
  names.delete(path.name);
  return (path.correlated = names);
}

export function mentionsAny(source: Source, node: ts.Node, names: ReadonlySet<string>): boolean {
  return (
    names.size > 0 && within<ts.Identifier>(source, node, ts.SyntaxKind.Identifier).some(({ text }) => names.has(text))
  );
}

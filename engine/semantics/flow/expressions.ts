import { isAccessExpression } from 'ts-api-utils';
import ts from 'typescript';
import { hasModifier, isFunction, unwrap, withWrappers, type FunctionNode } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { scopesOf, type Binding } from '../../syntax/scopes';

/** `f` for `f()` and for `a.b.f()`. */
export function calledName(call: ts.CallExpression | ts.NewExpression): string {
  return lastName(call.expression);
}

/** `c` for `a.b.c`, `a["c"]` and `c`. Empty where the expression does not end in a name. */
export function lastName(expression: ts.Expression): string {
  const node = unwrap(expression);
  if (node.kind === ts.SyntaxKind.PropertyAccessExpression) return (node as ts.PropertyAccessExpression).name.text;
  if (node.kind === ts.SyntaxKind.Identifier) return (node as ts.Identifier).text;
  const key = node.kind === ts.SyntaxKind.ElementAccessExpression && (node as ts.ElementAccessExpression);
  return key && ts.isStringLiteralLike(key.argumentExpression) ? key.argumentExpression.text : '';
}

export const isAccess: (node: ts.Node) => node is ts.AccessExpression = isAccessExpression;

export const isCall = (node: ts.Node): node is ts.CallExpression => node.kind === ts.SyntaxKind.CallExpression;

/** `a.b` for `a.b.f()`. */
export function receiverOf(call: ts.CallExpression): ts.Expression | undefined {
  const callee = unwrap(call.expression);
  return isAccess(callee) ? unwrap(callee.expression) : undefined;
}

/** `b.f` for `a.b.f()`: calls with one key most likely reach one function. */
export function calleeKey(call: ts.CallExpression): string {
  const receiver = receiverOf(call);
  return receiver ? `${lastName(receiver)}.${calledName(call)}` : calledName(call);
}

const callsByName = perSource((source) => {
  const calls = new Map<string, ts.CallExpression[]>();
  for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
    const name = calledName(call);
    if (!calls.get(name)?.push(call)) calls.set(name, [call]);
  }
  return calls;
});

/** The calls of functions and methods with one of these names. */
export function callsNamed(source: Source, ...names: string[]): readonly ts.CallExpression[] {
  const calls = callsByName(source);
  return names.flatMap((name) => calls.get(name) ?? []);
}

export const isAsync = (node: ts.Node): boolean => hasModifier(node, ts.SyntaxKind.AsyncKeyword);

export const contains = (outer: ts.Node, inner: ts.Node): boolean => outer.pos <= inner.pos && inner.end <= outer.end;

export const operatorOf = (node: ts.Node): ts.SyntaxKind | undefined =>
  node.kind === ts.SyntaxKind.BinaryExpression ? (node as ts.BinaryExpression).operatorToken.kind : undefined;

/** `==`, `===`, `!=` or `!==`. */
export const isEquality = (operator: ts.SyntaxKind = ts.SyntaxKind.Unknown): boolean =>
  operator >= ts.SyntaxKind.EqualsEqualsToken && operator <= ts.SyntaxKind.ExclamationEqualsEqualsToken;

export function isLogical(node: ts.Node): node is ts.BinaryExpression {
  const operator = operatorOf(node);
  return (
    operator === ts.SyntaxKind.AmpersandAmpersandToken ||
    operator === ts.SyntaxKind.BarBarToken ||
    operator === ts.SyntaxKind.QuestionQuestionToken
  );
}

/** `null`, `undefined` or `void 0`, by name. */
export function nullishName(expression: ts.Expression): 'null' | 'undefined' | undefined {
  const node = unwrap(expression);
  if (node.kind === ts.SyntaxKind.NullKeyword) return 'null';
  const named = node.kind === ts.SyntaxKind.Identifier && (node as ts.Identifier).text === 'undefined';
  return named || node.kind === ts.SyntaxKind.VoidExpression ? 'undefined' : undefined;
}

/** The nodes of one kind inside a node, found by position. */
export function within<T extends ts.Node>(source: Source, outer: ts.Node, kind: T['kind']): T[] {
  const nodes = source.all<T>(kind);
  let low = 0;
  for (let high = nodes.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((nodes[middle]?.pos ?? 0) < outer.pos) low = middle + 1;
    else high = middle;
  }
  const found: T[] = [];
  for (let node = nodes[low]; node && node.pos < outer.end; node = nodes[++low]) {
    if (node.end <= outer.end) found.push(node);
  }
  return found;
}

/** Like `within`, without those that belong to a nested function. */
export function ownNodes<T extends ts.Node>(source: Source, outer: ts.Node, kind: T['kind']): T[] {
  return within<T>(source, outer, kind).filter((node) => {
    let above: ts.Node = node;
    while (above !== outer && above.parent && !isFunction(above)) above = above.parent;
    return above === outer;
  });
}

/** The one value that a variable is ever given. */
export function soleValue(binding: Binding | undefined): ts.Expression | undefined {
  if (binding?.declarations.length !== 1 || binding.writes.length > 0) return undefined;
  const declaration = binding.declarations[0]?.parent;
  if (declaration?.kind !== ts.SyntaxKind.VariableDeclaration) return undefined;
  const { initializer } = declaration as ts.VariableDeclaration;
  return initializer && unwrap(initializer);
}

/** The expression, or for a variable that is given one value, that value. */
export function seenThrough(source: Source, expression: ts.Expression): ts.Expression {
  const node = unwrap(expression);
  return (node.kind === ts.SyntaxKind.Identifier && soleValue(scopesOf(source).bindingOf(node))) || node;
}

/** True inside the `try` block of a statement that catches, in the same function. */
export function isCaught(node: ts.Node): boolean {
  for (let inner = node; inner.parent && !isFunction(inner.parent); inner = inner.parent) {
    if (inner.parent.kind !== ts.SyntaxKind.TryStatement) continue;
    const { tryBlock, catchClause } = inner.parent as ts.TryStatement;
    if (tryBlock === inner && catchClause) return true;
  }
  return false;
}

/** What a function returns, each with the place that returns it. A bare `return` has no value. */
export function returnsOf(source: Source, fn: FunctionNode): { at: ts.Node; value?: ts.Expression }[] {
  if (!fn.body) return [];
  if (fn.body.kind !== ts.SyntaxKind.Block) return [{ at: fn.body, value: unwrap(fn.body as ts.Expression) }];
  return ownNodes<ts.ReturnStatement>(source, fn.body, ts.SyntaxKind.ReturnStatement).map((at) => ({
    at,
    value: at.expression && unwrap(at.expression),
  }));
}

/** True where only the truth of the expression is used. */
export function isTested(expression: ts.Node): boolean {
  const node = withWrappers(expression);
  const { parent } = node;
  switch (parent.kind) {
    case ts.SyntaxKind.IfStatement:
    case ts.SyntaxKind.WhileStatement:
    case ts.SyntaxKind.DoStatement:
      return true;
    case ts.SyntaxKind.ForStatement:
    case ts.SyntaxKind.ConditionalExpression:
      return (parent as ts.ConditionalExpression).condition === node;
    case ts.SyntaxKind.PrefixUnaryExpression:
      // As a statement, `!` only makes an expression of the function that follows it.
      return (
        (parent as ts.PrefixUnaryExpression).operator === ts.SyntaxKind.ExclamationToken &&
        !ts.isExpressionStatement(withWrappers(parent).parent)
      );
    default:
      if (!isLogical(parent)) return false;
      return (parent.left === node && operatorOf(parent) === ts.SyntaxKind.AmpersandAmpersandToken) || isTested(parent);
  }
}

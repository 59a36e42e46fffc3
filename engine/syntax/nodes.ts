import { includesModifier, isAssignmentKind, isModifierFlagSet } from 'ts-api-utils';
import ts from 'typescript';

export type FunctionNode = ts.FunctionLikeDeclaration;

/** Any function, method, accessor or constructor. An overload's signature is one too, without a body. */
export function isFunction(node: ts.Node): node is FunctionNode {
  switch (node.kind) {
    case ts.SyntaxKind.FunctionDeclaration:
    case ts.SyntaxKind.FunctionExpression:
    case ts.SyntaxKind.ArrowFunction:
    case ts.SyntaxKind.MethodDeclaration:
    case ts.SyntaxKind.Constructor:
    case ts.SyntaxKind.GetAccessor:
    case ts.SyntaxKind.SetAccessor:
      return true;
    default:
      return false;
  }
}

export const isTypeDeclaration = (node: ts.Node): boolean =>
  ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);

/** Parentheses and type assertions: syntax that leaves the value as it is. */
export function isTransparent(node: ts.Node): node is ts.Expression & { expression: ts.Expression } {
  switch (node.kind) {
    case ts.SyntaxKind.ParenthesizedExpression:
    case ts.SyntaxKind.NonNullExpression:
    case ts.SyntaxKind.AsExpression:
    case ts.SyntaxKind.SatisfiesExpression:
    case ts.SyntaxKind.TypeAssertionExpression:
      return true;
    default:
      return false;
  }
}

/** The expression inside any parentheses and type assertions. */
export function unwrap(expression: ts.Expression): ts.Expression {
  let inner = expression;
  while (isTransparent(inner)) inner = inner.expression;
  return inner;
}

/** The node with the parentheses and type assertions around it. Its parent is what uses the value. */
export function withWrappers(node: ts.Node): ts.Node {
  let outer = node;
  while (outer.parent && isTransparent(outer.parent) && outer.parent.expression === outer) outer = outer.parent;
  return outer;
}

export function enclosingFunction(node: ts.Node): FunctionNode | undefined {
  let outer: ts.Node | undefined = node.parent;
  while (outer && !isFunction(outer)) outer = outer.parent;
  return outer;
}

/** The call that takes this expression as an argument. */
export function callTaking(argument: ts.Node): ts.CallExpression | undefined {
  const node = withWrappers(argument);
  return ts.isCallExpression(node.parent) && node.parent.expression !== node ? node.parent : undefined;
}

/** The function whose `this` a node sees, or the class field or static block that it stands in. */
export function thisHolder(node: ts.Node): ts.Node | undefined {
  for (let outer = node.parent; outer; outer = outer.parent) {
    const { kind } = outer;
    if (kind === ts.SyntaxKind.PropertyDeclaration || kind === ts.SyntaxKind.ClassStaticBlockDeclaration) return outer;
    if (kind !== ts.SyntaxKind.ArrowFunction && isFunction(outer)) return outer;
  }
  return undefined;
}

/** `a = b`, and not `a += b`. */
export function isPlainAssignment(node: ts.Node): node is ts.AssignmentExpression<ts.EqualsToken> {
  return (
    node.kind === ts.SyntaxKind.BinaryExpression &&
    (node as ts.BinaryExpression).operatorToken.kind === ts.SyntaxKind.EqualsToken
  );
}

export function isIncrement(node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression): boolean {
  return node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken;
}

/** True where the expression is written to: by an assignment, `++`, a destructuring assignment or a loop head. */
export function isWritten(expression: ts.Node): boolean {
  const node = withWrappers(expression);
  const { parent } = node;
  switch (parent.kind) {
    case ts.SyntaxKind.BinaryExpression: {
      const binary = parent as ts.BinaryExpression;
      return binary.left === node && isAssignmentKind(binary.operatorToken.kind);
    }
    case ts.SyntaxKind.PrefixUnaryExpression:
    case ts.SyntaxKind.PostfixUnaryExpression:
      return isIncrement(parent as ts.PrefixUnaryExpression);
    case ts.SyntaxKind.ForInStatement:
    case ts.SyntaxKind.ForOfStatement:
      return (parent as ts.ForInOrOfStatement).initializer === node;
    case ts.SyntaxKind.ArrayLiteralExpression:
      return isWritten(parent);
    case ts.SyntaxKind.SpreadElement:
    case ts.SyntaxKind.SpreadAssignment:
      return isWritten(parent.parent);
    case ts.SyntaxKind.ShorthandPropertyAssignment:
      return (parent as ts.ShorthandPropertyAssignment).name === node && isWritten(parent.parent);
    case ts.SyntaxKind.PropertyAssignment:
      return (parent as ts.PropertyAssignment).initializer === node && isWritten(parent.parent);
    default:
      return false;
  }
}

/** `a.b["c"]` as `['a', 'b', 'c']`, with `this` as a name. Undefined for anything but such a chain. */
export function memberPath(expression: ts.Expression): string[] | undefined {
  const names: string[] = [];
  for (let node = unwrap(expression); ;) {
    if (ts.isPropertyAccessExpression(node)) names.push(node.name.text);
    else if (ts.isElementAccessExpression(node) && ts.isStringLiteralLike(node.argumentExpression))
      names.push(node.argumentExpression.text);
    else if (ts.isIdentifier(node)) return [node.text, ...names.reverse()];
    else return node.kind === ts.SyntaxKind.ThisKeyword ? ['this', ...names.reverse()] : undefined;
    node = unwrap(node.expression);
  }
}

export function hasModifier(node: ts.Node, kind: ts.ModifierSyntaxKind): boolean {
  return includesModifier((node as ts.HasModifiers).modifiers, kind);
}

/** It has the `export` keyword, or the statement that declares it has. */
export const isExported = (node: ts.Node): boolean =>
  isModifierFlagSet(node as ts.Declaration, ts.ModifierFlags.Export);

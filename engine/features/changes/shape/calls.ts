import ts from 'typescript';
import { enclosingFunction, hasModifier, isFunction, memberPath, unwrap, withWrappers } from '../../../syntax/nodes';
import { plainKey } from '../../../syntax/signature';
import type { CallShape } from './facts';
import { hashOf } from './hash';

const CHAINING = /^(?:then|catch|finally)$/;

function isPromise(expression: ts.Expression | undefined): boolean {
  const value = expression && unwrap(expression);
  if (!value || (!ts.isCallExpression(value) && !ts.isNewExpression(value))) return false;
  const callee = value.expression;
  return (
    memberPath(callee)?.[0] === 'Promise' || (ts.isPropertyAccessExpression(callee) && CHAINING.test(callee.name.text))
  );
}

/** Whether a `return` at the top of a function's body plainly gives a promise. */
export function returnsPromise({ body }: ts.FunctionLikeDeclaration): boolean {
  const results =
    body && ts.isBlock(body) ? body.statements.filter(ts.isReturnStatement).map((row) => row.expression) : [body];
  return results.some(isPromise);
}

function isWaitedFor(call: ts.Node): boolean {
  const { parent } = withWrappers(call);
  if (ts.isPropertyAccessExpression(parent)) return CHAINING.test(parent.name.text);
  if (ts.isArrayLiteralExpression(parent))
    return ts.isCallExpression(parent.parent) && memberPath(parent.parent.expression)?.[0] === 'Promise';
  const returner = ts.isReturnStatement(parent) || ts.isArrowFunction(parent) ? enclosingFunction(call) : undefined;
  if (returner) return hasModifier(returner, ts.SyntaxKind.AsyncKeyword);
  return ts.isAwaitExpression(parent) || ts.isVoidExpression(parent);
}

export function callOf(call: ts.CallExpression | ts.NewExpression): CallShape {
  const values: readonly ts.Expression[] = call.arguments ?? [];
  let keys: CallShape['keys'];
  for (const [position, value] of values.entries()) {
    const names = ts.isObjectLiteralExpression(value) && value.properties.map(({ name }) => plainKey(name));
    if (names && names.every((name) => name !== undefined)) (keys ??= {})[position] = names;
  }
  return {
    count: values.some(ts.isSpreadElement) ? undefined : values.length,
    // A callback's body can change while the call stays what it was.
    hash: hashOf(values, isFunction),
    keys,
    waits: isWaitedFor(call) || undefined,
  };
}

import ts from 'typescript';
import { calledName, isCall, receiverOf } from '../../semantics/flow/expressions';
import { withWrappers } from '../../syntax/nodes';

/** The last call of the chain of `then`, `catch` and `finally` that a call is part of. */
export function chainEnd(call: ts.CallExpression): ts.CallExpression {
  const { parent } = withWrappers(call);
  const continues =
    ts.isPropertyAccessExpression(parent) && isCall(parent.parent) && parent.parent.expression === parent;
  return continues ? chainEnd(parent.parent) : call;
}

/** The chain that ends in this call has a handler for rejections. */
export function handlesRejection(call: ts.CallExpression): boolean {
  const name = calledName(call);
  if (
    /^(?:catch|fail|otherwise|done|nodeify|asCallback|allSettled)$/.test(name) ||
    (name === 'then' && call.arguments.length > 1)
  )
    return true;
  const receiver = receiverOf(call);
  return (name === 'then' || name === 'finally') && !!receiver && isCall(receiver) && handlesRejection(receiver);
}

export const isStatement = (call: ts.Node): boolean =>
  withWrappers(call).parent.kind === ts.SyntaxKind.ExpressionStatement;

import ts from 'typescript';
import { chainEnd, chainStart, rejectionHandler } from '../../semantics/flow/chains';
import { isCall, isCaught } from '../../semantics/flow/expressions';
import { withWrappers } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';

/** The call is awaited in a `try`, or its chain has a handler for rejections. */
export function isRejectionCaught(call: ts.Node): boolean {
  if (!isCall(call)) return false;
  const end = chainEnd(call);
  return !!rejectionHandler(end) || (ts.isAwaitExpression(withWrappers(end).parent) && isCaught(end));
}

/** The lines of those calls, each by the name that is called, as the call graph counts them. */
export function caughtCallLines(source: Source): number[] {
  const lines = source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression).flatMap((call) => {
    if (chainStart(call) !== call || !isRejectionCaught(call)) return [];
    return source.lineOf(ts.isPropertyAccessExpression(call.expression) ? call.expression.name : call);
  });
  return [...new Set(lines)];
}

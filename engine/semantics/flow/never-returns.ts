import ts from 'typescript';
import type { FunctionNode } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { localFunction } from './callees';
import { calledName, isAsync, ownNodes, receiverOf } from './expressions';

const THROWS_BY_NAME =
  /^_?(?:(?:re)?throw(?!If)\w*|raise\w*|fail|panic|die|fatal|bail|unreachable|unexpected|assert(?:Never|Unreachable)|absurd|exit\w*)$/;

/** As bare names, these are the functions of web frameworks that end a request by throwing. */
const THROWS_WHEN_BARE = /^(?:notFound|redirect|permanentRedirect|forbidden|unauthorized|abort)$/;

function alwaysThrows(source: Source, fn: FunctionNode): boolean {
  if (fn.type?.kind === ts.SyntaxKind.NeverKeyword) return true;
  const last = fn.body && ts.isBlock(fn.body) ? fn.body.statements.at(-1) : undefined;
  const exits = last && ts.isExpressionStatement(last) && ts.isCallExpression(last.expression);
  if (last?.kind !== ts.SyntaxKind.ThrowStatement && !(exits && calledName(last.expression) === 'exit')) return false;
  return ownNodes(source, fn, ts.SyntaxKind.ReturnStatement).length === 0;
}

/** True if a call that is a whole statement ends the flow, by throwing or exiting. */
export function neverReturns(source: Source, call: ts.CallExpression): boolean {
  const local = localFunction(source, call.expression);
  if (local) return !isAsync(local) && alwaysThrows(source, local);
  const name = calledName(call);
  const [first] = call.arguments;
  const withStatus = name === 'error' && !!first && ts.isNumericLiteral(first);
  return THROWS_BY_NAME.test(name) || ((THROWS_WHEN_BARE.test(name) || withStatus) && !receiverOf(call));
}

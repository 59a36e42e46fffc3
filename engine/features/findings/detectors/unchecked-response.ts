import ts from 'typescript';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { linkName } from '../../../semantics/flow/chains';
import { calledName, isAccess, isCall, isCaught, receiverOf, within } from '../../../semantics/flow/expressions';
import { calledApi } from '../../../semantics/symbols/api';
import { callTaking, enclosingFunction, isFunction, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { isRejectionCaught } from '../caught-calls';
import { defineDetector, quote, SCORE } from '../detector';
import { callsWith } from '../library-calls';

/** The name that receives what a promise gives: a variable after `await`, or the parameter of a `then` callback. */
function receiverName(promise: ts.Node): ts.BindingName | undefined {
  const { parent } = withWrappers(promise);
  const holder = ts.isAwaitExpression(parent) ? withWrappers(parent).parent : parent.parent;
  if (ts.isAwaitExpression(parent)) return ts.isVariableDeclaration(holder) ? holder.name : undefined;
  const callback = isAccess(parent) && isCall(holder) && linkName(holder) === 'then' ? holder.arguments[0] : undefined;
  return callback && isFunction(callback) ? callback.parameters[0]?.name : undefined;
}

/** The only thing that is done with a response, if that is to read its body. */
function soleRead(source: Source, request: ts.CallExpression): ts.CallExpression | undefined {
  const name = receiverName(request);
  const { parent } = withWrappers(request);
  const [use, other] = name ? (scopesOf(source).bindingOf(name)?.references ?? []) : [parent];
  const read = use && !other && withWrappers(use).parent.parent;
  if (!read || !isCall(read) || receiverOf(read) !== use) return undefined;
  return calledApi(source, request)?.named('Response#')?.member(calledName(read)).behaviour.readsBody && read;
}

/** Some part of the body is tested, which may tell an error from a result. */
function isTestedLater(source: Source, body: ts.Node): boolean {
  const { paths } = flowOf(source);
  const name = receiverName(body);
  const names = name ? within<ts.Identifier>(source, name, ts.SyntaxKind.Identifier) : [];
  const isTested = (path: AccessPath): boolean =>
    !!(path.tests ?? path.optionalAccesses) || [...(path.children?.values() ?? [])].some(isTested);
  return names.some((each) => isTested(paths.ofName(each)));
}

export const uncheckedResponse = defineDetector({
  name: 'unchecked-response',
  tier: 'lead',
  pattern: 'unhandled_error',
  summary: 'The body of a response is read, and nothing looks at its status.',
  details: '`fetch` does not reject for an error status. A file is reported once.',
  leavesAlone: 'A response that is handed on; a body that is tested; a `try` or a `catch`',
  *check(source) {
    for (const { call, api } of callsWith(source, 'http')) {
      const read = api.behaviour.returns === 'Response#' ? soleRead(source, call) : undefined;
      if (!read || isCaught(read) || isRejectionCaught(call)) continue;
      // In `.then((response) => response.json())`, the body is what that link gives.
      const link = enclosingFunction(read) !== enclosingFunction(call) && callTaking(withWrappers(read).parent);
      if (isTestedLater(source, link || read)) continue;
      const reason = `Nothing looks at the status of ${quote(call)}, so the body of an error is taken for a result, or fails to parse.`;
      yield { at: read, score: SCORE.weakLead, reason, evidence: [[call, 'it is requested here']] };
      return;
    }
  },
});

import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { chainStart, linkName } from '../../../semantics/flow/chains';
import { calledName, contains, isAsync, isCall, ownNodes, receiverOf } from '../../../semantics/flow/expressions';
import { namesWith } from '../../../semantics/libraries/api';
import { behaviourOf } from '../../../semantics/symbols/api';
import { functionName } from '../../../syntax/function-names';
import { enclosingFunction, isExported, isFunction, unwrap, type FunctionNode } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { ifCallee } from '../callee-claims';
import { isRejectionCaught } from '../caught-calls';
import type { Condition } from '../claims';
import { defineDetector, quote, SCORE, type Report } from '../detector';
import { ifApi } from '../library-calls';
import { ifRejects } from '../promises';
import { catchingTry, rethrowsIn, statementsAfter } from '../statements';

/** A query that is given a callback runs at once. */
function takesCallback(source: Source, call: ts.CallExpression): boolean {
  const last = linkName(call) ? undefined : call.arguments.at(-1);
  const kind = last && call.arguments.length > 1 ? scopesOf(source).bindingOf(last)?.kind : undefined;
  return !!last && (isFunction(last) || (!source.typed && (kind === 'parameter' || kind === 'function')));
}

/** The `try` holds no other work, so it was written for this call. */
function isAloneIn(source: Source, block: ts.Block, call: ts.CallExpression): boolean {
  const others = ownNodes<ts.CallExpression>(source, block, ts.SyntaxKind.CallExpression);
  return others.every((other) => contains(call, other) || behaviourOf(source, other).logs);
}

/** The `catch` is empty, or only hands the error to a logger or another service that no caller supplied. */
function onlyReports(source: Source, { block, variableDeclaration }: ts.CatchClause): boolean {
  const uses = (variableDeclaration && scopesOf(source).bindingOf(variableDeclaration.name)?.references) ?? [];
  return block.statements.every((statement) => {
    const call = ts.isExpressionStatement(statement) && unwrap(statement.expression);
    if (!call || !isCall(call)) return false;
    if (behaviourOf(source, call).logs) return true;
    const isShared = flowOf(source).paths.of(call.expression)?.root.binding?.scope === source.tree;
    return isShared && uses.some((use) => contains(call, use));
  });
}

/** What must hold for a function's rejection to get past its callers. Undefined if this file shows that it does not. */
function ifUncaught(source: Source, fn: FunctionNode): Condition[] | undefined {
  const name = functionName(fn);
  if (!name || name.callback) return [];
  const binding = scopesOf(source).bindingOf(name.at);
  const calls = binding?.references.flatMap(({ parent }) => (isCall(parent) ? parent : [])) ?? [];
  if (!calls.every(isRejectionCaught)) return [];
  const isPrivate = calls.length > 0 && calls.length === binding?.references.length && !isExported(name.at.parent);
  return isPrivate ? undefined : [{ kind: 'uncaught', line: source.lineOf(name.at) }];
}

function escapesTry(source: Source, statement: ts.Statement, call: ts.CallExpression): Report | undefined {
  const around = catchingTry(call);
  const when = around && ifRejects(source, call);
  if (!around || !when) return undefined;
  const { tryBlock, catchClause } = around;
  const isReturned = ts.isReturnStatement(statement);
  const fn = enclosingFunction(call);
  // The caller of a returned promise gets its error anyway, so a `catch` that passes errors on loses little.
  const recovers = isReturned ? rethrowsIn(source, catchClause).length === 0 : !onlyReports(source, catchClause);
  const isMeant = isReturned
    ? !!fn && isAsync(fn) && ownNodes(source, tryBlock, ts.SyntaxKind.AwaitExpression).length === 0
    : isAloneIn(source, tryBlock, call);
  const escapes = fn && isReturned && isMeant && recovers ? ifUncaught(source, fn) : [];
  return {
    at: call,
    score: isMeant && recovers && escapes ? SCORE.firm : SCORE.lead,
    reason: `${linkName(call) ? 'The chain on ' : ''}${quote(chainStart(call))} is not awaited, so the \`catch\` around it never sees it fail.`,
    evidence: [[catchClause, 'this `catch` is bypassed']],
    when: [...when, ...(escapes ?? [])],
  };
}

/** Conditions for a promise that can reject, or that comes from a callee of which nothing is known. */
function* ifMayReject(source: Source, chain: ts.CallExpression): Generator<Condition[]> {
  const start = chainStart(chain);
  const known = ifRejects(source, chain);
  const unread = known?.length && isCall(start) ? ifCallee(source, start, { kind: 'unread' }) : undefined;
  if (known) yield known;
  if (unread) yield [unread];
}

function* dropped(source: Source, call: ts.CallExpression): Generator<Report> {
  if (linkName(call)) {
    const at = chainStart(call);
    const reason = `The chain on ${quote(at)} has no \`catch\`, so a failure is an unhandled rejection.`;
    for (const when of ifMayReject(source, call)) yield { at, score: SCORE.weakLead, reason, when };
    return;
  }
  const fn = enclosingFunction(call);
  const when = fn && isAsync(fn) ? ifRejects(source, call) : undefined;
  const isLast = statementsAfter(call).length === 0;
  const reason = `${quote(call)} is not awaited, so ${isLast ? 'the function ends' : 'the code after it runs'} before it has finished, and a failure is an unhandled rejection.`;
  if (when) yield { at: call, score: isLast ? SCORE.weakLead : SCORE.lead, reason, when };
}

/** A query builder changes in place, so a chain on a local variable that is used again may yet run. */
function refinesStored(source: Source, call: ts.CallExpression): boolean {
  const receiver = receiverOf(call);
  if (!receiver || !namesWith('refines').has(calledName(call))) return false;
  if (isCall(receiver)) return refinesStored(source, receiver);
  const { scope, declarations = [], references = [] } = scopesOf(source).bindingOf(receiver) ?? {};
  return (
    scope !== source.tree &&
    declarations.some(({ parent }) => ts.isVariableDeclaration(parent)) &&
    references.some(({ pos }) => pos >= call.end)
  );
}

export const floatingPromise = defineDetector({
  name: 'floating-promise',
  tier: 'firm',
  pattern: 'async_misuse',
  summary: 'A promise is neither awaited nor given a handler, or escapes the try around it.',
  details:
    'Firm where it escapes the `try` written for it, unless the `catch` only reports or every caller catches, and for a query that runs only when it is awaited.',
  leavesAlone: '`void`; a callee that catches everything',
  *check(source) {
    for (const statement of source.all<ts.ExpressionStatement>(ts.SyntaxKind.ExpressionStatement)) {
      const value = unwrap(statement.expression);
      const call = ts.isVoidExpression(value) ? unwrap(value.expression) : value;
      if (!isCall(call)) continue;
      const when = takesCallback(source, call) || refinesStored(source, call) ? undefined : ifApi(source, call, 'lazy');
      const reason = `${quote(call)} is a query that runs only when it is awaited, so it never runs.`;
      if (when) yield { at: call, score: SCORE.certain, reason, when };
      if (call !== value) continue;
      const report = escapesTry(source, statement, call);
      yield* report ? [report] : dropped(source, call);
    }
    for (const statement of source.all<ts.ReturnStatement>(ts.SyntaxKind.ReturnStatement)) {
      const call = statement.expression && unwrap(statement.expression);
      const report = call && isCall(call) && escapesTry(source, statement, call);
      if (report) yield report;
    }
  },
});

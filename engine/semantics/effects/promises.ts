import ts from 'typescript';
import { isFunction, unwrap } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { flowOf } from '../flow/build-cfg';
import { linkBefore, linkName, rejectionHandler } from '../flow/chains';
import { isCall, isCaught, nullishName } from '../flow/expressions';
import { apiOf, behaviourOf, calledApi } from '../symbols/api';
import { calleeOf } from './callee-refs';
import type { Cfg } from '../flow/cfg';
import type { CallSite, FunctionSummary } from './summary';

const isPromiseConstructor = (source: Source, value: ts.Expression): value is ts.NewExpression =>
  ts.isNewExpression(value) && calledApi(source, value)?.id === 'language:Promise';

/** This file and the library files show that the value is a promise. */
export function isPlainlyPromise(source: Source, value: ts.Expression | undefined): boolean {
  if (!value || !isCall(value)) return !!value && isPromiseConstructor(source, value);
  return (
    value.expression.kind === ts.SyntaxKind.ImportKeyword || !!linkName(value) || !!behaviourOf(source, value).promise
  );
}

/** Where a chain turns a failure into null or undefined, and whether it is sure to. */
export function swallowedFailure(source: Source, value: ts.Expression): { at: ts.Node; sure: boolean } | undefined {
  const before = linkBefore(value);
  if (before && linkName(value) === 'finally') return swallowedFailure(source, before);
  const handler = linkName(value) === 'catch' ? rejectionHandler(value) : undefined;
  if (!handler) return undefined;
  const isKnownToReturn = (call: ts.Node | undefined): boolean =>
    !!call && isCall(call) && !!behaviourOf(source, call).logs;
  const cfg = flowOf(source).cfgs.get(handler);
  if (!cfg) return apiOf(source, handler)?.behaviour.logs && { at: handler, sure: true };
  const empty = cfg.exits.find(
    ({ kind, value: given }) => kind === 'return' && (!given || nullishName(given) || isKnownToReturn(given)),
  );
  if (empty) return { at: empty.ast, sure: true };
  // A handler that ends in some other call may rethrow there.
  const last = cfg.nodes.findLast(({ kind }) => kind === 'call');
  return cfg.end && { at: handler, sure: !last || isKnownToReturn(last.ast) };
}

/** Adds how a function can fail: its own throws, and all that it waits for or hands on outside a `try`. */
export function addFailures(source: Source, cfg: Cfg, summary: FunctionSummary): void {
  const sites: CallSite[] = [];
  const canReject = (expression: ts.Expression): boolean => {
    const value = unwrap(expression);
    const handler = rejectionHandler(value);
    if (handler)
      return !!flowOf(source)
        .cfgs.get(handler)
        ?.exits.some(({ kind }) => kind === 'throw');
    const before = linkBefore(value);
    if (before) return canReject(before);
    if (isPromiseConstructor(source, value)) {
      const executor = value.arguments?.[0];
      return !executor || !isFunction(executor) || executor.parameters.length > 1;
    }
    if (!isCall(value)) return false;
    const api = calledApi(source, value);
    if (api?.described) return !!api.behaviour.promise && !api.behaviour.neverRejects;
    const callee = calleeOf(source, value);
    if (callee !== undefined) sites.push([callee, source.lineOf(value)]);
    return callee === undefined && ts.isAwaitExpression(value.parent);
  };
  const failure = cfg.nodes.find(({ kind, ast, value, reachable }) => {
    if (!reachable) return false;
    if (kind === 'throw') return !isCaught(ast);
    if (kind === 'await' && ts.isAwaitExpression(ast)) return !isCaught(ast) && canReject(ast.expression);
    // A promise that is returned without `await` gets past the `catch` around it.
    return kind === 'return' && !!summary.promise && !!value && canReject(value);
  });
  if (failure) summary.throws = source.lineOf(failure.ast);
  else if (sites.length > 0) summary.awaits = sites;
}

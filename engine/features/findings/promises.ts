import ts from 'typescript';
import { chainStart, rejectionHandler } from '../../semantics/flow/chains';
import { isAccess, isCall, isCaught, lastName, ownNodes, seenThrough } from '../../semantics/flow/expressions';
import { behaviourOf, calledApi } from '../../semantics/symbols/api';
import { referenceTo } from '../../semantics/symbols/extract/reference';
import { unwrap, type FunctionNode } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import { ifCallee } from './callee-claims';
import type { Condition } from './claims';

/** What the detectors of async code ask. A list of conditions is empty where this file alone decides. */

const listed = (condition: Condition | undefined): Condition[] | undefined => condition && [condition];

/** Marks conditions whose mistake the compiler accepts. */
export const compiling = (when: Condition[]): Condition[] =>
  when.map((it) => ('callee' in it ? { ...it, compiles: true } : it));

export function ifPromise(source: Source, call: ts.CallExpression): Condition[] | undefined {
  if (call.expression.kind === ts.SyntaxKind.ImportKeyword) return [];
  const api = calledApi(source, call);
  if (api?.described) return api.behaviour.promise && [];
  return listed(ifCallee(source, call, { kind: 'promise' }));
}

/** For a promise, or a chain on one, that can reject in ordinary use. */
export function ifRejects(source: Source, value: ts.Expression): Condition[] | undefined {
  const start = rejectionHandler(value) ? undefined : chainStart(value);
  if (!start || !isCall(start)) return undefined;
  const api = calledApi(source, start);
  if (api?.described) return api.behaviour.promise && api.behaviour.fails ? [] : undefined;
  return listed(ifCallee(source, start, { kind: 'rejects' }));
}

export interface Rejection {
  at: ts.Node;
  /** One that only says that the callee cannot be read allows a lead. */
  when: Condition[];
}

/** The places where an async function may reject, the known ones first. */
export function rejectionsIn(source: Source, fn: FunctionNode): Rejection[] {
  const thrown = ownNodes(source, fn, ts.SyntaxKind.ThrowStatement).map((at): Rejection => ({ at, when: [] }));
  const awaited = ownNodes<ts.AwaitExpression>(source, fn, ts.SyntaxKind.AwaitExpression).flatMap((at) => {
    const value = seenThrough(source, at.expression);
    if (rejectionHandler(value) || !isCall(value) || !isCall(chainStart(value))) return [];
    const when = ifRejects(source, value);
    if (behaviourOf(source, value).promise || when?.length === 0) return when ? [{ at, when }] : [];
    const unread = ifCallee(source, chainStart(value) as ts.CallExpression, { kind: 'unread' });
    return when ? [{ at, when }, ...(unread ? [{ at, when: [unread] }] : [])] : [];
  });
  return [...thrown, ...awaited].filter(({ at }) => !isCaught(at)).sort((a, b) => a.when.length - b.when.length);
}

/** For a function of another file that is passed by its name. */
export function ifNamesAsync(source: Source, argument: ts.Expression): Condition[] | undefined {
  const node = unwrap(argument);
  const isImported = scopesOf(source).bindingOf(isAccess(node) ? node.expression : node)?.scope === source.tree;
  return isImported ? [{ kind: 'promise', callee: [referenceTo(node), lastName(node)] }] : undefined;
}

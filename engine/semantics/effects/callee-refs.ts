import ts from 'typescript';
import { functionName } from '../../syntax/function-names';
import { isFunction, unwrap } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import { flowOf } from '../flow/build-cfg';
import { localFunction } from '../flow/callees';
import { calledName, isAccess, lastName, receiverOf } from '../flow/expressions';
import { calledApi } from '../symbols/api';
import { referenceTo } from '../symbols/extract/reference';
import type { CalleeRef } from './summary';

/** On a receiver that is not plainly the project's, these are taken for the methods of arrays, strings and promises. */
const BUILT_IN_METHODS = new Set(
  [Array, String, Number, Promise, RegExp, Function, Date, Object].flatMap(({ prototype }) =>
    Object.getOwnPropertyNames(prototype),
  ),
);

/** The functions that have a summary, each with its place in the list. */
export const summarized = perSource((source) => {
  const places = new Map<ts.Node, number>();
  for (const node of flowOf(source).cfgs.keys()) {
    const name = isFunction(node) ? functionName(node) : undefined;
    if (name && !name.callback) places.set(node, places.size);
  }
  return places;
});

/** Undefined where the callee cannot be one of the project's functions. */
export function calleeOf(source: Source, call: ts.CallExpression): CalleeRef | undefined {
  const callee = unwrap(call.expression);
  const local = localFunction(source, callee);
  if (local) return summarized(source).get(local);
  if (calledApi(source, call)?.described) return undefined;
  let root = callee;
  while (isAccess(root)) root = unwrap(root.expression);
  const binding = scopesOf(source).bindingOf(root);
  if (root.kind === ts.SyntaxKind.Identifier && !binding && !/^(?:exports|module)$/.test(lastName(root)))
    return undefined;
  const receiver = receiverOf(call);
  const method = calledName(call);
  if (!receiver) return binding && binding.kind !== 'parameter' ? [referenceTo(callee), method] : undefined;
  if (BUILT_IN_METHODS.has(method) && method !== 'find' && (binding?.kind !== 'import' || receiver !== root))
    return undefined;
  // Only a field or a parameter can hold an instance that the graph cannot trace.
  const injected =
    root.kind === ts.SyntaxKind.ThisKeyword ? receiver !== root : binding?.kind === 'parameter' && receiver === root;
  return injected && !source.typed ? [referenceTo(callee), method, lastName(receiver)] : [referenceTo(callee), method];
}

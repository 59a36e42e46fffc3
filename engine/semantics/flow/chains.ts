import type ts from 'typescript';
import { unwrap, withWrappers } from '../../syntax/nodes';
import { apiNamed } from '../libraries/api';
import { calledName, isCall, receiverOf } from './expressions';

/** Chains of `then`, `catch` and `finally`. The language defines a promise by these, whatever they are called on. */

export const isPromiseMember = (name: string): boolean => apiNamed('language:Promise#').member(name).described;

/** The method's name, if the node is a link of a chain. */
export const linkName = (node: ts.Node): string | undefined =>
  isCall(node) && receiverOf(node) && isPromiseMember(calledName(node)) ? calledName(node) : undefined;

/** What a link is called on. */
export const linkBefore = (node: ts.Node): ts.Expression | undefined =>
  isCall(node) && linkName(node) ? receiverOf(node) : undefined;

/** The promise that a chain begins with. */
export function chainStart(value: ts.Expression): ts.Expression {
  const before = linkBefore(value);
  return before ? chainStart(before) : value;
}

/** The last link of the chain that a call is part of. */
export function chainEnd(call: ts.CallExpression): ts.CallExpression {
  const next = withWrappers(call).parent.parent;
  return next && isCall(next) && linkBefore(next) === call ? chainEnd(next) : call;
}

/** The last handler of rejections in the chain that ends in this value. */
export function rejectionHandler(value: ts.Expression): ts.Expression | undefined {
  const before = linkBefore(value);
  if (!before || !isCall(value)) return undefined;
  const name = calledName(value);
  const handler = name === 'finally' ? undefined : value.arguments[name === 'catch' ? 0 : 1];
  return handler ? unwrap(handler) : rejectionHandler(before);
}

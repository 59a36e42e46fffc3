import ts from 'typescript';
import {
  enclosingFunction,
  hasModifier,
  isFunction,
  memberPath,
  unwrap,
  withWrappers,
  type FunctionNode,
} from '../../../syntax/nodes';
import type { CallShape, Parameter } from './facts';
import { hashOf } from './hash';

// The two sides of a call: what a function takes and gives, and what its caller passes and expects.

const CHAINING = /^(?:then|catch|finally)$/;

/** Undefined for a computed key, a pattern or a spread. */
const keyOf = (name: ts.Node | undefined): string | undefined =>
  name && (ts.isIdentifier(name) || ts.isStringLiteral(name)) ? name.text : undefined;

const allKnown = (keys: (string | undefined)[]): keys is string[] => !keys.includes(undefined);

function patternKeys({ name, type }: ts.ParameterDeclaration): Parameter['keys'] {
  if (!ts.isObjectBindingPattern(name)) return undefined;
  const keys = name.elements.map((item) => (item.dotDotDotToken ? undefined : keyOf(item.propertyName ?? item.name)));
  if (!allKnown(keys)) return undefined;
  const members = type && ts.isTypeLiteralNode(type) ? type.members : [];
  const required = new Set(members.filter(({ questionToken }) => !questionToken).map((member) => keyOf(member.name)));
  return keys.map((key) => ({ name: key, required: required.has(key) || undefined }));
}

export function parametersOf({ parameters }: FunctionNode): Parameter[] {
  return parameters
    .filter(({ name }) => keyOf(name) !== 'this')
    .map((parameter) => {
      const { name, type, questionToken, initializer, dotDotDotToken } = parameter;
      const types = type && (ts.isUnionTypeNode(type) ? type.types : [type]);
      return {
        name: ts.isIdentifier(name) ? name.text : ts.isObjectBindingPattern(name) ? '{…}' : '[…]',
        types: types?.map((part) => part.getText().replace(/\s+/g, '')),
        keys: patternKeys(parameter),
        optional: questionToken || initializer || dotDotDotToken ? true : undefined,
        rest: dotDotDotToken && true,
      };
    });
}

function isPromise(expression: ts.Expression | undefined): boolean {
  const value = expression && unwrap(expression);
  if (!value || (!ts.isCallExpression(value) && !ts.isNewExpression(value))) return false;
  const callee = value.expression;
  return (
    memberPath(callee)?.[0] === 'Promise' || (ts.isPropertyAccessExpression(callee) && CHAINING.test(callee.name.text))
  );
}

/** Whether a function that is not `async` shows that it gives a promise all the same. */
export function givesPromise({ type, body }: FunctionNode): true | undefined {
  if (type) return /^Promise(?:Like)?</.test(type.getText()) || undefined;
  const results =
    body && ts.isBlock(body) ? body.statements.filter(ts.isReturnStatement).map((row) => row.expression) : [body];
  return results.some(isPromise) || undefined;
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
    const names = ts.isObjectLiteralExpression(value) && value.properties.map(({ name }) => keyOf(name));
    if (names && allKnown(names)) (keys ??= {})[position] = names;
  }
  return {
    count: values.some(ts.isSpreadElement) ? undefined : values.length,
    // A callback's body can change while the call stays what it was.
    hash: hashOf(values, isFunction),
    keys,
    waits: isWaitedFor(call) || undefined,
  };
}

import ts from 'typescript';
import { hasModifier, isFunction, memberPath, unwrap } from '../../../syntax/nodes';
import type { Builder } from './builder';
import { isTopLevel, keyOf, returnedExpressions } from './declarations';
import { UNKNOWN, type Slot } from './facts';
import type { Text } from './site-facts';

const MAX_DEPTH = 6;
const MAX_ALTERNATIVES = 4;
const MAX_LENGTH = 200;
const MAX_CONSTANTS = 400;
const SECRET_NAME = /key$|secret|token|passw|credential/i;

export const hasLiteral = (text: Text): boolean => text.some((part) => typeof part === 'string');

const hasSlash = (text: Text): boolean => text.some((part) => typeof part === 'string' && part.includes('/'));

/** It starts as a path or an address does, perhaps after a base that is computed. */
export function isUrlLike([first, second]: Text): boolean {
  const start = typeof first === 'string' ? first : second;
  return typeof start === 'string' && /^(?:\/[\w.~:@-]|https?:\/\/)\S*$/.test(start);
}

/** What a variable inside a function was set to. A later `+=` mostly adds a query, and is left out. */
function localValues({ scopes }: Builder, name: ts.Identifier): ts.Expression[] {
  const binding = scopes.bindingOf(name);
  const declaration = binding?.declarations[0]?.parent;
  if (!binding || !declaration || !ts.isVariableDeclaration(declaration) || isTopLevel(declaration)) return [];
  // A variable that is computed at some time, such as a counter or a bound input, has no known text.
  if (!(declaration.parent.flags & ts.NodeFlags.Const) && !/url|path|endpoint|route|uri|method/i.test(name.text))
    return [];
  const assigned = binding.writes.flatMap(({ parent }) =>
    ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken ? parent.right : [],
  );
  return [...(declaration.initializer ? [declaration.initializer] : []), ...assigned].slice(0, MAX_ALTERNATIVES);
}

/** The strings that an expression can be. */
export function textsOf(builder: Builder, expression: ts.Expression, depth = 0): Text[] {
  const node = unwrap(expression);
  const of = (inner: ts.Expression): Text[] => textsOf(builder, inner, depth + 1);
  const any = (choices: readonly ts.Expression[]): Text[] => choices.flatMap(of).slice(0, MAX_ALTERNATIVES);
  const joined = (parts: Text[][]): Text[] =>
    parts.reduce(
      (heads, tails) =>
        heads
          .flatMap((head) => (tails.length > 0 ? tails : [[[UNKNOWN, '']] as Text]).map((tail) => [...head, ...tail]))
          .slice(0, MAX_ALTERNATIVES),
      [[]],
    );
  if (ts.isStringLiteralLike(node)) return [[node.text.slice(0, MAX_LENGTH).replace(/\/\/[^/]*@/, '//')]];
  if (depth > MAX_DEPTH) return [];
  if (ts.isTemplateExpression(node)) {
    const literal = ({ text }: { text: string }): Text[] => [text ? [text.slice(0, MAX_LENGTH)] : []];
    return joined([
      literal(node.head),
      ...node.templateSpans.flatMap((span) => [of(span.expression), literal(span.literal)]),
    ]);
  }
  if (ts.isConditionalExpression(node)) return any([node.whenTrue, node.whenFalse]);
  if (ts.isBinaryExpression(node)) {
    const { left, operatorToken, right } = node;
    if (operatorToken.kind === ts.SyntaxKind.PlusToken) return joined([of(left), of(right)]);
    // Of `setting || "/api"` only the default is known, and of `ready && "/api"` only it is a string.
    return /^(?:\|\||\?\?|&&)$/.test(ts.tokenToString(operatorToken.kind) ?? '') ? of(right) : [];
  }
  if (ts.isArrowFunction(node) && node.parameters.length === 0 && !ts.isBlock(node.body)) return of(node.body);
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const { expression: callee } = node;
    const [first] = node.arguments ?? [];
    if (ts.isPropertyAccessExpression(callee) && callee.name.text === 'toString') return of(callee.expression);
    const given = first ? of(first).filter(isUrlLike) : [];
    const name = memberPath(callee)?.join('.') ?? '';
    // `new URL("/a", base)` and `apiUrl("/a")` put something before the path.
    if (given.length > 0)
      return /url|path|route|endpoint|^Request$/i.test(name) ? joined([[[[UNKNOWN, name]]], given]) : [];
    return name && ts.isCallExpression(node) ? [[[builder.value(callee), name]]] : [];
  }
  const local = ts.isIdentifier(node) ? any(localValues(builder, node)) : [];
  const path = memberPath(node);
  return local.length > 0 || !path ? local : [[[builder.value(node), path.join('.')]]];
}

/** Only a name or a path is kept: no prose, and nothing that is called a secret. */
function constantText(builder: Builder, name: string | undefined, value: ts.Expression | undefined): Text | undefined {
  if (!value || name === undefined || SECRET_NAME.test(name) || ts.isCallExpression(value)) return undefined;
  // A member may also be set to another constant, as in `{ id: JOB_ID }`.
  const isConstant = /^[A-Z][A-Z\d_]+$/.test(memberPath(value)?.at(-1) ?? '');
  const text = textsOf(builder, value, MAX_DEPTH - 2).findLast((each) => isConstant || hasLiteral(each));
  return text?.some((part) => typeof part === 'string' && /\s/.test(part)) ? undefined : text;
}

/** Records the strings that other files may build a URL or a name from. */
export function fillTexts(builder: Builder, slot: Slot, node: ts.Node): void {
  if (ts.isVariableDeclaration(node)) {
    const text = constantText(builder, keyOf(node.name), node.initializer);
    if (text && (node.parent.flags & ts.NodeFlags.Const || hasSlash(text))) slot.text = text;
  } else if (isFunction(node)) {
    const results = slot.declared ? returnedExpressions(node) : [];
    const text = results.length === 1 ? constantText(builder, '', results[0]) : undefined;
    if (text && isUrlLike(text)) slot.text = text;
  } else if (ts.isEnumDeclaration(node) || ts.isClassLike(node) || ts.isObjectLiteralExpression(node)) {
    const isLiteral = ts.isObjectLiteralExpression(node);
    // What is made in a function or given to one is mostly state, of which this is only the first value.
    const isState = (outer: ts.Node): boolean =>
      isFunction(outer) || (ts.isCallExpression(outer) && memberPath(outer.expression)?.at(-1) !== 'freeze');
    if (isLiteral && ts.findAncestor(node, isState)) return;
    for (const member of (isLiteral ? node.properties : node.members).slice(0, MAX_CONSTANTS)) {
      const key = keyOf(member.name);
      const text = constantText(builder, key, (member as ts.PropertyAssignment).initializer);
      const isFixed = !ts.isPropertyDeclaration(member) || hasModifier(member, ts.SyntaxKind.ReadonlyKeyword);
      if (key !== undefined && text && text[0] !== '' && (isFixed || hasSlash(text)))
        (slot.texts ??= Object.create(null) as Record<string, Text>)[key] = text;
    }
  }
}

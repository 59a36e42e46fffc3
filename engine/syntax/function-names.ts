import ts from 'typescript';
import type { NamedFunction } from './function-facts';
import type { NumberedNode } from './node-table';
import {
  callTaking,
  enclosingFunction,
  isPlainAssignment,
  memberPath,
  unwrap,
  withWrappers,
  type FunctionNode,
} from './nodes';
import type { Source } from './parse';

/** What a function is called in every report. Anonymous callbacks have none and belong to the function around them. */
export interface FunctionName {
  /** `name`, `Owner.member`, or for a callback `router.post("/orders")`. */
  name: string;
  /** The node whose line is the function's line: its name, where it has one. */
  at: ts.Node;
  callback?: true;
  /** The name is that of what holds the result of a call around it: `const f = wrap(() => …)`. */
  wrapped?: true;
}

const MAX_LABEL_LENGTH = 80;

/** Calls that run their callback for a value, so that `const total = items.reduce(…)` names no function. */
const CONSUMERS =
  /^(?:map|flatMap|filter|find(?:Last)?(?:Index)?|some|every|reduce(?:Right)?|sort|toSorted|forEach|from|replace(?:All)?|then|catch|finally|setTimeout|setInterval|on|once|listen)$/;

/** Inside a function, only these are taken to hand back the function they are given. */
const WRAPPERS = /^(?:use(?:Callback|Event|EffectEvent|Debounced?Callback)|memo|memoize|forwardRef|debounce|throttle)$/;

const ROUTE_METHOD = /^(?:get|post|put|patch|delete|del|head|options|all)$/;

function keyText(name: ts.PropertyName): string {
  if (!ts.isComputedPropertyName(name)) return name.text;
  return ts.isStringLiteralLike(name.expression)
    ? name.expression.text
    : `[${memberPath(name.expression)?.join('.') ?? 'computed'}]`;
}

const isExports = (name: string | undefined): boolean => name === undefined || name === 'default';

const qualified = (owner: string | undefined, member: string): string =>
  isExports(owner) ? member : `${owner?.split('.').at(-1)}.${member}`;

/** The name of a class or object literal, as the owner of its members. */
function ownerName(owner: ts.Node): string | undefined {
  if (ts.isClassLike(owner)) return owner.name?.text ?? holderOf(owner)?.name;
  const { parent } = withWrappers(owner);
  if (!ts.isCallExpression(parent)) return holderOf(owner)?.name;
  const callee = memberPath(parent.expression)?.join('.');
  if (callee === 'Object.freeze') return holderOf(parent)?.name;
  return callee === 'Object.assign' && parent.arguments[0] ? assignedName(parent.arguments[0])?.name : undefined;
}

function thisOwner(node: ts.Node): string | undefined {
  let holder = enclosingFunction(node);
  while (holder && ts.isArrowFunction(holder)) holder = enclosingFunction(holder);
  const name = holder && functionName(holder);
  return name?.callback ? undefined : name?.name.split('.')[0];
}

function assignedName(target: ts.Expression): FunctionName | undefined {
  const path = memberPath(target);
  if (!path) return undefined;
  const at = ts.isPropertyAccessExpression(target) ? target.name : target;
  if (path[0] === 'module' && path[1] === 'exports') path.shift();
  if (path[0] === 'exports') path[0] = 'default';
  const [member = 'default', owner] = path.filter((part) => part !== 'prototype').reverse();
  return { name: qualified(owner === 'this' ? thisOwner(target) : owner, member), at };
}

/** The variable, property or export that a value is put in. */
function holderOf(value: ts.Node): FunctionName | undefined {
  const node = withWrappers(value);
  const { parent } = node;
  if (ts.isVariableDeclaration(parent))
    return ts.isIdentifier(parent.name) ? { name: parent.name.text, at: parent.name } : undefined;
  if (ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent))
    return memberName(parent.parent, parent.name);
  if (ts.isExportAssignment(parent)) return { name: 'default', at: parent };
  if (!isPlainAssignment(parent) || parent.right !== node) return undefined;
  const assigned = assignedName(parent.left);
  // In `const User = module.exports = …` the variable is the better name.
  return assigned?.name === 'default' ? (holderOf(parent) ?? assigned) : assigned;
}

function memberName(owner: ts.Node, key: ts.PropertyName): FunctionName {
  return { name: qualified(ownerName(owner), keyText(key)), at: key };
}

function calleeName(call: ts.CallExpression): string {
  const callee = unwrap(call.expression);
  return ts.isPropertyAccessExpression(callee) ? callee.name.text : ts.isIdentifier(callee) ? callee.text : '';
}

/** Whether a call is taken to hand back, in some form, a function that it is given. */
export function isWrapperCall(call: ts.CallExpression): boolean {
  const callee = calleeName(call);
  if (routePath(call)) return false;
  return enclosingFunction(call) ? WRAPPERS.test(callee) : !CONSUMERS.test(callee) || callee === 'once';
}

/** `const f = wrap(() => …)`, through any number of wrappers. */
function wrappedName(node: ts.Node): FunctionName | undefined {
  const call = callTaking(node);
  if (!call || !isWrapperCall(call)) return undefined;
  const held = holderOf(call) ?? wrappedName(call);
  return held && { ...held, wrapped: true };
}

const isText = (node: ts.Node): node is ts.StringLiteralLike | ts.TemplateExpression =>
  ts.isStringLiteralLike(node) || ts.isTemplateExpression(node);

/** The first argument of an earlier call in a chain, such as the path in `router.route("/a").get(…)`. */
export function chainedArgument(call: ts.CallExpression, names: RegExp): ts.Expression | undefined {
  for (let link: ts.Node = call; ts.isCallExpression(link) && ts.isPropertyAccessExpression(link.expression);) {
    if (link !== call && names.test(link.expression.name.text) && link.arguments.length === 1) return link.arguments[0];
    link = link.expression.expression;
  }
  return undefined;
}

/** The path of a call that has the shape of a route: `app.get("/a", …)` or `router.route("/a").get(…)`. */
function routePath(call: ts.CallExpression): ts.Expression | undefined {
  if (!ts.isPropertyAccessExpression(call.expression) || !ROUTE_METHOD.test(call.expression.name.text))
    return undefined;
  const path = call.arguments.slice(0, 1).find(isText) ?? chainedArgument(call, /^route$/);
  return path && isText(path) && /^.(?:[/*]|\$\{[^}]*\}\/)/.test(path.getText()) ? path : undefined;
}

function labelOf(call: ts.CallExpression): string | undefined {
  const label = routePath(call) ?? call.arguments.find(isText);
  if (!label) return undefined;
  const text = ts.isStringLiteralLike(label) ? label.text : label.getText().slice(1, -1);
  return JSON.stringify(text.length > MAX_LABEL_LENGTH ? `${text.slice(0, MAX_LABEL_LENGTH)}…` : text);
}

/** `router.post` for `router.get(…).post`, and `it.each` for `it.each(rows)`. */
function calleeText(expression: ts.Expression): string {
  const callee = unwrap(expression);
  if (ts.isCallExpression(callee)) return calleeText(callee.expression);
  if (ts.isTaggedTemplateExpression(callee)) return calleeText(callee.tag);
  if (!ts.isPropertyAccessExpression(callee)) return memberPath(callee)?.join('.') ?? 'call';
  return memberPath(callee)?.join('.') ?? `${calleeText(callee.expression).split('.')[0]}.${callee.name.text}`;
}

/** A route handler, or any other callback beside a string that has no named function around it, such as a test. */
function callbackName(node: ts.Node): FunctionName | undefined {
  for (let call = callTaking(node); call; call = callTaking(call)) {
    const label = labelOf(call);
    if (label === undefined) continue;
    for (let outer = routePath(call) ? undefined : enclosingFunction(call); outer; outer = enclosingFunction(outer)) {
      const name = functionName(outer);
      if (name?.callback) break;
      if (name) return undefined;
    }
    const at = ts.isPropertyAccessExpression(call.expression) ? call.expression.name : call;
    return { name: `${calleeText(call.expression)}(${label})`, at, callback: true };
  }
  return undefined;
}

function nameOf(node: FunctionNode): FunctionName | undefined {
  if (ts.isFunctionDeclaration(node)) return { name: node.name?.text ?? 'default', at: node.name ?? node };
  if (ts.isConstructorDeclaration(node))
    return { name: `${ownerName(node.parent) ?? 'default'}.constructor`, at: node };
  if (!ts.isFunctionExpression(node) && !ts.isArrowFunction(node)) return memberName(node.parent, node.name);
  const own = ts.isFunctionExpression(node) && node.name ? { name: node.name.text, at: node.name } : undefined;
  const held = holderOf(node) ?? wrappedName(node);
  if (held?.name === 'default' && own) return { ...own, wrapped: held.wrapped };
  return held ?? own ?? callbackName(node);
}

/**
 * For a function that is called at once, as in `const f = ((cache) => (x) => …)({})`: what holds the result. The holder
 * is not that function, so this name serves scores alone, and `functionName` does not give it.
 */
export function immediateName(node: FunctionNode): FunctionName | undefined {
  let isCalled = false;
  for (let value = withWrappers(node); ; value = withWrappers(value.parent)) {
    const { parent } = value;
    const isCall = ts.isCallExpression(parent) || ts.isNewExpression(parent);
    if (isCall && parent.expression === value) isCalled = true;
    else if (
      !ts.isAwaitExpression(parent) &&
      !(ts.isCallExpression(parent) && isWrapperCall(parent)) &&
      !(ts.isPropertyAccessExpression(parent) && /^(?:call|apply|bind)$/.test(parent.name.text))
    )
      return isCalled ? holderOf(value) : undefined;
  }
}

export function className(node: ts.ClassLikeDeclaration): FunctionName | undefined {
  if (node.name) return { name: node.name.text, at: node.name };
  return ts.isClassDeclaration(node) ? { name: 'default', at: node } : holderOf(node);
}

/** The id, name and line that every layer records for a function. */
export function identify(source: Source, { name, at }: FunctionName): NamedFunction {
  return { id: (at as NumberedNode).id, name, line: source.lineOf(at) };
}

/** The answer is kept on the node, for the reason given at `perSource`. */
export function functionName(node: FunctionNode & { knownAs?: FunctionName | false }): FunctionName | undefined {
  return (node.knownAs ??= nameOf(node) ?? false) || undefined;
}

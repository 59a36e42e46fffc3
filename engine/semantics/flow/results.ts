import ts from 'typescript';
import { append } from '../../base/multimap';
import { callTaking, isFunction, unwrap, withWrappers } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { behaviourOf } from '../symbols/api';
import { flowOf } from './build-cfg';
import { isStatement } from './calls';
import { controlsOf, dominates, nodesBefore, type CfgNode } from './cfg';
import { readsOf, sourcesOf } from './correlation';
import { contains, isAccess, isCall, isCaught, receiverOf } from './expressions';
import { findSinks, type Missing, type Sink, type Sinks } from './nullness';
import type { AccessPath } from './access-paths';

/** Where the value of a call or a member read goes, and what the code before it may already know of that value. */

/** How many earlier nodes of one kind are looked at. */
const LOOK_BACK = 16;

/** The function that a node stands in, seen from outside all its callbacks. */
export function outermostCallback(node: ts.Node): ts.Node {
  let outer = node;
  while (outer.parent && !(isFunction(outer) && !callTaking(outer))) outer = outer.parent;
  return outer;
}

/** For each path, where it is tested under another name: as a copy, or as a member of a copy of its holder. */
const testedCopies = perSource((source) => {
  const { consumers, paths } = flowOf(source);
  const copies = new Map<AccessPath | undefined, CfgNode[]>();
  const share = (from: AccessPath, to: AccessPath): void => {
    for (const [name, { tests = [] }] of from.children ?? [])
      for (const test of to.children?.has(name) ? tests : []) append(copies, to.children?.get(name), test);
  };
  for (const [value, consumer] of consumers) {
    const copy = consumer.kind === 'write' ? consumer.path : undefined;
    const path = copy && paths.of(value as ts.Expression);
    if (!copy || !path) continue;
    if (copy.tests) append(copies, path, consumer);
    if (copy === path || !copy.children || !path.children) continue;
    share(copy, path);
    share(path, copy);
  }
  for (const { parent, name, propertyName = name } of source.all<ts.BindingElement>(ts.SyntaxKind.BindingElement)) {
    const { initializer } = parent.parent;
    const tests = initializer && ts.isIdentifier(name) ? paths.ofName(name).tests : undefined;
    const holder = tests && initializer && ts.isObjectBindingPattern(parent) ? paths.of(initializer) : undefined;
    const member = ts.isIdentifier(propertyName) ? holder?.children?.get(propertyName.text) : undefined;
    if (member && tests?.[0]) append(copies, member, tests[0]);
  }
  for (const nodes of copies.values()) nodes.sort((a, b) => a.id - b.id);
  return copies;
});

/** The path was tested, written or dereferenced before this node, so it does not fail here. */
export function isGuarded(source: Source, path: AccessPath | undefined, at: CfgNode): boolean {
  if (!path) return false;
  const region = outermostCallback(at.ast);
  const earlier = (nodes: readonly CfgNode[] | undefined): CfgNode[] =>
    nodesBefore(nodes, at, LOOK_BACK).filter(({ ast }) => contains(region, ast));
  if ([path.tests, path.writes, testedCopies(source).get(path)].some((nodes) => earlier(nodes).length > 0)) return true;
  return [...earlier(path.optionalAccesses), ...earlier(path.dereferences)].some((use) => dominates(use, at, true));
}

const callNodes = perSource((source) => {
  const nodes = new Map<ts.Node, CfgNode>();
  for (const cfg of flowOf(source).cfgs.values())
    for (const node of cfg.nodes) if (node.kind === 'call') nodes.set(node.ast, node);
  return nodes;
});

export const nodeOfCall = (source: Source, call: ts.Node): CfgNode | undefined => callNodes(source).get(call);

const onTheSpot = (at: CfgNode): Sink => ({ at, certain: !isCaught(at.ast), direct: true, always: false, passed: [] });

/** The sinks that the value of a call or a member read reaches if it is missing. */
export function sinksOfResult(source: Source, value: ts.Expression, missing?: Missing): Sinks {
  const { consumers, paths } = flowOf(source);
  const { parent } = withWrappers(value);
  const given = withWrappers(ts.isAwaitExpression(parent) ? parent : value) as ts.Expression;
  const call = callTaking(given);
  const consumer = consumers.get(value) ?? (call && nodeOfCall(source, call));
  if (!consumer?.reachable) return {};
  let sinks: Sinks = {};
  if (consumer.kind === 'dereference') sinks = { dereference: onTheSpot(consumer) };
  else if (consumer.kind === 'write') sinks = consumer.path ? findSinks(source, consumer, consumer.path, missing) : {};
  else if (call) sinks = { escapes: [{ ...onTheSpot(consumer), call, index: call.arguments.indexOf(given) }] };
  return (sinks.dereference ?? sinks.escapes ?? sinks.returned) && !isGuarded(source, paths.of(value), consumer)
    ? sinks
    : {};
}

/** The collection that a call or a member read looks in, and the variable parts of what it looks for. */
function partsOf(source: Source, lookup: ts.Expression): { table?: AccessPath; keys: AccessPath[] } {
  const { paths } = flowOf(source);
  const holder = isCall(lookup) ? receiverOf(lookup) : isAccess(lookup) ? lookup.expression : undefined;
  const operands = isCall(lookup)
    ? lookup.arguments
    : ts.isElementAccessExpression(lookup)
      ? [lookup.argumentExpression]
      : [];
  const read = operands.flatMap((operand) =>
    [...readsOf(source, operand).all].filter(({ root }) => {
      const scope = root.binding?.scope;
      return !scope || !contains(operand, scope);
    }),
  );
  return { table: holder && paths.of(holder), keys: read.filter((key) => !read.some(({ parent }) => parent === key)) };
}

/** All that a call looks for is a field of some record, as in `load(order.customerId)`, which mostly names one that exists. */
export function followsReference(source: Source, call: ts.CallExpression): boolean {
  const { keys } = partsOf(source, call);
  return keys.length > 0 && keys.every(({ kind, parent, root }) => kind === 'member' && parent === root);
}

/**
 * Something earlier in the function may have shown that a lookup finds what it looks for: a test that consults its
 * collection or all its keys, or a statement that may add to the collection.
 */
export function mayBeKnown(source: Source, lookup: ts.Expression, at: CfgNode): boolean {
  const { table, keys } = partsOf(source, unwrap(lookup));
  const region = outermostCallback(lookup);
  const collection = table?.kind === 'this' || table?.binding?.kind === 'import' ? undefined : table;
  const changes = nodesBefore(collection?.methodCalls, at, LOOK_BACK);
  const mayAdd = (call: ts.Node): boolean =>
    isCall(call) && isStatement(call) && behaviourOf(source, call).mutates !== 'removes';
  if (changes.some(({ ast }) => ast.end <= lookup.pos && contains(region, ast) && mayAdd(ast))) return true;
  return controlsOf(at, 2 * LOOK_BACK).some(({ test }) => {
    if (contains(test.ast, lookup)) return false;
    const sources = sourcesOf(source, test.ast);
    const isConsulted = (path: AccessPath): boolean => sources.some(({ consulted }) => consulted.has(path));
    const size = collection?.children?.get('length') ?? collection?.children?.get('size');
    if (size && sources.some(({ all }) => all.has(size))) return true;
    if (keys.length > 0) return keys.every((key) => isConsulted(key) || (test.path === key && !!test.predicate?.key));
    // With a fixed key, another lookup in the same collection says nothing unless it has that key too.
    return !!table && isConsulted(table) && sharesConstant(test.ast, lookup);
  });
}

function constantsIn(node: ts.Node, found = new Set<string>()): Set<string> {
  if (ts.isStringLiteralLike(node)) found.add(node.text);
  else if (!isFunction(node)) ts.forEachChild(node, (child) => void constantsIn(child, found));
  return found;
}

function sharesConstant(test: ts.Node, lookup: ts.Expression): boolean {
  const asked = constantsIn(test);
  const wanted = ts.isPropertyAccessExpression(lookup) ? new Set([lookup.name.text]) : constantsIn(lookup);
  return asked.size === 0 || wanted.size === 0 || [...wanted].some((text) => asked.has(text));
}

/** In JavaScript, a cast is parentheses after a `@type` comment. */
function isPlainParentheses(node: ts.Node): boolean {
  if (!ts.isParenthesizedExpression(node)) return false;
  return !node.getSourceFile().text.slice(node.pos, node.expression.pos).includes('@type');
}

/** The author has told the compiler that the value is there. */
export function isAsserted(node: ts.Node): boolean {
  const outer = withWrappers(node);
  for (let inner = node; inner !== outer; inner = inner.parent) if (!isPlainParentheses(inner.parent)) return true;
  return outer.parent.kind === ts.SyntaxKind.AwaitExpression && isAsserted(outer.parent);
}

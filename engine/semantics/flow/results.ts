import ts from 'typescript';
import { callTaking, isFunction, withWrappers } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { flowOf } from './build-cfg';
import { conditionOver, mentionsAny } from './correlation';
import { callsNamed, contains, isCall, isCaught, receiverOf, within } from './expressions';
import type { AccessPath } from './access-paths';
import { findSinks, type Sinks, type Missing } from './nullness';
import { dominates, type CfgNode } from './cfg';

/** The function that a node stands in, seen from outside all its callbacks. */
export function outermostCallback(node: ts.Node): ts.Node {
  let outer = node;
  while (outer.parent && !(isFunction(outer) && !callTaking(outer))) outer = outer.parent;
  return outer;
}

/** `'key' in holder` or `holder.hasOwnProperty('key')` comes earlier. */
function hasKeyTest(source: Source, { parent, name, keys }: AccessPath, region: ts.Node, cfgNode: CfgNode): boolean {
  const before = source.text.slice(region.pos, cfgNode.ast.pos);
  const key = keys?.[0]?.name ?? name;
  const tests = before.match(/hasOwn\w*(?:\.call)?\([^)]{0,99}|\S{1,99} in [\w.]{1,99}/g) ?? [];
  return (
    !!parent && tests.some((test) => test.includes(key) && (test.startsWith('hasOwn') || test.endsWith(parent.name)))
  );
}

/** The same expression was put in a variable earlier, and that was tested. */
function hasTestedCopy(source: Source, value: ts.Expression, { cfg, id }: CfgNode): boolean {
  const { paths } = flowOf(source);
  const path = paths.of(value);
  const copies = (cfgNode: CfgNode): boolean =>
    cfgNode.kind === 'write' &&
    cfgNode.id < id &&
    cfgNode.value?.kind === value.kind &&
    !!cfgNode.path?.tests &&
    paths.of(cfgNode.value) === path;
  return !!path && cfg.nodes.some(copies);
}

/** The path was tested, written or dereferenced before this CFG node, so it does not fail here. */
export function isGuarded(source: Source, path: AccessPath | undefined, cfgNode: CfgNode): boolean {
  if (!path) return false;
  const region = outermostCallback(cfgNode.ast);
  const earlier = (other: CfgNode): boolean => other.id < cfgNode.id && contains(region, other.ast);
  if (path.tests?.some(earlier) || path.writes?.some(earlier)) return true;
  if (path.kind !== 'call' && hasKeyTest(source, path, region, cfgNode)) return true;
  if (path.optionalAccesses?.some((access) => earlier(access) && dominates(access, cfgNode, true))) return true;
  return !!path.dereferences?.some((use) => earlier(use) && dominates(use, cfgNode, true));
}

/** An option that makes a lookup throw or create where it would have returned nothing. */
const THROWING_OPTION = /\b(?:rejectOn\w+|(?:or)?(?:fail|throw)\w*|required?|upsert)\s*:\s*(?!false)\S/i;

const hasThrowingOption = (value: ts.Expression): boolean =>
  isCall(value) &&
  value.arguments.some((option) => ts.isObjectLiteralExpression(option) && THROWING_OPTION.test(option.getText()));

/** The sinks that the value of a call or a member read reaches if it is nullish. */
export function sinksOfResult(source: Source, value: ts.Expression, missing?: Missing, escapes = false): Sinks {
  const { consumers, paths } = flowOf(source);
  const consumer = consumers.get(value);
  if (!consumer) {
    const call = escapes ? callTaking(value) : undefined;
    const index = call?.arguments.indexOf(withWrappers(value) as ts.Expression) ?? -1;
    return call && !paths.of(value)?.tests ? { escape: { call, index, certain: !isCaught(call) } } : {};
  }
  if (!consumer.reachable) return {};
  const sinks =
    consumer.kind === 'dereference'
      ? { dereference: { at: consumer, certain: !isCaught(value) } }
      : consumer.path
        ? findSinks(source, consumer, consumer.path, missing, escapes)
        : {};
  return (sinks.dereference ?? sinks.escape) &&
    !hasThrowingOption(value) &&
    !isGuarded(source, paths.of(value), consumer) &&
    !hasTestedCopy(source, value, consumer)
    ? sinks
    : {};
}

/** One of these methods was called on the same receiver earlier in the function. */
export function wasConsulted(
  source: Source,
  at: ts.Node,
  receiver: ts.Expression | undefined,
  methods: string[],
): boolean {
  const { paths } = flowOf(source);
  const path = receiver && paths.of(receiver);
  const region = outermostCallback(at);
  return (
    !!path &&
    callsNamed(source, ...methods).some((call) => {
      const other = call.end <= at.pos && contains(region, call) ? receiverOf(call) : undefined;
      return other && paths.of(other) === path;
    })
  );
}

/** An earlier condition asks about one of the names in the expression, and so may be a test that it has a result. */
export function mayHaveBeenTested(source: Source, expression: ts.Expression): boolean {
  // What a call without arguments gives depends on its receiver, as with `queue.shift()`.
  const inputsOf = (call: ts.CallExpression): readonly ts.Expression[] =>
    call.arguments.length > 0 ? call.arguments : [receiverOf(call) ?? call];
  const parts = isCall(expression) ? inputsOf(expression) : [expression];
  const names = new Set(
    parts.flatMap((part) => within<ts.Identifier>(source, part, ts.SyntaxKind.Identifier).map(({ text }) => text)),
  );
  const region = outermostCallback(expression);
  for (let inner: ts.Node = expression; inner !== region; inner = inner.parent) {
    const condition = conditionOver(inner);
    if (condition && mentionsAny(source, condition, names)) return true;
  }
  for (
    let cfgNode = flowOf(source).consumers.get(expression);
    cfgNode;
    cfgNode = cfgNode.dominator ?? cfgNode.cfg.createdAt
  )
    if (cfgNode.kind === 'test' && mentionsAny(source, cfgNode.ast, names)) return true;
  return false;
}

/** In JavaScript, a cast is parentheses after a `@type` comment. */
function isPlainParentheses(node: ts.Node): boolean {
  if (node.kind !== ts.SyntaxKind.ParenthesizedExpression) return false;
  return !node
    .getSourceFile()
    .text.slice(node.pos, (node as ts.ParenthesizedExpression).expression.pos)
    .includes('@type');
}

/** The author has told the compiler that the value is there. */
export function isAsserted(node: ts.Node): boolean {
  const outer = withWrappers(node);
  for (let inner = node; inner !== outer; inner = inner.parent) if (!isPlainParentheses(inner.parent)) return true;
  return outer.parent.kind === ts.SyntaxKind.AwaitExpression && isAsserted(outer.parent);
}

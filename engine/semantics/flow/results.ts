import ts from 'typescript';
import { isFunction, withWrappers } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { flowOf } from './build-flow';
import { conditionOver, mentionsAny } from './correlation';
import { callsNamed, callTaking, contains, isCall, isCaught, receiverOf, within } from './expressions';
import type { Path } from './paths';
import { fateOf, type Fate, type Missing } from './presence';
import { dominates, type Step } from './steps';

/** The function that a node stands in, seen from outside all its callbacks. */
export function outermostCallback(node: ts.Node): ts.Node {
  let outer = node;
  while (outer.parent && !(isFunction(outer) && !callTaking(outer))) outer = outer.parent;
  return outer;
}

/** `'key' in holder` or `holder.hasOwnProperty('key')` comes earlier. */
function hasKeyTest(source: Source, { parent, name, keys }: Path, region: ts.Node, step: Step): boolean {
  const before = source.text.slice(region.pos, step.node.pos);
  const key = keys?.[0]?.name ?? name;
  const tests = before.match(/hasOwn\w*(?:\.call)?\([^)]{0,99}|\S{1,99} in [\w.]{1,99}/g) ?? [];
  return (
    !!parent && tests.some((test) => test.includes(key) && (test.startsWith('hasOwn') || test.endsWith(parent.name)))
  );
}

/** The same expression was put in a variable earlier, and that was tested. */
function hasTestedCopy(source: Source, value: ts.Expression, { body, id }: Step): boolean {
  const { paths } = flowOf(source);
  const path = paths.of(value);
  const copies = (step: Step): boolean =>
    step.kind === 'write' &&
    step.id < id &&
    step.value?.kind === value.kind &&
    !!step.path?.tests &&
    paths.of(step.value) === path;
  return !!path && body.steps.some(copies);
}

/** The same expression was tested, set or used before, so this is not where it fails. */
export function isVouchedFor(source: Source, path: Path | undefined, step: Step): boolean {
  if (!path) return false;
  const region = outermostCallback(step.node);
  const earlier = (other: Step): boolean => other.id < step.id && contains(region, other.node);
  if (path.tests?.some(earlier) || path.writes?.some(earlier)) return true;
  if (path.kind !== 'call' && hasKeyTest(source, path, region, step)) return true;
  if (path.probes?.some((probe) => earlier(probe) && dominates(probe, step, true))) return true;
  return !!path.uses?.some((use) => earlier(use) && dominates(use, step, true));
}

/** An option that makes a lookup throw, or create, where it would have given nothing. */
const INSISTS = /\b(?:rejectOn\w+|(?:or)?(?:fail|throw)\w*|required?|upsert)\s*:\s*(?!false)\S/i;

const insists = (value: ts.Expression): boolean =>
  isCall(value) &&
  value.arguments.some((option) => ts.isObjectLiteralExpression(option) && INSISTS.test(option.getText()));

/** What becomes of the value of a call or a member read if it is missing. */
export function fateOfResult(source: Source, value: ts.Expression, missing?: Missing, handovers = false): Fate {
  const { takers, paths } = flowOf(source);
  const taker = takers.get(value);
  if (!taker) {
    const call = handovers ? callTaking(value) : undefined;
    const index = call?.arguments.indexOf(withWrappers(value) as ts.Expression) ?? -1;
    return call && !paths.of(value)?.tests ? { handover: { call, index, certain: !isCaught(call) } } : {};
  }
  if (!taker.reachable) return {};
  const fate =
    taker.kind === 'use'
      ? { crash: { use: taker, certain: !isCaught(value) } }
      : taker.path
        ? fateOf(source, taker, taker.path, missing, handovers)
        : {};
  return (fate.crash ?? fate.handover) &&
    !insists(value) &&
    !isVouchedFor(source, paths.of(value), taker) &&
    !hasTestedCopy(source, value, taker)
    ? fate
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
export function wasAskedAbout(source: Source, expression: ts.Expression): boolean {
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
  for (let step = flowOf(source).takers.get(expression); step; step = step.dominator ?? step.body.createdAt)
    if (step.kind === 'test' && mentionsAny(source, step.node, names)) return true;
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

import ts from 'typescript';
import { isFunction, withWrappers } from '../syntax/nodes';
import type { Source } from '../syntax/parse';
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

/** The same expression was tested, set or used before, so this is not where it fails. */
export function isVouchedFor(path: Path | undefined, step: Step): boolean {
  if (!path) return false;
  const region = outermostCallback(step.node);
  const earlier = (other: Step): boolean => other.id < step.id && contains(region, other.node);
  if (path.tests?.some(earlier) || path.writes?.some(earlier)) return true;
  if (path.probes?.some((probe) => earlier(probe) && dominates(probe, step, true))) return true;
  return !!path.uses?.some((use) => earlier(use) && dominates(use, step, true));
}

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
  return (fate.crash ?? fate.handover) && !isVouchedFor(paths.of(value), taker) ? fate : {};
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
  const parts = isCall(expression) ? [...expression.arguments] : [expression];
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

/** The author has told the compiler that the value is there. */
export function isAsserted(node: ts.Node): boolean {
  const outer = withWrappers(node);
  for (let inner = node; inner !== outer; inner = inner.parent)
    if (inner.parent.kind !== ts.SyntaxKind.ParenthesizedExpression) return true;
  return outer.parent.kind === ts.SyntaxKind.AwaitExpression && isAsserted(outer.parent);
}

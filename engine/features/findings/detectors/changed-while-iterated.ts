import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { sourcesOf } from '../../../semantics/flow/correlation';
import {
  contains,
  isEquality,
  nullishName,
  operatorOf,
  ownNodes,
  receiverOf,
  within,
} from '../../../semantics/flow/expressions';
import { behaviourOf } from '../../../semantics/symbols/api';
import { callTaking, enclosingFunction, isFunction, isWritten, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE } from '../detector';
import { callsWith } from '../library-calls';
import { conditionsAround } from '../statements';

/** The loop ends after the removal, so nothing is left to skip. */
function leavesLoop(call: ts.Node, loop: ts.Node): boolean {
  for (let node = call; node !== loop; node = node.parent) {
    const last = ts.isBlock(node) || ts.isCaseClause(node) ? node.statements.at(-1) : node;
    if (
      last &&
      (ts.isBreakStatement(last) || ts.isThrowStatement(last) || (ts.isReturnStatement(last) && !isFunction(loop)))
    )
      return true;
  }
  return false;
}

/** `for (let i = 0; …; i++)` that removes the element at `i` and never steps back. */
function countsPast(source: Source, loop: ts.ForStatement, index: ts.Expression): boolean {
  const binding = scopesOf(source).bindingOf(index);
  const step = loop.incrementor;
  const isUnary = step && (ts.isPrefixUnaryExpression(step) || ts.isPostfixUnaryExpression(step));
  const counter = isUnary
    ? step.operator === ts.SyntaxKind.PlusPlusToken && step.operand
    : step && operatorOf(step) === ts.SyntaxKind.PlusEqualsToken && (step as ts.BinaryExpression).left;
  if (!binding || !counter || scopesOf(source).bindingOf(counter) !== binding) return false;
  // A body that looks at `i + 1` deals with the neighbour itself.
  const adjusts = (use: ts.Node): boolean => isWritten(use) || operatorOf(use.parent) === ts.SyntaxKind.PlusToken;
  return !binding.references.some((use) => contains(loop.statement, use) && adjusts(use));
}

function comparesWithValue(source: Source, condition: ts.Node): boolean {
  return within<ts.BinaryExpression>(source, condition, ts.SyntaxKind.BinaryExpression).some(
    ({ left, operatorToken: { kind }, right }) =>
      isEquality(kind) && [left, right].every((side) => !nullishName(side) && flowOf(source).paths.of(side)),
  );
}

export const changedWhileIterated = defineDetector({
  name: 'changed-while-iterated',
  tier: 'firm',
  pattern: 'off_by_one',
  summary: 'Elements are removed from an array by the loop that goes through it.',
  leavesAlone: 'Going backwards; stopping after one removal; removing a later element or the whole tail',
  *check(source) {
    const { paths } = flowOf(source);
    for (const { call, api } of callsWith(source, 'mutates')) {
      if (api.id !== 'language:Array#splice') continue;
      const list = receiverOf(call);
      const path = list && paths.of(list);
      const [index, count] = call.arguments;
      const removesNone = !count || (ts.isNumericLiteral(count) && Number(count.text) === 0);
      if (!list || !path || !index || call.arguments.length !== 2 || removesNone) continue;
      // Removing an element that is still to come, as in `i + 1`, passes over no other.
      if (operatorOf(unwrap(index)) === ts.SyntaxKind.PlusToken) continue;
      // A count that is computed from the length cuts off the whole tail, so that nothing moves.
      const length = path.children?.get('length');
      if (length && sourcesOf(source, count).some(({ all }) => all.has(length))) continue;
      const fn = enclosingFunction(call);
      const loop = ts.findAncestor(call, (node) => node === fn || ts.isIterationStatement(node, false));
      const consumer = loop && isFunction(loop) ? callTaking(loop) : undefined;
      // An array's method has finished by the time that its callback resumes.
      if (consumer && fn && ownNodes(source, fn, ts.SyntaxKind.AwaitExpression).some(({ end }) => end <= call.pos))
        continue;
      const iterated =
        consumer && behaviourOf(source, consumer).callback?.runs === 'now'
          ? receiverOf(consumer)
          : loop && ts.isForOfStatement(loop)
            ? loop.expression
            : undefined;
      const indexed = loop && ts.isForStatement(loop) && countsPast(source, loop, index);
      const reads =
        indexed &&
        within<ts.ElementAccessExpression>(source, loop, ts.SyntaxKind.ElementAccessExpression).some(
          (read) => paths.of(read.expression) === path && paths.of(read.argumentExpression) === paths.of(index),
        );
      if (!loop || !(reads || (iterated && paths.of(iterated) === path)) || leavesLoop(call, loop)) continue;
      // Removing the one element that equals something skips a neighbour that could not have matched.
      const single = conditionsAround(call).some((it) => contains(loop, it) && comparesWithValue(source, it));
      yield {
        at: call,
        score: single ? SCORE.lead : SCORE.firm,
        reason: `Removing from ${quote(list)} moves the next element into a place that the loop has passed, so that element is skipped.`,
        evidence: [[loop, 'the loop']],
      };
    }
  },
});

import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { contains, lastName, receiverOf, seenThrough } from '../../../semantics/flow/expressions';
import { enclosingFunction, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { defineDetector, quote, SCORE } from '../detector';
import { callsWith } from '../library-calls';
import { conditionsAround } from '../statements';

/** Nothing shows that the list has an item: it is not written out, its length is not tested, and no loop is inside it. */
function mayBeEmpty(source: Source, list: ts.Expression): boolean {
  const path = flowOf(source).paths.of(list);
  if (ts.isArrayLiteralExpression(seenThrough(source, list)) || path?.children?.get('length')?.tests) return false;
  const binding = path?.root.binding;
  const fn = enclosingFunction(list);
  const conditions = conditionsAround(list);
  const isInLoop = (use: ts.Node): boolean => !!fn && contains(use.parent.parent, fn) && !contains(fn, use);
  const isTested = (use: ts.Node): boolean =>
    conditions.some((condition) => contains(condition, use)) ||
    (use.pos < list.pos &&
      !!ts.findAncestor(use, (it) => !!it.parent && ts.isIfStatement(it.parent) && it.parent.expression === it));
  return !binding?.references.some((use) => isTested(use) || isInLoop(use));
}

export const emptyCollection = defineDetector({
  name: 'empty-collection',
  tier: 'lead',
  pattern: 'off_by_one',
  summary: 'A list is reduced with no initial value, or its length divides, and nothing shows that it has an item.',
  leavesAlone: 'A list that is tested first',
  *check(source) {
    for (const { call } of callsWith(source, 'folds')) {
      const list = receiverOf(call);
      if (!list || call.arguments.length !== 1 || !mayBeEmpty(source, list)) continue;
      const reason = `${quote(call.expression)} has no initial value, so it throws a TypeError when the list is empty.`;
      yield { at: call.expression, score: SCORE.lead, reason };
    }
    for (const node of source.all<ts.BinaryExpression>(ts.SyntaxKind.BinaryExpression)) {
      const divisor = node.operatorToken.kind === ts.SyntaxKind.SlashToken && unwrap(node.right);
      if (!divisor || !ts.isPropertyAccessExpression(divisor) || lastName(divisor) !== 'length') continue;
      const reason = `${quote(divisor)} is 0 when the list is empty, so this division gives NaN or Infinity.`;
      if (mayBeEmpty(source, divisor.expression)) yield { at: divisor, score: SCORE.weakLead, reason };
    }
  },
});

import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { readsOf } from '../../../semantics/flow/correlation';
import { contains, isCall, isLogical, lastName, receiverOf, seenThrough } from '../../../semantics/flow/expressions';
import { behaviourOf } from '../../../semantics/symbols/api';
import { enclosingFunction, unwrap, withWrappers } from '../../../syntax/nodes';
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

/** The quotient is scaled by a hundred, so the divisor is a total. */
function isPercentage(division: ts.Node): boolean {
  const { parent } = withWrappers(division);
  if (!ts.isBinaryExpression(parent) || parent.operatorToken.kind !== ts.SyntaxKind.AsteriskToken) return false;
  return [parent.left, parent.right].some((side) => ts.isNumericLiteral(side) && Number(side.text) === 100);
}

/** The divisor is a sum or a total, and no condition around the division or before it reads that. */
function mayBeZero(source: Source, division: ts.BinaryExpression): boolean {
  const path = flowOf(source).paths.of(division.right);
  const value = seenThrough(source, division.right);
  const isSum = isCall(value) && !!behaviourOf(source, value).folds;
  if (!path || path.tests || path.kind === 'call' || path.root.binding?.scope === source.tree) return false;
  if (!isSum && (!isPercentage(division) || ts.isLiteralExpression(value) || isLogical(value))) return false;
  const scaled = isPercentage(division) ? withWrappers(division).parent : division;
  return (
    !isLogical(withWrappers(scaled).parent) &&
    conditionsAround(division).every((it) => !readsOf(source, it).all.has(path))
  );
}

export const emptyCollection = defineDetector({
  name: 'empty-collection',
  tier: 'lead',
  pattern: 'off_by_one',
  summary:
    'A list is reduced with no initial value, or a length, a sum or a total divides, and nothing shows that there is an item.',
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
      if (!divisor) continue;
      const list = ts.isPropertyAccessExpression(divisor) && lastName(divisor) === 'length' && divisor.expression;
      const reason = `${quote(divisor)} ${list ? 'is 0 when the list is empty' : 'may be 0'}, and this division then gives NaN or Infinity.`;
      if (list ? mayBeEmpty(source, list) : mayBeZero(source, node))
        yield { at: divisor, score: SCORE.weakLead, reason };
    }
  },
});

import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { calledName, callsNamed, contains, operatorOf, receiverOf, within } from '../../../semantics/flow/expressions';
import { callTaking, enclosingFunction, isFunction, isWritten } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE } from '../detector';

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
  const cfgNode = loop.incrementor?.getText(source.tree).replace(/\s/g, '');
  if (!binding || ![`${binding.name}++`, `++${binding.name}`, `${binding.name}+=1`].includes(cfgNode ?? ''))
    return false;
  if (!binding.references.some((use) => loop.incrementor && contains(loop.incrementor, use))) return false;
  // A body that looks at `i + 1` deals with the neighbour itself.
  const adjusts = (use: ts.Node): boolean => isWritten(use) || operatorOf(use.parent) === ts.SyntaxKind.PlusToken;
  return !binding.references.some((use) => contains(loop.statement, use) && adjusts(use));
}

export const changedWhileIterated = defineDetector({
  name: 'changed-while-iterated',
  tier: 'firm',
  pattern: 'off_by_one',
  summary: 'Elements are removed from an array by the loop that goes through it.',
  leavesAlone: 'Going backwards; stopping after one removal',
  *check(source) {
    const { paths } = flowOf(source);
    for (const call of callsNamed(source, 'splice')) {
      const list = receiverOf(call);
      const path = list && paths.of(list);
      const [index] = call.arguments;
      if (!list || !path || !index || call.arguments.length !== 2 || call.arguments[1]?.getText(source.tree) === '0')
        continue;
      const fn = enclosingFunction(call);
      const loop = ts.findAncestor(call, (node) => node === fn || ts.isIterationStatement(node, false));
      const consumer = loop && isFunction(loop) ? callTaking(loop) : undefined;
      const iterated =
        consumer && calledName(consumer) === 'forEach'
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
      const condition = ts.findAncestor(
        call,
        (node): node is ts.IfStatement => ts.isIfStatement(node) && contains(loop, node),
      );
      const single = /[^!=]===?\s*[a-zA-Z_$](?!ull\b|ndefined\b|rue\b|alse\b)/.test(
        condition?.expression.getText(source.tree) ?? '',
      );
      yield {
        at: call,
        score: single ? SCORE.lead : SCORE.firm,
        reason: `Removing from ${quote(list)} moves the next element into a place that the loop has passed, so that element is skipped.`,
        evidence: [[loop, 'the loop']],
      };
    }
  },
});

import ts from 'typescript';
import { isDiscarded } from '../../../semantics/flow/calls';
import { chainEnd, chainStart, linkName, rejectionHandler } from '../../../semantics/flow/chains';
import { isCall, ownNodes, within } from '../../../semantics/flow/expressions';
import { isFunction, unwrap, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE } from '../detector';
import { callsWith } from '../library-calls';
import { ifRejects } from '../promises';
import { statementsAfter } from '../statements';

/** The inner chain reports its end another way: it calls, or hands on, a function that came from further out. */
function signalsItsEnd(source: Source, inner: ts.CallExpression): boolean {
  return within<ts.Identifier>(source, inner, ts.SyntaxKind.Identifier).some((name) => {
    const binding = scopesOf(source).bindingOf(name);
    const { parent } = name;
    if (binding?.kind !== 'parameter' || binding.scope.pos >= inner.pos) return false;
    return isCall(parent) && (parent.expression === name || linkName(parent) !== undefined);
  });
}

/** A caller or a later statement gets the chain's promise. An arrow's own caller may well ignore it. */
function isReliedOn(end: ts.CallExpression): boolean {
  const { parent } = withWrappers(end);
  return !isDiscarded(end) && !ts.isVoidExpression(parent) && !ts.isArrowFunction(parent);
}

export const droppedInnerPromise = defineDetector({
  name: 'dropped-inner-promise',
  tier: 'firm',
  pattern: 'async_misuse',
  summary: 'A then callback starts a promise and does not return it.',
  details:
    'Firm where the outer chain is awaited, returned or stored, and the promise is a chain or all that the callback does. A lead where the callback goes on to return something else.',
  leavesAlone: 'One with its own `catch`',
  *check(source) {
    for (const { call: outer } of callsWith(source, 'promise')) {
      const callback = linkName(outer) === 'then' && outer.arguments[0] && unwrap(outer.arguments[0]);
      const end = chainEnd(outer);
      if (!callback || !isFunction(callback) || (end === outer && isDiscarded(end))) continue;
      const statements = ownNodes<ts.ExpressionStatement>(source, callback, ts.SyntaxKind.ExpressionStatement);
      for (const statement of statements) {
        const inner = unwrap(statement.expression);
        if (!isCall(inner) || rejectionHandler(inner) || signalsItsEnd(source, inner)) continue;
        const when = linkName(inner) ? [] : ifRejects(source, inner);
        if (!when) continue;
        const isWhole = statement.parent === callback.body && (callback.body as ts.Block).statements.length === 1;
        const isContinued = end !== outer || !ts.isAwaitExpression(end.parent);
        // A callback that goes on to give its own result has started the other work in the background.
        const isAside = statementsAfter(inner).some((next) => ts.isReturnStatement(next) && next.expression);
        yield {
          at: chainStart(inner),
          score: isReliedOn(end) && !isAside && (linkName(inner) || (isWhole && isContinued)) ? SCORE.firm : SCORE.lead,
          reason: `The promise of ${quote(chainStart(inner))} is not returned from this \`then\` callback, so the outer chain goes on before it has finished and never sees it fail.`,
          evidence: [[callback, 'the callback of the outer chain']],
          when,
        };
      }
    }
  },
});

import ts from 'typescript';
import { isPlainlyPromise } from '../../../semantics/effects/summarize';
import { calledName, callsNamed, isCall, ownNodes, receiverOf, within } from '../../../semantics/flow/expressions';
import { callTaking, enclosingFunction, isFunction, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { ifCallee } from '../callee-claims';
import { chainEnd, handlesRejection, isStatement } from '../promise-chains';
import { defineDetector, quote, SCORE } from '../detector';

/** The inner chain reports its end another way: through a callback, or the `resolve` of a promise around it. */
function signalsItsEnd(source: Source, inner: ts.CallExpression): boolean {
  return within<ts.Identifier>(source, inner, ts.SyntaxKind.Identifier).some((name) => {
    const binding = scopesOf(source).bindingOf(name);
    if (binding?.kind !== 'parameter' || binding.scope.pos >= inner.pos) return false;
    return (
      /^(?:resolve|reject|done|cb|callback|next)$/.test(name.text) ||
      (isCall(name.parent) && name.parent.expression === name)
    );
  });
}

function startOf(call: ts.CallExpression): ts.CallExpression {
  const receiver = calledName(call) === 'then' ? receiverOf(call) : undefined;
  return receiver && isCall(receiver) ? startOf(receiver) : call;
}

export const droppedInnerPromise = defineDetector({
  name: 'dropped-inner-promise',
  tier: 'firm',
  pattern: 'async_misuse',
  summary: 'A then callback starts a promise and does not return it.',
  leavesAlone: 'One with its own `catch`',
  *check(source) {
    for (const outer of callsNamed(source, 'then')) {
      const callback = outer.arguments[0] && unwrap(outer.arguments[0]);
      if (!callback || !isFunction(callback)) continue;
      const end = chainEnd(outer);
      // Somebody relies on the outer chain: a caller, or a later link.
      const relied = !isStatement(end) && !ts.isVoidExpression(end.parent);
      if (!relied && end === outer) continue;
      const holder = enclosingFunction(outer);
      const waited =
        relied &&
        !(holder?.body === end && callTaking(holder) && calledName(callTaking(holder) as ts.CallExpression) !== 'then');
      for (const { expression } of ownNodes<ts.ExpressionStatement>(
        source,
        callback,
        ts.SyntaxKind.ExpressionStatement,
      )) {
        const inner = unwrap(expression);
        if (!isCall(inner) || handlesRejection(inner) || signalsItsEnd(source, inner)) continue;
        const chain = isPlainlyPromise(inner);
        const condition = chain ? undefined : ifCallee(source, inner, { kind: 'rejects' });
        if (!chain && !condition) continue;
        yield {
          at: startOf(inner).expression,
          score: waited && chain ? SCORE.firm : SCORE.lead,
          reason: `The promise of ${quote(startOf(inner))} is not returned from this \`then\` callback, so the outer chain goes on before it has finished and never sees it fail.`,
          evidence: [[callback, 'the callback of the outer chain']],
          when: condition && [condition],
        };
      }
    }
  },
});

import ts from 'typescript';
import { contains, ownNodes } from '../../../semantics/flow/expressions';
import { behaviourOf } from '../../../semantics/symbols/api';
import type { Source } from '../../../syntax/parse';
import { defineDetector, quote, SCORE } from '../detector';
import { ifApi } from '../library-calls';
import { catchingTry, rethrowsIn } from '../statements';
import { scopesOf } from '../../../syntax/scopes';
import { callTaking } from '../../../syntax/nodes';

/** The calls that are given the caught value, and so may throw it again. A logger does not. */
function consumersOfError(source: Source, { variableDeclaration }: ts.CatchClause): ts.CallExpression[] {
  const uses = (variableDeclaration && scopesOf(source).bindingOf(variableDeclaration.name)?.references) ?? [];
  return uses.flatMap((use) => callTaking(use) ?? []).filter((call) => !behaviourOf(source, call).logs);
}

/** The `catch` throws nothing of its own and at most logs what it caught, so it cannot make up for the signal. */
function dropsError(source: Source, clause: ts.CatchClause): boolean {
  const { variableDeclaration, block } = clause;
  const uses = (variableDeclaration && scopesOf(source).bindingOf(variableDeclaration.name)?.references) ?? [];
  const calls = ownNodes<ts.CallExpression>(source, block, ts.SyntaxKind.CallExpression);
  const logs = calls.filter((call) => behaviourOf(source, call).logs);
  return (
    ownNodes(source, block, ts.SyntaxKind.ThrowStatement).length === 0 &&
    !calls.some((call) => ifApi(source, call, 'throwsSignal')) &&
    uses.every((use) => !contains(block, use) || logs.some((call) => contains(call, use)))
  );
}

export const swallowedRedirect = defineDetector({
  name: 'swallowed-redirect',
  tier: 'firm',
  pattern: 'unhandled_error',
  summary: "A framework's redirect or error page works by throwing, and a catch around it takes it for a failure.",
  details: "Examples are `redirect` and `notFound` of Next, and SvelteKit's `redirect` and `error`.",
  leavesAlone: 'A `catch` that throws it again',
  *check(source) {
    for (const statement of source.all<ts.TryStatement>(ts.SyntaxKind.TryStatement)) {
      const { tryBlock, catchClause } = statement;
      if (!catchClause) continue;
      for (const call of ownNodes<ts.CallExpression>(source, tryBlock, ts.SyntaxKind.CallExpression)) {
        const when = ifApi(source, call, 'throwsSignal');
        if (!when || catchingTry(call) !== statement || rethrowsIn(source, catchClause).length > 0) continue;
        const consumers = consumersOfError(source, catchClause);
        if (consumers.some((it) => behaviourOf(source, it).rethrowsSignal)) continue;
        // A `catch` that ends in the same way may have been meant to catch it.
        const repeats = ownNodes<ts.CallExpression>(source, catchClause, ts.SyntaxKind.CallExpression).some(
          (other) => quote(other.expression) === quote(call.expression) && other.arguments.length === 0,
        );
        if (repeats) continue;
        yield {
          at: call,
          score: dropsError(source, catchClause) ? SCORE.firm : SCORE.strongLead,
          reason: `${quote(call.expression)} works by throwing, so the \`catch\` around it runs and it never takes effect. Call it outside the \`try\`.`,
          evidence: [[catchClause, 'this catches it']],
          when,
        };
      }
    }
  },
});

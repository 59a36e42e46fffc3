import ts from 'typescript';
import { apiOf } from '../../../semantics/symbols/api';
import { unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE } from '../detector';
import { rethrowsIn } from '../statements';

/** The class that a condition picks out, as in `error instanceof ApiError && …`. Nearly all that is thrown is an `Error`. */
function classTested(source: Source, condition: ts.Expression, error: ts.BindingName): ts.Expression | undefined {
  const test = unwrap(condition);
  if (!ts.isBinaryExpression(test)) return undefined;
  const { left, operatorToken, right } = test;
  if (operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken) return classTested(source, left, error);
  const isOfError = scopesOf(source).bindingOf(unwrap(left))?.declarations[0] === error;
  const isNarrow =
    operatorToken.kind === ts.SyntaxKind.InstanceOfKeyword && apiOf(source, right)?.id !== 'language:Error';
  return isOfError && isNarrow ? right : undefined;
}

export const swallowedError = defineDetector({
  name: 'swallowed-error',
  tier: 'lead',
  pattern: 'unhandled_error',
  summary: 'A catch deals with one class of error, and drops every other without a trace.',
  leavesAlone: 'An `else`; a `catch` that only picks which errors to throw again',
  *check(source) {
    for (const clause of source.all<ts.CatchClause>(ts.SyntaxKind.CatchClause)) {
      const { block, variableDeclaration } = clause;
      const [choice, next] = block.statements;
      if (!variableDeclaration || !choice || next || !ts.isIfStatement(choice) || choice.elseStatement) continue;
      const handled = classTested(source, choice.expression, variableDeclaration.name);
      if (!handled || rethrowsIn(source, clause).length > 0) continue;
      const reason = `Only ${quote(handled)} is dealt with, so after any other error the code goes on as if nothing had failed.`;
      yield { at: choice.expression, score: SCORE.lead, reason };
    }
  },
});

import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { isAccess, isCall, isCaught, lastName, operatorOf, seenThrough } from '../../../semantics/flow/expressions';
import { isGuarded, nodeOfCall } from '../../../semantics/flow/results';
import type { Behaviour } from '../../../semantics/libraries/library';
import { apiOf, behaviourOf } from '../../../semantics/symbols/api';
import { callTaking, unwrap, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE } from '../detector';
import { apiOfMember } from '../library-values';

/** The result is given a default, or looked at, before anything relies on it. */
function isResultChecked(source: Source, call: ts.CallExpression): boolean {
  const operator = operatorOf(withWrappers(call).parent);
  if (operator !== undefined && operator !== ts.SyntaxKind.EqualsToken) return true;
  const path = flowOf(source).consumers.get(call)?.path;
  // `Number.isNaN(n)` is a test of a call, which `n` is only an argument of.
  return (
    !!path?.tests ||
    !!path?.binding?.references.some((use) => {
      const consumer = callTaking(use);
      return consumer && flowOf(source).paths.of(consumer)?.tests;
    })
  );
}

function effectOf(source: Source, call: ts.CallExpression, missing: string): string | undefined {
  const { converts, parses } = behaviourOf(source, call);
  if (converts === 'text') return `it becomes the text "${missing}"`;
  if (converts === 'number') return missing === 'null' || isResultChecked(source, call) ? undefined : 'it becomes NaN';
  return parses && missing === 'undefined' && !isCaught(call) ? 'parsing it throws' : undefined;
}

/** What the library files say of a value, directly or through a variable that holds it. */
function behaviourOfValue(source: Source, value: ts.Expression): Behaviour | undefined {
  const found = seenThrough(source, value);
  if (isCall(found)) return behaviourOf(source, found);
  if (isAccess(found)) return apiOfMember(source, found.expression, lastName(found))[0]?.behaviour;
  const element = ts.isIdentifier(found) ? scopesOf(source).bindingOf(found)?.declarations[0]?.parent : undefined;
  return element && ts.isBindingElement(element) && !element.initializer ? apiOf(source, found)?.behaviour : undefined;
}

export const absentValueConverted = defineDetector({
  name: 'absent-value-converted',
  tier: 'lead',
  pattern: 'type_mismatch',
  summary: 'A value that may be absent is turned into text or parsed.',
  details: 'Examples are a query parameter and an environment variable.',
  leavesAlone: 'A default; a `try`',
  *check(source) {
    const { paths } = flowOf(source);
    for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
      const { converts, parses } = behaviourOf(source, call);
      const value = (converts ?? parses) && call.arguments[0] && unwrap(call.arguments[0]);
      const { nullable, when, promise, callback } = (value && behaviourOfValue(source, value)) ?? {};
      const effect = nullable && !promise && !callback && effectOf(source, call, nullable);
      const at = effect && nodeOfCall(source, call);
      if (!value || !at) continue;
      const path = paths.of(value);
      if (path?.tests || (path?.writes?.length ?? 0) > 1 || (path?.parent && isGuarded(source, path, at))) continue;
      yield {
        at: value,
        score: SCORE.lead,
        reason: `${quote(value)} is ${nullable} when ${when}, and ${effect}. Give it a default.`,
      };
    }
  },
});

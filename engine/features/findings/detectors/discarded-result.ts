import ts from 'typescript';
import { isDiscarded } from '../../../semantics/flow/calls';
import { isCaught } from '../../../semantics/flow/expressions';
import { isFunction } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { localFunction } from '../../../semantics/flow/callees';
import { STRING } from '../../../semantics/libraries/library';
import { apiOf } from '../../../semantics/symbols/api';
import { defineDetector, quote, SCORE } from '../detector';
import { invocationsWith } from '../library-calls';

/** `RegExp.$1` and its like give the groups of the last match. */
const readsLastMatch = (source: Source): boolean =>
  source
    .all<ts.PropertyAccessExpression>(ts.SyntaxKind.PropertyAccessExpression)
    .some(({ name: { text } }) => text.startsWith('$') && text in RegExp);

export const discardedResult = defineDetector({
  name: 'discarded-result',
  tier: 'firm',
  pattern: 'logic_error',
  summary: 'A call that changes nothing stands alone, so its result is lost.',
  details:
    "Examples are a string's `replace`, an error that is made and not thrown, and a response that is not returned.",
  leavesAlone: 'A call in a `try`, which may be a test of whether it throws; `replace` with a callback',
  *check(source) {
    for (const { call, api } of invocationsWith(source, 'pure')) {
      if (!isDiscarded(call) || call.expression.kind === ts.SyntaxKind.SuperKeyword) continue;
      if (call.arguments?.some((it) => isFunction(it) || localFunction(source, it))) continue;
      if (ts.isNewExpression(call)) {
        yield {
          at: call,
          score: SCORE.firm,
          reason: `${quote(call.expression)} is made and then dropped. Throw it or return it.`,
        };
      } else if (!isCaught(call) && !(api.behaviour.recognisedBy === 'regexp' && readsLastMatch(source))) {
        const reason = `${quote(call)} changes nothing and its result is dropped, so this statement has no effect.`;
        // Any object can have a method of this name, and a callback that is not written here can do anything.
        // Assertion libraries have a `match`, but only text has a `replace` that takes a pattern.
        const isReplace = api.behaviour.recognisedBy === 'regexp' && api.behaviour.returns === STRING;
        const isIdentified = isReplace || apiOf(source, call.expression)?.described;
        const mayCallBack = api.behaviour.callback && !call.arguments.every(ts.isLiteralExpression);
        yield { at: call, score: isIdentified && !mayCallBack ? SCORE.firm : SCORE.lead, reason };
      }
    }
  },
});

import ts from 'typescript';
import { localFunction } from '../../../semantics/flow/callees';
import { isAsync, isCall, receiverOf } from '../../../semantics/flow/expressions';
import { calledApi } from '../../../semantics/symbols/api';
import { unwrap, type FunctionNode } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import type { Condition } from '../claims';
import { defineDetector, quote, SCORE } from '../detector';
import { invocationsWith } from '../library-calls';
import { rejectionsIn } from '../promises';

/** Each makes a claim of its own, of which the first that holds is shown. */
const MAX_REJECTIONS = 4;

function functionGiven(source: Source, argument: ts.Expression): FunctionNode | undefined {
  const node = unwrap(argument);
  const isBound = isCall(node) && calledApi(source, node)?.id === 'language:Function#bind';
  return localFunction(source, (isBound && receiverOf(node)) || node);
}

export const asyncCallbackUnheard = defineDetector({
  name: 'async-callback-unheard',
  tier: 'firm',
  pattern: 'unhandled_error',
  summary: 'An async callback can reject, and what calls it ignores the promise.',
  details:
    "Firm for a promise executor that is known to reject, and for React's effects. Timers, listeners and the handlers of Express 4 are leads.",
  leavesAlone: 'A callback that catches',
  *check(source) {
    if (source.all(ts.SyntaxKind.AsyncKeyword).length === 0) return;
    for (const { call, api } of invocationsWith(source, 'callback')) {
      const { runs, result, awaitedFrom } = api.behaviour.callback ?? {};
      const isExecutor = api.id === 'language:Promise';
      if (result !== 'cleanup' && !isExecutor && (result !== 'ignored' || runs !== 'later')) continue;
      for (const argument of call.arguments ?? []) {
        const fn = functionGiven(source, argument);
        if (!fn || !isAsync(fn)) continue;
        const caller = quote(call.expression);
        if (result === 'cleanup') {
          const reason = `${caller} takes the result of its callback for a clean-up function, and an async one gives a promise, so this throws a TypeError when the effect ends.`;
          yield { at: call.expression, score: SCORE.certain, reason };
          continue;
        }
        const version: Condition[] = awaitedFrom ? [{ kind: 'older', ...awaitedFrom }] : [];
        const effect = isExecutor
          ? 'the promise never settles'
          : 'the rejection is unhandled, which ends a Node process';
        for (const { at, when } of rejectionsIn(source, fn).slice(0, MAX_REJECTIONS)) {
          yield {
            at: fn.modifiers?.[0] ?? fn,
            score: isExecutor ? SCORE.firm : SCORE.lead,
            reason: `${caller} ignores the promise of its async callback, so if that fails, ${effect}. Catch the error inside.`,
            evidence: [[at, 'it can fail here']],
            when: [...version, ...when],
          };
        }
      }
    }
  },
});

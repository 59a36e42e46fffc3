import ts from 'typescript';
import { rejectionIn } from '../../../semantics/effects/summarize';
import { localFunction } from '../../../semantics/flow/callees';
import { calledName, callsNamed, isAsync, isCall, lastName, receiverOf } from '../../../semantics/flow/expressions';
import { unwrap, type FunctionNode } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { defineDetector, quote, SCORE } from '../detector';

const DEAF_CALLERS = [
  'setTimeout',
  'setInterval',
  'setImmediate',
  'nextTick',
  'debounce',
  'throttle',
  'on',
  'once',
  'addListener',
  'addEventListener',
  'subscribe',
];

const ROUTES = ['get', 'post', 'put', 'patch', 'delete', 'all', 'use'];

function functionGiven(source: Source, argument: ts.Expression): FunctionNode | undefined {
  const node = unwrap(argument);
  return localFunction(source, (isCall(node) && calledName(node) === 'bind' && receiverOf(node)) || node);
}

export const asyncCallbackUnheard = defineDetector({
  name: 'async-callback-unheard',
  tier: 'firm',
  pattern: 'unhandled_error',
  summary: 'An async callback can reject, and what calls it ignores the promise.',
  details: 'Firm for a promise executor. Timers, listeners and Express handlers are leads.',
  leavesAlone: 'A callback that catches',
  *check(source) {
    if (source.all(ts.SyntaxKind.AsyncKeyword).length === 0) return;
    const executors = source
      .all<ts.NewExpression>(ts.SyntaxKind.NewExpression)
      .filter((node) => calledName(node) === 'Promise');
    // Before version 5, Express does not look at what a handler returns.
    const routes = /['"]express['"]/.test(source.text)
      ? callsNamed(source, ...ROUTES).filter((call) => /^(?:app|router)$/i.test(lastName(receiverOf(call) ?? call)))
      : [];
    for (const call of [...callsNamed(source, ...DEAF_CALLERS), ...executors, ...routes]) {
      for (const argument of call.arguments ?? []) {
        const fn = functionGiven(source, argument);
        const rejection = fn && isAsync(fn) ? rejectionIn(source, fn) : undefined;
        if (!fn || !rejection) continue;
        const effect = ts.isNewExpression(call)
          ? 'the promise never settles'
          : 'it is an unhandled rejection, which ends a Node process';
        const reason = `${quote(call.expression)} ignores the promise of its async callback, so if this fails, ${effect}. Catch the error inside.`;
        // A framework may listen to what a callback gives. The constructor of a promise never does.
        const score = ts.isNewExpression(call) ? SCORE.firm : SCORE.lead;
        yield { at: rejection, score, reason, evidence: [[argument, 'the callback is handed over here']] };
      }
    }
  },
});

import ts from 'typescript';
import { isCall, isCaught, isLogical, seenThrough } from '../../../semantics/flow/expressions';
import { apiOf, behaviourOf } from '../../../semantics/symbols/api';
import { callTaking, enclosingFunction, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE } from '../detector';
import { invocationsWith } from '../library-calls';

/** The error goes to a `catch`, or to the chain of the `then` callback that it is thrown in. */
function isHandled(source: Source, node: ts.Node): boolean {
  const fn = enclosingFunction(node);
  const call = fn && callTaking(fn);
  const { promise, callback } = call ? behaviourOf(source, call) : {};
  return isCaught(node) || !!promise || (!!call && callback?.runs === 'now' && isHandled(source, call));
}

/** A client or a user chooses it, it was stored earlier, or a listener is given it. */
function comesFromOutside(source: Source, expression: ts.Expression): boolean {
  const value = seenThrough(source, expression);
  if (isLogical(value)) return comesFromOutside(source, value.left);
  const { input, stored } = isCall(value) ? behaviourOf(source, value) : (apiOf(source, value)?.behaviour ?? {});
  if (input || stored) return true;
  const root = ts.isPropertyAccessExpression(value) ? unwrap(value.expression) : value;
  const binding = scopesOf(source).bindingOf(root);
  const call = binding?.kind === 'parameter' ? callTaking(binding.scope) : undefined;
  return !!call && !!behaviourOf(source, call).releasedBy;
}

export const unguardedParse = defineDetector({
  name: 'unguarded-parse',
  tier: 'lead',
  pattern: 'unhandled_error',
  summary: 'Outside input is parsed by a function that throws, and nothing catches it.',
  details: 'Examples are `JSON.parse` and `new URL`, on a request, a message or what a browser has stored.',
  leavesAlone: "A `try`; the program's own text",
  *check(source) {
    for (const { call, api } of invocationsWith(source, 'parses')) {
      const [argument, base] = call.arguments ?? [];
      // With a base, nearly any text is a URL.
      if (!argument || (base && api.id === 'dom:URL')) continue;
      if (!comesFromOutside(source, argument) || isHandled(source, call)) continue;
      const reason = `${quote(call.expression)} throws on ${quote(argument)} when ${api.behaviour.fails}, and nothing here catches that.`;
      yield { at: call, score: SCORE.lead, reason };
    }
  },
});

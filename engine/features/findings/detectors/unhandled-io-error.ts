import ts from 'typescript';
import { isCall, isCaught } from '../../../semantics/flow/expressions';
import { behaviourOf, calledApi } from '../../../semantics/symbols/api';
import { literalText } from '../../../syntax/imports/specifiers';
import { callTaking, enclosingFunction, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE } from '../detector';
import { callsWith } from '../library-calls';

/** All that becomes of the emitter can be seen here, and none of it listens for errors. */
function isUnheard(source: Source, use: ts.Node): boolean {
  const node = withWrappers(use);
  const { parent } = node;
  if (ts.isVariableDeclaration(parent))
    return (
      scopesOf(source)
        .bindingOf(parent.name)
        ?.references.every((it) => isUnheard(source, it)) ?? false
    );
  const consumer = callTaking(node);
  if (consumer) return calledApi(source, consumer)?.id === 'node:Stream#pipe';
  if (!ts.isPropertyAccessExpression(parent)) return ts.isExpressionStatement(parent);
  const call = parent.parent;
  if (!isCall(call) || !behaviourOf(source, call).releasedBy) return true;
  const event = literalText(call.arguments[0]);
  return event !== undefined && event !== 'error' && isUnheard(source, call);
}

export const unhandledIoError = defineDetector({
  name: 'unhandled-io-error',
  tier: 'lead',
  pattern: 'unhandled_error',
  summary: 'A stream, socket, child process or file call can fail where nothing listens or catches.',
  leavesAlone: '`pipeline`; a stream that is handed on',
  *check(source) {
    for (const { call, api } of callsWith(source, 'emitsError')) {
      const reason = `Nothing listens for "error" on ${quote(call)}, so the process ends when ${api.behaviour.emitsError}.`;
      if (isUnheard(source, call)) yield { at: call, score: SCORE.lead, reason };
    }
    for (const { call, api } of callsWith(source, 'fails')) {
      const fn = api.library === 'node' && !api.behaviour.promise ? enclosingFunction(call) : undefined;
      const consumer = fn && callTaking(fn);
      const { runs, result } = (consumer && behaviourOf(source, consumer).callback) ?? {};
      if (!consumer || runs !== 'later' || result !== 'ignored' || isCaught(call)) continue;
      if (behaviourOf(source, consumer).callback?.awaitedFrom) continue;
      const reason = `${quote(call.expression)} throws when ${api.behaviour.fails}, and in a callback of ${quote(consumer.expression)} that ends the process.`;
      yield { at: call, score: SCORE.weakLead, reason, evidence: [[consumer, 'the callback is handed over here']] };
    }
  },
});

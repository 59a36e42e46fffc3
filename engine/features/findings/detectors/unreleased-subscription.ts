import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { contains, isCall, receiverOf, returnsOf } from '../../../semantics/flow/expressions';
import { apiOf, calledApi } from '../../../semantics/symbols/api';
import { enclosingFunction, isFunction, unwrap, type FunctionNode } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { defineDetector, quote, SCORE } from '../detector';
import { callsWith } from '../library-calls';

/** The first subscription that a function makes on something that outlives it, if the file undoes none of that kind. */
function lastingSubscription(source: Source, fn: FunctionNode): ts.CallExpression | undefined {
  const undone = new Set(callsWith(source, 'releases').map(({ api }) => api.id));
  return callsWith(source, 'releasedBy').find(({ call, api }) => {
    const receiver = receiverOf(call);
    const scope = receiver && flowOf(source).paths.of(receiver)?.root.binding?.scope;
    // Options may hold an abort signal, or ask for one call only.
    const hasOptions = !!call.arguments[2] && ts.isObjectLiteralExpression(call.arguments[2]);
    if (enclosingFunction(call) !== fn || hasOptions || (scope && contains(fn, scope))) return false;
    return !undone.has(api.named(api.behaviour.releasedBy)?.id ?? '');
  })?.call;
}

/** A method that a framework calls when it shows the component, such as React's `componentDidMount`. */
function isMount(source: Source, { name, parent }: ts.MethodDeclaration): boolean {
  const base = ts.isClassLike(parent) ? parent.heritageClauses?.[0]?.types[0]?.expression : undefined;
  return !!base && ts.isIdentifier(name) && !!apiOf(source, base)?.instance().member(name.text).behaviour.mounts;
}

export const unreleasedSubscription = defineDetector({
  name: 'unreleased-subscription',
  tier: 'firm',
  pattern: 'resource_leak',
  summary: 'A listener or timer is set up and never taken down.',
  details: 'Firm for a listener removed with a new function. Effects and components with no clean-up are leads.',
  leavesAlone: 'Abort signals; one-shot listeners',
  *check(source) {
    for (const { call } of callsWith(source, 'releases')) {
      const listener = call.arguments[1] && unwrap(call.arguments[1]);
      const isBound = listener && isCall(listener) && calledApi(source, listener)?.id === 'language:Function#bind';
      const reason = `${quote(call.expression)} is given a new function, which is not the one that was added, so the listener stays.`;
      if (listener && (isFunction(listener) || isBound)) yield { at: call, score: SCORE.firm, reason };
    }
    if (callsWith(source, 'releasedBy').length === 0) return;
    for (const { call: effect, api } of callsWith(source, 'callback')) {
      const fn = api.behaviour.callback?.result === 'cleanup' && effect.arguments[0] && unwrap(effect.arguments[0]);
      if (!fn || !isFunction(fn) || returnsOf(source, fn).some(({ value }) => value)) continue;
      const at = lastingSubscription(source, fn);
      if (!at) continue;
      const reason = `The effect returns no clean-up for ${quote(at.expression)}, so each run adds another and they outlive the component.`;
      yield { at, score: SCORE.strongLead, reason, evidence: [[effect, 'the effect']] };
    }
    for (const method of source.all<ts.MethodDeclaration>(ts.SyntaxKind.MethodDeclaration)) {
      const at = isMount(source, method) && lastingSubscription(source, method);
      if (at)
        yield {
          at,
          score: SCORE.lead,
          reason: `Nothing undoes ${quote(at.expression)}, so it outlives the component.`,
        };
    }
  },
});

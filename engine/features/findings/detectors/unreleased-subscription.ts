import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  calledName,
  callsNamed,
  contains,
  isCall,
  ownNodes,
  receiverOf,
  returnsOf,
} from '../../../semantics/flow/expressions';
import { isFunction, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { defineDetector, quote, SCORE } from '../detector';

const SUBSCRIBES = /^(?:addEventListener|addListener|on|subscribe|observe|setInterval|watch|listen|on[A-Z]\w+)$/;
const RELEASES =
  /\b(?:removeEventListener|removeListener|removeAllListeners|off|unsubscribe|disconnect|clearInterval|dispose|destroy|abort)\b/;
const MOUNTS = /^(?:componentDidMount|mounted|connectedCallback|ngOnInit)$/;

function subscriptionsIn(source: Source, fn: ts.Node): ts.CallExpression[] {
  return ownNodes<ts.CallExpression>(source, fn, ts.SyntaxKind.CallExpression).filter((call) => {
    const receiver = receiverOf(call);
    const scope = receiver && flowOf(source).paths.of(receiver)?.root.binding?.scope;
    const name = calledName(call);
    if (!SUBSCRIBES.test(name) || (scope && contains(fn, scope)) || (!receiver && name !== 'setInterval')) return false;
    if (/^on[A-Z]/.test(name) && !call.arguments.some(isFunction)) return false;
    return !/\b(?:signal|once)\b/.test(call.arguments[2]?.getText(source.tree) ?? '');
  });
}

export const unreleasedSubscription = defineDetector({
  name: 'unreleased-subscription',
  tier: 'firm',
  pattern: 'resource_leak',
  summary: 'A listener or timer is set up and never taken down.',
  details: 'Firm for a listener removed with a new function. Effects and components with no clean-up are leads.',
  leavesAlone: 'Abort signals; one-shot listeners',
  *check(source) {
    for (const effect of callsNamed(source, 'useEffect', 'useLayoutEffect')) {
      const fn = effect.arguments[0] && unwrap(effect.arguments[0]);
      if (
        !fn ||
        !isFunction(fn) ||
        returnsOf(source, fn).some(({ value }) => value) ||
        RELEASES.test(fn.getText(source.tree))
      )
        continue;
      for (const at of subscriptionsIn(source, fn).slice(0, 1)) {
        const reason = `The effect returns no clean-up for ${quote(at.expression)}, so each run adds another and they outlive the component.`;
        yield { at, score: SCORE.strongLead, reason, evidence: [[effect, 'the effect']] };
      }
    }
    for (const method of source.all<ts.MethodDeclaration>(ts.SyntaxKind.MethodDeclaration)) {
      if (!MOUNTS.test((method.name as ts.Identifier).text) || RELEASES.test(source.text)) continue;
      for (const at of subscriptionsIn(source, method).slice(0, 1))
        yield {
          at,
          score: SCORE.lead,
          reason: `Nothing in the component undoes ${quote(at.expression)}, so it outlives the component.`,
        };
    }
    for (const call of callsNamed(source, 'removeEventListener', 'removeListener', 'off')) {
      const listener = call.arguments.length >= 2 ? call.arguments[1] : undefined;
      if (!listener || !(isFunction(listener) || (isCall(listener) && calledName(listener) === 'bind'))) continue;
      const reason = `${quote(call.expression)} is given a new function, which is not the one that was added, so the listener stays.`;
      yield { at: call, score: SCORE.firm, reason };
    }
  },
});

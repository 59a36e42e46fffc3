import ts from 'typescript';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { isCall, isCaught, isLogical, seenThrough } from '../../../semantics/flow/expressions';
import { apiNamed, type Api } from '../../../semantics/libraries/api';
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
  if (ts.isAwaitExpression(value)) return comesFromOutside(source, value.expression);
  const { input, stored, readsBody } = isCall(value)
    ? behaviourOf(source, value)
    : (apiOf(source, value)?.behaviour ?? {});
  if (input || stored || readsBody) return true;
  const root = ts.isPropertyAccessExpression(value) ? unwrap(value.expression) : value;
  const binding = scopesOf(source).bindingOf(root);
  const call = binding?.kind === 'parameter' ? callTaking(binding.scope) : undefined;
  return !!call && !!behaviourOf(source, call).releasedBy;
}

/** The text is a parameter or a field of a record, so that no code here has given it its form. */
function isData(source: Source, api: Api, expression: ts.Expression): boolean {
  const value = seenThrough(source, expression);
  if (isLogical(value)) return isData(source, api, value.left);
  const path = flowOf(source).paths.of(value);
  if (!path || isCall(value) || apiOf(source, value)?.described || isRequestField(path)) return false;
  // JSON in a field is nearly always what the program itself has stored there.
  if (api.behaviour.json && path.parent) return false;
  const { binding, kind } = path.root;
  // What a module declares at its top is configuration, which fails at once or never.
  return (
    kind === 'this' || (!!binding && binding.scope !== source.tree && (binding.kind === 'parameter' || !!path.parent))
  );
}

/** The platform has checked the address of a request. Where no type says so, its other members show what it is. */
function isRequestField({ parent, name }: AccessPath): boolean {
  const request = apiNamed('dom:Request#');
  const others = [...(parent?.children?.keys() ?? [])];
  return request.member(name).described && others.every((each) => request.member(each).described);
}

/** The parts of an argument that decide whether it parses. Any part of a pattern can break it. */
function partsOf(source: Source, api: Api, argument: ts.Expression): ts.Expression[] {
  const value = seenThrough(source, argument);
  const isPattern = api.id === 'language:RegExp' && ts.isTemplateExpression(value);
  return isPattern ? value.templateSpans.map(({ expression }) => expression) : [argument];
}

export const unguardedParse = defineDetector({
  name: 'unguarded-parse',
  tier: 'lead',
  pattern: 'unhandled_error',
  summary: 'Text that the code did not make is parsed by a function that throws, and nothing catches it.',
  details:
    'Examples are `JSON.parse`, `new URL` and `new RegExp`, on a request, a message, a stored item, a parameter or, except for JSON, a field.',
  leavesAlone: "A `try`; the program's own text; a request's address",
  *check(source) {
    const reported = new Set<string>();
    for (const { call, api } of invocationsWith(source, 'parses')) {
      const [argument, base] = call.arguments ?? [];
      // With a base, nearly any text is a URL.
      if (!argument || (base && api.id === 'dom:URL') || isHandled(source, call)) continue;
      const parts = partsOf(source, api, argument);
      const input = parts.find((part) => comesFromOutside(source, part));
      const text =
        input ?? (api.id === 'language:BigInt' ? undefined : parts.find((part) => isData(source, api, part)));
      const place = `${enclosingFunction(call)?.pos} ${api.id}`;
      if (!text || (!input && reported.has(place))) continue;
      reported.add(place);
      const reason = `${quote(call.expression)} throws on ${quote(text)} when ${api.behaviour.fails}, and nothing here catches that.`;
      yield { at: call, score: input ? SCORE.lead : SCORE.weakLead, reason };
    }
  },
});

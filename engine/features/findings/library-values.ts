import ts from 'typescript';
import type { AccessPath } from '../../semantics/flow/access-paths';
import { flowOf } from '../../semantics/flow/build-cfg';
import { seenThrough } from '../../semantics/flow/expressions';
import type { Sinks } from '../../semantics/flow/nullness';
import { isAsserted, mayBeKnown, sinksOfResult } from '../../semantics/flow/results';
import { apiNamed, type Api } from '../../semantics/libraries/api';
import { apiOf, behaviourOf, calledApi } from '../../semantics/symbols/api';
import { callTaking, isFunction, withWrappers } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { crashReports, subjectOf, usedIn } from './crash-reports';
import { SCORE, type Report } from './detector';
import { memberValues, sinksOfMember } from './member-values';

/** A value that a library file says can be missing, and that is used unchecked. */
export interface LibraryValue {
  /** The call, the member, or the element of a pattern. */
  node: ts.Node;
  api: Api;
  sinks: Sinks;
  /** Only the shape of the code suggests the API, which can make no more than a lead. */
  guessed: boolean;
  /** A `search` of a store, a list or a text; an `entry` of a collection; or a value that the `platform` hands over. */
  kind: 'search' | 'entry' | 'platform';
}

function kindOf({ library, behaviour: { promise, callback, returns } }: Api): LibraryValue['kind'] {
  if (library !== 'language') return promise ? 'search' : 'platform';
  return (callback ?? returns) ? 'search' : 'entry';
}

/** `JSON.parse(null)` is null, so parsing a stored item only moves the crash. */
function throughParsing(source: Source, call: ts.CallExpression, { behaviour }: Api): ts.CallExpression {
  const consumer = behaviour.nullable === 'null' ? callTaking(call) : undefined;
  return consumer && calledApi(source, consumer)?.id === 'language:JSON.parse' ? consumer : call;
}

/** The first of several parameters is where a handler that is registered in another file gets its request. */
function asRequest(path: AccessPath | undefined): Api | undefined {
  if (path?.kind === 'member') return asRequest(path.parent)?.member(path.name);
  const handler = path?.binding?.kind === 'parameter' ? path.binding.scope : undefined;
  const [first, second] = handler && isFunction(handler) ? handler.parameters : [];
  return second && !first?.type && first?.name === path?.binding?.declarations[0]
    ? apiNamed('express:Request#')
    : undefined;
}

/** The API of a member that is read, destructured or called. */
export function apiOfMember(source: Source, from: ts.Expression, key: string): [Api | undefined, guessed: boolean] {
  if (!key || key in Object.prototype) return [undefined, false];
  const holder = apiOf(source, from);
  // Identity ignores the order of writes, so a variable that is assigned again may hold something else by now.
  const isReassigned = (flowOf(source).paths.of(from)?.root.writes?.length ?? 0) > 1;
  if (holder) return [holder.member(key), isReassigned && holder.behaviour.input === true];
  return [asRequest(flowOf(source).paths.of(seenThrough(source, from)))?.member(key), true];
}

/** The author knows more than the library does: by an assertion, or by an earlier look at the same place. */
export function isVouchedFor(source: Source, node: ts.Node, sinks: Sinks): boolean {
  const used = usedIn(sinks);
  const at = flowOf(source).consumers.get(node) ?? (sinks.dereference ?? sinks.escapes?.[0])?.at;
  return (
    isAsserted(node) ||
    (!!used && isAsserted(used)) ||
    (!!at && !ts.isBindingElement(node) && mayBeKnown(source, node as ts.Expression, at))
  );
}

export const libraryValues = perSource((source): LibraryValue[] => {
  const values: LibraryValue[] = [];
  const add = (node: ts.Node, api: Api, sinks: Sinks, guessed = false): void => {
    if (usedIn(sinks)) values.push({ node, api, sinks, guessed, kind: kindOf(api) });
  };
  for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
    const { nullable, promise } = behaviourOf(source, call);
    const api = nullable && calledApi(source, call);
    if (api && !api.isAnyMember && (!promise || ts.isAwaitExpression(withWrappers(call).parent)))
      add(call, api, sinksOfResult(source, throughParsing(source, call, api), nullable));
  }
  for (const { node, from, key } of memberValues(source)) {
    const [api, guessed] = apiOfMember(source, from, key);
    // On a method, `nullable` is about its result.
    if (api?.behaviour.nullable && !api.behaviour.returns && !api.behaviour.promise && api.library !== 'language')
      add(node, api, sinksOfMember(source, node, api.behaviour.nullable), guessed);
  }
  return values;
});

/** `score` is for a value that nothing vouches for. */
export function libraryReports(source: Source, { node, api, sinks, guessed }: LibraryValue, score: number): Report[] {
  const { nullable = 'missing', when = 'there is none' } = api.behaviour;
  const vouched = isVouchedFor(source, node, sinks);
  // An assertion only silences the compiler, so that it still leaves a lead.
  if (vouched && !isAsserted(node) && !isAsserted(usedIn(sinks) ?? node)) return [];
  return crashReports(source, sinks, {
    score: Math.min(score, vouched ? SCORE.weakLead : guessed ? SCORE.lead : score),
    because: `${subjectOf(sinks, node)} is ${nullable} when ${when}`,
    evidence: [[node, `the value comes from here, and is ${nullable} when ${when}`]],
  });
}

import ts from 'typescript';
import { append } from '../../base/multimap';
import { calledName } from '../../semantics/flow/expressions';
import { namesWith, type Api } from '../../semantics/libraries/api';
import type { Behaviour } from '../../semantics/libraries/library';
import { calledApi, type Invocation } from '../../semantics/symbols/api';
import { referenceTo } from '../../semantics/symbols/extract/reference';
import { perSource, type Source } from '../../syntax/parse';
import type { Condition } from './claims';

/** How a detector finds the calls of library APIs: by what they do. */

export interface LibraryCall<Call = Invocation> {
  call: Call;
  api: Api;
}

const callsByFact = perSource((source) => {
  const calls = new Map<string, LibraryCall[]>();
  for (const kind of [ts.SyntaxKind.CallExpression, ts.SyntaxKind.NewExpression] as const)
    for (const call of source.all<Invocation>(kind)) {
      const api = calledApi(source, call);
      for (const fact in api?.behaviour) append(calls, fact, { call, api });
    }
  return calls;
});

/** The calls and `new`s of the APIs that have a fact, as far as this file shows. */
export const invocationsWith = (source: Source, fact: keyof Behaviour): readonly LibraryCall[] =>
  callsByFact(source).get(fact) ?? [];

export const callsWith = (source: Source, fact: keyof Behaviour): LibraryCall<ts.CallExpression>[] =>
  invocationsWith(source, fact).filter((it): it is LibraryCall<ts.CallExpression> => ts.isCallExpression(it.call));

/** What must hold for a call to be of an API with a fact: nothing if this file shows it. Undefined if it cannot be. */
export function ifApi(source: Source, call: ts.CallExpression, fact: keyof Behaviour): Condition[] | undefined {
  const api = calledApi(source, call);
  if (api) return api.behaviour[fact] === undefined ? undefined : [];
  // The name proves nothing. It only saves asking other files about every call.
  if (!namesWith(fact).has(calledName(call))) return undefined;
  return [{ kind: 'api', reference: referenceTo(call.expression), fact }];
}

import ts from 'typescript';
import { NodeTable } from '../../syntax/node-table';
import { isFunction, unwrap } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { moduleApi, recognisedMethod, type Api } from '../libraries/api';
import type { Behaviour } from '../libraries/library';
import type { Resolution } from '../modules/resolver';
import { soleApi } from './calls/apis';
import { Evaluator } from './calls/evaluator';
import { Module } from './calls/module';
import type { ProjectView } from './calls/project-view';
import { isCallable, isEntity, NOTHING, type Values } from './calls/values';
import { symbolsOf } from './extract/extract';
import type { TermId } from './extract/facts';

/** API identity where one file decides it. It is the call graph's evaluator, in a project of this file alone. */

export type Invocation = ts.CallExpression | ts.NewExpression;

const NO_OTHER_FILES: ProjectView = {
  module: () => undefined,
  extenders: () => [],
  globalExtenders: () => [],
  passers: () => [],
  passed: () => [],
  providers: () => ({ modules: [], foreign: false, unreadable: true, steps: 0, hops: 1 }),
};

/** A specifier that no library file knows may be an alias for a file of the project. */
const ELSEWHERE: Resolution = { reason: 'It is not this file.', doubtful: true };

const evaluationOf = perSource((source) => {
  const { facts, termOf } = symbolsOf(source);
  const targets = new Map<TermId, Resolution>();
  facts.terms.forEach((term, id) => {
    if ((term[0] === 'import' || term[0] === 'require') && !moduleApi(term[1]).described) targets.set(id, ELSEWHERE);
  });
  const module = new Module({ path: '', test: false, partial: false }, facts, targets);
  const run = new Evaluator(NO_OTHER_FILES, undefined, 0);
  const valuesOf = (node: ts.Expression): Values =>
    run.ask(() => run.settle(run.evaluate(module, termOf(node))), NOTHING);
  return { run, valuesOf, called: new NodeTable<Api | null>(source) };
});

/** The API that an expression is, such as `express:Request#query.q`. Undefined where this file alone cannot tell. */
export function apiOf(source: Source, expression: ts.Expression): Api | undefined {
  const { run, valuesOf } = evaluationOf(source);
  return soleApi(run, valuesOf(expression));
}

function hasKind(argument: ts.Expression | undefined, kind: Behaviour['recognisedBy'], source: Source): boolean {
  const node = argument && unwrap(argument);
  if (!node || kind === 'anything') return kind === 'anything';
  if (kind === 'this') return node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.NullKeyword;
  if (kind === 'number') return ts.isNumericLiteral(node);
  if (kind === 'function') return isFunction(node) || evaluationOf(source).valuesOf(node).some(isCallable);
  if (kind === 'string') return ts.isStringLiteralLike(node) || ts.isTemplateExpression(node);
  return apiOf(source, node)?.id === 'language:RegExp#';
}

function identify(source: Source, call: Invocation): Api | undefined {
  const { run, valuesOf } = evaluationOf(source);
  const callee = unwrap(call.expression);
  const values = valuesOf(call.expression);
  const api = soleApi(run, values);
  if (api?.described || values.some(isEntity) || !ts.isPropertyAccessExpression(callee)) return api;
  const method = recognisedMethod(callee.name.text);
  if (method && hasKind(call.arguments?.[0], method.behaviour.recognisedBy, source)) return method;
  // A chain goes on from what was recognised.
  const receiver = api ? undefined : unwrap(callee.expression);
  const before = receiver && ts.isCallExpression(receiver) ? calledApi(source, receiver) : undefined;
  return before && !before.behaviour.promise ? before.named(before.behaviour.returns)?.member(callee.name.text) : api;
}

/** The API that a call or a `new` runs. Where this is undefined, `Lookup.apis` may know it from other files. */
export function calledApi(source: Source, call: Invocation): Api | undefined {
  const { called } = evaluationOf(source);
  let api = called.get(call);
  if (api === undefined) called.set(call, (api = identify(source, call) ?? null));
  return api ?? undefined;
}

const UNKNOWN_BEHAVIOUR: Behaviour = {};

/** What a call does, by the library files. Empty for a function of the project, and for one that is unknown here. */
export const behaviourOf = (source: Source, call: Invocation): Behaviour =>
  calledApi(source, call)?.behaviour ?? UNKNOWN_BEHAVIOUR;

import ts from 'typescript';
import { functionName, identify } from '../../syntax/function-names';
import { enclosingFunction, withWrappers, type FunctionNode } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import { writtenSignature } from '../../syntax/signature';
import { flowOf } from '../flow/build-cfg';
import { isCall } from '../flow/expressions';
import { behaviourOf } from '../symbols/api';
import { calleeOf, summarized } from './callee-refs';
import { addResults } from './nullability';
import { addParameters } from './parameters';
import { addFailures } from './promises';
import type { Cfg } from '../flow/cfg';
import type { FunctionSummary } from './summary';

/** The functions that read `arguments`, and so take more than their parameters say. */
const variadic = perSource((source) => {
  const holders = new Set<ts.Node | undefined>();
  for (const use of scopesOf(source).free.get('arguments') ?? []) {
    let holder = enclosingFunction(use);
    while (holder && ts.isArrowFunction(holder)) holder = enclosingFunction(holder);
    holders.add(holder);
  }
  return holders;
});

function addEnding(
  source: Source,
  fn: FunctionNode,
  statements: readonly ts.Statement[],
  summary: FunctionSummary,
): void {
  const last = statements.at(-1);
  const call = last && ts.isExpressionStatement(last) && isCall(last.expression) ? last.expression : undefined;
  // A constructor, or a placeholder for an override: its own lack of a result says nothing of the call's.
  const isStub =
    !last || ts.isConstructorDeclaration(fn) || (statements.length === 1 && !!call && !!behaviourOf(source, call).logs);
  if (!isStub) summary.void = true;
  const callee =
    call &&
    !flowOf(source)
      .cfgs.get(fn)
      ?.exits.some(({ kind }) => kind === 'return')
      ? calleeOf(source, call)
      : undefined;
  if (call && callee !== undefined) summary.endsIn = [callee, source.lineOf(call)];
}

function summarize(source: Source, fn: FunctionNode, cfg: Cfg): FunctionSummary {
  const summary: FunctionSummary = identify(source, functionName(fn) ?? { name: '', at: fn });
  const { async, generator, returns: type } = writtenSignature(source, fn);
  const { parent } = withWrappers(fn);
  // A generator runs nothing when it is called, an accessor is not called, and a wrapper may change everything.
  if (generator || ts.isAccessor(fn) || (isCall(parent) && !behaviourOf(source, parent).wraps)) return summary;
  if (async || type?.awaited) summary.promise = true;
  const returns = cfg.exits.filter(({ kind }) => kind === 'return');
  if ((returns.length === 0 && !cfg.end) || (type?.awaited ?? type)?.alternatives[0] === 'never')
    summary.neverReturns = true;
  else if (returns.some(({ value }) => value)) addResults(source, fn, cfg, summary);
  else if (fn.body && ts.isBlock(fn.body)) addEnding(source, fn, fn.body.statements, summary);
  if (cfg.nodes.some(({ kind, ast }) => kind === 'call' && isCall(ast) && behaviourOf(source, ast).exits))
    summary.mayExit = true;
  // A method that only throws is there to be overridden.
  if (!summary.neverReturns || !ts.isMethodDeclaration(fn)) addFailures(source, cfg, summary);
  if (!variadic(source).has(fn)) addParameters(source, fn, cfg, summary);
  return summary;
}

export const summariesOf = perSource((source): FunctionSummary[] => {
  const { cfgs } = flowOf(source);
  return [...summarized(source).keys()].map((fn) => summarize(source, fn as FunctionNode, cfgs.get(fn) as Cfg));
});

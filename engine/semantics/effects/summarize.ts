import ts from 'typescript';
import { functionName, identify } from '../../syntax/function-names';
import { unwrap, withWrappers, type FunctionNode } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import { valueParameters, writtenSignature } from '../../syntax/signature';
import { flowOf } from '../flow/build-cfg';
import { nullabilityOf } from './nullability';
import {
  calledName,
  isAccess,
  isCall,
  isCaught,
  lastName,
  ownNodes,
  receiverOf,
  returnsOf,
  within,
} from '../flow/expressions';
import type { AccessPath } from '../flow/access-paths';
import { findSinks } from '../flow/nullness';
import type { Cfg, CfgNode } from '../flow/cfg';
import { calleeOf, summarized } from './callee-refs';
import type { CallSite, FunctionSummary } from './summary';

export { calleeOf };

export const PROMISE_MEMBER =
  /^(?:then|catch|finally|constructor|toString|cancel|abort|done|fail|always|spread|tap|nodeify|asCallback|timeout|)$/;

export function isPlainlyPromise(value: ts.Expression | undefined): boolean {
  if (value && ts.isNewExpression(value)) return calledName(value) === 'Promise';
  if (!value || !isCall(value)) return false;
  const receiver = receiverOf(value);
  if (!receiver) return calledName(value) === 'fetch' || value.expression.kind === ts.SyntaxKind.ImportKeyword;
  const name = calledName(value);
  return (
    name === 'then' || (lastName(receiver) === 'Promise' && /^(?:all|allSettled|race|any|resolve|reject)$/.test(name))
  );
}

/** The first place where an async function can reject. */
export function rejectionIn(source: Source, fn: FunctionNode): ts.Node | undefined {
  const handled = ({ expression }: ts.AwaitExpression): boolean => {
    const awaited = unwrap(expression);
    if (ts.isNewExpression(awaited)) return !/\brej/.test(awaited.getText(source.tree));
    return (
      isCall(awaited) && /^(?:catch|allSettled|sleep|delay|wait|setTimeout|nextTick|tick)$/.test(calledName(awaited))
    );
  };
  const awaits = ownNodes<ts.AwaitExpression>(source, fn, ts.SyntaxKind.AwaitExpression).filter(
    (node) => !handled(node),
  );
  return [...awaits, ...ownNodes(source, fn, ts.SyntaxKind.ThrowStatement)].find((node) => !isCaught(node));
}

/** Another argument can make the function leave before it needs this one, as when a mode says that it is not wanted. */
function dependsOnOthers(use: CfgNode, parameter: AccessPath): boolean {
  for (let cfgNode = use.dominator; cfgNode; cfgNode = cfgNode.dominator) {
    const { root } = cfgNode.path ?? {};
    if (cfgNode.kind === 'test' && cfgNode.value && root !== parameter && root?.binding?.kind === 'parameter')
      return true;
  }
  return false;
}

function addParameters(source: Source, fn: FunctionNode, cfg: Cfg, summary: FunctionSummary): void {
  const { paths } = flowOf(source);
  const parameters = valueParameters(fn);
  if (!parameters.at(-1)?.dotDotDotToken && cfg.nodes.length > 1) summary.takes = parameters.length;
  parameters.forEach(({ name, initializer, dotDotDotToken }, index) => {
    if (dotDotDotToken) return;
    if (name.kind !== ts.SyntaxKind.Identifier) {
      const entry: [number, number, string] = [index, source.lineOf(name), `parameter ${index + 1}`];
      if (!initializer) (summary.dereferences ??= []).push(entry);
      return void (summary.reads ??= []).push(entry);
    }
    const path = paths.ofName(name);
    if (index === parameters.length - 1 && path.calls > 0) summary.callsLast = true;
    if (!path.dereferences || !cfg.nodes[0]) return;
    const { dereference } = initializer ? {} : findSinks(source, cfg.nodes[0], path);
    if (dereference?.certain && !dependsOnOthers(dereference.at, path))
      (summary.dereferences ??= []).push([index, source.lineOf(dereference.at.ast), `\`${name.text}\``]);
    const awaited = path.binding?.references.some((use) => {
      const { parent } = withWrappers(use);
      return (
        ts.isAwaitExpression(parent) || (isAccess(parent) && parent.expression === use && lastName(parent) === 'then')
      );
    });
    const read = path.dereferences.find(
      ({ ast: node }) => !isAccess(node.parent) || !PROMISE_MEMBER.test(lastName(node.parent)),
    );
    if (read && !awaited && !path.writes)
      (summary.reads ??= []).push([index, source.lineOf(read.ast), `\`${name.text}\``]);
  });
}

/** A constructor, or a placeholder for an override: its own lack of a return value says nothing of the call's result. */
function isStub(fn: FunctionNode): boolean {
  const [first, second] = (fn.body as ts.Block).statements;
  const complains = !!first && !second && /^(?:\w+\.)?(?:warn|error)\b/.test(first.getText());
  return !first || complains || ts.isConstructorDeclaration(fn);
}

function summarize(source: Source, fn: FunctionNode, cfg: Cfg): FunctionSummary {
  const summary: FunctionSummary = identify(source, functionName(fn) ?? { name: '', at: fn });
  const { async, generator, returns: type } = writtenSignature(source, fn);
  // A generator runs nothing when it is called, an accessor is not called, and a wrapper may change everything.
  const wrapped =
    isCall(withWrappers(fn).parent) && calledName(withWrappers(fn).parent as ts.CallExpression) !== 'useCallback';
  if (generator || ts.isAccessor(fn) || wrapped) return summary;
  const returns = returnsOf(source, fn);
  const sitesOf = (values: readonly (ts.Expression | undefined)[]): CallSite[] =>
    values.flatMap((value): CallSite[] => {
      const call = value && ts.isAwaitExpression(value) ? unwrap(value.expression) : value;
      const callee = call && isCall(call) ? calleeOf(source, call) : undefined;
      return call && callee !== undefined ? [[callee, source.lineOf(call)]] : [];
    });
  const values = returns.map(({ value }) => value);
  const always = !cfg.fallsOff && returns.length > 0;
  const returned = sitesOf(values);
  if (returned.length > 0) summary.returned = returned.map(([callee, line]) => [callee, line, true]);
  if (async || type?.awaited || (always && values.every(isPlainlyPromise))) {
    summary.promise = true;
    const rejection = async ? rejectionIn(source, fn) : undefined;
    const handedOn = returns.find(
      ({ value }) => value && (isCall(value) || !async) && !/\.catch\(/.test(value.getText(source.tree)),
    );
    if (rejection ?? handedOn) summary.throws = source.lineOf(rejection ?? handedOn?.at ?? fn);
  } else if (always && returned.length + values.filter(isPlainlyPromise).length >= values.length)
    summary.forwards = true;
  if (!cfg.returns && !cfg.fallsOff) summary.neverReturns = true;
  else if (!returns.some(({ value }) => value)) summary.void = !isStub(fn) || undefined;
  else summary.nullable = nullabilityOf(source, fn, cfg, returns);
  const usesArguments =
    scopesOf(source).free.has('arguments') &&
    within<ts.Identifier>(source, fn, ts.SyntaxKind.Identifier).some(({ text }) => text === 'arguments');
  if (!usesArguments) addParameters(source, fn, cfg, summary);
  return summary;
}

export const summariesOf = perSource((source): FunctionSummary[] => {
  const { cfgs } = flowOf(source);
  return [...summarized(source).keys()].map((fn) => summarize(source, fn as FunctionNode, cfgs.get(fn) as Cfg));
});

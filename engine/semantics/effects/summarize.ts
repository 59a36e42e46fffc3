import ts from 'typescript';
import { functionName, identify } from '../../syntax/function-names';
import { isFunction, unwrap, withWrappers, type FunctionNode } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import { valueParameters, writtenSignature } from '../../syntax/signature';
import { flowOf } from '../flow/build-cfg';
import { localFunction } from '../flow/callees';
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
import { referenceTo } from '../symbols/extract/reference';
import type { CalleeRef, FunctionSummary } from './summary';

/** On a receiver that is not plainly the project's, these are taken for the methods of arrays, strings and promises. */
const BUILT_IN_METHODS = new Set(
  [Array, String, Number, Promise, RegExp, Function, Date, Object].flatMap(({ prototype }) =>
    Object.getOwnPropertyNames(prototype),
  ),
);

export const PROMISE_MEMBER =
  /^(?:then|catch|finally|constructor|toString|cancel|abort|done|fail|always|spread|tap|nodeify|asCallback|timeout|)$/;

/** The functions that have a summary, each with its place in the list. */
const summarized = perSource((source) => {
  const places = new Map<ts.Node, number>();
  for (const node of flowOf(source).cfgs.keys()) {
    const name = isFunction(node) ? functionName(node) : undefined;
    if (name && !name.callback) places.set(node, places.size);
  }
  return places;
});

/** Undefined where the callee cannot be one of the project's functions. */
export function calleeOf(source: Source, call: ts.CallExpression): CalleeRef | undefined {
  const callee = unwrap(call.expression);
  const local = localFunction(source, callee);
  if (local) return summarized(source).get(local);
  let root = callee;
  while (isAccess(root)) root = unwrap(root.expression);
  const binding = scopesOf(source).bindingOf(root);
  if (root.kind === ts.SyntaxKind.Identifier && !binding && !/^(?:exports|module)$/.test(lastName(root)))
    return undefined;
  const receiver = receiverOf(call);
  const method = calledName(call);
  if (!receiver) return binding && binding.kind !== 'parameter' ? [referenceTo(callee), method] : undefined;
  if (BUILT_IN_METHODS.has(method) && method !== 'find' && (binding?.kind !== 'import' || receiver !== root))
    return undefined;
  // Only a field or a parameter can hold an instance that the graph cannot trace.
  const injected =
    root.kind === ts.SyntaxKind.ThisKeyword ? receiver !== root : binding?.kind === 'parameter' && receiver === root;
  return injected && !source.typed ? [referenceTo(callee), method, lastName(receiver)] : [referenceTo(callee), method];
}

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
  const { async, generator } = writtenSignature(source, fn);
  // A generator runs nothing when it is called, an accessor is not called, and a wrapper may change everything.
  const wrapped =
    isCall(withWrappers(fn).parent) && calledName(withWrappers(fn).parent as ts.CallExpression) !== 'useCallback';
  if (generator || ts.isAccessor(fn) || wrapped) return summary;
  const returns = returnsOf(source, fn);
  if (async || (!cfg.fallsOff && returns.length > 0 && returns.every(({ value }) => isPlainlyPromise(value)))) {
    summary.promise = true;
    const rejection = async ? rejectionIn(source, fn) : undefined;
    const handedOn = returns.find(
      ({ value }) => value && (isCall(value) || !async) && !/\.catch\(/.test(value.getText(source.tree)),
    );
    if (rejection ?? handedOn) summary.rejects = source.lineOf(rejection ?? handedOn?.at ?? fn);
  }
  const [only] = returns;
  const forwarded = only?.value && ts.isAwaitExpression(only.value) ? unwrap(only.value.expression) : only?.value;
  if (returns.length === 1 && !cfg.fallsOff && forwarded && isCall(forwarded))
    summary.forwards = calleeOf(source, forwarded);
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

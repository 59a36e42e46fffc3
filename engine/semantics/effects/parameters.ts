import ts from 'typescript';
import { withWrappers, type FunctionNode } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { valueParameters, writtenSignature } from '../../syntax/signature';
import { flowOf } from '../flow/build-cfg';
import { isStatement } from '../flow/calls';
import { admitsMissing, controlsOf, dominates, type Cfg, type CfgNode } from '../flow/cfg';
import { isPromiseMember } from '../flow/chains';
import { readsOf } from '../flow/correlation';
import { isAccess, isCall, lastName, receiverOf } from '../flow/expressions';
import { findSinks, type Sink } from '../flow/nullness';
import { calleeOf } from './callee-refs';
import type { AccessPath } from '../flow/access-paths';
import type { FunctionSummary, ParameterUse } from './summary';

const MAX_CONTROLS = 8;

/** A member that a promise or any object has, so that using it says nothing of a missing `await`. */
function suitsPromise(use: ts.Node): boolean {
  const { parent } = withWrappers(use);
  const name = isAccess(parent) ? lastName(parent) : undefined;
  return name !== undefined && (!name || name in Object.prototype || isPromiseMember(name));
}

function isAwaited(use: ts.Node): boolean {
  const { parent } = withWrappers(use);
  return ts.isAwaitExpression(parent) || (isAccess(parent) && parent.expression === use && lastName(parent) === 'then');
}

/** No other argument, and no function that might check the value, can keep it from this place. */
function isUnavoidable(source: Source, { certain, direct, passed, at }: Sink): boolean {
  if (!certain || passed.some(({ call: { ast } }) => isCall(ast) && isStatement(ast) && !receiverOf(ast))) return false;
  // A later parameter's default runs only where that argument is left out.
  if (ts.findAncestor(at.ast, (outer) => (outer === at.cfg.ast ? 'quit' : ts.isParameter(outer)))) return false;
  const asksArguments = (test: ts.Node): boolean =>
    [...readsOf(source, test).all].some(({ binding }) => binding?.kind === 'parameter');
  // A mode that says that this argument is not wanted is a comparison, or another that is given, such as an error.
  const isMode = ({ predicate, path }: CfgNode): boolean =>
    !!predicate?.key || !!path?.tests?.some((branch) => admitsMissing(branch) && dominates(branch, at));
  return direct || !controlsOf(at, MAX_CONTROLS).some(({ test }) => isMode(test) && asksArguments(test.ast));
}

/** The paths that decide whether the function throws. */
function checkedPaths(source: Source, cfg: Cfg): Set<AccessPath> {
  const controls = cfg.exits.flatMap((exit) => (exit.kind === 'throw' ? controlsOf(exit, MAX_CONTROLS) : []));
  return new Set(controls.flatMap(({ test }) => [...readsOf(source, test.ast).all]));
}

/** Adds what a function does with each parameter. */
export function addParameters(source: Source, fn: FunctionNode, cfg: Cfg, summary: FunctionSummary): void {
  const { paths } = flowOf(source);
  const parameters = valueParameters(fn);
  const [start] = cfg.nodes;
  const isEmpty = !!fn.body && ts.isBlock(fn.body) && fn.body.statements.length === 0;
  if (!parameters.at(-1)?.dotDotDotToken && !isEmpty) summary.takes = parameters.length;
  if (!start || parameters.length === 0) return;
  const asserted = writtenSignature(source, fn).returns?.predicate;
  const checked = checkedPaths(source, cfg);
  parameters.forEach(({ name, initializer, dotDotDotToken }, index) => {
    if (dotDotDotToken) return;
    if (!ts.isIdentifier(name)) {
      const entry: ParameterUse = [index, source.lineOf(name), `parameter ${index + 1}`];
      if (!initializer) (summary.dereferences ??= []).push(entry);
      return void (summary.reads ??= []).push(entry);
    }
    const path = paths.ofName(name);
    if (index === parameters.length - 1 && path.calls > 0) summary.callsLast = true;
    const { dereference, escapes = [] } = initializer ? {} : findSinks(source, start, path);
    if (dereference && isUnavoidable(source, dereference))
      (summary.dereferences ??= []).push([index, source.lineOf(dereference.at.ast), `\`${name.text}\``]);
    else if (checked.has(path) || (asserted?.asserts && asserted.parameter === name.text))
      (summary.checks ??= []).push(index);
    else
      for (const escape of escapes) {
        const callee = isUnavoidable(source, escape) ? calleeOf(source, escape.call) : undefined;
        if (callee !== undefined)
          (summary.passes ??= []).push([index, escape.index, [callee, source.lineOf(escape.call)]]);
      }
    const read = path.writes ? undefined : path.dereferences?.find(({ ast }) => !suitsPromise(ast));
    if (read && !path.binding?.references.some(isAwaited))
      (summary.reads ??= []).push([index, source.lineOf(read.ast), `\`${name.text}\``]);
  });
}

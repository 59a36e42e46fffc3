import ts from 'typescript';
import { calleeOf } from '../../semantics/effects/callee-refs';
import { RECORD_SEARCHES } from '../../semantics/effects/library-summaries';
import type { AccessPath } from '../../semantics/flow/access-paths';
import { dominates, nodesBefore, type CfgNode } from '../../semantics/flow/cfg';
import { calledName, isCall, isLogical, operatorOf } from '../../semantics/flow/expressions';
import { calledApi } from '../../semantics/symbols/api';
import { isTransparent, unwrap } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { writtenSignature } from '../../syntax/signature';
import { ifCallee } from './callee-claims';
import type { Condition } from './claims';

/** What a test for a missing value says of its author's belief, and what else shows where that value comes from. */

/** `a === undefined || a === ''`: each side is a test of the one value. */
const asksOnlyOf = (path: AccessPath | undefined, node: ts.Node): boolean =>
  isLogical(node) && [node.left, node.right].every((side) => path?.tests?.some(({ ast }) => ast === unwrap(side)));

/** The branch of an `if` that is there for the case that this test finds the value missing, and for no other. */
export function handlerOf({ ast, holds, predicate, path }: CfgNode): ts.Statement | undefined {
  let truth = holds !== predicate?.negated;
  for (let node = ast; ; node = node.parent) {
    const { parent } = node;
    if (ts.isIfStatement(parent)) {
      const branch = truth ? parent.thenStatement : parent.elseStatement;
      return branch && !ts.isEmptyStatement(branch) && !(ts.isBlock(branch) && branch.statements.length === 0)
        ? branch
        : undefined;
    }
    const narrows = truth ? ts.SyntaxKind.AmpersandAmpersandToken : ts.SyntaxKind.BarBarToken;
    if (ts.isPrefixUnaryExpression(parent)) truth = !truth;
    else if (!isTransparent(parent) && operatorOf(parent) !== narrows && !asksOnlyOf(path, parent)) return undefined;
  }
}

/** The write that gives a path the value that it has at a node, if only one can. */
export function soleWrite(path: AccessPath, at: CfgNode): CfgNode | undefined {
  const [write] = nodesBefore(path.writes, at, 1);
  return write && dominates(write, at, true) ? write : undefined;
}

/** The call whose result, awaited or not, a write stores. */
export function storedCall(write: CfgNode | undefined): ts.CallExpression | undefined {
  const value = write?.value && ts.isAwaitExpression(write.value) ? unwrap(write.value.expression) : write?.value;
  return value && isCall(value) ? value : undefined;
}

/**
 * What must hold for a call whose result has a branch for being missing to really give nothing. Undefined if it cannot.
 * In JavaScript the author's word is enough. In TypeScript the compiler has accepted the use, so the callee must show it.
 */
export function ifGivesNothing(source: Source, call: ts.CallExpression): Condition[] | undefined {
  const api = calledApi(source, call);
  if (api?.described) return (api.behaviour.nullable ?? api.behaviour.json) && [];
  if (!source.typed && calleeOf(source, call) === undefined) return [];
  const awaited = ts.isAwaitExpression(call.parent) || undefined;
  const isSearch = source.typed && RECORD_SEARCHES.has(calledName(call));
  const condition = ifCallee(
    source,
    call,
    isSearch ? { kind: 'misses' } : source.typed ? { kind: 'nullable', awaited } : { kind: 'fallible' },
  );
  return condition && [condition];
}

/** A parameter whose written type has no room for the missing value. */
export function isDeclaredPresent(source: Source, { binding }: AccessPath, missing?: 'null'): boolean {
  const declaration = binding?.declarations[0]?.parent;
  if (!declaration || !ts.isParameter(declaration)) return false;
  const { type, optional } =
    writtenSignature(source, declaration.parent).parameters.find(({ name }) => name === binding.name) ?? {};
  const admits = (each: string): boolean =>
    each === 'null' || each === 'any' || each === 'unknown' || (!missing && each === 'undefined');
  return !!type && (!optional || !!missing) && !type.alternatives.some(admits);
}

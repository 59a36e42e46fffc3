import ts from 'typescript';
import type { AccessPath } from '../../semantics/flow/access-paths';
import { dominates, nodesBefore, type CfgNode } from '../../semantics/flow/cfg';
import { isCall, operatorOf } from '../../semantics/flow/expressions';
import { isTransparent, unwrap } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { writtenSignature } from '../../syntax/signature';

/** What a test for a missing value says of its author's belief, and what else shows where that value comes from. */

/** The branch of an `if` that is there for the case that this test finds the value missing, and for no other. */
export function handlerOf({ ast, holds, predicate }: CfgNode): ts.Statement | undefined {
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
    else if (!isTransparent(parent) && operatorOf(parent) !== narrows) return undefined;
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

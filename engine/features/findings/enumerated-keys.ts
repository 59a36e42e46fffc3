import ts from 'typescript';
import { calledName, isCall } from '../../semantics/flow/expressions';
import type { AccessPath } from '../../semantics/flow/access-paths';
import { isFunction } from '../../syntax/nodes';

/** A loop or an iteration callback made the key, most likely from the same collection. */
export function isEnumerated(key: AccessPath | undefined): boolean {
  const binding = key?.root.binding;
  if (!binding) return !key;
  const { scope, kind } = binding;
  if (ts.isIterationStatement(scope, false) || /^[ijkn]$|i(?:nde|d)x$/i.test(binding.name)) return true;
  if (kind === 'var' && binding.writes.length > 0) return true;
  const statement = binding.declarations[0]?.parent.parent.parent;
  if (kind !== 'parameter') return !!statement && (ts.isForInStatement(statement) || ts.isForOfStatement(statement));
  return (
    isFunction(scope) &&
    isCall(scope.parent) &&
    /^(?:forEach|map|filter|reduce|some|every|sort|each)$/.test(calledName(scope.parent)) &&
    key === key.root
  );
}

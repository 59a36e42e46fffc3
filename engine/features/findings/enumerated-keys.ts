import ts from 'typescript';
import type { AccessPath } from '../../semantics/flow/access-paths';
import { runsSynchronously } from '../../semantics/flow/calls';
import type { Source } from '../../syntax/parse';

/** A loop or an iteration callback made the key, most likely from the collection that it is used on. */
export function isEnumerated(source: Source, key: AccessPath | undefined): boolean {
  const binding = key?.root.binding;
  if (!binding) return !key;
  const { scope, kind, writes, declarations } = binding;
  if (kind === 'parameter') return key === key.root && runsSynchronously(source, scope);
  if (writes.length > 0) return true;
  const statement = declarations[0] && ts.findAncestor(declarations[0], ts.isVariableDeclarationList)?.parent;
  return !!statement && key === key.root && ts.isIterationStatement(statement, false);
}

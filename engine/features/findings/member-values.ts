import ts from 'typescript';
import { flowOf } from '../../semantics/flow/build-cfg';
import { isAccess, lastName } from '../../semantics/flow/expressions';
import { findSinks, type Missing, type Sinks } from '../../semantics/flow/nullness';
import { isGuarded, sinksOfResult } from '../../semantics/flow/results';
import { unwrap } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';

/** A member that is read and then used or stored: `from.key`, `from[…]`, or `const { key } = from`. */
export interface MemberValue {
  node: ts.Node;
  from: ts.Expression;
  /** Empty for a computed key. */
  key: string;
}

export const memberValues = perSource((source): MemberValue[] => {
  const values: MemberValue[] = [];
  for (const node of flowOf(source).consumers.keys())
    if (isAccess(node)) values.push({ node, from: unwrap(node.expression), key: lastName(node) });
  for (const node of source.all<ts.BindingElement>(ts.SyntaxKind.BindingElement)) {
    const { initializer } = node.parent.parent;
    const key = node.propertyName ?? node.name;
    if (!initializer || node.initializer || node.dotDotDotToken || !ts.isObjectBindingPattern(node.parent)) continue;
    if (ts.isVariableDeclaration(node.parent.parent) && ts.isIdentifier(key))
      values.push({ node, from: unwrap(initializer), key: key.text });
  }
  return values;
});

/** The sinks that a member, or a destructured variable, reaches if it is missing. */
export function sinksOfMember(source: Source, node: ts.Node, missing: Missing = 'undefined'): Sinks {
  if (!ts.isBindingElement(node)) return sinksOfResult(source, node as ts.Expression, missing);
  const path = ts.isIdentifier(node.name) ? flowOf(source).paths.ofName(node.name) : undefined;
  const write = path?.writes?.find((cfgNode) => cfgNode.ast === node.name);
  if (!path || !write) return {};
  const { initializer } = node.parent.parent;
  const key = node.propertyName ?? node.name;
  const member =
    initializer && ts.isIdentifier(key) ? flowOf(source).paths.of(initializer)?.children?.get(key.text) : undefined;
  return isGuarded(source, member, write) ? {} : findSinks(source, write, path, missing);
}

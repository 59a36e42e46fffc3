import ts from 'typescript';
import { unwrap } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';

function childrenOf(node: ts.Node): ts.Node[] {
  const children: ts.Node[] = [];
  node.forEachChild((child) => void children.push(child));
  return children;
}

/** The two have the same structure and use the same variables, however they are laid out. */
export function isSameExpression(source: Source, one: ts.Node, other: ts.Node): boolean {
  const [a, b] = [unwrap(one as ts.Expression), unwrap(other as ts.Expression)];
  if (a.kind !== b.kind) return false;
  if (ts.isMemberName(a) || ts.isLiteralExpression(a) || ts.isTemplateLiteralToken(a)) {
    const { bindingOf } = scopesOf(source);
    return a.text === (b as ts.Identifier).text && bindingOf(a) === bindingOf(b);
  }
  if ((a as ts.PrefixUnaryExpression).operator !== (b as ts.PrefixUnaryExpression).operator) return false;
  const [left, right] = [childrenOf(a), childrenOf(b)];
  return left.length === right.length && left.every((child, i) => isSameExpression(source, child, right[i] ?? child));
}

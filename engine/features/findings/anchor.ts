import ts from 'typescript';
import { digest } from '../../base/storage';

/** Enough to tell statements apart, and a bound on the work for each report in a huge literal. */
const MAX_NODES = 200;

/** The names and literals of a node, outside the blocks and other statements in it. */
function wordsOf(root: ts.Node): string {
  const words: string[] = [];
  let budget = MAX_NODES;
  const visit = (node: ts.Node): boolean => {
    // A formatter adds and drops parentheses and JSX's white space, so these do not count.
    if (ts.isJsxText(node) || (ts.isJsxExpression(node) && ts.isStringLiteral(node.expression ?? node))) return false;
    if (node !== root && (ts.isBlock(node) || ts.isStatement(node))) return false;
    if (ts.isMemberName(node) || ts.isLiteralExpression(node)) words.push(node.text);
    return (!ts.isParenthesizedExpression(node) && --budget <= 0) || ts.forEachChild(node, visit) === true;
  };
  visit(root);
  return words.join(' ');
}

/** A declaration's name, or the title or route that a call is given beside its callback. */
function labelOf(node: ts.Node): string | undefined {
  const label = ts.isCallExpression(node) ? node.arguments[0] : (node as ts.NamedDeclaration).name;
  if (label && ts.isStringLiteralLike(label)) return label.text;
  return label && ts.isMemberName(label) && !ts.isCallExpression(node) ? label.text : undefined;
}

/** Knows a node again after lines have shifted or the file was reformatted: by its words, its statement's, and the names around it. */
export function anchorOf(node: ts.Node): string {
  const statement = ts.findAncestor(node, ts.isStatement) ?? node;
  const labels: string[] = [];
  for (let outer = node.parent; outer && !ts.isSourceFile(outer); outer = outer.parent)
    labels.push(labelOf(outer) ?? '');
  return digest(wordsOf(node), wordsOf(statement), ...labels.filter(Boolean));
}

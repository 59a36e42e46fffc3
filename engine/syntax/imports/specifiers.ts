import ts from 'typescript';
import { unwrap } from '../nodes';

export function literalText(node: ts.Node | undefined): string | undefined {
  const kind = node?.kind;
  const isText = kind === ts.SyntaxKind.StringLiteral || kind === ts.SyntaxKind.NoSubstitutionTemplateLiteral;
  return isText ? (node as ts.StringLiteralLike).text : undefined;
}

/** Whether a call loads a module: `import(…)`, `require(…)` or `module.require(…)`. */
export function loaderOf(call: ts.CallExpression): 'dynamic-import' | 'require' | undefined {
  const callee = call.expression;
  if (callee.kind === ts.SyntaxKind.ImportKeyword) return 'dynamic-import';
  if (call.arguments.length !== 1) return undefined;
  if (callee.kind === ts.SyntaxKind.Identifier)
    return (callee as ts.Identifier).text === 'require' ? 'require' : undefined;
  if (callee.kind !== ts.SyntaxKind.PropertyAccessExpression) return undefined;
  const { name, expression } = callee as ts.PropertyAccessExpression;
  return name.text === 'require' && ts.isIdentifier(expression) && expression.text === 'module' ? 'require' : undefined;
}

/** True of `require('a')` and `require('a').b`. */
export function readsRequire(expression: ts.Expression | undefined): boolean {
  let value = expression;
  while (value && ts.isPropertyAccessExpression(value)) value = value.expression;
  return !!value && ts.isCallExpression(value) && ts.isIdentifier(value.expression) && !!loaderOf(value);
}

/** What a loading call loads. Undefined where that is computed. */
export function loadedSpecifier({ arguments: [argument] }: ts.CallExpression): string | undefined {
  return argument && literalText(unwrap(argument));
}

export function importTypeSpecifier({ argument }: ts.ImportTypeNode): string | undefined {
  return ts.isLiteralTypeNode(argument) ? literalText(argument.literal) : undefined;
}

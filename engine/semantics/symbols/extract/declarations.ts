import { isBindingPattern } from 'ts-api-utils';
import ts from 'typescript';
import { functionName } from '../../../syntax/function-names';
import { isFunction, unwrap, type FunctionNode } from '../../../syntax/nodes';

/** A property's name, unless it is computed. */
export function keyOf(name: ts.PropertyName | ts.BindingName | undefined): string | undefined {
  if (!name || isBindingPattern(name)) return undefined;
  if (!ts.isComputedPropertyName(name)) return name.text;
  return ts.isStringLiteralLike(name.expression) ? name.expression.text : undefined;
}

/** Declared in a file or a namespace, outside every function and block. */
export function isTopLevel(declaration: ts.VariableDeclaration): boolean {
  const kind = declaration.parent.parent.parent?.kind;
  return (
    declaration.parent.parent.kind === ts.SyntaxKind.VariableStatement &&
    (kind === ts.SyntaxKind.SourceFile || kind === ts.SyntaxKind.ModuleBlock)
  );
}

/** The function that gets its name from the holder of `wrap(() => …)`. */
export function wrappedFunction(call: ts.CallExpression): FunctionNode | undefined {
  for (let index = call.arguments.length - 1; index >= 0; index--) {
    const argument = unwrap(call.arguments[index] as ts.Expression);
    if (isFunction(argument)) {
      const name = functionName(argument);
      if (name?.wrapped) return argument;
    } else if (argument.kind === ts.SyntaxKind.CallExpression) {
      const inner = wrappedFunction(argument as ts.CallExpression);
      if (inner) return inner;
    }
  }
  return undefined;
}

/** The function or class that takes its name from the variable or property with this initialiser. */
export function heldDeclaration(initializer: ts.Expression | undefined): FunctionNode | ts.ClassExpression | undefined {
  const value = initializer && unwrap(initializer);
  if (!value) return undefined;
  if (isFunction(value) || ts.isClassExpression(value)) return value;
  return ts.isCallExpression(value) ? wrappedFunction(value) : undefined;
}

/** What a function gives back, without looking into the functions inside it. */
export function returnedExpressions({ body }: FunctionNode): ts.Expression[] {
  if (!body) return [];
  if (body.kind !== ts.SyntaxKind.Block) return [body as ts.Expression];
  const found: ts.Expression[] = [];
  const visit = (node: ts.Node): void => {
    if (node.kind === ts.SyntaxKind.ReturnStatement) {
      const { expression } = node as ts.ReturnStatement;
      if (expression) found.push(expression);
    } else if (
      node.kind === ts.SyntaxKind.Block ||
      (node.kind >= ts.SyntaxKind.IfStatement && node.kind <= ts.SyntaxKind.TryStatement) ||
      node.kind === ts.SyntaxKind.CaseBlock ||
      node.kind === ts.SyntaxKind.CaseClause ||
      node.kind === ts.SyntaxKind.DefaultClause ||
      node.kind === ts.SyntaxKind.CatchClause
    ) {
      ts.forEachChild(node, visit);
    }
  };
  visit(body);
  return found;
}

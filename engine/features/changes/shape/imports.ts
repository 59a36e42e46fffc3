import ts from 'typescript';
import { isWritten, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import type { ImportedName } from './facts';

/** Each name that a file takes from another module: by import, re-export, destructuring or a namespace's member. */
export function importedNames(source: Source): ImportedName[] {
  const names: ImportedName[] = [];
  const namespaces = new Map<string, string>();
  const add = (specifier: string, name: string, at: ts.Node): void =>
    void names.push({ specifier, name, line: source.lineOf(at) });

  const bind = (specifier: string, target: ts.BindingName): void => {
    if (ts.isIdentifier(target)) namespaces.set(target.text, specifier);
    if (!ts.isObjectBindingPattern(target)) return;
    for (const { propertyName, name, dotDotDotToken, initializer } of target.elements) {
      const key = propertyName ?? name;
      if (ts.isIdentifier(key) && !dotDotDotToken && !initializer) add(specifier, key.text, key);
    }
  };

  for (const statement of source.tree.statements) {
    if (ts.isImportEqualsDeclaration(statement) && ts.isExternalModuleReference(statement.moduleReference)) {
      const { expression } = statement.moduleReference;
      if (ts.isStringLiteral(expression)) bind(expression.text, statement.name);
    }
    if (!ts.isImportDeclaration(statement) && !ts.isExportDeclaration(statement)) continue;
    if (!statement.moduleSpecifier || !ts.isStringLiteral(statement.moduleSpecifier)) continue;
    const specifier = statement.moduleSpecifier.text;
    const clause = ts.isImportDeclaration(statement) ? statement.importClause : undefined;
    const bindings = ts.isImportDeclaration(statement) ? clause?.namedBindings : statement.exportClause;
    if (clause?.name) add(specifier, 'default', clause.name);
    if (bindings && 'elements' in bindings)
      for (const element of bindings.elements) add(specifier, (element.propertyName ?? element.name).text, element);
    else if (bindings || !clause) add(specifier, '*', statement);
    if (bindings && ts.isNamespaceImport(bindings)) bind(specifier, bindings.name);
  }

  for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
    const [argument] = call.arguments;
    const dynamic = call.expression.kind === ts.SyntaxKind.ImportKeyword;
    if (!dynamic && (call.expression as ts.Identifier).text !== 'require') continue;
    if (!argument || !ts.isStringLiteralLike(argument)) continue;
    add(argument.text, '*', call);
    if (dynamic && !ts.isAwaitExpression(call.parent)) continue;
    const { parent } = withWrappers(dynamic ? call.parent : call);
    if (ts.isVariableDeclaration(parent)) bind(argument.text, parent.name);
    else if (ts.isPropertyAccessExpression(parent)) add(argument.text, parent.name.text, parent.name);
  }

  for (const access of source.all<ts.PropertyAccessExpression>(ts.SyntaxKind.PropertyAccessExpression)) {
    const specifier = namespaces.get((access.expression as ts.Identifier).text);
    if (specifier !== undefined && !isWritten(access)) add(specifier, access.name.text, access.name);
  }
  return names;
}

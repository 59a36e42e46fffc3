import { isBindingPattern } from 'ts-api-utils';
import ts from 'typescript';
import { hasModifier } from '../nodes';

/** One ES export. `node` is the specifier or the statement that makes it. */
export type ExportEntry = { node: ts.Node; typeOnly?: boolean } & (
  | { form: 'local'; name: string; local: ts.Identifier }
  /** `imported` is missing in `export * as name`. */
  | { form: 're-export'; name: string; from?: ts.Expression; imported?: string }
  | { form: 'star'; from?: ts.Expression }
  /** `export default` of an expression, and `export =`. */
  | { form: 'default' | 'equals'; value: ts.Expression }
  /** `export default` of a function or class without a name. */
  | { form: 'anonymous' }
);

function namesIn(name: ts.Node | undefined): ts.Identifier[] {
  if (name && isBindingPattern(name))
    return name.elements.flatMap((element) => namesIn((element as ts.BindingElement).name));
  return name && ts.isIdentifier(name) ? [name] : [];
}

export function declaredNames(statement: ts.Statement): ts.Identifier[] {
  if (!ts.isVariableStatement(statement)) return namesIn((statement as ts.DeclarationStatement).name);
  return statement.declarationList.declarations.flatMap(({ name }) => namesIn(name));
}

function clauseEntries(node: ts.ExportDeclaration): ExportEntry[] {
  const { exportClause: clause, moduleSpecifier: from } = node;
  if (!clause) return [{ node, form: 'star', from }];
  if (ts.isNamespaceExport(clause)) return [{ node, form: 're-export', name: clause.name.text, from }];
  return clause.elements.map((element) => {
    const local = element.propertyName ?? element.name;
    const entry = { node: element, name: element.name.text, typeOnly: node.isTypeOnly || element.isTypeOnly };
    return from || !ts.isIdentifier(local)
      ? { ...entry, form: 're-export', from, imported: local.text }
      : { ...entry, form: 'local', local };
  });
}

/** The export half of a file's module record, or of a namespace. In an `ambient` one, every declaration is exported. */
export function exportEntries(statements: readonly ts.Statement[], ambient = false): ExportEntry[] {
  return statements.flatMap((node): ExportEntry[] => {
    if (ts.isExportDeclaration(node)) return clauseEntries(node);
    if (ts.isExportAssignment(node)) {
      const { expression: value, isExportEquals } = node;
      if (!isExportEquals && ts.isIdentifier(value)) return [{ node, form: 'local', name: 'default', local: value }];
      return [{ node, form: isExportEquals ? 'equals' : 'default', value }];
    }
    if (!ambient && !hasModifier(node, ts.SyntaxKind.ExportKeyword)) return [];
    const names = declaredNames(node);
    const isDefault = hasModifier(node, ts.SyntaxKind.DefaultKeyword);
    if (isDefault && names.length === 0) return [{ node, form: 'anonymous' }];
    return names.map((local) => ({ node, form: 'local', name: isDefault ? 'default' : local.text, local }));
  });
}

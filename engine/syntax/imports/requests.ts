import ts from 'typescript';
import { withWrappers } from '../nodes';
import { perSource } from '../parse';
import type { ImportKind } from './facts';
import { importTypeSpecifier, literalText, loadedSpecifier, loaderOf } from './specifiers';

/** One name that a file takes from another module. */
export interface ImportEntry {
  /** As the other module exports it. Missing where the module is taken whole. */
  name?: string;
  /** Where that name, or the name for the whole module, is written. */
  at: ts.Node;
  /** What it is bound to. A re-export and `require('a').b` bind nothing. */
  local?: ts.BindingName;
  /** Marked `type` on its own. */
  typeOnly?: boolean;
}

/** One place where a file names another module. */
export interface ModuleRequest {
  node:
    ts.ImportDeclaration | ts.ImportEqualsDeclaration | ts.ExportDeclaration | ts.ImportTypeNode | ts.CallExpression;
  kind: ImportKind;
  /** Missing where it is computed. */
  specifier?: string;
  /** Marked `type` as a whole. */
  typeOnly?: boolean;
  /** An `import()` type, `module.require(…)`, or a specifier inside a cast or parentheses. Only the graphs follow these. */
  indirect?: boolean;
  entries: ImportEntry[];
}

function clauseEntries(clause: ts.NamedImportBindings | ts.NamedExportBindings | undefined): ImportEntry[] {
  if (!clause) return [];
  if (ts.isNamespaceImport(clause)) return [{ at: clause.name, local: clause.name }];
  if (ts.isNamespaceExport(clause)) return [{ at: clause.name }];
  return clause.elements.map((element) => {
    const at = element.propertyName ?? element.name;
    const local = ts.isImportSpecifier(element) ? element.name : undefined;
    return { name: at.text, at, local, typeOnly: element.isTypeOnly };
  });
}

/** What is taken from the value of `require(…)` or `await import(…)`. A key with a default need not exist, and is left out. */
function valueEntries(value: ts.Node): ImportEntry[] {
  const { parent } = withWrappers(value);
  if (ts.isPropertyAccessExpression(parent)) return [{ name: parent.name.text, at: parent.name }];
  if (!ts.isVariableDeclaration(parent) || ts.isArrayBindingPattern(parent.name)) return [];
  if (ts.isIdentifier(parent.name)) return [{ at: parent.name, local: parent.name }];
  return parent.name.elements.flatMap(({ name: local, propertyName: at = local, initializer, dotDotDotToken }) =>
    ts.isIdentifier(at) && !initializer && !dotDotDotToken ? { name: at.text, at, local } : [],
  );
}

/** The import half of a file's module record. Whatever asks what a file imports reads this. It needs no scopes. */
export const moduleRequests = perSource((source): ModuleRequest[] => {
  const requests: ModuleRequest[] = [];
  for (const node of source.all<ts.ImportDeclaration>(ts.SyntaxKind.ImportDeclaration)) {
    const { name, namedBindings, phaseModifier } = node.importClause ?? {};
    const entries = [...(name ? [{ name: 'default', at: name, local: name }] : []), ...clauseEntries(namedBindings)];
    const typeOnly = phaseModifier === ts.SyntaxKind.TypeKeyword;
    requests.push({ node, kind: 'import', specifier: literalText(node.moduleSpecifier), typeOnly, entries });
  }
  for (const node of source.all<ts.ImportEqualsDeclaration>(ts.SyntaxKind.ImportEqualsDeclaration)) {
    if (!ts.isExternalModuleReference(node.moduleReference)) continue;
    const specifier = literalText(node.moduleReference.expression);
    const entries = [{ at: node.name, local: node.name }];
    requests.push({ node, kind: 'require', specifier, typeOnly: node.isTypeOnly, entries });
  }
  for (const node of source.all<ts.ExportDeclaration>(ts.SyntaxKind.ExportDeclaration)) {
    if (!node.moduleSpecifier) continue;
    const specifier = literalText(node.moduleSpecifier);
    const entries = node.exportClause ? clauseEntries(node.exportClause) : [{ at: node }];
    requests.push({ node, kind: 're-export', specifier, typeOnly: node.isTypeOnly, entries });
  }
  for (const node of source.all<ts.ImportTypeNode>(ts.SyntaxKind.ImportType)) {
    const specifier = importTypeSpecifier(node);
    requests.push({ node, kind: 'import', specifier, typeOnly: true, indirect: true, entries: [] });
  }
  for (const node of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
    const kind = loaderOf(node);
    if (!kind) continue;
    const indirect = ts.isPropertyAccessExpression(node.expression) || literalText(node.arguments[0]) === undefined;
    const value = kind === 'require' ? node : ts.isAwaitExpression(node.parent) && node.parent;
    requests.push({
      node,
      kind,
      specifier: loadedSpecifier(node),
      indirect,
      entries: value ? valueEntries(value) : [],
    });
  }
  return requests;
});

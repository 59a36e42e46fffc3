import ts from 'typescript';
import { moduleRequests } from '../../../syntax/imports/requests';
import { isWritten } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import type { ImportedName } from './facts';

/** Each name that a file takes from another module: by import, re-export, destructuring or a namespace's member. */
export function importedNames(source: Source): ImportedName[] {
  const names: ImportedName[] = [];
  const namespaces = new Map<string, string>();
  const add = (specifier: string, name: string, at: ts.Node): void =>
    void names.push({ specifier, name, line: source.lineOf(at) });

  for (const { node, specifier, indirect, entries } of moduleRequests(source)) {
    const isCall = ts.isCallExpression(node);
    if (specifier === undefined || indirect || (!isCall && node.parent !== source.tree)) continue;
    const isBare = ts.isImportDeclaration(node) && !node.importClause;
    const takesAll = !ts.isImportEqualsDeclaration(node) && entries.some(({ name }) => name === undefined);
    if (isCall || isBare || takesAll) add(specifier, '*', node);
    for (const { name, at, local } of entries) {
      if (name !== undefined) add(specifier, name, at);
      else if (local && ts.isIdentifier(local)) namespaces.set(local.text, specifier);
    }
  }

  for (const access of source.all<ts.PropertyAccessExpression>(ts.SyntaxKind.PropertyAccessExpression)) {
    const specifier = namespaces.get((access.expression as ts.Identifier).text);
    if (specifier !== undefined && !isWritten(access)) add(specifier, access.name.text, access.name);
  }
  return names;
}

import ts from 'typescript';
import { hasModifier } from '../nodes';
import type { Source } from '../parse';
import { meaningOf } from '../references';

/** `maybe`: the name stays in the compiled code only if it turns out to be a value. */
export type Need = 'value' | 'maybe';

/** With `emitDecoratorMetadata`, the classes in a decorated signature are read at run time. */
function inDecoratedSignature(identifier: ts.Node): boolean {
  if (identifier.parent.kind !== ts.SyntaxKind.TypeReference) return false;
  const isDecorated = (node: ts.Node): boolean => ts.canHaveDecorators(node) && ts.getDecorators(node) !== undefined;
  const holder = identifier.parent.parent;
  if (!ts.isParameter(holder)) return ts.isClassElement(holder) && isDecorated(holder);
  return (
    isDecorated(holder) ||
    isDecorated(ts.isConstructorDeclaration(holder.parent) ? holder.parent.parent : holder.parent)
  );
}

/**
 * Which imported names a TypeScript file needs when it runs; the compiler drops the rest. Scopes are not consulted,
 * because they cost as much as the parse: a local that shadows an import can only keep an edge, never lose one.
 */
export function runtimeNames(source: Source, imported: ReadonlySet<string>): Map<string, Need> {
  const needs = new Map<string, Need>();
  if (imported.size === 0) return needs;
  const decorated = source.all(ts.SyntaxKind.Decorator).length > 0;
  for (const identifier of source.all<ts.Identifier>(ts.SyntaxKind.Identifier)) {
    const { text } = identifier;
    if (!imported.has(text) || needs.get(text) === 'value') continue;
    const meaning = meaningOf(identifier);
    if (meaning === 'value') needs.set(text, 'value');
    else if (meaning === 'either' || (decorated && meaning === 'type' && inDecoratedSignature(identifier)))
      needs.set(text, 'maybe');
  }
  // A template may use any of them, and so may compiled JSX.
  const implicit =
    source.dialect === 'vue' || source.dialect === 'svelte' ? imported : source.dialect === 'tsx' ? ['h'] : [];
  for (const name of implicit) if (!needs.has(name)) needs.set(name, 'maybe');
  return needs;
}

/** The exported names that are nothing but types. */
export function exportedTypes({ tree }: Source): string[] {
  const types = new Set<string>();
  const values = new Set<string>();
  const exported: [name: string, local: string | undefined][] = [];
  for (const node of tree.statements) {
    if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) {
      types.add(node.name.text);
      if (hasModifier(node, ts.SyntaxKind.ExportKeyword))
        exported.push([hasModifier(node, ts.SyntaxKind.DefaultKeyword) ? 'default' : node.name.text, node.name.text]);
    } else if (ts.isVariableStatement(node)) {
      for (const { name } of node.declarationList.declarations) if (ts.isIdentifier(name)) values.add(name.text);
    } else if (ts.isExportDeclaration(node)) {
      for (const element of node.exportClause && ts.isNamedExports(node.exportClause)
        ? node.exportClause.elements
        : []) {
        if (node.isTypeOnly || element.isTypeOnly) exported.push([element.name.text, undefined]);
        else if (!node.moduleSpecifier) exported.push([element.name.text, (element.propertyName ?? element.name).text]);
      }
    } else if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node) || ts.isModuleDeclaration(node)) {
      if (node.name) values.add(node.name.text);
    }
  }
  return exported.flatMap(([name, local]) =>
    local === undefined || (types.has(local) && !values.has(local)) ? name : [],
  );
}
